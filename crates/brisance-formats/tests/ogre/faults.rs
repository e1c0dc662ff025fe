//! A faulty script loads as far as it can, and says where and why.

use brisance_formats::ogre::Version;

use crate::{assert_plays_as, codes, effect, load_files, script, system};

const SOUND: &str = "emitter Point { velocity 3 } affector Scaler { rate 1 }";

/// A system `Test` that starts on line 2, between two sound ones.
fn between_neighbours(text: &str) -> brisance_formats::Loaded {
    let loaded =
        script(&format!("particle_system Before {{ {SOUND} }};{text};particle_system After {{ {SOUND} }}"));
    for name in ["Before", "After"] {
        assert_eq!(effect(&loaded, name), effect(&system(SOUND), "Test"), "{text}");
    }
    loaded
}

#[test]
fn any_one_brace_may_be_missing() {
    let text = "particle_system Test;{;emitter Point;{;velocity 3;};affector Scaler;{;rate 1;};}";
    let expected = [
        ("missing-brace", 2),
        ("missing-brace", 4),
        ("unclosed-block", 4),
        ("missing-brace", 8),
        ("unclosed-block", 2),
        ("unclosed-block", 2),
    ];
    for ((index, _), fault) in text.match_indices(['{', '}']).zip(expected) {
        let loaded = between_neighbours(&format!("{}{}", &text[..index], &text[index + 1..]));
        assert_plays_as(&loaded, SOUND);
        assert_eq!(codes(&loaded), [fault]);
    }
}

#[test]
fn stray_and_glued_braces_are_mended() {
    for (text, code) in [
        (format!("particle_system Test {{ {SOUND} }} }}"), "stray-brace"),
        (format!("particle_system Test {{{SOUND} }}"), "glued-brace"),
    ] {
        let loaded = between_neighbours(&text);
        assert_plays_as(&loaded, SOUND);
        assert_eq!(codes(&loaded), [(code, 2)]);
    }
}

#[test]
fn an_error_costs_only_its_own_system() {
    for (text, code) in [
        ("particle_system Test { material \"Smoke; }", "unclosed-quote"),
        ("particle_system Test : Test { }", "inheritance-cycle"),
        ("particle_system Test { set $a $a; quota $a }", "limit"),
        ("particle_system { }", "missing-name"),
        ("particle_system Test", "missing-block"),
    ] {
        let loaded = between_neighbours(text);
        let errors: Vec<_> = loaded.diagnostics.iter().filter(|it| it.is_error()).map(|it| it.code).collect();
        assert_eq!(errors, [code]);
        assert_eq!(loaded.entries.iter().filter(|entry| entry.effect.is_some()).count(), 2);
    }
}

#[test]
fn a_misspelling_is_not_applied_and_the_near_name_is_suggested() {
    for (body, without, near) in [
        ("paticle_width 3", "", "particle_width"),
        ("billboard_type Oriented_self", "", "oriented_self"),
        ("renderer bilboard", "", "billboard"),
        ("emiter Point { }", "", "emitter"),
        ("emitter Ellipsod { }", "", "Ellipsoid"),
        ("affector ColorFader { red -1 }", "", "ColourFader"),
        ("emitter Point { Velocity 9 }", "emitter Point { }", "velocity"),
        ("emitter Point { color 1 0 0 }", "emitter Point { }", "colour"),
        ("set $size 3; particle_width $sise", "", "$size"),
        ("emitter Point { emit_emitter spark } emitter Box { name sparks }", "emitter Box { }", "sparks"),
    ] {
        let loaded = system(body);
        assert_plays_as(&loaded, without);
        let helps: Vec<_> = loaded.diagnostics.iter().map(|it| (it.is_error(), it.help.clone())).collect();
        assert_eq!(helps, [(false, Some(format!("did you mean `{near}`?")))], "{body}");
    }
}

#[test]
fn a_malformed_value_is_shown_as_ogre_reads_it() {
    for (line, classic, recent) in [
        ("velocity 2,5", "2", "2"),
        ("velocity fast", "0", "0"),
        ("velocity 1e99", "1000000000000", "1000000000000"),
        ("position 1 x 3", "1 0 3", "0 0 0"),
        ("position 0-100 0", "0 0 0", "0 0 0"),
        ("colour 1 x 1", "1 0 1 1", "0 0 0 1"),
    ] {
        for (version, value) in [(Version::Classic, classic), (Version::V14, recent)] {
            let loaded = load_files(
                &[("a.particle", &format!("particle_system A {{ emitter Point {{ {line} }} }}"))],
                version,
            );
            let said: Vec<_> =
                loaded.diagnostics.iter().map(|it| (it.message.clone(), it.location.as_str())).collect();
            assert_eq!(said, [(format!("`{line}` reads as `{value}`"), line.split_once(' ').unwrap().1)]);
        }
    }
}

#[test]
fn what_is_ignored_or_clamped_is_pointed_out() {
    for (body, code) in [
        ("quota 0", "ignored"),
        ("quota 020", "bad-value"),
        ("sorted", "no-value"),
        ("emitter Point", "missing-block"),
        ("iteration_interval 0.00001", "clamped"),
        ("billboard_type oriented_self; renderer billboard", "ignored"),
        ("common_direction 0 1 0; billboard_type perpendicular_common", "invisible"),
        ("emitter Point { angle 360 }", "clamped"),
        ("emitter Point { colour 255 128 0 }", "clamped"),
        ("emitter Point { emission_rate -5 }", "clamped"),
        ("emitter Point { direction 0 0 0 }", "ignored"),
        ("emitter Point { up 0 0 1; direction 0 1 0 }", "ignored"),
        ("emitter Point { duration_min 2 }", "ignored"),
        ("emitter Point { emission_rate 1; duration 0.5 }", "emits-nothing"),
        ("affector ColourImage { image gone.png }", "missing-texture"),
    ] {
        let found: Vec<_> = system(body).diagnostics.iter().map(|it| (it.code, it.is_error())).collect();
        assert_eq!(found, [(code, false)], "{body}");
    }
}

#[test]
fn nothing_is_said_of_defaults_or_of_harmless_habits() {
    let habits = "cull_each true; billboard_type point; renderer billboard; sorted ON; iteration_interval 0
        emitter Box { colour 1, 0.5, 0; duration 0; repeat_delay 0; emit_emitter \"\" }";
    let mut body = habits.to_owned();
    for kind in ["LinearForce", "ColourFader2", "ColourInterpolator", "Scaler", "Rotator", "DeflectorPlane"] {
        body += &format!(" affector {kind} {{ }}");
    }
    assert_eq!(codes(&system(&body)), []);
}

#[test]
fn only_a_system_with_a_wrong_case_keyword_is_mended() {
    let damaged = "Billboard_type Oriented_self; Emitter point { Velocity 4//quick as that; }
        Affector Linearforce { Force_vector 0-80 0 } Affector Colourfader { red-0.5 }";
    let meant = "billboard_type oriented_self; emitter Point { velocity 4 }
        affector LinearForce { force_vector 0 -80 0 } affector ColourFader { red -0.5 }";
    let mended = script(&format!("Particle_system Test {{ {damaged} }}"));
    assert_plays_as(&mended, meant);
    assert!(mended.diagnostics.iter().all(|it| ["letter-case", "missing-space"].contains(&it.code)));
    assert_plays_as(&system(damaged), "");
}

#[test]
fn namesakes_both_play() {
    let loaded = script("particle_system A { quota 1 };particle_system A { quota 2 }");
    let quotas = loaded.entries.iter().map(|entry| entry.effect.as_ref().unwrap().layers[0].capacity);
    assert_eq!(quotas.collect::<Vec<_>>(), [Some(1), Some(2)]);
    assert_eq!(codes(&loaded), [("duplicate-name", 2)]);
}

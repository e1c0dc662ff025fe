//! Ogre scripts.

use brisance::formats::limits::TOTAL_EFFECT_BYTES;
use brisance::formats::ogre::limits;

use crate::*;

/// Loads a system `fine` and then some text, in which `;` ends a line.
fn script(text: &str) -> Library {
    load([file("a.particle", format!("particle_system fine {{ }}\n{}", text.replace(';', "\n")))])
}

fn system(body: &str) -> Library {
    script(&format!("particle_system A {{ {body}; }}"))
}

/// A material `M` with some passes, each with some texture units of this body.
fn material(count: usize, unit: &str) -> String {
    let pass = format!("pass {{ {} }} ", format!("texture_unit {{ {unit}; }} ").repeat(count));
    format!("material M {{ technique {{ {} }} }};", pass.repeat(count))
}

#[test]
fn the_words_of_a_script() {
    within(250, || {
        assert_contained(&system(&format!("quota {}", "1 ".repeat(limits::WORDS))), limits::WORDS)
    });
}

#[test]
fn the_parts_of_a_system() {
    within(20, || {
        assert_contained(&system(&"emitter Point { } ".repeat(limits::EMITTERS + 1)), limits::EMITTERS);
        assert_contained(&system(&"affector Scaler { } ".repeat(limits::AFFECTORS + 1)), limits::AFFECTORS);
        for numbers in ["particle_width 1e30", "common_direction 1 1e30 1"] {
            assert_contained(&system(numbers), format!("{:e}", limits::NUMBER));
        }
        let frames = material(1, "anim_texture a.png 4000000000 1") + "particle_system A { material M }";
        assert_contained(&script(&frames), limits::TEXTURE_FRAMES);
    });
}

#[test]
fn nesting() {
    within(10, || {
        assert_contained(&system(&"a { ".repeat(100_000)), limits::NESTING);
        let bases = each(100, |n| format!("abstract particle_system B{n} : B{} {{ }};", n + 1));
        assert_contained(&script(&(bases + "particle_system A : B0 { }")), limits::NESTING);
        assert_contained(&system("set $a $a; quota $a"), limits::NESTING);
    });
}

#[test]
fn what_one_definition_expands_to() {
    within(50, || {
        let bases = each(40, |n| format!("abstract particle_system B{} : B{n} B{n} {{ quota 1 }};", n + 1));
        let variables = each(40, |n| format!("set $v{} \"$v{n} $v{n}\";", n + 1));
        for text in [
            bases + "particle_system B0 { };particle_system A : B40 { }",
            variables + "set $v0 1;particle_system A { quota $v40 }",
        ] {
            assert_contained(&script(&text), limits::EXPANSION);
        }
    });
}

#[test]
fn what_all_definitions_expand_to() {
    within(200, || {
        let heirs = each(20_000, |n| format!("particle_system A{n} : B {{ }};"));
        for base in [format!("material {}", "m".repeat(2 << 20)), "quota 1;".repeat(40_000)] {
            assert_contained(
                &script(&format!("abstract particle_system B {{ {base} }};{heirs}")),
                limits::TOTAL_EXPANSION,
            );
        }
    });
}

#[test]
fn imports() {
    within(10, || {
        let imports = each(limits::IMPORTS + 1, |n| format!("import * from {n}.particle;"));
        assert_contained(&script(&(imports + "particle_system A : fine { }")), limits::IMPORTS);
    });
}

#[test]
fn a_large_material_on_each_of_many_layers() {
    within(50, || {
        let emitters = each(500, |n| format!("emitter Point {{ name e{n}; emit_emitter e{}; }} ", n + 1));
        let system = format!("particle_system A {{ material M; emit_emitter_quota 999; {emitters} }}");
        let library =
            script(&(material(16, "anim_texture a.png 256 1") + &system + ";particle_system after { }"));
        assert_contained(&library, mib(TOTAL_EFFECT_BYTES));
        library.get("after").unwrap();
    });
}

#[test]
fn names_that_are_searched_for_a_suggestion() {
    within(20, || {
        let suggests = |others: usize| {
            let names = each(others, |n| format!("material m{n} {{ }};"));
            let library = script(&(names + "material Smoke { };particle_system A { material Smoek }"));
            library.reader_diagnostics()[0].help.as_ref().unwrap().contains("`Smoke`")
        };
        assert_eq!([limits::SUGGESTIONS - 1, limits::SUGGESTIONS].map(suggests), [true, false]);
    });
}

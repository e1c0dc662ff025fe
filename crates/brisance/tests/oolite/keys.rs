//! The nine keys of an explosion, and the detail levels.

use brisance::Spawn;
use brisance::formats::oolite::Detail;

use crate::{assert_plays_as, case, cloud, codes, explosions, load, load_texts, play, texture};

#[test]
fn values_are_read_as_the_game_reads_them() {
    let library = load([case("keys")]);
    let defaults =
        "count = 25; size = 2.5; spread = 1; growth_rate = 1.5; duration = 0.9; alpha = 0.85; brightness = 1;
        color_order = rgb; texture = oolite-particle-cloud2.png;";
    for name in ["empty", "wrong-types", "unknown-key", "not-a-dictionary", "over-cap"] {
        assert_plays_as(&library, name, defaults);
    }
    assert_plays_as(&library, "loose-numbers", "count = 7; size = 3; duration = 1; growth_rate = 10;");
    assert_plays_as(&library, "negative-count", "count = 0;");
    assert_plays_as(&library, "upper-case-order", "color_order = any;");
    assert_ne!(library.get("upper-case-order").unwrap(), library.get("empty").unwrap());
}

#[test]
fn only_what_the_game_changes_or_ignores_gets_a_warning() {
    let library = load([case("keys")]);
    let of = |name| library.diagnostics_of([library.entry(name).unwrap()]);
    let expected: [(&str, &[&str]); 10] = [
        ("empty", &[]),
        ("tex-grey", &[]),
        ("loose-numbers", &["\"7.9\"", "\"3x\"", "abc", "\"1,5\"", "\".0\"", "0.5"]),
        ("negative-count", &["-4"]),
        ("over-cap", &["500"]),
        ("wrong-types", &["(1)", "{}", "(rgb)"]),
        ("upper-case-order", &["RGB"]),
        ("unknown-key", &["colour_order"]),
        ("not-a-dictionary", &["\"text\""]),
        ("no-such-texture", &["\"absent.png\""]),
    ];
    for (name, culprits) in expected {
        assert_eq!(of(name).iter().map(|found| found.location.as_str()).collect::<Vec<_>>(), culprits);
        assert!(of(name).iter().all(|found| !found.is_error()));
    }
    assert_eq!(of("unknown-key")[0].help.as_deref(), Some("did you mean `color_order`?"));
}

#[test]
fn the_detail_level_caps_the_count() {
    for (detail, counts) in [
        (Detail::Minimum, [10, 10]),
        (Detail::Normal, [10, 10]),
        (Detail::Extra, [25, 25]),
        (Detail::Unlimited, [25, 500]),
    ] {
        let library = load_texts(&[("explosions.plist", "{ a = {}; b = { count = 500; }; }")], detail);
        assert_eq!(
            ["a", "b"].map(|name| play(library.get(name).unwrap(), Spawn::default(), 0.1).1.len()),
            counts
        );
        assert_eq!(codes(&library).len(), usize::from(detail != Detail::Unlimited));
    }
}

#[test]
fn a_cloud_without_duration_is_never_seen() {
    let library = explosions("{ e = { duration = -1; }; }");
    assert_eq!(codes(&library), [("emits-nothing", 1)]);
    assert_eq!(play(library.get("e").unwrap(), Spawn::default(), 0.01).1, []);
}

#[test]
fn a_negative_size_only_turns_the_sprites_over() {
    let widths = |keys| {
        play(&cloud(keys), Spawn::default(), 0.5).1.iter().map(|sprite| sprite.size).collect::<Vec<_>>()
    };
    assert_eq!(widths("size = -2.5;"), widths("size = 2.5;"));
}

#[test]
fn the_games_textures_play_without_its_data() {
    for name in ["blur", "cloud", "cloud2", "flash", "fragments", "fragments2"] {
        let library = explosions(&format!("{{ e = {{ texture = oolite-particle-{name}.png; }}; }}"));
        assert_eq!(library.diagnostics(), []);
        assert!(library.texture(texture(&library.get("e").unwrap().layers[0])).is_some());
        assert!(library.assets().has_stand_in(library.entry("e").unwrap()));
    }
}

#[test]
fn a_texture_must_be_called_png() {
    let library = load_texts(
        &[("explosions.plist", "{ e = { texture = smoke.jpg; }; }"), ("smoke.jpg", "")],
        Detail::Extra,
    );
    assert_eq!(codes(&library), [("missing-texture", 1)]);
    assert_eq!(texture(&library.get("e").unwrap().layers[0]), "builtin:smoke");
}

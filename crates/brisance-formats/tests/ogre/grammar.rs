//! Layout, inheritance, imports and variables.

use brisance_formats::ogre::Version;
use brisance_formats::{Options, Source, load};

use crate::{assert_plays_as, codes, effect, load_files, script, system};

const PLAIN: &str = "quota 50; emitter Point { velocity 3 }";

#[test]
fn files_play_alike_however_they_were_saved() {
    let text =
        "// caf\u{e9}\nparticle_system Test\n{\n\tquota 50\n\temitter Point\n\t{\n\t\tvelocity 3\n\t}\n}\n";
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let variants = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace('\t', "\u{a0}"),
    ];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        let loaded = load(&[Source::memory("any.name", bytes)], &Options::default());
        assert_plays_as(&loaded, PLAIN);
        assert_eq!(codes(&loaded), []);
    }
}

#[test]
fn comments_quotes_and_braces_may_go_anywhere() {
    let loaded =
        script("/* { */ particle_system \"Test\"{ quota /**/ \"50\" // };emitter Point{velocity 3}}");
    assert_plays_as(&loaded, PLAIN);
    assert_eq!(codes(&loaded), []);
}

#[test]
fn before_1_6_the_whole_line_is_the_name() {
    let loaded =
        load_files(&[("old.txt", "Big Fire;{;quota 50;emitter Point;{;velocity 3;};}")], Version::Classic);
    assert_eq!(effect(&loaded, "Big Fire"), effect(&system(PLAIN), "Test"));
    assert_eq!(codes(&loaded), [("missing-keyword", 1)]);
}

#[test]
fn other_text_is_not_taken_for_a_script() {
    for text in [
        "fn main() {;let emitter = Point {;};}",
        "The particle_system keyword;starts a system.",
        "struct material x {;}",
    ] {
        let loaded = load_files(&[("notes.txt", text), ("a.particle", "")], Version::Classic);
        assert!(
            loaded.entries.is_empty()
                && loaded.diagnostics.iter().all(|it| it.location.file() != "notes.txt")
        );
    }
}

#[test]
fn parts_pair_with_the_bases_in_order_whatever_their_types() {
    let loaded = script(
        "particle_system Test : Base { emitter Point { velocity 3 } affector Scaler { rate 1 } }
         abstract particle_system Base { quota 50
             emitter Box { angle 5 } emitter Ring { }
             affector LinearForce { force_vector 1 0 0 } affector ColourFader { red -1 } }",
    );
    let merged = "quota 50; emitter Point { angle 5; velocity 3 } emitter Ring { } affector Scaler { rate 1 } affector ColourFader { red -1 }";
    assert_plays_as(&loaded, merged);
    assert_eq!((loaded.entries.len(), codes(&loaded)), (1, vec![("unknown-attribute", 4)]));
}

#[test]
fn variables_are_found_outwards_after_inheritance() {
    let loaded = script(
        "set $quota 50; set $quota 9; set $speed 1
         abstract particle_system Base { set $speed 2; set $at \"$speed 0 1\"; quota $quota
             emitter Point { velocity $speed; position $at } }
         particle_system Test : Base { set $speed 7; set $speed 3; }",
    );
    assert_plays_as(&loaded, "quota 50; emitter Point { velocity 3; position 3 0 1 }");
    assert_eq!(codes(&loaded), []);
}

#[test]
fn only_imports_make_other_files_bases_visible() {
    let library = (
        "lib/bases.particle",
        "import * from \"test.particle\"; particle_system Base { quota 50; emitter Point { velocity 3 } }",
    );
    let with = |import: &str| {
        load_files(
            &[("test.particle", &format!("{import}; particle_system Test : Base {{ }}")), library],
            Version::Classic,
        )
    };
    for import in ["import * from \"bases.particle\"", "import Base from BASES.particle"] {
        assert_plays_as(&with(import), PLAIN);
        assert_eq!(codes(&with(import)), []);
    }
    assert_eq!(codes(&with("")), [("missing-base", 2)]);
    assert_eq!(codes(&with("import Other from bases.particle")), [("missing-base", 2)]);
    assert_eq!(codes(&with("import * from gone.particle")), [("missing-import", 1), ("missing-base", 2)]);
}

#[test]
fn the_last_write_wins_across_a_ranges_names() {
    assert_plays_as(&system("quota 50; emitter Point { velocity_min 9; velocity 3 }"), PLAIN);
    let one_end = system("emitter Point { velocity 3; velocity_max 9 }");
    assert_plays_as(&one_end, "emitter Point { velocity_min 3; velocity_max 9 }");
}

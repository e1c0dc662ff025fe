//! Ships: their lists, overrides and inheritance.

use brisance::Spawn;
use brisance::formats::oolite::Detail;

use crate::{codes, layer_names, load_texts, names, play, ships};

pub const DEFAULT_LIST: [&str; 2] = ["oolite-default-ship-explosion", "oolite-builtin-flash"];
const BUILTINS: [&str; 3] = ["oolite-builtin-fastspark", "oolite-builtin-slowcloud", "oolite-builtin-flash"];

#[test]
fn a_ship_plays_without_the_games_data() {
    let library = ships("{ plain = { roles = trader; }; }");
    assert_eq!((layer_names(&library, "plain"), codes(&library)), (DEFAULT_LIST.into(), vec![]));
    assert_eq!(library.entry("plain").unwrap().kind, "ship");
    assert_eq!(
        [0.3, 1.5, 1.6].map(|time| play(library.get("plain").unwrap(), Spawn::default(), time).1.len()),
        [26, 25, 0]
    );
}

#[test]
fn a_pack_can_redefine_the_default_but_no_built_in() {
    let explosions =
        "{ oolite-default-ship-explosion = { count = 3; };\n oolite-builtin-flash = { count = 5; }; }";
    let library =
        load_texts(&[("explosions.plist", explosions), ("shipdata.plist", "{ s = {}; }")], Detail::Extra);
    assert_eq!(play(library.get("s").unwrap(), Spawn::default(), 0.1).1.len(), 3 + 1);
    assert_eq!(codes(&library), [("ignored", 2)]);
}

#[test]
fn at_minimum_detail_every_ship_plays_the_built_ins() {
    let library =
        load_texts(&[("shipdata.plist", "{ a = {}; b = { explosion_type = (); }; }")], Detail::Minimum);
    assert_eq!(["a", "b"].map(|ship| layer_names(&library, ship)), [BUILTINS; 2]);
}

#[test]
fn members_that_are_no_names_are_skipped() {
    let library = ships("{ s = { explosion_type = ((a), oolite-builtin-flash,\n {}); };\n t = 3; }");
    assert_eq!((names(&library), layer_names(&library, "s")), (vec!["s"], vec![BUILTINS[2]]));
    assert_eq!(codes(&library), [("bad-value", 1), ("bad-value", 2), ("bad-value", 3)]);
}

#[test]
fn a_misspelt_key_is_not_applied() {
    let library = ships("{ s = { explosion_types = (); escort_role = a; energy_recharge_rate = 2; }; }");
    assert_eq!(
        (layer_names(&library, "s"), codes(&library)),
        (DEFAULT_LIST.into(), vec![("unknown-key", 1)])
    );
}

#[test]
fn overrides_join_different_arrays_and_precede_inheritance() {
    let files = [
        (
            "z.oxp/Config/shipdata.plist",
            "{ a = { explosion_type = (w); }; b = { like_ship = a; }; c = {}; d = {}; e = {}; }",
        ),
        (
            "y.oxp/Config/shipdata-overrides.plist",
            "{ a = { explosion_type = (x); }; c = { explosion_type = (x); }; d = { is_template = On; }; }",
        ),
        (
            "x.oxp/Config/shipdata-overrides.plist",
            "{ a = { explosion_type = (y); }; c = { explosion_type = (x); }; d = { name = D; }; e = { like_ship = c; }; }",
        ),
    ];
    let library = load_texts(&files, Detail::Extra);
    assert_eq!(names(&library), ["a", "b", "c", "e"]);
    assert_eq!(
        ["a", "b", "c", "e"].map(|ship| layer_names(&library, ship).join(" ")),
        ["x y", "x y", "x", "x"]
    );
}

#[test]
fn a_later_ship_replaces_the_whole_of_an_earlier_one() {
    let files = [
        ("a.oxp/shipdata.plist", "{ s = { explosion_type = (); }; }"),
        ("b.oxp/shipdata.plist", "{ s = {}; }"),
    ];
    assert_eq!(layer_names(&load_texts(&files, Detail::Extra), "s"), DEFAULT_LIST);
}

#[test]
fn a_missing_parent_drops_a_ship_unless_it_is_the_games() {
    let library = ships(
        "{ optional = { like_ship = other; is_external_dependency = yes; };
        orphan = { like_ship = other; };
        heir = { like_ship = orphan; };
        own = { like_ship = own; };
        adder = { like_ship = oolite_template_adder; };
        viper = { like_ship = viper-interceptor; explosion_type = (oolite-builtin-flash); }; }",
    );
    assert_eq!(names(&library), ["adder", "viper"]);
    assert_eq!(
        codes(&library),
        [("missing-base", 2), ("missing-base", 3), ("inheritance-cycle", 4), ("missing-base", 5)]
    );
    assert_eq!(
        library.diagnostics().iter().map(|found| found.is_error()).collect::<Vec<_>>(),
        [true, true, true, false]
    );
    assert_eq!(library.diagnostics_of([library.entry("viper").unwrap()]), []);
}

//! Expansion packs, and the order in which they are layered.

use brisance::convert::Conversion;
use brisance::formats::oolite::Detail;
use brisance::{Library, Spawn};

use crate::ships::DEFAULT_LIST;
use crate::{
    assert_plays_as, case, codes, layer_names, load, load_texts, names, pack, play, texture, write_tree,
};

const ORDER: [&str; 4] = ["base", "first.oxp", "second.oxz", "no-manifest.oxz"];

fn layered() -> Library {
    load(ORDER.map(|name| case("packs").join(name)))
}

fn grey() -> Vec<u8> {
    std::fs::read(case("keys/Textures/grey.png")).unwrap()
}

#[test]
fn later_packs_replace_entries_and_textures() {
    for library in [layered(), load([case("packs")])] {
        assert_plays_as(&library, "blast", "size = 4;");
        assert_plays_as(&library, "puff", "count = 7;");
        assert_plays_as(&library, "extra", "count = 6;");
        for name in ["blast", "puff", "own"] {
            let used = texture(&library.get(name).unwrap().layers[0]);
            assert!(used.ends_with("second.oxz/Textures/puff.png"), "{used}");
            assert_eq!(library.texture(used).unwrap().pixels()[0], [255; 4]);
        }
    }
    let reversed = load(["second.oxz", "base"].map(|name| case("packs").join(name)));
    assert_plays_as(&reversed, "blast", "count = 20; duration = 3;");
    assert!(texture(&reversed.get("blast").unwrap().layers[0]).ends_with("base/Textures/puff.png"));
}

#[test]
fn ships_play_their_lists() {
    let library = layered();
    let ships = ["child", "grandchild", "own", "plain", "silent", "string-not-list", "typo"];
    assert_eq!(names(&library), [&ships[..], &["puff", "extra", "blast"]].concat());
    let lists: [&[&str]; 7] =
        [&["extra"], &["extra"], &["puff", "puff-2"], &DEFAULT_LIST, &[], &DEFAULT_LIST, &["blsat"]];
    assert_eq!(ships.map(|ship| layer_names(&library, ship)), lists);
    assert_eq!(layer_names(&load([case("packs/base")]), "grandchild"), ["blast", "oolite-builtin-flash"]);

    let sprites = |ship| play(library.get(ship).unwrap(), Spawn::default(), 0.5).1;
    assert_eq!(["own", "silent", "typo"].map(|ship| sprites(ship).len()), [14, 0, 25]);
    assert_ne!(sprites("own")[0].position, sprites("own")[7].position);
    let expected = [
        ("bad-value", 8),
        ("unknown-explosion", 9),
        ("missing-base", 10),
        ("inheritance-cycle", 11),
        ("inheritance-cycle", 12),
        ("missing-manifest", 1),
    ];
    assert_eq!(codes(&library), expected);
}

#[test]
fn a_message_names_the_pack_the_member_the_line_and_the_column() {
    let folder = tempfile::tempdir().unwrap();
    let second = pack(&[
        ("Config/explosions.plist", b"{ e = { count = 3 }; }"),
        (
            "Config/shipdata.plist",
            b"{\n  good = { explosion_type = (e, f); };\n  bad = { like_ship = missing; };\n}",
        ),
    ]);
    write_tree(
        folder.path(),
        &[
            ("one.oxz", &pack(&[("Config/explosions.plist", b"{ f = { count = 2; }; }")])),
            ("two.oxz", &second),
        ],
    );
    let library = load(["one.oxz", "two.oxz"].map(|name| folder.path().join(name)));
    let [semicolon, parent] = &library.diagnostics()[..] else { panic!("{:?}", library.diagnostics()) };
    assert!(semicolon.to_string().contains("two.oxz/Config/explosions.plist:1:17: warning"), "{semicolon}");
    assert!(parent.to_string().contains("two.oxz/Config/shipdata.plist:3:23: error"), "{parent}");
    assert_eq!(play(library.get("good").unwrap(), Spawn::default(), 0.1).1.len(), 3 + 2);
    assert_eq!(library.diagnostics_of([library.entry("good").unwrap()]), std::slice::from_ref(semicolon));
}

#[test]
fn a_game_folder_is_read_in_the_games_order() {
    let (folder, grey) = (tempfile::tempdir().unwrap(), grey());
    let files: [(&str, &[u8]); 8] = [
        (
            "Resources/Config/explosions.plist",
            b"{ a = { count = 1; }; b = { count = 1; }; c = { count = 1; }; d = { count = 1; }; }",
        ),
        ("Resources/Textures/oolite-particle-cloud2.png", &grey),
        ("AddOns/explosions.plist", b"{ b = { count = 2; }; c = { count = 2; }; d = { count = 2; }; }"),
        (
            "AddOns/a.OXZ",
            &pack(&[("Config/explosions.plist", b"{ c = { count = 3; }; d = { count = 3; }; }")]),
        ),
        ("AddOns/b.oxp/Config/explosions.plist", b"{ d = { count = 4; }; }"),
        ("AddOns/b.oxp/Alpha.oxp/Config/explosions.plist", b"{ d = { count = 5; }; }"),
        ("AddOns/b.oxp/old/explosions.plist", b"{ d = { count = 6; }; }"),
        ("AddOns/c.oxz", &pack(&[("Textures/oolite-particle-cloud2.png", &grey)])),
    ];
    write_tree(folder.path(), &files);
    let library = load([folder.path().into()]);
    for (name, count) in [("a", 1), ("b", 2), ("c", 3), ("d", 5)] {
        assert_plays_as(&library, name, &format!("count = {count};"));
    }
    assert!(texture(&library.get("a").unwrap().layers[0]).contains("c.oxz"));
    assert_eq!(codes(&library), [("ignored", 1)]);
}

#[test]
fn the_game_as_assets_adds_no_effects_and_gives_way_to_the_pack() {
    let (folder, grey) = (tempfile::tempdir().unwrap(), grey());
    let files: [(&str, &[u8]); 7] = [
        (
            "game/Config/explosions.plist",
            b"{ rock = { count = 2; }; dust = { count = 1; }; unused = { nonsense = 1; }; }",
        ),
        ("game/Config/shipdata.plist", b"{ asteroid = { explosion_type = (rock, dust); }; }"),
        ("game/Textures/oolite-particle-cloud2.png", &grey),
        ("game/Textures/dust.png", &grey),
        ("my.oxp/Config/explosions.plist", b"{ dust = { count = 5; texture = dust.png; }; }"),
        ("my.oxp/Config/shipdata.plist", b"{ boulder = { like_ship = asteroid; }; }"),
        ("my.oxp/Textures/dust.png", &grey),
    ];
    write_tree(folder.path(), &files);
    for (source, effects) in
        [("my.oxp", &["dust", "boulder"][..]), ("my.oxp/Config/shipdata.plist", &["boulder"])]
    {
        let library = Library::loader()
            .source(folder.path().join(source))
            .assets(folder.path().join("game"))
            .load()
            .unwrap();
        assert_eq!((&names(&library)[..], codes(&library)), (effects, vec![]));
        let boulder = library.get("boulder").unwrap();
        assert_eq!(play(boulder, Spawn::default(), 0.1).1.len(), 2 + 5, "{source}");
        assert!(
            texture(&boulder.layers["rock"]).contains("game/")
                && texture(&boulder.layers["dust"]).contains("my.oxp/")
        );
    }
}

#[test]
fn a_lone_file_finds_its_packs_textures_even_if_they_have_stand_ins() {
    let folder = tempfile::tempdir().unwrap();
    write_tree(
        folder.path(),
        &[("p/Config/explosions.plist", b"{ e = {}; }"), ("p/Textures/Oolite-particle-cloud2.PNG", &grey())],
    );
    let library = load([folder.path().join("p/Config/explosions.plist")]);
    assert!(texture(&library.get("e").unwrap().layers[0]).ends_with(".PNG"));
    assert_eq!(codes(&library), [("wrong-case", 1)]);
}

#[test]
fn files_outside_packs_stay_separate() {
    let files = [
        ("a/explosions.plist", "{ e = { count = 1; }; }"),
        ("a/shipdata.plist", "{ s = { explosion_type = (e); }; }"),
        ("b/explosions.plist", "{ e = { count = 2; }; }"),
    ];
    let library = load_texts(&files, Detail::Extra);
    assert_eq!(names(&library), ["a/explosions.plist:e", "s", "b/explosions.plist:e"]);
    assert_eq!(play(library.get("s").unwrap(), Spawn::default(), 0.1).1.len(), 1);
}

#[test]
fn a_broken_replacement_leaves_the_earlier_entry_playing() {
    let files = [
        ("a.oxp/explosions.plist", "{ e = { count = 1; }; }"),
        ("b.oxp/explosions.plist", "{ e = { count 2; }; }"),
    ];
    let library = load_texts(&files, Detail::Extra);
    assert_plays_as(&library, "e", "count = 1;");
    assert_eq!(codes(&library), [("syntax", 1)]);
}

#[test]
fn converted_files_play_the_same() {
    for original in [layered(), load([case("keys")]), load([case("forms")])] {
        let folder = tempfile::tempdir().unwrap();
        Conversion::new(&original, original.entries()).write(folder.path()).unwrap();
        let converted = load([folder.path().into()]);
        assert_eq!(converted.diagnostics(), []);
        for name in names(&original) {
            let [before, after] = [&original, &converted].map(|library| {
                let (world, sprites) = play(library.get(name).unwrap(), Spawn::default().seed(3), 0.3);
                (world.state_hash(), sprites)
            });
            assert_eq!(before, after, "{name}");
        }
    }
}

//! Cut, garbled and oversized files.

use brisance::formats::oolite::limits;
use brisance::{Library, Source, Spawn};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{case, codes, explosions, layer_names, load, pack, play, ships};

fn read(path: &str) -> Vec<u8> {
    std::fs::read(case(path)).unwrap()
}

/// Either there are effects, or an error names the file.
#[track_caller]
fn assert_loads_or_names(library: &Library, name: &str) {
    let errors: Vec<_> = library.reader_diagnostics().iter().filter(|found| found.is_error()).collect();
    assert!(errors.iter().all(|error| error.location.file().contains(name)), "{errors:?}");
    assert!(!errors.is_empty() || !library.entries().is_empty(), "{name}: {:?}", library.diagnostics());
}

const FILES: [(&str, &str); 5] = [
    ("forms/openstep.plist", "explosions.plist"),
    ("forms/xml.plist", "explosions.plist"),
    ("forms/binary.plist", "explosions.plist"),
    ("syntax/escapes.plist", "explosions.plist"),
    ("packs/base/Config/shipdata.plist", "shipdata.plist"),
];

#[test]
fn every_prefix_of_a_file_loads_or_names_the_file() {
    for (path, usual_name) in FILES {
        let bytes = read(path);
        for (length, name) in
            (0..bytes.len()).flat_map(|length| [(length, usual_name), (length, "other.plist")])
        {
            let library = Library::loader().source(Source::memory(name, &bytes[..length])).load_anyway();
            assert_loads_or_names(&library, name);
            let is_cut = !bytes[length..].trim_ascii().is_empty() && !path.contains("xml");
            assert!(
                !is_cut || library.reader_diagnostics().iter().any(|found| found.is_error()),
                "{length} of {path}"
            );
        }
    }
}

#[test]
fn every_prefix_of_an_archive_names_the_archive() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.oxz");
    for bytes in
        [read("packs/second.oxz"), pack(&[("Config/explosions.plist", &read("forms/openstep.plist"))])]
    {
        for length in 0..=bytes.len() {
            std::fs::write(&path, &bytes[..length]).unwrap();
            assert_loads_or_names(&load([path.clone()]), "cut.oxz");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn garbled_files_give_only_effects_that_compile(
        (path, name) in proptest::sample::select(&FILES[..]),
        changes in proptest::collection::vec((any::<proptest::sample::Index>(), prop_oneof![any::<u8>(), proptest::sample::select(&b"{}();=\"\\<>/*-e9\n"[..])]), 1..4),
    ) {
        let mut bytes = read(path);
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        let library = Library::loader().source(Source::memory(name, bytes)).load_anyway();
        let last = library.entries().iter().rfind(|entry| entry.effect.is_some());
        prop_assert!(last.is_none_or(|entry| library.is_playable(entry)));
    }
}

/// A binary property list of these objects, the first being its root. References take one byte.
fn binary(objects: &[Vec<u8>]) -> Library {
    let (mut bytes, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for object in objects {
        offsets.extend((bytes.len() as u32).to_be_bytes());
        bytes.extend(object);
    }
    let trailer = [objects.len() as u64, 0, bytes.len() as u64].map(u64::to_be_bytes).concat();
    bytes.extend([offsets, vec![0, 0, 0, 0, 0, 0, 4, 1], trailer].concat());
    Library::loader().source(Source::memory("explosions.plist", bytes)).load_anyway()
}

#[test]
fn binary_cycles_and_bombs_are_errors() {
    let (root, key) = (vec![0xd1, 1, 2], vec![0x51, b'e']);
    assert_eq!(codes(&binary(&[root.clone(), key.clone(), vec![0xd0]])), []);
    assert_eq!(codes(&binary(&[root.clone(), key.clone(), vec![0xa1, 2]])), [("syntax", 1)]);

    // Each array holds the next one twice.
    let doubling = |leaf: Vec<u8>| {
        [root.clone(), key.clone()]
            .into_iter()
            .chain((3..50).map(|next| vec![0xa2, next, next]))
            .chain([leaf])
            .collect::<Vec<_>>()
    };
    let long_string = [vec![0x5f, 0x11, 0xff, 0xff], vec![b'x'; 0xffff]].concat();
    for leaf in [vec![0x09], long_string] {
        assert_eq!(codes(&binary(&doubling(leaf))), [("limit", 1)]);
    }
}

#[test]
fn depth_and_size_have_limits() {
    let deep = [
        format!("{{ e = {}", "(".repeat(100_000)),
        format!("<dict><key>e</key>{}", "<array>".repeat(100_000)),
    ];
    let wide = format!("{{ e = ({}); }}", "a,".repeat(limits::VALUES));
    for text in deep.into_iter().chain([wide]) {
        assert_eq!(codes(&explosions(&text)), [("limit", 1)]);
    }
    let hopeless = explosions(&format!("{{\n{}}}", "e = { /* \n".repeat(50_000)));
    assert!(codes(&hopeless).contains(&("limit", limits::SYNTAX_ERRORS + 1)));
    let long =
        ships(&format!("{{ s = {{ explosion_type = ({}); }}; t = {{}}; }}", "a,".repeat(limits::LIST + 1)));
    assert_eq!(codes(&long), [("limit", 1)]);
    assert!(long.get("t").is_ok());
}

#[test]
fn a_line_of_descent_may_be_as_long_as_the_file() {
    let templates: String =
        (0..50_000).map(|n| format!("t{n} = {{ like_ship = t{}; is_template = 1; }};", n + 1)).collect();
    let library =
        ships(&format!("{{ s = {{ like_ship = t0; }}; {templates} t50000 = {{ explosion_type = (x); }}; }}"));
    assert_eq!(layer_names(&library, "s"), ["x"]);
}

#[test]
fn huge_numbers_stay_finite() {
    let library = explosions(
        "{ e = { size = 1e999; spread = 1e99; growth_rate = -1e99; alpha = 1e99; brightness = 1e99; duration = 1e99; count = 99999999999999999999; }; }",
    );
    assert_eq!(codes(&library).len(), 7);
    let (mut world, sprites) = play(library.get("e").unwrap(), Spawn::default(), 0.5);
    assert_eq!(sprites.len(), 25);
    for sprite in world.frame(&brisance::Camera::default()).sprites.iter().map(|record| record.unpack()) {
        assert!(
            sprite.position.iter().chain(&sprite.size).chain(&sprite.color).all(|number| number.is_finite())
        );
    }
}

//! Cut and garbled files.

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

//! Files, folders and archives, and what is said about them.

use brisance::formats::{Diagnostics, Text, limits};

use crate::*;

fn with_fine(name: &str, bytes: Vec<u8>) -> Library {
    load_folder([(name.into(), bytes), ("z.fx.toml".into(), FINE.into())])
}

/// An archive whose directory claims that each file has other sizes, stored and expanded.
fn claiming(mut archive: Vec<u8>, sizes: [Option<u32>; 2]) -> Vec<u8> {
    let records: Vec<_> = (0..archive.len()).filter(|&at| archive[at..].starts_with(b"PK\x01\x02")).collect();
    for record in records {
        // As if it had been written as a stream.
        archive[record + 8] |= 8;
        for (place, size) in [20, 24].into_iter().zip(sizes) {
            size.inspect(|size| archive[record + place..][..4].copy_from_slice(&size.to_le_bytes()));
        }
    }
    archive
}

#[test]
fn the_size_of_a_script() {
    within(100, || {
        let blanks = |count: u64| vec![b' '; count as usize + 1];
        let archive = zip([("a.particle", blanks(limits::SCRIPT_BYTES))]);
        assert_contained(&with_fine("a.zip", archive), mib(limits::SCRIPT_BYTES));
        assert_contained(&with_fine("a.fx.toml", blanks(limits::NATIVE_BYTES)), mib(limits::NATIVE_BYTES));
    });
}

#[test]
fn all_scripts_together() {
    within(400, || {
        let copies = |count, text: String| {
            let bytes: Arc<[u8]> = text.as_bytes().into();
            let sources =
                (0..count).map(|n| Source::Memory { name: format!("{n}.tscript"), bytes: bytes.clone() });
            load(sources)
        };
        let library = copies(20, format!("//{}", "x".repeat(limits::SCRIPT_BYTES as usize - 2)));
        assert_names(&library, mib(limits::TOTAL_SCRIPT_BYTES));
        drop(library);
        assert_names(&copies(20, format!("//{}", ";".repeat(limits::TOTAL_WORDS / 10))), limits::TOTAL_WORDS);
    });
}

#[test]
fn what_an_archive_expands_to() {
    within(10, || {
        let archive = zip(["a.fx.toml", "b.fx.toml"].map(|name| (name, FINE)));
        let huge = claiming(archive.clone(), [None, Some(3 << 30)]);
        assert_contained(&with_fine("a.zip", huge), mib(limits::ARCHIVE_BYTES));
        for sizes in [[None, Some(5)], [Some(archive.len() as u32), None]] {
            let library = with_fine("a.zip", claiming(archive.clone(), sizes));
            assert_eq!((library.entries().len(), library.reader_diagnostics()[0].code), (1, "unreadable"));
        }
    });
}

#[test]
fn the_text_that_is_searched_in_archives() {
    within(10, || {
        let texts = zip((0..20).map(|n| (format!("{n}.txt"), [b' '; 5000])));
        let texts = claiming(texts, [None, Some(limits::SCRIPT_BYTES as u32)]);
        let last = zip([("z.txt", format!("{FINE:5000}"))]);
        let library = load_folder([("a.zip".into(), texts), ("b.zip".into(), last)]);
        assert_contained(&library, mib(limits::ARCHIVED_TEXT_BYTES));
    });
}

#[test]
fn the_count_of_files() {
    within(150, || {
        let files = (0..=limits::FILES).map(|n| (format!("{n}.md"), ""));
        assert_names(&load_folder(files), limits::FILES);
    });
}

#[test]
fn the_length_of_a_path() {
    within(10, || {
        for path in
            ["a".repeat(limits::PATH_BYTES), "a/".repeat(limits::PATH_FOLDERS + 1), "a/".repeat(30_000)]
        {
            let library = with_fine("a.zip", zip([(format!("{path}explosions.plist"), "{ a = {}; }")]));
            assert_contained(&library, limits::PATH_BYTES);
            assert_eq!(library.entries().len(), 1);
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn archives_are_not_kept_open() {
    let folder = tempfile::tempdir().unwrap();
    let effect = "format = 1\na.layers.a = { spawn.burst = 1, sprite.texture = 'a.tga' }";
    std::fs::write(folder.path().join("a.zip"), zip([("a.fx.toml", effect.as_bytes()), ("a.tga", IMAGE)]))
        .unwrap();
    let library = load([folder.path().into()]);
    assert_eq!((library.diagnostics(), library.assets().files().count()), (vec![], 1));
    let open =
        std::fs::read_dir("/proc/self/fd").unwrap().filter_map(|handle| handle.ok()?.path().read_link().ok());
    assert_eq!(open.filter(|path| path.starts_with(folder.path())).count(), 0);
}

#[test]
fn the_search_for_a_root() {
    within(50, || {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.tga"), IMAGE).unwrap();
        let finds_from = |depth: usize| {
            let inner = folder.path().join("d/".repeat(depth));
            std::fs::create_dir_all(&inner).unwrap();
            std::fs::write(inner.join("a.fx.toml"), format!("{FINE}fine.layers.a.sprite.texture = 'a.tga'"))
                .unwrap();
            load([inner.join("a.fx.toml").into()]).diagnostics().is_empty()
        };
        assert_eq!([limits::ROOT_LEVELS, limits::ROOT_LEVELS + 1].map(finds_from), [true, false]);
        (0..limits::ROOT_FILES)
            .for_each(|n| _ = std::fs::File::create(folder.path().join(format!("d/{n}"))).unwrap());
        assert!(!finds_from(1));
    });
}

#[test]
fn the_count_of_effects() {
    within(200, || {
        let library =
            load([file("a.fx.toml", format!("{FINE}{}", each(limits::EFFECTS, |n| format!("[e{n}]\n"))))]);
        assert_contained(&library, limits::EFFECTS);
        assert_eq!(library.entries().len(), limits::EFFECTS);
    });
}

#[test]
fn floods_of_diagnostics() {
    within(50, || {
        let flood = |files: usize, messages: usize, places: usize| {
            let mut flood = Diagnostics::default();
            for text in (0..files).map(|n| Text::new(n.to_string(), " ".repeat(places))) {
                let warning = |n: usize| {
                    Diagnostic::warning("odd", text.at(n % places..places), (n / places).to_string())
                };
                flood.extend((0..messages * places).map(warning));
            }
            flood.push(Diagnostic::error("bad", brisance::Location::of_file("z"), "é".repeat(1 << 20)));
            let kept = flood.into_sorted();
            assert!(
                kept.last()
                    .is_some_and(|last| last.is_error() && last.message.len() <= limits::MESSAGE_BYTES)
            );
            kept
        };
        let in_one_file = flood(1, 5000, 1);
        assert_among(&in_one_file, limits::DIAGNOSTICS);
        assert_eq!(in_one_file.len(), limits::DIAGNOSTICS + 2);
        let in_all = flood(3, 100, 1000);
        assert_among(&in_all, limits::TOTAL_DIAGNOSTICS);
        assert_eq!(in_all.iter().flat_map(Diagnostic::locations).count(), limits::TOTAL_DIAGNOSTICS + 2);
    });
}

#[test]
fn the_search_for_near_names() {
    within(100, || {
        let count = 2 * limits::COMPARISONS.isqrt();
        let ships = each(count, |n| format!("ship{n} = {{ like_ship = shop{n}; }};\n"));
        let library = load([file("shipdata.plist", format!("{{ {ships} }}"))]);
        let suggests =
            |found: &Diagnostic| found.help.as_ref().is_some_and(|help| help.contains("did you mean"));
        let suggested = library.reader_diagnostics().iter().filter(|found| suggests(found)).count();
        assert!((count / 5..count / 3).contains(&suggested), "{suggested}");
    });
}

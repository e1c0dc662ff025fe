use std::io::{Cursor, Write};
use std::path::Path;

use brisance_formats::{Diagnostic, Diagnostics, Loaded, Options, Source, Text, limits, load};
use tempfile::tempdir;

use crate::{codes, load_text, names, put, texture, textured};

fn load_path(path: impl AsRef<Path>) -> Loaded {
    load(&[path.into()], &Options::default())
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_folder_is_read_by_content_and_other_files_are_passed_over() {
    let folder = tempdir().unwrap();
    put(folder.path(), "b/deep/odd.txt", textured("second", "builtin:fire"));
    put(folder.path(), "a.fx.toml", textured("first", "builtin:fire"));
    put(folder.path(), ".git/old.fx.toml", textured("hidden", "builtin:fire"));
    put(folder.path(), "Cargo.toml", "[package]\nname = 'layers'");
    put(folder.path(), "blob", [0; 9000]);
    let loaded = load(&[folder.path().into(), folder.path().join("a.fx.toml").into()], &Options::default());
    assert_eq!((names(&loaded), codes(&loaded)), (vec!["first", "second"], vec![]));
    assert_eq!(codes(&load_path(folder.path().join("Cargo.toml"))), ["unknown-dialect"]);
    assert_eq!(codes(&load_path(folder.path().join("absent"))), ["unreadable"]);
}

#[test]
fn paths_ignore_case_and_take_backslashes() {
    let folder = tempdir().unwrap();
    put(folder.path(), "fx/a.fx.toml", textured("a", r"..\ART\.\Fire.PNG"));
    put(folder.path(), "Art/fire.png", "pixels");
    let loaded = load_path(folder.path());
    assert_eq!(loaded.assets.file(texture(&loaded)).unwrap().read(99).unwrap(), b"pixels");
}

#[test]
fn a_lone_file_takes_the_nearest_root_that_resolves_its_references() {
    let folder = tempdir().unwrap();
    let top = folder.path();
    for root in ["", "game/"] {
        put(top, &format!("{root}art/smoke.png"), root);
    }
    put(top, "game/fx/blasts/found.fx.toml", textured("a", "art/smoke.png"));
    put(top, "game/fx/blasts/lost.fx.toml", textured("a", "art/dust.png"));
    let found = load_path(top.join("game/fx/blasts/found.fx.toml"));
    assert_eq!((codes(&found), &found.found_roots), (vec![], &vec![top.join("game")]));

    let lost = load_path(top.join("game/fx/blasts/lost.fx.toml"));
    assert_eq!((texture(&lost), &lost.found_roots), ("builtin:smoke", &vec![top.join("game/fx/blasts")]));
    assert!(lost.diagnostics[0].help.as_ref().unwrap().contains("--root"));
}

#[test]
fn nothing_outside_the_root_and_the_asset_folders_can_be_named() {
    let folder = tempdir().unwrap();
    let (top, outside) = (folder.path(), folder.path().join("outside/fire.png"));
    put(top, "outside/fire.png", "private");
    let mut paths = vec!["../outside/fire.png", outside.to_str().unwrap()];
    put(top, "root/empty", "");
    #[cfg(unix)]
    for (link, target, path) in [("fire.png", &*outside, "fire.png"), ("up", top, "up/outside/fire.png")] {
        std::os::unix::fs::symlink(target, top.join("root").join(link)).unwrap();
        paths.push(path);
    }
    for path in paths {
        put(top, "root/a.fx.toml", textured("a", path));
        let loaded = load_path(top.join("root"));
        assert_eq!((texture(&loaded), codes(&loaded)), ("builtin:fire", vec!["missing-texture"]), "{path}");
    }

    put(top, "root/a.fx.toml", textured("a", "fire.png"));
    put(top, "outside/b.fx.toml", textured("b", "fire.png"));
    let mut options = Options::default();
    options.assets.push(top.join("outside"));
    let loaded = load(&[top.join("root").into()], &options);
    assert_eq!((names(&loaded), codes(&loaded)), (vec!["a"], vec![]));
}

#[test]
fn an_archive_is_its_own_root_alone_or_in_a_folder() {
    let folder = tempdir().unwrap();
    let (inside, escaping) = (textured("a", "fire.png"), textured("b", "fire.png"));
    let members = [
        ("fx\\a.fx.toml", inside.as_bytes()),
        ("FIRE.png", b"pixels"),
        ("../b.fx.toml", escaping.as_bytes()),
    ];
    put(folder.path(), "pack.oxz", zip(&members));
    for source in [folder.path().join("pack.oxz"), folder.path().into()] {
        let loaded = load_path(source);
        assert_eq!((names(&loaded), codes(&loaded)), (vec!["a"], vec![]));
        assert!(loaded.entries[0].definition.file().ends_with("pack.oxz/fx/a.fx.toml"));
        assert_eq!(loaded.assets.file(texture(&loaded)).unwrap().read(99).unwrap(), b"pixels");
    }
}

#[test]
fn namesakes_are_told_apart_by_file_and_then_by_line() {
    let twice = "format = 1\n[a]\n[b]\nname = 'a'\n[c]\n";
    let sources = [
        Source::memory("x/one.fx.toml", textured("a", "builtin:fire")),
        Source::memory("two.fx.toml", twice),
    ];
    let loaded = load(&sources, &Options::default());
    assert_eq!(names(&loaded), ["x/one.fx.toml:a", "two.fx.toml:2:a", "two.fx.toml:3:a", "c"]);
}

#[test]
fn repeats_are_grouped_and_floods_are_cut() {
    let loaded =
        load_text(textured("a", "x.png") + "[b.layers.a]\nsprite.texture = 'x.png'\nspawn.burst = 1");
    let lines: Vec<_> = loaded.diagnostics[0].locations().map(|at| at.line()).collect();
    assert_eq!((loaded.diagnostics.len(), lines), (1, vec![4, 6]));

    let (text, mut flood) = (Text::new("file", "text"), Diagnostics::default());
    flood.extend((0..5000).map(|number| Diagnostic::warning("odd", text.at(0..1), number.to_string())));
    flood.push(Diagnostic::error("bad", text.at(1..2), "still kept"));
    let kept = flood.into_sorted();
    assert_eq!(
        kept[limits::DIAGNOSTICS..].iter().map(|last| last.code).collect::<Vec<_>>(),
        ["limit", "bad"]
    );
}

#[test]
fn lines_and_columns_count_characters_under_any_line_end() {
    let text = Text::decode("file", "\u{feff}a\r\nb\ré€x\n".as_bytes());
    let x = text.as_str().find('x').unwrap();
    assert_eq!(text.at(x..x + 1).to_string(), "file:3:3");
    assert_eq!(text.at(x - 1..x - 1).as_str(), "€");
    assert_eq!(text.at(99..999).to_string(), "file:4:1");
    let long = Text::new("file", format!("é\n{}x", "é€".repeat(3000)));
    assert_eq!(long.at(15_003..15_004).to_string(), "file:2:6001");
}

#[cfg(feature = "torque")]
#[test]
fn namesakes_from_one_place_are_numbered() {
    let script = "for ($i = 0; $i < 2; $i++) new ExplosionData(A) {}; datablock ExplosionData(B) {};";
    let loaded = load(&[Source::memory("a.cs", script)], &Options::default());
    assert_eq!(names(&loaded), ["a.cs:1:28:A", "a.cs:1:28:A#2", "B"]);
}

#[test]
fn a_backslash_that_is_taken_for_an_escape_is_pointed_out() {
    for (path, code) in [(r"art\smoke.png", "syntax"), (r"art\fire.png", "missing-texture")] {
        let loaded = load_text(textured("a", path).replace('\'', "\""));
        assert_eq!(codes(&loaded), [code]);
        assert!(loaded.diagnostics[0].help.as_ref().unwrap().contains("write `/`"));
    }
}

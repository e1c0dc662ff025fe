//! Documents keep every byte that is not edited.

use std::fs;
use std::io::{Cursor, Read, Write};

use brisance::formats::Text;
use brisance_studio::document::{Buffer, Document, Home, SaveError, Splice};
use proptest::prelude::*;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

fn replace(document: &mut Document, old: &str, new: &str) {
    let at = document.text().find(old).unwrap();
    document.edit(&Splice::new(at..at + old.len(), new));
}

fn edited(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let mut document = Document::new(bytes.into());
    replace(&mut document, old, new);
    document.bytes().into()
}

#[test]
fn an_edit_changes_only_its_own_bytes() {
    assert_eq!(
        edited(b"\xef\xbb\xbfa 1\r\n\xff\xe9b\rc\n", "1", "22"),
        b"\xef\xbb\xbfa 22\r\n\xff\xe9b\rc\n"
    );
    assert_eq!(
        edited(b"\xff\xfea\0\0\xd81\0\r\0\n\0x", "1", "2\n"),
        b"\xff\xfea\0\0\xd82\0\r\0\n\0\r\0\n\0x"
    );
    assert_eq!(edited(b"\xfe\xff\0a", "a", "é"), b"\xfe\xff\0\xe9");
    assert_eq!(edited(b"a\xe9\xe8b", "\u{fffd}b", "b"), b"a\xe9b");
}

#[test]
fn padding_stays_at_the_end() {
    let mut document = Document::new(b"a\x1a\0".into());
    let end = document.text().len();
    document.edit(&Splice::new(end..end, "b"));
    assert_eq!((document.text(), document.bytes()), ("ab", &b"ab\x1a\0"[..]));
}

#[test]
fn new_lines_end_as_their_neighbours_do() {
    assert_eq!(edited(b"a\nb\r\nc", "a", "a\nx"), b"a\nx\nb\r\nc");
    assert_eq!(edited(b"a\nb\r\nc", "b", "b\nx"), b"a\nb\r\nx\r\nc");
    assert_eq!(edited(b"a\nb\r\nc", "c", "c\r\nx"), b"a\nb\r\nc\r\nx");
    assert_eq!(edited(b"a\r\nb", "\n", ""), b"ab");
}

#[test]
fn a_readers_location_is_found_in_the_text() {
    let bytes = b"\xef\xbb\xbf\xe9\r\n\r\nsize 12\r\n";
    let (document, text) = (Document::new(bytes.into()), Text::decode("", bytes));
    let at = text.as_str().find("12").unwrap();
    assert_eq!(&document.text()[document.range_of(&text.at(at..at + 2))], "12");
}

fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let marks = prop::sample::select(vec![&b""[..], b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]);
    let body = prop::collection::vec(prop::sample::select(&b"\r\n\0a\xc3\xa9\xe2\x82\xd8\xdc"[..]), 0..24);
    (marks, body).prop_map(|(mark, body)| [mark, &body].concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_text_is_what_the_readers_see(bytes in awkward_bytes()) {
        // They make one replacement character of half a pair and an odd byte after it.
        let plain = |text: &str| text.replace("\r\n", "\n").trim_end_matches('\u{fffd}').to_owned();
        prop_assert_eq!(plain(Buffer::new(bytes.clone()).text()), plain(Text::decode("", &bytes).as_str()));
    }

    #[test]
    fn undo_and_redo_restore_every_byte(bytes in awkward_bytes(), edits in prop::collection::vec((0..30usize, 0..4usize, "[a\né]{0,3}"), 1..5)) {
        let mut document = Document::new(bytes.clone());
        for (at, length, text) in edits {
            let [start, end] = [at, at + length].map(|offset| document.text().floor_char_boundary(offset));
            document.edit(&Splice::new(start..end, text));
            document.end_step();
        }
        let last = document.bytes().to_vec();
        while document.undo().is_some() {}
        prop_assert_eq!(document.bytes(), &bytes[..]);
        prop_assert!(!document.is_modified());
        while document.redo().is_some() {}
        prop_assert_eq!(document.bytes(), &last[..]);
    }
}

#[test]
fn a_change_from_outside_is_followed_or_kept_safe() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.particle");
    fs::write(&path, "one").unwrap();
    let mut document = Document::open(Home::Disk(path.clone())).unwrap();
    fs::write(&path, "two").unwrap();
    document.look_outside();
    assert_eq!((document.text(), document.is_modified()), ("two", false));

    replace(&mut document, "two", "mine");
    fs::write(&path, "theirs").unwrap();
    assert!(matches!(document.save(), Err(SaveError::ChangedOutside)));
    document.look_outside();
    assert_eq!((document.text(), document.has_conflict()), ("mine", true));
    document.revert();
    assert_eq!((document.text(), document.has_conflict()), ("theirs", false));
    document.undo();
    document.save().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"mine");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = TempDir::new().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    fs::write(&real, "one").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    let mut document = Document::open(Home::Disk(link.clone())).unwrap();
    replace(&mut document, "one", "two");
    document.save().unwrap();
    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    replace(&mut document, "two", "three");
    assert!(document.save().unwrap_err().to_string().contains("read-only"));
    assert_eq!((fs::read(&real).unwrap(), document.is_modified()), (b"two".into(), true));
}

pub fn pack(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment("a pack").unwrap();
    for (name, bytes) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unpack(bytes: Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    assert_eq!(zip.comment(), b"a pack");
    let member = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into(), bytes)
    };
    (0..2).map(member).collect()
}

#[test]
fn a_member_of_a_pack_is_saved_into_it() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("mod.oxz");
    fs::write(&path, pack(&[("Config\\a.plist", b"one\r\n"), ("b.png", b"\x89PNG")])).unwrap();
    let mut document =
        Document::open(Home::of(&format!("{}/Config/a.plist", path.display())).unwrap()).unwrap();
    replace(&mut document, "one", "two");
    document.save().unwrap();
    let expected = [("Config\\a.plist".into(), b"two\r\n".into()), ("b.png".into(), b"\x89PNG".into())];
    assert_eq!(unpack(fs::read(&path).unwrap()), expected);
}

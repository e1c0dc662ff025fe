//! Real games' files keep every byte. They are looked for in `$BRISANCE_SHARED/corpus`.

use std::fs;
use std::path::PathBuf;

use brisance_studio::document::{Document, Home, Splice};
use brisance_studio::syntax::{Kind, Language, dragged, tokens};

#[test]
fn opening_editing_and_saving_any_text_file_keeps_its_bytes() {
    let shared =
        std::env::var_os("BRISANCE_SHARED").expect("BRISANCE_SHARED names the folder that holds `corpus`");
    let scratch = tempfile::tempdir().unwrap();
    let (copy, mut files, mut awkward) = (scratch.path().join("copy"), 0, 0);
    for entry in walkdir::WalkDir::new(PathBuf::from(shared).join("corpus")) {
        let path = entry.unwrap().into_path();
        if !path.is_file() {
            continue;
        }
        let original = fs::read(&path).unwrap();
        fs::write(&copy, &original).unwrap();
        let mut document = Document::open(Home::Disk(copy.clone())).unwrap();
        if !document.is_text() {
            continue;
        }
        let saved =
            |document: &mut Document| document.overwrite().map(|()| fs::read(&copy).unwrap()).unwrap();
        assert!(saved(&mut document) == original, "{}", path.display());

        let number =
            tokens(document.text(), Language::Torque).into_iter().rfind(|token| token.kind == Kind::Number);
        if let Some(range) = number.map(|token| token.range) {
            let old = document.text()[range.clone()].to_owned();
            let new = dragged(&old, 30.0, false);
            document.edit(&Splice::new(range.clone(), &*new));
            assert!(saved(&mut document) != original, "{}", path.display());
            document.edit(&Splice::new(range.start..range.start + new.len(), old));
            assert!(saved(&mut document) == original, "{}", path.display());
        }
        files += 1;
        awkward += usize::from(document.text().as_bytes() != original);
    }
    println!("{files} text files, of which {awkward} have other line ends, a mark or stray bytes");
    assert!(files > 300 && awkward > 0);
}

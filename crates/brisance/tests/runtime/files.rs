//! The host's file layer.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use brisance::{FileLayer, Library, Source};

use crate::{dot, native};

/// Notes what it is asked for, and lists its files only if told to.
struct Pack {
    files: HashMap<String, Vec<u8>>,
    lists: bool,
    asked: Mutex<Vec<String>>,
}

impl FileLayer for Pack {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.asked.lock().unwrap().push(path.into());
        self.files.read(path)
    }

    fn list(&self) -> Vec<String> {
        if self.lists { self.files.list() } else { Vec::new() }
    }
}

fn pack(lists: bool) -> Arc<Pack> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in [("c.fx.toml", native(&[("packed", 1)]).into_bytes()), ("dot.tga", dot([0, 0, 3]))] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    let climbing = native(&[("climber", 1)]).replace("dot.tga", "../../secret.tga");
    let files = [
        ("fx/a.fx.toml", native(&[("near", 1)]).into_bytes()),
        ("fx/dot.tga", dot([1, 0, 0])),
        ("fx2/b.fx.toml", climbing.into_bytes()),
        ("ogre/fire.particle", "particle_system Fire\n{\nmaterial Hot\nemitter Point\n{\n}\n}".into()),
        (
            "materials/all.material",
            "material Hot\n{\ntechnique\n{\npass\n{\ntexture_unit\n{\ntexture HOT.tga\n}\n}\n}\n}".into(),
        ),
        ("textures/hot.tga", dot([0, 2, 0])),
        ("mods/pack.zip", zip.finish().unwrap().into_inner()),
    ];
    Arc::new(Pack {
        files: files.map(|(path, bytes)| (path.into(), bytes)).into(),
        lists,
        asked: Mutex::default(),
    })
}

/// Each effect's name, with the first pixel of its texture.
fn loaded(pack: &Arc<Pack>, path: &str) -> Vec<(String, [u8; 4])> {
    let library = Library::load(Source::host(pack.clone(), path)).unwrap();
    let mut found = Vec::new();
    for entry in library.entries() {
        let note =
            |name: &mut String| found.push((entry.name.clone(), library.texture(name).unwrap().pixels()[0]));
        library.get(&entry.name).unwrap().clone().visit_textures(note);
    }
    found
}

#[test]
fn files_folders_and_archives_find_their_assets_through_the_host() {
    let pack = pack(true);
    assert_eq!(loaded(&pack, "fx"), [("near".into(), [1, 0, 0, 255])]);
    assert!(pack.asked.lock().unwrap().iter().all(|path| path.starts_with("fx/")));
    assert_eq!(loaded(&pack, "Ogre/Fire.particle"), [("Fire".into(), [0, 2, 0, 255])]);
    for path in ["mods", "mods/pack.zip"] {
        assert_eq!(loaded(&pack, path), [("packed".into(), [0, 0, 3, 255])]);
    }
    assert_eq!(loaded(&pack, "").len(), 4);
}

#[test]
fn without_a_listing_exact_paths_are_found_and_none_climbs_out() {
    let pack = pack(false);
    assert_eq!(loaded(&pack, "fx/a.fx.toml"), [("near".into(), [1, 0, 0, 255])]);
    assert_eq!(loaded(&pack, "fx2/b.fx.toml").len(), 1);
    for path in ["fx", "nothing.fx.toml", "../a.fx.toml"] {
        assert!(Library::load(Source::host(pack.clone(), path)).unwrap_err().to_string().contains(path));
    }
    assert!(pack.asked.lock().unwrap().iter().all(|path| !path.contains("..")));
}

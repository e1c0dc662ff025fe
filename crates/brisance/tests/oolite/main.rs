//! Oolite's files, from their text to their pixels.

mod allocation;
mod examples;
mod hostile;
mod keys;
mod packs;
mod pictures;
mod ships;
mod syntax;

use std::io::Write;
use std::path::{Path, PathBuf};

use brisance::effect::{Effect, Layer};
use brisance::formats::oolite::{Detail, Oolite};
use brisance::{Library, Particle, Source, Spawn, World};

fn case(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/oolite/cases").join(path)
}

fn load(paths: impl IntoIterator<Item = PathBuf>) -> Library {
    Library::loader().sources(paths).load_anyway()
}

fn load_texts(files: &[(&str, &str)], detail: Detail) -> Library {
    let sources = files.iter().map(|(name, text)| Source::memory(*name, text));
    Library::loader().reader(Oolite { detail }).sources(sources).load_anyway()
}

fn explosions(text: &str) -> Library {
    load_texts(&[("explosions.plist", text)], Detail::Extra)
}

fn ships(text: &str) -> Library {
    load_texts(&[("shipdata.plist", text)], Detail::Extra)
}

/// The effect of an entry with these keys.
fn cloud(keys: &str) -> Effect {
    explosions(&format!("{{ e = {{ {keys} }}; }}")).get("e").unwrap().clone()
}

fn names(library: &Library) -> Vec<&str> {
    library.entries().iter().map(|entry| entry.name.as_str()).collect()
}

#[track_caller]
fn layer_names<'a>(library: &'a Library, ship: &str) -> Vec<&'a str> {
    library.get(ship).unwrap().layers.keys().map(String::as_str).collect()
}

/// The code and line of each diagnostic.
fn codes(library: &Library) -> Vec<(&'static str, usize)> {
    library.diagnostics().iter().map(|found| (found.code, found.location.line())).collect()
}

fn texture(layer: &Layer) -> &str {
    layer.sprite.as_ref().and_then(|sprite| sprite.texture.as_deref()).unwrap()
}

/// Asserts that an explosion is the one with these keys, whatever its texture.
#[track_caller]
fn assert_plays_as(library: &Library, name: &str, keys: &str) {
    let mut effect = library.get(name).unwrap().clone();
    effect.visit_textures(|texture| *texture = "builtin:cloud".into());
    assert_eq!(effect, cloud(keys), "{name}");
}

fn play(effect: &Effect, spawn: Spawn, seconds: f64) -> (World, Vec<Particle>) {
    let mut world = World::new();
    let effect = world.add(effect).unwrap();
    let instance = world.spawn(effect, spawn);
    world.update(seconds);
    let particles = world.particles(instance);
    (world, particles)
}

/// Writes files, with the folders that they need.
fn write_tree(top: &Path, files: &[(&str, &[u8])]) {
    for (path, content) in files {
        let path = top.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
}

const MANIFEST: &[u8] = b"{ identifier = a; title = a; version = 1; required_oolite_version = 1.82; }";

/// A deflated archive of a manifest and these files.
fn pack(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in [("manifest.plist", MANIFEST)].iter().chain(files) {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

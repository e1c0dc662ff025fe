//! Tests of what every dialect shares, and of the native format.

mod add_ons;
mod files;
mod images;
mod native_reading;
mod native_writing;
#[cfg(all(feature = "nebula", feature = "ogre", feature = "oolite", feature = "torque"))]
mod saved_forms;

use std::fs;
use std::path::Path;

use brisance_formats::{Loaded, Options, Source, load};

fn load_text(text: impl AsRef<[u8]>) -> Loaded {
    load(&[Source::memory("test.fx.toml", text)], &Options::default())
}

/// A native file with one effect of one layer that shows a texture.
fn textured(name: &str, texture: &str) -> String {
    format!("format = 1\n[{name}.layers.a]\nspawn.burst = 1\nsprite.texture = '{texture}'\n")
}

fn put(folder: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn names(loaded: &Loaded) -> Vec<&str> {
    loaded.entries.iter().map(|entry| entry.name.as_str()).collect()
}

fn codes(loaded: &Loaded) -> Vec<&str> {
    loaded.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

/// The texture of the first effect's first layer.
fn texture(loaded: &Loaded) -> &str {
    loaded.entries[0].effect.as_ref().unwrap().layers[0].sprite.as_ref().unwrap().texture.as_ref().unwrap()
}

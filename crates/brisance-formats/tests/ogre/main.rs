//! The Ogre reader: what scripts lower to, and what is said about them.
#![cfg(feature = "ogre")]

mod faults;
mod grammar;
mod hostile;
mod lowering;
mod materials;

use brisance_effect::{Effect, Layer};
use brisance_formats::ogre::{Ogre, Version};
use brisance_formats::{Loaded, Options, Source, load};

/// Loads files in which `;` ends a line.
fn load_files(files: &[(&str, &str)], version: Version) -> Loaded {
    let sources: Vec<_> =
        files.iter().map(|(name, text)| Source::memory(*name, text.replace(';', "\n"))).collect();
    load(&sources, &Options::default().with_reader(Ogre { version, ..Ogre::default() }))
}

fn script(text: &str) -> Loaded {
    load_files(&[("test.particle", text)], Version::Classic)
}

/// One system with this body.
fn system(body: &str) -> Loaded {
    script(&format!("particle_system Test {{ {body}; }}"))
}

#[track_caller]
fn effect<'a>(loaded: &'a Loaded, name: &str) -> &'a Effect {
    let entry = loaded.entries.iter().find(|entry| entry.name == name);
    entry.and_then(|entry| entry.effect.as_ref()).unwrap_or_else(|| panic!("no `{name}` in {loaded:#?}"))
}

#[track_caller]
fn particles(loaded: &Loaded) -> &Layer {
    &effect(loaded, "Test").layers["particles"]
}

/// The code and line of each diagnostic.
fn codes(loaded: &Loaded) -> Vec<(&'static str, usize)> {
    loaded.diagnostics.iter().map(|diagnostic| (diagnostic.code, diagnostic.location.line())).collect()
}

/// Asserts that the system `Test` of some script is the one with this plain body.
#[track_caller]
fn assert_plays_as(loaded: &Loaded, body: &str) {
    assert_eq!(effect(loaded, "Test"), effect(&system(body), "Test"));
}

//! Ogre's particle scripts and, after the separator, its materials.

#![no_main]

use brisance_formats::Options;
use brisance_formats::ogre::{Ogre, Version};
use brisance_fuzz::{IMAGE, halves, pick, read};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (script, materials) = halves(input);
    let reader = Ogre { version: pick(&[Version::Classic, Version::V14], input), ..Ogre::default() };
    let others = [("a.material", materials), ("a.png", IMAGE)];
    read("ogre", Options::default().with_reader(reader), &[("a.particle", script)], &others);
});

//! Oolite's explosions and, after the separator, its ships, in any form of property list.

#![no_main]

use brisance_formats::Options;
use brisance_formats::oolite::{Detail, Oolite};
use brisance_fuzz::{IMAGE, halves, pick, read};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (explosions, ships) = halves(input);
    let detail = pick(&[Detail::Minimum, Detail::Normal, Detail::Extra, Detail::Unlimited], input);
    let scripts = [("Config/explosions.plist", explosions), ("Config/shipdata.plist", ships)];
    read("oolite", Options::default().with_reader(Oolite { detail }), &scripts, &[("Textures/a.png", IMAGE)]);
});

//! TorqueScript and, after the separator, a script for `exec`.

#![no_main]

use brisance_formats::Options;
use brisance_formats::torque::{Profile, Torque};
use brisance_fuzz::{IMAGE, halves, pick, read};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (script, other) = halves(input);
    let profiles = [None, Some(Profile::Tge), Some(Profile::T3d), Some(Profile::T3d4), Some(Profile::Tse)];
    let reader = Torque { profile: pick(&profiles, input), exact: pick(&[false, true], input) };
    let others = [("game/b.cs", other), ("game/a.png", IMAGE)];
    read("torque", Options::default().with_reader(reader), &[("game/a.cs", script)], &others);
});

//! Torque's DTS shapes, which are then posed in each of their animations.

#![no_main]

use brisance_effect::model::{Placement, Pose};
use brisance_formats::Options;
use brisance_fuzz::{IMAGE, read};

const SCRIPT: &[u8] = br#"datablock ExplosionData(A) { explosionShape = "./a.dts"; };"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let loaded =
        read("torque", Options::default(), &[("a.cs", SCRIPT)], &[("a.dts", input), ("a.png", IMAGE)]);
    let Some((file, _)) = loaded.assets.model("a.dts") else { return };
    let mut pose = Pose::default();
    for animation in (0..file.model.data().animations.len().min(4)).map(Some).chain([None]) {
        for time in [0.0, 0.3, 1e30] {
            file.model.pose(&Placement { animation, time, ..Placement::default() }, &mut pose);
        }
    }
});

//! A small reference picture of each look that a native effect can have.
//!
//! After a change that is meant to alter them, run the tests with `BRISANCE_REFRESH=1` and look at the new ones.

use std::path::Path;
use std::{env, fs};

use crate::Project;

const EFFECTS: &str = include_str!("looks/looks.fx.toml");
const SHOT: &str = "--at 0.5 --size 96x72 --camera 0,4,7 --look-at 0,2,0 --background 0.1,0.1,0.15";

/// The pixels are the same on every machine, so a channel may differ only by a change in rounding.
fn compare(name: &str, options: &str) {
    let project = Project::with(&[("looks.fx.toml", EFFECTS)]);
    project.run(&format!("render looks.fx.toml {SHOT} {options} -o new.png"), 0);
    let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/it/looks/{name}.png"));
    if env::var_os("BRISANCE_REFRESH").is_some() {
        fs::copy(project.path("new.png"), &reference).unwrap();
    }
    fs::copy(&reference, project.path("old.png")).unwrap();
    let (old, new) = (project.still("old.png"), project.still("new.png"));
    assert_eq!(old.len(), new.len());
    let differences = old.as_flattened().iter().zip(new.as_flattened()).map(|(old, new)| old.abs_diff(*new));
    let worst = differences.max().unwrap();
    assert!(worst <= 1, "{name} is off by up to {worst}; if that is meant, set BRISANCE_REFRESH=1");
}

macro_rules! pictures {
    ($($name:ident: $options:literal,)*) => {
        $(#[test]
        fn $name() {
            compare(stringify!($name), $options);
        })*
    };
}

pictures! {
    stretched: "-e stretched",
    aligned: "-e aligned",
    flipbook: "-e flipbook",
    ribbon: "-e ribbon",
    trails: "-e trails",
    meshes: "-e meshes",
    rings: "-e rings",
    soft: "-e soft",
    lit: "-e lit --ambient 0.2",
    distortion: "-e distortion",
    hdr: "-e hdr --bloom 0",
    bloom: "-e hdr",
    aces: "-e hdr --bloom 0 --tone-map aces --exposure -2",
}

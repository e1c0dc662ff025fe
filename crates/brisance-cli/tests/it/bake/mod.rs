//! `brisance bake` and `brisance join`

mod alpha;
mod farm;
mod layout;
mod time;

use std::fs;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};

use brisance::render::bake::Bake;
use brisance::render::{Error, Request, Show};
use brisance::{Library, Settings, Spawn};
use serde_json::Value;

use crate::{Project, Run, TWO_EFFECTS};

const SIDE: usize = 32;
/// Eight units across, with the origin in the middle.
const VIEW: &str = "--size 32x32 --camera 0,0,4 --look-at 0,0,0 --fov 90 --ortho";

type Picture = Vec<[u8; 4]>;

/// A sheet, as an engine reads it.
struct Sheet {
    json: Value,
    pixels: Picture,
    width: usize,
}

fn rectangle(value: &Value) -> [usize; 4] {
    ["x", "y", "w", "h"].map(|key| value[key].as_u64().unwrap() as usize)
}

impl Sheet {
    fn frames(&self) -> Vec<&Value> {
        let (_, names) = self.json["animations"].as_object().unwrap().iter().next().unwrap();
        names.as_array().unwrap().iter().map(|name| &self.json["frames"][name.as_str().unwrap()]).collect()
    }

    /// Each frame at its whole size.
    fn cells(&self) -> Vec<Picture> {
        let cell = |frame: &Value| {
            let ([x, y, w, h], [left, top, ..]) =
                (rectangle(&frame["frame"]), rectangle(&frame["spriteSourceSize"]));
            let [width, height] = ["w", "h"].map(|key| frame["sourceSize"][key].as_u64().unwrap() as usize);
            let mut cell = vec![[0; 4]; width * height];
            for row in 0..h {
                cell[(top + row) * width + left..][..w]
                    .copy_from_slice(&self.pixels[(y + row) * self.width + x..][..w]);
            }
            cell
        };
        self.frames().into_iter().map(cell).collect()
    }
}

impl Project {
    fn sheet(&self, stem: &str) -> Sheet {
        let json: Value = serde_json::from_slice(&self.files(stem)[1]).unwrap();
        let [width, height] = ["w", "h"].map(|key| json["meta"]["size"][key].as_u64().unwrap() as usize);
        let pixels = self.still(&format!("{stem}.png"));
        assert_eq!(pixels.len(), width * height);
        Sheet { json, pixels, width }
    }

    #[track_caller]
    fn bake(&self, arguments: &str) -> Sheet {
        self.run(&format!("bake {arguments} -o sheet.png"), 0);
        self.sheet("sheet")
    }

    fn files(&self, stem: &str) -> [Vec<u8>; 2] {
        ["png", "json"].map(|extension| fs::read(self.path(&format!("{stem}.{extension}"))).unwrap())
    }
}

impl Run {
    fn sheet_pins(&self) -> &str {
        self.err.lines().find_map(|line| line.split_once("to pin this sheet: ")).unwrap().1
    }
}

fn effects() -> Project {
    Project::with(&[("a.fx.toml", TWO_EFFECTS)])
}

/// A project whose `a.fx.toml` has one layer with these keys.
fn layer(keys: &str) -> Project {
    Project::with(&[("a.fx.toml", &format!("format = 1\n[e]\ncolor_space = 'stored'\n[e.layers.a]\n{keys}"))])
}

#[test]
fn a_failure_leaves_both_files_as_they_were() {
    let project = effects();
    project.bake(&format!("a.fx.toml -e spray {VIEW} --frames 2 --duration 1"));
    let before = project.files("sheet");
    project.put("b.fx.toml", "format = 1\n[bad.layers.a]\nspawn.brust = 1");
    let again = format!("bake a.fx.toml b.fx.toml --all {VIEW} --frames 3 --duration 1");
    project.run(&format!("{again} -o sheet.png"), 1).says("nothing was written");
    assert!(project.files("sheet") == before);
    project.run(&format!("{again} -o new.png"), 1).says("wrote 3 frames");

    project.put("taken.png", "old");
    fs::create_dir(project.path("taken.json")).unwrap();
    project.run(&format!("bake a.fx.toml -e dots {VIEW} --at 1 -o taken.png"), 1).says("taken.json");
    assert_eq!(fs::read(project.path("taken.png")).unwrap(), b"old");
}

#[test]
fn what_cannot_be_baked_is_wrong_usage() {
    let project = effects();
    let cases = [
        ("--frames 0", "from 1 to the limit of 4096"),
        ("--frames 4294967295", "from 1 to the limit of 4096"),
        ("--frames 8 --fps 30 --duration 1", "make 30 frames"),
        ("--frames 8 --fps 0", "above 0"),
        ("--duration NaN", "numbers of seconds"),
        ("--duration -1", "numbers of seconds"),
        ("--size 0x8", "each side"),
        ("--size 4000x4000", "a sheet of 32032x32032 is past the limit"),
        ("--size 4000x4000 --trim", "limit of 134217728 pixels"),
        ("--size 4000x4000 --supersample 8", "past the limits"),
        ("--supersample 0", "from 1 to 8"),
        ("--columns 0", "at least one column"),
        ("--columns 4294967295", "past the limit"),
        ("--padding 65", "at most 64"),
        ("--loop --overlap 2", "from 0 to 1"),
        ("--range 60-64", "0 to 63"),
        ("--range 3-2", "such as 0-15"),
        ("-o out/sheet.gif", "ends in .png"),
    ];
    for (options, message) in cases {
        project.run(&format!("bake a.fx.toml -e dots {VIEW} -o out/sheet.png {options}"), 2).says(message);
        assert!(!project.path("out").exists(), "{options}");
    }
}

#[test]
fn blank_and_cut_cells_are_pointed_out() {
    let bake = |keys: &str, options: &str| {
        let project = layer(&format!("spawn.burst = 1\nsprite.texture = 'builtin:dot'\n{keys}"));
        project.run(&format!("bake a.fx.toml {VIEW} --at 0.1 {options} -o sheet.png"), 0).err
    };
    assert!(bake("offset = [50, 0, 0]", "--trim").contains("nothing shows"));
    assert!(bake("size = 100", "").contains("cut through"));
    assert!(!bake("size = 100", "--feather 4").contains("cut through"));
    assert!(!bake("size = 4", "").contains("cut through"));
}

#[test]
fn a_caller_can_break_off_the_work() {
    let library = Library::builtin();
    let mut show = Show::new(&library, Settings { threads: 2, ..Settings::default() });
    show.add("sparks", Spawn::at([0.0; 3])).unwrap();
    let plan = show.plan_bake(&Request { size: [8, 8], ..Request::default() }, &Bake::default()).unwrap();
    let calls = AtomicU32::new(0);
    let stop = || {
        calls.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Break(())
    };
    assert!(matches!(show.bake(&plan, 0..64, stop), Err(Error::Cancelled)));
    assert!(calls.into_inner() <= 2, "each thread ends with the frame that it is drawing");
}

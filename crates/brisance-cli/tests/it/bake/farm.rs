//! A job that is split gives the same sheet.

use std::fs;

use super::{VIEW, effects};

#[test]
fn the_printed_options_give_the_same_files_on_any_threads() {
    let project = effects();
    for job in ["explosion --frames 5", "a.fx.toml -e spray --loop --fps 3"] {
        let first = project.run(&format!("bake {job} --size 48x32 -o first/sheet.png"), 0);
        let pins = first.sheet_pins();
        project.run(
            &format!("bake {job} --size 48x32 {pins} --threads 7 --simd baseline -o again/sheet.png"),
            0,
        );
        assert!(project.files("first/sheet") == project.files("again/sheet"), "{job}");
    }
}

#[test]
fn ranges_join_into_the_very_files_of_one_bake() {
    let project = effects();
    let jobs = [
        ("explosion --size 32x32", "--columns 4"),
        (
            "a.fx.toml -e spray --size 24x32 --loop --supersample 2 --alpha premultiplied",
            "--trim --padding 1",
        ),
    ];
    for (job, layout) in jobs {
        let bake = |options: &str| project.run(&format!("bake {job} --frames 11 {options}"), 0);
        bake(&format!("{layout} -o whole/sheet.png"));
        bake("--range 0-3 --threads 1 -o a.png");
        bake("--range 3-9 --trim -o b.png");
        bake("--range 10 --padding 0 -o c.png");
        assert!(project.sheet("a").cells() == project.sheet("whole/sheet").cells()[..4]);
        project.run(&format!("join c.png a.json b.png {layout} -o joined/sheet.png"), 0);
        assert!(project.files("joined/sheet") == project.files("whole/sheet"), "{job}");
    }
}

#[test]
fn parts_that_do_not_make_one_job_are_refused() {
    let project = effects();
    let bake = |options: &str| {
        project.run(&format!("bake a.fx.toml -e spray {VIEW} --frames 6 --duration 1 {options}"), 0)
    };
    let refuses = |parts: &str, why: &str| {
        project.run(&format!("join {parts} -o out.png"), 1).says(why);
        assert!(!project.path("out.png").exists());
    };
    bake("--range 0-1 -o a.png");
    bake("--range 5 -o b.png");
    refuses("a.png b.png", "none has the range 2-4");
    refuses("a.png gone.png", "cannot read `gone.json`");
    for other in ["--seed 2", "--exposure 1", "--tick 0.01"] {
        bake(&format!("--range 2-5 {other} -o b.png"));
        refuses("a.png b.png", "are not those of `a.png`");
    }

    bake("--range 2-5 -o b.png");
    let [png, json] = project.files("b");
    let json = String::from_utf8(json).unwrap();
    let damages = [
        ("\"formatVersion\": 1", "\"formatVersion\": 2", "it has format 2"),
        ("formatVersion", "other", "not a sheet that Brisance baked"),
        ("\"x\": 2,", "\"x\": 4294967295,", "not as it was baked"),
        ("\"index\": 2", "\"index\": 6", "not as it was baked"),
        ("\"index\": 2", "\"index\": 1", "frame 1 differs"),
        ("\"frameCount\": 6", "\"frameCount\": 4000000000", "impossible"),
        ("\"w\": 32", "\"w\": 4000000000", "limit"),
        ("\"w\": 72", "\"w\": 73", "not the 73x72 picture"),
        ("{", "", "damaged"),
    ];
    for (from, to, why) in damages {
        project.put("b.json", json.replace(from, to));
        refuses("a.png b.png", why);
    }
    project.put("b.json", json);
    fs::write(project.path("b.png"), &png[..png.len() / 2]).unwrap();
    refuses("a.png b.png", "its PNG is damaged");
}

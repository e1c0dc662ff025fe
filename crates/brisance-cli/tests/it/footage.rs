//! `brisance render` to EXR and MP4.

use std::fs;

use exr::prelude::{Vec2, read_first_rgba_layer_from_file};

use crate::{Project, Run};

/// A bright square over the top left quarter of the picture, which fades, and one that also makes a sound.
const EFFECTS: &str = r#"format = 1
[square.layers.a]
spawn = { burst = 1 }
offset = [-5, 5, 0]
size = 10
color = "[48, 2, 0.5, 0.5 - age / 2]"
sprite = {}

[loud.layers.a]
spawn = { burst = 1 }
sprite = {}
sound = { file = "builtin:explosion" }
"#;
const RENDER: &str = "render a.fx.toml --camera 0,0,5 --look-at 0,0,0 --bloom 0";

fn project() -> Project {
    Project::with(&[("a.fx.toml", EFFECTS)])
}

impl Project {
    /// The pixels of a picture that is four wide.
    fn exr(&self, path: &str) -> Vec<[f32; 4]> {
        let put = |pixels: &mut Vec<[f32; 4]>, Vec2(x, y), color: (f32, f32, f32, f32)| {
            pixels[y * 4 + x] = color.into()
        };
        let image =
            read_first_rgba_layer_from_file(self.path(path), |size, _| vec![[0.0; 4]; size.area()], put);
        image.unwrap().layer_data.channel_data.pixels
    }

    /// Runs with only its own folder `bin` on the path.
    fn run_apart(&self, arguments: &str, status: i32) -> Run {
        let run = Run::from(self.command(arguments).env("PATH", self.path("bin")).output().unwrap());
        assert_eq!(run.status, status, "{}", run.err);
        run
    }

    #[cfg(unix)]
    fn put_ffmpeg(&self, script: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.put("script", format!("#!/bin/sh\nPATH='{}'\n{script}\n", std::env::var("PATH").unwrap()));
        fs::set_permissions(self.path("script"), fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir_all(self.path("bin")).unwrap();
        // A file that this process wrote may still be open in another test's child, and then cannot be run.
        let copy =
            std::process::Command::new("cp").args([self.path("script"), self.path("bin/ffmpeg")]).status();
        assert!(copy.unwrap().success());
    }
}

#[test]
fn an_exr_holds_the_light_as_it_was_blended() {
    let project = project();
    let square = format!("{RENDER} -e square --size 4x2 --tone-map aces");
    project.run(&format!("{square} --at 0.5 --background 1,1,0 -o still.exr"), 0);
    let still = project.exr("still.exr");
    assert_eq!(
        (still[1], still[2], still[5]),
        ([12.75, 1.25, 0.125, 1.0], [1.0, 1.0, 0.0, 1.0], [1.0, 1.0, 0.0, 1.0])
    );

    project.run(
        &format!("{square} --start 0.25 --duration 0.5 --fps 4 --exposure 1 --background none -o f/%02d.exr"),
        0,
    );
    let frames = ["f/00.exr", "f/01.exr"].map(|path| project.exr(path));
    assert_eq!(
        (frames[0][0], frames[1][0], frames[1][7]),
        ([36.0, 1.5, 0.375, 0.375], [24.0, 1.0, 0.25, 0.25], [0.0; 4])
    );
    assert_eq!(fs::read_dir(project.path("f")).unwrap().count(), 2);
}

#[test]
fn what_a_format_or_a_film_cannot_do_is_a_usage_error() {
    let project = project();
    for (options, words) in [
        ("--duration 1 -o a.exr", "%04d.exr"),
        ("--background none -o a.mp4", "cannot be transparent"),
        ("--bloom 2 -o a.png", "bloom must be"),
        ("--exposure nan -o a.png", "exposure must be"),
        ("--tone-map filmic -o a.png", "roll-off"),
    ] {
        project.run(&format!("{RENDER} -e square {options}"), 2).says(words);
    }
}

#[test]
fn a_missing_ffmpeg_is_named_and_nothing_is_lost() {
    let project = project();
    project.put("a.mp4", "old");
    project
        .run_apart(&format!("{RENDER} -e square --duration 0.1 -o a.mp4"), 1)
        .says("`ffmpeg`, which is not on the path");
    assert_eq!(fs::read(project.path("a.mp4")).unwrap(), b"old");
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_failing_ffmpeg_is_quoted_and_nothing_is_lost() {
    let project = project();
    project.put("a.mp4", "old");
    for start in ["", "cat >/dev/null;"] {
        project.put_ffmpeg(&format!(
            "{start} for out; do :; done; echo half >\"${{out#file:}}\"; echo no encoder >&2; exit 3"
        ));
        project.run_apart(&format!("{RENDER} -e square --duration 0.1 -o a.mp4"), 1).says("no encoder");
        assert_eq!(fs::read(project.path("a.mp4")).unwrap(), b"old");
    }
}

#[cfg(unix)]
#[test]
fn ffmpeg_gets_even_frames_the_sound_and_names_that_stay_names() {
    let project = project();
    project.put_ffmpeg("for out; do :; done; echo \"$@\" >arguments; cat >\"${out#file:}\"");
    let arguments = || fs::read_to_string(project.path("arguments")).unwrap();
    let shot = "--size 5x3 --duration 0.2 --fps 10";
    project.run_apart(&format!("{RENDER} -e square {shot} --output=-a:$b/-c:d;e.mp4"), 0);
    assert!(arguments().contains("-video_size 6x4 -framerate 10 ") && arguments().contains("-y file:"));
    assert!(!arguments().contains("wav") && arguments().contains("-xerror"));

    project.run(&format!("{RENDER} -e square {shot} -o %d.png"), 0);
    let pictures = ["0.png", "1.png"].map(|path| project.still(path));
    let expected = (0..2 * 24).flat_map(|at| pictures[at / 24][(at / 6 % 4).min(2) * 5 + (at % 6).min(4)]);
    assert_eq!(fs::read(project.path("-a:$b/-c:d;e.mp4")).unwrap(), expected.collect::<Vec<_>>());

    project.run_apart(&format!("{RENDER} -e loud {shot} -o loud.mp4"), 0);
    assert!(arguments().contains("-f wav -i file:") && arguments().contains("atrim=end=0.2,"));
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_fails_is_reported_and_nothing_is_lost() {
    let shot = "--size 96x72 --camera 0,1,3 --look-at 0,1,0 --start 0.5";
    for (job, name) in [
        ("render", "a.png"),
        ("render", "a.exr"),
        ("render --duration 0.2", "a.apng"),
        ("render --duration 0.2", "a.gif"),
        ("bake --frames 2 --duration 0.2", "a.png"),
    ] {
        let project = Project::with(&[(name, "old")]);
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {job} sparks {shot} -o {name}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_brisance")]).current_dir(project.path(""));
        assert_eq!(Run::from(shell.output().unwrap()).says(&format!("{name}`: ")).status, 1);
        assert_eq!(fs::read(project.path(name)).unwrap(), b"old");
        assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
    }
}

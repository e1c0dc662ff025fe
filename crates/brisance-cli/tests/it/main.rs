//! Tests that run the real binary.

mod bake;
mod check;
mod completions;
mod convert;
mod footage;
mod gallery;
mod looks;
mod manual;
mod messages;
mod mistakes;
mod nebula;
mod new;
mod ogre;
mod play;
mod props;
mod render;
mod reuse;
#[cfg(feature = "studio")]
mod studio;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// Ten still particles of known size and colour, and a random spray.
const TWO_EFFECTS: &str = r#"format = 1

[dots]
params = { width = 2, tint = [1, 0.5, 0] }

[dots.layers.dots]
spawn = { burst = 10 }
lifetime = 5
offset = "[index, 0, 0]"
size = "[width, 4]"
color = "tint"
rotation = 180
sprite = {}

[spray.layers.drops]
spawn = { rate = 300 }
lifetime = { min = 0.5, max = 1.5 }
direction = { cone = 30 }
speed = "rand(4, 8)"
motion = [{ gravity = 9.8 }, { bounce = {} }]
sprite = { texture = "builtin:spark" }
"#;

/// A folder to run in.
struct Project(TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| project.put(path, text));
        project
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn put(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    /// The binary with these arguments, which have no spaces of their own.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_brisance"));
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Run {
        let run = Run::from(self.command(arguments).output().unwrap());
        assert_eq!(run.status, status, "brisance {arguments}\n{}", run.err);
        run
    }
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code().unwrap_or(-1), out, err }
    }
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.err.contains(words), "no `{words}` in:\n{}", self.err);
        self
    }
}

/// A native file with one effect that shows a texture.
fn textured(name: &str, texture: &str) -> String {
    format!("format = 1\n[{name}.layers.a]\nspawn.burst = 1\nsprite.texture = '{texture}'\n")
}

/// A TGA image of one grey pixel.
fn image(grey: u8) -> [u8; 21] {
    [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, grey, grey, grey]
}

//! Builds and runs the examples for Rust, C and Bevy, without a window.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::process::{cargo, expect, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// Which to run. Default: all.
    #[arg(value_enum)]
    steps: Vec<Step>,
    /// Builds only the packages that are needed. By default the builds are those of `cargo test`, and share its work.
    #[arg(long)]
    lean: bool,
    /// Where the Bevy example's picture goes.
    #[arg(long, value_name = "FILE", default_value = "target/occlusion.png")]
    screenshot: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Step {
    /// The plain example, and what the library depends on.
    Rust,
    /// Needs CMake, pkg-config, valgrind, and compilers of C and C++.
    C,
    /// Needs a GPU, or a software one.
    Bevy,
}

/// Words in the names of GPU, window and command-line crates.
const HEAVY: [&str; 14] = [
    "wgpu",
    "naga",
    "ash",
    "glow",
    "winit",
    "wayland",
    "x11",
    "x11rb",
    "egui",
    "eframe",
    "bevy",
    "clap",
    "indicatif",
    "anstream",
];

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

pub fn run(arguments: &Arguments) -> Result<()> {
    let screenshot = std::path::absolute(&arguments.screenshot)?;
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    for step in if arguments.steps.is_empty() { Step::value_variants() } else { &arguments.steps } {
        match step {
            Step::Rust => rust(arguments.lean)?,
            Step::C => c(arguments.lean)?,
            Step::Bevy => bevy(&screenshot)?,
        }
    }
    Ok(())
}

fn rust(lean: bool) -> Result<()> {
    let tree = ["tree", "--locked", "--package", "brisance", "--edges", "normal,build", "--prefix", "none"];
    // The features that the rest of the workspace turns on must not count.
    let tree = output(cargo(&tree).env_remove("CARGO_RESOLVER_FEATURE_UNIFICATION"))?;
    let crates: Vec<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    let heavy: Vec<_> =
        crates.iter().filter(|name| name.split(['-', '_']).any(|word| HEAVY.contains(&word))).collect();
    ensure!(crates.contains(&"brisance-sim") && heavy.is_empty(), "`brisance` depends on {heavy:?}");

    // With no package named, features are those of the whole workspace.
    let package = if lean { &["--package", "brisance"][..] } else { &[] };
    expect(cargo(&["run", "--locked", "--example", "game_loop"]).args(package), "finished after")
}

fn c(lean: bool) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let [build, prefix, project] = ["build", "prefix", "project"].map(|name| scratch.path().join(name));
    let cmake = |arguments: &[&str], folder: &Path| {
        let mut command = Command::new("cmake");
        command.args(arguments).arg(folder);
        command
    };
    let built = if lean { "--package;brisance-c" } else { "--workspace;--lib;--examples" };
    output(
        cmake(&["-S", "crates/brisance-c", "-B"], &build)
            .args([
                "-DBRISANCE_PROFILE=dev",
                "-DCMAKE_INSTALL_LIBDIR=lib",
                concat!("-DBRISANCE_CARGO=", env!("CARGO")),
            ])
            .arg(format!("-DBRISANCE_CARGO_ARGS=--locked;{built}")),
    )?;
    output(&mut cmake(&["--build"], &build))?;
    output(cmake(&["--install"], &build).arg("--prefix").arg(&prefix))?;

    let under_valgrind = |program: &Path, words| {
        let checks = ["--quiet", "--error-exitcode=9", "--leak-check=full"];
        expect(
            Command::new("valgrind").args(checks).arg(program).env("LD_LIBRARY_PATH", prefix.join("lib")),
            words,
        )
    };
    let example = "crates/brisance-c/examples/explosion";
    output(cmake(&["-S", example, "-B"], &project).env("CMAKE_PREFIX_PATH", &prefix))?;
    output(&mut cmake(&["--build"], &project))?;
    under_valgrind(&project.join("explosion"), "finished after")?;

    let mut flags = Command::new("pkg-config");
    let flags = output(
        flags.args(["--cflags", "--libs", "brisance"]).env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")),
    )?;
    let programs = [
        ("cc", "-std=c99", format!("{example}/main.c"), "finished after"),
        ("c++", "-std=c++11", "crates/brisance-c/tests/interface.cpp".into(), "the interface holds"),
    ];
    for (compiler, standard, source, words) in programs {
        let (program, mut compiler) = (scratch.path().join("program"), Command::new(compiler));
        compiler.args([standard, "-pthread", &source]).args(WARNINGS).args(flags.split_whitespace());
        output(compiler.arg("-o").arg(&program))?;
        under_valgrind(&program, words)?;
    }
    Ok(())
}

fn bevy(screenshot: &Path) -> Result<()> {
    screenshot.parent().map(std::fs::create_dir_all).transpose()?;
    let mut example = cargo(&["run", "--locked", "--example", "occlusion", "--"]);
    print!("{}", output(example.arg(screenshot).current_dir("crates/bevy_brisance"))?);
    ensure!(screenshot.is_file(), "the Bevy example wrote no picture");
    println!("see {}", screenshot.display());
    Ok(())
}

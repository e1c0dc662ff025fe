//! Times the `brisance` command beside Ogre, and its other scenes beside its own fountain and torches.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Program, root};

const OGRE_VERSION: &str = "14.3.4";
const WORKLOADS: &str = "bench/workloads.particle";

#[derive(clap::Args)]
pub struct Arguments {
    /// A conda prefix that holds Ogre. If it has none, `micromamba` installs it there.
    #[arg(long, value_name = "DIR", default_value = "target/ogre")]
    ogre: PathBuf,
    /// How many times each scene is run, taking turns with the one that it is compared to.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    #[command(flatten)]
    program: Program,
    /// Passed on to `brisance bench`, such as `-- --simd avx2`.
    #[arg(last = true)]
    options: Vec<String>,
}

/// A file, an effect in it, and how many instances there are or, with churn, start in each frame.
#[derive(Clone, Copy)]
struct Scene(&'static str, &'static str, u32, Life);

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Steady,
    Churn,
}

use Life::{Churn, Steady};

const TORCHES: Scene = Scene(WORKLOADS, "Bench/Torch", 5000, Steady);
const SPARKS: Scene = Scene(WORKLOADS, "Bench/Sparks", 25, Steady);
const FOUNTAINS: Scene = Scene(WORKLOADS, "Bench/Fountain", 10, Steady);

const BESIDE_OGRE: [Scene; 8] = [
    Scene(WORKLOADS, "Bench/Fountain", 1, Steady),
    Scene(WORKLOADS, "Bench/Fountain", 100, Steady),
    TORCHES,
    Scene(WORKLOADS, "Bench/Puff", 5000, Steady),
    SPARKS,
    Scene(WORKLOADS, "Bench/Smoke", 10, Steady),
    Scene(WORKLOADS, "Bench/Burst", 20, Churn),
    Scene(WORKLOADS, "Bench/Torch", 1, Steady),
];

/// Each scene, and the one that its cost a particle is measured against.
const BESIDE_OURSELVES: [(Scene, Scene); 7] = [
    (Scene("bench/explosion.cs", "BenchExplosion", 17, Churn), TORCHES),
    (Scene("bench/explosions.plist", "bench-cloud", 67, Churn), FOUNTAINS),
    (Scene("bench/nebula", "plume", 10, Steady), FOUNTAINS),
    (Scene("bench/nebula", "embers", 10, Steady), FOUNTAINS),
    (Scene("bench/native.fx.toml", "fountain", 10, Steady), FOUNTAINS),
    (Scene("bench/native.fx.toml", "turbulent", 10, Steady), FOUNTAINS),
    (Scene("bench/native.fx.toml", "colliding", 10, Steady), FOUNTAINS),
];

#[derive(Clone, Copy, Deserialize)]
struct Timing {
    particles: f64,
    frame_ms: f64,
}

impl Timing {
    fn nanoseconds_each(self) -> f64 {
        self.frame_ms * 1e6 / self.particles
    }
}

impl Scene {
    fn label(self) -> String {
        format!("`{}` | {}{}", self.1, self.2, if self.3 == Churn { " a frame" } else { "" })
    }

    fn in_brisance(self, program: &Path, options: &[String]) -> Command {
        let mut command = Command::new(program);
        command.args(["bench", self.0, "--json", "--ogre-version", "14", "-e", self.1]);
        command
            .args(["--instances", &self.2.to_string()])
            .args((self.3 == Churn).then_some("--churn"))
            .args(options);
        command
    }

    fn in_ogre(self, prefix: &Path) -> Command {
        let mut command = Command::new(prefix.join("ogre_bench"));
        command.arg(prefix.join("lib/OGRE")).args([self.0, self.1, &self.2.to_string()]);
        command.args((self.3 == Churn).then_some("churn"));
        command
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (prefix, program) = (std::path::absolute(&arguments.ogre)?, arguments.program.path()?);
    std::env::set_current_dir(root())?;
    build_peer(&prefix)?;

    println!(
        "| Scene | Instances | Particles | Ogre, ms | Brisance, ms | Ratio |\n|---|---|---|---|---|---|"
    );
    for scene in BESIDE_OGRE {
        let [ogre, own] = medians(
            [scene.in_ogre(&prefix), scene.in_brisance(&program, &arguments.options)],
            arguments.rounds,
        )?;
        ensure!(
            (own.particles / ogre.particles - 1.0).abs() <= 0.05,
            "the live counts of {} differ",
            scene.1
        );
        let ratio = ogre.frame_ms / own.frame_ms;
        println!(
            "| {} | {} | {:.4} | {:.4} | {ratio:.1}x |",
            scene.label(),
            own.particles,
            ogre.frame_ms,
            own.frame_ms
        );
    }
    println!(
        "\n| Scene | Instances | Particles | ns a particle | Against | Ratio |\n|---|---|---|---|---|---|"
    );
    for (scene, reference) in BESIDE_OURSELVES {
        let [own, other] = medians(
            [scene, reference].map(|scene| scene.in_brisance(&program, &arguments.options)),
            arguments.rounds,
        )?;
        let (each, ratio) = (own.nanoseconds_each(), own.nanoseconds_each() / other.nanoseconds_each());
        println!(
            "| {} | {} | {each:.1} | `{}` x{} | {ratio:.2} |",
            scene.label(),
            own.particles,
            reference.1,
            reference.2
        );
    }
    let threads = ["1", "2"].map(|threads| {
        let mut command = SPARKS.in_brisance(&program, &arguments.options);
        command.args(["--threads", threads]);
        command
    });
    let [one, two] = medians(threads, arguments.rounds)?.map(|timing| timing.frame_ms);
    println!("\n`{}` takes {one:.3} ms on one thread and {two:.3} ms on two: {:.2}x.", SPARKS.1, one / two);
    Ok(())
}

fn build_peer(prefix: &Path) -> Result<()> {
    let (libraries, package) = (prefix.join("lib"), format!("ogre={OGRE_VERSION}"));
    if !libraries.join("OGRE").is_dir() {
        output(
            Command::new("micromamba")
                .args(["create", "-y", "-c", "conda-forge", &package, "-p"])
                .arg(prefix),
        )?;
    }
    let mut compiler = Command::new("g++");
    compiler.args(["-O2", "-std=c++17", "bench/ogre_bench.cpp", "-I"]).arg(prefix.join("include/OGRE"));
    for flag in ["-rpath", "-rpath-link"] {
        compiler.args(["-Xlinker", flag, "-Xlinker"]).arg(&libraries);
    }
    output(compiler.arg("-L").arg(&libraries).args(["-lOgreMain", "-o"]).arg(prefix.join("ogre_bench")))
        .map(drop)
}

/// Runs the two in turn, so that a noisy machine slows both alike.
fn medians(mut commands: [Command; 2], rounds: u8) -> Result<[Timing; 2]> {
    let mut timings = [Vec::<Timing>::new(), Vec::new()];
    for _ in 0..rounds {
        for (command, timings) in commands.iter_mut().zip(&mut timings) {
            timings.push(serde_json::from_slice(&output(command)?)?);
        }
    }
    Ok(timings.map(|mut timings| {
        timings.sort_by(|a, b| a.frame_ms.total_cmp(&b.frame_ms));
        timings[timings.len() / 2]
    }))
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

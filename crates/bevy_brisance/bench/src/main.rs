//! Times Brisance beside bevy_hanabi on one GPU, and checks that both have done the same work.

mod hanabi;
mod measure;
mod ours;
mod rig;
mod scene;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use measure::{Measurement, difference, measure};
use rig::Rig;
use scene::{SCENES, Scene, Span};

const USAGE: &str = "\
Times Brisance beside bevy_hanabi.

  --scale FACTOR   on the number of particles or instances [1]
  --frames N       timed frames, after 270 of warm-up [60]
  --size WxH       of the picture [1920x1080]
  --scene TEXT     only scenes whose name holds this
  --pictures DIR   saves the last frame of each engine";

const FULL_SIZE: [u32; 2] = [1920, 1080];
const TARGET_BYTES: u64 = 64;
/// By how much the engines' live counts, and the light in their pictures, may differ.
const COUNT_TOLERANCE: f64 = 0.05;
const PICTURE_TOLERANCE: f64 = 0.15;

struct Arguments {
    scale: f64,
    frames: usize,
    size: [u32; 2],
    scene: String,
    pictures: Option<PathBuf>,
}

impl Arguments {
    fn parse(mut given: pico_args::Arguments) -> Result<Self> {
        let size = |text: &str| -> Result<_> {
            let (width, height) = text.split_once('x').context("write it as 1920x1080")?;
            Ok([width.parse()?, height.parse()?])
        };
        let arguments = Self {
            scale: given.opt_value_from_str("--scale")?.unwrap_or(1.0),
            frames: given.opt_value_from_str("--frames")?.unwrap_or(60),
            size: given.opt_value_from_fn("--size", size)?.unwrap_or(FULL_SIZE),
            scene: given.opt_value_from_str("--scene")?.unwrap_or_default(),
            pictures: given.opt_value_from_str("--pictures")?,
        };
        if let Some(unknown) = given.finish().first() {
            bail!("there is no option {unknown:?}\n\n{USAGE}");
        }
        ensure!(arguments.scale > 0.0 && arguments.scale <= 10.0, "--scale must be above 0 and at most 10");
        ensure!(arguments.frames > 0, "--frames must be at least 1");
        Ok(arguments)
    }
}

fn main() -> Result<()> {
    let mut given = pico_args::Arguments::from_env();
    if given.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let arguments = Arguments::parse(given)?;
    let scenes: Vec<_> = SCENES.iter().filter(|scene| scene.name.contains(&arguments.scene)).collect();
    ensure!(!scenes.is_empty(), "the scenes are {}", SCENES.map(|scene| scene.name).join(", "));

    let rig = Rig::open(arguments.size)?;
    let Arguments { scale, frames, size: [width, height], .. } = arguments;
    let adapter = &rig.resources.2;
    println!(
        "{} through {}, {width}x{height}, scale {scale}, median of {frames} frames",
        adapter.name, adapter.backend
    );
    if adapter.device_type == wgpu::DeviceType::Cpu {
        println!("This GPU is software: its times mean nothing, and its clock may miss compute work.");
    }
    if cfg!(debug_assertions) {
        println!("This is a debug build, whose times mean little: add --release.");
    }
    println!(
        "\n| Scene | Clock | bevy_hanabi, ms | Brisance, ms | Ratio | Target, ms | Alive | Pictures differ | Bytes a particle |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut unlike = Vec::new();
    for scene in scenes {
        if !run(&scene.scaled(scale), &rig, &arguments).context(scene.name)? {
            unlike.push(scene.name);
        }
    }
    println!(
        "\nThe targets are for an NVIDIA H100, at full scale and size. That for bytes is {TARGET_BYTES}."
    );
    ensure!(unlike.is_empty(), "the engines' counts or pictures disagree in {}", unlike.join(", "));
    Ok(())
}

/// Prints a scene's row. Returns whether both engines did the same work.
fn run(scene: &Scene, rig: &Rig, arguments: &Arguments) -> Result<bool> {
    let (ours, bytes) = {
        let mut engine = ours::Brisance::new(scene, rig)?;
        (measure(&mut engine, scene, rig, arguments.frames)?, engine.gpu_bytes())
    };
    let theirs = measure(&mut hanabi::Hanabi::new(scene, rig), scene, rig, arguments.frames)?;
    if let Some(folder) = &arguments.pictures {
        std::fs::create_dir_all(folder)?;
        for (engine, Measurement { picture, .. }) in [("brisance", &ours), ("hanabi", &theirs)] {
            let path = folder.join(format!("{}-{engine}.png", scene.name));
            image::save_buffer(path, &picture.rgba, picture.width, picture.height, image::ColorType::Rgba8)?;
        }
    }

    let verdict =
        match (arguments.scale == 1.0 && arguments.size == FULL_SIZE, ours.median_ms <= scene.target_ms) {
            (false, _) => "",
            (true, true) => " met",
            (true, false) => " missed",
        };
    let apart = difference(&ours.picture, &theirs.picture);
    println!(
        "| {} | {} | {:.2} | {:.2} | {:.1}x | {:.1}{verdict} | {} and {} | {:.1}% | {:.1} |",
        scene.name,
        if scene.span == Span::Frame { "wall" } else { "GPU" },
        theirs.median_ms,
        ours.median_ms,
        theirs.median_ms / ours.median_ms,
        scene.target_ms,
        theirs.particles,
        ours.particles,
        100.0 * apart,
        bytes as f64 / ours.particles as f64,
    );
    let counts_apart = ours.particles.abs_diff(theirs.particles) as f64 / theirs.particles as f64;
    Ok(counts_apart <= COUNT_TOLERANCE && apart <= PICTURE_TOLERANCE)
}

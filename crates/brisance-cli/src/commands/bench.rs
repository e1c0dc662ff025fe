//! `brisance bench`

use std::collections::VecDeque;
use std::hint::black_box;
use std::time::Instant;

use brisance::{Camera, EffectId, InstanceId, Settings, World};
use brisance_wgpu::{Gpu, GpuSprites, Simulator, wgpu};
use serde_json::json;

use crate::backend::Choice;
use crate::failure::Outcome;
use crate::pick::Pick;
use crate::play::Play;
use crate::sources::Sources;
use crate::terminal::{print, print_json, progress};

const RATE: usize = 60;
const WARM_UP_FRAMES: usize = 270;
const TIMED_FRAMES: usize = 60;

const EXAMPLES: &str = "\
A frame is one 1/60 s update of every instance, plus all data needed to draw it; no pixels are drawn and
nothing is culled. The times are medians of 60 frames, after 270 to warm up. On a GPU each waits until it is idle.

Examples:
  brisance bench explosion --instances 5 --churn
  brisance bench media/ -e Fire/Torch --instances 5000 --json";

/// Time a scene of many instances
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// How many instances there are of each picked effect
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    instances: u32,

    /// Start that many in every frame, and kill each a second later
    #[arg(long)]
    churn: bool,

    /// Print {particles, update_ms, frame_ms}
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pick: Pick,

    #[command(flatten)]
    play: Play,

    #[command(flatten)]
    backend: Choice,

    #[command(flatten)]
    sources: Sources,
}

/// Instances on a grid of 100 by 100, oldest first.
struct Scene<'a> {
    bench: &'a Bench,
    world: World,
    effects: Vec<EffectId>,
    live: VecDeque<InstanceId>,
    made: u64,
    gpu: Option<(Simulator, Gpu)>,
    sprites: GpuSprites,
}

impl Scene<'_> {
    fn spawn(&mut self) {
        let Bench { instances, play, .. } = self.bench;
        for _ in 0..*instances {
            let position = [(self.made % 100) as f64 - 50.0, 0.0, -((self.made / 100 % 100) as f64)];
            for &effect in &self.effects {
                let spawn = play.spawn_at(position).seed(play.seed.wrapping_add(self.made));
                self.live.push_back(self.world.spawn(effect, spawn));
            }
            self.made += 1;
        }
        let expired = self.live.len().saturating_sub(*instances as usize * self.effects.len() * RATE);
        self.live.drain(..expired).for_each(|instance| self.world.kill(instance));
    }

    fn update(&mut self) -> Outcome {
        self.world.update(1.0 / RATE as f64);
        Ok(self.gpu.iter_mut().try_for_each(|(simulator, _)| simulator.wait(&mut self.world))?)
    }

    /// Returns how many sprites there are.
    fn view(&mut self, camera: &Camera) -> Outcome<usize> {
        let Some((simulator, gpu)) = &mut self.gpu else {
            return Ok(black_box(self.world.frame(camera)).sprites.len());
        };
        let sprites = simulator.frame(&mut self.world, camera, &mut self.sprites)?.sprite_count();
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(sprites)
    }
}

impl Bench {
    pub fn run(self) -> Outcome {
        const MOST_CHURNED: u32 = 20_000;
        if self.churn && self.instances > MOST_CHURNED {
            return Err(crate::failure::Failure::usage(format!(
                "with `--churn`, the limit of `--instances` is {MOST_CHURNED}"
            )));
        }
        let library = self.sources.load();
        let picked = self.pick.together(&library)?;
        self.play.check_params(&picked.playable)?;
        let settings = Settings { culling: false, backend: self.backend.placement(), ..self.play.settings() };
        let mut world = World::with_settings(settings);
        let (gpu, sprites) = (self.backend.simulator(&mut world)?, GpuSprites::default());
        let effects =
            picked.playable.iter().map(|entry| Ok(world.add_compiled(library.compiled(&entry.name)?)));
        let effects = effects.collect::<Outcome<_>>()?;
        let (particles, update_ms, frame_ms) =
            self.time(Scene { bench: &self, world, effects, live: VecDeque::new(), made: 0, gpu, sprites })?;
        if self.json {
            print_json(&json!({ "particles": particles, "update_ms": update_ms, "frame_ms": frame_ms }))?;
        } else {
            let each = frame_ms * 1e6 / particles.max(1) as f64;
            print(&format!(
                "{particles} particles: update {update_ms:.4} ms, frame {frame_ms:.4} ms, {each:.2} ns a particle\n"
            ))?;
        }
        picked.verdict
    }

    /// The sprites of the last frame, and the median milliseconds of an update and of a whole frame.
    fn time(&self, mut scene: Scene) -> Outcome<(usize, f64, f64)> {
        let camera = Camera::look_at([0.0, 10.0, 120.0], [0.0, 10.0, 0.0]);
        let bar = progress("timing", (WARM_UP_FRAMES + TIMED_FRAMES) as u64);
        let (mut sprites, mut updates, mut frames) = (0, Vec::new(), Vec::new());
        for frame in bar.wrap_iter(0..WARM_UP_FRAMES + TIMED_FRAMES) {
            let start = Instant::now();
            if self.churn || frame == 0 {
                scene.spawn();
            }
            scene.update()?;
            let update = start.elapsed();
            // Two untimed views let the frame's buffers reach their size.
            if self.churn || frame + 2 >= WARM_UP_FRAMES {
                sprites = scene.view(&camera)?;
            }
            if frame >= WARM_UP_FRAMES {
                frames.push(start.elapsed());
                updates.push(update);
            }
        }
        let [update, frame] = [updates, frames].map(|mut times| {
            times.sort();
            times[TIMED_FRAMES / 2].as_nanos() as f64 / 1e6
        });
        Ok((sprites, update, frame))
    }
}

//! The simulation through its public interface, against values worked out by hand.

mod allocation;
mod births;
mod determinism;
mod drawing;
mod expressions;
mod filters;
mod forces;
mod geometry;
mod instances;
mod lifecycle;
mod motion;
mod overrides;
mod props;
mod ribbons;
mod rollback;
mod scene;
mod shapes;
mod space;
mod thinning;
mod time;

use brisance_effect::Effect;
use brisance_sim::{Camera, EffectId, InstanceId, Particle, Settings, Spawn, Sprite, World};

const TICK: f64 = 1.0 / 60.0;

fn effect(text: &str) -> Effect {
    toml::from_str(text).unwrap()
}

/// An effect whose one layer, `a`, has these fields and a plain sprite.
fn layer(fields: &str) -> String {
    format!("[layers.a]\nsprite = {{}}\n{fields}")
}

/// A world with one effect, and one instance of it.
struct Scene {
    world: World,
    effect: EffectId,
    instance: InstanceId,
}

impl Scene {
    fn new(text: &str) -> Self {
        Self::with(text, Spawn::default().seed(1), Settings::default())
    }

    fn with(text: &str, spawn: Spawn, settings: Settings) -> Self {
        let mut world = World::with_settings(settings);
        let effect = world.add(&effect(text)).unwrap();
        let instance = world.spawn(effect, spawn);
        Self { world, effect, instance }
    }

    fn run(&mut self, ticks: usize) -> Vec<Particle> {
        (0..ticks).for_each(|_| self.world.update(TICK));
        self.world.particles(self.instance)
    }

    /// How many were born in each of the next ticks.
    fn births(&mut self, ticks: usize) -> Vec<u64> {
        let births = (0..ticks).map(|_| {
            let before = self.world.counters(self.effect).born;
            self.world.update(TICK);
            self.world.counters(self.effect).born - before
        });
        births.collect()
    }

    fn sprites(&mut self, camera: &Camera) -> Vec<Sprite> {
        self.world.frame(camera).sprites.iter().map(|record| record.unpack()).collect()
    }
}

#[track_caller]
fn assert_near<T: Into<f64> + Copy + std::fmt::Debug>(actual: &[T], expected: &[f64], tolerance: f64) {
    let near = actual.iter().zip(expected).all(|(&a, e)| (a.into() - e).abs() <= tolerance);
    assert!(near && actual.len() == expected.len(), "{actual:?} is not {expected:?}");
}

fn mean(particles: &[Particle], of: impl Fn(&Particle) -> f64) -> f64 {
    particles.iter().map(of).sum::<f64>() / particles.len() as f64
}

/// An effect that uses most of the simulation: curves, randomness, collisions, children and a budget.
const BUSY: &str = r##"
budgets.shared = { limit = 30000, share = "proportional" }

[layers.sparks]
spawn = { burst = 100, rate = 3000 }
budget = "shared"
lifetime = { min = 0.5, max = 1.5 }
shape = { sphere = 0.5 }
offset = [0, 1, 0]
direction = { cone = 70 }
speed = { min = 2, max = 9 }
vars = { heat = "rand(0.5, 1)" }
motion = [
  { gravity = 9.8 },
  { drag = 0.4 },
  { attractor = { position = [1, 2, 0], strength = 3 } },
  { bounce = { elasticity = 0.6, friction = 0.1 } },
  { script = "velocity += jitter([-9, -9, -9], [9, 9, 9]) * dt; heat *= pow(0.5, dt)" },
]
color = { over_life = [[0, "#ffffff"], [0.4, "#ff8000"], [1, "#20000000"]] }
size = "heat * (1 + 0.2 * sin(age * 720))"
sprite = { facing = "along", order = "depth" }

[layers.dust]
spawn = { from = "sparks", on = "collision", burst = 2, chance = 0.3 }
budget = "shared"
lifetime = 0.2
add_velocity = "parent.velocity * 0.2 + on_sphere()"
sprite = { blend = "add" }
"##;

//! How to look at an effect that has just been selected.

use brisance::render::{Request, Show, Times, Viewpoint, When};
use brisance::{Settings, Spawn, World};

use crate::workspace::Playable;

/// An effect of which this share is below the ground was not made to stand on one.
const BURIED: f32 = 0.3;
/// Sampling stops at so many particles.
const ENOUGH: usize = 20_000;

pub struct Framing {
    /// The one that `render` would choose.
    pub viewpoint: Viewpoint,
    /// When the span that is worth showing ends.
    pub end: f64,
    /// Whether a ground would hide little of it.
    pub suits_ground: bool,
}

impl Framing {
    /// Plays the effect a few times over, so this belongs on another thread.
    pub fn of(playable: &Playable, spawn: Spawn, size: [u32; 2]) -> Option<Self> {
        let mut show = Show::new(&playable.library, Settings::default());
        show.add(&playable.name, spawn.clone()).ok()?;
        let when = When::Animation { start: None, duration: None, fps: 30.0 };
        let shot = show.plan(&Request { size, when, ..Request::default() }).ok()?;
        let suits_ground = shot.ground || buried_share(playable, spawn, shot.times) < BURIED;
        Some(Self { viewpoint: shot.viewpoint, end: shot.times.start + shot.times.duration, suits_ground })
    }
}

fn buried_share(playable: &Playable, spawn: Spawn, times: Times) -> f32 {
    let mut world = World::new();
    let effect = world.add_compiled(&playable.compiled);
    let instance = world.spawn(effect, spawn);
    let (mut buried, mut count) = (0.0, 0);
    while world.time() < times.start + times.duration && count < ENOUGH {
        world.update((times.duration / 8.0).clamp(0.02, 1.0));
        world.visit_particles(instance, |particle| {
            buried += (0.5 - particle.position[1] as f32 / particle.size[1].abs().max(1e-6)).clamp(0.0, 1.0);
            count += 1;
        });
    }
    buried / count.max(1) as f32
}

//! Times any effects, by filling a world with instances of all ages.

use std::hint::black_box;
use std::time::Instant;

use brisance::{Camera, CompiledEffect, EffectId, Settings, Spawn, World};

/// Off the effects' ticks, so that frames are interpolated and instances tick at different times, as in a game.
const FRAME_SECONDS: f64 = 1.0 / 59.0;
const WARM_UP_FRAMES: usize = 240;
const MOST_INSTANCES: f64 = 1000.0;
const ROUNDS: usize = 5;
const FRAMES_A_ROUND: usize = 8;

/// The mean frame of the median round.
#[derive(Clone, Copy)]
pub struct Timing {
    pub particles: f64,
    pub instances: f64,
    pub seconds: f64,
}

impl Timing {
    pub fn nanoseconds_each(self) -> f64 {
        self.seconds * 1e9 / self.particles
    }
}

/// The instances of one effect.
struct Crowd {
    effect: EffectId,
    starts_a_frame: f64,
    /// Whether they finish, so that new ones must keep coming.
    finishes: bool,
    owed: f64,
}

impl Crowd {
    /// Aims at so many live particles, with at least one instance.
    fn new(world: &mut World, effect: &CompiledEffect, particles: f64) -> Self {
        let mut probe = World::new();
        let id = probe.add_compiled(effect);
        let instance = probe.spawn(id, Spawn::at([0.0; 3]));
        let (mut frames, mut particle_frames) = (0, 0);
        while frames < WARM_UP_FRAMES && probe.is_alive(instance) {
            probe.update(FRAME_SECONDS);
            (frames, particle_frames) = (frames + 1, particle_frames + probe.particle_count());
        }
        let instances = (particles * frames as f64 / particle_frames as f64).clamp(1.0, MOST_INSTANCES);
        Self {
            effect: world.add_compiled(effect),
            starts_a_frame: instances / frames as f64,
            finishes: !probe.is_alive(instance),
            owed: 1.0,
        }
    }
}

/// Plays the effects together, each with about so many live particles. A frame is an update and a view.
pub fn time(effects: &[&CompiledEffect], particles: f64) -> Timing {
    let mut world = World::with_settings(Settings { culling: false, ..Settings::default() });
    let mut crowds: Vec<_> = effects.iter().map(|effect| Crowd::new(&mut world, effect, particles)).collect();
    let (camera, mut instances) = (Camera::look_at([0.0, 10.0, 120.0], [0.0, 10.0, 0.0]), Vec::new());
    let mut play = |world: &mut World, instances: &mut Vec<_>, warming_up: bool| {
        for crowd in crowds.iter_mut().filter(|crowd| warming_up || crowd.finishes) {
            while crowd.owed >= 1.0 {
                let [column, row] = [1, 100].map(|step| (instances.len() / step % 100) as f64);
                instances.push(world.spawn(crowd.effect, Spawn::at([column - 50.0, 0.0, -row])));
                crowd.owed -= 1.0;
            }
            crowd.owed += crowd.starts_a_frame;
        }
        world.update(FRAME_SECONDS);
    };
    (0..WARM_UP_FRAMES).for_each(|_| play(&mut world, &mut instances, true));
    world.frame(&camera);
    let mut rounds = [(); ROUNDS].map(|()| {
        let (start, mut particles) = (Instant::now(), 0);
        for _ in 0..FRAMES_A_ROUND {
            play(&mut world, &mut instances, false);
            black_box(world.frame(&camera));
            particles += world.particle_count();
        }
        Timing {
            seconds: start.elapsed().as_secs_f64() / FRAMES_A_ROUND as f64,
            particles: particles as f64 / FRAMES_A_ROUND as f64,
            instances: instances.iter().filter(|&&instance| world.is_alive(instance)).count() as f64,
        }
    });
    rounds.sort_by(|a, b| a.nanoseconds_each().total_cmp(&b.nanoseconds_each()));
    rounds[ROUNDS / 2]
}

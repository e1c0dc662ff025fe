//! One playing of an effect, which can be taken to any moment.

use std::f64::consts::TAU;
use std::time::Instant;

use brisance::{CompiledEffect, EffectId, InstanceId, Ray, RayCaster, RayHit, Snapshot, Sound, Spawn, World};
use glam::{DVec3, Vec3};

use super::{Route, Setup, Up};

/// Runs go in steps of this grid, whatever the frame rate, so that each moment always looks the same.
pub const STEPS_A_SECOND: f64 = 60.0;
const STEPS_A_SNAPSHOT: u64 = 30;
/// The most particles in all snapshots together.
const SNAPSHOT_PARTICLES: usize = 2_000_000;

impl Route {
    fn place(self, time: f64, setup: &Setup) -> DVec3 {
        let (sine, cosine) = (TAU * time / setup.lap_seconds).sin_cos();
        let place = match self {
            Self::Still => DVec3::ZERO,
            Self::Circle => DVec3::new(cosine, 0.0, -sine),
            Self::Shuttle => DVec3::new(sine, 0.0, 0.0),
        };
        setup.up.rotation() * place * setup.reach
    }
}

/// The plane through the origin that is level.
struct Floor(Up);

impl RayCaster for Floor {
    fn cast(&mut self, rays: &[Ray], filter: Option<&str>, hits: &mut [Option<RayHit>]) {
        if self.0 == Up::Y {
            return brisance::Ground(Some(0.0)).cast(rays, filter, hits);
        }
        let level = |ray: &Ray| Ray { origin: [0.0, ray.origin[2], 0.0], reach: [0.0, ray.reach[2], 0.0] };
        Self(Up::Y).cast(&rays.iter().map(level).collect::<Vec<_>>(), filter, hits);
        hits.iter_mut().flatten().for_each(|hit| hit.normal = Vec3::Z.into());
    }
}

pub(super) struct Run {
    pub world: World,
    pub effect: EffectId,
    pub instance: InstanceId,
    pub time: f64,
    pub setup: Setup,
    /// How many of the setup's firings have happened.
    fired: usize,
    snapshots: Vec<(f64, usize, Snapshot)>,
    snapshot_room: usize,
}

impl Run {
    pub fn new(compiled: &CompiledEffect, setup: Setup) -> Self {
        let mut world = World::new();
        let effect = world.add_compiled(compiled);
        let instance = world.spawn(effect, setup.spawn(setup.route.place(0.0, &setup), 0));
        world.update_with(0.0, &mut Floor(setup.up));
        let snapshots = vec![(0.0, 0, world.snapshot())];
        Self {
            world,
            effect,
            instance,
            time: 0.0,
            setup,
            fired: 0,
            snapshots,
            snapshot_room: SNAPSHOT_PARTICLES,
        }
    }

    /// For a run that will only go forwards.
    pub fn without_snapshots(self) -> Self {
        Self { snapshot_room: 0, ..self }
    }

    /// Goes towards a moment until a deadline, and tells whether it got there.
    pub fn go_to(&mut self, time: f64, deadline: Instant, sounds: &mut Vec<Sound>) -> bool {
        if let Some((taken, fired, snapshot)) = self.snapshots.iter().rfind(|(taken, ..)| *taken <= time)
            && (time < self.time || *taken > self.time + 0.25)
        {
            self.world.restore(snapshot);
            self.world.forget_sounds();
            (self.time, self.fired) = (*taken, *fired);
        }
        while self.time < time {
            self.step(time);
            sounds.extend_from_slice(self.world.sounds());
            if Instant::now() > deadline {
                break;
            }
        }
        self.time >= time
    }

    /// Goes to the next moment of the grid, or to `limit` if that is sooner.
    pub fn step(&mut self, limit: f64) {
        while let Some(&(_, position)) = self.setup.firings.get(self.fired).filter(|(at, _)| *at <= self.time)
        {
            self.fired += 1;
            self.world.spawn(self.effect, self.setup.spawn(position, self.fired as u64));
        }
        let step = (self.time * STEPS_A_SECOND + 1e-6) as u64 + 1;
        let [from, to] = [step - 1, step].map(|step| step as f64 / STEPS_A_SECOND);
        let time = limit.min(to);
        if self.setup.route != Route::Still {
            let [start, end] = [from, to].map(|time| self.setup.route.place(time, &self.setup));
            self.world.move_to(self.instance, start.lerp(end, (time - from) * STEPS_A_SECOND));
        }
        self.world.update_with(time - self.time, &mut Floor(self.setup.up));
        self.time = time;

        let size = self.world.particle_count() + 100;
        let is_new = self.snapshots.last().is_none_or(|(taken, ..)| *taken < time);
        if time == to && step.is_multiple_of(STEPS_A_SNAPSHOT) && is_new && size <= self.snapshot_room {
            self.snapshot_room -= size;
            self.snapshots.push((time, self.fired, self.world.snapshot()));
        }
    }
}

impl Setup {
    /// An instance with the seed and the parameters. Each further `copy` has the next seed.
    pub fn spawn(&self, position: DVec3, copy: u64) -> Spawn {
        let spawn = Spawn::at(position).seed(self.seed.wrapping_add(copy));
        self.params.iter().fold(spawn, |spawn, (name, value)| spawn.param(name, &value[..]))
    }
}

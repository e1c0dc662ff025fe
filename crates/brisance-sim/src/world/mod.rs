//! The world: what a host calls. This file has its updates, and its siblings the rest.

mod budget;
mod effects;
mod events;
mod heard;
mod instances;
mod output;
mod snapshot;
mod time;

use brisance_kernel::StandardFloats;
use glam::DVec3;

pub use effects::{EffectStats, InvalidEffect};
pub(crate) use events::Events;
pub use events::{Event, Finished};
pub use snapshot::Snapshot;

use crate::language::Uniform;
use crate::offload::Link;
use crate::runtime::{Rays, SoundSink, StateHasher, System, Update, Workers};
use crate::space::HostScene;
use crate::view::View;
use crate::{Ground, Ray, RayCaster, Settings, Shake, Sound, WorldLight};

/// Effects, their instances and their particles.
///
/// A call with a handle that is dead, or from another world, never panics.
#[derive(Debug)]
pub struct World {
    pub(crate) settings: Settings,
    /// In order of their ids. Until an effect is removed, those are their indices.
    pub(crate) systems: Vec<System>,
    effects_added: u32,
    pub(crate) workers: Workers,
    pub(crate) view: View,
    pub(crate) link: Link,
    conditions: Conditions,
    /// The time scale of each group that has one, in order.
    groups: Vec<(u32, f64)>,
    events: Events,
    sounds: Vec<Sound>,
    heard: heard::Heard,
    shakes: Vec<Shake>,
    lights: Vec<WorldLight>,
    rays: Rays,
    host_rays: Vec<Ray>,
    claims: Vec<budget::Claim>,
}

/// What holds for the whole world, and changes as it runs. Vectors are in the effects' space.
#[derive(Clone, Copy, Debug)]
struct Conditions {
    time: f64,
    time_scale: f64,
    spawned: u64,
    wind: Option<[f32; 3]>,
    viewer: Option<DVec3>,
    quality: f32,
    budget: Option<usize>,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { time: 0.0, time_scale: 1.0, spawned: 0, wind: None, viewer: None, quality: 1.0, budget: None }
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// An empty world with the default settings.
    pub fn new() -> Self {
        Self::with_settings(Settings::default())
    }

    /// An empty world.
    pub fn with_settings(settings: Settings) -> Self {
        Self {
            workers: Workers::new(settings.threads, settings.simd),
            settings: Settings { space: settings.space.checked(), ..settings },
            systems: Vec::new(),
            effects_added: 0,
            view: View::default(),
            link: Link::default(),
            conditions: Conditions::default(),
            groups: Vec::new(),
            events: Events::default(),
            sounds: Vec::new(),
            heard: heard::Heard::default(),
            shakes: Vec::new(),
            lights: Vec::new(),
            rays: Rays::default(),
            host_rays: Vec::new(),
            claims: Vec::new(),
        }
    }

    /// How it works.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Lets time pass, and runs the ticks that have fallen due. Only a positive, finite time counts, but a
    /// time of 0 runs the warm-ups and start ages of new instances.
    ///
    /// Particles that collide with the scene meet only the [ground](Settings::ground).
    pub fn update(&mut self, seconds: impl Into<f64>) {
        self.advance(seconds.into(), &mut self.ground());
    }

    /// Like [`World::update`], with the host's scene in place of the ground.
    pub fn update_with(&mut self, seconds: impl Into<f64>, caster: &mut dyn RayCaster) {
        self.in_scene(caster, |world, caster| world.advance(seconds.into(), caster));
    }

    fn ground(&self) -> Ground {
        Ground(self.settings.ground.map(|height| height / f64::from(self.settings.space.units_per_metre)))
    }

    fn in_scene(&mut self, caster: &mut dyn RayCaster, act: impl FnOnce(&mut Self, &mut dyn RayCaster)) {
        let (space, mut rays) = (self.settings.space, std::mem::take(&mut self.host_rays));
        act(self, &mut HostScene { space, caster, rays: &mut rays });
        self.host_rays = rays;
    }

    fn advance(&mut self, seconds: f64, caster: &mut dyn RayCaster) {
        let _floats = StandardFloats::enter();
        self.sounds.clear();
        if seconds >= 0.0 && seconds.is_finite() {
            let seconds = (seconds * self.conditions.time_scale).min(f64::MAX);
            self.run(seconds, f64::INFINITY, caster);
            self.conditions.time += seconds;
        }
        if !self.sounds.is_empty() {
            self.deliver_sounds();
        }
        self.events.publish();
    }

    /// Runs the ticks that `seconds` bring due, and up to `most_replayed` seconds of each head start.
    fn run(&mut self, seconds: f64, most_replayed: f64, caster: &mut dyn RayCaster) {
        let (gpu, Conditions { time, wind, viewer, quality, budget, .. }) =
            (self.check_link(), self.conditions);
        let mut alive: usize = self.systems.iter().map(|system| system.counters.alive).sum();
        self.workers.expect_population(self.systems.len(), alive);
        for system in self.systems.iter_mut().filter(|system| system.has_work(seconds)) {
            let (effect, others) = (system.id.0, alive - system.counters.alive);
            Uniform::Wind.set(&mut system.instances.uniforms, &wind.unwrap_or(system.programs.default_wind));
            system.update(&mut Update {
                settings: &self.settings,
                most_alive: self.settings.max_particles.saturating_sub(others),
                most_replayed,
                quality: (quality < 1.0 || budget.is_some()).then_some(quality),
                viewer,
                gpu,
                workers: &mut self.workers,
                rays: &mut self.rays,
                caster,
                events: &mut self.events,
                sink: SoundSink { sounds: &mut self.sounds, effect, start: time, seconds, tick: 0 },
            });
            alive = others + system.counters.alive;
        }
        if let Some(budget) = budget {
            self.ration(budget);
        }
    }

    /// The world's clock: the sum of all updates, at the world's time scale, in seconds.
    pub fn time(&self) -> f64 {
        self.conditions.time
    }

    /// Sets the velocity of the air, which effects read as `wind`, from the next update on.
    pub fn set_wind(&mut self, velocity: impl Into<[f32; 3]>) {
        self.conditions.wind = Some(self.settings.space.vector_in(velocity.into()));
    }

    /// Says where the player is, for the [budget](World::set_budget), and so that effects written to rest when
    /// far away can do so. By default there is no viewer, and they never rest.
    pub fn set_viewer(&mut self, position: Option<[f64; 3]>) {
        let position = position.map(|position| self.settings.space.point_in(position));
        self.conditions.viewer = position.filter(|position| position.is_finite());
    }

    /// Changes [`Settings::ground`].
    pub fn set_ground(&mut self, height: Option<f64>) {
        self.settings.ground = height;
    }

    /// Adds `offset` to the position of every instance and particle, for hosts that move their origin.
    /// The viewer moves with them, and the ground does not.
    pub fn shift_origin(&mut self, offset: impl Into<[f64; 3]>) {
        let offset = self.settings.space.point_in(offset.into());
        if offset.is_finite() {
            self.conditions.viewer = self.conditions.viewer.map(|viewer| viewer + offset);
            for system in &mut self.systems {
                system.instances.shift(offset);
                system.revision += 1;
            }
        }
    }

    /// How many particles are alive, shown or not.
    pub fn particle_count(&self) -> usize {
        self.systems.iter().map(|system| system.counters().alive).sum()
    }

    /// A hash of every instance's exact state at its last tick.
    ///
    /// The same effects, seeds, controls and ticks give the same hash at any frame rate, on any number of
    /// threads and with any instruction set.
    pub fn state_hash(&self) -> u64 {
        let _floats = StandardFloats::enter();
        let mut hashes: Vec<_> =
            self.systems.iter().flat_map(|system| system.instance_hashes(self.workers.simd())).collect();
        hashes.sort_by_key(|&(serial, _)| serial);
        let mut whole = StateHasher::default();
        hashes.into_iter().for_each(|(_, hash)| whole.add(hash.0));
        whole.0
    }
}

//! The world: what a host calls.

use std::sync::Arc;

use brisance_effect::{Effect, Problem};
use brisance_kernel::StandardFloats;
use glam::DVec3;

use crate::language::{Row, Uniform};
use crate::offload::Link;
use crate::runtime::{Instance, Rays, SoundSink, StateHasher, System, Update, Workers};
use crate::spawn::unit_quaternion;
use crate::view::{Shown, View};
use crate::{
    Bounds, Camera, CompiledEffect, Counters, Frame, Ground, Material, ModelUse, ParamValue, Particle,
    RayCaster, Settings, Shake, Sound, Spawn, compile,
};

/// An effect that was added to a [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId(u32);

/// An instance in a [`World`]. Once it has ended, calls with its handle do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId {
    pub(crate) effect: u32,
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl InstanceId {
    /// The effect that it plays.
    pub fn effect(self) -> EffectId {
        EffectId(self.effect)
    }
}

/// Something that happened in the last update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The instance has stopped emitting and its last particle has died. Killed ones do not report.
    Finished(InstanceId),
}

/// Why an effect cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("; "))]
pub struct InvalidEffect {
    /// At least one.
    pub problems: Vec<Problem>,
}

/// Effects, their instances and their particles.
#[derive(Debug)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) systems: Vec<System>,
    pub(crate) workers: Workers,
    pub(crate) view: View,
    pub(crate) link: Link,
    events: Vec<Event>,
    sounds: Vec<Sound>,
    shakes: Vec<Shake>,
    rays: Rays,
    wind: Option<[f32; 3]>,
    viewer: Option<DVec3>,
    time: f64,
    spawned: u64,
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
        let workers = Workers::new(settings.threads, settings.simd);
        Self {
            settings,
            systems: Vec::new(),
            workers,
            view: View::default(),
            link: Link::default(),
            events: Vec::new(),
            sounds: Vec::new(),
            shakes: Vec::new(),
            rays: Rays::default(),
            wind: None,
            viewer: None,
            time: 0.0,
            spawned: 0,
        }
    }

    /// Compiles an effect, so that any number of instances can be started from it.
    pub fn add(&mut self, effect: &Effect) -> Result<EffectId, InvalidEffect> {
        Ok(self.add_compiled(&compile(effect).map_err(|problems| InvalidEffect { problems })?))
    }

    /// Adds an effect that has been [compiled](compile) already, perhaps on another thread.
    pub fn add_compiled(&mut self, effect: &CompiledEffect) -> EffectId {
        self.view.add(&effect.0);
        self.systems.push(System::new(effect.0.clone(), self.settings.backend));
        EffectId(self.systems.len() as u32 - 1)
    }

    /// Starts an instance. Its first particles are born in the next update.
    ///
    /// # Panics
    /// May, if the effect was added to another world.
    pub fn spawn(&mut self, effect: EffectId, spawn: Spawn) -> InstanceId {
        let (_floats, system) = (StandardFloats::enter(), &mut self.systems[effect.0 as usize]);
        let slot = system.spawn(&spawn, self.spawned);
        self.spawned += 1;
        InstanceId {
            effect: effect.0,
            slot: slot as u32,
            generation: system.instances.slots[slot].generation,
        }
    }

    /// Lets time pass, and runs the ticks that have fallen due. Only a positive, finite time counts, but a
    /// time of 0 runs the warm-ups of new instances.
    ///
    /// Particles that collide with the scene meet only the [ground](Settings::ground).
    pub fn update(&mut self, seconds: impl Into<f64>) {
        self.update_with(seconds, &mut Ground(self.settings.ground));
    }

    /// Like [`World::update`], with the host's scene in place of the ground.
    pub fn update_with(&mut self, seconds: impl Into<f64>, caster: &mut dyn RayCaster) {
        let (_floats, seconds) = (StandardFloats::enter(), seconds.into());
        self.events.clear();
        self.sounds.clear();
        if !(seconds >= 0.0 && seconds.is_finite()) {
            return;
        }
        let gpu = self.check_link();
        let mut alive: usize = self.systems.iter().map(|system| system.counters.alive).sum();
        for (effect, system) in (0..).zip(&mut self.systems).filter(|(_, system)| system.has_work(seconds)) {
            let others = alive - system.counters.alive;
            Uniform::Wind
                .set(&mut system.instances.uniforms, &self.wind.unwrap_or(system.programs.default_wind));
            system.update(&mut Update {
                settings: &self.settings,
                most_alive: self.settings.max_particles.saturating_sub(others),
                viewer: self.viewer,
                gpu,
                workers: &mut self.workers,
                rays: &mut self.rays,
                caster,
                events: &mut self.events,
                sink: SoundSink { sounds: &mut self.sounds, effect, start: self.time, seconds, tick: 0 },
            });
            alive = others + system.counters.alive;
        }
        self.time += seconds;
    }

    /// The sum of all updates, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets the velocity of the air, which effects read as `wind`, from the next update on.
    pub fn set_wind(&mut self, velocity: impl Into<[f32; 3]>) {
        self.wind = Some(velocity.into().map(|part| if part.is_finite() { part } else { 0.0 }));
    }

    /// Tells effects where the player is, so that those written to rest when far away can do so.
    /// By default there is no viewer, and they never rest.
    pub fn set_viewer(&mut self, position: Option<[f64; 3]>) {
        self.viewer = position.map(DVec3::from).filter(|position| position.is_finite());
    }

    /// The sounds that started in the last update.
    pub fn sounds(&self) -> &[Sound] {
        &self.sounds
    }

    /// Every source of camera shake as it is now, for [`Camera::shaken`].
    pub fn shakes(&mut self) -> &[Shake] {
        let _floats = StandardFloats::enter();
        self.shakes.clear();
        for system in &mut self.systems {
            system.purge(self.workers.simd());
            system.list_shakes(&mut self.workers.all[0], &mut self.shakes);
        }
        &self.shakes
    }

    /// What happened in the last update.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Everything that a camera sees now. Call it once for each camera; it does not change the simulation.
    pub fn frame(&mut self, camera: &Camera) -> Frame<'_> {
        let shown = if self.settings.culling { Shown::InView } else { Shown::All };
        self.view.frame(&mut self.systems, &mut self.workers, camera, self.time, shown)
    }

    /// The materials of all effects so far, as frames number them, for a renderer to prepare.
    pub fn materials(&self) -> &[Arc<Material>] {
        self.view.materials()
    }

    /// Likewise their models.
    pub fn models(&self) -> &[ModelUse] {
        self.view.models()
    }

    pub(crate) fn system(&self, effect: EffectId) -> Option<&System> {
        self.systems.get(effect.0 as usize)
    }

    pub(crate) fn system_mut(&mut self, effect: EffectId) -> Option<&mut System> {
        self.systems.get_mut(effect.0 as usize)
    }

    fn instance(&self, id: InstanceId) -> Option<&Instance> {
        let instance = self.systems.get(id.effect as usize)?.instances.slots.get(id.slot as usize)?;
        (instance.alive && instance.generation == id.generation).then_some(instance)
    }

    fn change(&mut self, id: InstanceId, change: impl FnOnce(&mut System, usize)) {
        if self.is_alive(id) {
            let (_floats, system) = (StandardFloats::enter(), &mut self.systems[id.effect as usize]);
            change(system, id.slot as usize);
            system.revision += 1;
        }
    }

    /// Whether the instance has neither finished nor been killed.
    pub fn is_alive(&self, id: InstanceId) -> bool {
        self.instance(id).is_some()
    }

    /// Has the instance travel to a point during the next update, emitting along the way.
    pub fn move_to(&mut self, id: InstanceId, position: impl Into<[f64; 3]>) {
        self.place(id, position.into().into(), false);
    }

    /// Puts the instance at a point at once, with no trail and no velocity from the jump.
    pub fn teleport(&mut self, id: InstanceId, position: impl Into<[f64; 3]>) {
        self.place(id, position.into().into(), true);
    }

    fn place(&mut self, id: InstanceId, position: DVec3, jump: bool) {
        if position.is_finite() {
            self.change(id, |system, slot| system.instances.place(slot, position, jump));
        }
    }

    /// Turns the instance to a quaternion (x, y, z, w).
    pub fn set_rotation(&mut self, id: InstanceId, quaternion: impl Into<[f32; 4]>) {
        self.change(id, |system, slot| system.instances.rotate(slot, unit_quaternion(quaternion.into())));
    }

    /// Changes a parameter. An effect that has none of this name ignores it.
    pub fn set_param(&mut self, id: InstanceId, name: &str, value: impl Into<ParamValue>) {
        self.change(id, |system, slot| {
            if let Some(index) = system.programs.params.get_index_of(name) {
                let row = system.instances.row(Row::Param(index), slot);
                *row = value.into().over(row.map(f32::from_bits)).map(f32::to_bits);
            }
        });
    }

    /// Speeds the instance's clock up or slows it down; 0 pauses it. Its ticks keep their length.
    pub fn set_time_scale(&mut self, id: InstanceId, scale: impl Into<f64>) {
        let scale = Some(scale.into()).filter(|scale| *scale > 0.0).unwrap_or(0.0);
        self.change(id, |system, slot| system.instances.slots[slot].time_scale = scale);
    }

    /// Ends the instance's own emission. Its particles and their children live on, and then it finishes.
    pub fn stop(&mut self, id: InstanceId) {
        self.change(id, |system, slot| system.instances.slots[slot].emitting = false);
    }

    /// Removes the instance and its particles at once.
    pub fn kill(&mut self, id: InstanceId) {
        self.change(id, System::kill);
    }

    /// Adds `offset` to the position of every instance and particle, for hosts that move their origin.
    pub fn shift_origin(&mut self, offset: impl Into<[f64; 3]>) {
        let offset = DVec3::from(offset.into());
        self.set_viewer(self.viewer.map(|viewer| (viewer + offset).into()));
        for system in self.systems.iter_mut().filter(|_| offset.is_finite()) {
            system.instances.shift(offset);
            system.revision += 1;
        }
    }

    /// A box that certainly holds the instance's sprites, as seen by any camera. `None` while it has none.
    ///
    /// It is measured once for all instances of the effect, so it is cheap but loose. It is infinite if
    /// a sprite's size or place depends on the camera.
    pub fn bounds(&mut self, id: InstanceId) -> Option<Bounds> {
        self.instance(id)?;
        self.view.bounds(
            id.effect as usize,
            &mut self.systems[id.effect as usize],
            id.slot as usize,
            self.workers.simd(),
        )
    }

    /// The smallest box that holds the instance's quads as this camera sees them. It costs as much as a frame.
    pub fn exact_bounds(&mut self, id: InstanceId, camera: &Camera) -> Option<Bounds> {
        self.instance(id)?;
        let shown = Shown::Only { effect: id.effect as usize, slot: id.slot as usize };
        self.view.frame(&mut self.systems, &mut self.workers, camera, self.time, shown).bounds()
    }

    /// The instance's particles in layers that have a sprite, layer by layer and oldest first.
    pub fn particles(&self, id: InstanceId) -> Vec<Particle> {
        let mut particles = Vec::new();
        self.visit_particles(id, |particle| particles.push(particle));
        particles
    }

    /// Like [`World::particles`], without holding them all at once.
    pub fn visit_particles(&self, id: InstanceId, visit: impl FnMut(Particle)) {
        if self.is_alive(id) {
            let _floats = StandardFloats::enter();
            self.systems[id.effect as usize].visit_particles(id.slot as usize, self.workers.simd(), visit);
        }
    }

    /// How many particles are alive, shown or not.
    pub fn particle_count(&self) -> usize {
        self.systems.iter().map(|system| system.counters().alive).sum()
    }

    /// How an effect has fared.
    pub fn counters(&self, effect: EffectId) -> Counters {
        self.system(effect).map(System::counters).unwrap_or_default()
    }

    /// A hash of every instance's exact state at its last tick.
    ///
    /// The same effects, seeds and ticks give the same hash at any frame rate, on any number of threads
    /// and with any instruction set.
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

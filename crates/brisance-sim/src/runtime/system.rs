//! An effect with all of its instances: starting, updating and ending them.

use std::sync::Arc;

use brisance_kernel::Simd;
use glam::{DVec3, Vec3};

use super::births::Requests;
use super::instances::{Instance, Instances, fetch_ahead};
use super::pool::Pool;
use super::thinning::Thinning;
use super::workers::Workers;
use super::{Options, Rays, SoundSink};
use crate::compile::ROOT;
use crate::compile::program::{OWNER, Programs};
use crate::language::Row;
use crate::limits::{PARTICLE_TICKS, REPLAY_TICKS};
use crate::offload::{Placing, Remote};
use crate::world::Events;
use crate::{Backend, CompiledEffect, EffectId, Finished, RayCaster, Settings, Spawn};

/// How many particles on the GPU count as one against [`PARTICLE_TICKS`].
const GPU_SPEED: usize = 8;

/// How an effect has fared, over all of its instances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Particles alive now.
    pub alive: usize,
    /// Particles born so far.
    pub born: u64,
    /// Births refused by a capacity, a budget, the quality or the world's limit.
    pub dropped: u64,
}

/// What the world lends a system for one update.
pub struct Update<'a> {
    pub settings: &'a Settings,
    /// The most particles that the system may have.
    pub most_alive: usize,
    /// The most seconds of a head start that are run.
    pub most_replayed: f64,
    /// Set if births may have to be thinned.
    pub quality: Option<f32>,
    pub viewer: Option<DVec3>,
    /// If there is a GPU, the most words in one of its buffers.
    pub gpu: Option<u64>,
    pub workers: &'a mut Workers,
    pub rays: &'a mut Rays,
    pub caster: &'a mut dyn RayCaster,
    pub events: &'a mut Events,
    /// It also knows the update's effect, length and current tick.
    pub sink: SoundSink<'a>,
}

#[derive(Clone, Debug)]
pub struct System {
    pub id: EffectId,
    pub effect: CompiledEffect,
    pub programs: Arc<Programs>,
    pub instances: Instances,
    pub pools: Vec<Pool>,
    /// Its `alive` leaves out the GPU's.
    pub counters: Counters,
    pub placing: Placing,
    /// Set while some of its pools are on the GPU. Those are empty here.
    pub remote: Option<Box<Remote>>,
    pub(crate) requests: Requests,
    /// Instances that one of the pools has just run out of particles for.
    pub(crate) emptied: Vec<u32>,
    /// For each slot, what to subtract from positions before this tick.
    shifts: Vec<Vec3>,
    /// Whether killed instances still have particles.
    pub(super) has_killed: bool,
    pub(super) thinning: Thinning,
    /// Counts the changes that could move or resize a sprite.
    pub revision: u64,
}

impl System {
    pub fn new(id: EffectId, effect: CompiledEffect, programs: Arc<Programs>, backend: Backend) -> Self {
        Self {
            id,
            effect,
            thinning: Thinning::default(),
            instances: Instances::new(&programs),
            pools: programs.pools.iter().map(|pool| Pool::new(pool.columns)).collect(),
            counters: Counters::default(),
            placing: Placing::new(&programs, backend),
            remote: None,
            requests: Requests::new(&programs),
            emptied: Vec::new(),
            shifts: Vec::new(),
            has_killed: false,
            revision: 1,
            programs,
        }
    }

    pub fn counters(&self) -> Counters {
        Counters { alive: self.counters.alive + self.remote_alive(), ..self.counters }
    }

    pub fn spawn(&mut self, spawn: &Spawn, serial: u64) -> usize {
        let slot = self.instances.add(&self.programs, spawn, serial);
        self.pools.iter_mut().for_each(|pool| pool.live.resize(self.instances.slots.len(), 0));
        self.start(slot);
        slot
    }

    /// Asks for the root particle of an instance that has none.
    pub(super) fn start(&mut self, slot: usize) {
        self.pools[ROOT].live[slot] = 1;
        self.requests.roots.push(slot as u32);
        self.thinning.reset(slot, self.pools.len());
        self.revision += 1;
    }

    /// Its particles go in the next [`System::purge`], so that many kills cost one pass.
    pub fn kill(&mut self, slot: usize) {
        self.instances.end(slot);
        self.drop_particles(slot);
        self.has_killed = true;
    }

    pub(super) fn drop_particles(&mut self, slot: usize) {
        for (index, pool) in self.pools.iter_mut().enumerate() {
            let live = std::mem::take(&mut pool.live[slot]) as usize;
            pool.killed += live;
            self.counters.alive -= if index == ROOT { 0 } else { live };
        }
    }

    /// Removes the particles of killed instances.
    pub fn purge(&mut self, simd: Simd) {
        if std::mem::take(&mut self.has_killed) {
            self.remove_dropped(simd);
            self.instances.sweep();
        }
    }

    /// Removes the particles that have been dropped, whose instances are not `alive`.
    pub(super) fn remove_dropped(&mut self, simd: Simd) {
        let slots = &self.instances.slots;
        self.requests.roots.retain(|&slot| slots[slot as usize].alive);
        self.pools.iter_mut().for_each(|pool| pool.purge(simd));
        self.remote.iter_mut().for_each(|remote| remote.kill(&self.instances));
        self.revision += 1;
    }

    /// Whether an update has anything to do. One of no time still runs the warm-ups of new instances.
    pub fn has_work(&self, seconds: f64) -> bool {
        self.instances.used.iter().any(|&slot| seconds > 0.0 || self.instances.slots[slot as usize].cold)
    }

    /// Runs the ticks that are due.
    pub fn update(&mut self, update: &mut Update) {
        self.purge(update.workers.simd());
        let (mut work, (ticks, any_moves)) = (0, self.advance_clocks(update));
        for index in 0..ticks {
            if work > PARTICLE_TICKS {
                self.skip_from(index);
                break;
            }
            work += self.counters.alive.max(self.instances.used.len()) + self.remote_alive() / GPU_SPEED;
            update.sink.tick = index;
            let ticking = self.begin_tick(index, update.viewer);
            self.tick(ticking, update);
            self.finish_emptied(update);
            if self.instances.used.is_empty() {
                break;
            }
        }
        if any_moves && update.sink.seconds > 0.0 {
            for &slot in &self.instances.used {
                let instance = &mut self.instances.slots[slot as usize];
                instance.updated_at = instance.position;
            }
        }
        self.revision += 1;
    }

    /// Reports the instances that have nothing left, and ends those that are not kept.
    fn finish_emptied(&mut self, update: &mut Update) {
        let mut any_ended = false;
        while let Some(slot) = self.emptied.pop().map(|slot| slot as usize) {
            if self.instances.slots[slot].alive
                && self.pools.iter().all(|pool| pool.live[slot] == 0)
                && !self.is_remote(slot)
                && !std::mem::replace(&mut self.instances.options[slot].is_finished, true)
            {
                let Options { tag, keep, .. } = self.instances.options[slot];
                update
                    .events
                    .pending
                    .push(Finished { instance: self.instances.handle(update.sink.effect, slot), tag });
                if !keep {
                    self.instances.end(slot);
                    any_ended = true;
                }
            }
        }
        if any_ended {
            self.instances.sweep();
        }
    }

    /// Lets the clocks jump over tick `index` of this update, and those after it.
    fn skip_from(&mut self, index: u32) {
        for &slot in &self.instances.used {
            let Instance { clock, due, .. } = &mut self.instances.slots[slot as usize];
            clock.ticks = clock.ticks.wrapping_add(due.ticks.saturating_sub(index).into());
        }
    }

    /// Returns the most ticks that any instance is due, and whether any is moving.
    fn advance_clocks(&mut self, update: &Update) -> (u32, bool) {
        let (programs, seconds, settings) = (&*self.programs, update.sink.seconds, update.settings);
        let (ticks, most) = (seconds / programs.tick, (settings.max_catch_up / programs.tick + 1.0) as u32);
        let patience =
            programs.freeze_unseen_after.filter(|_| settings.freeze_unseen).unwrap_or(f32::INFINITY);
        let unseen = if programs.freeze_unseen_after.is_some() { seconds as f32 } else { 0.0 };
        let (views, mut longest, mut any_moves) = (&mut self.instances.rows[Row::View.index()][..], 0, false);
        for (at, &slot) in self.instances.used.iter().enumerate() {
            fetch_ahead(&self.instances.slots, &self.instances.used, at, |instance| &instance.clock);
            let instance = &mut self.instances.slots[slot as usize];
            let speed = if instance.unseen >= patience { 0.0 } else { instance.time_scale };
            instance.unseen += unseen;
            if instance.cold {
                let options = &mut self.instances.options[slot as usize];
                instance.wake(
                    options,
                    programs,
                    seconds * speed,
                    speed > 0.0,
                    most.max(1),
                    update.most_replayed,
                );
            } else {
                instance.due = instance.clock.advance(ticks * speed, programs.interpolate, most.max(1));
            }
            if speed == 0.0 || instance.cold {
                // No time passes for it on the way, so it leaves no trail there.
                instance.ticked_at = instance.position;
            }
            views[slot as usize][3] = instance.clock.look_back().to_bits();
            (longest, any_moves) = (longest.max(instance.due.ticks), any_moves | instance.moving);
        }
        (longest, any_moves)
    }

    /// Readies the rows for tick `index` of this update. Returns how many instances take it.
    fn begin_tick(&mut self, index: u32, viewer: Option<DVec3>) -> usize {
        let (mut count, mut any_moves) = (0, false);
        let (warm_up, tick) = (f64::from(self.programs.warm_up), self.programs.tick);
        let (slots, clocks) =
            (&mut self.instances.slots[..], &mut self.instances.rows[Row::Clock.index()][..]);
        for &slot in &self.instances.used {
            let instance = &mut slots[slot as usize];
            let ticking = index < instance.due.ticks;
            let ticks = instance.clock.ticks.wrapping_add(ticking.into());
            let [ticking_mask, emitting_mask] =
                [ticking, ticks <= instance.emits_until].map(|holds| u32::from(holds).wrapping_neg());
            let seconds = ((ticks.cast_signed() as f64 - warm_up) * tick) as f32;
            (instance.clock.ticks, clocks[slot as usize]) =
                (ticks, [ticking_mask, seconds.to_bits(), ticks as u32, emitting_mask]);
            (count, any_moves) = (count + usize::from(ticking), any_moves | instance.moving);
        }
        if any_moves {
            self.move_instances(index);
        }
        if self.programs.reads_viewer {
            self.find_viewer(viewer);
        }
        count
    }

    /// Brings the moving instances that take tick `index` of this update to its end.
    fn move_instances(&mut self, index: u32) {
        for used in 0..self.instances.used.len() {
            let slot = self.instances.used[used] as usize;
            let Instance { due, moving, .. } = &self.instances.slots[slot];
            if *moving
                && index < due.ticks
                && let Some(shift) = self.instances.travel(slot, index)
            {
                self.shifts.resize(self.instances.slots.len(), Vec3::ZERO);
                self.shifts[slot] = shift;
            }
        }
        self.follow_anchors();
    }

    fn find_viewer(&mut self, viewer: Option<DVec3>) {
        for slot in self.instances.used.iter().map(|&slot| slot as usize) {
            let instance = &self.instances.slots[slot];
            let offset =
                viewer.map(|viewer| ((viewer - instance.ticked_at).as_vec3() / instance.scale).extend(1.0));
            self.instances.rows[Row::Viewer.index()][slot] =
                offset.unwrap_or_default().to_array().map(f32::to_bits);
        }
    }

    /// Keeps particles where they are in the world when their anchors have moved.
    fn follow_anchors(&mut self) {
        if self.shifts.is_empty() {
            return;
        }
        for (pool, programs) in self.pools.iter_mut().zip(&self.programs.pools) {
            for page in &mut pool.pages {
                for lane in 0..page.len {
                    let shift = self.shifts[page.columns[OWNER][lane] as usize];
                    for &(column, axis) in programs.anchored.iter().filter(|_| shift != Vec3::ZERO) {
                        page.columns[column].floats_mut()[lane] -= shift[axis];
                    }
                }
            }
        }
        self.remote.iter_mut().for_each(|remote| remote.shift(&self.shifts));
        self.shifts.clear();
    }
}

impl Instance {
    /// Lets `seconds` of a cold instance's own time pass, with its warm-up and its head start before them.
    /// Of those seconds it takes the `most` ticks.
    fn wake(
        &mut self,
        options: &mut Options,
        programs: &Programs,
        seconds: f64,
        runs: bool,
        most: u32,
        most_replayed: f64,
    ) {
        self.due = Default::default();
        let head_start = match options.head_start {
            None if !runs => return,
            Some(waiting) if waiting + seconds < 0.0 => return options.head_start = Some(waiting + seconds),
            _ => options.head_start.take().unwrap_or(0.0),
        };
        let (warm_up, behind) =
            (if self.clock.ticks == 0 { programs.warm_up } else { 0 }, head_start / programs.tick);
        let replayed = (head_start.min(most_replayed) / programs.tick).min(REPLAY_TICKS.into()) as u32;
        options.quiet_until = self.clock.ticks.saturating_add(warm_up.into()).saturating_add(behind as u64);
        self.clock.fall_behind(behind);
        let due =
            self.clock.advance(seconds / programs.tick, programs.interpolate, most.saturating_add(replayed));
        (self.due, self.cold) = (due.after_warm_up(warm_up), false);
    }
}

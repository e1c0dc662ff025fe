//! Adding, replacing and removing effects, and how they fare.

use brisance_effect::{Effect, Problem};
use brisance_kernel::StandardFloats;

use super::World;
use crate::compile::{ROOT, Variant};
use crate::limits::{EFFECTS, RELOAD_SECONDS};
use crate::runtime::System;
use crate::{CompiledEffect, Controls, Counters, EffectId, InstanceId, compile};

/// Why an effect cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("; "))]
pub struct InvalidEffect {
    /// At least one.
    pub problems: Vec<Problem>,
}

/// How an effect is faring, over all of its instances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectStats {
    /// Instances that are alive.
    pub instances: usize,
    /// Particles that are alive.
    pub particles: usize,
    /// Particles born so far.
    pub born: u64,
    /// Births refused by a capacity, a budget, the quality or the world's limit.
    pub dropped: u64,
    /// Instances that had sprites in the last frame.
    pub shown_instances: usize,
    /// Their sprites, apart from those on a GPU.
    pub shown_sprites: usize,
    /// The main memory of its particles and instances.
    pub bytes: usize,
}

fn compiled(effect: &Effect) -> Result<CompiledEffect, InvalidEffect> {
    compile(effect).map_err(|problems| InvalidEffect { problems })
}

impl World {
    /// Compiles an effect, so that any number of instances can be started from it.
    pub fn add(&mut self, effect: &Effect) -> Result<EffectId, InvalidEffect> {
        Ok(self.add_compiled(&compiled(effect)?))
    }

    /// Adds an effect that has been [compiled](compile) already, perhaps on another thread. Past the
    /// [limit](EFFECTS) it gives [`EffectId::NONE`].
    pub fn add_compiled(&mut self, effect: &CompiledEffect) -> EffectId {
        if self.effects_added as usize >= EFFECTS {
            return EffectId::NONE;
        }
        let (id, programs) =
            (EffectId(self.effects_added), effect.programs(self.variant(Controls::default())));
        self.effects_added += 1;
        self.view.set(self.systems.len(), &programs);
        self.systems.push(System::new(id, effect.clone(), programs, self.settings.backend));
        id
    }

    /// Plays another definition under an effect's running instances, as when its file has been saved.
    ///
    /// # Errors
    /// If the new one has faults. The old one then plays on.
    pub fn replace(&mut self, effect: EffectId, with: &Effect) -> Result<(), InvalidEffect> {
        self.replace_compiled(effect, &compiled(with)?);
        Ok(())
    }

    /// Like [`World::replace`], with an effect that has been compiled already.
    ///
    /// Instances keep their handles, seeds, ages and controls, and the parameters that the host has set.
    /// Each is replayed at once where it now stands, for up to [`RELOAD_SECONDS`].
    pub fn replace_compiled(&mut self, effect: EffectId, with: &CompiledEffect) {
        if let Some(controls) = self.system(effect).map(|system| system.programs.variant.controls) {
            self.rebuild(effect, with, controls);
        }
    }

    pub(super) fn rebuild(&mut self, effect: EffectId, with: &CompiledEffect, controls: Controls) {
        let Some(index) = self.index_of(effect) else { return };
        let (_floats, programs) = (StandardFloats::enter(), with.programs(self.variant(controls)));
        self.view.set(index, &programs);
        self.systems[index].rebuild(with, programs, self.workers.simd());
        self.catch_up(RELOAD_SECONDS, &mut self.ground());
    }

    /// Kills an effect's instances, and frees its memory.
    pub fn remove(&mut self, effect: EffectId) {
        if let Some(index) = self.index_of(effect) {
            self.systems.remove(index);
            self.view.remove(index);
        }
    }

    /// Has an effect's kernels obey these controls from now on, so that their first use compiles nothing.
    ///
    /// Particles on the CPU carry on. If the effect is on a GPU, its instances are replayed as by
    /// [`World::replace_compiled`].
    #[inline]
    pub fn prepare(&mut self, effect: EffectId, controls: Controls) {
        let had = self.system(effect).map(|system| system.programs.variant.controls);
        if let Some(had) = had.filter(|&had| had.with(controls) != had) {
            self.use_variant(effect, had.with(controls));
        }
    }

    #[cold]
    pub(super) fn use_variant(&mut self, effect: EffectId, controls: Controls) {
        let (variant, simd) = (self.variant(controls), self.workers.simd());
        let Some(index) = self.index_of(effect) else { return };
        let system = &mut self.systems[index];
        let compiled = system.effect.clone();
        if system.remote.is_some() {
            // A second replay, for another control, would apply the first one to the past as well.
            return self.rebuild(effect, &compiled, Controls::ALL);
        }
        let programs = compiled.programs(variant);
        system.migrate(programs.clone(), simd);
        self.view.set(index, &programs);
    }

    fn variant(&self, controls: Controls) -> Variant {
        Variant { controls, space: self.settings.space }
    }

    #[inline]
    pub(super) fn index_of(&self, effect: EffectId) -> Option<usize> {
        match self.systems.get(effect.0 as usize) {
            Some(system) if system.id == effect => Some(effect.0 as usize),
            _ => self.systems.binary_search_by_key(&effect.0, |system| system.id.0).ok(),
        }
    }

    pub(crate) fn system(&self, effect: EffectId) -> Option<&System> {
        self.index_of(effect).map(|index| &self.systems[index])
    }

    pub(crate) fn system_mut(&mut self, effect: EffectId) -> Option<&mut System> {
        self.index_of(effect).map(|index| &mut self.systems[index])
    }

    /// Whether the effect has been added, and not removed.
    pub fn contains(&self, effect: EffectId) -> bool {
        self.system(effect).is_some()
    }

    /// Every effect, in order of adding.
    pub fn effects(&self) -> impl Iterator<Item = EffectId> {
        self.systems.iter().map(|system| system.id)
    }

    /// What an effect now plays.
    pub fn compiled(&self, effect: EffectId) -> Option<&CompiledEffect> {
        self.system(effect).map(|system| &system.effect)
    }

    /// An effect's living instances, oldest first.
    pub fn instances(&self, effect: EffectId) -> impl Iterator<Item = InstanceId> {
        self.system(effect).into_iter().flat_map(move |System { instances, .. }| {
            instances.living().map(move |slot| instances.handle(effect.0, slot))
        })
    }

    /// How an effect has fared.
    pub fn counters(&self, effect: EffectId) -> Counters {
        self.system(effect).map(System::counters).unwrap_or_default()
    }

    /// Those counters and more.
    pub fn stats(&self, effect: EffectId) -> Option<EffectStats> {
        let index = self.index_of(effect)?;
        let system = &self.systems[index];
        let Counters { alive: particles, born, dropped } = system.counters();
        let (shown_instances, shown_sprites) = self.view.shown(index);
        let bytes = system.instances.bytes() + system.pools.iter().map(|pool| pool.bytes()).sum::<usize>();
        let instances = system.instances.living().count();
        Some(EffectStats { instances, particles, born, dropped, shown_instances, shown_sprites, bytes })
    }

    /// Each of an effect's layers, with how many of its particles are alive.
    pub fn layer_counts(&self, effect: EffectId) -> impl Iterator<Item = (&str, usize)> {
        self.system(effect).into_iter().flat_map(|system| {
            (ROOT + 1..system.pools.len()).map(|index| {
                let (pool, remote) = (&system.pools[index], system.remote.as_ref());
                let alive = pool.len - pool.killed + remote.map_or(0, |remote| remote.alive[index]);
                (&*system.programs.pools[index].name, alive)
            })
        })
    }
}

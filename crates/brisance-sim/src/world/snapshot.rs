//! Saving a world's state, and going back to it.

use std::sync::Arc;

use super::{Conditions, Finished, World};
use crate::runtime::SavedSystem;

/// The state of a world at one moment, for rollback and replays.
///
/// ```
/// # use brisance_sim::{Snapshot, Spawn, World};
/// # let mut world = World::new();
/// # let sparks = world.add(&toml::from_str("layers.a = { spawn.rate = 90, speed = 'rand()', sprite = {} }")?)?;
/// world.spawn(sparks, Spawn::default());
/// let mut confirmed = Snapshot::default();
/// world.snapshot_into(&mut confirmed);
///
/// world.update(0.5);
/// let predicted = world.state_hash();
///
/// world.restore(&confirmed);
/// world.update(0.5);
/// assert_eq!(world.state_hash(), predicted);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    systems: Vec<SavedSystem>,
    conditions: Conditions,
    /// `None` until something has been saved.
    ground: Option<Option<f64>>,
    groups: Vec<(u32, f64)>,
    pending: Vec<Finished>,
}

impl Snapshot {
    /// The world's time when it was taken.
    pub fn time(&self) -> f64 {
        self.conditions.time
    }

    /// How many particles it holds.
    pub fn particle_count(&self) -> usize {
        self.systems.iter().map(|system| system.counters.alive).sum()
    }

    /// Whether it holds every particle. It lacks those that were on a GPU, and restoring it replays their
    /// effects as [`World::replace_compiled`] does.
    pub fn is_exact(&self) -> bool {
        self.systems.iter().all(|system| system.is_exact)
    }
}

impl World {
    /// Saves the world's state.
    pub fn snapshot(&mut self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Saves it in place of what a snapshot held, whose memory is reused.
    pub fn snapshot_into(&mut self, snapshot: &mut Snapshot) {
        snapshot.systems.resize_with(self.systems.len(), SavedSystem::default);
        for (system, saved) in self.systems.iter_mut().zip(&mut snapshot.systems) {
            system.purge(self.workers.simd());
            system.save(saved);
        }
        (snapshot.conditions, snapshot.ground) = (self.conditions, Some(self.settings.ground));
        snapshot.groups.clone_from(&self.groups);
        snapshot.pending.clone_from(&self.events.pending);
        self.heard.is_listening = true;
    }

    /// Puts the world back as it was, so that the same calls lead to the same state and the same handles.
    /// Sounds that have been heard since are not started again.
    ///
    /// Effects stay as they are: one added since has no instances, one removed since stays so, and one
    /// replaced since is replayed. So a snapshot also fits another world that was given the same effects.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.conditions = snapshot.conditions;
        self.settings.ground = snapshot.ground.unwrap_or(self.settings.ground);
        self.groups.clone_from(&snapshot.groups);
        self.events.clear();
        self.events.pending.clone_from(&snapshot.pending);
        self.sounds.clear();
        self.heard.go_back_to(self.conditions.time);

        let mut outdated = Vec::new();
        for (index, system) in self.systems.iter_mut().enumerate() {
            let (effect, before) = (system.effect.clone(), system.programs.clone());
            let found = snapshot.systems.binary_search_by_key(&system.id.0, |saved| saved.id);
            let saved = found.ok().map(|at| &snapshot.systems[at]);
            match saved.and_then(|saved| Some((saved, saved.source.as_ref()?))) {
                Some((saved, (its_effect, programs))) => {
                    system.load(saved, programs);
                    let is_current = its_effect.is_same(&effect) || its_effect.effect() == effect.effect();
                    if !(is_current && saved.is_exact) || programs.variant.space != self.settings.space {
                        outdated.push((index, effect, is_current && saved.is_exact));
                    }
                }
                None => system.empty(before.clone()),
            }
            if !Arc::ptr_eq(&before, &system.programs) {
                self.view.set(index, &system.programs);
            }
        }
        for (index, effect, is_whole) in outdated {
            let (id, controls) = (self.systems[index].id, self.systems[index].programs.variant.controls);
            if is_whole { self.use_variant(id, controls) } else { self.rebuild(id, &effect, controls) }
        }
    }
}

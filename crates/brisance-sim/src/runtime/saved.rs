//! An effect's part of a snapshot.

use std::sync::Arc;

use super::pool::SavedPool;
use super::thinning::Thinning;
use super::{Counters, Instances, System};
use crate::CompiledEffect;
use crate::compile::program::Programs;

#[derive(Clone, Debug, Default)]
pub struct SavedSystem {
    pub id: u32,
    /// `None` until it is saved into.
    pub source: Option<(CompiledEffect, Arc<Programs>)>,
    /// Whether none of its particles was on a GPU.
    pub is_exact: bool,
    pub counters: Counters,
    instances: Instances,
    pools: Vec<SavedPool>,
    roots: Vec<u32>,
    emptied: Vec<u32>,
    thinning: Thinning,
}

impl System {
    /// It has been purged.
    pub fn save(&self, saved: &mut SavedSystem) {
        saved.id = self.id.0;
        saved.source = Some((self.effect.clone(), self.programs.clone()));
        saved.is_exact = self.remote.is_none() || self.instances.living().all(|slot| !self.is_remote(slot));
        saved.counters = self.counters;
        saved.instances.copy_from(&self.instances);
        saved.pools.resize_with(self.pools.len(), SavedPool::default);
        self.pools.iter().zip(&mut saved.pools).for_each(|(pool, saved)| pool.save(saved));
        saved.roots.clone_from(&self.requests.roots);
        saved.emptied.clone_from(&self.emptied);
        saved.thinning.copy_from(&self.thinning);
    }

    /// `programs` are those that it was saved with.
    pub fn load(&mut self, saved: &SavedSystem, programs: &Arc<Programs>) {
        if !Arc::ptr_eq(programs, &self.programs) {
            self.empty(programs.clone());
        }
        (self.remote, self.has_killed, self.counters) = (None, false, saved.counters);
        self.instances.copy_from(&saved.instances);
        self.pools.iter_mut().zip(&saved.pools).for_each(|(pool, saved)| pool.load(saved));
        self.requests.roots.clone_from(&saved.roots);
        self.emptied.clone_from(&saved.emptied);
        self.thinning.copy_from(&saved.thinning);
        self.revision += 1;
    }
}

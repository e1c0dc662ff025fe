//! The world's calls that concern the GPU: the host's choices, and the simulator's way in.

use std::sync::{Arc, Weak};

use brisance_kernel::{BLOCK, Interval, Lanes};

use super::{Backend, Journal, LayerPlacement, Placing};
use crate::compile::ROOT;
use crate::compile::program::{OWNER, Programs};
use crate::runtime::System;
use crate::{EffectId, InstanceId, World};

/// A world's hold on its simulator.
#[derive(Clone, Debug, Default)]
pub struct Link {
    /// Dangles once the simulator is gone.
    pub simulator: Weak<()>,
    /// The most 32-bit words in one of its buffers.
    pub most_words: u64,
}

/// What the device had after carrying out a journal.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// That journal's number.
    pub journal: u64,
    /// For each pool, its particles; for each slot, whether it has any.
    pub alive: &'a [u32],
    pub busy: &'a [u32],
    /// Since the report before.
    pub born: u64,
    pub dropped: u64,
}

/// An effect with pools on the device.
#[derive(Debug)]
pub struct RemoteEffect<'w>(&'w mut System);

impl World {
    /// Chooses where all of an effect's layers run. Those that are on the GPU already stay until they are empty.
    pub fn set_backend(&mut self, effect: EffectId, backend: Backend) {
        if let Some(system) = self.system_mut(effect) {
            system.placing = Placing::new(&system.programs, backend);
        }
    }

    /// The same for one layer. Returns whether the effect has a layer of this name.
    pub fn set_layer_backend(&mut self, effect: EffectId, layer: &str, backend: Backend) -> bool {
        let Some(system) = self.system_mut(effect) else { return false };
        let pool = (ROOT + 1..system.pools.len()).find(|&pool| *system.programs.pools[pool].name == *layer);
        pool.map(|pool| system.placing.choose(pool, backend)).is_some()
    }

    /// Where each of an effect's layers is, and why.
    pub fn placement(&self, effect: EffectId) -> Vec<LayerPlacement> {
        let Some(system) = self.system(effect) else { return Vec::new() };
        let layer = |pool: usize| LayerPlacement {
            name: system.programs.pools[pool].name.clone(),
            on_gpu: system.is_resident(pool),
            kept_on_cpu: system.placing.kept(&system.programs, pool),
        };
        (ROOT + 1..system.pools.len()).map(layer).collect()
    }

    /// Whether any particle may be on the GPU.
    pub fn has_gpu_particles(&self) -> bool {
        let mut remotes = self.systems.iter().flat_map(|system| &system.remote);
        remotes.any(|remote| remote.fed_in.iter().any(|&fed_in| fed_in != 0))
    }
}

#[doc(hidden)]
impl World {
    /// Any particles with an earlier simulator are lost. The default link is none.
    pub fn link(&mut self, link: Link) {
        self.systems.iter_mut().for_each(System::leave_gpu);
        self.link = link;
    }

    pub fn is_linked_to(&self, simulator: &Arc<()>) -> bool {
        self.link.simulator.as_ptr() == Arc::as_ptr(simulator)
    }

    /// Whether the host has insisted on the GPU for any layer.
    pub fn insists_on_gpu(&self) -> bool {
        self.settings.backend == Backend::Gpu || self.systems.iter().any(System::insists_on_gpu)
    }

    /// An effect's kernels and, for each pool, whether it may come to the GPU.
    pub fn gpu_candidates(&self, effect: EffectId) -> Option<(&Arc<Programs>, Vec<bool>)> {
        let system = self.system(effect)?;
        let may = |pool| system.placing.kept(&system.programs, pool).is_none();
        Some((&system.programs, (0..system.pools.len()).map(may).collect()))
    }

    pub fn remote_effects(&mut self) -> impl Iterator<Item = RemoteEffect<'_>> {
        let simd = self.workers.simd();
        self.systems.iter_mut().filter(|system| system.remote.is_some()).map(move |system| {
            system.purge(simd);
            RemoteEffect(system)
        })
    }

    /// The seed of each of [`World::particles`], for an effect from [`super::compile_with_ids`].
    pub fn particle_ids(&self, instance: InstanceId) -> Vec<u32> {
        let Some(system) = self.system(instance.effect()) else { return Vec::new() };
        let mut ids = Vec::new();
        for sprite in &system.programs.sprites {
            let Some(seed) = system.programs.pools[sprite.pool].seed else { continue };
            for page in &system.pools[sprite.pool].pages {
                let lanes = page.owners().iter().zip(page.columns[seed].iter());
                ids.extend(lanes.filter(|(slot, _)| **slot == instance.slot).map(|(_, &id)| id));
            }
        }
        ids
    }

    /// The size of the GPU's buffers in words, if there is a GPU.
    pub(crate) fn check_link(&mut self) -> Option<u64> {
        if self.link.most_words > 0 && self.link.simulator.strong_count() == 0 {
            self.link(Link::default());
        }
        Some(self.link.most_words).filter(|&words| words > 0)
    }
}

impl System {
    fn insists_on_gpu(&self) -> bool {
        (0..self.pools.len()).any(|pool| self.placing.backend(pool) == Backend::Gpu)
    }
}

impl RemoteEffect<'_> {
    /// Its number for this stay on the device, and how many journals it has given. `None` once it has left.
    pub fn stay(&self) -> Option<(u64, u64)> {
        self.0.remote.as_ref().map(|remote| (remote.identity.0, remote.taken))
    }

    pub fn programs(&self) -> &Arc<Programs> {
        &self.0.programs
    }

    pub fn insists_on_gpu(&self) -> bool {
        self.0.insists_on_gpu()
    }

    pub fn has_orders(&self) -> bool {
        self.0.remote.as_ref().is_some_and(|remote| !remote.journal.orders.is_empty())
    }

    /// Exchanges its journal for `journal`, which is emptied. Returns its number, and whether bounds are wanted.
    pub fn take_journal(&mut self, journal: &mut Journal) -> (u64, bool) {
        journal.orders.clear();
        journal.words.clear();
        self.0.remote.as_mut().map_or((0, false), |remote| {
            std::mem::swap(&mut remote.journal, journal);
            remote.taken += 1;
            (remote.taken, std::mem::take(&mut remote.wants_bounds))
        })
    }

    /// An effect that has nothing left on the device leaves it, unless the host has insisted and it is still playing.
    pub fn report(&mut self, report: Report) {
        let (insists, system) = (self.insists_on_gpu(), &mut *self.0);
        let Some(remote) = &mut system.remote else { return };
        remote.alive.iter_mut().zip(report.alive).for_each(|(own, &alive)| *own = alive as usize);
        system.counters.born += report.born;
        system.counters.dropped += report.dropped;
        for ((slot, fed_in), &busy) in (0..).zip(&mut remote.fed_in).zip(report.busy) {
            if busy == 0 && (1..=report.journal).contains(fed_in) {
                *fed_in = 0;
                system.emptied.push(slot);
            }
        }
        let is_over = !insists || system.pools.iter().all(|pool| pool.len == 0);
        if is_over && remote.fed_in.iter().all(|&fed_in| fed_in == 0) {
            system.leave_gpu();
        }
    }

    /// The range of each of a pool's columns.
    pub fn report_ranges(&mut self, pool: usize, ranges: impl Iterator<Item = Interval>) {
        if let Some(remote) = &mut self.0.remote {
            remote.ranges[pool].clear();
            remote.ranges[pool].extend(ranges);
            self.0.revision += 1;
        }
    }

    /// Takes back some of a pool's particles, each given by its index in the columns. [`Self::leave`] must follow.
    pub fn receive(&mut self, pool: usize, columns: &[&[u32]], particles: &[usize]) {
        let (pool, mut block) = (&mut self.0.pools[pool], vec![Lanes::default(); columns.len()]);
        for indices in particles.chunks(BLOCK) {
            for (lanes, column) in block.iter_mut().zip(columns) {
                lanes.iter_mut().zip(indices).for_each(|(lane, &index)| *lane = column[index]);
            }
            block[OWNER][..indices.len()].iter().for_each(|&slot| pool.live[slot as usize] += 1);
            pool.append(&block, indices.len());
        }
        self.0.counters.alive += particles.len();
    }

    /// Ends its stay. What has not been received is lost.
    pub fn leave(&mut self) {
        self.0.leave_gpu();
    }

    pub fn keep_on_cpu(&mut self) {
        self.0.placing = Placing::new(&self.0.programs, Backend::Cpu);
    }
}

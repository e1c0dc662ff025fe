//! Taking instances back to their start, and giving an effect other kernels while it runs.

use std::sync::Arc;

use brisance_kernel::Simd;

use super::{Instances, Options, System};
use crate::CompiledEffect;
use crate::compile::program::{OWNER, Programs};

impl System {
    /// Seconds on an instance's clock, with any head start that it has still to run.
    pub fn age(&self, slot: usize) -> f64 {
        let (clock, programs) = (self.instances.slots[slot].clock, &self.programs);
        let warm_up = if clock.ticks > 0 { programs.warm_up } else { 0 };
        (clock.now() - f64::from(warm_up)) * programs.tick
            + self.instances.options[slot].head_start.unwrap_or(0.0)
    }

    /// Gives instances the head starts that change their ages by so many seconds. The next update runs them.
    pub fn seek(&mut self, simd: Simd, change: impl Fn(&Options, usize) -> Option<f64>) {
        let mut earlier = Vec::new();
        for used in 0..self.instances.used.len() {
            let slot = self.instances.used[used] as usize;
            match change(&self.instances.options[slot], slot).filter(|_| self.instances.slots[slot].alive) {
                Some(seconds) if seconds < 0.0 => earlier.push((slot, Some(self.age(slot) + seconds))),
                Some(seconds) => {
                    *self.instances.options[slot].head_start.get_or_insert(0.0) += seconds;
                    self.instances.slots[slot].cold = true;
                }
                None => {}
            }
        }
        if !earlier.is_empty() {
            self.rewind(simd, &earlier);
        }
    }

    /// Takes living instances back to their start, each with a head start.
    pub fn rewind(&mut self, simd: Simd, slots: &[(usize, Option<f64>)]) {
        self.purge(simd);
        for &(slot, _) in slots {
            self.drop_particles(slot);
            self.instances.slots[slot].alive = false;
        }
        self.remove_dropped(simd);
        for &(slot, head_start) in slots {
            self.instances.slots[slot].alive = true;
            self.instances.options[slot].head_start = head_start;
            self.instances.start(&self.programs, slot);
            self.start(slot);
        }
    }

    /// Leaves it with these kernels and no instances.
    pub fn empty(&mut self, programs: Arc<Programs>) {
        let mut empty = Self::new(self.id, self.effect.clone(), programs, self.placing.backend);
        empty.placing = self.placing.carried_over(&self.programs, &empty.programs);
        empty.revision = self.revision + 1;
        *self = empty;
    }

    /// Takes another effect's kernels. Each instance starts again, with its age as a head start.
    pub fn rebuild(&mut self, effect: &CompiledEffect, programs: Arc<Programs>, simd: Simd) {
        self.purge(simd);
        let ages: Vec<_> = self.instances.living().map(|slot| (slot, self.age(slot))).collect();
        let (old, counters) = (self.programs.clone(), self.counters);
        let instances = std::mem::take(&mut self.instances);
        self.empty(programs);
        self.effect = effect.clone();
        self.instances = instances.carried_over(&old, &self.programs);
        (self.counters.born, self.counters.dropped) = (counters.born, counters.dropped);
        self.pools.iter_mut().for_each(|pool| pool.live.resize(self.instances.slots.len(), 0));
        for (slot, age) in ages {
            let Instances { slots, options, .. } = &mut self.instances;
            // One that has not begun is left to the next update, which lets its sounds be heard.
            options[slot].head_start = Some(age).filter(|&age| age != 0.0 || slots[slot].clock.ticks > 0);
            let until = &mut slots[slot].emits_until;
            if ![0, u64::MAX].contains(until) {
                let seconds = (*until as f64 - f64::from(old.warm_up)) * old.tick;
                *until = (seconds / self.programs.tick + f64::from(self.programs.warm_up)).round() as u64;
            }
            self.instances.start(&self.programs, slot);
            self.start(slot);
        }
    }

    /// Takes another variant of its effect's kernels, whose columns may differ. No pool is on a GPU.
    pub fn migrate(&mut self, programs: Arc<Programs>, simd: Simd) {
        self.purge(simd);
        for (pool, (old, new)) in self.pools.iter_mut().zip(self.programs.pools.iter().zip(&programs.pools)) {
            if old.slots == new.slots {
                continue;
            }
            let source = |slot| {
                let constant =
                    old.folded.iter().find(|(folded, _)| folded == slot).map_or(0, |&(_, bits)| bits);
                old.slots.binary_search(slot).map(|column| OWNER + 1 + column).map_err(|_| constant)
            };
            let sources: Vec<_> = [Ok(OWNER)].into_iter().chain(new.slots.iter().map(source)).collect();
            pool.reshape(sources.len(), |old, new| {
                for (lanes, &source) in new.iter_mut().zip(&sources) {
                    match source {
                        Ok(column) => *lanes = old[column],
                        Err(constant) => lanes.fill(constant),
                    }
                }
            });
        }
        self.instances.fit_rows(&programs);
        self.placing = self.placing.carried_over(&self.programs, &programs);
        self.programs = programs;
        self.revision += 1;
    }
}

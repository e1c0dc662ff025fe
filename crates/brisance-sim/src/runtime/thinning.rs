//! Fewer particles than an effect asks for: the cuts that the quality and the budget make.

use brisance_kernel::{LaneSet, Simd};

use super::births::{COUNT, SLOT};
use super::system::System;
use crate::compile::ROOT;
use crate::offload::REQUEST_CAPTURES as CAPTURES;

/// How one instance's particles in one pool have been thinned.
#[derive(Clone, Copy, Debug)]
struct Thinned {
    /// Its particles over those that it would have had.
    density: f32,
    /// Births that have been earned and not had. It is rounded up, so it is never above 0.
    owed: f32,
    /// Between two passes: the births let through so far, or the living particles that are to go.
    count: u32,
    /// Spreads those over the living.
    error: u32,
}

const WHOLE: Thinned = Thinned { density: 1.0, owed: 0.0, count: 0, error: 0 };

/// One for each pool of each slot. It is empty until the world first thins.
#[derive(Clone, Debug, Default)]
pub struct Thinning {
    all: Vec<Thinned>,
    has_condemned: bool,
}

impl Thinning {
    pub fn reset(&mut self, slot: usize, pools: usize) {
        self.all.get_mut(slot * pools..(slot + 1) * pools).into_iter().for_each(|own| own.fill(WHOLE));
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.all.clone_from(&other.all);
    }
}

impl System {
    fn start_thinning(&mut self) {
        self.thinning.all.resize(self.instances.slots.len() * self.pools.len(), WHOLE);
    }

    /// Cuts this generation's requests to the share that each instance is allowed.
    pub(super) fn thin(&mut self, quality: f32) {
        self.start_thinning();
        let (pools, all) = (self.pools.len(), &mut self.thinning.all);
        for (emitter, requests) in self.programs.emitters.iter().zip(&mut self.requests.current) {
            let (pool, stride) = (emitter.pool, CAPTURES + emitter.captures);
            let is_resident = self.remote.as_ref().is_some_and(|remote| remote.resident[pool]);
            let (thins, most) = (self.programs.pools[pool].thins, f64::from(self.programs.most_alive(pool)));
            for request in requests.chunks_exact_mut(stride) {
                let (slot, asked) = (request[SLOT] as usize, f64::from(request[COUNT]));
                let share = if thins { quality * self.instances.options[slot].ration } else { 1.0 };
                let (inherited, own) =
                    (all[slot * pools + emitter.source].density, &mut all[slot * pools + pool]);
                if share == 1.0 && inherited == 1.0 && own.density == 1.0 {
                    continue;
                }
                let alive = f64::from(self.pools[pool].live[slot]) + f64::from(own.count);
                let unthinned = alive / f64::from(own.density);
                // What would have been born, had neither its parents nor its own been thinned.
                let full = (asked / f64::from(inherited)).min((most - unthinned).max(0.0));
                let earned =
                    f64::from(own.owed) + if thins { asked.min(full * f64::from(share)) } else { asked };
                let granted = (earned - 1e-4).ceil().clamp(0.0, asked);
                own.owed = (earned - granted) as f32;
                own.count = own.count.saturating_add(granted as u32);
                if is_resident {
                    own.density = share.min(inherited).max(1e-6);
                } else if alive + granted > 0.0 && unthinned + full > 0.0 {
                    let density = ((alive + granted) / (unthinned + full)) as f32;
                    own.density = if density > 0.999 { 1.0 } else { density.max(1e-6) };
                }
                if let Some(gap) = emitter.gap.filter(|_| granted > 0.0) {
                    let gap = &mut request[CAPTURES + gap];
                    *gap = (f32::from_bits(*gap) * (asked / granted) as f32).to_bits();
                }
                self.counters.dropped += (asked - granted) as u64;
                request[COUNT] = granted as u32;
            }
        }
        for (emitter, requests) in self.programs.emitters.iter().zip(&self.requests.current) {
            let slots = requests.iter().step_by(CAPTURES + emitter.captures);
            slots.for_each(|&slot| all[slot as usize * pools + emitter.pool].count = 0);
        }
    }

    fn thinning_pools(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.pools.len()).filter(|&pool| self.programs.pools[pool].thins)
    }

    /// How many particles are in layers that are never thinned.
    pub fn unthinnable(&self) -> usize {
        let remote = |pool: usize| self.remote.as_ref().map_or(0, |remote| remote.alive[pool]);
        let pools = (ROOT + 1..self.pools.len()).filter(|&pool| !self.programs.pools[pool].thins);
        pools.map(|pool| self.pools[pool].len + remote(pool)).sum()
    }

    /// An instance's other particles: those that it has on the CPU, and all that it would have at this quality.
    pub fn thinnable(&self, slot: usize, quality: f32) -> (f64, f64) {
        self.thinning_pools().fold((0.0, 0.0), |(alive, demand), pool| {
            let thinned = self.thinning.all.get(slot * self.pools.len() + pool).unwrap_or(&WHOLE);
            // The GPU counts only whole pools.
            let remote = self.remote.as_ref().filter(|_| self.is_remote(slot));
            let remote =
                remote.map_or(0.0, |remote| remote.alive[pool] as f64 / self.instances.used.len() as f64);
            let own = f64::from(self.pools[pool].live[slot]);
            (alive + own, demand + (own + remote) * f64::from(quality / thinned.density).max(1.0))
        })
    }

    /// Marks all but `kept` of those to go. Small layers are rounded up, at the cost of the largest.
    pub fn condemn(&mut self, slot: usize, kept: usize) {
        self.start_thinning();
        self.thinning.has_condemned = true;
        let own = &mut self.thinning.all[slot * self.pools.len()..][..self.pools.len()];
        let pools = (0..self.pools.len()).filter(|&pool| self.programs.pools[pool].thins);
        let live = |pool: usize| self.pools[pool].live[slot];
        let alive: u64 = pools.clone().map(|pool| u64::from(live(pool))).sum();
        let mut excess = alive - kept as u64;
        for pool in pools.clone() {
            own[pool].count = (u64::from(live(pool)) * (alive - kept as u64) / alive) as u32;
            excess -= u64::from(own[pool].count);
        }
        for _ in 0..excess {
            let largest = pools.clone().max_by_key(|&pool| live(pool) - own[pool].count);
            largest.into_iter().for_each(|pool| own[pool].count += 1);
        }
    }

    /// Takes the condemned away, evenly from young and old.
    pub fn remove_condemned(&mut self, simd: Simd) {
        if !std::mem::take(&mut self.thinning.has_condemned) {
            return;
        }
        let pools = self.pools.len();
        for (index, pool) in self.pools.iter_mut().enumerate() {
            let all = &mut self.thinning.all[index..];
            if all.iter().step_by(pools).all(|own| own.count == 0) {
                continue;
            }
            for page in &mut pool.pages {
                let mut going = LaneSet::default();
                for (lane, &slot) in page.owners().iter().enumerate() {
                    let (own, live) = (&mut all[slot as usize * pools], pool.live[slot as usize]);
                    own.error += own.count;
                    if own.error >= live {
                        own.error -= live;
                        going.insert(lane);
                    }
                }
                page.remove(simd, &going);
            }
            for (slot, (own, live)) in (0..).zip(all.iter_mut().step_by(pools).zip(&mut pool.live)) {
                let gone = std::mem::take(&mut own.count);
                if gone > 0 {
                    own.density = (own.density * (*live - gone).max(1) as f32 / *live as f32).max(1e-6);
                    *live -= gone;
                    pool.len -= gone as usize;
                    self.counters.alive -= gone as usize;
                    self.emptied.extend((*live == 0).then_some(slot));
                }
            }
            pool.tidy();
        }
        self.revision += 1;
    }
}

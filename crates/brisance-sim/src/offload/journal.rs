//! What an effect tells the device as it ticks.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use brisance_kernel::Interval;
use glam::Vec3;

use super::{REQUEST_CAPTURES, Uniforms};
use crate::compile::program::Programs;
use crate::runtime::{Instances, System};

/// Something for the device to do. Ranges are of [`Journal::words`].
#[derive(Clone, Debug)]
pub enum Order {
    /// Tables must now hold so many instances, with so many rows each. All rows are sent again.
    Slots { slots: usize, rows: usize },
    /// New values for a row, from a slot on.
    Row { row: usize, first_slot: usize, words: Range<usize> },
    /// A word for each slot, which is not 0 if its particles are to go.
    Kill(Range<usize>),
    /// For each slot, three floats to subtract from its positions.
    Shift(Range<usize>),
    /// A tick starts, with this many instances in use.
    Tick { uniforms: Uniforms, instances: usize },
    /// A pool moves to the device: its columns, one after another, and how many particles each slot has.
    Adopt { pool: usize, columns: Range<usize>, live: Range<usize> },
    /// The most that one of the device's particles asks of an emitter in this tick, if that has a bound.
    Brood { emitter: usize, most: Option<u32> },
    /// Every pool on the device takes its update, in the general form or the plain one.
    Update { general: bool },
    /// Requests from the CPU's particles, for at most so many births.
    Feed { generation: usize, emitter: usize, requests: Range<usize>, births: u64 },
    /// The tick's requests are carried out, and it ends.
    Bear,
}

/// Orders that the device has not been given yet.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub orders: Vec<Order>,
    pub words: Vec<u32>,
}

impl Journal {
    fn write(&mut self, write: impl FnOnce(&mut Vec<u32>)) -> Range<usize> {
        let start = self.words.len();
        write(&mut self.words);
        start..self.words.len()
    }
}

/// Tells one stay on a device from any other. A copy is another.
#[derive(Debug)]
pub(super) struct Identity(pub u64);

impl Default for Identity {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The CPU's side of an effect that has pools on a device.
#[derive(Clone, Debug, Default)]
pub struct Remote {
    pub(super) identity: Identity,
    /// For each pool, whether it is there, and its particles at the last report.
    pub resident: Vec<bool>,
    pub alive: Vec<usize>,
    pub(super) journal: Journal,
    /// How many journals have been taken.
    pub(super) taken: u64,
    /// For each slot that may have particles there, the number of the last journal that sent it any. Otherwise 0.
    pub(super) fed_in: Vec<u64>,
    /// The rows as the device has them.
    sent: Vec<Vec<[u32; 4]>>,
    /// For each pool, its columns' ranges at the last report that measured them.
    pub ranges: Vec<Vec<Interval>>,
    /// Whether the next report should measure them.
    pub wants_bounds: bool,
    scratch: Vec<Interval>,
}

impl Remote {
    fn new(pools: usize) -> Self {
        Self {
            resident: vec![false; pools],
            alive: vec![0; pools],
            ranges: vec![Vec::new(); pools],
            ..Self::default()
        }
    }

    fn make_room(&mut self, instances: &Instances) {
        if self.fed_in.len() < instances.slots.len() {
            self.fed_in.resize(instances.slots.len().next_power_of_two().max(64), 0);
            self.sent = vec![Vec::new(); instances.rows.len()];
            self.journal.orders.push(Order::Slots { slots: self.fed_in.len(), rows: self.sent.len() });
        }
    }

    /// Sends what has changed of the rows that the device's kernels read.
    fn send_rows(&mut self, programs: &Programs, instances: &Instances, general: bool) {
        let pools = programs.pools.iter().zip(&self.resident).filter(|(_, resident)| **resident);
        let updates = pools.map(|(pool, _)| if general { &pool.general_update } else { &pool.update });
        let births = programs.emitters.iter().filter(|emitter| self.resident[emitter.pool]);
        let steps = updates.chain(births.map(|emitter| &emitter.birth));
        for (row, (values, sent)) in instances.rows.iter().zip(&mut self.sent).enumerate() {
            if !steps.clone().any(|step| step.program.rows.iter().any(|input| input.row == row))
                || values == sent
            {
                continue;
            }
            let differs = |&slot: &usize| sent.get(slot) != Some(&values[slot]);
            let first_slot = (0..values.len()).find(differs).unwrap_or(0);
            let changed = first_slot..(0..values.len()).rfind(differs).map_or(0, |last| last + 1);
            sent.resize(values.len(), [0; 4]);
            sent[changed.clone()].copy_from_slice(&values[changed.clone()]);
            let words = self.journal.write(|words| words.extend_from_slice(values[changed].as_flattened()));
            self.journal.orders.push(Order::Row { row, first_slot, words });
        }
    }

    fn send_broods(&mut self, programs: &Programs, instances: &Instances) {
        for (emitter, own) in programs.emitters.iter().enumerate() {
            if let Some(brood) = own.brood.as_ref().filter(|_| self.resident[own.source]) {
                let most = brood.most(|row, component| instances.range(row)[component], &mut self.scratch);
                self.journal.orders.push(Order::Brood { emitter, most });
            }
        }
    }

    /// Removes the particles of instances that have been killed.
    pub fn kill(&mut self, instances: &Instances) {
        let is_killed = |slot: usize, fed_in: u64| fed_in != 0 && !instances.slots[slot].alive;
        if self.fed_in.iter().enumerate().any(|(slot, &fed_in)| is_killed(slot, fed_in)) {
            let words = self.journal.write(|words| {
                for (slot, fed_in) in self.fed_in.iter_mut().enumerate() {
                    let killed = is_killed(slot, *fed_in);
                    words.push(killed.into());
                    *fed_in = if killed { 0 } else { *fed_in };
                }
            });
            self.journal.orders.push(Order::Kill(words));
        }
    }

    pub fn shift(&mut self, shifts: &[Vec3]) {
        let bits = shifts.iter().flat_map(|shift| shift.to_array().map(f32::to_bits));
        let words = self.journal.write(|words| words.extend(bits));
        self.journal.orders.push(Order::Shift(words));
    }
}

/// An unread journal of this many bytes means that the host has stopped stepping its simulator.
const ABANDONED_AT: usize = 1 << 30;

impl System {
    /// Whether an instance may have particles on the GPU.
    #[inline]
    pub fn is_remote(&self, slot: usize) -> bool {
        self.remote.as_ref().is_some_and(|remote| remote.fed_in.get(slot).is_some_and(|&fed_in| fed_in != 0))
    }

    #[inline]
    pub fn is_resident(&self, pool: usize) -> bool {
        self.remote.as_ref().is_some_and(|remote| remote.resident[pool])
    }

    /// The number of its stay on the GPU, while it has one.
    pub fn stay(&self) -> Option<u64> {
        self.remote.as_ref().map(|remote| remote.identity.0)
    }

    /// The particles on the GPU, at its last report.
    pub fn remote_alive(&self) -> usize {
        self.remote.as_ref().map_or(0, |remote| remote.alive.iter().sum())
    }

    /// Forgets the particles on the GPU. Their layers carry on here.
    pub fn leave_gpu(&mut self) {
        if let Some(remote) = self.remote.take() {
            self.emptied
                .extend((0..).zip(remote.fed_in).filter(|(_, fed_in)| *fed_in != 0).map(|(slot, _)| slot));
            self.revision += 1;
        }
    }

    /// Starts a tick on the device, whose buffers hold `most_words`, with the pools that should be there.
    pub(crate) fn update_gpu(&mut self, most_words: u64, general: bool) {
        let is_abandoned = |Journal { orders, words }: &Journal| {
            size_of_val(&orders[..]) + size_of_val(&words[..]) > ABANDONED_AT
        };
        if self.remote.as_ref().is_some_and(|remote| is_abandoned(&remote.journal)) {
            self.leave_gpu();
        }
        self.start_gpu_tick();
        self.move_pools(most_words);
        if let Some(remote) = &mut self.remote {
            remote.send_rows(&self.programs, &self.instances, general);
            remote.journal.orders.push(Order::Update { general });
        }
    }

    /// Moves the pools that this tick's requests will make large.
    pub(crate) fn move_growing_pools(&mut self, most_words: u64) {
        let moved = self.move_pools(most_words);
        if let Some(remote) = &mut self.remote {
            if moved {
                remote.send_rows(&self.programs, &self.instances, false);
            }
            remote.send_broods(&self.programs, &self.instances);
        }
    }

    pub(crate) fn end_gpu_tick(&mut self) {
        if let Some(remote) = &mut self.remote {
            remote.journal.orders.push(Order::Bear);
        }
    }

    fn start_gpu_tick(&mut self) {
        if let Some(remote) = &mut self.remote {
            remote.make_room(&self.instances);
            let (uniforms, instances) = (self.instances.uniforms, self.instances.used.len());
            remote.journal.orders.push(Order::Tick { uniforms, instances });
        }
    }

    /// Returns whether any moved.
    fn move_pools(&mut self, most_words: u64) -> bool {
        let mut moved = false;
        for pool in 0..self.pools.len() {
            if self.is_resident(pool) {
                continue;
            }
            let own = self.programs.emitters.iter().enumerate().filter(|(_, emitter)| emitter.pool == pool);
            let asked =
                own.map(|(emitter, _)| self.programs.births(emitter, &self.requests.waiting[emitter]));
            let load = self.pools[pool].len as u64 + asked.sum::<u64>();
            if self.placing.wants_gpu(&self.programs, pool, load, most_words) {
                self.move_pool(pool);
                moved = true;
            }
        }
        moved
    }

    fn move_pool(&mut self, pool: usize) {
        if self.remote.is_none() {
            self.remote = Some(Box::new(Remote::new(self.pools.len())));
            self.start_gpu_tick();
        }
        let Some(remote) = &mut self.remote else { return };
        for index in self.placing.take_along(&self.programs, pool, &mut remote.resident) {
            let pool = self.pools[index].take();
            let columns = remote.journal.write(|words| {
                for column in 0..pool.columns {
                    pool.pages
                        .iter()
                        .for_each(|page| words.extend_from_slice(&page.columns[column][..page.len]));
                }
            });
            let live = remote.journal.write(|words| words.extend(&pool.live));
            for (fed_in, _) in remote.fed_in.iter_mut().zip(&pool.live).filter(|(_, live)| **live > 0) {
                *fed_in = remote.taken + 1;
            }
            self.counters.alive -= pool.len;
            remote.alive[index] = pool.len;
            remote.journal.orders.push(Order::Adopt { pool: index, columns, live });
        }
    }

    /// Sends off this generation's requests for pools on the device.
    pub(crate) fn feed_gpu(&mut self, generation: usize) {
        let Some(remote) = &mut self.remote else { return };
        for (emitter, (own, requests)) in
            self.programs.emitters.iter().zip(&mut self.requests.current).enumerate()
        {
            if remote.resident[own.pool] && !requests.is_empty() {
                for &slot in requests.iter().step_by(REQUEST_CAPTURES + own.captures) {
                    remote.fed_in[slot as usize] = remote.taken + 1;
                }
                let births = self.programs.births(emitter, requests);
                let requests = remote.journal.write(|words| words.append(requests));
                remote.journal.orders.push(Order::Feed { generation, emitter, requests, births });
            }
        }
    }
}

impl Programs {
    /// The most particles that one instance can have in a pool.
    pub fn most_alive(&self, pool: usize) -> u32 {
        let pool = &self.pools[pool];
        let budget = pool.budget.filter(|_| !pool.carrier).map(|budget| self.budgets[budget].budget.limit);
        pool.capacity.min(budget.unwrap_or(u32::MAX))
    }

    /// The most births that an emitter's requests can lead to.
    fn births(&self, emitter: usize, requests: &[u32]) -> u64 {
        let (emitter, counts) = (&self.emitters[emitter], requests.iter().skip(1));
        let most = self.most_alive(emitter.pool);
        counts.step_by(REQUEST_CAPTURES + emitter.captures).map(|&count| u64::from(count.min(most))).sum()
    }
}

//! Requests for births: cutting them to fit, and carrying them out.

use std::ops::Range;

use brisance_effect::Share;
use brisance_kernel::{BLOCK, Lanes};

use super::instances::Instances;
use super::pool::Pool;
use super::system::{System, Update};
use super::workers::Worker;
use crate::compile::ROOT;
use crate::compile::program::{BudgetPrograms, OWNER, Programs, StepProgram};
use crate::limits::GENERATIONS;
use crate::offload::REQUEST_CAPTURES as CAPTURES;

pub(super) const SLOT: usize = 0;
pub(super) const COUNT: usize = 1;

/// Most requests are for no more. Writing that many lanes, and letting the next request overwrite the excess,
/// is several times quicker than a loop whose length cannot be predicted.
const FEW_BIRTHS: usize = 4;

#[derive(Clone, Debug)]
pub struct Requests {
    /// The slots of instances that have not ticked yet, and so have no root particle.
    pub roots: Vec<u32>,
    /// For each emitter, those of the next generation.
    pub waiting: Vec<Vec<u32>>,
    /// For each emitter, those of the generation being born.
    pub current: Vec<Vec<u32>>,
    /// For each slot, the births asked of the budget being shared. All 0 between uses.
    asked: Vec<u64>,
}

impl Requests {
    pub fn new(programs: &Programs) -> Self {
        let lists = vec![Vec::new(); programs.emitters.len()];
        Self { roots: Vec::new(), waiting: lists.clone(), current: lists, asked: Vec::new() }
    }
}

impl BudgetPrograms {
    fn free(&self, pools: &[Pool], slot: usize) -> u32 {
        self.users.iter().fold(self.budget.limit, |free, &pool| free.saturating_sub(pools[pool].live[slot]))
    }
}

impl System {
    pub(super) fn bear_roots(&mut self, worker: &mut Worker) {
        if !self.requests.roots.is_empty() {
            let step = &self.programs.root_birth;
            let mut nursery = Nursery::new(
                self.requests.roots.len(),
                worker,
                step,
                &self.instances,
                &mut self.pools[ROOT],
                &mut [],
            );
            let started = |slot: &mut u32| self.instances.slots[*slot as usize].clock.ticks > 0;
            self.requests.roots.extract_if(.., started).for_each(|slot| nursery.add(&[slot, 1], CAPTURES));
            nursery.run();
        }
    }

    /// Carries out this tick's requests, then those that the newborns make, and so on.
    pub(super) fn bear_generations(&mut self, update: &mut Update) {
        let worker = &mut update.workers.all[0];
        for generation in 0.. {
            if self.requests.waiting.iter().all(Vec::is_empty) {
                break;
            }
            // Moving the requests, not the lists, lets each list keep the room that it has grown.
            let Requests { current, waiting, .. } = &mut self.requests;
            current.iter_mut().zip(waiting).for_each(|(current, waiting)| current.append(waiting));
            if let Some(quality) = update.quality {
                self.thin(quality);
            }
            self.feed_gpu(generation);
            self.share_budgets();
            for emitter in 0..self.programs.emitters.len() {
                if !self.requests.current[emitter].is_empty() {
                    let (pool, before) = (self.programs.emitters[emitter].pool, self.counters.alive);
                    self.grant(emitter, if generation < GENERATIONS { update.most_alive } else { 0 });
                    let granted = self.counters.alive - before;
                    self.bear(emitter, granted, worker);
                    update.sink.hear(self, pool, granted, worker);
                }
            }
        }
    }

    /// Scales down the requests on each proportional budget, for the instances that ask for too much.
    fn share_budgets(&mut self) {
        let Requests { current, asked, .. } = &mut self.requests;
        asked.resize(self.instances.slots.len(), 0);
        for budget in self.programs.budgets.iter().filter(|budget| budget.budget.share == Share::Proportional)
        {
            macro_rules! each_request {
                (|$request:ident, $slot:ident| $body:expr) => {
                    for &emitter in &budget.emitters {
                        for $request in current[emitter]
                            .chunks_exact_mut(CAPTURES + self.programs.emitters[emitter].captures)
                        {
                            let $slot = $request[SLOT] as usize;
                            $body;
                        }
                    }
                };
            }
            each_request!(|request, slot| asked[slot] += u64::from(request[COUNT]));
            each_request!(|request, slot| {
                let free = budget.free(&self.pools, slot);
                if asked[slot] > u64::from(free) {
                    let share = ((request[COUNT] as f32 * (free as f32 / asked[slot] as f32)) as u32)
                        .min(request[COUNT]);
                    self.counters.dropped += u64::from(std::mem::replace(&mut request[COUNT], share) - share);
                }
            });
            each_request!(|request, slot| asked[slot] = 0);
        }
    }

    /// Cuts an emitter's requests, first come first served, and counts the births that are left.
    fn grant(&mut self, emitter: usize, most_alive: usize) {
        let (pool, captures) =
            (self.programs.emitters[emitter].pool, self.programs.emitters[emitter].captures);
        let limits = &self.programs.pools[pool];
        let budget = limits.budget.map(|budget| &self.programs.budgets[budget]);
        for request in self.requests.current[emitter].chunks_exact_mut(CAPTURES + captures) {
            let (slot, asked) = (request[SLOT] as usize, request[COUNT]);
            let in_budget = budget.map_or(asked, |budget| asked.min(budget.free(&self.pools, slot)));
            let live = &mut self.pools[pool].live[slot];
            let granted = (in_budget.min(limits.capacity - *live) as usize)
                .min(most_alive.saturating_sub(self.counters.alive));
            request[COUNT] = granted as u32;
            *live += granted as u32;
            self.counters.alive += granted;
            self.counters.born += granted as u64;
            self.counters.dropped += u64::from(asked) - granted as u64;
        }
    }

    fn bear(&mut self, emitter: usize, granted: usize, worker: &mut Worker) {
        let (programs, Requests { current, waiting, .. }) =
            (&self.programs.emitters[emitter], &mut self.requests);
        let pool = &mut self.pools[programs.pool];
        let mut nursery = Nursery::new(granted, worker, &programs.birth, &self.instances, pool, waiting);
        nursery.add(&current[emitter], CAPTURES + programs.captures);
        nursery.run();
        current[emitter].clear();
    }
}

/// Lays requests out as lanes, and runs the birth kernel on each full block.
struct Nursery<'a> {
    worker: &'a mut Worker,
    step: &'a StepProgram,
    instances: &'a Instances,
    pool: &'a mut Pool,
    /// Where the newborns' own requests go.
    waiting: &'a mut [Vec<u32>],
    len: usize,
}

impl<'a> Nursery<'a> {
    /// It will bear at most `most` particles.
    fn new(
        most: usize,
        worker: &'a mut Worker,
        step: &'a StepProgram,
        instances: &'a Instances,
        pool: &'a mut Pool,
        waiting: &'a mut [Vec<u32>],
    ) -> Self {
        worker.start_on(&step.program, None);
        worker.prepare(&step.program, instances, &instances.uniforms, most);
        if worker.nursery.len() < pool.columns {
            worker.nursery.resize(pool.columns, Lanes::default());
        }
        Self { worker, step, instances, pool, waiting, len: 0 }
    }

    /// Takes requests of so many words each.
    fn add(&mut self, mut requests: &[u32], words: usize) {
        // How many of the first request's births have been laid out.
        let mut born = 0;
        while !requests.is_empty() {
            let (owners, mut len) = (&mut self.worker.nursery[OWNER], self.len);
            let inputs = &mut self.worker.machine.registers_mut()[self.step.birth_inputs..][..words];
            while let Some((request, later)) = requests.split_at_checked(words)
                && len < BLOCK
            {
                let count = ((request[COUNT] - born) as usize).min(BLOCK - len);
                match count {
                    ..=FEW_BIRTHS if len <= BLOCK - FEW_BIRTHS => {
                        lay_out(request, born, len..len + FEW_BIRTHS, owners, inputs)
                    }
                    _ => lay_out(request, born, len..len + count, owners, inputs),
                }
                (len, born) = (len + count, born + count as u32);
                if born == request[COUNT] {
                    (requests, born) = (later, 0);
                }
            }
            self.len = len;
            if len == BLOCK {
                self.run();
            }
        }
    }

    /// Bears the lanes that have been laid out.
    fn run(&mut self) {
        if self.len == 0 {
            return;
        }
        let (mut nursery, len) = (std::mem::take(&mut self.worker.nursery), std::mem::take(&mut self.len));
        self.worker.fetch(self.instances, &nursery[OWNER], len);
        let machine = &mut self.worker.machine;
        machine.run_in_place(&self.step.program.kernel, &mut nursery, len);
        for output in &self.step.requests {
            output.collect(machine, &nursery, len, &mut self.waiting[output.emitter]);
        }
        self.pool.append(&nursery, len);
        self.worker.nursery = nursery;
    }
}

/// Fills lanes with the births of a request from number `first` on.
#[inline(always)]
fn lay_out(request: &[u32], first: u32, lanes: Range<usize>, owners: &mut Lanes, inputs: &mut [Lanes]) {
    owners[lanes.clone()].fill(request[SLOT]);
    inputs[0][lanes.clone()].iter_mut().zip(first..).for_each(|(lane, index)| *lane = index);
    let shared = inputs[1..].iter_mut().zip(&request[COUNT..]);
    shared.for_each(|(register, &value)| register[lanes.clone()].fill(value));
}

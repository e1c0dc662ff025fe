//! One tick: a pass over each pool, then the births that it asked for.

use brisance_kernel::{BLOCK, LaneSet, Lanes, Machine, Place, fetch};

use super::instances::Instances;
use super::pool::Page;
use super::system::{System, Update};
use super::workers::{Job, Worker};
use crate::compile::ROOT;
use crate::compile::program::{DIED, OWNER, RequestOutput, StepProgram};
use crate::language::Row;
use crate::offload::REQUEST_CAPTURES;

/// When so few instances tick, copying their particles out and back beats running over all of them.
const SPARSE_BELOW_ONE_IN: usize = 6;

impl Job for &mut [Page] {
    fn pages(&self) -> usize {
        self.len()
    }

    fn split(self, pages: usize) -> (Self, Self) {
        self.split_at_mut(pages)
    }
}

impl System {
    /// `ticking` is how many of the instances take this tick.
    pub(super) fn tick(&mut self, ticking: usize, update: &mut Update) {
        let workers = &mut *update.workers;
        self.step_state(&mut workers.all[0]);
        self.bear_roots(&mut workers.all[0]);
        let sparse = ticking * SPARSE_BELOW_ONE_IN < self.instances.used.len();
        let plain = self.instances.scaled == 0 && (sparse || ticking == self.instances.used.len());
        if let Some(most_words) = update.gpu {
            self.update_gpu(most_words, self.instances.scaled > 0 || ticking < self.instances.used.len());
        }
        let update_pages = if sparse { update_ticking_lanes } else { update_whole_pages };
        for (index, (pool, programs)) in self.pools.iter_mut().zip(&self.programs.pools).enumerate() {
            if pool.len == 0 {
                continue;
            }
            let step = if plain { &programs.update } else { &programs.general_update };
            if let Some(cast) = &programs.cast {
                update.rays.cast(cast, pool, &self.instances, &mut workers.all[0], update.caster);
            }
            let (instances, before) = (&self.instances, pool.len);
            for worker in
                workers.run(&mut pool.pages[..], |worker, pages| update_pages(worker, step, instances, pages))
            {
                pool.len -= worker.deaths.len();
                for slot in worker.deaths.drain(..) {
                    pool.live[slot as usize] -= 1;
                    if pool.live[slot as usize] == 0 {
                        self.emptied.push(slot);
                    }
                }
                for (output, found) in step.requests.iter().zip(&mut worker.requests) {
                    self.requests.waiting[output.emitter].append(found);
                }
            }
            if pool.len < before {
                self.counters.alive -= if index == ROOT { 0 } else { before - pool.len };
                pool.tidy();
            }
        }
        if let Some(most_words) = update.gpu {
            self.move_growing_pools(most_words);
        }
        self.bear_generations(update);
        self.end_gpu_tick();
    }

    /// Runs the effect's `each_tick` for every instance that is ticking.
    fn step_state(&mut self, worker: &mut Worker) {
        let Some(program) = &self.programs.each_tick else { return };
        let instances = &mut self.instances;
        let (first, mut owners) = (Row::Param(self.programs.params.len()).index(), [Lanes::default()]);
        worker.prepare(program, instances, &instances.uniforms, instances.used.len());
        for slots in instances.used.chunks(BLOCK) {
            owners[OWNER][..slots.len()].copy_from_slice(slots);
            let outputs = worker.read(program, instances, &owners, slots.len()).as_chunks::<4>().0;
            let (fixed, state) = instances.rows.split_at_mut(first);
            for (lane, slot) in slots.iter().map(|&slot| slot as usize).enumerate() {
                if fixed[Row::Clock.index()][slot][0] != 0 {
                    state[..self.programs.state.len()]
                        .iter_mut()
                        .zip(outputs)
                        .for_each(|(row, output)| row[slot] = output.each_ref().map(|lanes| lanes[lane]));
                }
            }
        }
    }
}

fn update_whole_pages(
    worker: &mut Worker,
    step: &StepProgram,
    instances: &Instances,
    mut pages: &mut [Page],
) {
    worker.start_on(&step.program, pages.first());
    worker.prepare(&step.program, instances, &instances.uniforms, pages.iter().map(|page| page.len).sum());
    let mut died = LaneSet::default();
    while let [page, later @ ..] = pages {
        // A death moves every column, and neighbouring pages are of much the same age.
        match later.first() {
            Some(next) if died.is_empty() => worker.expect(&step.program, next),
            Some(next) => worker.expect_whole(next),
            None => {}
        }
        died = update_block(worker, step, instances, &mut page.columns, page.len);
        if !died.is_empty() {
            page.remove(worker.machine.simd(), &died);
        }
        pages = later;
    }
}

/// Takes as many pages at a time as have a block of ticking lanes between them.
fn update_ticking_lanes(
    worker: &mut Worker,
    step: &StepProgram,
    instances: &Instances,
    mut pages: &mut [Page],
) {
    worker.prepare(&step.program, instances, &instances.uniforms, pages.iter().map(|page| page.len).sum());
    let (mut block, mut chosen) = (std::mem::take(&mut worker.nursery), std::mem::take(&mut worker.chosen));
    let (simd, clocks, mut clock) =
        (worker.machine.simd(), &instances.rows[Row::Clock.index()], [Lanes::default(); 4]);
    block.resize(block.len().max(pages.first().map_or(0, |page| page.columns.len())), Lanes::default());
    while !pages.is_empty() {
        let mut len = 0;
        for (index, page) in pages.iter().enumerate() {
            pages.get(index + 1).inspect(|next| fetch(next.owners()));
            simd.gather(clocks, &page.columns[OWNER], page.len, &mut clock);
            let ticking = simd.nonzero(&clock[0], page.len);
            if len + ticking.len() > BLOCK {
                break;
            }
            for lane in ticking.iter() {
                block.iter_mut().zip(&*page.columns).for_each(|(to, from)| to[len] = from[lane]);
                len += 1;
            }
            chosen.push(ticking);
        }
        let (done, later) = pages.split_at_mut(chosen.len());
        let (mut deaths, mut from) =
            (update_block(worker, step, instances, &mut block, len).iter().peekable(), 0);
        for (page, ticking) in done.iter_mut().zip(chosen.drain(..)) {
            let mut died = LaneSet::default();
            for lane in ticking.iter() {
                page.columns.iter_mut().zip(&block).for_each(|(to, updated)| to[lane] = updated[from]);
                if deaths.next_if_eq(&from).is_some() {
                    died.insert(lane);
                }
                from += 1;
            }
            page.remove(simd, &died);
        }
        pages = later;
    }
    (worker.nursery, worker.chosen) = (block, chosen);
}

/// Notes the requests and the deaths of the first `len` lanes, and returns those that died.
fn update_block(
    worker: &mut Worker,
    step: &StepProgram,
    instances: &Instances,
    columns: &mut [Lanes],
    len: usize,
) -> LaneSet {
    worker.fetch(instances, &columns[OWNER], len);
    let Worker { machine, requests, deaths, .. } = worker;
    machine.run_in_place(&step.program.kernel, columns, len);
    if requests.len() < step.requests.len() {
        requests.resize_with(step.requests.len(), Vec::new);
    }
    for (output, found) in step.requests.iter().zip(requests) {
        output.collect(machine, columns, len, found);
    }
    let died = machine.simd().nonzero(&machine.registers()[DIED], len);
    let owners = &columns[OWNER];
    died.iter().for_each(|lane| deaths.push(owners[lane]));
    died
}

impl RequestOutput {
    /// Adds the request of each lane that asks for births.
    pub(super) fn collect(&self, machine: &Machine, columns: &[Lanes], len: usize, requests: &mut Vec<u32>) {
        let registers = machine.registers();
        let asking = machine.simd().nonzero(&registers[self.asked], len);
        if asking.is_empty() {
            return;
        }
        let mut lanes = [0; BLOCK];
        let count = lanes.iter_mut().zip(asking.iter()).map(|(listed, lane)| *listed = lane as u8).count();
        let (start, stride) = (requests.len(), REQUEST_CAPTURES + self.captures.len());
        requests.resize(start + count * stride, 0);
        let captures = self.captures.iter().map(|place| match *place {
            Place::Column(column) => &columns[column],
            Place::Register(register) | Place::Uniform(register) => &registers[register],
        });
        for (word, from) in [&columns[OWNER], &registers[self.asked]].into_iter().chain(captures).enumerate()
        {
            let (words, mut at) = (&mut requests[start..], word);
            for &lane in &lanes[..count] {
                words[at] = from[usize::from(lane)];
                at += stride;
            }
        }
    }
}

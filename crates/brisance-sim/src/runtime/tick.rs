//! One tick: a pass over each pool, then the births that it asked for.

use brisance_kernel::{BLOCK, Lanes, Machine};

use super::instances::Instances;
use super::pool::Page;
use super::system::{System, Update};
use super::workers::{Job, Worker};
use crate::compile::ROOT;
use crate::compile::program::{DIED, OWNER, RequestOutput, StepProgram};
use crate::language::Row;

impl Job for &mut [Page] {
    fn pages(&self) -> usize {
        self.len()
    }

    fn split(self, pages: usize) -> (Self, Self) {
        self.split_at_mut(pages)
    }
}

impl System {
    /// `everyone` says that no instance sits this tick out.
    pub(super) fn tick(&mut self, everyone: bool, update: &mut Update) {
        let workers = &mut *update.workers;
        self.step_state(&mut workers.all[0]);
        self.bear_roots(&mut workers.all[0]);
        for (index, (pool, programs)) in self.pools.iter_mut().zip(&self.programs.pools).enumerate() {
            if pool.len == 0 {
                continue;
            }
            let step = if everyone { &programs.update } else { &programs.partial_update };
            if let Some(cast) = &programs.cast {
                update.rays.cast(cast, pool, &self.instances, &mut workers.all[0], update.caster);
            }
            let (instances, before) = (&self.instances, pool.len);
            for worker in workers.run(&mut pool.pages[..], |worker, pages| {
                update_pages(worker, step, instances, everyone, pages)
            }) {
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
        self.bear_generations(update);
    }

    /// Runs the effect's `each_tick` for every instance that is ticking.
    fn step_state(&mut self, worker: &mut Worker) {
        let Some(program) = &self.programs.each_tick else { return };
        let Instances { used, rows, uniforms, .. } = &mut self.instances;
        let (first, mut owners) = (Row::Param(self.programs.params.len()).index(), [Lanes::default()]);
        worker.prepare(program, uniforms);
        for slots in used.chunks(BLOCK) {
            owners[OWNER][..slots.len()].copy_from_slice(slots);
            let outputs = worker.read(program, rows, &owners, slots.len()).as_chunks::<4>().0;
            let (fixed, state) = rows.split_at_mut(first);
            for (lane, slot) in slots.iter().map(|&slot| slot as usize).enumerate() {
                if fixed[Row::Clock.index()][slot][0] != 0 {
                    state
                        .iter_mut()
                        .zip(outputs)
                        .for_each(|(row, output)| row[slot] = output.each_ref().map(|lanes| lanes[lane]));
                }
            }
        }
    }
}

fn update_pages(
    worker: &mut Worker,
    step: &StepProgram,
    instances: &Instances,
    everyone: bool,
    mut pages: &mut [Page],
) {
    worker.prepare(&step.program, &instances.uniforms);
    let (rows, clocks) = (&instances.rows, &instances.rows[Row::Clock.index()]);
    if worker.requests.len() < step.requests.len() {
        worker.requests.resize_with(step.requests.len(), Vec::new);
    }
    let (simd, machine) = (worker.machine.simd(), &mut worker.machine);
    while let [page, later @ ..] = pages {
        if !everyone && page.owners().iter().all(|&slot| clocks[slot as usize][0] == 0) {
            pages = later;
            continue;
        }
        machine.expect(later.first().map_or(&[][..], |next| &next.columns), &[(); 0]);
        step.program.fetch(machine, rows, &page.columns[OWNER], page.len);
        machine.run_in_place(&step.program.kernel, &mut page.columns, page.len);
        for (output, found) in step.requests.iter().zip(&mut worker.requests) {
            output.collect(machine, page.owners(), found);
        }
        let died = simd.nonzero(&machine.registers()[DIED], page.len);
        if !died.is_empty() {
            let before = worker.deaths.len();
            worker.deaths.extend(died.iter().map(|lane| page.columns[OWNER][lane]));
            simd.remove(&mut page.columns, page.len, &died);
            page.len -= worker.deaths.len() - before;
        }
        pages = later;
    }
}

impl RequestOutput {
    /// Adds the request of each lane that asks for births.
    pub(super) fn collect(&self, machine: &Machine, owners: &[u32], requests: &mut Vec<u32>) {
        let registers = &machine.registers()[self.registers.clone()];
        for lane in machine.simd().nonzero(&registers[0], owners.len()).iter() {
            requests.push(owners[lane]);
            requests.extend(registers.iter().map(|register| register[lane]));
        }
    }
}

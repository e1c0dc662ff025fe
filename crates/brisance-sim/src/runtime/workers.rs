//! Working memory, and the sharing of pages among threads.

use brisance_kernel::{BLOCK, LaneSet, Lanes, Machine, Simd, StandardFloats};
use bytemuck::cast;
use glam::Vec3;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::instances::Instances;
use super::pool::Page;
use crate::compile::program::{OWNER, Program, RowInput};

/// Fewer pages than this are done sooner than another thread wakes.
const PAGES_WORTH_A_THREAD: usize = 48;

/// Fewer stay in the cache from one pass to the next, where fetching them ahead only costs time.
const PARTICLES_WORTH_FETCHING: usize = 30_000;

/// One thread's memory.
#[derive(Debug)]
pub struct Worker {
    pub machine: Machine,
    /// Whether the world outgrows the nearer caches.
    pub fetches_ahead: bool,
    /// Those of the prepared program's rows that must be fetched for each block.
    varying: Vec<RowInput>,
    /// The instance of each particle that died in a pass.
    pub deaths: Vec<u32>,
    /// For each emitter that a pool carries, the requests of a pass: instance, count and captures.
    pub requests: Vec<Vec<u32>>,
    /// The columns of particles outside their pool: newborns, or the few that take a tick.
    pub nursery: Vec<Lanes>,
    /// For each page that those few came from, their lanes.
    pub chosen: Vec<LaneSet>,
}

impl Worker {
    pub fn new(simd: Simd) -> Self {
        Self {
            machine: Machine::new(simd),
            fetches_ahead: false,
            varying: Vec::new(),
            deaths: Vec::new(),
            requests: Vec::new(),
            nursery: Vec::new(),
            chosen: Vec::new(),
        }
    }

    /// Readies a program for a pass over at most `particles`.
    ///
    /// A row that is the same for all instances, as most are, is set once instead of being fetched for each block.
    pub fn prepare(&mut self, program: &Program, instances: &Instances, uniforms: &[u32], particles: usize) {
        const PARTICLES_WORTH_A_COMPARISON: usize = 8;
        self.machine.reserve(program.registers);
        self.machine.prepare(&program.kernel, |index| uniforms[index]);
        self.varying.clear();
        let (used, lanes) = (&instances.used, particles.min(BLOCK));
        for &input in &program.rows {
            let read = |&slot: &u32| {
                cast::<_, u128>(instances.rows[input.row][slot as usize]) & cast::<_, u128>(input.read)
            };
            match used.split_first() {
                Some((first, others))
                    if others.len() * PARTICLES_WORTH_A_COMPARISON <= particles
                        && others.iter().all(|slot| read(slot) == read(first)) =>
                {
                    let values = instances.rows[input.row][*first as usize].into_iter().zip(input.read);
                    for (register, (value, _)) in self.machine.registers_mut()[input.register..]
                        .iter_mut()
                        .zip(values)
                        .filter(|(_, (_, read))| *read != 0)
                    {
                        register[..lanes].fill(value);
                    }
                }
                _ => self.varying.push(input),
            }
        }
    }

    /// Starts fetching a program, and the first page of its pass. Left to the run, they would arrive one line at a time.
    #[inline]
    pub fn start_on(&self, program: &Program, page: Option<&Page>) {
        if self.fetches_ahead {
            let (columns, len) = page.map_or((&[][..], 0), |page| (&page.columns, page.len));
            program.kernel.fetch(columns, len);
        }
    }

    /// Has the next run fetch what the prepared program will need of a page.
    #[inline]
    pub fn expect(&mut self, program: &Program, page: &Page) {
        if self.fetches_ahead {
            if !self.varying.is_empty() {
                self.machine.upcoming.add(page.owners());
            }
            self.machine.expect(&program.kernel, &page.columns, page.len);
        }
    }

    /// Has the next run fetch all of a page.
    #[inline]
    pub fn expect_whole(&mut self, page: &Page) {
        if self.fetches_ahead {
            page.columns.iter().for_each(|column| self.machine.upcoming.add(&column[..page.len]));
        }
    }

    /// Puts the rows of each lane's instance where the prepared program reads them.
    #[inline]
    pub fn fetch(&mut self, instances: &Instances, owners: &Lanes, len: usize) {
        let simd = self.machine.simd();
        for input in &self.varying {
            let registers = self.machine.registers_mut()[input.register..]
                .first_chunk_mut()
                .expect("reserved with the kernel");
            simd.gather(&instances.rows[input.row], owners, len, registers);
        }
    }

    /// Runs the prepared program on columns that it only reads, and returns the registers.
    pub fn read(
        &mut self,
        program: &Program,
        instances: &Instances,
        columns: &[Lanes],
        len: usize,
    ) -> &[Lanes] {
        self.fetch(instances, &columns[OWNER], len);
        self.machine.run(&program.kernel, columns, len);
        self.machine.registers()
    }
}

/// One lane of the first three registers.
#[inline]
pub fn vector_at(registers: &[Lanes], lane: usize) -> Vec3 {
    Vec3::new(registers[0].floats()[lane], registers[1].floats()[lane], registers[2].floats()[lane])
}

/// Work on a run of pages.
pub trait Job: Sized + Send {
    fn pages(&self) -> usize;

    /// The first `pages`, and the rest.
    fn split(self, pages: usize) -> (Self, Self);
}

#[derive(Debug)]
pub struct Workers {
    /// At least one. Earlier ones get earlier pages.
    pub all: Vec<Worker>,
    threads: Option<ThreadPool>,
}

impl Workers {
    /// If the system refuses threads, the caller's does everything; the results are the same.
    pub fn new(threads: usize, simd: Simd) -> Self {
        let builder =
            || ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("brisance-{index}"));
        let threads = (threads > 1).then(builder).and_then(|builder| builder.build().ok());
        let count = threads.as_ref().map_or(1, ThreadPool::current_num_threads);
        Self { all: (0..count).map(|_| Worker::new(simd)).collect(), threads }
    }

    pub fn simd(&self) -> Simd {
        self.all[0].machine.simd()
    }

    /// Tells them how large the world is.
    pub fn expect_population(&mut self, effects: usize, particles: usize) {
        const PARTICLES_AS_LARGE_AS_AN_EFFECT: usize = 500;
        let particles = particles + effects * PARTICLES_AS_LARGE_AS_AN_EFFECT;
        self.all.iter_mut().for_each(|worker| worker.fetches_ahead = particles >= PARTICLES_WORTH_FETCHING);
    }

    /// How many pages to handle at a time when each has results that must be used in order.
    pub fn wave(&self) -> usize {
        if self.threads.is_some() { self.all.len() * PAGES_WORTH_A_THREAD * 2 } else { 1 }
    }

    /// How many would take part in a job of so many pages.
    pub fn sharers(&self, pages: usize) -> usize {
        (pages / PAGES_WORTH_A_THREAD).clamp(1, self.all.len())
    }

    /// Shares a job out, and returns the workers that took part.
    pub fn run<J: Job>(&mut self, job: J, work: impl Fn(&mut Worker, J) + Sync) -> &mut [Worker] {
        let count = self.sharers(job.pages());
        let workers = &mut self.all[..count];
        match &self.threads {
            Some(threads) if count > 1 => threads.install(|| fork(workers, job, &work)),
            _ => work(&mut workers[0], job),
        }
        workers
    }
}

fn fork<J: Job>(workers: &mut [Worker], job: J, work: &(impl Fn(&mut Worker, J) + Sync)) {
    if let [worker] = workers {
        let _floats = StandardFloats::enter();
        return work(worker, job);
    }
    let (count, pages) = (workers.len(), job.pages());
    let (early_workers, late_workers) = workers.split_at_mut(count / 2);
    let (early, late) = job.split(pages * (count / 2) / count);
    rayon::join(|| fork(early_workers, early, work), || fork(late_workers, late, work));
}

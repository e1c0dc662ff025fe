//! Runs one layer's view kernel over its pages, and stores the records.

use brisance_kernel::{BLOCK, Lanes};
use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::layout::Destination;
use super::places::{Places, scatter};
use super::sort::sortable;
use crate::compile::program::{KEY, OWNER, Program};
use crate::language::Uniform;
use crate::runtime::{Instances, Job, Page, Worker};

/// Aligned so that none straddles two cache lines.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Record([u32; 8]);

/// Pages, with room for their records in the same order and, if those will be sorted, for their keys.
pub struct Pages<'a> {
    pub pages: &'a [Page],
    /// How many records each particle has.
    pub each: usize,
    pub records: &'a mut [Record],
    pub keys: Option<&'a mut [u32]>,
}

impl Job for Pages<'_> {
    fn pages(&self) -> usize {
        self.pages.len()
    }

    fn split(self, pages: usize) -> (Self, Self) {
        let ((early, late), each) = (self.pages.split_at(pages), self.each);
        let len = particles(early) * each;
        let (early_records, late_records) = self.records.split_at_mut(len);
        let (early_keys, late_keys) = self.keys.map(|keys| keys.split_at_mut(len)).unzip();
        (
            Self { pages: early, each, records: early_records, keys: early_keys },
            Self { pages: late, each, records: late_records, keys: late_keys },
        )
    }
}

fn particles(pages: &[Page]) -> usize {
    pages.iter().map(|page| page.len).sum()
}

/// Each page with the next. An update goes forwards, so each of the two passes starts on what the other left in the cache.
fn backwards(pages: &[Page]) -> impl Iterator<Item = (&Page, Option<&Page>)> {
    pages.iter().enumerate().rev().map(|(index, page)| (page, pages[..index].last()))
}

/// One layer's view in one frame.
pub struct Pass<'a> {
    pub program: &'a Program,
    pub instances: &'a Instances,
    pub uniforms: &'a [u32; Uniform::COUNT],
}

impl Pass<'_> {
    /// Fills the job's room in order.
    pub fn write(&self, worker: &mut Worker, Pages { pages, each, records, mut keys }: Pages) {
        let (simd, mut end) = (worker.machine.simd(), self.start(worker, pages, pages.last()) * each);
        for (page, next) in backwards(pages) {
            self.approach(worker, page, next);
            let place = end - page.len * each..end;
            end = place.start;
            match &mut records[place.clone()] {
                records if each == 1 => simd.transpose(self.words(worker, page), cast_slice_mut(records)),
                records => self.write_strips(worker, page, each, records),
            }
            // A strip is sorted whole, by its last joint.
            match keys.as_mut().map(|keys| &mut keys[place]) {
                Some(keys) if each == 1 => {
                    keys.iter_mut().zip(last_keys(worker)).for_each(|(key, own)| *key = own)
                }
                Some(keys) => {
                    keys.chunks_exact_mut(each).zip(last_keys(worker)).for_each(|(keys, own)| keys.fill(own))
                }
                None => {}
            }
        }
    }

    /// The same past the cache, for one record a particle and no keys.
    pub fn stream(&self, worker: &mut Worker, Pages { pages, records, .. }: Pages) {
        let records = &mut records[..self.start(worker, pages, pages.last())];
        worker.machine.simd().stream(cast_slice_mut(records), |stream| {
            for (page, next) in backwards(pages) {
                self.approach(worker, page, next);
                stream.transpose(self.words(worker, page), page.len);
            }
        });
    }

    /// Writes each particle's one record at its instance's cursor. The job's room is the whole frame.
    pub fn scatter(
        &self,
        worker: &mut Worker,
        job: Pages,
        destination: &mut Destination,
        places: &mut Places,
    ) {
        let (Pages { pages, records, mut keys, .. }, simd) = (job, worker.machine.simd());
        self.start(worker, pages, pages.first());
        for (index, page) in pages.iter().enumerate() {
            if !places.find(simd, std::slice::from_ref(page), 1, destination, records.len()) {
                continue;
            }
            if worker.fetches_ahead {
                worker.machine.upcoming.add_scattered(records, places.all());
            }
            self.approach(worker, page, pages.get(index + 1));
            simd.transpose_to(self.words(worker, page), places.all(), cast_slice_mut(records));
            if let Some(keys) = &mut keys {
                scatter(last_keys(worker), places.all(), keys);
            }
        }
    }

    /// Prepares the worker, and returns how many particles there are.
    #[inline]
    fn start(&self, worker: &mut Worker, pages: &[Page], first: Option<&Page>) -> usize {
        worker.start_on(self.program, first);
        let particles = particles(pages);
        worker.prepare(self.program, self.instances, self.uniforms, particles);
        particles
    }

    #[inline]
    fn approach(&self, worker: &mut Worker, page: &Page, next: Option<&Page>) {
        if let Some(next) = next {
            worker.expect(self.program, next);
        }
        worker.fetch(self.instances, &page.columns[OWNER], page.len);
    }

    /// The words of the records of the page that has been approached.
    #[inline]
    fn words<'w>(&self, worker: &'w mut Worker, page: &Page) -> &'w [Lanes; 8] {
        worker.machine.run(&self.program.kernel, &page.columns, page.len);
        worker.machine.registers().first_chunk().expect("a record has eight words")
    }

    #[inline(never)]
    fn write_strips(&self, worker: &mut Worker, page: &Page, each: usize, records: &mut [Record]) {
        let (simd, mut uniforms, mut joints) = (worker.machine.simd(), *self.uniforms, [[0; 8]; BLOCK]);
        for joint in 0..each {
            Uniform::Along.set(&mut uniforms, &[joint as f32 / (each - 1) as f32]);
            worker.machine.prepare(&self.program.kernel, |index| uniforms[index]);
            simd.transpose(self.words(worker, page), &mut joints[..page.len]);
            let strips = records.chunks_exact_mut(each).zip(&joints);
            strips.for_each(|(strip, record)| strip[joint] = Record(*record));
        }
    }
}

/// Those of the worker's last run.
#[inline]
fn last_keys(worker: &Worker) -> impl Iterator<Item = u32> {
    worker.machine.registers()[KEY].floats().iter().copied().map(sortable)
}

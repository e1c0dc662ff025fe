//! Runs the view kernels, and puts each record in its place.

use brisance_kernel::BLOCK;

use super::EffectView;
use super::layout::{Arrange, HIDDEN, Layout, Run};
use super::sort::{Sorter, sortable};
use crate::SpriteRecord;
use crate::compile::program::{Joints, KEY, OWNER, Program};
use crate::language::Uniform;
use crate::runtime::{Job, Page, System, Worker, Workers};

type Record = [u32; 8];

/// Records, and the keys of those that will be sorted. Both only grow, so that nothing is cleared.
#[derive(Debug, Default)]
struct Buffer {
    records: Vec<Record>,
    keys: Vec<u32>,
}

impl Buffer {
    fn reserve(&mut self, len: usize, keyed: bool) {
        grow(&mut self.records, len);
        grow(&mut self.keys, if keyed { len } else { 0 });
    }

    fn job<'a>(&'a mut self, pages: &'a [Page], each: usize, start: usize, keyed: bool) -> Pages<'a> {
        Pages {
            pages,
            each,
            records: &mut self.records[start..],
            keys: keyed.then(|| &mut self.keys[start..]),
        }
    }
}

/// The room beyond `len` is never touched, so it takes no memory until a frame needs it.
fn grow<T: Clone + Default>(items: &mut Vec<T>, len: usize) {
    if items.len() < len {
        if items.capacity() < len {
            *items = Vec::with_capacity(len + len / 2 + 64);
        }
        items.resize(len, T::default());
    }
}

/// Pages, with the places for their records.
struct Pages<'a> {
    pages: &'a [Page],
    /// How many records each particle has.
    each: usize,
    records: &'a mut [Record],
    keys: Option<&'a mut [u32]>,
}

impl Job for Pages<'_> {
    fn pages(&self) -> usize {
        self.pages.len()
    }

    fn split(self, pages: usize) -> (Self, Self) {
        let (early, late) = self.pages.split_at(pages);
        let len = early.iter().map(|page| page.len * self.each).sum();
        let (early_records, late_records) = self.records.split_at_mut(len);
        let (early_keys, late_keys) = self.keys.map(|keys| keys.split_at_mut(len)).unzip();
        (
            Self { pages: early, each: self.each, records: early_records, keys: early_keys },
            Self { pages: late, each: self.each, records: late_records, keys: late_keys },
        )
    }
}

#[derive(Debug, Default)]
pub struct Writer {
    frame: Buffer,
    /// Records on their way to scattered places.
    staging: Buffer,
    sorter: Sorter,
}

impl Writer {
    pub fn sprites(&self, len: usize) -> &[SpriteRecord] {
        bytemuck::cast_slice(&self.frame.records[..len])
    }

    pub fn write(
        &mut self,
        effects: &[EffectView],
        systems: &[System],
        layout: &mut Layout,
        workers: &mut Workers,
    ) {
        let any_keyed = layout.runs.iter().any(|run| run.arrange == Arrange::ByKey);
        self.frame.reserve(layout.len, any_keyed);
        let shown = effects
            .iter()
            .zip(systems)
            .zip(&mut layout.destinations)
            .filter(|((effect, _), _)| !effect.shown.is_empty());
        for ((effect, system), destinations) in shown {
            let mut uniforms = system.instances.uniforms;
            uniforms[Uniform::Style as usize] = effect.first_style;
            for (sprite, destination) in system.programs.sprites.iter().zip(destinations) {
                let (pages, keyed) = (&system.pools[sprite.pool].pages[..], any_keyed && sprite.keyed);
                let program = &sprite.view[usize::from(system.instances.scaled > 0)];
                let work = |worker: &mut Worker, job: Pages| {
                    view_pages(worker, program, uniforms, &system.instances.rows, job)
                };
                match destination.together {
                    _ if pages.is_empty() => {}
                    Some(start) => _ = workers.run(self.frame.job(pages, sprite.records, start, keyed), work),
                    None => {
                        for wave in pages.chunks(workers.wave()) {
                            let is_shown = |&slot: &u32| destination.cursors[slot as usize] != HIDDEN;
                            if wave.iter().any(|page| page.owners().iter().any(is_shown)) {
                                self.staging.reserve(wave.len() * BLOCK * sprite.records, keyed);
                                workers.run(self.staging.job(wave, sprite.records, 0, keyed), work);
                                self.scatter(wave, sprite.records, &mut destination.cursors, keyed);
                            }
                        }
                    }
                }
            }
        }
        layout.runs.iter().for_each(|run| self.arrange(run));
    }

    /// Puts a run's records in order, and marks the joints that start strips.
    fn arrange(&mut self, run: &Run) {
        let records = &mut self.frame.records[run.sprites.clone()];
        let start_strip = |record: &mut Record| bytemuck::cast_mut::<_, SpriteRecord>(record).rotation = 1;
        match run.arrange {
            Arrange::Keep => {}
            Arrange::Reverse => records.reverse(),
            Arrange::ByKey => {
                self.staging.reserve(records.len(), false);
                self.staging.records[..records.len()].copy_from_slice(records);
                let (keys, mut strand) = (&self.frame.keys[run.sprites.clone()], None);
                for (record, from) in records.iter_mut().zip(self.sorter.order(keys)) {
                    *record = self.staging.records[from];
                    if run.joints == Joints::Particles && strand.replace(keys[from]) != Some(keys[from]) {
                        start_strip(record);
                    }
                }
            }
        }
        if let Joints::Each(joints) = run.joints {
            records.iter_mut().step_by(joints).for_each(start_strip);
        }
    }

    /// Moves staged records to their instances' cursors, a run of one instance at a time.
    fn scatter(&mut self, pages: &[Page], each: usize, cursors: &mut [u32], keyed: bool) {
        let mut from = 0;
        for run in pages.iter().flat_map(|page| page.owners().chunk_by(|a, b| a == b)) {
            let (cursor, len) = (&mut cursors[run[0] as usize], run.len() * each);
            if *cursor != HIDDEN {
                let to = *cursor as usize;
                *cursor += len as u32;
                copy(&mut self.frame.records[to..to + len], &self.staging.records[from..from + len]);
                if keyed {
                    copy(&mut self.frame.keys[to..to + len], &self.staging.keys[from..from + len]);
                }
            }
            from += len;
        }
    }
}

/// Small effects' particles alternate, and a single one is not worth a library call.
#[inline(always)]
fn copy<T: Copy>(to: &mut [T], from: &[T]) {
    match (to, from) {
        ([to], [from]) => *to = *from,
        (to, from) => to.copy_from_slice(from),
    }
}

fn view_pages(
    worker: &mut Worker,
    program: &Program,
    mut uniforms: [u32; Uniform::COUNT],
    rows: &[Vec<[u32; 4]>],
    mut job: Pages,
) {
    worker.prepare(program, &uniforms);
    let (simd, each, mut start) = (worker.machine.simd(), job.each, 0);
    for (index, page) in job.pages.iter().enumerate() {
        if let Some(next) = job.pages.get(index + 1) {
            simd.prefetch(&next.columns, next.len);
        }
        let place = start..start + page.len * each;
        program.fetch(&mut worker.machine, rows, &page.columns[OWNER], page.len);
        for joint in 0..each {
            if each > 1 {
                Uniform::Along.set(&mut uniforms, &[joint as f32 / (each - 1) as f32]);
                worker.prepare(program, &uniforms);
            }
            worker.machine.run(&program.kernel, &page.columns, page.len);
            let words = worker.machine.registers().first_chunk().expect("a record has eight words");
            match &mut job.records[place.clone()] {
                records if each == 1 => simd.transpose(words, records),
                records => {
                    let mut joints = [[0; 8]; BLOCK];
                    simd.transpose(words, &mut joints[..page.len]);
                    records
                        .chunks_exact_mut(each)
                        .zip(&joints)
                        .for_each(|(strip, record)| strip[joint] = *record);
                }
            }
        }
        // A strip is sorted whole, by its last joint.
        if let Some(keys) = &mut job.keys {
            let values = worker.machine.registers()[KEY].floats();
            match &mut keys[place.clone()] {
                keys if each == 1 => {
                    keys.iter_mut().zip(values).for_each(|(key, &value)| *key = sortable(value))
                }
                keys => keys
                    .chunks_exact_mut(each)
                    .zip(values)
                    .for_each(|(keys, &value)| keys.fill(sortable(value))),
            }
        }
        start = place.end;
    }
}

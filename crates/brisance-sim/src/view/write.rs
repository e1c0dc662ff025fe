//! Runs the view kernels, and puts each record in its place.

use brisance_kernel::BLOCK;
use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::EffectView;
use super::layout::{Layout, Run};
use super::places::Places;
use super::sort::{Sorter, sortable};
use crate::SpriteRecord;
use crate::compile::program::{Joints, KEY, OWNER, Program};
use crate::language::Uniform;
use crate::runtime::{Instances, Job, Page, System, Worker, Workers};

/// Aligned so that none straddles two cache lines.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
struct Record([u32; 8]);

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
            next: None,
            each,
            places: None,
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
    /// The page that comes after them.
    next: Option<&'a Page>,
    /// How many records each particle has.
    each: usize,
    /// Where in `records` each goes, if they do not follow each other. Only a single page has these.
    places: Option<&'a [u32]>,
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
            Self {
                pages: early,
                next: None,
                each: self.each,
                places: None,
                records: early_records,
                keys: early_keys,
            },
            Self {
                pages: late,
                next: self.next,
                each: self.each,
                places: None,
                records: late_records,
                keys: late_keys,
            },
        )
    }
}

#[derive(Debug, Default)]
pub struct Writer {
    frame: Buffer,
    /// Records on their way to scattered places.
    staging: Buffer,
    places: Places,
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
        let any_keyed = layout.runs.iter().any(|run| run.keyed);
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
                    view_pages(worker, program, uniforms, &system.instances, job)
                };
                match destination.together {
                    _ if pages.is_empty() => {}
                    Some(start) => _ = workers.run(self.frame.job(pages, sprite.records, start, keyed), work),
                    None => {
                        for (index, wave) in pages.chunks(workers.wave()).enumerate() {
                            if !self.places.find(
                                wave,
                                sprite.records,
                                destination,
                                &self.frame.records[..layout.len],
                                &mut workers.all[0].machine,
                            ) {
                                continue;
                            }
                            // Threads cannot share the frame, so they go by way of the staging buffer.
                            if wave.len() == 1 && sprite.records == 1 {
                                workers.run(
                                    Pages {
                                        next: pages.get(index + 1),
                                        places: Some(self.places.all()),
                                        ..self.frame.job(wave, 1, 0, keyed)
                                    },
                                    work,
                                );
                            } else {
                                self.staging.reserve(wave.len() * BLOCK * sprite.records, keyed);
                                workers.run(self.staging.job(wave, sprite.records, 0, keyed), work);
                                self.scatter(keyed);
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
        if run.keyed {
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
        if let Joints::Each(joints) = run.joints {
            records.iter_mut().step_by(joints).for_each(start_strip);
        }
    }

    /// Moves staged records to their places.
    fn scatter(&mut self, keyed: bool) {
        scatter(self.staging.records.iter().copied(), self.places.all(), &mut self.frame.records);
        if keyed {
            scatter(self.staging.keys.iter().copied(), self.places.all(), &mut self.frame.keys);
        }
    }
}

/// A hidden record's place lies beyond the frame.
fn scatter<T>(items: impl Iterator<Item = T>, places: &[u32], to: &mut [T]) {
    for (item, &place) in items.zip(places) {
        if let Some(place) = to.get_mut(place as usize) {
            *place = item;
        }
    }
}

fn view_pages(
    worker: &mut Worker,
    program: &Program,
    mut uniforms: [u32; Uniform::COUNT],
    instances: &Instances,
    mut job: Pages,
) {
    worker.prepare(program, instances, &uniforms, job.pages.iter().map(|page| page.len).sum());
    let (simd, each, mut start) = (worker.machine.simd(), job.each, 0);
    for (index, page) in job.pages.iter().enumerate() {
        let place = start..start + page.len * each;
        worker.machine.expect(
            job.pages.get(index + 1).or(job.next).map_or(&[][..], |next| &next.columns),
            &job.records[if job.places.is_some() { 0..0 } else { place.clone() }],
        );
        worker.fetch(instances, &page.columns[OWNER], page.len);
        for joint in 0..each {
            if each > 1 {
                Uniform::Along.set(&mut uniforms, &[joint as f32 / (each - 1) as f32]);
                worker.machine.prepare(&program.kernel, |index| uniforms[index]);
            }
            worker.machine.run(&program.kernel, &page.columns, page.len);
            let words = worker.machine.registers().first_chunk().expect("a record has eight words");
            if let Some(places) = job.places {
                simd.transpose_to(words, places, cast_slice_mut(job.records));
                continue;
            }
            match &mut job.records[place.clone()] {
                records if each == 1 => simd.transpose(words, cast_slice_mut(records)),
                records => {
                    let mut joints = [[0; 8]; BLOCK];
                    simd.transpose(words, &mut joints[..page.len]);
                    records
                        .chunks_exact_mut(each)
                        .zip(&joints)
                        .for_each(|(strip, record)| strip[joint] = Record(*record));
                }
            }
        }
        // A strip is sorted whole, by its last joint.
        if let Some(keys) = &mut job.keys {
            let values = worker.machine.registers()[KEY].floats();
            if let Some(places) = job.places {
                scatter(values.iter().copied().map(sortable), places, keys);
                continue;
            }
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

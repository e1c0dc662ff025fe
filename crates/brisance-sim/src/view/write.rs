//! Runs the view kernels, and puts each record in its place.

use brisance_kernel::{BLOCK, Lanes};
use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::effect::EffectView;
use super::layout::{Arrangement, Layout};
use super::places::Places;
use super::sort::{Sorter, sortable};
use crate::SpriteRecord;
use crate::compile::program::{Joints, KEY, OWNER, Program};
use crate::language::Uniform;
use crate::runtime::{Instances, Job, Page, System, Worker, Workers, prefer_huge_pages};

/// A frame of so many records outgrows the cache, so they are written past it, and their places need not be read first.
const STREAMED_FROM: usize = 400_000;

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
            streamed: false,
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
            prefer_huge_pages(items.spare_capacity_mut());
        }
        items.resize(len, T::default());
    }
}

/// Pages, with the places for their records.
struct Pages<'a> {
    pages: &'a [Page],
    /// The page that will be viewed after them.
    next: Option<&'a Page>,
    /// How many records each particle has.
    each: usize,
    /// Where in `records` each goes, if they do not follow each other. Only a single page has these.
    places: Option<&'a [u32]>,
    /// See [`STREAMED_FROM`].
    streamed: bool,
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
        let (each, streamed) = (self.each, self.streamed);
        let part =
            |pages, records, keys| Self { pages, next: None, each, places: None, streamed, records, keys };
        (part(early, early_records, early_keys), part(late, late_records, late_keys))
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
        let any_keyed = layout.arrangements.iter().any(|run| run.keyed);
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
                let program = match system.instances.scaled {
                    0 if !effect.looks_back => &sprite.view_on_tick,
                    scaled => &sprite.view[usize::from(scaled > 0)],
                };
                let work = |worker: &mut Worker, job: Pages| {
                    view_pages(worker, program, uniforms, &system.instances, job)
                };
                match destination.together {
                    _ if pages.is_empty() => {}
                    Some(start) => {
                        let streamed = layout.len >= STREAMED_FROM && sprite.records == 1 && !keyed;
                        workers.run(
                            Pages { streamed, ..self.frame.job(pages, sprite.records, start, keyed) },
                            work,
                        );
                    }
                    None => {
                        for (index, wave) in pages.chunks(workers.wave()).enumerate() {
                            if !self.places.find(
                                wave,
                                sprite.records,
                                destination,
                                &self.frame.records[..layout.len],
                                &mut workers.all[0],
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
        layout.arrangements.iter().for_each(|run| self.arrange(run));
    }

    /// Puts a run's records in order, and marks the joints that start strips.
    fn arrange(&mut self, run: &Arrangement) {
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
    Pages { pages, next, each, places, streamed, records, mut keys }: Pages,
) {
    worker.start_on(program, pages.last().filter(|_| next.is_none()));
    let particles = pages.iter().map(|page| page.len).sum();
    worker.prepare(program, instances, &uniforms, particles);
    let (simd, mut end) = (worker.machine.simd(), particles * each);
    // An update goes forwards, so each of the two passes starts on the pages that the other left in the cache.
    let backwards =
        pages.iter().enumerate().rev().map(|(index, page)| (page, pages[..index].last().or(next)));
    let approach = |worker: &mut Worker, page: &Page, next: Option<&Page>| {
        next.into_iter().for_each(|next| worker.expect(program, next));
        worker.fetch(instances, &page.columns[OWNER], page.len);
    };
    if streamed {
        return simd.stream(cast_slice_mut(&mut records[..end]), |stream| {
            for (page, next) in backwards {
                approach(worker, page, next);
                stream.transpose(words(worker, program, page), page.len);
            }
        });
    }
    for (page, next) in backwards {
        approach(worker, page, next);
        let place = end - page.len * each..end;
        end = place.start;
        if let Some(places) = places {
            simd.transpose_to(words(worker, program, page), places, cast_slice_mut(records));
        } else if each == 1 {
            simd.transpose(words(worker, program, page), cast_slice_mut(&mut records[place.clone()]));
        } else {
            let mut joints = [[0; 8]; BLOCK];
            for joint in 0..each {
                Uniform::Along.set(&mut uniforms, &[joint as f32 / (each - 1) as f32]);
                worker.machine.prepare(&program.kernel, |index| uniforms[index]);
                simd.transpose(words(worker, program, page), &mut joints[..page.len]);
                let strips = records[place.clone()].chunks_exact_mut(each).zip(&joints);
                strips.for_each(|(strip, record)| strip[joint] = Record(*record));
            }
        }
        // A strip is sorted whole, by its last joint.
        if let Some(keys) = &mut keys {
            let values = worker.machine.registers()[KEY].floats().iter().copied().map(sortable);
            match places {
                Some(places) => scatter(values, places, keys),
                None if each == 1 => keys[place].iter_mut().zip(values).for_each(|(key, value)| *key = value),
                None => {
                    keys[place].chunks_exact_mut(each).zip(values).for_each(|(keys, value)| keys.fill(value))
                }
            }
        }
    }
}

/// Runs the prepared view, whose rows have been fetched, and returns the words of a page's records.
#[inline]
fn words<'a>(worker: &'a mut Worker, program: &Program, page: &Page) -> &'a [Lanes; 8] {
    worker.machine.run(&program.kernel, &page.columns, page.len);
    worker.machine.registers().first_chunk().expect("a record has eight words")
}

//! Runs the view kernels, and puts each record in its place.

use brisance_kernel::BLOCK;

use super::EffectView;
use super::layout::{Destination, Layout, Run};
use super::sort::{Sorter, sortable};
use crate::SpriteRecord;
use crate::compile::program::{Joints, KEY, OWNER, Program};
use crate::language::Uniform;
use crate::runtime::{Instances, Job, Page, System, Worker, Workers};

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
            Self { pages: early, each: self.each, places: None, records: early_records, keys: early_keys },
            Self { pages: late, each: self.each, places: None, records: late_records, keys: late_keys },
        )
    }
}

#[derive(Debug, Default)]
pub struct Writer {
    frame: Buffer,
    /// Records on their way to scattered places.
    staging: Buffer,
    places: Vec<u32>,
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
                        for wave in pages.chunks(workers.wave()) {
                            self.find_places(wave, sprite.records, destination);
                            if !self.expect_places(layout.len, workers.all[0].machine.expect_scattered()) {
                                continue;
                            }
                            // Threads cannot share the frame, so they go by way of the staging buffer.
                            if wave.len() == 1 && sprite.records == 1 {
                                workers.run(
                                    Pages { places: Some(&self.places), ..self.frame.job(wave, 1, 0, keyed) },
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

    /// Notes where each record of these pages will go.
    fn find_places(&mut self, pages: &[Page], each: usize, destination: &mut Destination) {
        const GROUP: usize = 8;
        let (step, cursors) =
            (if destination.backwards { u32::MAX } else { 1 }, &mut destination.cursors[..]);
        let mut take = |slot: u32, places: &mut [u32]| {
            let first = cursors[slot as usize];
            (0..)
                .zip(&mut *places)
                .for_each(|(index, place)| *place = first.wrapping_add(step.wrapping_mul(index)));
            cursors[slot as usize] = first.wrapping_add(step.wrapping_mul(places.len() as u32));
        };
        self.places.resize(pages.iter().map(|page| page.len * each).sum(), 0);
        let mut rest = &mut self.places[..];
        for owners in pages.iter().map(Page::owners) {
            let places;
            (places, rest) = rest.split_at_mut(owners.len() * each);
            let groups = if each == 1 { owners.as_chunks::<GROUP>().0 } else { &[] };
            // A large effect's particles come in runs, which need not wait for the cursor one by one.
            for (owners, places) in groups.iter().zip(places.as_chunks_mut::<GROUP>().0) {
                if *owners == [owners[0]; GROUP] {
                    take(owners[0], places);
                } else {
                    owners
                        .iter()
                        .zip(places)
                        .for_each(|(&slot, place)| take(slot, std::slice::from_mut(place)));
                }
            }
            let done = groups.len() * GROUP;
            owners[done..]
                .iter()
                .zip(places[done..].chunks_exact_mut(each))
                .for_each(|(&slot, places)| take(slot, places));
        }
    }

    /// Lists the addresses of the first places, which lie all over the frame. Returns whether any record is shown.
    fn expect_places(&self, frame_len: usize, addresses: &mut Vec<usize>) -> bool {
        let (base, last) = (self.frame.records.as_ptr().addr(), frame_len as u32);
        let any_shown = self.places.iter().any(|&place| place < last);
        let address = |&place: &u32| base + place.min(last) as usize * size_of::<Record>();
        addresses.extend(
            self.places[..if any_shown { self.places.len().min(BLOCK) } else { 0 }].iter().map(address),
        );
        any_shown
    }

    /// Moves staged records to their places.
    fn scatter(&mut self, keyed: bool) {
        scatter(self.staging.records.iter().copied(), &self.places, &mut self.frame.records);
        if keyed {
            scatter(self.staging.keys.iter().copied(), &self.places, &mut self.frame.keys);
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
            job.pages.get(index + 1).map_or(&[][..], |next| &next.columns),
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
                simd.transpose_to(words, places, job.records);
                continue;
            }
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

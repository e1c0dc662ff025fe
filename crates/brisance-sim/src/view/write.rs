//! Puts every layer's records in their places in a frame, and sorts those that need it.

use std::ops::Range;

use brisance_kernel::BLOCK;

use super::effect::EffectView;
use super::layout::{Arrangement, Destination, Layout};
use super::pass::{Pages, Pass, Record};
use super::places::{Places, scatter};
use super::sort::Sorter;
use crate::SpriteRecord;
use crate::compile::program::Joints;
use crate::language::Uniform;
use crate::runtime::{Page, System, Workers, prefer_huge_pages};

/// So many records would push their own particles out of the cache, so they are written past it. That saves reading
/// their places first, which outweighs what the host then loses in fetching them.
const STREAMED_FROM: usize = 150_000;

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

    fn job<'a>(&'a mut self, pages: &'a [Page], each: usize, room: Range<usize>, keyed: bool) -> Pages<'a> {
        Pages {
            pages,
            each,
            records: &mut self.records[room.clone()],
            keys: keyed.then(|| &mut self.keys[room]),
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
                let (pass, each) =
                    (Pass { program, instances: &system.instances, uniforms: &uniforms }, sprite.records);
                if pages.is_empty() {
                    continue;
                }
                let job = self.frame.job(pages, each, destination.together.unwrap_or(0)..layout.len, keyed);
                match destination.together {
                    Some(_) if layout.len >= STREAMED_FROM && each == 1 && !keyed => {
                        workers.run(job, |worker, job| pass.stream(worker, job));
                    }
                    Some(_) => _ = workers.run(job, |worker, job| pass.write(worker, job)),
                    None if each == 1 && workers.sharers(pages.len()) == 1 => {
                        pass.scatter(&mut workers.all[0], job, destination, &mut self.places);
                    }
                    None => stage(&pass, job, destination, &mut self.places, &mut self.staging, workers),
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
}

/// Like [`Pass::scatter`], by way of the `staging` buffer: for strips, and for threads, which cannot share the frame.
fn stage(
    pass: &Pass,
    Pages { pages, each, records, mut keys }: Pages,
    destination: &mut Destination,
    places: &mut Places,
    staging: &mut Buffer,
    workers: &mut Workers,
) {
    for wave in pages.chunks(workers.wave()) {
        if places.find(workers.simd(), wave, each, destination, records.len()) {
            let (room, keyed) = (wave.len() * BLOCK * each, keys.is_some());
            staging.reserve(room, keyed);
            workers.run(staging.job(wave, each, 0..room, keyed), |worker, job| pass.write(worker, job));
            scatter(staging.records.iter().copied(), places.all(), records);
            if let Some(keys) = &mut keys {
                scatter(staging.keys.iter().copied(), places.all(), keys);
            }
        }
    }
}

//! Runs the view kernels, and puts each record in its place.

use super::EffectView;
use super::layout::{Arrange, HIDDEN, Layout};
use super::sort::{Sorter, sortable};
use crate::compile::program::{KEY, OWNER, Program};
use crate::language::Uniform;
use crate::runtime::{Job, Page, System, Worker, Workers};
use crate::{Camera, SpriteRecord};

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

    fn job<'a>(&'a mut self, pages: &'a [Page], start: usize, keyed: bool) -> Pages<'a> {
        Pages { pages, records: &mut self.records[start..], keys: keyed.then(|| &mut self.keys[start..]) }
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
    records: &'a mut [Record],
    keys: Option<&'a mut [u32]>,
}

impl Job for Pages<'_> {
    fn pages(&self) -> usize {
        self.pages.len()
    }

    fn split(self, pages: usize) -> (Self, Self) {
        let (early, late) = self.pages.split_at(pages);
        let len = early.iter().map(|page| page.len).sum();
        let (early_records, late_records) = self.records.split_at_mut(len);
        let (early_keys, late_keys) = self.keys.map(|keys| keys.split_at_mut(len)).unzip();
        (
            Self { pages: early, records: early_records, keys: early_keys },
            Self { pages: late, records: late_records, keys: late_keys },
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
        camera: &Camera,
    ) {
        let any_keyed = layout.runs.iter().any(|run| run.arrange == Arrange::ByKey);
        self.frame.reserve(layout.len, any_keyed);
        let mut uniforms = uniforms(camera);
        let shown = effects
            .iter()
            .zip(systems)
            .zip(&mut layout.destinations)
            .filter(|((effect, _), _)| !effect.shown.is_empty());
        for ((effect, system), destinations) in shown {
            uniforms[Uniform::Style as usize] = effect.first_style;
            for (sprite, destination) in system.programs.sprites.iter().zip(destinations) {
                let (pages, keyed) = (&system.pools[sprite.pool].pages[..], any_keyed && sprite.keyed);
                let program = &sprite.view[usize::from(system.instances.scaled > 0)];
                let work = |worker: &mut Worker, job: Pages| {
                    view_pages(worker, program, &uniforms, &system.instances.rows, job)
                };
                match destination.together {
                    _ if pages.is_empty() => {}
                    Some(start) => _ = workers.run(self.frame.job(pages, start, keyed), work),
                    None => {
                        for wave in pages.chunks(workers.wave()) {
                            let is_shown = |&slot: &u32| destination.cursors[slot as usize] != HIDDEN;
                            if wave.iter().any(|page| page.owners().iter().any(is_shown)) {
                                self.staging.reserve(wave.len() * brisance_kernel::BLOCK, keyed);
                                workers.run(self.staging.job(wave, 0, keyed), work);
                                self.scatter(wave, &mut destination.cursors, keyed);
                            }
                        }
                    }
                }
            }
        }
        for run in &layout.runs {
            let records = &mut self.frame.records[run.sprites.clone()];
            match run.arrange {
                Arrange::Keep => {}
                Arrange::Reverse => records.reverse(),
                Arrange::ByKey => {
                    self.staging.reserve(records.len(), false);
                    self.staging.records[..records.len()].copy_from_slice(records);
                    let order = self.sorter.order(&self.frame.keys[run.sprites.clone()]);
                    records
                        .iter_mut()
                        .zip(order)
                        .for_each(|(record, from)| *record = self.staging.records[from]);
                }
            }
        }
    }

    /// Moves staged records to their instances' cursors, a run of one instance at a time.
    fn scatter(&mut self, pages: &[Page], cursors: &mut [u32], keyed: bool) {
        let mut from = 0;
        for run in pages.iter().flat_map(|page| page.owners().chunk_by(|a, b| a == b)) {
            let (cursor, len) = (&mut cursors[run[0] as usize], run.len());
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
    uniforms: &[u32],
    rows: &[Vec<[u32; 4]>],
    mut job: Pages,
) {
    worker.prepare(program, uniforms);
    let (simd, machine, mut start) = (worker.machine.simd(), &mut worker.machine, 0);
    for (index, page) in job.pages.iter().enumerate() {
        if let Some(next) = job.pages.get(index + 1) {
            simd.prefetch(&next.columns, next.len);
        }
        program.fetch(machine, rows, &page.columns[OWNER], page.len);
        machine.run(&program.kernel, &page.columns, page.len);
        let (outputs, place) = (machine.registers(), start..start + page.len);
        simd.transpose(
            outputs.first_chunk().expect("a record has eight words"),
            &mut job.records[place.clone()],
        );
        if let Some(keys) = &mut job.keys {
            keys[place]
                .iter_mut()
                .zip(outputs[KEY].floats())
                .for_each(|(key, &value)| *key = sortable(value));
        }
        start += page.len;
    }
}

fn uniforms(camera: &Camera) -> [u32; Uniform::COUNT] {
    let mut uniforms = [0f32; Uniform::COUNT];
    let mut set =
        |first: Uniform, values: &[f32]| uniforms[first as usize..][..values.len()].copy_from_slice(values);
    let (viewport, (fixed, slope)) =
        (camera.viewport.map(|pixels| pixels.max(1) as f32), camera.half_height());
    set(Uniform::Forward, &camera.forward);
    set(Uniform::Right, &camera.right());
    set(Uniform::Up, &camera.up);
    set(Uniform::Viewport, &viewport);
    set(Uniform::Pixel, &[fixed, slope].map(|half| 2.0 * half / viewport[1]));
    uniforms.map(f32::to_bits)
}

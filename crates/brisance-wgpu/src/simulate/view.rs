//! From the pools on the device to one camera's batches.
//!
//! A frame that only adds light is drawn straight from the pools. Any other has its records written out, sorted,
//! and merged with the CPU's, so that one draw can cover all instances of all effects.

use std::collections::HashMap;

use brisance_sim::Frame;
use brisance_sim::offload::{RemoteFrame, RemoteLayer};
use bytemuck::cast_slice;

use super::forecast::SURGE;
use super::memory::{Buffer, DRAWS, STORAGE, UNIFORM, bytes};
use super::params::{DRAW, LANES, Packed, Params};
use super::pipelines::{General, Kits, Shader};
use super::pool::Pool;
use super::script::{Bindings, Script, Use, bind_group};
use super::slabs::Slabs;
use super::stay::Stay;
use crate::records::{DeviceBatch, RecordSource};
use crate::{Error, GpuFrame};

/// The words of a record.
const RECORD: usize = 8;
/// The groups that share a pass of the sort, at most. Each reads the digit counts of all.
const SORTING_GROUPS: usize = 256;

/// The memory in which one camera's GPU particles wait to be drawn. Keep one for each camera.
#[derive(Debug, Default)]
pub struct GpuSprites {
    /// Whole, and then in slabs.
    batches: Vec<DeviceBatch>,
    slabs: Slabs,
    /// How many records its layers had at their last reports.
    reported: usize,
    /// What this frame's shaders read of the CPU's: instance rows, and lists about runs and batches.
    rows: Vec<[u32; 4]>,
    params: Vec<Packed>,
    row_buffer: Option<Buffer>,
    param_buffer: Option<Buffer>,
    records: Option<Buffer>,
    order: Option<Buffer>,
    /// Those of this frame, and of the one before.
    groups: [HashMap<Vec<wgpu::Buffer>, wgpu::BindGroup>; 2],
}

/// What a view borrows from the simulator.
pub struct Viewer<'a> {
    pub script: &'a mut Script,
    pub general: &'a General,
    pub kits: &'a mut Kits,
    pub stays: &'a HashMap<u64, Stay>,
}

/// A layer that has something to show.
struct Layer<'a> {
    remote: &'a RemoteLayer<'a>,
    stay: &'a Stay,
    pool: &'a Pool,
    /// The records of each particle.
    each: usize,
    params: Params,
}

/// Adds single words to the rows, and returns where they start.
fn list(rows: &mut Vec<[u32; 4]>, words: &[u32]) -> usize {
    let start = rows.len();
    rows.resize(start + words.len().div_ceil(4), [0; 4]);
    rows[start..].as_flattened_mut()[..words.len()].copy_from_slice(words);
    start
}

impl GpuSprites {
    pub(super) fn clear(&mut self) {
        self.batches.clear();
        self.rows.clear();
        self.slabs.precedes.clear();
        self.reported = 0;
    }

    pub(super) fn beside<'a>(&'a self, frame: Frame<'a>) -> GpuFrame<'a> {
        let precedes = &self.slabs.precedes;
        let (batches, slabs) = self.batches.split_at(self.batches.len() / (1 + precedes.len()));
        GpuFrame { frame, batches, slabs, precedes, on_device: self.reported }
    }

    /// Returns whether its batches draw the CPU's sprites too.
    pub(super) fn fill(
        &mut self,
        frame: &Frame,
        remote: &RemoteFrame,
        viewer: &mut Viewer,
    ) -> Result<bool, Error> {
        self.groups.swap(0, 1);
        self.groups[0].clear();
        let layers = self.layers(remote, viewer.stays);
        self.reported = layers.iter().map(|layer| layer.pool.forecast.alive() as usize * layer.each).sum();
        let merges = remote.ordered && !remote.runs.is_empty() && !layers.is_empty();
        if merges {
            self.merge(frame, remote, &layers, viewer)?;
        } else if !remote.ordered && !layers.is_empty() {
            self.draw_directly(&layers, viewer)?;
        }
        self.groups[1].clear();
        Ok(merges)
    }

    fn layers<'a>(&mut self, frame: &'a RemoteFrame, stays: &'a HashMap<u64, Stay>) -> Vec<Layer<'a>> {
        let mut layers = Vec::new();
        for of_effect in frame.layers.chunk_by(|a, b| a.stay == b.stay) {
            let Some(stay) = stays.get(&of_effect[0].stay) else { continue };
            let (rows, slots) = (self.rows.len(), of_effect[0].runs.len());
            stay.blueprint.view_rows.iter().for_each(|&row| self.rows.extend(&of_effect[0].rows[row]));
            for remote in of_effect {
                let sprite = &stay.blueprint.programs.sprites[remote.sprite];
                let Some(pool) = stay.pools[sprite.pool].as_ref().filter(|pool| pool.longest() > 0) else {
                    continue;
                };
                let params = Params {
                    uniforms: remote.uniforms,
                    rows,
                    slots,
                    runs: list(&mut self.rows, remote.runs),
                    keyed: remote.keyed.into(),
                    backwards: remote.backwards.into(),
                    ..stay.for_pool(sprite.pool, pool).1
                };
                layers.push(Layer { remote, stay, pool, each: sprite.records, params });
            }
        }
        layers
    }

    /// Sends the rows, and the parameters of each batch. Returns their buffers.
    fn upload(
        &mut self,
        params: impl Iterator<Item = Params>,
        script: &Script,
    ) -> Result<[wgpu::Buffer; 2], Error> {
        self.params.clear();
        self.params.extend(params.map(|params| params.pack()));
        let send = |buffer, words: &[u32], usage| {
            let buffer = script.memory.reserve(buffer, "a frame's instances", words.len(), usage)?;
            script.queue.write_buffer(&buffer, 0, cast_slice(words));
            Ok::<_, Error>(buffer)
        };
        Ok([
            send(&mut self.row_buffer, self.rows.as_flattened(), STORAGE)?,
            send(&mut self.param_buffer, cast_slice(&self.params), UNIFORM)?,
        ])
    }

    fn bind(
        &mut self,
        source: &RecordSource,
        buffers: Vec<wgpu::Buffer>,
        script: &Script,
    ) -> wgpu::BindGroup {
        let [now, before] = &mut self.groups;
        let make = |buffers: &Vec<_>| {
            before.remove(buffers).unwrap_or_else(|| bind_group(&script.device, &source.layout, buffers))
        };
        now.entry(buffers).or_insert_with_key(make).clone()
    }

    fn next_offset(&self) -> u32 {
        (self.batches.len() * size_of::<Packed>()) as u32
    }

    fn draw_directly(
        &mut self,
        layers: &[Layer],
        Viewer { script, kits, .. }: &mut Viewer,
    ) -> Result<(), Error> {
        let [rows, params] = self.upload(layers.iter().map(|layer| layer.params), script)?;
        for layer in layers {
            let kit = kits.get(&layer.stay.blueprint.programs, script)?;
            let (source, tables) = kit.direct_source(layer.remote.sprite, script)?;
            let buffers =
                vec![params.clone(), layer.pool.buffer.raw.clone(), rows.clone(), tables.raw.clone()];
            let batch = DeviceBatch {
                material: Some(layer.remote.material),
                has_ribbons: false,
                source: source.clone(),
                bind_group: self.bind(source, buffers, script),
                dynamic_offset: self.next_offset(),
                indirect: layer.stay.control.raw.clone(),
                indirect_offset: bytes(layer.params.header),
            };
            self.batches.push(batch);
        }
        Ok(())
    }

    fn merge(
        &mut self,
        frame: &Frame,
        remote: &RemoteFrame,
        layers: &[Layer],
        viewer: &mut Viewer,
    ) -> Result<(), Error> {
        let Viewer { script, general, kits, .. } = viewer;
        let (runs, batch_ends) = (list(&mut self.rows, remote.runs), self.rows.len());
        let mut runs_before = 0;
        let mut split = |place: usize| {
            while remote.runs.get(runs_before).is_some_and(|&sprites| sprites as usize + runs_before < place)
            {
                runs_before += 1;
            }
            [(place - runs_before) as u32, runs_before as u32]
        };
        for batch in remote.batches {
            self.rows.push(bytemuck::cast([split(batch.sprites.start), split(batch.sprites.end)]));
        }
        self.slabs.plan(frame, remote.batches.len());
        let (cuts, cut_count) = (self.rows.len(), self.slabs.cuts.len());
        list(&mut self.rows, cast_slice(&frame.camera.forward));
        list(&mut self.rows, cast_slice(&self.slabs.cuts));
        let draws = remote.batches.len() * (1 + self.slabs.precedes.len());
        let [rows, params] =
            self.upload((0..draws).map(|draw| Params { counts: draw * DRAW, ..Params::default() }), script)?;

        let sum = |count: fn(&Pool) -> usize| {
            layers.iter().map(|layer| count(layer.pool) * layer.each).sum::<usize>()
        };
        let (fed, likely) = (frame.sprites.len(), sum(Pool::lanes));
        let spare = (script.memory.most_words(self.records.as_ref()) / RECORD).saturating_sub(fed);
        let capacity = sum(Pool::longest).min(likely + SURGE as usize).min(spare.max(likely));
        let mut len = draws * DRAW;
        let [starts, tiles, keys, item_runs, first_order, second_order] =
            [layers.len() + 1, SORTING_GROUPS * LANES, capacity, capacity, capacity + fed, capacity + fed]
                .map(|words| (len, len += words).0);
        let records = script.memory.reserve(
            &mut self.records,
            "a frame's sprites",
            (fed + capacity) * RECORD,
            STORAGE,
        )?;
        let order = script.memory.reserve(&mut self.order, "the order of a frame's sprites", len, DRAWS)?;
        script.queue.write_buffer(&records, 0, cast_slice(frame.sprites));
        script.clear(&order, starts..starts + 1);

        let [pool, rows, scratch] = [&records, &rows, &order].map(|buffer| Use::Own(buffer.clone()));
        let (bindings, count) = (Bindings { pool, rows, scratch, ..Bindings::default() }, remote.runs.len());
        for (counts, layer) in (starts..).zip(layers) {
            let kit = kits.get(&layer.stay.blueprint.programs, script)?;
            let (pipeline, tables) = kit.pipeline(Shader::View { sprite: layer.remote.sprite }, script)?;
            let (control, source) = ((&layer.stay.control).into(), (&layer.pool.buffer).into());
            let params = Params { counts, capacity, count, fed, keys, item_runs, ..layer.params };
            let lanes = layer.pool.lanes() * layer.each;
            script.dispatch(
                pipeline,
                &Bindings { control, source, tables, ..bindings.clone() },
                &params,
                lanes,
            );
        }
        let counts = starts + layers.len();
        let mut shared = Params {
            counts,
            count,
            fed,
            keys,
            item_runs,
            tiles,
            runs,
            output: first_order,
            ..Params::default()
        };
        let key_bytes = if layers.iter().any(|layer| layer.remote.keyed) { 4 } else { 0 };
        for (digits, bytes) in [(keys, key_bytes), (item_runs, if count >> 16 == 0 { 2 } else { 3 })] {
            for byte in 0..bytes {
                let (params, lanes) =
                    (Params { digits, shift: 8 * byte, ..shared }, (likely / 4).min(SORTING_GROUPS * LANES));
                script.dispatch(&general.count_digits, &bindings, &params, lanes);
                script.dispatch(&general.scatter, &bindings, &params, lanes);
                (shared.input, shared.output) = (shared.output, first_order + second_order - shared.output);
            }
        }
        let last = Params { rows: batch_ends, capacity: remote.batches.len(), cuts, cut_count, ..shared };
        script.dispatch(&general.merge, &bindings, &last, likely.max(fed));
        for kernel in [&general.count_behind, &general.cut_draws].into_iter().filter(|_| cut_count > 0) {
            script.dispatch(kernel, &bindings, &last, ((likely + fed) / 4).min(SORTING_GROUPS * LANES));
        }

        let bind_group = self.bind(&general.ordered_source, vec![params, records, order.clone()], script);
        for (index, batch) in remote.batches.iter().cycle().take(draws).enumerate() {
            let may_have = |material| batch.material.is_none_or(|own| own == material);
            self.batches.push(DeviceBatch {
                material: batch.material,
                has_ribbons: frame
                    .styles
                    .iter()
                    .any(|style| style.ribbon.is_some() && may_have(style.material)),
                source: general.ordered_source.clone(),
                bind_group: bind_group.clone(),
                dynamic_offset: self.next_offset(),
                indirect: order.clone(),
                indirect_offset: bytes(index * DRAW),
            });
        }
        Ok(())
    }
}

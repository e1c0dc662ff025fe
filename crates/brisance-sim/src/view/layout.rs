//! Where each instance's sprites go in a frame, and how the frame splits into batches.

use std::ops::Range;
use std::sync::Arc;

use brisance_effect::Order;
use glam::DVec3;

use super::sort::{Sorter, sortable};
use super::{EffectView, layer_records};
use crate::compile::program::Joints;
use crate::offload::RemoteLayer;
use crate::runtime::System;
use crate::{Batch, Camera, Material, Projection, SpriteRecord, Style};

/// The cursor of an instance that is not shown. However far it counts, either way, it stays beyond any frame.
const HIDDEN: u32 = RemoteLayer::HIDDEN;

/// The sprites of one group of one instance or, in a frame without order, of one whole layer.
#[derive(Clone, Debug)]
pub struct Run {
    pub sprites: Range<usize>,
    /// Whether they must be sorted by key once they are in place.
    pub keyed: bool,
    pub joints: Joints,
    /// `None` if its layers' materials differ.
    material: Option<u32>,
    /// Whether its sprites are on the GPU.
    remote: bool,
}

/// Where a layer's records go.
#[derive(Debug, Default)]
pub struct Destination {
    /// Where they start if they stay together, in the pool's order.
    pub together: Option<usize>,
    /// Otherwise, for each slot, where its next one goes or, on the GPU, the number of its run there.
    pub cursors: Vec<u32>,
    /// Whether each goes before the last, rather than after it.
    pub backwards: bool,
}

#[derive(Debug, Default)]
pub struct Layout {
    /// How many sprites the frame has.
    pub len: usize,
    pub runs: Vec<Run>,
    /// For each effect, for each of its sprite layers.
    pub destinations: Vec<Vec<Destination>>,
    /// Each shown instance's effect and slot, and its key.
    instances: Vec<(u32, u32)>,
    keys: Vec<u32>,
    sorter: Sorter,
    pub batches: Vec<Batch>,
    pub ordered: bool,
    /// See [`RemoteFrame`](crate::offload::RemoteFrame).
    pub remote_runs: Vec<u32>,
    pub joint_batches: Vec<Batch>,
}

impl Layout {
    pub fn plan(&mut self, effects: &[EffectView], systems: &[System], camera: &Camera) {
        self.len = 0;
        self.runs.clear();
        self.remote_runs.clear();
        self.destinations.resize_with(effects.len(), Vec::new);
        let ordered = effects.iter().any(|effect| !effect.unordered && !effect.shown.is_empty());
        self.ordered = ordered;
        for (index, (effect, system)) in
            effects.iter().zip(systems).enumerate().filter(|(_, (effect, _))| !effect.shown.is_empty())
        {
            self.destinations[index].resize_with(effect.styles.len(), Destination::default);
            for destination in &mut self.destinations[index] {
                (destination.together, destination.backwards) = (None, false);
                destination.cursors.clear();
                if ordered || effect.partly_hidden || system.remote.is_some() {
                    destination.cursors.resize(system.instances.slots.len(), HIDDEN);
                }
            }
            if !ordered {
                self.plan_by_layer(index, effect, system);
            }
        }
        if ordered {
            self.plan_by_instance(effects, systems, camera);
        }
    }

    fn plan_by_layer(&mut self, index: usize, effect: &EffectView, system: &System) {
        for ((sprite, style), destination) in
            system.programs.sprites.iter().zip(&effect.styles).zip(&mut self.destinations[index])
        {
            let (pool, start) = (&system.pools[sprite.pool], self.len);
            if effect.partly_hidden || system.is_resident(sprite.pool) {
                for &slot in &effect.shown {
                    destination.cursors[slot as usize] = self.len as u32;
                    self.len += pool.live[slot as usize] as usize;
                }
            } else {
                destination.together = Some(start);
                self.len += pool.len;
            }
            self.runs.push(Run {
                sprites: start..self.len,
                keyed: false,
                joints: Joints::None,
                material: Some(style.material),
                remote: false,
            });
        }
    }

    /// Far to near. In perspective that is by distance, which does not change as the camera turns.
    fn plan_by_instance(&mut self, effects: &[EffectView], systems: &[System], camera: &Camera) {
        let (eye, forward) = (DVec3::from(camera.position), DVec3::from(camera.forward.map(f64::from)));
        let perspective = matches!(camera.projection, Projection::Perspective { .. });
        self.instances.clear();
        self.keys.clear();
        for (index, (effect, system)) in (0..).zip(effects.iter().zip(systems)) {
            for &slot in &effect.shown {
                let offset = system.instances.slots[slot as usize].position - eye;
                self.instances.push((index, slot));
                self.keys.push(sortable(-offset.dot(if perspective { offset } else { forward }) as f32));
            }
        }
        for (index, slot) in self.sorter.order(&self.keys).map(|at| self.instances[at]) {
            let (index, slot) = (index as usize, slot as usize);
            let (effect, system) = (&effects[index], &systems[index]);
            for group in &system.programs.groups {
                let (start, keyed) = (self.len, group.is_keyed() && !effect.unordered);
                let backwards = group.order == Order::NewestFirst && !keyed && !effect.unordered;
                for &sprite in &group.sprites {
                    let (destination, records) =
                        (&mut self.destinations[index][sprite], layer_records(system, sprite, slot));
                    destination.backwards = backwards;
                    destination.cursors[slot] =
                        (self.len + if backwards { records.saturating_sub(1) } else { 0 }) as u32;
                    destination.together =
                        (effect.shown.len() == 1 && !effect.partly_hidden && !backwards).then_some(self.len);
                    self.len += records;
                }
                let first = effect.styles[group.sprites[0]].material;
                let material = group
                    .sprites
                    .iter()
                    .all(|&sprite| effect.styles[sprite].material == first)
                    .then_some(first);
                let is_resident = system.is_resident(system.programs.sprites[group.sprites[0]].pool);
                let remote = is_resident && system.is_remote(slot);
                if is_resident {
                    let number = if remote { self.remote_runs.len() as u32 } else { HIDDEN };
                    group
                        .sprites
                        .iter()
                        .for_each(|&sprite| self.destinations[index][sprite].cursors[slot] = number);
                    self.remote_runs.extend(remote.then_some(start as u32));
                }
                self.runs.push(Run {
                    sprites: start..self.len,
                    keyed,
                    joints: group.joints,
                    material,
                    remote,
                });
            }
        }
    }

    /// Makes the batches.
    pub fn join(
        &mut self,
        sprites: &[SpriteRecord],
        styles: &[Style],
        materials: &[Arc<Material>],
        [common, mixing_on_gpu]: &[Vec<bool>; 2],
    ) {
        let joiner = Joiner { sprites, styles, materials, common };
        joiner.join(self.runs.iter().filter(|run| !run.sprites.is_empty()), &mut self.batches);
        self.joint_batches.clear();
        if !self.remote_runs.is_empty() {
            let all = self.runs.iter().filter(|run| !run.sprites.is_empty() || run.remote);
            Joiner { common: mixing_on_gpu, ..joiner }.join(all, &mut self.joint_batches);
        }
    }
}

/// Joins runs wherever one pipeline can draw on.
struct Joiner<'a> {
    sprites: &'a [SpriteRecord],
    styles: &'a [Style],
    materials: &'a [Arc<Material>],
    common: &'a [bool],
}

impl Joiner<'_> {
    /// A run on the GPU counts as one sprite.
    fn join<'r>(&self, runs: impl Iterator<Item = &'r Run>, batches: &mut Vec<Batch>) {
        batches.clear();
        for run in runs {
            match run.material {
                material if run.remote => self.add(batches, 1, material, false),
                Some(_) => self.add(batches, run.sprites.len(), run.material, false),
                None => run.sprites.clone().for_each(|at| {
                    let material = self.styles[usize::from(self.sprites[at].style)].material;
                    self.add(batches, 1, Some(material), at > run.sprites.start);
                }),
            }
        }
    }

    #[inline]
    fn add(&self, batches: &mut Vec<Batch>, count: usize, material: Option<u32>, continues_run: bool) {
        let is_common =
            |material: Option<u32>| material.is_none_or(|material| self.common[material as usize]);
        // The passes of a material take turns over one instance's sprites, not over several instances'.
        let one_pass =
            || continues_run || material.is_none_or(|own| self.materials[own as usize].passes.len() == 1);
        let start = batches.last().map_or(0, |last| last.sprites.end);
        match batches.last_mut() {
            Some(last) if last.material == material && one_pass() => last.sprites.end += count,
            Some(last) if is_common(last.material) && is_common(material) => {
                *last = Batch { sprites: last.sprites.start..start + count, material: None };
            }
            _ => batches.push(Batch { sprites: start..start + count, material }),
        }
    }
}

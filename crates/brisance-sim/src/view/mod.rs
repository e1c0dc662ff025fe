//! From the world to a frame: culling, ordering and writing records.

mod bounds;
mod filter;
mod layout;
mod lens;
mod places;
mod remote;
mod sort;
mod write;

use std::sync::Arc;

use brisance_effect::Facing;
use brisance_kernel::{Simd, StandardFloats};
use glam::{Quat, Vec3};

pub use bounds::Bounds;
use bounds::Reach;
pub use filter::{Admitted, Filter, Gate};
use layout::Layout;
use lens::Lens;
use write::Writer;

use crate::compile::program::{Programs, Prop, PropProgram};
use crate::language::Row;
use crate::limits::SPRITES;
use crate::runtime::{System, Workers};
use crate::{Camera, Frame, HostSpace, Material, MeshInstance, ModelUse, PointLight, Style};

/// Which instances a frame has.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    All,
    InView,
    Only { effect: usize, slot: usize },
}

/// What the view keeps for one effect.
#[derive(Debug, Default)]
struct EffectView {
    /// One for each of its sprite layers.
    styles: Vec<Style>,
    /// Whether their records can come in any order: they only add light, and are not joined.
    unordered: bool,
    reach: Reach,
    /// The slots that this frame shows, and whether any with sprites is left out.
    shown: Vec<u32>,
    partly_hidden: bool,
    /// How many records those have.
    records: usize,
    /// Where its models start in the world's list.
    first_model: u32,
    /// Where this frame's styles for it start.
    first_style: u32,
}

/// The memory of frames, which is reused from each to the next.
#[derive(Debug, Default)]
pub struct View {
    effects: Vec<EffectView>,
    materials: Vec<Arc<Material>>,
    /// For each material, whether it can be in a mixed batch of a frame, and in one on the GPU.
    mixes: [Vec<bool>; 2],
    styles: Vec<Style>,
    models: Vec<ModelUse>,
    meshes: Vec<MeshInstance>,
    lights: Vec<PointLight>,
    /// Those of the last frame.
    camera: Camera,
    space: HostSpace,
    time: f64,
    layout: Layout,
    writer: Writer,
}

/// A record's style is 16 bits.
const MOST_STYLES: usize = 1 << 16;

impl View {
    /// Takes note of the kernels of the effect at an index, which may be the next one.
    pub fn set(&mut self, index: usize, programs: &Programs) {
        let mut style = |style: Style, material: &Arc<Material>| {
            let index = self.materials.iter().position(|known| known == material).unwrap_or_else(|| {
                self.materials.push(material.clone());
                self.mixes[0].push(material.is_common());
                self.mixes[1].push(material.mixes_on_gpu());
                self.materials.len() - 1
            });
            Style { material: index as u32, ..style }
        };
        let styles = programs.sprites.iter().map(|sprite| style(sprite.style, &sprite.material)).collect();
        let unordered = programs
            .sprites
            .iter()
            .all(|sprite| sprite.material.is_additive() && sprite.style.ribbon.is_none());
        let model = |prop: &PropProgram| match prop.prop.clone() {
            Prop::Mesh { model: name, animation, billboards } => {
                Some(ModelUse { name, animation, billboards, color_space: prop.color_space })
            }
            _ => None,
        };
        let models: Vec<_> = programs.props.iter().filter_map(model).collect();
        let first_model = (0..self.models.len()).find(|&first| self.models[first..].starts_with(&models));
        let first_model = first_model.unwrap_or_else(|| {
            self.models.extend_from_slice(&models);
            self.models.len() - models.len()
        });
        self.effects.resize_with(self.effects.len().max(index + 1), EffectView::default);
        self.effects[index] =
            EffectView { styles, unordered, first_model: first_model as u32, ..EffectView::default() };
    }

    /// Forgets the effect at an index. Later ones move down.
    pub fn remove(&mut self, index: usize) {
        self.effects.remove(index);
    }

    /// How many of an effect's instances the last frame had, and how many of its records.
    pub fn shown(&self, effect: usize) -> (usize, usize) {
        let EffectView { shown, records, .. } = &self.effects[effect];
        (shown.len(), if shown.is_empty() { 0 } else { *records })
    }

    pub fn materials(&self) -> &[Arc<Material>] {
        &self.materials
    }

    pub fn models(&self) -> &[ModelUse] {
        &self.models
    }

    pub fn bounds(&mut self, effect: usize, system: &mut System, slot: usize, simd: Simd) -> Option<Bounds> {
        let (anchor, _floats) = (system.instances.slots[slot].anchor, StandardFloats::enter());
        system.remote.iter_mut().for_each(|remote| remote.wants_bounds = true);
        let corners = self.effects[effect].reach.of(system, simd);
        let [min, max] = corners.map(|corner| (anchor + corner.as_dvec3()).into());
        let is_reported = system.is_remote(slot) && corners[0].x <= corners[1].x;
        (records(system, slot) > 0 || is_reported).then_some(Bounds { min, max })
    }

    /// Says what the next frame is for.
    pub fn aim(&mut self, camera: &Camera, space: HostSpace, time: f64) {
        (self.camera, self.space, self.time) = (*camera, space, time);
    }

    pub fn frame(
        &mut self,
        systems: &mut [System],
        workers: &mut Workers,
        shown: Shown,
        filter: &Filter,
    ) -> Frame<'_> {
        let _floats = StandardFloats::enter();
        self.styles.clear();
        self.meshes.clear();
        self.lights.clear();
        let camera = &if self.space.is_standard() { self.camera } else { self.space.camera_in(&self.camera) };
        let (mut room, lens) = (SPRITES, Lens::new(camera));
        let gate = Gate::new(filter, camera, self.space.units_per_metre);
        for (index, (effect, system)) in self.effects.iter_mut().zip(&mut *systems).enumerate() {
            effect.shown.clear();
            if !system.instances.used.is_empty() {
                system.purge(workers.simd());
                system.instances.uniforms[..lens.uniforms.len()].copy_from_slice(&lens.uniforms);
                effect.choose(
                    index,
                    system,
                    Sight { lens: &lens, gate: &gate, shown },
                    &mut room,
                    workers.simd(),
                );
                effect.add_styles(system, &mut self.styles);
                system.list_visible_props(
                    &mut workers.all[0],
                    lens.eye,
                    &gate,
                    effect.first_model,
                    &mut self.meshes,
                    &mut self.lights,
                );
            }
        }
        if !self.space.is_standard() {
            for style in &mut self.styles {
                let out = |vector| self.space.axes_out(vector);
                (style.axis, style.up) = (style.axis.map(out), explicit_up(style).map(out));
            }
        }
        self.layout.plan(&self.effects, systems, camera);
        self.writer.write(&self.effects, systems, &mut self.layout, workers);
        self.layout.join(self.writer.sprites(self.layout.len), &self.styles, &self.materials, &self.mixes);
        self.last_frame()
    }

    pub fn last_frame(&self) -> Frame<'_> {
        Frame {
            camera: self.camera,
            space: self.space,
            time: self.time,
            batches: &self.layout.batches,
            sprites: self.writer.sprites(self.layout.len),
            styles: &self.styles,
            materials: &self.materials,
            meshes: &self.meshes,
            models: &self.models,
            lights: &self.lights,
        }
    }
}

/// What decides which instances a frame has.
struct Sight<'a> {
    lens: &'a Lens,
    gate: &'a Gate<'a>,
    shown: Shown,
}

/// A style's `up`, with its default spelt out where that is not the camera's.
fn explicit_up(style: &Style) -> Option<[f32; 3]> {
    style.up.or((style.facing == Facing::Across).then_some([0.0, 1.0, 0.0]))
}

/// How many records an instance has.
fn records(system: &System, slot: usize) -> usize {
    (0..system.programs.sprites.len()).map(|sprite| layer_records(system, sprite, slot)).sum()
}

fn layer_records(system: &System, sprite: usize, slot: usize) -> usize {
    let sprite = &system.programs.sprites[sprite];
    system.pools[sprite.pool].live[slot] as usize * sprite.records
}

impl EffectView {
    /// Decides which instances are shown, within the `room` left for records, and sets the rows that their views read.
    fn choose(
        &mut self,
        index: usize,
        system: &mut System,
        Sight { lens, gate, shown }: Sight,
        room: &mut usize,
        simd: Simd,
    ) {
        let (eye, room_before) = (lens.eye, *room);
        self.partly_hidden = false;
        for used in 0..system.instances.used.len() {
            let slot = system.instances.used[used] as usize;
            let admitted = gate.admits(&system.instances, slot);
            if admitted != Admitted::All && !matches!(shown, Shown::Only { .. }) {
                // Distance alone never lets an instance freeze.
                if admitted == Admitted::TooFar {
                    system.instances.slots[slot].unseen = 0.0;
                }
                let anchor = (system.instances.slots[slot].anchor - eye).as_vec3();
                system.instances.set_vector(Row::View, slot, anchor);
                self.partly_hidden = true;
                continue;
            }
            let instance = &system.instances.slots[slot];
            let anchor = (instance.anchor - eye).as_vec3();
            let visible = match shown {
                Shown::All => true,
                Shown::Only { effect, slot: only } => (effect, only) == (index, slot),
                // Bounds are measured only once some instance's own position is out of view.
                Shown::InView if lens.may_see((instance.position - eye).as_vec3(), Vec3::ZERO) => true,
                Shown::InView => {
                    let [min, max] = self.reach.of(system, simd);
                    min.x <= max.x && lens.may_see(anchor + (min + max) / 2.0, (max - min) / 2.0)
                }
            };
            system.instances.set_vector(Row::View, slot, anchor);
            if visible && !matches!(shown, Shown::Only { .. }) {
                system.instances.slots[slot].unseen = 0.0;
            }
            // The GPU's bounds are some frames old, so they can freeze an instance but must not hide it.
            let is_remote = system.is_remote(slot);
            if let Some(remote) = system.remote.as_mut().filter(|_| is_remote) {
                remote.wants_bounds |= system.programs.freeze_unseen_after.is_some();
            }
            match records(system, slot) {
                0 if !is_remote => {}
                records if (visible || (is_remote && shown == Shown::InView)) && records <= *room => {
                    self.shown.push(slot as u32);
                    *room -= records;
                }
                _ => self.partly_hidden = true,
            }
        }
        self.records = room_before - *room;
    }

    /// Adds the effect's styles, and a turned copy for each instance whose rotation they depend on.
    fn add_styles(&mut self, system: &mut System, styles: &mut Vec<Style>) {
        let fits = |styles: &Vec<Style>| styles.len() + self.styles.len() <= MOST_STYLES;
        if self.shown.is_empty() || !fits(styles) {
            return self.shown.clear();
        }
        self.first_style = styles.len() as u32;
        styles.extend(&self.styles);
        if !system.programs.sprites.iter().any(|sprite| sprite.turns_with_instance) {
            return;
        }
        for slot in self.shown.iter().map(|&slot| slot as usize) {
            let (rotation, mut first) = (system.instances.slots[slot].rotation, self.first_style);
            if rotation != Quat::IDENTITY && fits(styles) {
                let turn = |vector: [f32; 3]| (rotation * Vec3::from(vector)).to_array();
                first = styles.len() as u32;
                styles.extend(self.styles.iter().map(|&style| Style {
                    axis: style.axis.map(turn),
                    up: explicit_up(&style).map(turn),
                    ..style
                }));
            }
            system.instances.row(Row::Drawn, slot)[3] = first;
        }
    }
}

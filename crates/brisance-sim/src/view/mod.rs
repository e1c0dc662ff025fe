//! From the world to a frame: culling, ordering and writing records.

mod batches;
mod bounds;
mod effect;
mod filter;
mod layout;
mod lens;
mod pass;
mod places;
mod remote;
mod sort;
mod write;

use std::sync::Arc;

use brisance_kernel::{Simd, StandardFloats};

use batches::Palette;
pub use bounds::Bounds;
use effect::{EffectView, Sight, explicit_up};
pub use filter::{Admitted, Filter, Gate};
use layout::Layout;
use lens::Lens;
use write::Writer;

use crate::compile::program::{Programs, Prop, PropProgram};

use crate::limits::SPRITES;
use crate::runtime::{System, Workers};
use crate::{Batch, Camera, Frame, HostSpace, Material, MeshInstance, ModelUse, PointLight, Style};

/// Which instances a frame has.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    All,
    InView,
    Only { effect: usize, slot: usize },
}

/// The memory of frames, which is reused from each to the next.
#[derive(Debug, Default)]
pub struct View {
    effects: Vec<EffectView>,
    palette: Palette,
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
    batches: Vec<Batch>,
    /// See [`RemoteFrame`](crate::offload::RemoteFrame).
    joint_batches: Vec<Batch>,
}

impl View {
    /// Takes note of the kernels of the effect at an index, which may be the next one.
    pub fn set(&mut self, index: usize, programs: &Programs) {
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
        self.effects[index] = EffectView::new(programs, &mut self.palette, first_model as u32);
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
        &self.palette.materials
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
        let has_sprites =
            system.programs.sprites.iter().any(|sprite| system.pools[sprite.pool].live[slot] > 0);
        (has_sprites || is_reported).then_some(Bounds { min, max })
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
        let may_be_ordered = self
            .effects
            .iter()
            .zip(&*systems)
            .any(|(effect, system)| !effect.unordered && !system.instances.used.is_empty());
        let sight = Sight { lens: &lens, gate: &gate, shown, may_be_ordered };
        for (index, (effect, system)) in self.effects.iter_mut().zip(&mut *systems).enumerate() {
            effect.shown.clear();
            if !system.instances.used.is_empty() {
                system.purge(workers.simd());
                system.instances.uniforms[..lens.uniforms.len()].copy_from_slice(&lens.uniforms);
                effect.choose(index, system, sight, &mut room, workers.simd());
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
        self.layout.plan(&self.effects, systems);
        self.writer.write(&self.effects, systems, &mut self.layout, workers);
        let (sprites, runs) = (self.writer.sprites(self.layout.len), &self.layout.runs);
        self.palette.join(runs, sprites, &self.styles, false, &mut self.batches);
        let joint_runs = if self.layout.remote_runs.is_empty() { &[][..] } else { runs };
        self.palette.join(joint_runs, sprites, &self.styles, true, &mut self.joint_batches);
        self.last_frame()
    }

    pub fn last_frame(&self) -> Frame<'_> {
        Frame {
            camera: self.camera,
            space: self.space,
            time: self.time,
            batches: &self.batches,
            sprites: self.writer.sprites(self.layout.len),
            styles: &self.styles,
            materials: &self.palette.materials,
            meshes: &self.meshes,
            models: &self.models,
            lights: &self.lights,
        }
    }
}

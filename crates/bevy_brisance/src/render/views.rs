//! What each camera sees of the effects, uploaded and queued.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CompositingSpace, MainPassResolutionOverride};
use bevy::core_pipeline::core_2d::CORE_2D_DEPTH_FORMAT;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::render_phase::{DrawFunctions, ViewSortedRenderPhases};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::ExtractedView;
use brisance::Filter;
use brisance::effect::ColorSpace;
use brisance_wgpu::{GpuSprites, Options, Target, View};

use super::graphics::Graphics;
use super::lens::Lens;
use super::phases::{DrawSlice, Phase};
use super::slices::Slicer;
use crate::simulation::Simulation;

/// After so many frames out of use, a slice gives up its memory, which may include whole pools of particles.
const PATIENCE: u32 = 120;

/// On each camera of the render world.
#[derive(Component, Default)]
pub struct EffectView {
    /// Those past `shown` only keep their memory.
    slices: Vec<Uploaded>,
    shown: usize,
    /// A copy of the depth after the opaque pass, since a pass cannot sample its own attachment.
    pub scene_depth: Option<wgpu::TextureView>,
}

struct Uploaded {
    /// Names its item in the phase.
    entity: Entity,
    view: View,
    sprites: GpuSprites,
    idle_frames: u32,
}

impl EffectView {
    pub fn slice(&self, entity: Entity) -> Option<&View> {
        self.slices.iter().find(|slice| slice.entity == entity).map(|slice| &slice.view)
    }

    pub fn shown(&mut self) -> impl DoubleEndedIterator<Item = &mut View> {
        self.slices[..self.shown].iter_mut().map(|slice| &mut slice.view)
    }

    fn fit_scene_depth(&mut self, wanted: Option<UVec2>, target: &Target, device: &wgpu::Device) {
        let Some(UVec2 { x: width, y: height }) = wanted else { return self.scene_depth = None };
        let (size, sample_count) =
            (wgpu::Extent3d { width, height, depth_or_array_layers: 1 }, target.samples);
        let texture = self.scene_depth.as_ref().map(wgpu::TextureView::texture);
        if texture.is_none_or(|texture| (texture.size(), texture.sample_count()) != (size, sample_count)) {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("brisance scene depth"),
                size,
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format: CORE_3D_DEPTH_FORMAT,
                usage: wgpu::TextureUsages::COPY_DST
                    | wgpu::TextureUsages::TEXTURE_BINDING
                    | wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            self.scene_depth = Some(texture.create_view(&default()));
        }
    }
}

/// A camera that is switched off, or whose window is minimised, keeps its entity but is not extracted.
pub fn free_idle(mut views: Query<(&mut EffectView, Has<ExtractedCamera>)>) {
    for (mut view, is_active) in &mut views {
        view.shown = 0;
        view.slices.iter_mut().for_each(|slice| slice.idle_frames += 1);
        view.slices.retain(|slice| slice.idle_frames <= PATIENCE);
        if !is_active && view.slices.is_empty() {
            view.scene_depth = None;
        }
    }
}

#[derive(QueryData)]
pub struct Viewpoint {
    camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    msaa: &'static Msaa,
    layers: Option<&'static RenderLayers>,
    jitter: Option<&'static TemporalJitter>,
    resolution: Option<&'static MainPassResolutionOverride>,
}

impl ViewpointItem<'_, '_> {
    fn target(&self, is_flat: bool, graphics: &Graphics) -> Target {
        let color_space = match self.camera.compositing_space {
            Some(CompositingSpace::Srgb) => ColorSpace::Stored,
            Some(CompositingSpace::Linear) | None => ColorSpace::Linear,
            Some(CompositingSpace::Oklab) => {
                warn_once!("effects cannot be blended in Oklab, so their colours will be wrong");
                ColorSpace::Linear
            }
        };
        Target {
            depth: Some(if is_flat { CORE_2D_DEPTH_FORMAT } else { CORE_3D_DEPTH_FORMAT }),
            samples: self.msaa.samples(),
            reversed_depth: true,
            color_space,
            multisampled_scene_depth: self.msaa.samples() > 1 && graphics.can_copy_depth,
            smooth_thin: true,
            ..Target::new(self.view.target_format)
        }
    }

    fn lens(&self, is_flat: bool) -> Lens {
        let size = self.resolution.map_or(self.view.viewport.zw(), |resolution| resolution.0);
        let mut clip_from_view = self.view.clip_from_view;
        if let Some(jitter) = self.jitter {
            jitter.jitter_projection(&mut clip_from_view, size.as_vec2());
        }
        Lens::new(clip_from_view, &self.view.world_from_view, size.max(UVec2::ONE), is_flat)
    }
}

/// Entities to name the items of a phase by. All cameras use the same.
#[derive(Default)]
pub struct ItemNames(Vec<Entity>);

pub fn queue<P: Phase>(
    (mut simulation, mut graphics): (ResMut<Simulation>, ResMut<Graphics>),
    (mut phases, draw_functions): (ResMut<ViewSortedRenderPhases<P>>, Res<DrawFunctions<P>>),
    device: Res<RenderDevice>,
    mut views: Query<(Viewpoint, &mut EffectView)>,
    (mut slicer, mut names): (Local<Slicer>, Local<ItemNames>),
    mut commands: Commands,
) {
    let (state, graphics) = (simulation.0.get(), &mut *graphics);
    let draw_function = draw_functions.read().id::<DrawSlice>();
    for (viewpoint, own) in &mut views {
        let Some(phase) = phases.get_mut(&viewpoint.view.retained_view_entity) else { continue };
        let (own, target, lens) =
            (own.into_inner(), viewpoint.target(P::IS_FLAT, graphics), viewpoint.lens(P::IS_FLAT));
        graphics.prepare(&target, state);
        let depth_size =
            viewpoint.camera.physical_target_size.filter(|_| graphics.wants_scene_depth && !P::IS_FLAT);
        own.fit_scene_depth(depth_size, &target, device.wgpu_device());

        slicer.others.clear();
        slicer.others.extend(phase.items.values().map(|item| item.depth(&lens)));
        let world = &state.world;
        let instances = world.effects().flat_map(|effect| world.instances(effect));
        let origins = instances.filter_map(|id| world.position(id)).map(Into::into);
        let slices = slicer.cut(&lens, origins, state.orders.settings.max_slices);
        while own.slices.len() < slices.len() {
            if names.0.len() == own.slices.len() {
                names.0.push(commands.spawn_empty().id());
            }
            own.slices.push(Uploaded {
                entity: names.0[own.slices.len()],
                view: View::new(target),
                sprites: default(),
                idle_frames: 0,
            });
        }
        own.shown = slices.len();

        let mask = state.masks.of(viewpoint.layers.unwrap_or_default());
        let ambient = match target.color_space {
            ColorSpace::Linear => state.orders.settings.ambient.to_linear().to_f32_array_no_alpha(),
            ColorSpace::Stored => state.orders.settings.ambient.to_srgba().to_f32_array_no_alpha(),
        };
        for (slice, Uploaded { entity, view, sprites, idle_frames }) in
            slices.into_iter().zip(&mut own.slices).rev()
        {
            *idle_frames = 0;
            let options = Options {
                ambient,
                clip_from_frame: Some(lens.clip_from_frame(lens.depth_of(slice.place)).to_cols_array_2d()),
                origin: viewpoint.view.viewport.xy().into(),
                scene_depth: own.scene_depth.as_ref(),
                ..default()
            };
            let filter = Filter { mask, depths: slice.depths };
            let frame = match &mut graphics.simulator {
                Some(simulator) => simulator.frame_with(&mut state.world, &lens.camera, &filter, sprites),
                None => Ok(state.world.frame_with(&lens.camera, &filter).into()),
            };
            view.set_target(target);
            let uploaded =
                frame.and_then(|frame| graphics.renderer.upload(view, frame, &options, &state.stock));
            if graphics.log.check(uploaded).is_none() {
                *view = View::new(target);
            } else if !view.is_empty() {
                phase.add_transient(P::slice(*entity, draw_function, slice.place));
            }
        }
    }
}

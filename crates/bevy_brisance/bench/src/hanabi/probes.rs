//! Instruments in Bevy's render world, since bevy_hanabi reports neither times nor counts.

use bevy::core_pipeline::Core3d;
use bevy::core_pipeline::core_3d::{
    Transparent3d, TransparentSortingInfo3d, main_opaque_pass_3d, main_transparent_pass_3d,
};
use bevy::prelude::*;
use bevy::render::render_phase::{
    Draw, DrawError, DrawFunctions, PhaseItemExtraIndex, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy::render::render_resource::CachedRenderPipelineId;
use bevy::render::renderer::{RenderContext, RenderGraph, RenderGraphSystems};
use bevy::render::{Render, RenderSystems};

use crate::rig::Rig;
use crate::scene::Span;

pub fn add_timestamps(render: &mut SubApp, rig: &Rig, span: Span) {
    let stamp = |index| {
        let queries = rig.timestamps.clone();
        move |mut context: RenderContext| context.command_encoder().write_timestamp(&queries, index)
    };
    match span {
        Span::Frame => {}
        // With no camera at work, the simulation is all that the graph does.
        Span::Simulation => {
            let end = stamp(1).after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
            render.add_systems(RenderGraph, (stamp(0).in_set(RenderGraphSystems::Begin), end));
        }
        Span::Draw => {
            let start = stamp(0).after(main_opaque_pass_3d).before(main_transparent_pass_3d);
            let end = stamp(1).after(main_transparent_pass_3d);
            render.add_systems(Core3d, (start, end).in_set(bevy::core_pipeline::Core3dSystems::MainPass));
        }
    }
}

/// Counts the triangles of the transparent pass, with an item before all others and one after them.
pub fn add_triangle_counter(render: &mut SubApp, rig: &Rig) {
    let world = render.world_mut();
    let ends = [(Some(rig.triangles.clone()), f32::MIN), (None, f32::MAX)].map(|(begins, depth_bias)| {
        let draw_function = world.resource::<DrawFunctions<Transparent3d>>().write().add(Counter { begins });
        (world.spawn_empty().id(), draw_function, depth_bias)
    });
    let queue = move |mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>| {
        for phase in phases.values_mut() {
            for (entity, draw_function, depth_bias) in ends {
                phase.add_transient(Transparent3d {
                    sorting_info: TransparentSortingInfo3d::Sorted { mesh_center: Vec3::ZERO, depth_bias },
                    distance: depth_bias,
                    pipeline: CachedRenderPipelineId::INVALID,
                    entity: (entity, Entity::PLACEHOLDER.into()),
                    draw_function,
                    batch_range: 0..1,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: false,
                });
            }
        }
    };
    render.add_systems(Render, queue.in_set(RenderSystems::Queue));
}

struct Counter {
    begins: Option<wgpu::QuerySet>,
}

impl Draw<Transparent3d> for Counter {
    fn draw<'w>(
        &mut self,
        _: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        _: Entity,
        _: &Transparent3d,
    ) -> Result<(), DrawError> {
        match &self.begins {
            Some(queries) => pass.wgpu_pass().begin_pipeline_statistics_query(queries, 0),
            None => pass.wgpu_pass().end_pipeline_statistics_query(),
        }
        Ok(())
    }
}

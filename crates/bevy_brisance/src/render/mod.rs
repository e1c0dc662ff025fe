//! The plugin's half in Bevy's render world.

mod graphics;
mod lens;
mod phases;
mod slices;
mod views;

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::core_3d::{Transparent3d, main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::DrawFunctions;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ViewDepthTexture, ViewTarget};
use bevy::render::{MainWorld, Render, RenderStartup, RenderSystems};

use crate::EffectWorld;
use crate::reports::Reports;
use crate::simulation::Simulation;
use graphics::Graphics;
use phases::DrawSlice;
use views::EffectView;

pub fn add(render: &mut SubApp, simulation: Simulation) {
    let world = render.world_mut();
    world.get_resource_or_init::<DrawFunctions<Transparent3d>>().write().add(DrawSlice);
    world.get_resource_or_init::<DrawFunctions<Transparent2d>>().write().add(DrawSlice);
    let frame = (
        graphics::simulate.after(RenderSystems::ExtractCommands),
        (add_views, views::free_idle, allow_depth_copies),
        (views::queue::<Transparent3d>, views::queue::<Transparent2d>).after(RenderSystems::Queue),
    );
    let copy = copy_depth.after(main_opaque_pass_3d).before(main_transparent_pass_3d);
    render
        .insert_resource(simulation)
        .add_systems(RenderStartup, (graphics::start, forget_views))
        .add_systems(ExtractSchedule, exchange)
        .add_systems(Render, frame.chain().before(RenderSystems::PhaseSort))
        .add_systems(Core3d, copy.in_set(Core3dSystems::MainPass))
        .add_systems(Core3d, distort.after(Core3dSystems::MainPass).before(Core3dSystems::EarlyPostProcess))
        .add_systems(Core2d, distort.after(Core2dSystems::MainPass).before(Core2dSystems::EarlyPostProcess));
}

/// All that happens while both worlds stand still: lists change hands.
fn exchange(mut main: ResMut<MainWorld>, mut simulation: ResMut<Simulation>) {
    let state = simulation.0.get();
    state.take_orders(&mut main.resource_mut::<EffectWorld>().orders);
    state.hand_over(&mut main.resource_mut::<Reports>());
}

fn add_views(cameras: Query<Entity, (With<ExtractedCamera>, Without<EffectView>)>, mut commands: Commands) {
    for camera in &cameras {
        commands.entity(camera).insert(EffectView::default());
    }
}

/// Their buffers belong to a device that has been lost.
fn forget_views(mut views: Query<&mut EffectView>) {
    views.iter_mut().for_each(|mut view| *view = default());
}

fn allow_depth_copies(graphics: Res<Graphics>, mut cameras: Query<&mut Camera3d>) {
    for mut camera in cameras.iter_mut().filter(|_| graphics.wants_scene_depth) {
        camera.depth_texture_usages.0 |= wgpu::TextureUsages::COPY_SRC.bits();
    }
}

fn copy_depth(view: ViewQuery<(&mut EffectView, &ViewDepthTexture)>, mut context: RenderContext) {
    let (mut own, depth) = view.into_inner();
    if own.shown().any(|slice| slice.is_soft())
        && let Some(copy) = own.scene_depth.as_ref().map(wgpu::TextureView::texture)
    {
        let encoder = context.command_encoder();
        encoder.copy_texture_to_texture(depth.texture.as_image_copy(), copy.as_image_copy(), copy.size());
    }
}

fn distort(
    view: ViewQuery<(&mut EffectView, &ViewTarget, &ViewDepthTexture)>,
    graphics: ResMut<Graphics>,
    mut context: RenderContext,
) {
    let ((mut own, target, depth), Graphics { renderer, log, .. }) =
        (view.into_inner(), graphics.into_inner());
    for slice in own.shown().rev().filter(|slice| slice.distorts()) {
        let (encoder, write) = (context.command_encoder(), target.post_process_write());
        if log
            .check(renderer.distort(slice, encoder, Some(depth.view()), write.source, write.destination))
            .is_none()
        {
            // Back to the picture as it was.
            target.post_process_write();
        }
    }
}

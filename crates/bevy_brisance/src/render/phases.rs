//! Slices as items of Bevy's transparent passes.

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d};
use bevy::math::{DVec3, FloatOrd};
use bevy::prelude::*;
use bevy::render::render_phase::{
    Draw, DrawError, DrawFunctionId, PhaseItemExtraIndex, SortedPhaseItem, TrackedRenderPass,
};
use bevy::render::render_resource::CachedRenderPipelineId;

use super::lens::Lens;
use super::views::EffectView;

pub trait Phase: SortedPhaseItem {
    const IS_FLAT: bool;

    fn slice(entity: Entity, draw_function: DrawFunctionId, place: DVec3) -> Self;

    /// The depth by which it will be sorted.
    fn depth(&self, lens: &Lens) -> f32;
}

impl Phase for Transparent3d {
    const IS_FLAT: bool = false;

    fn slice(entity: Entity, draw_function: DrawFunctionId, place: DVec3) -> Self {
        Self {
            sorting_info: TransparentSortingInfo3d::Sorted { mesh_center: place.as_vec3(), depth_bias: 0.0 },
            distance: 0.0,
            pipeline: CachedRenderPipelineId::INVALID,
            entity: (entity, Entity::PLACEHOLDER.into()),
            draw_function,
            batch_range: 0..1,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }

    fn depth(&self, lens: &Lens) -> f32 {
        match self.sorting_info {
            TransparentSortingInfo3d::Sorted { mesh_center, depth_bias } => {
                lens.depth_of(mesh_center.as_dvec3()) - depth_bias
            }
            // Whichever end Bevy sorts it to, it lies between no two effects.
            TransparentSortingInfo3d::AlwaysOnTop => f32::INFINITY,
        }
    }
}

impl Phase for Transparent2d {
    const IS_FLAT: bool = true;

    fn slice(entity: Entity, draw_function: DrawFunctionId, place: DVec3) -> Self {
        Self {
            sort_key: FloatOrd(place.z as f32),
            entity: (entity, Entity::PLACEHOLDER.into()),
            pipeline: CachedRenderPipelineId::INVALID,
            draw_function,
            batch_range: 0..1,
            extracted_index: usize::MAX,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }

    fn depth(&self, lens: &Lens) -> f32 {
        lens.depth_of(DVec3::from(lens.camera.position).with_z(self.sort_key.0.into()))
    }
}

pub struct DrawSlice;

impl<P: Phase> Draw<P> for DrawSlice {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &P,
    ) -> Result<(), DrawError> {
        if let Some(slice) = world.get::<EffectView>(view).and_then(|view| view.slice(item.entity())) {
            slice.draw(pass.wgpu_pass());
        }
        Ok(())
    }
}

//! Sprites that are on the device already: what the simulator hands to the renderer.

use std::sync::Arc;

use brisance_sim::Frame;

/// The bind group through which a vertex shader reaches records on the device.
pub(crate) const RECORD_GROUP: u32 = 2;

/// A way for a vertex shader to come by records. Pipelines are kept for each distinct text.
///
/// The text has its bindings in [`RECORD_GROUP`], declares only names that start with `source_` or
/// `kernel_`, and defines
///
/// - `fn source_record(index: u32) -> array<u32, 8>`: the words of a
///   [`SpriteRecord`](brisance_sim::SpriteRecord). A vacant place gives zeros, and so has no size.
/// - `fn source_has(index: u32) -> bool`: whether there is such a record. A ribbon asks for its neighbours, which
///   may lie outside the draw, and then have an index that has wrapped.
#[derive(Debug)]
pub(crate) struct RecordSource {
    pub wgsl: Arc<str>,
    pub layout: wgpu::BindGroupLayout,
}

/// Records whose number only the device knows. The draw's instance index is the record's.
#[derive(Clone, Debug)]
pub(crate) struct DeviceBatch {
    /// `None` if it mixes materials, which are then common but for being soft or lit, or only distort.
    pub material: Option<u32>,
    /// Whether any of the records may be a ribbon's joint.
    pub has_ribbons: bool,
    pub source: Arc<RecordSource>,
    /// With its one dynamic offset.
    pub bind_group: wgpu::BindGroup,
    pub dynamic_offset: u32,
    /// The arguments of `draw_indirect`: four vertices, and an instance for each record.
    pub indirect: wgpu::Buffer,
    pub indirect_offset: u64,
}

/// A [`Frame`], with the sprites that are on the device. A plain frame converts into one.
#[derive(Clone, Copy, Debug)]
pub struct GpuFrame<'a> {
    /// What the CPU has: meshes, lights, styles, materials, and the batches that it can draw alone.
    pub frame: Frame<'a>,
    /// Drawn after the frame's meshes and batches, in this order. Their styles are the frame's.
    pub(crate) batches: &'a [DeviceBatch],
    /// The same again in slabs, for translucent meshes to be drawn between: each slab has a part of each batch.
    pub(crate) slabs: &'a [DeviceBatch],
    /// For each slab, the depth within which meshes come after it.
    pub(crate) precedes: &'a [f32],
    pub(crate) on_device: usize,
}

impl GpuFrame<'_> {
    /// The CPU's sprites, and as many as the GPU last reported for the layers in view.
    pub fn sprite_count(&self) -> usize {
        self.frame.sprites.len() + self.on_device
    }
}

impl<'a> From<Frame<'a>> for GpuFrame<'a> {
    fn from(frame: Frame<'a>) -> Self {
        Self { frame, batches: &[], slabs: &[], precedes: &[], on_device: 0 }
    }
}

//! One camera's frame on the device.

use std::ops::Range;

use brisance_sim::SpriteRecord;

use super::Target;
use super::around::Scratch;
use super::memory::{Memory, RECORDS_BEFORE};
use crate::Statistics;
use crate::records::{DeviceBatch, RECORD_GROUP};

/// What is drawn, and with what.
pub(super) struct Draw {
    pub pipeline: wgpu::RenderPipeline,
    /// Of its pass in the uniform buffer.
    pub offset: u32,
    pub items: Items,
}

pub(super) enum Items {
    Sprites(Range<u32>),
    /// By their vertices.
    Faces(Range<u32>),
    Copies {
        buffer: wgpu::Buffer,
        vertices: Range<u32>,
        instances: Range<u32>,
    },
    Device(DeviceBatch),
}

impl Items {
    pub fn sprites(range: Range<usize>) -> Self {
        Self::Sprites(range.start as u32..range.end as u32)
    }
}

#[derive(Default)]
pub(super) struct Draws {
    pub solid: Vec<Draw>,
    pub blended: Vec<Draw>,
    pub bending: Vec<Draw>,
    pub is_soft: bool,
}

impl Draws {
    pub fn clear(&mut self) {
        [&mut self.solid, &mut self.blended, &mut self.bending].into_iter().for_each(Vec::clear);
        self.is_soft = false;
    }

    pub fn count(&self) -> usize {
        self.solid.len() + self.blended.len() + self.bending.len()
    }
}

/// The buffers and the draws of one camera, which [`Renderer::upload`](crate::Renderer::upload) fills.
///
/// It belongs to the device of the first renderer that does so.
pub struct View {
    /// For the next upload.
    pub(super) target: Target,
    pub(super) uploaded_for: Target,
    /// Its top left corner and its size.
    pub(super) viewport: [[u32; 2]; 2],
    pub(super) draws: Draws,
    pub(crate) memory: Memory,
    pub(super) scratch: Scratch,
    pub(super) statistics: Statistics,
}

impl View {
    /// A view that draws nothing yet.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            uploaded_for: target,
            viewport: [[0; 2]; 2],
            draws: Draws::default(),
            memory: Memory::default(),
            scratch: Scratch::default(),
            statistics: Statistics::default(),
        }
    }

    /// What it is to be drawn into.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Changes that, from the next upload on.
    pub fn set_target(&mut self, target: Target) {
        self.target = target;
    }

    /// Draws all but distortion. It changes the pass's pipeline, bind groups 0 to 2 and vertex buffers 0 to 3,
    /// and leaves its viewport alone.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.draw_solid(pass);
        self.draw_blended(pass);
    }

    /// The first half of [`draw`](Self::draw): the meshes that hide what is behind them.
    pub fn draw_solid(&self, pass: &mut wgpu::RenderPass) {
        self.record(pass, &self.draws.solid, None);
    }

    /// The second half: sprites, ribbons and translucent meshes.
    pub fn draw_blended(&self, pass: &mut wgpu::RenderPass) {
        self.record(pass, &self.draws.blended, None);
    }

    /// Whether there is nothing to draw or to bend.
    pub fn is_empty(&self) -> bool {
        self.draws.count() == 0
    }

    /// Whether an effect in view has soft particles, which want [`Options::scene_depth`](crate::Options::scene_depth).
    pub fn is_soft(&self) -> bool {
        self.draws.is_soft
    }

    /// Whether there is work for [`Renderer::distort`](crate::Renderer::distort).
    pub fn distorts(&self) -> bool {
        !self.draws.bending.is_empty()
    }

    /// What the last upload cost, and the draws that it left.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// With other scene depths than those that were lent, if `passes` is given.
    pub(super) fn record(
        &self,
        pass: &mut wgpu::RenderPass,
        draws: &[Draw],
        passes: Option<&wgpu::BindGroup>,
    ) {
        let Some([frame, lent]) = self.memory.groups().filter(|_| !draws.is_empty()) else { return };
        pass.set_bind_group(0, frame, &[]);
        let mut has_records = false;
        for draw in draws {
            pass.set_pipeline(&draw.pipeline);
            pass.set_bind_group(1, passes.unwrap_or(lent), &[draw.offset]);
            let had_records = std::mem::replace(&mut has_records, matches!(draw.items, Items::Sprites(_)));
            match (&draw.items, &self.memory) {
                (Items::Sprites(sprites), Memory { records: Some(records), .. }) => {
                    for (slot, neighbour) in (0..).zip([0, 1, -1, -2]).filter(|_| !had_records) {
                        let first =
                            RECORDS_BEFORE.saturating_add_signed(neighbour) * size_of::<SpriteRecord>();
                        pass.set_vertex_buffer(slot, records.slice(first as u64..));
                    }
                    pass.draw(0..4, sprites.clone());
                }
                (Items::Faces(faces), Memory { vertices: Some(vertices), .. }) => {
                    pass.set_vertex_buffer(0, vertices.slice(..));
                    pass.draw(faces.clone(), 0..1);
                }
                (Items::Copies { buffer, vertices, instances }, Memory { copies: Some(copies), .. }) => {
                    pass.set_vertex_buffer(0, buffer.slice(..));
                    pass.set_vertex_buffer(1, copies.slice(..));
                    pass.draw(vertices.clone(), instances.clone());
                }
                (Items::Device(batch), _) => {
                    pass.set_bind_group(RECORD_GROUP, &batch.bind_group, &[batch.dynamic_offset]);
                    pass.draw_indirect(&batch.indirect, batch.indirect_offset);
                }
                // A buffer is missing only if nothing was written to it.
                _ => {}
            }
        }
    }
}

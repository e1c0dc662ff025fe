//! Sorting a frame's sprites into tiles.

use std::ops::Range;

use brisance_sim::Frame;
use glam::Vec2;

use crate::pipeline::Pipelines;
use crate::tile::TILE;
use crate::view::View;
use crate::{MAX_FRAGMENTS, sprite};

/// One pass over one sprite.
#[derive(Clone, Copy)]
pub struct Draw {
    pub sprite: u32,
    pub pipeline: u32,
}

/// The frame's runs of sprites in drawing order, each with the number of the pass that draws it.
fn runs<'a>(frame: &'a Frame) -> impl Iterator<Item = (Range<usize>, u32)> + 'a {
    frame.batches.iter().flat_map(|batch| {
        let passes = batch.material.map_or(1, |material| frame.materials[material as usize].passes.len());
        (0..passes as u32).map(|pass| (batch.sprites.clone(), pass))
    })
}

/// How many draws a frame has.
pub fn count_draws(frame: &Frame) -> usize {
    runs(frame).map(|(sprites, _)| sprites.len()).sum()
}

/// For each tile, row by row, the draws that may touch it, in order.
#[derive(Default)]
pub struct Bins {
    pub tiles: Vec<Vec<Draw>>,
    /// The pixels in the draws' rectangles. Sorting stops once they pass the limit.
    pub fragments: u64,
}

impl Bins {
    /// Replaces the contents with a share of the frame's draws.
    pub fn sort(&mut self, frame: &Frame, view: &View, pipelines: &Pipelines, share: Range<usize>) {
        let [columns, rows] = frame.camera.viewport.map(|side| (side as usize).div_ceil(TILE));
        self.tiles.resize_with(columns * rows, Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.fragments = 0;
        let mut before = 0;
        for (sprites, pass) in runs(frame) {
            let (skip, take) = (share.start.saturating_sub(before), share.end.saturating_sub(before));
            before += sprites.len();
            for index in sprites.take(take).skip(skip) {
                let sprite = frame.sprites[index].unpack();
                let Some([low, high]) = sprite::bounds(frame, view, &sprite) else { continue };
                if !(low.cmplt(view.size).all() && high.cmpgt(Vec2::ZERO).all()) {
                    continue;
                }
                let (low, high) = (low.max(Vec2::ZERO).as_uvec2(), high.min(view.size - 1.0).as_uvec2());
                self.fragments += u64::from((high.saturating_sub(low) + 1).element_product());
                if self.fragments > MAX_FRAGMENTS {
                    return;
                }
                let material = frame.styles[usize::from(sprite.style)].material;
                let draw =
                    Draw { sprite: index as u32, pipeline: pipelines.first_pass[material as usize] + pass };
                for row in low.y as usize / TILE..high.y as usize / TILE + 1 {
                    for column in low.x as usize / TILE..high.x as usize / TILE + 1 {
                        self.tiles[row * columns + column].push(draw);
                    }
                }
            }
        }
    }
}

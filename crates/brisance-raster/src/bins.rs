//! Sorting a frame's sprites and faces into tiles.

use std::ops::Range;

use glam::Vec2;

use crate::order::Run;
use crate::painter::Stock;
use crate::tile::TILE;
use crate::{MAX_FRAGMENTS, ribbon, rich, sprite, triangle};

/// What a [`Draw`] is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Sprite,
    /// The quad that ends at a sprite.
    Ribbon,
    Face,
    /// A sprite or such a quad that [needs more](rich::is_needed).
    Rich,
}

/// One pass over one thing.
#[derive(Clone, Copy)]
pub struct Draw {
    /// Of the sprite or the face.
    pub index: u32,
    pub pipeline: u32,
    pub kind: Kind,
}

/// For each tile, row by row, the draws that may touch it, in order.
#[derive(Default)]
pub struct Bins {
    pub tiles: Vec<Vec<Draw>>,
    /// The pixels in the draws' rectangles. Sorting stops once they pass the limit.
    pub fragments: u64,
}

impl Bins {
    /// Replaces the contents with a share of the items of some runs.
    pub fn sort(&mut self, stock: &Stock, runs: &[Run], share: Range<usize>) {
        let Stock { frame, view, pipelines, lamps, .. } = *stock;
        let [columns, rows] = frame.camera.viewport.map(|side| (side as usize).div_ceil(TILE));
        self.tiles.resize_with(columns * rows, Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.fragments = 0;
        let mut before = 0;
        for run in runs {
            let (skip, take) = (share.start.saturating_sub(before), share.end.saturating_sub(before));
            before += run.items().len();
            for index in run.items().take(take).skip(skip) {
                let Some((draw, [low, high])) = locate(stock, run, index) else { continue };
                if !(low.cmplt(view.size).all() && high.cmpgt(Vec2::ZERO).all()) {
                    continue;
                }
                let (low, high) = (low.max(Vec2::ZERO).as_uvec2(), high.min(view.size - 1.0).as_uvec2());
                let is_lit = matches!(draw.kind, Kind::Face | Kind::Rich)
                    && pipelines.passes[draw.pipeline as usize].is_lit();
                let cost = if is_lit { 1 + lamps.len() as u64 / 4 } else { 1 };
                self.fragments += u64::from((high.saturating_sub(low) + 1).element_product()) * cost;
                if self.fragments > MAX_FRAGMENTS {
                    return;
                }
                for row in low.y as usize / TILE..high.y as usize / TILE + 1 {
                    for column in low.x as usize / TILE..high.x as usize / TILE + 1 {
                        self.tiles[row * columns + column].push(draw);
                    }
                }
            }
        }
    }
}

/// The draw of one of a run's items, and the corners of a rectangle of pixels around it.
#[inline]
fn locate(stock: &Stock, run: &Run, index: usize) -> Option<(Draw, [Vec2; 2])> {
    let Stock { frame, view, pipelines, .. } = *stock;
    let (kind, pipeline, bounds) = match *run {
        Run::Faces(_, pass) => {
            (Kind::Face, pipelines.first_mesh_pass + pass, triangle::bounds(stock, index)?)
        }
        Run::Sprites { pass, .. } => {
            let record = &frame.sprites[index];
            let style = &frame.styles[usize::from(record.style)];
            let pipeline = pipelines.first_pass[style.material as usize] + pass;
            let (kind, bounds) = match style.ribbon {
                Some(_) => (Kind::Ribbon, ribbon::bounds(&frame.ribbon_quad(index)?, view)?),
                None => (Kind::Sprite, sprite::bounds(frame, view, &record.unpack())?),
            };
            let is_rich = rich::is_needed(stock, style, &pipelines.passes[pipeline as usize]);
            (if is_rich { Kind::Rich } else { kind }, pipeline, bounds)
        }
    };
    Some((Draw { index: index as u32, pipeline, kind }, bounds))
}

//! Cuts what a primitive covers of a tile into groups of neighbouring pixels.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::lanes::{Floats, LANES, lane_numbers, splat};
use crate::primitive::{Band, Primitive};
use crate::tile::{STRIDE, TILE, Tile};

/// The most groups in a strip.
pub const MAX_GROUPS: usize = TILE;

/// Neighbouring pixels of one row. The first is always inside the primitive's outline.
#[derive(Clone, Copy)]
pub struct Group<S: Simd> {
    /// The first one's index in the tile's channels.
    pub at: usize,
    pub row: f32,
    pub columns: Floats<S>,
    /// How much of each pixel is drawn: 0 beyond the outline.
    pub coverage: Floats<S>,
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { at: 0, row: 0.0, columns: splat(simd, 0.0), coverage: splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn uv(&self, primitive: &Primitive) -> [Floats<S>; 2] {
        let (u, v) = (primitive.u.at(self.columns, self.row), primitive.v.at(self.columns, self.row));
        let Some(divisor) = primitive.divisor else { return [u, v] };
        let w = divisor.at(self.columns, self.row).recip();
        [u * w, v * w]
    }

    #[inline(always)]
    pub fn depth(&self, primitive: &Primitive) -> Floats<S> {
        let depth = primitive.depth.at(self.columns, self.row);
        let Some(divisor) = primitive.divisor else { return depth };
        depth / divisor.at(self.columns, self.row)
    }

    #[inline(always)]
    fn share_within(&self, band: &Band) -> Floats<S> {
        let reach = splat(self.columns.simd, (band.width + 1.0) * 0.5);
        (reach - band.offset.at(self.columns, self.row).abs()).min(band.width.min(1.0)).max(0.0)
    }
}

/// The groups in a strip of at most [`LANES`] of the outline's rows.
#[inline(always)]
pub fn scan<'a, S: Simd>(
    simd: S,
    primitive: &Primitive,
    tile: &Tile,
    rows: Range<usize>,
    groups: &'a mut [Group<S>; MAX_GROUPS],
) -> &'a mut [Group<S>] {
    let [starts, ends] = primitive.outline.spans(simd, tile, rows.start, primitive.clockwise);
    let mut count = 0;
    for ((row, mut column), end) in rows.zip(starts).zip(ends) {
        let (mut columns, limit) = (lane_numbers(simd) + column as f32, splat(simd, end as f32));
        while column < end {
            let coverage = (limit - columns).min(1.0).max(0.0);
            groups[count] =
                Group { at: row * STRIDE + column as usize, row: row as i32 as f32, columns, coverage };
            count += 1;
            column += LANES as i32;
            columns += LANES as f32;
        }
    }
    let groups = &mut groups[..count];
    if let Some([along, across]) = &primitive.bands {
        for group in groups.iter_mut() {
            group.coverage *= group.share_within(along) * group.share_within(across);
        }
    }
    groups
}

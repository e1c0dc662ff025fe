//! Which pixels a convex polygon covers.

use std::ops::Range;

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::{DVec4, Vec2, Vec4, Vec4Swizzles};

use crate::lanes::{LANES, lane_numbers, load};
use crate::tile::{TILE, Tile};
use crate::view::View;

/// A quad's corners, and one more for each plane that cuts it.
const MAX_CORNERS: usize = 10;

/// A convex polygon, in pixels.
///
/// It covers the pixels whose centres are inside it, or on its top or left edges, so that two polygons
/// with a common edge neither overlap nor leave a gap.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    corners: [Vec2; MAX_CORNERS],
    len: usize,
}

impl Outline {
    /// A polygon that needs no cutting.
    #[inline]
    pub fn whole<const N: usize>(corners: [Vec2; N]) -> Self {
        let mut outline = Self { len: N, ..Self::default() };
        outline.corners[..N].copy_from_slice(&corners);
        outline
    }

    /// What a view's limits leave of a polygon with these projected corners.
    pub fn clipped(view: &View, corners: &[Vec4]) -> Option<Self> {
        let mut kept = [DVec4::ZERO; MAX_CORNERS];
        let mut len = corners.len();
        for (kept, corner) in kept.iter_mut().zip(corners) {
            *kept = corner.is_finite().then(|| corner.as_dvec4())?;
        }
        for (normal, offset) in view.limits() {
            let height = |point: DVec4| normal.as_dvec4().dot(point) - f64::from(offset);
            let (before, count) = (kept, std::mem::take(&mut len));
            for index in 0..count {
                let (from, to) = (before[index], before[(index + 1) % count]);
                let (from_inside, to_inside) = (height(from) >= 0.0, height(to) >= 0.0);
                // Always from the inside out, so that a neighbour's edge is cut at the very same point.
                let (inner, outer) = if from_inside { (from, to) } else { (to, from) };
                let crossing = || inner + (outer - inner) * (height(inner) / (height(inner) - height(outer)));
                for corner in [from_inside.then_some(from), (from_inside != to_inside).then(crossing)]
                    .into_iter()
                    .flatten()
                {
                    *kept.get_mut(len)? = corner;
                    len += 1;
                }
            }
        }
        let corners = kept.map(|corner| (corner.xy() / corner.w).as_vec2());
        (len >= 3 && corners[..len].iter().all(|corner| corner.is_finite())).then_some(Self { corners, len })
    }

    /// The least and the greatest corner of the rectangle around it.
    #[inline]
    pub fn bounds(&self) -> [Vec2; 2] {
        let widen = |[low, high]: [Vec2; 2], corner: &Vec2| [low.min(*corner), high.max(*corner)];
        self.corners[1..self.len].iter().fold([self.corners[0]; 2], widen)
    }

    /// The rows that it may cover, within a tile's window.
    #[inline(always)]
    pub fn rows(&self, tile: &Tile) -> Range<usize> {
        let ([low, high], [first, end]) = (self.bounds(), tile.window.rows);
        let row = |y: f32| (y - tile.origin.y - 0.5).ceil().max(first).min(end) as usize;
        row(low.y)..row(high.y)
    }

    /// For some of its [rows](Self::rows), the first covered column of the tile and the one after the last.
    #[inline(always)]
    pub fn spans<S: Simd>(
        &self,
        simd: S,
        Tile { origin, window, .. }: &Tile,
        first_row: usize,
        clockwise: bool,
    ) -> [[i32; LANES]; 2] {
        let y = lane_numbers(simd) + (origin.y + first_row as f32 + 0.5);
        let (mut start, mut end) =
            (load(simd, &window.starts, first_row), load(simd, &window.ends, first_row));
        let mut from = self.corners[self.len - 1];
        for &to in &self.corners[..self.len] {
            let descends = from.y < to.y;
            let (top, bottom) = if descends { (from, to) } else { (to, from) };
            from = to;
            // Level edges are at the top or the bottom, where the choice of rows has seen to them.
            if top.y < bottom.y {
                let slope = (bottom.x - top.x) / (bottom.y - top.y);
                let column = (y - top.y) * slope + (top.x - origin.x - 0.5);
                if descends == clockwise { end = column.min(end) } else { start = column.max(start) }
            }
        }
        let (start, end) = (start.min(TILE as f32).ceil(), end.max(0.0).ceil());
        [start.to_int::<i32x8<S>>().into(), end.to_int::<i32x8<S>>().into()]
    }
}

//! Smoothing the edges of solid meshes, by drawing the pixels around them several times.

use glam::Vec2;

use crate::bins::Kind;
use crate::painter::Job;
use crate::tile::{STRIDE, TILE, Tile, Window};
use crate::triangle;

/// Where solid faces are sampled besides a pixel's centre. No two of the five share a row or a column.
pub const OFFSETS: [Vec2; 4] =
    [Vec2::new(0.2, 0.4), Vec2::new(0.4, -0.2), Vec2::new(-0.2, -0.4), Vec2::new(-0.4, 0.2)];

/// The pixels around a tile's solid faces, if there are any to smooth.
pub fn window(job: &Job, number: usize, origin: Vec2) -> Option<Window> {
    let stock = &job.stock;
    if !stock.smooths_edges() {
        return None;
    }
    let mut window = Window::EMPTY;
    for draw in job.bins.iter().flat_map(|bins| &bins.tiles[number]) {
        if draw.kind == Kind::Face
            && stock.pipelines.passes[draw.pipeline as usize].depth_write
            && let Some([low, high]) = triangle::bounds(stock, draw.index as usize)
        {
            window.include(low - origin, high - origin);
        }
    }
    (window.rows[0] < window.rows[1]).then_some(window)
}

/// Takes one more sample into a mean of so many. What is the same in all stays exactly as it is.
pub fn average(mean: &mut Tile, count: usize, sample: &Tile) {
    let share = 1.0 / (count + 1) as f32;
    for (means, samples) in mean.colors.0[..3].iter_mut().zip(&sample.colors.0) {
        for row in 0..TILE {
            for at in sample.window.columns(row).map(|column| row * STRIDE + column) {
                means[at] += (samples[at] - means[at]) * share;
            }
        }
    }
}

//! The floating-point target of one square of the picture.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec2;

use crate::lanes::{Colors, LANES, load, store};

/// A tile's side, in pixels.
pub const TILE: usize = 64;
/// Rows are padded, so that lanes can be loaded from any column.
pub const STRIDE: usize = TILE + LANES;

pub type Channel = [f32; STRIDE * TILE];

/// Red, green, blue and alpha, each by itself.
#[derive(Clone)]
#[repr(align(32))]
pub struct Channels(pub [Channel; 4]);

impl Channels {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> Colors<S> {
        let [r, g, b, a] = &self.0;
        Colors { r: load(simd, r, at), g: load(simd, g, at), b: load(simd, b, at), a: load(simd, a, at) }
    }

    /// Leaves alpha as it is.
    #[inline(always)]
    pub fn store_rgb<S: Simd>(&mut self, colors: Colors<S>, at: usize) {
        store(colors.r, &mut self.0[0], at);
        store(colors.g, &mut self.0[1], at);
        store(colors.b, &mut self.0[2], at);
    }
}

/// The pixels of a tile that are drawn, as one span of columns in each row.
#[derive(Clone, Copy)]
pub struct Window {
    /// The first row that has any, and the one after the last.
    pub rows: [f32; 2],
    /// Padded like a channel's row.
    pub starts: [f32; STRIDE],
    pub ends: [f32; STRIDE],
}

impl Window {
    pub const WHOLE: Self = Self { rows: [0.0, TILE as f32], starts: [0.0; _], ends: [TILE as f32; _] };
    pub const EMPTY: Self = Self { rows: [TILE as f32, 0.0], starts: [TILE as f32; _], ends: [0.0; _] };

    /// Grows to hold every pixel that a rectangle touches.
    pub fn include(&mut self, low: Vec2, high: Vec2) {
        let (low, high) = (low.floor().max(Vec2::ZERO), high.ceil().min(Vec2::splat(TILE as f32)));
        if low.cmplt(high).all() {
            self.rows = [self.rows[0].min(low.y), self.rows[1].max(high.y)];
            for row in low.y as usize..high.y as usize {
                (self.starts[row], self.ends[row]) =
                    (self.starts[row].min(low.x), self.ends[row].max(high.x));
            }
        }
    }

    #[inline(always)]
    pub fn columns(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.ends[row] as usize
    }
}

pub struct Tile {
    /// Its top left corner in the picture.
    pub origin: Vec2,
    pub window: Window,
    /// How far from each pixel's centre solid faces are sampled. All else is sampled at the centre.
    pub solid_offset: Vec2,
    pub colors: Channels,
    /// The depth of the nearest thing that hides others.
    pub depths: Channel,
    /// Whether any depth has been written since the tile was cleared.
    pub has_depths: bool,
    /// How many pixels to the right and below each pixel is fetched from, if anything in the tile bends.
    pub shifts: Option<Box<[Channel; 2]>>,
}

impl Tile {
    pub fn new() -> Box<Self> {
        let colors = Channels([[0.0; _]; 4]);
        Box::new(Self {
            origin: Vec2::ZERO,
            window: Window::WHOLE,
            solid_offset: Vec2::ZERO,
            colors,
            depths: [f32::INFINITY; _],
            has_depths: false,
            shifts: None,
        })
    }

    #[inline(always)]
    pub fn clear(&mut self, color: [f32; 4]) {
        for (channel, value) in self.colors.0.iter_mut().zip(color) {
            channel.fill(value);
        }
        self.shifts = None;
        if std::mem::take(&mut self.has_depths) {
            self.depths.fill(f32::INFINITY);
        }
    }
}

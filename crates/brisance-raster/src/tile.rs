//! The floating-point target of one square of the picture.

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

pub struct Tile {
    /// Its top left corner in the picture.
    pub origin: Vec2,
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

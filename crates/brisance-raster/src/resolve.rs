//! From a tile's floating-point colours to 8-bit sRGB.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use crate::lanes::{Colors, Floats, LANES, splat};
use crate::tile::{Channels, STRIDE, TILE};

/// A transparent picture is drawn over black and over this grey. The difference is what shows through,
/// which holds for every blend, and not only for those that keep an alpha.
pub const MATTE_GREY: f32 = 0.5;

pub type Pixels = [[u8; 4]; TILE * TILE];

/// The power segment is a polynomial in the fourth root, fitted to within a fiftieth of an 8-bit step.
#[inline(always)]
pub fn encode_srgb<S: Simd>(light: Floats<S>) -> Floats<S> {
    const FIT: [f32; 5] = [0.076_492, -0.323_432, 1.112_09, 0.199_954, -0.065_081];
    let root = light.sqrt().sqrt();
    let curve = (((root * FIT[0] + FIT[1]) * root + FIT[2]) * root + FIT[3]) * root + FIT[4];
    light.simd_le(0.003_130_8).select(light * 12.92, curve)
}

/// Rounds sRGB values to bytes. With the same picture over a grey, and that grey, `channels` were drawn
/// over black and get an alpha.
#[inline(always)]
pub fn pack<S: Simd>(simd: S, channels: &Channels, over_grey: Option<(&Channels, f32)>, pixels: &mut Pixels) {
    for (index, pixels) in pixels.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let at = index * LANES / TILE * STRIDE + index * LANES % TILE;
        let mut colors = Colors { a: splat(simd, 1.0), ..channels.load(simd, at) };
        if let Some((over_grey, grey)) = over_grey {
            let shown = over_grey.load(simd, at) - colors;
            // Light that is only added has no alpha, and needs enough of one to carry its colour.
            let alpha = (colors.a - (shown.r + shown.g + shown.b) / (3.0 * grey)).max(colors.peak());
            let gain = alpha.simd_ge(0.5 / 255.0).select(colors.a / alpha, splat(simd, 0.0));
            colors = Colors { a: alpha, ..colors * Colors::uniform(gain) };
        }
        let words =
            to_byte(colors.r) | to_byte(colors.g) << 8 | to_byte(colors.b) << 16 | to_byte(colors.a) << 24;
        for (pixel, word) in pixels.iter_mut().zip(words.to_array()) {
            *pixel = word.to_le_bytes();
        }
    }
}

#[inline(always)]
fn to_byte<S: Simd>(value: Floats<S>) -> i32x8<S> {
    (value.max(0.0).min(1.0) * 255.0 + 0.5).to_int()
}

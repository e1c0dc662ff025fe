//! Reading textures.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m256i, _mm256_unpackhi_epi32, _mm256_unpacklo_epi32};
use std::sync::Arc;

use brisance_effect::{Filter, Mipmaps, Wrap};
use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x4, u32x8};
use glam::{Mat2, Vec2};

use crate::lanes::{Colors, Floats, LANES, splat};
use crate::texture::{Level, Texture};

/// A texture and the way it is read.
pub struct Sampler {
    pub texture: Arc<Texture>,
    pub wrap: [Wrap; 2],
    pub filter: Filter,
    pub mipmaps: Mipmaps,
    pub mip_bias: f32,
}

/// The levels to read at one scale.
#[derive(Clone, Copy)]
pub struct Detail<'a> {
    pub level: &'a Level,
    /// The next smaller level, and its share.
    pub blend: Option<(&'a Level, f32)>,
}

impl Sampler {
    /// The columns of `footprint` are the steps in texture coordinates from a pixel to its neighbours.
    #[inline(always)]
    pub fn detail(&self, footprint: Mat2) -> Detail<'_> {
        let levels = &self.texture.levels;
        let size = Vec2::from(levels[0].size);
        let squared =
            (footprint.x_axis * size).length_squared().max((footprint.y_axis * size).length_squared());
        // A float's bits are its logarithm, drawn as straight lines between the powers of two.
        let logarithm = (squared.to_bits() as i32) as f32 / (1 << 23) as f32 - 127.0;
        let level = (logarithm / 2.0 + self.mip_bias).max(0.0).min((levels.len() - 1) as f32);
        match self.mipmaps {
            Mipmaps::None => Detail { level: &levels[0], blend: None },
            Mipmaps::Nearest => Detail { level: &levels[(level + 0.499) as usize], blend: None },
            Mipmaps::Linear => {
                let index = level as usize;
                let share = level - index as f32;
                let blend = levels.get(index + 1).filter(|_| share > 0.0).map(|next| (next, share));
                Detail { level: &levels[index], blend }
            }
        }
    }

    /// The colours at these coordinates, from 0 to [`FULL`](crate::texture::FULL).
    #[inline(always)]
    pub fn sample<S: Simd>(&self, detail: Detail, uv: [Floats<S>; 2]) -> Colors<S> {
        let colors = self.taps(detail.level, uv).read(detail.level);
        match detail.blend {
            Some((next, share)) => colors.mix(self.taps(next, uv).read(next), splat(uv[0].simd, share)),
            None => colors,
        }
    }

    /// Where in a level these coordinates lie.
    #[inline(always)]
    pub fn taps<S: Simd>(&self, level: &Level, [u, v]: [Floats<S>; 2]) -> Taps<S> {
        let (column, rightwards) = self.locate(fold(u, self.wrap[0]), level.size[0]);
        let (row, downwards) = self.locate(fold(v, self.wrap[1]), level.size[1]);
        Taps { starts: (row * level.stride as i32 + column + column).into(), rightwards, downwards }
    }

    /// The texel before each coordinate, counting the level's frame, and the share of the one after it.
    #[inline(always)]
    fn locate<S: Simd>(&self, coordinate: Floats<S>, side: f32) -> (i32x8<S>, Floats<S>) {
        let place = match self.filter {
            Filter::Linear => coordinate * side + 0.5,
            Filter::Nearest => (coordinate * side).floor() + 1.0,
        };
        // Unlike `max`, this drops NaN on every instruction set.
        let place = place.simd_gt(0.0).select(place, splat(place.simd, 0.0)).min(side + 1.0);
        let texel: i32x8<S> = place.to_int();
        (texel, place - texel.to_float::<Floats<S>>())
    }
}

/// For each lane, four texels and the way to mix them.
#[derive(Clone, Copy)]
pub struct Taps<S: Simd> {
    /// The first word of the top left one.
    starts: [i32; LANES],
    rightwards: Floats<S>,
    downwards: Floats<S>,
}

impl<S: Simd> Taps<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { starts: [0; LANES], rightwards: splat(simd, 0.0), downwards: splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn read(&self, level: &Level) -> Colors<S> {
        let simd = self.rightwards.simd;
        let lower = &level.words[level.stride..];
        let upper = &level.words[..lower.len()];
        let [top_left, top_right] = gather_pairs(simd, upper, &self.starts);
        let top = top_left.mix(top_right, self.rightwards);
        let [bottom_left, bottom_right] = gather_pairs(simd, lower, &self.starts);
        top.mix(bottom_left.mix(bottom_right, self.rightwards), self.downwards)
    }
}

/// Brings repeating coordinates into 0..1. The level's frame does the rest.
#[inline(always)]
fn fold<S: Simd>(coordinate: Floats<S>, wrap: Wrap) -> Floats<S> {
    match wrap {
        Wrap::Clamp | Wrap::Border => coordinate,
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - (coordinate * 0.5 + 0.5).floor() * 2.0).abs(),
    }
}

/// The texels that begin at these words, and their right-hand neighbours.
#[inline(always)]
fn gather_pairs<S: Simd>(simd: S, words: &[u32], starts: &[i32; LANES]) -> [Colors<S>; 2] {
    let [a, b, c, d] = [
        load_two(simd, words, starts[0], starts[4]),
        load_two(simd, words, starts[1], starts[5]),
        load_two(simd, words, starts[2], starts[6]),
        load_two(simd, words, starts[3], starts[7]),
    ];
    let ([left_ac, right_ac], [left_bd, right_bd]) = (zip_halves(a, c), zip_halves(b, d));
    [unpack(zip_halves(left_ac, left_bd)), unpack(zip_halves(right_ac, right_bd))]
}

#[inline(always)]
fn load_two<S: Simd>(simd: S, words: &[u32], first: i32, second: i32) -> u32x8<S> {
    let (first, second) = (first as u32 as usize, second as u32 as usize);
    u32x4::from_slice(simd, &words[first..first + 4])
        .combine(u32x4::from_slice(simd, &words[second..second + 4]))
}

/// Interleaves within each half, which is one instruction where interleaving the whole is three.
#[inline(always)]
fn zip_halves<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> [u32x8<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let [low, high] = zip_halves_avx2(avx2, a.into(), b.into());
        return [low.simd_into(a.simd), high.simd_into(a.simd)];
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    [
        a_low.zip_low(b_low).combine(a_high.zip_low(b_high)),
        a_low.zip_high(b_low).combine(a_high.zip_high(b_high)),
    ]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_halves_avx2(avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
        [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)]
    }
);

#[inline(always)]
fn unpack<S: Simd>([red_green, blue_alpha]: [u32x8<S>; 2]) -> Colors<S> {
    Colors {
        r: (red_green & 0xffff).cast_signed().to_float(),
        g: (red_green >> 16).cast_signed().to_float(),
        b: (blue_alpha & 0xffff).cast_signed().to_float(),
        a: (blue_alpha >> 16).cast_signed().to_float(),
    }
}

//! Fetching the four texels around each lane's place, and mixing them.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m256i, _mm256_mulhi_epu16, _mm256_unpackhi_epi32, _mm256_unpacklo_epi32};

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u16x16, u32x4, u32x8};

use crate::lanes::{Colors, Floats, LANES, splat};
use crate::texture::Level;

/// The steps from one texel to the next.
pub const STEPS: f32 = 65_536.0;

/// The texel before each place, counting the level's frame, and the share of the one after it.
#[inline(always)]
fn locate<S: Simd>(place: Floats<S>, side: f32) -> (i32x8<S>, Shares<S>) {
    // Unlike `max`, this drops NaN on every instruction set.
    let place = place.simd_gt(0.0).select(place, splat(place.simd, 0.0)).min((side + 1.0) * STEPS);
    let steps: i32x8<S> = place.to_int();
    (steps >> 16, (steps << 16 | steps & 0xffff).bitcast())
}

/// In [`STEPS`], and twice for each lane, to match the two channels in a word.
type Shares<S> = u16x16<S>;
/// For each lane, a texel's two [words](Level::words).
type Texels<S> = [u32x8<S>; 2];

/// For each lane, four texels and the way to mix them.
#[derive(Clone, Copy)]
pub struct Taps<S: Simd> {
    /// The first word of the top left one.
    starts: [i32; LANES],
    rightwards: Shares<S>,
    downwards: Shares<S>,
}

impl<S: Simd> Taps<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { starts: [0; LANES], rightwards: Shares::splat(simd, 0), downwards: Shares::splat(simd, 0) }
    }

    /// For places in a level of this size and stride, in [`STEPS`] from the middle of its frame.
    #[inline(always)]
    pub fn at([across, down]: [Floats<S>; 2], size: [f32; 2], stride: usize) -> Self {
        let ((column, rightwards), (row, downwards)) = (locate(across, size[0]), locate(down, size[1]));
        Self { starts: (row * stride as i32 + column + column).into(), rightwards, downwards }
    }

    #[inline(always)]
    pub fn read(&self, level: &Level) -> Colors<S> {
        let simd = self.rightwards.simd;
        let lower = &level.words[level.stride..];
        let upper = &level.words[..lower.len()];
        let top = mix(gather_pairs(simd, upper, &self.starts), self.rightwards);
        let bottom = mix(gather_pairs(simd, lower, &self.starts), self.rightwards);
        unpack(mix([top, bottom], self.downwards))
    }
}

/// Mixing in integers takes two channels at once, and leaves only one texel of the four to be converted.
#[inline(always)]
fn mix<S: Simd>([from, to]: [Texels<S>; 2], shares: Shares<S>) -> Texels<S> {
    [mix_words(from[0], to[0], shares), mix_words(from[1], to[1], shares)]
}

/// The result lies between the two, so nothing overflows, and equal texels stay as they are.
#[inline(always)]
fn mix_words<S: Simd>(from: u32x8<S>, to: u32x8<S>, shares: Shares<S>) -> u32x8<S> {
    let (from, to): (u16x16<S>, u16x16<S>) = (from.bitcast(), to.bitcast());
    (from - share_of(from, shares) + share_of(to, shares)).bitcast()
}

/// Rounded down.
#[inline(always)]
fn share_of<S: Simd>(values: u16x16<S>, shares: Shares<S>) -> u16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = values.simd.level().as_avx2() {
        return share_of_avx2(avx2, values.into(), shares.into()).simd_into(values.simd);
    }
    let (low, high) = values.widening_mul(shares);
    (low >> 16).narrow(high >> 16)
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn share_of_avx2(avx2: Avx2, values: __m256i, shares: __m256i) -> __m256i {
        _mm256_mulhi_epu16(values, shares)
    }
);

/// The texels that begin at these words, and their right-hand neighbours.
#[inline(always)]
fn gather_pairs<S: Simd>(simd: S, words: &[u32], starts: &[i32; LANES]) -> [Texels<S>; 2] {
    let [a, b, c, d] = [
        load_two(simd, words, starts[0], starts[4]),
        load_two(simd, words, starts[1], starts[5]),
        load_two(simd, words, starts[2], starts[6]),
        load_two(simd, words, starts[3], starts[7]),
    ];
    let ([left_ac, right_ac], [left_bd, right_bd]) = (zip_halves(a, c), zip_halves(b, d));
    [zip_halves(left_ac, left_bd), zip_halves(right_ac, right_bd)]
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
fn unpack<S: Simd>([red_green, blue_alpha]: Texels<S>) -> Colors<S> {
    Colors {
        r: (red_green & 0xffff).cast_signed().to_float(),
        g: (red_green >> 16).cast_signed().to_float(),
        b: (blue_alpha & 0xffff).cast_signed().to_float(),
        a: (blue_alpha >> 16).cast_signed().to_float(),
    }
}

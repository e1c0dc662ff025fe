//! Transposes for AVX2. Its shuffles are cheap only within each half of a vector, which the portable
//! forms cannot exploit; loading halves separately does the crossing for free.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::{BLOCK, Lanes};

/// Transposes each half of four vectors as a 4 by 4 matrix.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose_halves([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    let (low_ab, high_ab) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let (low_cd, high_cd) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
    [
        _mm256_unpacklo_epi64(low_ab, low_cd),
        _mm256_unpackhi_epi64(low_ab, low_cd),
        _mm256_unpacklo_epi64(high_ab, high_cd),
        _mm256_unpackhi_epi64(high_ab, high_cd),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn join(low: [u32; 4], high: [u32; 4]) -> __m256i {
    _mm256_set_m128i(cast(high), cast(low))
}

#[inline]
#[target_feature(enable = "avx2")]
fn four_rows(columns: &[Lanes; 8], four: usize) -> [[u32; 8]; 4] {
    let pair =
        |column: usize| join(columns[column].as_chunks().0[four], columns[column + 4].as_chunks().0[four]);
    cast(transpose_halves([pair(0), pair(1), pair(2), pair(3)]))
}

fearless_simd::kernel!(
    /// Returns how many lanes it covered.
    pub fn transpose_to(_avx2: Avx2, columns: &[Lanes; 8], places: &[u32], rows: &mut [[u32; 8]]) -> usize {
        let fours = places.as_chunks::<4>().0;
        for (four, places) in (0..BLOCK / 4).zip(fours) {
            for (&place, words) in places.iter().zip(four_rows(columns, four)) {
                if let Some(row) = rows.get_mut(place as usize) {
                    *row = words;
                }
            }
        }
        fours.len() * 4
    }
);

fearless_simd::kernel!(
    /// Returns how many rows it filled.
    pub fn transpose(_avx2: Avx2, columns: &[Lanes; 8], rows: &mut [[u32; 8]]) -> usize {
        let fours = rows.as_chunks_mut::<4>().0;
        for (four, rows) in (0..BLOCK / 4).zip(&mut *fours) {
            *rows = four_rows(columns, four);
        }
        fours.len() * 4
    }
);

/// # Safety
/// The processor must have AVX2, and [`_mm_sfence`] must be called before `rows` is used again.
#[target_feature(enable = "avx2")]
pub unsafe fn transpose_past_cache(columns: &[Lanes; 8], rows: &mut [__m256i]) {
    for (four, rows) in (0..BLOCK / 4).zip(rows.chunks_mut(4)) {
        for (row, words) in rows.iter_mut().zip(four_rows(columns, four)) {
            // SAFETY: the row is aligned and borrowed for writing, and the caller promises the fence.
            unsafe { _mm256_stream_si256(row, cast(words)) };
        }
    }
}

fearless_simd::kernel!(
    /// Returns how many lanes it filled.
    pub fn gather(_avx2: Avx2, rows: &[[u32; 4]], indices: &[u32], columns: &mut [Lanes; 4]) -> usize {
        let eights = indices.as_chunks::<8>().0;
        for (eight, indices) in (0..BLOCK / 8).zip(eights) {
            let pair = |lane: usize| join(rows[indices[lane] as usize], rows[indices[lane + 4] as usize]);
            for (column, vector) in
                columns.iter_mut().zip(transpose_halves([pair(0), pair(1), pair(2), pair(3)]))
            {
                column.as_chunks_mut::<8>().0[eight] = cast(vector);
            }
        }
        eights.len() * 8
    }
);

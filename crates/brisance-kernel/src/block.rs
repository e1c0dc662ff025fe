//! Moving and measuring whole blocks: the work around a kernel's run.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x4};

use crate::wide::Wide;
use crate::word::Word;
use crate::{BLOCK, LaneSet, Lanes};

impl crate::Simd {
    /// Those of the first `len` lanes whose bits are not all zero.
    pub fn nonzero(self, lanes: &Lanes, len: usize) -> LaneSet {
        dispatch!(self.level, simd => nonzero(simd, lanes, len))
    }

    /// The last lane of each stretch of equal values in the first `len`.
    pub fn run_ends(self, lanes: &Lanes, len: usize) -> LaneSet {
        let mut changes = Lanes::default();
        dispatch!(self.level, _ => {
            changes.iter_mut().zip(lanes.array_windows()).for_each(|(change, [own, next])| *change = own ^ next);
        });
        changes[len.saturating_sub(1)] = 1;
        self.nonzero(&changes, len)
    }

    /// Closes the gaps that `removed` leaves in the first `len` lanes of each column, keeping their order.
    pub fn remove(self, columns: &mut [Lanes], len: usize, removed: &LaneSet) {
        if self.compresses_quickly() {
            return dispatch!(self.level, simd => compress(simd, columns, len, removed));
        }
        let mut gaps = removed.iter().chain([len]);
        let mut gap = gaps.next().unwrap_or(len);
        let mut end = gap;
        for next_gap in gaps {
            if next_gap > gap + 1 {
                columns.iter_mut().for_each(|column| column.copy_within(gap + 1..next_gap, end));
                end += next_gap - gap - 1;
            }
            gap = next_gap;
        }
    }

    /// Widens `range` to hold the first `len` lanes, as floats. NaNs are passed over.
    pub fn widen_range(self, range: &mut [f32; 2], lanes: &Lanes, len: usize) {
        dispatch!(self.level, simd => widen_range(simd, range, &lanes.floats()[..len]));
    }

    /// Spreads the row that each of the first `len` lanes names over four columns.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn gather(self, rows: &[[u32; 4]], indices: &Lanes, len: usize, columns: &mut [Lanes; 4]) {
        let done = match self.level {
            #[cfg(target_arch = "x86_64")]
            level if let Some(avx2) = level.as_avx2() => {
                crate::avx2::gather(avx2, rows, &indices[..len], columns)
            }
            level => dispatch!(level, simd => gather(simd, rows, &indices[..len], columns)),
        };
        for lane in done..len {
            columns
                .iter_mut()
                .zip(rows[indices[lane] as usize])
                .for_each(|(column, value)| column[lane] = value);
        }
    }

    /// Fills each of `rows` from one lane of eight columns.
    pub fn transpose(self, columns: &[Lanes; 8], rows: &mut [[u32; 8]]) {
        let done = match self.level {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(avx2) => crate::avx2::transpose(avx2, columns, rows),
            level => dispatch!(level, simd => transpose(simd, columns, rows)),
        };
        rows.iter_mut().zip(0..).skip(done).for_each(|(row, lane)| fill_row(row, columns, lane));
    }

    /// Fills the row at each of `places` from that lane of eight columns. Places beyond `rows` are passed over.
    pub fn transpose_to(self, columns: &[Lanes; 8], places: &[u32], rows: &mut [[u32; 8]]) {
        let done = match self.level {
            #[cfg(target_arch = "x86_64")]
            level if let Some(avx2) = level.as_avx2() => {
                crate::avx2::transpose_to(avx2, columns, places, rows)
            }
            _ => 0,
        };
        for (lane, &place) in places.iter().enumerate().skip(done) {
            rows.get_mut(place as usize).into_iter().for_each(|row| fill_row(row, columns, lane));
        }
    }
}

#[inline(always)]
fn fill_row(row: &mut [u32; 8], columns: &[Lanes; 8], lane: usize) {
    row.iter_mut().zip(columns).for_each(|(word, column)| *word = column[lane]);
}

#[inline(always)]
fn nonzero<S: Simd>(simd: S, lanes: &Lanes, len: usize) -> LaneSet {
    let mut set = LaneSet::first(len);
    for (word, lanes) in set.0.iter_mut().zip(lanes.chunks_exact(64)).take(len.div_ceil(64)) {
        for (index, vector) in lanes.chunks_exact(S::u32s::LEN).enumerate() {
            *word &= !(S::u32s::from_slice(simd, vector).simd_eq(0).to_bitmask() << (index * S::u32s::LEN));
        }
    }
    set
}

#[inline(always)]
fn compress<S: Simd>(simd: S, columns: &mut [Lanes], len: usize, removed: &LaneSet) {
    let width = S::u32s::LEN;
    let Some(first) = removed.iter().next() else { return };
    let mut end = first - first % width;
    for vector in first / width..len.min(BLOCK).div_ceil(width) {
        let at = vector * width;
        let kept = !removed.0[at / 64] >> (at % 64) & ((1 << width) - 1);
        if kept == (1 << width) - 1 {
            for column in columns.iter_mut() {
                S::u32s::from_slice(simd, &column[at..at + width]).store_slice(&mut column[end..end + width]);
            }
        } else {
            let mask = S::mask32s::from_bitmask(simd, kept);
            for column in columns.iter_mut() {
                let values = S::u32s::from_slice(simd, &column[at..at + width]);
                values.compress(mask).store_slice(&mut column[end..end + width]);
            }
        }
        end += kept.count_ones() as usize;
    }
}

#[inline(always)]
fn widen_range<S: Simd>(simd: S, range: &mut [f32; 2], values: &[f32]) {
    let (mut low, mut high) = (S::f32s::splat(simd, range[0]), S::f32s::splat(simd, range[1]));
    let vectors = values.chunks_exact(S::f32s::LEN);
    let rest = vectors.remainder();
    for vector in vectors {
        let vector = S::f32s::from_slice(simd, vector);
        (low, high) = (Wide::<S>(vector).min(Wide(low)).0, Wide::<S>(vector).max(Wide(high)).0);
    }
    let whole = [low.reduce_min(), high.reduce_max()];
    *range = rest.iter().fold(whole, |[low, high], &value| [low.min(value), high.max(value)]);
}

/// Returns how many lanes whole vectors covered.
#[inline(always)]
fn gather<S: Simd>(simd: S, rows: &[[u32; 4]], indices: &[u32], columns: &mut [Lanes; 4]) -> usize {
    let fours = indices.as_chunks::<4>().0;
    for (four, &[a, b, c, d]) in fours.iter().enumerate() {
        let block = [rows[a as usize], rows[b as usize], rows[c as usize], rows[d as usize]];
        let vectors = u32x4::load_four_interleaved(simd, block.as_flattened());
        for (column, vector) in columns.iter_mut().zip(vectors) {
            vector.store_slice(&mut column[four * 4..][..4]);
        }
    }
    fours.len() * 4
}

/// Returns how many rows whole vectors covered.
#[inline(always)]
fn transpose<S: Simd>(simd: S, columns: &[Lanes; 8], rows: &mut [[u32; 8]]) -> usize {
    let (width, len) = (S::u32s::LEN, rows.len().min(BLOCK));
    for vector in 0..len / width {
        let at = vector * width;
        let mut vectors = [S::u32s::splat(simd, 0); 8];
        for (vector, column) in vectors.iter_mut().zip(columns) {
            *vector = S::u32s::from_slice(simd, &column[at..at + width]);
        }
        // Three perfect shuffles of eight vectors put them in row order, whatever their width.
        for _ in 0..3 {
            let before = vectors;
            for pair in 0..4 {
                (vectors[2 * pair], vectors[2 * pair + 1]) = before[pair].interleave(before[pair + 4]);
            }
        }
        for (vector, out) in
            vectors.iter().zip(rows[at..at + width].as_flattened_mut().chunks_exact_mut(width))
        {
            vector.store_slice(out);
        }
    }
    len - len % width
}

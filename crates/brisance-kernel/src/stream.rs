//! Writing rows that are too many to stay in the cache.

use std::marker::PhantomData;

use crate::{Lanes, Simd};

/// Fills rows from the last to the first, past the cache where the processor can, so that their places need not be
/// read first. [`Simd::stream`] lends one.
pub struct RowStream<'a> {
    simd: Simd,
    unfilled: &'a mut [[u32; 8]],
    /// A fence orders only its own thread's writes.
    thread: PhantomData<*const ()>,
}

impl Simd {
    /// Has `fill` write `rows`.
    pub fn stream(self, rows: &mut [[u32; 8]], fill: impl FnOnce(&mut RowStream)) {
        fill(&mut RowStream { simd: self, unfilled: rows, thread: PhantomData });
    }
}

impl RowStream<'_> {
    /// Like [`Simd::transpose`], for the last `len` rows that are not filled yet.
    ///
    /// # Panics
    /// If there are fewer.
    pub fn transpose(&mut self, columns: &[Lanes; 8], len: usize) {
        let rows = self.unfilled.split_off_mut(self.unfilled.len() - len..).expect("it lies within them");
        #[cfg(target_arch = "x86_64")]
        if self.simd.level.as_avx2().is_some()
            && let Ok(aligned) = bytemuck::try_cast_slice_mut(rows)
        {
            // SAFETY: there is AVX2. Nothing can reach the rows again before the stream is dropped, which fences.
            return unsafe { crate::avx2::transpose_past_cache(columns, aligned) };
        }
        self.simd.transpose(columns, rows);
    }
}

impl Drop for RowStream<'_> {
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}

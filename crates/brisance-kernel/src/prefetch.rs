//! Loading memory into the cache ahead of its use.

use std::ops::Range;

/// Starts loading the memory at an address, which need not be valid.
#[inline(always)]
pub fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

const LINE: usize = 64;
const LINES_AT_ONCE: usize = 4;

/// Loads a range of addresses in equal shares.
pub struct Fetcher {
    left: Range<usize>,
    share: usize,
}

impl Fetcher {
    #[inline(always)]
    pub fn new(range: Range<usize>, shares: usize) -> Self {
        Self { share: if range.is_empty() { 0 } else { range.len() / shares.max(1) }, left: range }
    }

    #[inline(always)]
    pub fn fetch_share(&mut self) {
        if self.left.is_empty() {
            return;
        }
        let end = self.left.end.min(self.left.start + self.share);
        while self.left.start < end {
            (0..LINES_AT_ONCE).for_each(|line| prefetch(self.left.start + line * LINE));
            self.left.start += LINES_AT_ONCE * LINE;
        }
    }
}

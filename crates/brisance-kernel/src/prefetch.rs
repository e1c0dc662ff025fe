//! Loading memory into the cache ahead of its use.

use std::ops::Range;

const LINE: usize = 64;

/// Starts loading the memory at an address, which need not be valid.
#[inline(always)]
fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[inline(always)]
fn prefetch_span(Range { mut start, end }: Range<usize>) {
    while start < end {
        prefetch(start);
        prefetch(start + LINE);
        start += 2 * LINE;
    }
}

/// Starts loading these items into the cache.
#[inline(always)]
pub fn fetch<T>(items: &[T]) {
    span_of(items).step_by(LINE).for_each(prefetch);
}

#[inline(always)]
fn span_of<T>(items: &[T]) -> Range<usize> {
    items.as_ptr().addr()..items.as_ptr().addr() + size_of_val(items)
}

/// Memory that will be needed after the next run, which fetches it between its instructions.
/// Fetched all at once, it would only make the processor wait sooner.
#[derive(Clone, Debug, Default)]
pub struct Upcoming {
    spans: Vec<Range<usize>>,
    lines: Vec<usize>,
}

impl Upcoming {
    /// Adds these items, which are at most a block.
    #[inline]
    pub fn add(&mut self, items: &[u32]) {
        self.spans.push(span_of(items));
    }

    /// Adds the items at some indices. Those beyond `items` are passed over.
    #[inline]
    pub fn add_scattered<T>(&mut self, items: &[T], indices: &[u32]) {
        let (first, len) = (items.as_ptr().addr(), items.len() as u32);
        self.lines.extend(indices.iter().map(|&index| first + index.min(len) as usize * size_of::<T>()));
    }

    pub(crate) fn clear(&mut self) {
        self.spans.clear();
        self.lines.clear();
    }

    /// `None` if there is nothing to fetch.
    #[inline(always)]
    pub(crate) fn in_shares(&self, shares: usize) -> Option<Fetcher<'_>> {
        (self.spans.len() + self.lines.len() > 0).then(|| Fetcher {
            spans: Shares::new(&self.spans, shares),
            lines: Shares::new(&self.lines, shares),
        })
    }
}

pub struct Fetcher<'a> {
    spans: Shares<'a, Range<usize>>,
    lines: Shares<'a, usize>,
}

impl Fetcher<'_> {
    #[inline(always)]
    pub fn fetch_share(&mut self) {
        self.spans.take().iter().cloned().for_each(prefetch_span);
        self.lines.take().iter().copied().for_each(prefetch);
    }
}

/// Deals items out evenly, counting in 256ths of one.
struct Shares<'a, T> {
    left: &'a [T],
    each: usize,
    owed: usize,
}

impl<'a, T> Shares<'a, T> {
    #[inline(always)]
    fn new(items: &'a [T], shares: usize) -> Self {
        Self {
            left: items,
            each: ((items.len() as u32) << 8).div_ceil(shares.max(1) as u32) as usize,
            owed: 255,
        }
    }

    #[inline(always)]
    fn take(&mut self) -> &'a [T] {
        let (due, share);
        (due, self.owed) = ((self.owed + self.each) >> 8, (self.owed + self.each) % 256);
        (share, self.left) = self.left.split_at(due.min(self.left.len()));
        share
    }
}

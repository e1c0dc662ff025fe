//! Where the memory of pages and frames comes from.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use brisance_kernel::Lanes;
use bytes::BytesMut;

/// The size of a huge page on most systems that have them.
const HUGE: usize = 2 << 20;

/// Asks for huge pages behind memory that has not been touched yet. A pass over tens of megabytes of
/// ordinary ones spends a sixth of its time translating addresses.
pub fn prefer_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
    let skipped = start.align_offset(HUGE);
    let whole = bytes.saturating_sub(skipped) / HUGE * HUGE;
    if whole > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies within `memory`, and this advice never changes what it holds. A refusal is harmless.
        unsafe {
            libc::madvise(start.add(skipped).cast(), whole, libc::MADV_HUGEPAGE);
        }
    }
}

/// A page's columns.
#[derive(Debug)]
pub struct Columns(BytesMut);

impl Deref for Columns {
    type Target = [Lanes];

    #[inline]
    fn deref(&self) -> &[Lanes] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Columns {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Lanes] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

impl Clone for Columns {
    fn clone(&self) -> Self {
        let mut copy = Slab::new(self.len(), 1).take(self.len()).expect("it has room for one");
        copy.copy_from_slice(self);
        copy
    }
}

/// One allocation, which pages are cut from. It is not touched before that, and is freed with the last of them.
#[derive(Debug, Default)]
pub struct Slab(BytesMut);

impl Slab {
    fn new(columns: usize, pages: usize) -> Self {
        let bytes = pages * columns * size_of::<Lanes>();
        let (bytes, alignment) = if bytes < HUGE / 2 {
            (bytes, align_of::<Lanes>())
        } else {
            (bytes.next_multiple_of(HUGE), HUGE)
        };
        let mut memory = BytesMut::with_capacity(bytes + alignment);
        prefer_huge_pages(memory.spare_capacity_mut());
        let mut aligned = memory.split_off(memory.as_ptr().align_offset(alignment));
        drop(aligned.split_off(bytes));
        Self(aligned)
    }

    /// The next for a pool that has so many pages: with room to spare, so that a population that only wavers
    /// allocates nothing.
    pub fn after(pages: usize, columns: usize) -> Self {
        Self::new(columns, 2 + pages / 2)
    }

    /// How many more pages it has room for.
    pub fn room(&self, columns: usize) -> usize {
        self.0.capacity() / (columns * size_of::<Lanes>())
    }

    pub fn take(&mut self, columns: usize) -> Option<Columns> {
        (self.room(columns) > 0).then(|| {
            self.0.resize(columns * size_of::<Lanes>(), 0);
            Columns(self.0.split())
        })
    }
}

/// A copy of a pool has no room to spare.
impl Clone for Slab {
    fn clone(&self) -> Self {
        Self::default()
    }
}

//! The memory that kernels work on.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::{Pod, Zeroable};

/// The most lanes that one run covers: enough to hide the cost of decoding an instruction, and few
/// enough that a kernel's registers stay in the first-level cache.
pub const BLOCK: usize = 256;

/// The lanes of one turn of an instruction's loop. Runs cover whole chunks.
pub const CHUNK: usize = 32;

/// A 32-bit value for each lane of a block: a float, an integer, or a mask of all ones or all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes([u32; BLOCK]);

impl Lanes {
    /// The lanes as floats.
    #[inline]
    pub fn floats(&self) -> &[f32; BLOCK] {
        bytemuck::cast_ref(&self.0)
    }

    /// The lanes as floats, to write.
    #[inline]
    pub fn floats_mut(&mut self) -> &mut [f32; BLOCK] {
        bytemuck::cast_mut(&mut self.0)
    }
}

impl Default for Lanes {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Deref for Lanes {
    type Target = [u32; BLOCK];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Lanes {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Some of a block's lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaneSet(pub(crate) [u64; BLOCK / 64]);

impl LaneSet {
    /// The lanes below `len`.
    #[inline]
    pub fn first(len: usize) -> Self {
        Self(std::array::from_fn(|word| {
            u64::MAX.unbounded_shr(64 - len.saturating_sub(word * 64).min(64) as u32)
        }))
    }

    /// Whether it has none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// How many it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Adds a lane.
    #[inline]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// The stretches from lane 0 on that end with each of its lanes.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let mut start = 0;
        self.iter().map(move |last| std::mem::replace(&mut start, last + 1)..last + 1)
    }

    /// The lanes, in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + use<> {
        let (mut words, mut word) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(word)? == 0 {
                word += 1;
            }
            let lane = word * 64 + words[word].trailing_zeros() as usize;
            words[word] &= words[word] - 1;
            Some(lane)
        })
    }
}

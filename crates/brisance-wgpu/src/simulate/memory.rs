//! Buffers that are counted, and refused with a reason when they would be too large.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use wgpu::BufferUsages;

use crate::Error;

pub const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);
pub const DRAWS: BufferUsages = STORAGE.union(BufferUsages::INDIRECT);
pub const UNIFORM: BufferUsages = BufferUsages::UNIFORM.union(BufferUsages::COPY_DST);
pub const READ_BACK: BufferUsages = BufferUsages::MAP_READ.union(BufferUsages::COPY_DST);

/// The default of [`Simulator::set_memory_limit`](super::Simulator::set_memory_limit).
const MEMORY_LIMIT: u64 = 2 << 30;

pub const fn bytes(words: usize) -> u64 {
    words as u64 * 4
}

#[derive(Debug, Default)]
struct Ledger {
    bytes: AtomicU64,
    releases: AtomicU64,
}

#[derive(Debug)]
pub struct Buffer {
    pub raw: wgpu::Buffer,
    ledger: Arc<Ledger>,
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.ledger.bytes.fetch_sub(self.raw.size(), Relaxed);
        self.ledger.releases.fetch_add(1, Relaxed);
    }
}

#[derive(Debug)]
pub struct Memory {
    device: wgpu::Device,
    ledger: Arc<Ledger>,
    /// In bytes: of all buffers, and of one, with the name of the device's limit that says so.
    pub limit: u64,
    largest: (u64, &'static str),
}

impl Memory {
    pub fn new(device: &wgpu::Device) -> Self {
        let limits = device.limits();
        // Shaders count words in 32 bits, and keep the top one for marks.
        let bound = limits.max_storage_buffer_binding_size.min(bytes(1 << 31) - 16);
        let largest =
            (bound, "max_storage_buffer_binding_size").min((limits.max_buffer_size, "max_buffer_size"));
        Self { device: device.clone(), ledger: Arc::default(), limit: MEMORY_LIMIT, largest }
    }

    pub fn used(&self) -> u64 {
        self.ledger.bytes.load(Relaxed)
    }

    /// Changes whenever a buffer is given up.
    pub fn releases(&self) -> u64 {
        self.ledger.releases.load(Relaxed)
    }

    /// The most words of a buffer that takes the place of `old`.
    pub fn most_words(&self, old: Option<&Buffer>) -> usize {
        let others = self.used() - old.map_or(0, |old| old.raw.size());
        (self.largest.0.min(self.limit.saturating_sub(others)) / 16 * 4) as usize
    }

    /// Fails if a buffer of this size cannot take the place of `old`.
    pub fn check(&self, what: &str, words: usize, old: Option<&Buffer>) -> Result<(), Error> {
        let ((allowed, limit), needed) = (self.largest, bytes(words));
        if needed > allowed {
            Err(Error::Limit { what: what.into(), limit, needed, allowed })
        } else if words > self.most_words(old) {
            Err(Error::MemoryLimit { what: what.into(), limit: self.limit })
        } else {
            Ok(())
        }
    }

    /// A buffer of zeros, which may take the place of `old`.
    pub fn allocate(
        &self,
        what: &str,
        words: usize,
        usage: BufferUsages,
        old: Option<&Buffer>,
    ) -> Result<Buffer, Error> {
        self.check(what, words, old)?;
        let size = bytes(words.max(1).next_multiple_of(4));
        self.ledger.bytes.fetch_add(size, Relaxed);
        let descriptor =
            wgpu::BufferDescriptor { label: Some("brisance"), size, usage, mapped_at_creation: false };
        Ok(Buffer { raw: self.device.create_buffer(&descriptor), ledger: self.ledger.clone() })
    }

    /// Keeps a buffer of at least so many words, whose contents do not matter from one use to the next.
    pub fn reserve(
        &self,
        buffer: &mut Option<Buffer>,
        what: &str,
        words: usize,
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer, Error> {
        const ALWAYS_KEPT: u64 = 4 << 20;
        let suits =
            |own: &Buffer| (bytes(words)..=bytes(16 * words).max(ALWAYS_KEPT)).contains(&own.raw.size());
        let kept = match buffer.take().filter(suits) {
            Some(kept) => kept,
            None => {
                self.allocate(what, (words + words / 2).min(self.most_words(None)).max(words), usage, None)?
            }
        };
        Ok(buffer.insert(kept).raw.clone())
    }
}

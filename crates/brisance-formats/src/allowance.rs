//! Limits on the bytes of a whole load.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{File, ReadError};

/// What is left of such a limit.
#[derive(Debug)]
pub(crate) struct Allowance {
    what: &'static str,
    limit: u64,
    spent: AtomicU64,
}

impl Allowance {
    pub fn new(what: &'static str, limit: u64) -> Self {
        Self { what, limit, spent: AtomicU64::new(0) }
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Whether this many more bytes would fit.
    pub fn check(&self, bytes: u64) -> Result<(), ReadError> {
        let fits = self.spent().saturating_add(bytes) <= self.limit;
        if fits { Ok(()) } else { Err(ReadError::TooMuch(self.what, self.limit)) }
    }

    /// Counts work that has been done, whether it fitted or not.
    pub fn spend(&self, bytes: u64) {
        self.spent.fetch_add(bytes, Relaxed);
    }

    /// Counts work that is about to be done. What does not fit leaves the room to smaller things.
    pub fn take(&self, bytes: u64) -> Result<(), ReadError> {
        self.check(bytes).map(|()| self.spend(bytes))
    }

    /// A file of at most `most` bytes. They count even if the last of them turns out to be damaged.
    pub fn read(&self, file: &File, most: u64) -> Result<Vec<u8>, ReadError> {
        let expected = file.size().filter(|&size| size <= most).unwrap_or(0);
        self.take(expected)?;
        let bytes = file.read(most)?;
        self.take((bytes.len() as u64).saturating_sub(expected)).map(|()| bytes)
    }
}

impl Clone for Allowance {
    fn clone(&self) -> Self {
        Self { spent: self.spent().into(), ..*self }
    }
}

//! Cursors over a shape's bytes. Arrays are borrowed, so no count can make them allocate.

use crate::limits;
use crate::model::{ModelError, Result};

/// Items of N little-endian values of 32 bits.
pub type Words<'a, const N: usize> = &'a [[Word; N]];
/// Quaternions of four 16-bit values.
pub type Rotations<'a> = &'a [[[u8; 2]; 4]];

pub type Word = [u8; 4];

pub fn float(word: Word) -> f32 {
    f32::from_le_bytes(word)
}

/// An index, or none if it is negative.
pub fn link(word: Word) -> Option<usize> {
    i32::from_le_bytes(word).try_into().ok()
}

/// An index that must not be negative. If it is, it is far out of range.
pub fn index(word: Word) -> usize {
    u32::from_le_bytes(word) as usize
}

/// `count` items of a table from `first` on.
pub fn slice<'a, T>(table: &'a [T], first: usize, count: usize, what: &str) -> Result<&'a [T]> {
    let items = table.get(first..).and_then(|rest| rest.get(..count));
    items.ok_or_else(|| ModelError::damaged(format!("it refers to {what} that it does not have")))
}

pub fn item<'a, T>(table: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    Ok(&slice(table, index, 1, what)?[0])
}

pub struct Stream<'a>(pub &'a [u8]);

impl<'a> Stream<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| ModelError::damaged("it ends too early for what it holds"))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    /// Items of N values, each of WIDTH bytes.
    pub fn array<const WIDTH: usize, const N: usize>(
        &mut self,
        count: usize,
    ) -> Result<&'a [[[u8; WIDTH]; N]]> {
        Ok(self.bytes(count.saturating_mul(WIDTH * N))?.as_chunks().0.as_chunks().0)
    }

    pub fn words(&mut self, count: usize) -> Result<&'a [Word]> {
        Ok(self.array::<4, 1>(count)?.as_flattened())
    }

    pub fn record<const N: usize>(&mut self) -> Result<[Word; N]> {
        Ok(self.array(1)?[0])
    }

    pub fn word(&mut self) -> Result<Word> {
        Ok(self.words(1)?[0])
    }

    pub fn count(&mut self) -> Result<usize> {
        self.word().map(index)
    }

    /// The length of a table whose items take more memory than their bytes.
    pub fn record_count(&mut self) -> Result<usize> {
        let count = self.count()?;
        (count <= limits::MODEL_RECORDS)
            .then_some(count)
            .ok_or(ModelError::TooMany("records", limits::MODEL_RECORDS))
    }

    /// A count, and that many items.
    pub fn list<const N: usize>(&mut self) -> Result<Words<'a, N>> {
        let count = self.count()?;
        self.array(count)
    }

    pub fn name(&mut self) -> Result<&'a [u8]> {
        let name = self.bytes(self.0.iter().position(|&byte| byte == 0).unwrap_or(usize::MAX))?;
        self.byte()?;
        Ok(name)
    }
}

/// The body of a shape, in which values of each width are stored apart.
pub struct Buffers<'a> {
    pub version: u16,
    pub words: Stream<'a>,
    pub halves: Stream<'a>,
    pub bytes: Stream<'a>,
    guards: u32,
}

impl<'a> Buffers<'a> {
    pub fn new(version: u16, file: &mut Stream<'a>) -> Result<Self> {
        let [total, halves_start, bytes_start] = file.record()?.map(|words| index(words).saturating_mul(4));
        let mut bytes = Stream(file.bytes(total)?);
        let mut halves = Stream(bytes.bytes(bytes_start)?);
        let words = Stream(halves.bytes(halves_start)?);
        Ok(Self { version, words, halves, bytes, guards: 0 })
    }

    /// Checks the running number that all three buffers hold between sections.
    pub fn guard(&mut self) -> Result<()> {
        let expected = self.guards.to_le_bytes();
        self.guards += 1;
        let found = [self.words.bytes(4)?, self.halves.bytes(2)?, self.bytes.bytes(1)?];
        if found.iter().all(|value| expected.starts_with(value)) {
            Ok(())
        } else {
            Err(ModelError::damaged(format!("check value {} is wrong", self.guards - 1)))
        }
    }

    /// Items that a guard follows.
    pub fn section<const N: usize>(&mut self, count: usize) -> Result<Words<'a, N>> {
        let items = self.words.array(count)?;
        self.guard()?;
        Ok(items)
    }

    /// A count, and that many 16-bit values.
    pub fn half_list(&mut self) -> Result<&'a [u8]> {
        self.halves.bytes(self.words.count()?.saturating_mul(2))
    }
}

//! Little-endian, unaligned binary data.

/// The part of a file that has not been read. Every read gives `None` if the file ends too soon.
pub struct Bytes<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, length: bytes.len() }
    }

    pub fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    /// Bytes that follow their 16-bit count.
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let count = u16::from_le_bytes(self.array()?);
        self.take(count.into())
    }

    pub fn string(&mut self) -> Option<String> {
        Some(encoding_rs::WINDOWS_1252.decode_without_bom_handling(self.counted()?).0.into())
    }
}

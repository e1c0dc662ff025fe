//! A file's bytes, seen and edited as text.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

/// Bytes, and the text that they spell.
///
/// The text has no byte-order mark, `\n` for every kind of line end, U+FFFD for stray bytes, and no padding of
/// zeros or Ctrl-Z at its end. The bytes are never made from the text, so whatever an edit does not cover
/// stays exactly as it was.
#[derive(Clone, Debug)]
pub struct Buffer {
    bytes: Vec<u8>,
    text: String,
}

impl Buffer {
    /// Reads UTF-8, or what a byte-order mark says.
    pub fn new(bytes: Vec<u8>) -> Self {
        let mut text = String::with_capacity(bytes.len());
        decode(&bytes, |character, _| text.push(character));
        // Readers pass over it only at the very end, so what is typed there must go before it.
        text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
        Self { bytes, text }
    }

    /// The file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces a range of the text. New lines end as the one that they are put into does.
    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        let (mut span, mut offset) = (self.bytes.len()..self.bytes.len(), 0);
        let (mut line_end, mut is_settled) = (None, false);
        decode(&self.bytes, |character, bytes| {
            if offset == range.start {
                span.start = bytes.start;
            }
            if offset == range.end {
                span.end = bytes.start;
            }
            if character == '\n' && !is_settled {
                (line_end, is_settled) = (Some(bytes), offset >= range.start);
            }
            offset += character.len_utf8();
        });
        let (encoding, _) = encoding_of(&self.bytes);
        let line_end = line_end.map_or_else(|| encode("\n", encoding), |bytes| self.bytes[bytes].to_vec());
        let lines: Vec<_> =
            with.split('\n').map(|line| encode(line.trim_end_matches('\r'), encoding)).collect();
        self.bytes.splice(span, lines.join(&line_end[..]));
        *self = Self::new(std::mem::take(&mut self.bytes));
    }
}

/// The encoding, and the length of the mark that names it.
fn encoding_of(bytes: &[u8]) -> (Encoding, usize) {
    match bytes {
        [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
        [0xff, 0xfe, ..] => (Encoding::Utf16 { big_endian: false }, 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16 { big_endian: true }, 2),
        _ => (Encoding::Utf8, 0),
    }
}

fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    match encoding {
        Encoding::Utf8 => text.into(),
        Encoding::Utf16 { big_endian: true } => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Encoding::Utf16 { big_endian: false } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

/// Visits each character of the text, with the bytes that it stands for.
fn decode(bytes: &[u8], mut visit: impl FnMut(char, Range<usize>)) {
    let (encoding, mut at) = encoding_of(bytes);
    let body = &bytes[at..];
    let mut carriage_return = None;
    let mut next = |character: char, length: usize| {
        let span = at..at + length;
        at = span.end;
        match (carriage_return.take(), character) {
            (Some(start), '\n') => return visit('\n', start..span.end),
            (Some(start), _) => visit('\n', start..span.start),
            (None, _) => {}
        }
        if character == '\r' { carriage_return = Some(span.start) } else { visit(character, span) }
    };
    match encoding {
        Encoding::Utf8 => {
            for chunk in body.utf8_chunks() {
                chunk.valid().chars().for_each(|character| next(character, character.len_utf8()));
                if !chunk.invalid().is_empty() {
                    next(char::REPLACEMENT_CHARACTER, chunk.invalid().len());
                }
            }
        }
        Encoding::Utf16 { big_endian } => {
            let (pairs, odd) = body.as_chunks();
            let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
                let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
                next(character, 2 * character.len_utf16());
            }
            odd.iter().for_each(|_| next(char::REPLACEMENT_CHARACTER, 1));
        }
    }
    if let Some(start) = carriage_return {
        visit('\n', start..bytes.len());
    }
}

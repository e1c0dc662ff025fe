//! The text of a script, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use memchr::memchr_iter;

use crate::ReadError;

/// A script's name and decoded text. Clones share the text.
#[derive(Clone)]
pub struct Text(Arc<Shared>);

struct Shared {
    name: String,
    content: String,
    line_starts: OnceLock<Vec<usize>>,
    /// The characters before each multiple of [`STRETCH`] bytes.
    characters: OnceLock<Vec<usize>>,
}

/// The most bytes that are gone through to find a column. A whole file may be one line.
const STRETCH: usize = 1024;

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| !(0x80..0xc0).contains(&byte)).count()
}

/// Old editors end a file with Ctrl-Z, or fill its last block with zeros.
pub(crate) fn without_padding(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|byte| !matches!(byte, 0 | 0x1a)).map_or(0, |last| last + 1)]
}

/// Refuses UTF-16 that has no byte-order mark, which would otherwise be reported as nonsense.
pub(crate) fn check_encoding(bytes: &[u8]) -> Result<(), ReadError> {
    let is_letter = |unit: u16| matches!(unit, 9 | 10 | 13 | 32..127);
    let reads_as = |unit: fn([u8; 2]) -> u16| {
        bytes
            .first_chunk::<16>()
            .is_some_and(|start| start.as_chunks().0.iter().copied().map(unit).all(is_letter))
    };
    if reads_as(u16::from_le_bytes) || reads_as(u16::from_be_bytes) {
        return Err(ReadError::failed("it seems to be UTF-16 with no byte-order mark; save it as UTF-8"));
    }
    Ok(())
}

/// What [`Text::decode`] makes of some bytes.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let text = &text[..without_padding(text.as_bytes()).len()];
    let (mut content, mut start) = (String::with_capacity(text.len()), 0);
    for end in memchr_iter(b'\r', text.as_bytes()).filter(|&end| !text[end + 1..].starts_with('\n')) {
        content.extend([&text[start..end], "\n"]);
        start = end + 1;
    }
    content + &text[start..]
}

impl Text {
    /// Text that diagnostics will call `name`.
    pub fn new(name: impl Into<String>, content: impl Into<String>) -> Self {
        let (line_starts, characters) = Default::default();
        Self(Arc::new(Shared { name: name.into(), content: content.into(), line_starts, characters }))
    }

    /// Decodes UTF-8, or what a byte-order mark says. Stray bytes become U+FFFD, a lone CR becomes LF, and
    /// zeros or Ctrl-Z at the end are dropped.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, decode(bytes))
    }

    /// The file's name as the user would write it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text itself.
    pub fn as_str(&self) -> &str {
        &self.0.content
    }

    /// The place of some bytes, moved inside the text and onto whole characters if need be.
    pub fn at(&self, span: Range<usize>) -> Location {
        let start = self.as_str().floor_char_boundary(span.start);
        let end = self.as_str().ceil_char_boundary(span.end).max(start);
        Location { text: self.clone(), span: start..end }
    }

    /// The number, from 1, of the line that holds a byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, numbered from 1, without its line end.
    pub fn line_span(&self, line: usize) -> Range<usize> {
        let start_of = |index: usize| self.line_starts().get(index).copied().unwrap_or(self.as_str().len());
        let start = start_of(line.saturating_sub(1));
        start..start + self.as_str()[start..start_of(line)].trim_end_matches(['\r', '\n']).len()
    }

    fn characters_in(&self, span: Range<usize>) -> usize {
        let bytes = self.as_str().as_bytes();
        if span.len() <= STRETCH {
            return count_characters(&bytes[span]);
        }
        let totals = self.0.characters.get_or_init(|| {
            let mut totals = vec![0];
            bytes
                .chunks(STRETCH)
                .for_each(|stretch| totals.push(totals[totals.len() - 1] + count_characters(stretch)));
            totals
        });
        let before = |end: usize| totals[end / STRETCH] + count_characters(&bytes[end - end % STRETCH..end]);
        before(span.end) - before(span.start)
    }

    fn line_starts(&self) -> &[usize] {
        self.0.line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(memchr_iter(b'\n', self.as_str().as_bytes()).map(|end| end + 1))
                .collect()
        })
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Text").field(&self.name()).finish()
    }
}

/// Some bytes of a script. Prints as `file:line:column`.
#[derive(Clone)]
pub struct Location {
    text: Text,
    span: Range<usize>,
}

impl Location {
    /// A whole file that has no text to show, such as a binary or unreadable one.
    pub fn of_file(name: impl Into<String>) -> Self {
        Text::new(name, "").at(0..0)
    }

    /// The script.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The script's name.
    pub fn file(&self) -> &str {
        self.text.name()
    }

    /// The bytes, in the decoded text.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// What is written here.
    pub fn as_str(&self) -> &str {
        &self.text.as_str()[self.span()]
    }

    /// The first line, from 1.
    pub fn line(&self) -> usize {
        self.text.line_of(self.span.start)
    }

    /// The first column, in characters from 1.
    pub fn column(&self) -> usize {
        self.text.characters_in(self.text.line_starts()[self.line() - 1]..self.span.start) + 1
    }

    /// Whether `other` starts within this.
    pub fn contains(&self, other: &Self) -> bool {
        (self.span.contains(&other.span.start) || self.span == other.span) && self.file() == other.file()
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.file() == other.file()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.text.as_str() {
            "" => f.write_str(self.file()),
            _ => write!(f, "{}:{}:{}", self.file(), self.line(), self.column()),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

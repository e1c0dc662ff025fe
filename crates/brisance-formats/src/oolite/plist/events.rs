//! The XML and binary forms, built from the `plist` crate's events.
//!
//! The crate's own tree would have no positions, and would expand a binary file's shared objects without bound.

use std::cell::Cell;
use std::io::{self, BufRead, Cursor, Read};

use plist::stream::{BinaryReader, Event, OwnedEvent, XmlReader};

use super::{Node, Pair, Parsed, Plist, Value, check_limits, limits, syntax_error};
use crate::oolite::coerce::{decimal_prefix, integer_prefix};
use crate::{Diagnostic, Location, Text};

const VALUE_BYTES: usize = 16;

type Located = (Result<OwnedEvent, plist::Error>, Location);

pub fn read_binary(name: &str, bytes: &[u8]) -> Plist {
    let whole = Location::of_file(name);
    build(
        &mut BinaryReader::new(Cursor::new(bytes)).map(|event| (event, whole.clone())),
        whole.clone(),
        bytes.len(),
    )
}

/// Tags of equal length that the crate reads as text: it would end the file at `<integer>1.5</integer>`.
const NUMBER_TAGS: [(&str, &str); 4] =
    [("<integer>", "<string >"), ("</integer>", "</string >"), ("<real>", "<key >"), ("</real>", "</key >")];

pub fn read_xml(text: &Text) -> Plist {
    let source = text.as_str();
    let retagged =
        NUMBER_TAGS.iter().fold(source.to_owned(), |source, (tag, other)| source.replace(tag, other));
    let (offset, mut previous) = (Cell::new(0), 0);
    let mut events = XmlReader::new(Tracked { bytes: retagged.as_bytes(), offset: &offset }).map(|event| {
        let passed = text.at(std::mem::replace(&mut previous, offset.get())..offset.get());
        let at = last_element(&passed);
        let event = event.map(|event| match event {
            Event::String(digits) if at.as_str().starts_with("<integer>") => {
                Event::Real(integer_prefix(&digits).0)
            }
            Event::String(digits) if at.as_str().starts_with("<real>") => {
                Event::Real(decimal_prefix(&digits).0)
            }
            other => other,
        });
        (event, at)
    });
    build(&mut events, text.at(source.len()..source.len()), source.len())
}

/// The end of some XML, from its last opening tag or else from its last tag.
fn last_element(passed: &Location) -> Location {
    let xml = passed.as_str();
    let opens = |&(index, _): &(usize, &str)| xml[index + 1..].starts_with(char::is_alphabetic);
    let after_comments = xml.rfind("-->").unwrap_or(0);
    let opening =
        xml.rmatch_indices('<').find(opens).map(|(index, _)| index).filter(|&index| index >= after_comments);
    let start = opening.or_else(|| xml.rfind('<')).unwrap_or(xml.len());
    passed.text().at(passed.span().start + start..passed.span().end)
}

/// Bytes that tell how far they have been read.
struct Tracked<'a> {
    bytes: &'a [u8],
    offset: &'a Cell<usize>,
}

impl Read for Tracked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|&length| self.consume(length))
    }
}

impl BufRead for Tracked<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(&self.bytes[self.offset.get()..])
    }

    fn consume(&mut self, length: usize) {
        self.offset.set(self.offset.get() + length);
    }
}

/// Keeps the root's entries up to the first error.
fn build(events: &mut dyn Iterator<Item = Located>, end: Location, size: usize) -> Plist {
    let mut builder = Builder { events, end, size, values: 0, bytes: 0 };
    let mut entries = Vec::new();
    let ending = builder.next().and_then(|first| match first {
        (Event::StartDictionary(_), _) => builder.pairs(&mut entries, 1),
        (_, at) => Err(syntax_error(at, "the property list is not a dictionary").into()),
    });
    Plist {
        entries,
        faults: ending.err().map(|error| *error).into_iter().collect(),
        expanded: builder.bytes / VALUE_BYTES,
    }
}

struct Builder<'a> {
    events: &'a mut dyn Iterator<Item = Located>,
    end: Location,
    /// Of the file.
    size: usize,
    values: usize,
    bytes: usize,
}

impl Builder<'_> {
    fn next(&mut self) -> Parsed<(OwnedEvent, Location)> {
        let ended = || syntax_error(self.end.clone(), "the file ends before the property list does");
        let (event, at) = self.events.next().ok_or_else(ended)?;
        let event = event.map_err(|error| {
            syntax_error(at.clone(), format!("the property list is damaged: {}", cause(&error)))
        })?;
        self.values += 1;
        self.bytes += match &event {
            Event::String(string) => string.len(),
            Event::Data(data) => data.len(),
            // The crate has just read all its references.
            Event::StartArray(Some(count)) => *count as usize * VALUE_BYTES,
            Event::StartDictionary(Some(count)) => *count as usize * 2 * VALUE_BYTES,
            _ => 0,
        };
        if self.bytes > limits::EXPANDED_BYTES.min(self.size.saturating_mul(limits::EXPANSION)) {
            let (times, mib) = (limits::EXPANSION, limits::EXPANDED_BYTES >> 20);
            let message =
                format!("the file expands beyond the limit of {times} times its size, or of {mib} MiB");
            return Err(Diagnostic::error("limit", at, message).into());
        }
        Ok((event, at))
    }

    /// Reads the rest of a dictionary, and tells where it ends.
    fn pairs(&mut self, pairs: &mut Vec<Pair>, depth: usize) -> Parsed<Location> {
        loop {
            match self.next()? {
                (Event::EndCollection, end) => return Ok(end),
                (Event::String(key), key_at) => {
                    let missing = || syntax_error(key_at.clone(), "this key has no value");
                    let node = self.node(depth)?.map_err(|_| missing())?;
                    pairs.push(Pair { key: key.into(), key_at, node });
                }
                (_, at) => return Err(syntax_error(at, "expected a key").into()),
            }
        }
    }

    /// The next value, or else where its array or dictionary ends.
    fn node(&mut self, depth: usize) -> Parsed<Result<Node, Location>> {
        let (event, at) = self.next()?;
        check_limits(self.values, depth, || at.clone())?;
        let (value, end) = match event {
            Event::EndCollection => return Ok(Err(at)),
            Event::StartDictionary(_) => {
                let mut pairs = Vec::new();
                let end = self.pairs(&mut pairs, depth + 1)?;
                (Value::Dictionary(pairs), end)
            }
            Event::StartArray(_) => {
                let mut items = Vec::new();
                loop {
                    match self.node(depth + 1)? {
                        Ok(item) => items.push(item),
                        Err(end) => break (Value::Array(items), end),
                    }
                }
            }
            scalar => (scalar_value(scalar), at.clone()),
        };
        Ok(Ok(Node { value, at: at.text().at(at.span().start..end.span().end) }))
    }
}

fn scalar_value(event: OwnedEvent) -> Value {
    match event {
        Event::String(string) => Value::String(string.into()),
        Event::Boolean(truth) => Value::Number(truth.into()),
        Event::Real(number) => Value::Number(number),
        Event::Integer(number) => Value::Number(number.as_signed().unwrap_or(i64::MAX) as f64),
        _ => Value::Data,
    }
}

/// The crate prints only the name of an error's kind, such as `UnclosedXmlElement`. This makes words of it.
fn cause(error: &plist::Error) -> String {
    if error.is_io() || error.is_eof() {
        return "it is cut short".into();
    }
    let printed = error.to_string();
    let letters = printed.chars().take_while(char::is_ascii_alphanumeric);
    let spaced: String =
        letters.flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect();
    spaced.trim().to_lowercase().replace("xml", "XML")
}

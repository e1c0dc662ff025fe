//! Where each field of an effect was written.

use std::ops::Range;

use brisance_effect::Problem;
use indexmap::IndexMap;
use toml::Spanned;
use toml::de::DeValue;

use crate::{Location, Text};

/// A value's place in the file, and those of its keys or elements.
pub(super) struct Outline {
    /// What to underline: a table's key, or any other value itself.
    span: Range<usize>,
    /// From the first key to the end of the last value inside.
    pub extent: Range<usize>,
    is_string: bool,
    /// Without the numbers of arrays, of which there may be very many.
    children: IndexMap<String, Outline>,
}

impl Outline {
    pub fn new(key: Option<Range<usize>>, value: &Spanned<DeValue>) -> Self {
        let children: IndexMap<_, _> = match value.get_ref() {
            DeValue::Table(table) => table
                .iter()
                .map(|(key, value)| (key.get_ref().to_string(), Self::new(Some(key.span()), value)))
                .collect(),
            DeValue::Array(items) => items
                .iter()
                .enumerate()
                .filter(|(_, item)| !matches!(item.get_ref(), DeValue::Integer(_) | DeValue::Float(_)))
                .map(|(index, item)| (index.to_string(), Self::new(None, item)))
                .collect(),
            _ => IndexMap::new(),
        };
        let own = value.span();
        let parts = children.values().map(|child| &child.extent).chain(&key);
        let extent = parts.fold(own.clone(), |all, part| all.start.min(part.start)..all.end.max(part.end));
        let span = key.filter(|_| value.get_ref().is_table()).unwrap_or(own);
        Self { span, extent, is_string: value.get_ref().is_str(), children }
    }

    /// The field at fault, or the nearest one around it that was written.
    pub fn locate(&self, problem: &Problem, text: &Text) -> Location {
        let mut field = self;
        for key in &problem.path.0 {
            let Some(child) = field.children.get(key) else { break };
            field = child;
        }
        let location = text.at(field.span.clone());
        match &problem.span {
            Some(span) if field.is_string => within_string(&location, span.clone()),
            _ => location,
        }
    }

    /// Whether the field at a path was written.
    pub fn has(&self, path: &[impl AsRef<str>]) -> bool {
        path.iter().try_fold(self, |field, key| field.children.get(key.as_ref())).is_some()
    }
}

/// Where some bytes of a TOML string's value were written, between its quotes and among its escapes.
pub(super) fn within_string(string: &Location, bytes: Range<usize>) -> Location {
    let [start, end] =
        [bytes.start, bytes.end].map(|offset| string.span().start + written_offset(string.as_str(), offset));
    string.text().at(start..end)
}

fn written_offset(written: &str, offset: usize) -> usize {
    let has_escapes = written.starts_with('"');
    let mut rest = match written.strip_prefix("\"\"\"").or(written.strip_prefix("'''")) {
        Some(lines) => lines.strip_prefix("\r\n").or(lines.strip_prefix('\n')).unwrap_or(lines),
        None => written.get(1..).unwrap_or_default(),
    };
    let mut decoded = 0;
    while let Some(next) = rest.chars().next() {
        let escape = rest.strip_prefix('\\').filter(|_| has_escapes);
        if let Some(continued) = escape.filter(|after| after.starts_with(char::is_whitespace)) {
            rest = continued.trim_start();
            continue;
        }
        if decoded >= offset {
            break;
        }
        let (written_bytes, value_bytes) = escape.map_or((next.len_utf8(), next.len_utf8()), escape_lengths);
        rest = rest.get(written_bytes..).unwrap_or_default();
        decoded += value_bytes;
    }
    written.len() - rest.len()
}

/// The bytes that an escape takes as written and as decoded, given what follows its backslash.
fn escape_lengths(escape: &str) -> (usize, usize) {
    let digits = match escape.bytes().next() {
        Some(b'x') => 2,
        Some(b'u') => 4,
        Some(b'U') => 8,
        _ => 0,
    };
    let code = escape.get(1..=digits).and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
    (2 + digits, code.map_or(1, char::len_utf8))
}

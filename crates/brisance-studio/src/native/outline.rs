//! A native file's data, and where each piece of it is written.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;

use serde_json::Value;
use toml_parser::parser::{Event, EventKind};

use super::value::from_item;

/// Keys from the top of a file. A list's are the numbers of its elements.
pub type Path = Vec<String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// `[a.b]` or `[[a.b]]`.
    Header,
    /// `a.b = 1` on a line of its own.
    Line,
    /// Within braces or square brackets.
    Inner,
}

/// A header, an assignment or an element.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub role: Role,
    pub path: Path,
    /// The keys that are written here, each with its place in the path.
    pub keys: Vec<(usize, Range<usize>)>,
    /// From the first key to the end of the value. A header's runs to the end of its last line's value.
    pub span: Range<usize>,
    pub value: Range<usize>,
}

/// A text that is valid TOML.
#[derive(Clone, Debug)]
pub struct Outline {
    data: Value,
    /// In the order in which they start.
    pub(super) pieces: Vec<Piece>,
}

impl Outline {
    /// `None` if the text is not valid TOML.
    pub fn parse(text: &str) -> Option<Self> {
        let data = from_item(toml_edit::Document::parse(text).ok()?.as_item());
        let tokens = toml_parser::Source::new(text).lex().into_vec();
        let mut events = Vec::<Event>::new();
        toml_parser::parser::parse_document(&tokens, &mut events, &mut ());
        use EventKind::*;
        events.retain(|event| !matches!(event.kind(), Whitespace | Comment | Newline | ValueSep | KeySep));
        let mut reader = Reader { text, events: events.into_iter().peekable(), pieces: Vec::new() };
        reader.document()?;
        Some(Self { data, pieces: reader.pieces })
    }

    /// What is at a path.
    pub fn get(&self, path: &[String]) -> Option<&Value> {
        path.iter().try_fold(&self.data, |value, key| match value {
            Value::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ => value.get(key),
        })
    }

    /// The innermost thing that is written at an offset.
    pub fn path_at(&self, offset: usize) -> Option<&Path> {
        self.pieces.iter().rfind(|piece| piece.span.contains(&offset)).map(|piece| &piece.path)
    }

    /// The pieces at and under a path.
    pub(super) fn within(&self, path: &[String]) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(move |piece| piece.path.starts_with(path))
    }

    /// Those of them that lie in no other.
    pub(super) fn outermost(&self, path: &[String]) -> Vec<&Piece> {
        let mut end = 0;
        let is_outer = |piece: &&Piece| {
            let is_outer = piece.span.start >= end;
            end = end.max(piece.span.end);
            is_outer
        };
        self.within(path).filter(is_outer).collect()
    }

    pub(super) fn piece(&self, path: &[String]) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.path == path)
    }
}

struct Reader<'a> {
    text: &'a str,
    events: Peekable<std::vec::IntoIter<Event>>,
    pieces: Vec<Piece>,
}

fn span_of(event: &Event) -> Range<usize> {
    event.span().start()..event.span().end()
}

impl Reader<'_> {
    fn take(&mut self, kinds: &[EventKind]) -> Option<Event> {
        self.events.next_if(|event| kinds.contains(&event.kind()))
    }

    fn document(&mut self) -> Option<()> {
        let (mut header, mut table) = (None, Path::new());
        // The last element of each array of tables.
        let mut lasts = HashMap::<Path, usize>::new();
        while self.events.peek().is_some() {
            if let Some(open) = self.take(&[EventKind::StdTableOpen, EventKind::ArrayTableOpen]) {
                table.clear();
                let mut keys = Vec::new();
                while let Some((key, span)) = self.key() {
                    table.extend(lasts.get(&table).map(usize::to_string));
                    keys.push((table.len(), span));
                    table.push(key);
                }
                if open.kind() == EventKind::ArrayTableOpen {
                    let last = lasts.entry(table.clone()).and_modify(|last| *last += 1).or_default();
                    table.push(last.to_string());
                }
                let span = span_of(&open).start..span_of(&self.events.next()?).end;
                header = Some(self.pieces.len());
                self.pieces.push(Piece {
                    role: Role::Header,
                    path: table.clone(),
                    keys,
                    value: span.clone(),
                    span,
                });
            } else {
                let end = self.assignment(Role::Line, table.clone())?;
                header.into_iter().for_each(|header| self.pieces[header].span.end = end);
            }
        }
        Some(())
    }

    fn key(&mut self) -> Option<(String, Range<usize>)> {
        let span = span_of(&self.take(&[EventKind::SimpleKey])?);
        let key = self.text[span.clone()].parse::<toml_edit::Key>().ok()?;
        Some((key.get().into(), span))
    }

    /// Reads any keys and a value. Returns where it ends.
    fn assignment(&mut self, role: Role, mut path: Path) -> Option<usize> {
        let mut keys = Vec::new();
        while let Some((key, span)) = self.key() {
            keys.push((path.len(), span));
            path.push(key);
        }
        self.take(&[EventKind::KeyValSep]);
        let (open, index) = (self.events.next()?, self.pieces.len());
        let mut value = span_of(&open);
        let start = keys.first().map_or(value.start, |(_, span)| span.start);
        self.pieces.push(Piece { role, path: path.clone(), keys, span: 0..0, value: 0..0 });
        for element in (0usize..).take_while(|_| open.kind() != EventKind::Scalar) {
            if let Some(close) = self.take(&[EventKind::ArrayClose, EventKind::InlineTableClose]) {
                value.end = span_of(&close).end;
                break;
            }
            let number = (open.kind() == EventKind::ArrayOpen).then(|| element.to_string());
            self.assignment(Role::Inner, path.iter().cloned().chain(number).collect())?;
        }
        (self.pieces[index].span, self.pieces[index].value) = (start..value.end, value.clone());
        Some(value.end)
    }
}

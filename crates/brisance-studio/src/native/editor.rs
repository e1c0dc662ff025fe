//! Changes of a native file's data, as small edits of its text.

use std::ops::Range;

use serde_json::{Map, Value};

use super::outline::{Outline, Path, Piece, Role};
use super::value::{assignment, dotted, written};
use crate::document::{Splice, shared_ends};

/// The way in which the file is laid out does not allow a change.
#[derive(Debug, thiserror::Error)]
#[error("this change does not fit the way the file is laid out; make it in the source")]
pub struct Unwritable;

type Done = Result<(), Unwritable>;

/// A copy of a text, and the edits that have been made to it.
#[derive(Debug)]
pub struct Editor {
    text: String,
    outline: Outline,
    splices: Vec<Splice>,
}

fn child(path: &[String], key: impl ToString) -> Path {
    path.iter().cloned().chain([key.to_string()]).collect()
}

impl Editor {
    /// Starts from a text that is valid TOML.
    pub fn new(text: &str) -> Result<Self, Unwritable> {
        Ok(Self { text: text.into(), outline: Outline::parse(text).ok_or(Unwritable)?, splices: Vec::new() })
    }

    /// The text as it is now.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The edits, each to be made after those before it.
    pub fn into_splices(self) -> Vec<Splice> {
        self.splices
    }

    /// Makes what is at a path equal to a value. Parts that are equal already are not touched.
    pub fn set(&mut self, path: &[String], value: &Value) -> Done {
        self.update(path, value)?;
        if self.outline.get(path) == Some(value) { Ok(()) } else { Err(Unwritable) }
    }

    /// Gives the last key of a path another name, wherever it is written.
    pub fn rename(&mut self, path: &[String], name: &str) -> Done {
        let (_, parent) = path.split_last().ok_or(Unwritable)?;
        if self.outline.get(&child(parent, name)).is_some() {
            return Err(Unwritable);
        }
        let keys = self.outline.within(path).flat_map(|piece| &piece.keys);
        let keys = keys.filter(|(depth, _)| *depth == parent.len());
        self.apply(keys.map(|(_, span)| Splice::new(span.clone(), dotted(&[name.into()]))).collect())
    }

    /// Exchanges two keys of a table, or two elements of a list, each with its comments.
    pub fn swap(&mut self, parent: &[String], keys: [&str; 2]) -> Done {
        let before = self.outline.get(parent).cloned().ok_or(Unwritable)?;
        let [a, b] = keys.map(|key| self.outline.outermost(&child(parent, key)));
        let (first_a, first_b) = a.first().zip(b.first()).ok_or(Unwritable)?;
        let has_lines = [first_a, first_b].iter().all(|piece| self.lines_of(piece).is_some());
        let extent = |piece: &&Piece| match self.lines_of(piece).filter(|_| has_lines) {
            Some(lines) => lines,
            None => piece.span.clone(),
        };
        let mut splices = Vec::new();
        for (here, other) in [(&a, &b), (&b, &a)] {
            let texts: Vec<_> = other.iter().map(|piece| self.moved(piece, extent(piece), here[0])).collect();
            let gap = if other[0].role == Role::Header { "\n\n" } else { "\n" };
            splices.push(Splice::new(extent(&here[0]), texts.join(gap)));
            splices.extend(here[1..].iter().map(|piece| Splice::new(self.removal(piece), "")));
        }
        self.apply(splices)?;
        // Tables are equal in any order.
        let mut wanted = before;
        if let (Value::Array(items), [Ok(a), Ok(b)]) = (&mut wanted, keys.map(str::parse)) {
            items.swap(a, b);
        }
        if self.outline.get(parent) == Some(&wanted) { Ok(()) } else { Err(Unwritable) }
    }

    /// A piece's text, with a comma after it if its new place has one.
    fn moved(&self, piece: &Piece, extent: Range<usize>, place: &Piece) -> String {
        let (head, tail) = (&self.text[extent.start..piece.span.end], &self.text[piece.span.end..extent.end]);
        let tail = tail.trim_start().strip_prefix(',').unwrap_or(tail);
        let is_whole_line = self.lines_of(piece).is_some() && self.lines_of(place).is_some();
        let comma = if is_whole_line && self.comma_after(place).is_some() { "," } else { "" };
        [head, comma, tail].concat()
    }

    fn update(&mut self, path: &[String], new: &Value) -> Done {
        let Some(old) = self.outline.get(path).cloned() else { return self.insert(path, new) };
        match (&old, new) {
            _ if old == *new => Ok(()),
            (Value::Object(old), Value::Object(new)) if !new.is_empty() => self.update_table(path, old, new),
            (Value::Array(old), Value::Array(new)) if !new.is_empty() && !old.is_empty() => {
                self.update_list(path, old, new)
            }
            _ => match self.outline.piece(path).filter(|piece| piece.role != Role::Header) {
                Some(piece) => self.apply(vec![Splice::new(piece.value.clone(), written(new))]),
                None => self.remove(path).and_then(|()| self.insert(path, new)),
            },
        }
    }

    fn update_table(&mut self, path: &[String], old: &Map<String, Value>, new: &Map<String, Value>) -> Done {
        new.iter().try_for_each(|(key, value)| self.update(&child(path, key), value))?;
        old.keys().filter(|key| !new.contains_key(*key)).try_for_each(|key| self.remove(&child(path, key)))
    }

    fn update_list(&mut self, path: &[String], old: &[Value], new: &[Value]) -> Done {
        let (start, end) = shared_ends(old, new);
        let (old_end, new_end) = (old.len() - end, new.len() - end);
        for (index, value) in new.iter().enumerate().take(new_end).skip(start) {
            if index < old_end {
                self.update(&child(path, index), value)?;
            } else {
                self.insert_element(path, index, value)?;
            }
        }
        (new_end..old_end).rev().try_for_each(|index| self.remove(&child(path, index)))
    }

    /// Adds a key that does not exist, in the style of those beside it.
    fn insert(&mut self, path: &[String], value: &Value) -> Done {
        let (key, parent) = path.split_last().ok_or(Unwritable)?;
        if self.outline.get(parent).is_none() {
            return self.insert(parent, &Value::from_iter([(key.clone(), value.clone())]));
        }
        let (own, inside) = (self.outline.piece(parent), self.outline.within(parent));
        let depth_of = |piece: &Piece| piece.keys.first().map_or(usize::MAX, |(depth, _)| *depth);
        let is_sibling = |piece: &&Piece| {
            piece.role != Role::Header && piece.path.len() > parent.len() && depth_of(piece) <= parent.len()
        };
        let is_layer = matches!(parent, [_, layers] if layers == "layers");
        let has_sections = self.outline.within(parent).any(|piece| piece.role == Role::Header);
        let splice = match (inside.filter(is_sibling).last(), own, value) {
            (_, _, Value::Object(table)) if is_layer && has_sections => self.section(parent, path, table),
            (Some(last), ..) => self.after(last, &assignment(&path[depth_of(last)..], value)),
            (None, Some(own), _) if own.role != Role::Header => {
                Splice::new(own.value.clone(), format!("{{ {} }}", assignment(&path[parent.len()..], value)))
            }
            (None, Some(header), _) => {
                let at = self.line_end(header.value.end);
                Splice::new(at..at, format!("\n{}", assignment(&path[parent.len()..], value)))
            }
            (None, None, _) => {
                let first = self.outline.within(parent).next().and_then(|first| self.lines_of(first));
                let at = first.ok_or(Unwritable)?.start;
                Splice::new(
                    at..at,
                    format!("[{}]\n{}\n\n", dotted(parent), assignment(&path[parent.len()..], value)),
                )
            }
        };
        let splice = match value.as_object().filter(|_| key == "layers" && parent.len() == 1) {
            // An effect's first layer gets a section too, where the effect has one.
            Some(layers) if has_sections && layers.len() == 1 => {
                let (name, layer) = layers.iter().next().ok_or(Unwritable)?;
                self.section(parent, &child(path, name), layer.as_object().ok_or(Unwritable)?)
            }
            _ => splice,
        };
        self.apply(vec![splice])
    }

    /// A new section, after the last one that holds anything under a path.
    fn section(&self, after: &[String], path: &[String], table: &Map<String, Value>) -> Splice {
        let at = self.line_end(self.outline.within(after).map(|piece| piece.span.end).max().unwrap_or(0));
        let lines =
            table.iter().map(|(key, value)| format!("\n{}", assignment(std::slice::from_ref(key), value)));
        Splice::new(at..at, format!("\n\n[{}]{}", dotted(path), lines.collect::<String>()))
    }

    fn insert_element(&mut self, list: &[String], index: usize, value: &Value) -> Done {
        let neighbour = child(list, index.saturating_sub(1));
        let piece = self.outline.piece(&neighbour).ok_or(Unwritable)?;
        let splice = match (piece.role, value) {
            (Role::Header, Value::Object(table)) => {
                let mut splice = self.section(&neighbour, list, table);
                let header = format!("[{}]", dotted(list));
                splice.text = splice.text.replacen(&header, &format!("[{header}]"), 1);
                splice
            }
            _ => self.after(piece, &written(value)),
        };
        self.apply(vec![splice])?;
        if index == 0 { self.swap(list, ["0", "1"]) } else { Ok(()) }
    }

    /// Puts an assignment or an element after another, on a line of its own if that one has one.
    fn after(&self, piece: &Piece, text: &str) -> Splice {
        let (end, line_end) = (piece.span.end, self.line_end(piece.span.end));
        let indent = &self.text[self.line_start(piece.span.start)..piece.span.start];
        match (piece.role, self.lines_of(piece), self.comma_after(piece)) {
            (Role::Inner, None, _) => Splice::new(end..end, format!(", {text}")),
            (Role::Inner, _, None) => {
                Splice::new(end..line_end, format!(",{}\n{indent}{text}", &self.text[end..line_end]))
            }
            (Role::Inner, ..) => Splice::new(line_end..line_end, format!("\n{indent}{text},")),
            _ => Splice::new(line_end..line_end, format!("\n{indent}{text}")),
        }
    }

    fn remove(&mut self, path: &[String]) -> Done {
        // One at a time, since each may take a comma from beside the next. The last goes first, so that
        // the numbers of a list's elements hold.
        for index in (0..self.outline.outermost(path).len()).rev() {
            let range = self.removal(self.outline.outermost(path).get(index).ok_or(Unwritable)?);
            self.apply(vec![Splice::new(range, "")])?;
        }
        Ok(())
    }

    /// What goes with a piece: its lines and the comments above them, or else one comma.
    fn removal(&self, piece: &Piece) -> Range<usize> {
        if let Some(lines) = self.lines_of(piece) {
            let before = &self.text[..lines.start];
            let blank = usize::from(piece.role == Role::Header && before.ends_with("\n\n"));
            return lines.start - blank..(lines.end + 1).min(self.text.len());
        }
        let before = self.text[..piece.span.start].trim_end_matches([' ', '\t']);
        match self.comma_after(piece) {
            Some(comma) => {
                piece.span.start..self.text.len() - self.text[comma + 1..].trim_start_matches(' ').len()
            }
            None => before.strip_suffix(',').unwrap_or(before).len()..piece.span.end,
        }
    }

    fn comma_after(&self, piece: &Piece) -> Option<usize> {
        let rest = self.text[piece.span.end..].trim_start();
        rest.starts_with(',').then(|| self.text.len() - rest.len())
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find('\n').map_or(self.text.len(), |length| offset + length)
    }

    /// A piece's lines with the comments right above, if it shares them with no other. The last line's end is left out.
    fn lines_of(&self, piece: &Piece) -> Option<Range<usize>> {
        let (mut start, end) = (self.line_start(piece.span.start), self.line_end(piece.span.end));
        let after = self.text[piece.span.end..end].trim_start_matches([' ', '\t', ',']);
        if !self.text[start..piece.span.start].trim().is_empty()
            || !(after.is_empty() || after.starts_with('#'))
        {
            return None;
        }
        // A line of a long string may look like a comment.
        let ends = self.outline.pieces.iter().map(|other| other.span.end);
        let floor = ends.filter(|&end| end <= start).max().unwrap_or(0);
        while let Some(above) = start.checked_sub(1).map(|end| self.line_start(end))
            && above >= floor
            && self.text[above..start].trim_start().starts_with('#')
        {
            start = above;
        }
        Some(start..end)
    }

    /// Makes edits whose ranges are all in the present text.
    fn apply(&mut self, mut splices: Vec<Splice>) -> Done {
        splices.sort_by_key(|splice| std::cmp::Reverse(splice.range.start));
        if splices.windows(2).any(|pair| pair[1].range.end > pair[0].range.start) {
            return Err(Unwritable);
        }
        let mut text = self.text.clone();
        splices.iter().for_each(|splice| text.replace_range(splice.range.clone(), &splice.text));
        self.outline = Outline::parse(&text).ok_or(Unwritable)?;
        self.text = text;
        self.splices.extend(splices);
        Ok(())
    }
}

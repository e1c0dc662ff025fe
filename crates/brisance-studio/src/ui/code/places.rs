//! Where the bytes of a text are on the screen.

use std::ops::Range;

use eframe::egui::{Galley, Pos2, Rect};

/// A row that is in view.
pub struct Row {
    pub rect: Rect,
    /// The number of the line that it starts, unless it goes on with one that was wrapped.
    pub line: Option<usize>,
    pub bytes: Range<usize>,
}

/// The part of a laid-out text that is in view.
#[derive(Default)]
pub struct Places {
    pub rows: Vec<Row>,
    /// Each character's first byte and its box, line ends included.
    characters: Vec<(usize, Rect)>,
}

impl Places {
    pub fn new(galley: &Galley, origin: Pos2, view: Rect) -> Self {
        let (mut places, text) = (Self::default(), galley.text());
        let mut offsets = text.char_indices().map(|(offset, _)| offset).peekable();
        let (mut lines, mut starts_line) = (0, true);
        for row in galley.rows.iter().take_while(|row| origin.y + row.min_y() <= view.bottom()) {
            lines += usize::from(starts_line);
            let line = std::mem::replace(&mut starts_line, row.ends_with_newline).then_some(lines);
            let (rect, start) =
                (row.rect().translate(origin.to_vec2()), offsets.peek().copied().unwrap_or(text.len()));
            let spans = row.glyphs.iter().map(|glyph| glyph.pos.x..=glyph.max_x());
            let line_end = row.ends_with_newline.then(|| row.size.x..=row.size.x + 6.0);
            for (span, offset) in
                spans.chain(line_end).zip(&mut offsets).filter(|_| rect.bottom() >= view.top())
            {
                let across = rect.left() + span.start()..=rect.left() + span.end();
                places.characters.push((offset, Rect::from_x_y_ranges(across, rect.y_range())));
            }
            if rect.bottom() >= view.top() {
                places.rows.push(Row {
                    rect,
                    line,
                    bytes: start..offsets.peek().copied().unwrap_or(text.len() + 1),
                });
            }
        }
        places
    }

    pub fn bytes(&self) -> Range<usize> {
        self.rows
            .first()
            .zip(self.rows.last())
            .map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
    }

    /// The box of a range, as far as its first row goes. An empty range has that of the next character.
    pub fn rect(&self, range: &Range<usize>) -> Option<Rect> {
        let first = self.characters.partition_point(|(offset, _)| *offset < range.start);
        let (_, start) = self
            .characters
            .get(first)
            .or(self.characters.last())
            .filter(|_| self.bytes().contains(&range.start))?;
        let rest = self.characters[first..]
            .iter()
            .take_while(|(offset, rect)| *offset < range.end && rect.top() == start.top());
        Some(rest.fold(*start, |all, (_, rect)| all.union(*rect)))
    }
}

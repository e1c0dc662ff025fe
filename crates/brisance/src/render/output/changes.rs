//! The part of a frame that an animation needs to store.

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub struct Region {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Region {
    /// Around all that differs between two frames; at least one pixel. Everything differs from an empty frame.
    pub fn changed<T: PartialEq>(before: &[T], after: &[T], width: usize) -> Self {
        if before.is_empty() {
            return Self { left: 0, top: 0, width, height: after.len() / width };
        }
        let rows = before.chunks(width).zip(after.chunks(width)).enumerate();
        let spans = rows.filter(|(_, (before, after))| before != after).filter_map(|(y, (before, after))| {
            let differences = || before.iter().zip(after).map(|(old, new)| old != new);
            Some([
                differences().position(|differs| differs)?,
                y,
                differences().rposition(|differs| differs)?,
                y,
            ])
        });
        let [left, top, right, bottom] = spans
            .reduce(|all, row| [all[0].min(row[0]), all[1], all[2].max(row[2]), row[3]])
            .unwrap_or_default();
        Self { left, top, width: right - left + 1, height: bottom - top + 1 }
    }

    /// Its rows, in a frame of this width.
    pub fn rows<T>(self, frame: &[T], width: usize) -> impl Iterator<Item = &[T]> {
        frame.chunks(width).skip(self.top).take(self.height).map(move |row| &row[self.left..][..self.width])
    }
}

//! Definitions that share a name, of which a reference means the nearest.

use std::collections::BTreeSet;

use crate::{File, limits};

pub struct Namesakes<T> {
    all: Vec<(File, T)>,
    /// The name of each one's file, and its number. Empty until there are more than the limit.
    by_file: BTreeSet<(String, usize)>,
}

impl<T> Default for Namesakes<T> {
    fn default() -> Self {
        // Most names are unique.
        Self { all: Vec::with_capacity(1), by_file: BTreeSet::new() }
    }
}

impl<T> Namesakes<T> {
    pub fn push(&mut self, file: &File, definition: T) {
        self.all.push((file.clone(), definition));
        if self.all.len() > limits::NAMESAKES {
            let unsorted = self.by_file.len()..self.all.len();
            self.by_file.extend(unsorted.map(|number| (self.all[number].0.name().into(), number)));
        }
    }

    pub fn last_file(&self) -> Option<&File> {
        self.all.last().map(|(file, _)| file)
    }

    /// All of them in order or, past the limit, those whose paths sort just before and after a file's.
    pub fn near(&self, from: &File) -> impl Iterator<Item = &(File, T)> {
        let (mut few, mut numbers) = (&self.all[..], Vec::new());
        if !self.by_file.is_empty() {
            let (middle, half) = ((from.name().to_owned(), 0), limits::NAMESAKES / 2);
            let around = self
                .by_file
                .range(..&middle)
                .rev()
                .take(half)
                .chain(self.by_file.range(&middle..).take(half));
            (few, numbers) = (&[], around.map(|(_, number)| *number).collect());
            numbers.sort_unstable();
        }
        few.iter().chain(numbers.into_iter().map(|number| &self.all[number]))
    }
}

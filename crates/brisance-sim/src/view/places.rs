//! Where records go when each instance has its own part of the frame.

use brisance_kernel::{BLOCK, Simd};

use super::layout::Destination;
use crate::compile::program::OWNER;
use crate::runtime::Page;

/// How many places are written at once. A shorter run's excess is overwritten by the next run,
/// which is quicker than a loop whose length cannot be predicted.
const GROUP: usize = 8;

/// Where an instance has fewer particles than this in a row, placing them one by one is quicker.
const SHORT_RUN: usize = 5;

/// The index in the frame of each record of some pages. A hidden record's lies beyond the frame.
#[derive(Debug, Default)]
pub struct Places {
    places: Vec<u32>,
    len: usize,
}

impl Places {
    pub fn all(&self) -> &[u32] {
        &self.places[..self.len]
    }

    /// Advances the cursors over these pages, whose particles have `each` records, and returns whether any
    /// lies in a frame of so many.
    pub fn find(
        &mut self,
        simd: Simd,
        pages: &[Page],
        each: usize,
        destination: &mut Destination,
        frame: usize,
    ) -> bool {
        let (step, cursors) =
            (if destination.backwards { u32::MAX } else { 1 }, &mut destination.cursors[..]);
        let steps: [u32; GROUP] = std::array::from_fn(|index| step.wrapping_mul(index as u32));
        self.places.resize(self.places.len().max(pages.len() * BLOCK * each + GROUP), 0);
        let (places, mut len, mut least) = (&mut self.places[..], 0, u32::MAX);
        for page in pages {
            let owners = &page.columns[OWNER];
            let ends = simd.run_ends(owners, page.len);
            if each == 1 && ends.len() * SHORT_RUN > page.len {
                for (place, &slot) in places[len..].iter_mut().zip(&owners[..page.len]) {
                    let cursor = &mut cursors[slot as usize];
                    (*place, least, *cursor) = (*cursor, least.min(*cursor), cursor.wrapping_add(step));
                }
                len += page.len;
                continue;
            }
            for run in ends.runs() {
                let (cursor, end) = (&mut cursors[owners[run.start] as usize], len + run.len() * each);
                let mut next = *cursor;
                least = least.min(next);
                *cursor = next.wrapping_add(step.wrapping_mul((end - len) as u32));
                while len < end {
                    places[len..][..GROUP]
                        .iter_mut()
                        .zip(steps)
                        .for_each(|(place, step)| *place = next.wrapping_add(step));
                    (len, next) = (len + GROUP, next.wrapping_add(step.wrapping_mul(GROUP as u32)));
                }
                len = end;
            }
        }
        self.len = len;
        (least as usize) < frame
    }
}

/// A hidden record's place lies beyond the frame.
pub fn scatter<T>(items: impl Iterator<Item = T>, places: &[u32], to: &mut [T]) {
    for (item, &place) in items.zip(places) {
        if let Some(place) = to.get_mut(place as usize) {
            *place = item;
        }
    }
}

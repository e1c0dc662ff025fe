//! Where records go when each instance has its own part of the frame.

use brisance_kernel::{BLOCK, Machine};

use super::layout::Destination;
use crate::compile::program::OWNER;
use crate::runtime::Page;

/// How many places are written at once. A shorter run's excess is overwritten by the next run,
/// which is quicker than a loop whose length cannot be predicted.
const GROUP: usize = 8;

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
    /// is shown. If so, the machine's next run fetches the first places, which lie all over the frame.
    pub fn find<T>(
        &mut self,
        pages: &[Page],
        each: usize,
        destination: &mut Destination,
        frame: &[T],
        machine: &mut Machine,
    ) -> bool {
        let (step, cursors) =
            (if destination.backwards { u32::MAX } else { 1 }, &mut destination.cursors[..]);
        let steps: [u32; GROUP] = std::array::from_fn(|index| step.wrapping_mul(index as u32));
        self.places.resize(self.places.len().max(pages.len() * BLOCK * each + GROUP), 0);
        let (places, mut len, mut least) = (&mut self.places[..], 0, u32::MAX);
        for page in pages {
            let owners = &page.columns[OWNER];
            for run in machine.simd().runs(owners, page.len) {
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
        let any_shown = (least as usize) < frame.len();
        if any_shown {
            machine.expect_scattered(frame, &places[..len.min(BLOCK)]);
        }
        any_shown
    }
}

//! Sharing a picture's work among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::tile::TILE;

/// Built without optimisation, the inlined painter can need more than a thread's usual 2 MiB.
const STACK_BYTES: usize = 8 << 20;

/// A pool, or else only the caller's thread.
pub struct Threads(Option<ThreadPool>);

/// One of a picture's tiles.
#[derive(Clone, Copy)]
pub struct Place {
    /// Counted along rows.
    pub number: usize,
    pub left: usize,
    pub top: usize,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        Self(
            (count > 1)
                .then(|| ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().ok())
                .flatten(),
        )
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Works on each run of `width` values, given its number.
    pub fn each_row<T: Send>(&self, values: &mut [T], width: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        let work = |(index, row)| work(index, row);
        match &self.0 {
            Some(pool) => pool.install(|| values.par_chunks_mut(width).enumerate().for_each(work)),
            None => values.chunks_mut(width).enumerate().for_each(work),
        }
    }

    /// Works on each of some states, given its number.
    pub fn each<T: Send>(&self, states: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        self.each_row(states, 1, |index, state| work(index, &mut state[0]));
    }

    /// Works on each tile of a picture, with whichever of the states is free.
    pub fn each_tile<T: Send>(
        &self,
        states: &mut [T],
        size: [usize; 2],
        work: impl Fn(&mut T, Place) + Sync,
    ) {
        let ([columns, rows], next) = (size.map(|side| side.div_ceil(TILE)), AtomicUsize::new(0));
        self.each(states, |_, state| {
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                if number >= columns * rows {
                    return;
                }
                work(state, Place { number, left: number % columns * TILE, top: number / columns * TILE });
            }
        });
    }
}

/// A picture's values, into which any thread may write a tile.
pub struct Strips<'a, T> {
    strips: Vec<Mutex<&'a mut [T]>>,
    width: usize,
}

impl<'a, T> Strips<'a, T> {
    pub fn new(values: &'a mut [T], width: usize) -> Self {
        Self { strips: values.chunks_mut(width * TILE).map(Mutex::new).collect(), width }
    }

    /// Hands over what the picture has of each of a tile's rows, with the row's number in the tile.
    pub fn write(&self, place: Place, mut write: impl FnMut(usize, &mut [T])) {
        let Some(strip) = self.strips.get(place.top / TILE) else { return };
        let mut strip = strip.lock().unwrap_or_else(PoisonError::into_inner);
        for (index, row) in strip.chunks_mut(self.width).enumerate() {
            write(index, &mut row[place.left..self.width.min(place.left + TILE)]);
        }
    }
}

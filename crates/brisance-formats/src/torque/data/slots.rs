//! The fields of a block that have been set.

use std::rc::Rc;

use crate::torque::run::objects::Assignment;

/// A field's name, and an index into it.
pub type Key = (&'static str, usize);

#[derive(Clone, Default)]
pub struct Slot {
    pub numbers: [f64; 4],
    pub origin: Option<Rc<Assignment>>,
    /// Whether a check has changed it.
    pub is_repaired: bool,
}

/// A map that is small and quick to copy, as each object copies its parent's.
#[derive(Clone, Default)]
pub struct Slots {
    /// The fingerprint of each entry's key. Going through these spares nearly all comparisons of text.
    prints: Vec<u8>,
    entries: Vec<(Key, Slot)>,
}

/// Enough for most datablocks.
const USUAL: usize = 48;

fn fingerprint((name, index): Key) -> u8 {
    let bytes = name.as_bytes();
    let letter = |place: usize| usize::from(bytes[place]);
    (bytes.len() * 59 + letter(0) * 7 + letter(bytes.len() / 2) * 13 + letter(bytes.len() - 1) + index * 37)
        as u8
}

impl Slots {
    fn position(&self, key: Key) -> Option<usize> {
        memchr::memchr_iter(fingerprint(key), &self.prints).find(|&position| self.entries[position].0 == key)
    }

    pub fn get(&self, key: Key) -> Option<&Slot> {
        self.position(key).map(|position| &self.entries[position].1)
    }

    pub fn get_or_insert_with(&mut self, key: Key, unset: impl FnOnce() -> Slot) -> &mut Slot {
        let position = self.position(key).unwrap_or_else(|| {
            if self.entries.is_empty() {
                self.prints.reserve(USUAL);
                self.entries.reserve(USUAL);
            }
            self.prints.push(fingerprint(key));
            self.entries.push((key, unset()));
            self.entries.len() - 1
        });
        &mut self.entries[position].1
    }

    pub fn remove(&mut self, key: Key) {
        if let Some(position) = self.position(key) {
            self.prints.swap_remove(position);
            self.entries.swap_remove(position);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
    }
}

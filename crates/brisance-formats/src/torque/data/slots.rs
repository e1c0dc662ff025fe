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
pub struct Slots(Vec<(Key, Slot)>);

impl Slots {
    /// Sorting by the length of the name first spares most comparisons of text.
    fn position(&self, (name, index): Key) -> Result<usize, usize> {
        let rank = (name.len(), index);
        let first = self.0.partition_point(|&((name, index), _)| (name.len(), index) < rank);
        let mut alike = self.0[first..].iter().take_while(|&&((name, index), _)| (name.len(), index) == rank);
        alike.position(|(key, _)| key.0 == name).map(|offset| first + offset).ok_or(first)
    }

    pub fn get(&self, key: Key) -> Option<&Slot> {
        self.position(key).ok().map(|position| &self.0[position].1)
    }

    pub fn get_or_insert_with(&mut self, key: Key, unset: impl FnOnce() -> Slot) -> &mut Slot {
        let position = self.position(key).unwrap_or_else(|position| {
            self.0.insert(position, (key, unset()));
            position
        });
        &mut self.0[position].1
    }

    pub fn remove(&mut self, key: Key) {
        if let Ok(position) = self.position(key) {
            self.0.remove(position);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }
}

//! The rows of instances' parameters and controls.

use super::{Instances, Options};
use crate::compile::ROOT;
use crate::compile::program::Programs;
use crate::language::Row;
use crate::overrides::{OverrideRow, tint_row};
use crate::{ALL_LAYERS, Controls, Override};

impl Programs {
    /// The pools that a name means.
    pub(crate) fn layers(&self, name: &str) -> impl Iterator<Item = usize> {
        let is_meant = move |&pool: &usize| {
            *self.pools[pool].name == *name || (name == ALL_LAYERS && self.pools[pool].is_visible)
        };
        (ROOT + 1..self.pools.len()).filter(is_meant)
    }

    pub(super) fn row_count(&self) -> usize {
        let rows = self.control_rows();
        match self.variant.controls {
            Controls { overrides: true, .. } => rows.of(self.pools.len(), 0).index(),
            Controls { tint, .. } => rows.tint().index() + usize::from(tint),
        }
    }
}

impl Instances {
    pub fn give_param(&mut self, slot: usize, index: usize, value: [f32; 4]) {
        *self.row(Row::Param(index), slot) = value.map(f32::to_bits);
        self.options[slot].given_params |= Options::param_bit(index);
    }

    /// Like [`Instances::steer`], it does nothing if the kernels have no rows for it.
    pub fn tint(&mut self, programs: &Programs, slot: usize, tint: [u32; 4]) {
        if let Some(row) = self.rows.get_mut(programs.control_rows().tint().index()) {
            row[slot] = tint;
        }
    }

    pub fn steer(&mut self, programs: &Programs, slot: usize, layer: &str, with: &Override) {
        let values = with.rows(&programs.variant.space, self.slots[slot].scale);
        for pool in programs.layers(layer).filter(|_| programs.variant.controls.overrides) {
            for (row, values) in values.iter().enumerate() {
                *self.row(programs.control_rows().of(pool, row), slot) = values.map(f32::to_bits);
            }
        }
    }

    /// Adds the rows that another variant of the same effect reads, with values that change nothing.
    pub(super) fn fit_rows(&mut self, programs: &Programs) {
        let tint = programs.control_rows().tint().index();
        let neutral = |row| vec![if row == tint { tint_row([1.0; 4]) } else { [0; 4] }; self.slots.len()];
        self.rows.extend((self.rows.len()..programs.row_count()).map(neutral));
    }

    /// With the rows of another effect. What the host has set is kept wherever a name is.
    pub(super) fn carried_over(mut self, old: &Programs, new: &Programs) -> Self {
        let first = Row::Param(0).index();
        let mut old_rows = self.rows.split_off(first);
        let mut take = |row: Row| old_rows.get_mut(row.index() - first).map(std::mem::take);
        self.fit_rows(new);
        let given: Vec<_> =
            self.options.iter_mut().map(|options| std::mem::take(&mut options.given_params)).collect();
        for (index, (name, default)) in new.params.iter().enumerate() {
            self.rows[Row::Param(index).index()].fill(default.map(f32::to_bits));
            let Some(before) = old.params.get_index_of(name) else { continue };
            for (slot, value) in take(Row::Param(before)).into_iter().flatten().enumerate() {
                if given[slot] & Options::param_bit(before) != 0 {
                    self.give_param(slot, index, value.map(f32::from_bits));
                }
            }
        }
        let (from, to) = (old.control_rows(), new.control_rows());
        let layers = (ROOT + 1..new.pools.len()).filter_map(|pool| {
            let before =
                (ROOT + 1..old.pools.len()).find(|&before| old.pools[before].name == new.pools[pool].name)?;
            Some((0..OverrideRow::COUNT).map(move |row| (from.of(before, row), to.of(pool, row))))
        });
        for (before, row) in layers.flatten().chain([(from.tint(), to.tint())]) {
            if let Some((values, row)) = take(before).zip(self.rows.get_mut(row.index())) {
                *row = values;
            }
        }
        self
    }
}

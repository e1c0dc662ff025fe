//! Which diagnostics concern which effect.

use std::collections::HashMap;
use std::ops::Range;

use brisance_formats::{Diagnostic, Entry, Loaded, Location};

/// Diagnostics, one for each place, arranged to be found by the entries that they concern.
pub(super) struct Concerns {
    files: HashMap<String, InFile>,
    /// About sources that could not be read at all, and so might have held anything.
    general: Vec<Diagnostic>,
}

#[derive(Default)]
struct InFile {
    by_position: Vec<Diagnostic>,
    /// For each of those, whether it lies in a definition that some effect is built from, or that is set aside.
    is_claimed: Vec<bool>,
    unclaimed: Vec<Diagnostic>,
}

impl InFile {
    fn within(&self, extent: &Location) -> Range<usize> {
        let before = |end| self.by_position.partition_point(|found| found.location.span().start < end);
        // One past the end too: that is where something is reported missing.
        before(extent.span().start)..before(extent.span().end + 1)
    }
}

impl Concerns {
    pub fn new(Loaded { diagnostics, entries, set_aside, .. }: &Loaded) -> Self {
        let mut files = HashMap::<_, InFile>::new();
        for diagnostic in diagnostics {
            let single = Diagnostic { repeats: Vec::new(), ..diagnostic.clone() };
            let file = files.entry(diagnostic.location.file().to_owned()).or_default();
            file.by_position.extend(
                diagnostic.locations().map(|at| Diagnostic { location: at.clone(), ..single.clone() }),
            );
        }
        for file in files.values_mut() {
            file.by_position.sort_by_key(|found| found.location.span().start);
            file.is_claimed = vec![false; file.by_position.len()];
        }
        for extent in entries.iter().flat_map(Entry::extents).chain(set_aside) {
            if let Some(file) = files.get_mut(extent.file()) {
                let claimed = file.within(extent);
                file.is_claimed[claimed].fill(true);
            }
        }
        for file in files.values_mut() {
            let unclaimed = file.by_position.iter().zip(&file.is_claimed).filter(|(_, claimed)| !**claimed);
            file.unclaimed = unclaimed.map(|(found, _)| found.clone()).collect();
        }
        let is_general = |found: &&Diagnostic| matches!(found.code, "unreadable" | "unknown-dialect");
        let mut general: Vec<_> =
            files.values().flat_map(|file| &file.unclaimed).filter(is_general).cloned().collect();
        general.sort_by(|a, b| a.message.cmp(&b.message));
        Self { files, general }
    }

    /// What lies in an entry's definitions.
    pub fn inside<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Diagnostic> {
        let within = |extent: &Location| {
            let file = self.files.get(extent.file())?;
            Some(&file.by_position[file.within(extent)])
        };
        entry.extents().filter_map(within).flatten()
    }

    /// That, and what lies in its file outside any effect.
    pub fn of(&self, entry: &Entry) -> Vec<Diagnostic> {
        let around = self.files.get(entry.definition.file()).map(|file| &file.unclaimed[..]);
        self.inside(entry).chain(around.into_iter().flatten()).chain(&self.general).cloned().collect()
    }
}

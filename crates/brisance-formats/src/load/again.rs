//! Reading a set again, for editors, without looking for its files again.

use super::{Loaded, Script, names, read_into};
use crate::{Context, Files, Options};

/// What a load found before it read anything.
#[derive(Clone)]
pub struct Inventory {
    pub(super) scripts: Vec<Script>,
    pub(super) files: Files,
}

impl Inventory {
    /// The [name](crate::File::name) and the dialect of each script of the set, with or without effects.
    pub fn scripts(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.scripts.iter().map(|script| (script.file.name(), script.dialect))
    }
}

impl std::fmt::Debug for Inventory {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.scripts()).finish()
    }
}

impl Loaded {
    /// Reads the scripts whose names are `wanted` as if they were the whole set. No folder is walked, and
    /// assets that have been decoded are shared.
    pub fn read_again(&self, options: &Options, wanted: impl Fn(&str) -> bool) -> Self {
        let Inventory { scripts, files } = &self.inventory;
        let scripts: Vec<_> = scripts.iter().filter(|script| wanted(script.file.name())).cloned().collect();
        let mut context = Context::new(files.clone(), options);
        context.assets = self.assets.decoded_so_far();
        let Context { mut entries, set_aside, assets, diagnostics, .. } =
            read_into(context, &scripts, options);
        names::sort_and_qualify(&mut entries, &scripts);
        let (found_roots, inventory) = (self.found_roots.clone(), self.inventory.clone());
        Self { entries, set_aside, assets, diagnostics: diagnostics.into_sorted(), found_roots, inventory }
    }
}

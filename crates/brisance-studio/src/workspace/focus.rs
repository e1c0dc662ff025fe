//! The effect that is being worked on.

use std::collections::HashSet;
use std::sync::Arc;

use brisance::effect::{FieldPath, Problem};
use brisance::{CompiledEffect, Diagnostic, Effect, Entry, Library, Loader, Location};

use super::Target;

/// A version of an effect that plays.
#[derive(Clone)]
pub struct Playable {
    /// Where it and its assets are.
    pub library: Arc<Library>,
    /// What that library calls it.
    pub name: String,
    /// The effect.
    pub effect: Effect,
    /// The same, compiled.
    pub compiled: CompiledEffect,
    /// Assets of the same name are the same for as long as this is.
    pub generation: u64,
    errors: usize,
}

/// The selected effect, as the documents have it now.
pub struct Focus {
    /// Its set's place in the workspace.
    pub set: usize,
    /// The effect.
    pub target: Target,
    /// The name of its dialect.
    pub dialect: &'static str,
    /// The scripts that it is built from, its own first.
    pub files: Vec<String>,
    /// What is wrong with it.
    pub diagnostics: Vec<Diagnostic>,
    /// Its last good version.
    pub playable: Option<Arc<Playable>>,
    /// Whether that version is what the documents say now.
    pub is_current: bool,
    pub(super) library: Arc<Library>,
    pub(super) epoch: u64,
    /// How many effects its script had when it was last found.
    siblings: usize,
    /// Whether its own scripts, read alone, give just what the whole set does.
    stands_alone: bool,
}

impl Focus {
    /// `library` has read the whole set.
    pub(super) fn new(set: usize, target: Target, library: Arc<Library>) -> Self {
        let dialect = library.scripts().find(|(file, _)| *file == target.file).map_or("", |script| script.1);
        let (files, diagnostics) = (vec![target.file.clone()], Vec::new());
        Self {
            set,
            target,
            dialect,
            files,
            diagnostics,
            playable: None,
            is_current: false,
            library,
            epoch: 0,
            siblings: 0,
            stands_alone: false,
        }
    }

    /// Its entry, unless its definition is gone.
    pub fn entry(&self) -> Option<&Entry> {
        self.find(&self.library).map(|(entry, ..)| entry)
    }

    /// Where a layer is written, as nearly as its reader can tell.
    pub fn place_of(&self, layer: &str) -> Option<Location> {
        let at = Problem { path: FieldPath::layer(layer), message: String::new(), help: None, span: None };
        Some(self.entry()?.diagnose(&at).location)
    }

    /// The dialect of one of its scripts. A native effect may be built from any.
    pub fn dialect_of(&self, file: &str) -> &'static str {
        self.library.scripts().find(|(name, _)| *name == file).map_or(self.dialect, |(_, dialect)| dialect)
    }

    /// What the readers found wrong with a script, and all that is wrong with this effect there.
    pub fn diagnostics_in<'a>(&'a self, file: &'a str) -> impl Iterator<Item = &'a Diagnostic> {
        let is_new =
            |found: &&Diagnostic| !self.diagnostics.iter().any(|known| known.location == found.location);
        let others =
            self.library.reader_diagnostics().iter().filter(move |found| found.location.file() == file);
        self.diagnostics
            .iter()
            .filter(move |found| found.location.file() == file)
            .chain(others.filter(is_new))
    }

    /// The entry, its place in its script, and how many that has. One that is being renamed keeps its place.
    fn find<'a>(&self, library: &'a Library) -> Option<(&'a Entry, usize, usize)> {
        let Target { file, name, index } = &self.target;
        let entries: Vec<_> =
            library.entries().iter().filter(|entry| entry.definition.file() == file).collect();
        let named = (0..entries.len()).filter(|&at| entries[at].written_name == *name);
        let is_in_place = entries.len() == self.siblings || name.is_empty();
        let at = named.min_by_key(|at| at.abs_diff(*index)).or(is_in_place.then_some(*index))?;
        Some((entries.get(at)?, at, entries.len()))
    }

    /// Reads no more of the set than this effect needs.
    pub(super) fn read_again(&self, loader: &Loader) -> Library {
        loader
            .read_again(&self.library, |file| !self.stands_alone || self.files.iter().any(|own| own == file))
    }

    /// Finds out whether edits can leave the rest of the set unread. The library must have read all of it.
    pub(super) fn try_alone(&mut self, loader: &Loader) {
        self.stands_alone = true;
        let alone = self.read_again(loader);
        let effect = |library| self.find(library).map(|(entry, ..)| &entry.effect);
        self.stands_alone = effect(&alone) == effect(&self.library);
    }

    /// Takes the effect from a newer library. A version with more errors than the last good one is not played.
    pub(super) fn follow(&mut self, library: Arc<Library>, epoch: u64, generation: u64) {
        (self.library, self.epoch, self.is_current) = (library.clone(), epoch, false);
        let Some((entry, index, siblings)) = self.find(&library) else {
            let found = library.reader_diagnostics().iter();
            self.diagnostics =
                found.filter(|found| found.location.file() == self.target.file).cloned().collect();
            return;
        };
        (self.target.name, self.target.index, self.siblings) = (entry.written_name.clone(), index, siblings);
        self.diagnostics = library.diagnostics_of([entry]);
        // A script stays among them while a slip in it hides what the effect took from it.
        let mut seen: HashSet<_> = self.files.iter().cloned().collect();
        self.files
            .extend(entry.extents().map(|at| at.file().to_owned()).filter(|file| seen.insert(file.clone())));

        let errors = self.diagnostics.iter().filter(|found| found.is_error()).count();
        if let (Some(effect), Ok(compiled)) = (&entry.effect, library.compiled(&entry.name))
            && self.playable.as_ref().is_none_or(|good| errors <= good.errors)
        {
            let (name, effect, compiled) = (entry.name.clone(), effect.clone(), compiled.clone());
            self.playable = Some(Arc::new(Playable { library, name, effect, compiled, generation, errors }));
            self.is_current = true;
        }
    }
}

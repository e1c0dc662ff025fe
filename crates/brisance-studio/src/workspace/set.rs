//! Sources that were opened together, and the list of their effects.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use brisance::{Library, Source};

use crate::job::Job;

/// An effect, named so that it can be found again after its file has changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// The name of its script.
    pub file: String,
    /// Its name as written. It is empty for a script that is too broken to have effects.
    pub name: String,
    /// Its place among the script's effects.
    pub index: usize,
}

/// A line of the list of effects.
#[derive(Clone, Debug)]
pub struct Listed {
    /// The effect.
    pub target: Target,
    /// The dialect's word for it.
    pub kind: &'static str,
    /// Whether errors keep it from playing.
    pub is_broken: bool,
}

/// Sources that were opened together.
pub struct Set {
    /// What the list calls it.
    pub title: String,
    /// Its effects, and then its scripts that have nothing but errors.
    pub listed: Vec<Listed>,
    pub(super) sources: Vec<Source>,
    pub(super) library: Arc<Library>,
    /// The workspace's epoch when the library was read.
    pub(super) epoch: u64,
    /// Changes whenever assets have been read afresh.
    pub(super) generation: u64,
    /// Whether files have changed on disk since.
    pub(super) needs_walk: bool,
    /// Gives a library and its epoch, and whether it was walked.
    pub(super) job: Option<Job<(Library, u64, bool)>>,
}

/// The last part of a script's name.
pub fn short_name(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file)
}

impl Set {
    pub(super) fn new(title: String, sources: Vec<Source>, library: Library, epoch: u64) -> Self {
        let (listed, library) = (list(&library), Arc::new(library));
        Self { title, listed, sources, library, epoch, generation: epoch, needs_walk: false, job: None }
    }

    pub(super) fn adopt(&mut self, library: Library, epoch: u64) {
        (self.listed, self.library, self.epoch) = (list(&library), Arc::new(library), epoch);
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().filter_map(|source| match source {
            Source::Path(path) => Some(path.as_path()),
            _ => None,
        })
    }

    /// Whether a script is one of its own, or one that its effects are built from.
    pub(super) fn uses(&self, file: &str) -> bool {
        self.library.scripts().any(|(name, _)| name == file)
            || self.library.entries().iter().flat_map(|entry| &entry.uses).any(|used| used.file() == file)
    }
}

fn list(library: &Library) -> Vec<Listed> {
    let mut counts = HashMap::<&str, usize>::new();
    let mut listed = Vec::new();
    for entry in library.entries() {
        let (file, name) = (entry.definition.file(), entry.written_name.clone());
        let index = *counts.entry(file).and_modify(|index| *index += 1).or_default();
        let target = Target { file: file.into(), name, index };
        listed.push(Listed { target, kind: entry.kind, is_broken: entry.effect.is_none() });
    }
    let errors = library.reader_diagnostics().iter().filter(|found| found.is_error());
    let faulty: HashSet<_> = errors.map(|error| error.location.file()).collect();
    for (file, _) in library.scripts().filter(|(file, _)| faulty.contains(file) && !counts.contains_key(file))
    {
        let target = Target { file: file.into(), ..Target::default() };
        listed.push(Listed { target, kind: "script", is_broken: true });
    }
    listed
}

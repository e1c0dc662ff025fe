//! Opening sources, at once or on another thread.

use std::path::Path;

use brisance::{Diagnostic, Library, Loader, Source};

use super::{NEW_FOLDER, Set, Workspace, short_name};
use crate::job::Job;
use crate::native::NEW_EFFECT;

/// Why some sources were not opened: they hold no effect, and no script to mend.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.first().map_or("no effect was found", |first| first.message.as_str()))]
pub struct NothingToOpen(pub Vec<Diagnostic>);

/// Sources that are being read.
pub(super) struct Opening {
    title: String,
    sources: Vec<Source>,
    /// Of the documents that they are read with.
    epoch: u64,
    job: Option<Job<Library>>,
}

impl Workspace {
    /// Opens files, folders, packs and built-in effects as one set, and selects its first effect.
    pub fn open(
        &mut self,
        sources: impl IntoIterator<Item = impl Into<Source>>,
    ) -> Result<(), NothingToOpen> {
        let Some((opening, loader)) = self.select_or_plan(sources) else { return Ok(()) };
        self.add_set(opening, loader.load_anyway())
    }

    /// The same without waiting, in place of any earlier attempt. [`Workspace::finish_opening`] takes up the result.
    pub fn start_opening(&mut self, sources: impl IntoIterator<Item = impl Into<Source>>) {
        self.opening = self.select_or_plan(sources).map(|(opening, loader)| Opening {
            job: Some(Job::start(&self.wake, move || loader.load_anyway())),
            ..opening
        });
    }

    /// The names of the sources that are being read.
    pub fn opening(&self) -> Option<&str> {
        self.opening.as_ref().map(|opening| opening.title.as_str())
    }

    /// Leaves them unopened.
    pub fn cancel_opening(&mut self) {
        self.opening = None;
    }

    /// Opens them, if they have been read by now.
    pub fn finish_opening(&mut self) -> Result<(), NothingToOpen> {
        let library = self.opening.as_mut().and_then(|opening| Job::finish(&mut opening.job));
        match self.opening.take_if(|opening| opening.job.is_none()) {
            Some(opening) => self.add_set(opening, library.ok_or(NothingToOpen(Vec::new()))?),
            None => Ok(()),
        }
    }

    /// Selects sources that are open already. For others, returns how to read them.
    fn select_or_plan(
        &mut self,
        sources: impl IntoIterator<Item = impl Into<Source>>,
    ) -> Option<(Opening, Loader)> {
        let mut sources: Vec<Source> = sources.into_iter().map(Into::into).collect();
        for source in &mut sources {
            // So that a script has one name, however it is reached.
            if let Source::Path(path) = source {
                *path = path.canonicalize().unwrap_or(path.clone());
            }
        }
        let names: Vec<_> = sources.iter().map(name_of).collect();
        let known = self.sets.iter().enumerate().find_map(|(index, set)| {
            let is_same = set.sources.iter().map(name_of).eq(names.iter().cloned());
            let mut targets = set.listed.iter().map(|listed| &listed.target);
            Some((index, targets.find(|target| is_same || names == [target.file.as_str()])?.clone()))
        });
        if let Some((set, target)) = known {
            self.select(set, target);
            return None;
        }
        self.note_edits();
        self.epoch += 1;
        let title = names.iter().map(|name| short_name(name)).collect::<Vec<_>>().join(", ");
        let loader = self.loader().sources(sources.clone());
        Some((Opening { title, sources, epoch: self.epoch, job: None }, loader))
    }

    fn add_set(
        &mut self,
        Opening { title, sources, epoch, .. }: Opening,
        library: Library,
    ) -> Result<(), NothingToOpen> {
        let set = Set::new(title, sources, library, epoch);
        let first = set.listed.iter().min_by_key(|listed| listed.is_broken).map(|first| first.target.clone());
        let first = first.ok_or_else(|| NothingToOpen(set.library.reader_diagnostics().to_vec()))?;
        self.sets.push(set);
        self.select(self.sets.len() - 1, first);
        Ok(())
    }

    /// Opens a new native effect, which has no file yet.
    pub fn open_new(&mut self) -> Result<(), NothingToOpen> {
        self.epoch += 1;
        self.open([Source::memory(format!("{NEW_FOLDER}/{}/untitled.fx.toml", self.epoch), NEW_EFFECT)])
    }

    /// Opens a file that has just been written: in the open folder that holds it, if there is one.
    pub fn open_written(&mut self, path: &Path) -> Result<(), NothingToOpen> {
        self.look_outside();
        self.note_edits();
        let (loader, epoch, path) = (self.loader(), self.epoch, path.canonicalize().unwrap_or(path.into()));
        for set in self.sets.iter_mut().filter(|set| set.paths().any(|source| path.starts_with(source))) {
            set.adopt(loader.clone().sources(set.sources.clone()).load_anyway(), epoch);
            set.generation = epoch;
        }
        self.open([path])
    }
}

/// What diagnostics call a source.
pub(super) fn name_of(source: &Source) -> String {
    match source {
        Source::Path(path) => path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        Source::Memory { name, .. } => name.clone(),
        Source::Host { path, .. } => path.clone(),
    }
}

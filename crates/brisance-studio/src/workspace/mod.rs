//! All that is open: sets of effects, documents, and the effect that is being worked on.
//!
//! An edit reads only the scripts of the selected effect again, at once. Whole sets follow on other
//! threads when the edits pause, and have the last word.

mod focus;
mod opening;
mod set;
mod upkeep;
mod watch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use brisance::{Builtin, Loader, Location, Source};

use crate::document::{Document, Home};
use crate::job::Wake;
pub use focus::{Focus, Playable};
pub use opening::NothingToOpen;
use opening::{Opening, name_of};
pub use set::{Listed, Set, Target, short_name};
use watch::Watch;

/// How the name of a new effect's script begins, until it has a file.
pub const NEW_FOLDER: &str = "<new>";

/// All that is open.
pub struct Workspace {
    /// Has the options, and no sources.
    options: Loader,
    /// The first holds the built-in effects.
    sets: Vec<Set>,
    /// By the name that diagnostics have for each.
    documents: BTreeMap<String, Document>,
    focus: Option<Focus>,
    /// Grows whenever what a reader would see may have changed.
    epoch: u64,
    /// The sum of the documents' revisions at that epoch.
    revisions: u64,
    /// Grows whenever another effect is selected.
    selections: u64,
    opening: Option<Opening>,
    wake: Wake,
    watch: Option<Watch>,
}

impl Workspace {
    /// One with the built-in effects. The loader has the options for all that is opened, and no sources.
    pub fn new(options: Loader) -> Self {
        let sources: Vec<_> = Builtin::ALL.iter().map(Builtin::source).collect();
        let library = brisance::Library::builtin();
        Self {
            options,
            sets: vec![Set::new("Built in".into(), sources, library, 0)],
            documents: BTreeMap::new(),
            focus: None,
            epoch: 1,
            revisions: 0,
            selections: 0,
            opening: None,
            wake: Arc::new(|| ()),
            watch: None,
        }
    }

    /// The built-in effects, and then what has been opened.
    pub fn sets(&self) -> &[Set] {
        &self.sets
    }

    /// The selected effect.
    pub fn focus(&self) -> Option<&Focus> {
        self.focus.as_ref()
    }

    /// A number that changes when another effect is selected.
    pub fn selections(&self) -> u64 {
        self.selections
    }

    /// The document of a script, if an effect of it has been selected.
    pub fn document(&self, file: &str) -> Option<&Document> {
        self.documents.get(file)
    }

    /// The same, to edit, with the selected effect. [`Workspace::refresh`] takes up the edits.
    pub fn edit(&mut self, file: &str) -> Option<(&mut Document, &Focus)> {
        self.documents.get_mut(file).zip(self.focus.as_ref())
    }

    /// Every document, with its script's name.
    pub fn documents_mut(&mut self) -> impl Iterator<Item = (&str, &mut Document)> {
        self.documents.iter_mut().map(|(file, document)| (file.as_str(), document))
    }

    /// The scripts whose edits would be lost by closing a set, or by closing everything.
    pub fn unsaved(&self, closing: Option<usize>) -> Vec<String> {
        let modified = self.documents.iter().filter(|(_, document)| document.is_modified());
        modified
            .map(|(file, _)| file.clone())
            .filter(|file| closing.is_none_or(|set| self.is_only_in(set, file)))
            .collect()
    }

    fn is_only_in(&self, set: usize, file: &str) -> bool {
        self.sets.iter().enumerate().all(|(index, other)| index == set || !other.uses(file))
    }

    /// The options, with the documents in place of their files.
    fn loader(&self) -> Loader {
        let unsaved =
            |loader: Loader, (file, document): (&String, &Document)| loader.unsaved(file, document.bytes());
        self.documents.iter().fold(self.options.clone(), unsaved)
    }

    /// Closes a set other than the built-in one, and drops the documents that only it uses.
    pub fn close(&mut self, set: usize) {
        if set == 0 || set >= self.sets.len() {
            return;
        }
        let mut documents = std::mem::take(&mut self.documents);
        documents.retain(|file, _| !self.is_only_in(set, file));
        (self.documents, self.epoch) = (documents, self.epoch + 1);
        self.sets.remove(set);
        match &mut self.focus {
            Some(focus) if focus.set != set => focus.set -= usize::from(focus.set > set),
            _ => self.select_any(),
        }
    }

    /// Selects the first effect of the set that was opened last.
    pub fn select_any(&mut self) {
        self.focus = None;
        if let Some(set) = self.sets.iter().rposition(|set| !set.listed.is_empty()) {
            self.select(set, self.sets[set].listed[0].target.clone());
        }
    }

    /// Selects an effect of the set that was opened last, by any name that a library knows it by.
    pub fn select_named(&mut self, name: &str) -> Result<(), brisance::Error> {
        let index = self.sets.len() - 1;
        let (set, library) = (&self.sets[index], &self.sets[index].library);
        let at = library.entries().element_offset(library.entry(name)?).unwrap_or(0);
        self.select(index, set.listed[at].target.clone());
        Ok(())
    }

    /// Makes an effect the one that is worked on.
    pub fn select(&mut self, index: usize, target: Target) {
        self.note_edits();
        let (loader, epoch) = (self.loader(), self.epoch);
        let Some(set) = self.sets.get_mut(index) else { return };
        if set.epoch != epoch {
            set.adopt(loader.read_again(&set.library, |_| true), epoch);
        }
        let mut focus = Focus::new(index, target, set.library.clone());
        focus.follow(set.library.clone(), epoch, set.generation);
        focus.try_alone(&loader);
        self.focus = Some(focus);
        self.selections += 1;
        self.open_documents();
    }

    /// Gives each script of the selected effect a document, and watches them and its assets.
    fn open_documents(&mut self) {
        let Some(focus) = &self.focus else { return };
        let places = || {
            let extents = focus.entry().into_iter().flat_map(|entry| entry.extents());
            extents.chain(focus.diagnostics.iter().map(|found| &found.location))
        };
        for file in &focus.files {
            let read = places().find(|at| at.file() == file).map(Location::text);
            let in_memory = || Some(Document::new(read?.as_str().into()));
            if !self.documents.contains_key(file)
                && let Some(document) =
                    Home::of(file).map_or_else(in_memory, |home| Document::open(home).ok())
            {
                self.documents.insert(file.clone(), document);
            }
        }
        self.watch_files();
    }

    /// Saves a document as another file, and opens that. Its former file stays as it was last saved.
    pub fn save_as(&mut self, file: &str, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let name = |path: &Path| Some(name_of(&path.canonicalize().ok()?.into()));
        let there = name(path).filter(|name| name != file).and_then(|name| self.documents.get(&name));
        if there.is_some_and(Document::is_modified) {
            return Err("that file is open, and has unsaved changes".into());
        }
        let Some(document) = self.documents.get_mut(file) else { return Ok(()) };
        document.save_as(Home::Disk(std::path::absolute(path)?))?;
        let Some(name) = name(path).filter(|name| name != file) else { return Ok(()) };
        let was = self.focus.as_ref().map(|focus| focus.target.clone()).filter(|target| target.file == file);
        let moved = self.documents.remove(file);
        self.documents.extend(moved.map(|document| (name.clone(), document)));
        self.epoch += 1;
        self.open_written(&PathBuf::from(&name))?;
        let is_new = |set: &Set| matches!(&set.sources[..], [Source::Memory { name, .. }] if name == file);
        if let Some(new) = self.sets.iter().position(is_new) {
            self.close(new);
        }
        if let Some((target, set)) = was.zip(self.focus.as_ref().map(|focus| focus.set)) {
            self.select(set, Target { file: name, ..target });
        }
        Ok(())
    }
}

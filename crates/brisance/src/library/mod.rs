//! A set of loaded effects, with their textures and diagnostics.

mod builtin;
mod compiling;
mod concerns;
mod error;
mod loader;

mod reload;
mod stamps;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use brisance_effect::{Audio, Effect, Image, Model, nearest_name};
use brisance_formats::{Assets, Diagnostic, Diagnostics, EXPLOSION_SOUND, Entry, Loaded, Source};
use brisance_sim::CompiledEffect;

pub use builtin::{Builtin, builtin_source};
use compiling::{Build, Spent};
use concerns::Concerns;
pub use error::Error;
pub use loader::Loader;

pub use reload::Reload;
use stamps::Stamps;

/// Effects by name, and the textures, models and sounds that they use.
///
/// Effects are compiled, and images decoded, when first wanted. A fault in one effect leaves the others
/// playable: it is the error of [`Library::get`], and one of the [`Library::diagnostics`].
pub struct Library {
    loaded: Loaded,
    by_name: HashMap<String, usize>,
    builds: Vec<Build>,
    concerns: OnceLock<Concerns>,
    spent: Spent,
    loader: Loader,
    stamps: Stamps,
    /// After a reload: the messages of the first load's errors, which do not make a changed effect count as broken.
    first_errors: Option<HashSet<String>>,
}

impl Library {
    /// Loads a file, a folder or a zip archive with the default options.
    ///
    /// # Errors
    /// If errors leave no effect at all, as when the path does not exist.
    pub fn load(source: impl Into<Source>) -> Result<Self, Error> {
        Self::loader().source(source).load()
    }

    /// Starts a load of several sources, or with other options.
    pub fn loader() -> Loader {
        Loader::default()
    }

    /// The effects that come with Brisance, such as `explosion`.
    pub fn builtin() -> Self {
        Self::loader().sources(builtin::sources()).load_anyway()
    }

    fn new(loaded: Loaded, loader: Loader) -> Self {
        let mut stamps = Stamps::default();
        stamps.watch(loader.paths(), &loaded);
        let by_name =
            loaded.entries.iter().enumerate().map(|(index, entry)| (entry.name.clone(), index)).collect();
        let builds = vec![Build::default(); loaded.entries.len()];
        Self {
            loaded,
            by_name,
            builds,
            concerns: OnceLock::new(),
            spent: Spent::default(),
            loader,
            stamps,
            first_errors: None,
        }
    }

    /// Every effect that was found, including those with errors, file by file.
    pub fn entries(&self) -> &[Entry] {
        &self.loaded.entries
    }

    /// Where an effect came from. `FILE:NAME` or `FILE:LINE:NAME` tells namesakes apart, with any tail of the file's path.
    ///
    /// # Errors
    /// If no effect has that name, or several have.
    pub fn entry(&self, name: &str) -> Result<&Entry, Error> {
        self.index_of(name).map(|index| &self.entries()[index])
    }

    /// An effect that is ready for [`World::add`](crate::World::add).
    ///
    /// # Errors
    /// Like [`Library::entry`], or if the effect has errors that keep it from playing.
    pub fn get(&self, name: &str) -> Result<&Effect, Error> {
        self.playable(self.index_of(name)?).map(|(effect, _)| effect)
    }

    /// Like [`Library::get`], for [`World::add_compiled`](crate::World::add_compiled), which has no work to do.
    ///
    /// # Errors
    /// Those of [`Library::get`].
    pub fn compiled(&self, name: &str) -> Result<&CompiledEffect, Error> {
        self.playable(self.index_of(name)?).map(|(_, compiled)| compiled)
    }

    /// Whether one of this library's entries is free of errors that keep it from playing.
    pub fn is_playable(&self, entry: &Entry) -> bool {
        let found = self.by_name.get(&entry.name).zip(entry.effect.as_ref());
        found.is_some_and(|(&index, effect)| self.faults(index, effect).is_empty())
    }

    /// The pixels of a texture, by the name that an effect has for it. A damaged file gives a stand-in.
    pub fn texture(&self, name: &str) -> Option<Arc<Image>> {
        match self.assets().image(name) {
            Some(Ok(bitmap)) => Some(bitmap.image.clone()),
            Some(Err(_)) => crate::textures::builtin(self.assets().stand_in_for(name)),
            None => crate::textures::builtin(name),
        }
    }

    /// A model, by the name that an effect has for it. Its textures are this library's too.
    pub fn model(&self, name: &str) -> Option<Arc<Model>> {
        self.assets().model(name).map(|(file, _)| file.model.clone()).or_else(|| crate::models::builtin(name))
    }

    /// The samples of a sound, by the name that an effect has for it. A damaged file gives a stand-in.
    pub fn sound(&self, name: &str) -> Option<Arc<Audio>> {
        match self.assets().sound(name) {
            Some((Ok(recording), _)) => Some(recording.audio.clone()),
            Some((Err(_), _)) => crate::sounds::builtin(EXPLOSION_SOUND),
            None => crate::sounds::builtin(name),
        }
    }

    /// The files that the effects use.
    pub fn assets(&self) -> &Assets {
        &self.loaded.assets
    }

    /// The name and the dialect of each script of the set, with or without effects.
    pub fn scripts(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.loaded.inventory.scripts()
    }

    /// The folders that were chosen as the roots of lone files.
    pub fn found_roots(&self) -> &[PathBuf] {
        &self.loaded.found_roots
    }

    /// What the readers found wrong. Unlike [`Library::diagnostics`], this takes no work.
    pub fn reader_diagnostics(&self) -> &[Diagnostic] {
        &self.loaded.diagnostics
    }

    /// Everything that is wrong, by file and position. This checks every effect and decodes every texture.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = Diagnostics::default();
        all.extend(self.loaded.diagnostics.iter().cloned());
        all.extend(self.entries().iter().flat_map(|entry| self.check(entry)));
        all.into_sorted()
    }

    /// Like [`Library::diagnostics`], but only what concerns some of this library's entries.
    pub fn diagnostics_of<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Diagnostic> {
        let concerns = self.concerns.get_or_init(|| Concerns::new(&self.loaded));
        let mut all = Diagnostics::default();
        for entry in entries {
            all.extend(concerns.of(entry).into_iter().chain(self.check(entry)));
        }
        all.into_sorted()
    }

    /// The first few diagnostics within an entry's own definitions, and whether there are more.
    #[cfg(feature = "render")]
    pub(crate) fn first_diagnostics_in(&self, entry: &Entry, most: usize) -> (Vec<Diagnostic>, bool) {
        let concerns = self.concerns.get_or_init(|| Concerns::new(&self.loaded));
        let mut found = self.check(entry).into_iter().chain(concerns.inside(entry).cloned());
        let mut first = Diagnostics::default();
        first.extend(found.by_ref().take(most));
        (first.into_sorted(), found.next().is_some())
    }

    /// Checks one of this library's entries and decodes its assets. Returns what only that can reveal.
    pub fn check(&self, entry: &Entry) -> Vec<Diagnostic> {
        let (Some(&index), Some(effect)) = (self.by_name.get(&entry.name), &entry.effect) else {
            return Vec::new();
        };
        let mut found = self.faults(index, effect).to_vec();
        effect.clone().visit_textures(|name| found.extend(self.assets().check(name, entry)));
        found.extend(self.assets().check_props(effect, entry));
        found.extend(self.assets().check_animations(effect, entry));
        found
    }

    fn faults(&self, index: usize, effect: &Effect) -> &[Diagnostic] {
        self.builds[index].faults(&self.entries()[index], effect, &self.spent)
    }

    fn playable(&self, index: usize) -> Result<(&Effect, &CompiledEffect), Error> {
        let entry = &self.entries()[index];
        let playable = entry
            .effect
            .as_ref()
            .and_then(|effect| Some((effect, self.builds[index].compiled(entry, effect, &self.spent)?)));
        playable.ok_or_else(|| {
            let errors = self.diagnostics_of([entry]).into_iter().filter(Diagnostic::is_error).collect();
            Error::Invalid { name: entry.name.clone(), errors }
        })
    }

    fn index_of(&self, name: &str) -> Result<usize, Error> {
        if let Some(&index) = self.by_name.get(name) {
            return Ok(index);
        }
        let is_meant = |entry: &Entry| match name.strip_suffix(&entry.written_name) {
            Some("") => true,
            Some(file) => file.strip_suffix(':').is_some_and(|file| {
                let at = &entry.definition;
                let places = [at.file().into(), format!("{}:{}", at.file(), at.line()), at.to_string()];
                places.iter().any(|place| Path::new(place).ends_with(file.trim_start_matches("./")))
            }),
            None => false,
        };
        let meant: Vec<_> = self.entries().iter().enumerate().filter(|(_, entry)| is_meant(entry)).collect();
        match meant[..] {
            [(index, _)] => Ok(index),
            [] => Err(Error::Unknown { name: name.into(), suggestion: self.suggest(name) }),
            _ => {
                let candidates = meant.iter().map(|(_, entry)| entry.name.clone()).collect();
                Err(Error::Ambiguous { name: name.into(), candidates })
            }
        }
    }

    fn suggest(&self, name: &str) -> Option<String> {
        let names = || self.entries().iter().map(|entry| entry.written_name.as_str());
        let lower = name.to_lowercase();
        let holding =
            || names().filter(|known| known.to_lowercase().contains(&lower)).min_by_key(|known| known.len());
        nearest_name(name, names()).or_else(holding).map(Into::into)
    }
}

#[cfg(any(feature = "gpu", feature = "render"))]
impl brisance_raster::Assets for Library {
    fn texture(&self, name: &str) -> Option<Arc<Image>> {
        self.texture(name)
    }

    fn model(&self, name: &str) -> Option<Arc<Model>> {
        self.model(name)
    }
}

impl std::fmt::Debug for Library {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Library").field(&self.entries()).finish()
    }
}

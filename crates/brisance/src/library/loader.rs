//! The builder of a library.

use std::path::{Path, PathBuf};

use brisance_formats::{Dialect, Options, Source};

use super::{Builtin, Error, Library};

/// Sources that form one set, and the options to read them with. Made by [`Library::loader`].
#[derive(Clone)]
#[must_use]
pub struct Loader {
    sources: Vec<Source>,
    options: Options,
}

impl Default for Loader {
    fn default() -> Self {
        let mut options = Options::default();
        options.builtin_textures = crate::textures::names().collect();
        options.builtin_effects =
            Builtin::ALL.iter().map(|builtin| (builtin.name, builtin.source())).collect();
        Self { sources: Vec::new(), options }
    }
}

impl Loader {
    /// Adds a file, a folder, a zip archive a [file in memory](Source::memory), or [one of the host's](Source::host).
    pub fn source(self, source: impl Into<Source>) -> Self {
        self.sources([source])
    }

    /// Adds several.
    pub fn sources(mut self, sources: impl IntoIterator<Item = impl Into<Source>>) -> Self {
        self.sources.extend(sources.into_iter().map(Into::into));
        self
    }

    /// Sets the project folder in which materials and assets are looked up. It adds no effects.
    pub fn root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.root = Some(folder.into());
        self
    }

    /// Adds a folder or an archive to look in after the root. It adds no effects.
    pub fn assets(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.assets.push(folder.into());
        self
    }

    /// Reads files in the dialect of this name, rather than telling it from their content.
    pub fn dialect(mut self, name: impl Into<String>) -> Self {
        self.options.dialect = Some(name.into());
        self
    }

    /// Gives effects this tick, in seconds, in place of their usual one.
    pub fn tick(mut self, seconds: f64) -> Self {
        self.options.tick = Some(seconds);
        self
    }

    /// Adds a reader for another dialect, or replaces the one of the same name in order to change its settings.
    pub fn reader(mut self, reader: impl Dialect + 'static) -> Self {
        self.options = self.options.with_reader(reader);
        self
    }

    /// Reads these bytes in place of the script that [locations](crate::Location::file) call `file`.
    pub fn unsaved(mut self, file: impl Into<String>, bytes: &[u8]) -> Self {
        self.options.unsaved.insert(file.into(), bytes.into());
        self
    }

    /// Reads those of a library's [scripts](Library::scripts) that are `wanted`, with this loader's options, as
    /// if they were the whole set. It is for editors: no folder is walked, and decoded assets are shared.
    pub fn read_again(&self, library: &Library, wanted: impl Fn(&str) -> bool) -> Library {
        let loader = Self { sources: library.loader.sources.clone(), options: self.options.clone() };
        Library::new(library.loaded.read_again(&self.options, wanted), loader)
    }

    /// Reads the sources.
    ///
    /// # Errors
    /// If errors leave no effect at all. Other faults are the library's [diagnostics](Library::diagnostics).
    pub fn load(&self) -> Result<Library, Error> {
        let library = self.load_anyway();
        let errors: Vec<_> =
            library.reader_diagnostics().iter().filter(|found| found.is_error()).cloned().collect();
        if library.entries().is_empty() && !errors.is_empty() {
            Err(Error::Load { errors })
        } else {
            Ok(library)
        }
    }

    /// Reads the sources into a library that may hold nothing but diagnostics.
    pub fn load_anyway(&self) -> Library {
        Library::new(brisance_formats::load(&self.sources, &self.options), self.clone())
    }

    /// The sources that are on disk.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.sources
            .iter()
            .filter_map(|source| if let Source::Path(path) = source { Some(&**path) } else { None })
    }
}

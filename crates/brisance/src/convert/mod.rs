//! Effects of any dialect to native files that play the same, with the assets that they use.
//!
//! ```no_run
//! # use brisance::{Library, convert::Conversion};
//! let library = Library::load("media/particles")?;
//! Conversion::new(&library, library.entries()).write("assets/effects")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod file_names;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use brisance_effect::{Effect, IndexMap};
use brisance_formats::{AssetKind, Entry, ReadError, limits, native};

use crate::staging::Staging;
use crate::{Library, WriteError};
pub(crate) use file_names::FileNames;

/// Some effects of a library, to be written as a native file for each of their source files.
#[derive(Debug)]
pub struct Conversion<'a> {
    library: &'a Library,
    by_file: IndexMap<&'a str, Vec<(&'a str, &'a Effect)>>,
    /// The effects that will be written.
    pub converted: Vec<&'a Entry>,
    /// The effects that are left out because they have errors.
    pub dropped: Vec<&'a Entry>,
}

/// The files of a finished conversion.
#[derive(Debug, Default)]
pub struct Written {
    /// The native files.
    pub effects: Vec<PathBuf>,
    /// The copied assets.
    pub assets: Vec<PathBuf>,
}

/// Why a conversion could not be written. The output folder is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be made.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// An asset could not be read.
    #[error("cannot read `{0}`: {1}")]
    Read(String, ReadError),
    /// One effect alone makes a file that is too large to load.
    #[error("`{0}` exceeds the limit of {mib} MiB for a native file", mib = limits::NATIVE_BYTES >> 20)]
    TooLarge(String),
    /// An output file is one of the sources.
    #[error("`{}` is a source and would be overwritten; choose another folder", .0.display())]
    WouldReplaceSource(PathBuf),
}

impl<'a> Conversion<'a> {
    /// Sorts some of a library's entries into those that can be converted and those that cannot.
    pub fn new(library: &'a Library, entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut conversion =
            Self { library, by_file: IndexMap::new(), converted: Vec::new(), dropped: Vec::new() };
        for entry in entries {
            if let Some(effect) = entry.effect.as_ref().filter(|_| library.is_playable(entry)) {
                conversion.by_file.entry(entry.definition.file()).or_default().push((&entry.name, effect));
                conversion.converted.push(entry);
            } else {
                conversion.dropped.push(entry);
            }
        }
        conversion
    }

    /// The converted effects in which a built-in asset stands in for something missing or damaged.
    pub fn with_stand_ins(&self) -> Vec<&'a Entry> {
        self.converted.iter().copied().filter(|entry| self.library.assets().has_stand_in(entry)).collect()
    }

    /// Writes the files into a folder, all or none. Native files of the same name are replaced; assets never are.
    ///
    /// # Errors
    /// If a file cannot be written, or would replace a source.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Written, Error> {
        let folder = folder.as_ref();
        let (staging, written) = (Staging::new(folder)?, Written::default());
        let (names, copies) = (FileNames::default(), HashMap::new());
        let mut writer = Writer { library: self.library, folder, staging, names, copies, written };
        for (source, effects) in &self.by_file {
            writer.native_file(source, effects)?;
        }
        let files: HashSet<_> = self.library.entries().iter().map(|entry| entry.definition.file()).collect();
        let sources: HashSet<_> =
            files.iter().filter_map(|file| Path::new(file).canonicalize().ok()).collect();
        let is_source = |path: &&PathBuf| path.canonicalize().is_ok_and(|path| sources.contains(&path));
        if let Some(source) = writer.written.effects.iter().find(is_source) {
            return Err(Error::WouldReplaceSource(source.clone()));
        }
        writer.staging.commit()?;
        Ok(writer.written)
    }
}

struct Writer<'a> {
    library: &'a Library,
    folder: &'a Path,
    staging: Staging,
    names: FileNames,
    /// What the native files call each asset.
    copies: HashMap<(AssetKind, String), String>,
    written: Written,
}

impl Writer<'_> {
    fn native_file(&mut self, source: &str, effects: &[(&str, &Effect)]) -> Result<(), Error> {
        let mut effects: Vec<_> = effects.iter().map(|&(name, effect)| (name, effect.clone())).collect();
        for (_, effect) in &mut effects {
            for kind in AssetKind::ALL {
                let mut names = Vec::new();
                kind.visit(effect, |name| names.push((kind, name.clone())));
                for asset in names {
                    if !self.copies.contains_key(&asset) {
                        let copy = self.asset(kind, &asset.1)?;
                        self.copies.insert(asset, copy);
                    }
                }
                kind.visit(effect, |name| *name = self.copies[&(kind, name.clone())].clone());
            }
        }
        self.add_effects(source, &effects)
    }

    /// Adds one file, or several if one would be too large to load.
    fn add_effects(&mut self, source: &str, effects: &[(&str, Effect)]) -> Result<(), Error> {
        let text = native::write(effects.iter().map(|(name, effect)| (*name, effect)));
        if text.len() as u64 > limits::NATIVE_BYTES {
            if let [(name, _)] = effects {
                return Err(Error::TooLarge((*name).into()));
            }
            return effects
                .chunks(effects.len().div_ceil(2))
                .try_for_each(|half| self.add_effects(source, half));
        }
        let path = self.names.claim("", source, native::EXTENSION);
        self.staging.add(&path, text.as_bytes())?;
        self.written.effects.push(self.folder.join(path));
        Ok(())
    }
}

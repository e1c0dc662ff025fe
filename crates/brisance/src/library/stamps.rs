//! What tells that a library's files on disk have changed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use brisance_formats::Loaded;

/// The time and the length of each file, and of the folder that it is in. A missing one has none.
#[derive(Default)]
pub(super) struct Stamps(HashMap<PathBuf, Option<(SystemTime, u64)>>);

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = Path::new(".").join(path).metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Stamps {
    /// Adds the sources, and all else that a load drew on.
    pub fn watch<'a>(&mut self, sources: impl Iterator<Item = &'a Path>, loaded: &Loaded) {
        sources.for_each(|path| _ = self.add(path));
        if self.0.is_empty() {
            return;
        }
        let places = loaded.entries.iter().flat_map(|entry| entry.extents());
        let places = places.chain(loaded.diagnostics.iter().map(|diagnostic| &diagnostic.location));
        let names = places.map(|place| place.file()).chain(loaded.assets.files().map(|file| file.name()));
        // Paths are slow to hash, and most names come many times.
        let mut seen = HashSet::new();
        // The parent of an archive's member may be the archive.
        for name in names.filter(|name| seen.insert(*name)) {
            for path in Path::new(name).ancestors() {
                if !self.add(path) || path.is_dir() {
                    break;
                }
            }
        }
    }

    /// Returns whether the path is new.
    fn add(&mut self, path: &Path) -> bool {
        !self.0.contains_key(path) && self.0.insert(path.into(), stamp(path)).is_none()
    }

    pub fn renew(&mut self) {
        self.0.iter_mut().for_each(|(path, known)| *known = stamp(path));
    }

    pub fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, known)| stamp(path) != *known)
    }

    /// Whether a file that was on disk is gone.
    pub fn has_lost(&self, name: &str) -> bool {
        self.0.get(Path::new(name)).is_some_and(|known| known.is_some() && stamp(Path::new(name)).is_none())
    }
}

//! The files that scripts may name, wherever they are stored.
//!
//! Lookups ignore letter case and read `\` as `/`, as on the systems that most effects were written on.

mod archive;
mod file;
mod host;
mod index;
mod volume;
mod volumes;

use std::cmp::Reverse;
use std::sync::Arc;

pub(crate) use archive::is_archive;
pub use file::{File, ReadError};
pub use host::FileLayer;
pub(crate) use index::is_too_long;
pub(crate) use volume::Volume;
use volumes::Volumes;

/// Every file under the roots and the asset folders, in that order. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Files(Arc<Volumes>);

impl Files {
    pub(crate) fn new(volumes: Vec<Arc<Volume>>) -> Self {
        Self(Arc::new(Volumes::new(volumes)))
    }

    /// Every file, root by root and sorted by path.
    pub fn all(&self) -> impl Iterator<Item = File> {
        self.0.all.iter().flat_map(Volume::files)
    }

    /// The file at a path from the top of a root or an asset folder. `from`'s own root is tried first.
    pub fn by_path(&self, path: &str, from: &File) -> Option<File> {
        let path = normalize(path)?;
        let mut others = self.0.for_path(&path).filter(|volume| !Arc::ptr_eq(volume, &from.volume));
        from.volume.get(&path).or_else(|| others.find_map(|volume| volume.get(&path)))
    }

    /// The file at a path that names a root, an asset folder or an archive on its way, as `mods/guns/a.png`
    /// names `guns.zip`. `from`'s own root is tried first.
    pub fn through_root(&self, path: &str, from: &File) -> Option<File> {
        let path = normalize(path)?;
        std::iter::once(&from.volume)
            .chain(self.0.for_titles_in(&path))
            .find_map(|volume| volume.titles().find_map(|title| volume.get(after_folder(&path, title)?)))
    }

    /// The file at a path from `from`'s folder. The path may climb, but not out of the root.
    pub fn beside(&self, path: &str, from: &File) -> Option<File> {
        from.volume.get(&normalize(&format!("{}/{path}", from.folder()))?)
    }

    /// The file with the same last part as `name`, in any folder. Of several, the one whose path ends most
    /// like `name` wins, and then the one nearest to `from`.
    pub fn by_name(&self, name: &str, from: &File) -> Option<File> {
        let written = name.replace('\\', "/");
        let likeness = |file: &File| {
            let parts = file.path().rsplit('/').zip(written.rsplit('/'));
            parts.take_while(|(found, written)| found.eq_ignore_ascii_case(written)).count()
        };
        let name = file_name(name);
        let volumes =
            Some(&from.volume).filter(|own| own.is_archive()).into_iter().chain(self.0.for_name(name));
        let near = volumes.flat_map(|volume| volume.named_near(name, from.path()));
        near.min_by_key(|file| (Reverse(likeness(file)), from.distance_to(file), file.file_name() != name))
    }

    /// Whether any file has this last part.
    #[cfg(feature = "torque")]
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.0.for_name(name).any(|volume| volume.named(name).next().is_some())
    }

    /// Every file with the same last part as `name`.
    pub fn namesakes(&self, name: &str) -> impl Iterator<Item = File> {
        self.0.all.iter().flat_map(move |volume| volume.named(file_name(name)))
    }
}

/// The last part of a path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// What follows the first folder of that name in a path.
pub(crate) fn after_folder<'a>(mut path: &'a str, name: &str) -> Option<&'a str> {
    loop {
        let (folder, rest) = path.split_once('/')?;
        if !name.is_empty() && folder.eq_ignore_ascii_case(name) {
            return Some(rest);
        }
        path = rest;
    }
}

/// A path with `/` between its parts and no `.` or `..`, unless it climbs above where it starts.
pub(crate) fn normalize(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

//! The files that scripts may name, wherever they are stored.
//!
//! Lookups ignore letter case and read `\` as `/`, as on the systems that most effects were written on.

mod file;
mod host;
mod volume;

use std::cmp::Reverse;
use std::sync::Arc;

pub use file::{File, ReadError};
pub use host::FileLayer;
pub(crate) use volume::{Volume, is_archive};

/// Every file under the roots and the asset folders, in that order. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Files(pub(crate) Arc<[Arc<Volume>]>);

impl Files {
    /// Every file, root by root and sorted by path.
    pub fn all(&self) -> impl Iterator<Item = File> {
        self.0.iter().flat_map(Volume::files)
    }

    /// The file at a path from the top of a root or an asset folder. `from`'s own root is tried first.
    pub fn by_path(&self, path: &str, from: &File) -> Option<File> {
        let path = normalize(path)?;
        std::iter::once(&from.volume).chain(self.0.iter()).find_map(|volume| volume.get(&path))
    }

    /// The file at a path that names a root, an asset folder or an archive on its way, as `mods/guns/a.png`
    /// names `guns.zip`. `from`'s own root is tried first.
    pub fn through_root(&self, path: &str, from: &File) -> Option<File> {
        let path = normalize(path)?;
        std::iter::once(&from.volume)
            .chain(self.0.iter())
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
        self.namesakes(name).min_by_key(|file| {
            (Reverse(likeness(file)), from.distance_to(file), file.file_name() != file_name(name))
        })
    }

    /// Every file with the same last part as `name`.
    pub fn namesakes(&self, name: &str) -> impl Iterator<Item = File> {
        self.0.iter().flat_map(move |volume| volume.named(file_name(name)))
    }

    /// The files with an extension (no dot, any case), nearest to `from` first.
    pub fn with_extension(&self, extension: &str, from: &File) -> Vec<File> {
        let mut files: Vec<_> = self.all().filter(|file| file.has_extension(extension)).collect();
        files.sort_by_cached_key(|file| from.distance_to(file));
        files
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

//! One file, on disk, in an archive or in memory.

use std::hash::{Hash, Hasher};
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs, io};

use super::archive::Archive;
use super::{FileLayer, Volume, file_name};
use crate::{Diagnostic, Location};

/// A file that a script may name. Clones are cheap.
#[derive(Clone)]
pub struct File {
    pub(super) volume: Arc<Volume>,
    pub(super) member: Arc<Member>,
}

pub(super) struct Member {
    pub name: String,
    pub path: String,
    pub content: Content,
}

pub(super) enum Content {
    Disk(PathBuf),
    Archived(Arc<Archive>, usize),
    Memory(Arc<[u8]>),
    /// With its path as the host spells it.
    Host(Arc<dyn FileLayer>, String),
}

/// Why a file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// Something is larger than its limit, in bytes.
    #[error("the size of {0} exceeds the limit of {mib} MiB", mib = .1 >> 20)]
    TooMuch(&'static str, u64),
    /// There are more of something than its limit.
    #[error("{0} exceed the limit of {1}")]
    TooMany(&'static str, usize),
    /// The complaint of the system or of the archive.
    #[error("{0}")]
    Failed(String),
}

impl ReadError {
    pub(crate) fn failed(error: impl fmt::Display) -> Self {
        Self::Failed(error.to_string())
    }

    /// This as an error about the file of that name.
    pub fn diagnose(&self, name: &str) -> Diagnostic {
        let code = if matches!(self, Self::Failed(_)) { "unreadable" } else { "limit" };
        Diagnostic::error(code, Location::of_file(name), format!("cannot read `{name}`: {self}"))
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::failed(error)
    }
}

impl File {
    /// Its name as the user would write it, which is unique in a load.
    pub fn name(&self) -> &str {
        &self.member.name
    }

    /// Its path from the top of its root, with `/` between the parts.
    pub fn path(&self) -> &str {
        &self.member.path
    }

    /// The last part of its path.
    pub fn file_name(&self) -> &str {
        file_name(self.path())
    }

    /// Its path without the last part; empty at the top of its root.
    pub fn folder(&self) -> &str {
        self.path().rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// Whether its name ends in a dot and `extension`, in any case.
    pub fn has_extension(&self, extension: &str) -> bool {
        let name = self.file_name().as_bytes();
        let Some(dot) = name.len().checked_sub(extension.len() + 1) else { return false };
        name[dot] == b'.' && name[dot + 1..].eq_ignore_ascii_case(extension.as_bytes())
    }

    /// Whether both lie in the same root, asset folder or archive.
    pub fn shares_root_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.volume, &other.volume)
    }

    pub(crate) fn is_under_root(&self, name: &std::path::Path) -> bool {
        self.volume.name() == name
    }

    /// A key that sorts files by how near they are: folders to climb, then folders to descend.
    pub fn distance_to(&self, other: &Self) -> (usize, usize) {
        if !self.shares_root_with(other) {
            return (usize::MAX, 0);
        }
        let [mine, theirs] = [self, other].map(|file| file.folder().split_terminator('/'));
        let common = mine.clone().zip(theirs.clone()).take_while(|(a, b)| a == b).count();
        (mine.count() - common, theirs.count() - common)
    }

    /// Its bytes, if there are at most `limit`.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, ReadError> {
        let too_much = Err(ReadError::TooMuch("the file", limit));
        if self.size().is_some_and(|size| size > limit) {
            return too_much;
        }
        let bytes = self.head(limit.saturating_add(1))?;
        if bytes.len() as u64 > limit { too_much } else { Ok(bytes) }
    }

    /// How many bytes it has, if that can be told without reading it.
    pub(crate) fn size(&self) -> Option<u64> {
        match &self.member.content {
            Content::Disk(path) => Some(path.metadata().ok()?.len()),
            Content::Archived(archive, index) => Some(archive.size(*index)),
            Content::Memory(content) => Some(content.len() as u64),
            Content::Host(..) => None,
        }
    }

    /// Its first bytes.
    pub(crate) fn head(&self, length: u64) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::new();
        match &self.member.content {
            Content::Disk(path) => {
                let file = fs::File::open(path)?;
                bytes.reserve(file.metadata()?.len().min(length) as usize);
                file.take(length).read_to_end(&mut bytes)?;
            }
            Content::Memory(content) => _ = content.take(length).read_to_end(&mut bytes)?,
            Content::Host(files, path) => {
                bytes = files.head(path, length)?;
                bytes.truncate(length.try_into().unwrap_or(usize::MAX));
            }
            Content::Archived(archive, index) => bytes = archive.expand(*index, length)?,
        }
        Ok(bytes)
    }

    /// A file that is stored inside this one, such as a model's texture.
    #[cfg(feature = "gltf")]
    pub(crate) fn embedded(&self, label: &str, bytes: &[u8]) -> Self {
        let [name, path] = [self.name(), self.path()].map(|outer| format!("{outer}#{label}"));
        let member = Arc::new(Member { name, path, content: Content::Memory(bytes.into()) });
        Self { volume: self.volume.clone(), member }
    }

    /// Whether it is stored inside a model, rather than in a root.
    pub fn is_embedded(&self) -> bool {
        self.volume.get(self.path()).is_none()
    }

    pub(crate) fn is_archived(&self) -> bool {
        self.volume.is_archive()
    }

    /// Where it is on disk, unless it is in an archive or in memory.
    pub fn disk_path(&self) -> Option<&std::path::Path> {
        match &self.member.content {
            Content::Disk(path) => Some(path),
            _ => None,
        }
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for File {}

impl Hash for File {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("File").field(&self.name()).finish()
    }
}

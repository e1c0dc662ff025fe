//! A tree of files: a folder, an archive, the host's, or some in memory.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs};

use super::archive::Archive;
use super::file::{Content, Member};
use super::index::Index;
use super::{File, FileLayer, ReadError, file_name, is_too_long, normalize};
use crate::limits;

pub(crate) struct Volume {
    /// What the user calls the top of the tree.
    name: PathBuf,
    store: Store,
    index: OnceLock<Index>,
}

enum Store {
    Folder { top: PathBuf, most_files: usize, linkable: Vec<PathBuf> },
    Archive,
    Host(Arc<dyn FileLayer>),
    Memory,
}

/// Version control's folders, and the shadows that macOS adds to archives.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

impl Volume {
    /// A folder, which is walked only when needed. Links may lead within it, or into `linkable`.
    pub fn folder(name: &Path, most_files: usize, linkable: &[PathBuf]) -> Result<Arc<Self>, ReadError> {
        let top = Path::new(".").join(name).canonicalize()?;
        let linkable =
            linkable.iter().filter_map(|path| path.canonicalize().ok()).chain([top.clone()]).collect();
        let store = Store::Folder { top, most_files, linkable };
        Ok(Arc::new(Self { name: name.components().collect(), store, index: OnceLock::new() }))
    }

    pub fn archive(name: &Path, path: &Path) -> Result<Arc<Self>, ReadError> {
        Ok(Self::zip(name, Archive::on_disk(path)?))
    }

    /// The archive that a file is.
    pub fn unpack(file: &File) -> Result<Arc<Self>, ReadError> {
        Ok(Self::zip(Path::new(file.name()), Archive::in_file(file)?))
    }

    /// The host's files, which are listed only when needed.
    pub fn host(files: Arc<dyn FileLayer>) -> Arc<Self> {
        Arc::new(Self { name: PathBuf::new(), store: Store::Host(files), index: OnceLock::new() })
    }

    /// Whether it stands for these files of the host's.
    pub fn is_of(&self, layer: &Arc<dyn FileLayer>) -> bool {
        matches!(&self.store, Store::Host(own) if Arc::ptr_eq(own, layer))
    }

    fn zip(name: &Path, archive: Archive) -> Arc<Self> {
        let archive = Arc::new(archive);
        let paths = archive.paths().filter(|(_, path)| !path.split('/').any(is_hidden));
        let members =
            paths.map(|(index, path)| member(name, path, Content::Archived(archive.clone(), index)));
        let index = Index::new(members, archive.len() > limits::FILES).into();
        Arc::new(Self { name: name.into(), store: Store::Archive, index })
    }

    pub(super) fn is_archive(&self) -> bool {
        matches!(self.store, Store::Archive)
    }

    pub fn memory<'a>(files: impl IntoIterator<Item = (&'a str, Arc<[u8]>)>) -> Arc<Self> {
        let members = files.into_iter().map(|(name, bytes)| {
            let path = normalize(name).unwrap_or_else(|| file_name(name).into());
            Member { name: name.into(), path, content: Content::Memory(bytes) }
        });
        Arc::new(Self {
            name: PathBuf::new(),
            store: Store::Memory,
            index: Index::new(members, false).into(),
        })
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// What a path may call its top: a folder's true name and a link's, or an archive's without the extension.
    pub(super) fn titles(&self) -> impl Iterator<Item = &str> {
        let titles = match &self.store {
            Store::Folder { top, .. } => [top.file_name(), self.name.file_name()],
            _ => [self.name.file_stem(), None],
        };
        titles.into_iter().filter_map(|title| title?.to_str())
    }

    /// Whether there were more files than the limit, so that some were not seen.
    pub fn is_partial(&self) -> bool {
        self.index().is_partial
    }

    /// Whether some files were not seen for the length of their paths.
    pub fn has_long_paths(&self) -> bool {
        self.index().has_long_paths
    }

    /// A file that the user named, seen from this volume if it lies within. It may be a link to anywhere.
    pub fn adopt(self: &Arc<Self>, named: &Path, absolute: &Path) -> File {
        let within = match &self.store {
            Store::Folder { top, .. } => absolute.strip_prefix(top).ok(),
            _ => None,
        };
        let content = Content::Disk(absolute.into());
        let member = match within {
            Some(path) => member(&self.name, slashed(path), content),
            None => Member { name: slashed(named), path: file_name(&slashed(named)).into(), content },
        };
        self.file(&Arc::new(member))
    }

    pub fn files(self: &Arc<Self>) -> impl Iterator<Item = File> {
        self.index().members.iter().map(|member| self.file(member))
    }

    pub(super) fn named(self: &Arc<Self>, name: &str) -> impl Iterator<Item = File> {
        self.index().named(name).iter().map(|member| self.file(member))
    }

    pub(super) fn named_near(self: &Arc<Self>, name: &str, path: &str) -> impl Iterator<Item = File> {
        self.index().named_near(name, path).iter().map(|member| self.file(member))
    }

    /// The file at a normalized path: in exactly that case if there is one.
    pub fn get(self: &Arc<Self>, path: &str) -> Option<File> {
        if is_too_long(path) {
            return None;
        }
        // Following links asks the system about every folder on the way.
        if let Some(member) = self.index.get().and_then(|index| index.exactly(path)) {
            return Some(self.file(member));
        }
        if let Store::Folder { top, .. } = &self.store
            && let Some(target) = self.follow(&top.join(path))
        {
            return Some(self.file(&Arc::new(member(&self.name, path.into(), Content::Disk(target)))));
        }
        if let Store::Host(files) = &self.store
            && self.index().members.is_empty()
        {
            let found = member(&self.name, path.into(), Content::Host(files.clone(), path.into()));
            let exists = !path.is_empty() && !path.contains([':', '\0']) && files.head(path, 1).is_ok();
            return exists.then(|| self.file(&Arc::new(found)));
        }
        let index = self.index();
        index.exactly(path).or_else(|| index.alike(path)).map(|member| self.file(member))
    }

    fn file(self: &Arc<Self>, member: &Arc<Member>) -> File {
        File { volume: self.clone(), member: member.clone() }
    }

    /// Where a path leads once links are followed, if that is an ordinary file in a permitted folder.
    fn follow(&self, path: &Path) -> Option<PathBuf> {
        let Store::Folder { linkable, .. } = &self.store else { return None };
        let permitted = |target: &PathBuf| linkable.iter().any(|folder| target.starts_with(folder));
        path.is_file().then(|| path.canonicalize().ok())?.filter(permitted)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| match &self.store {
            Store::Folder { top, most_files, .. } => self.walk(top, *most_files),
            Store::Host(files) => {
                let paths = files.list();
                let is_partial = paths.len() > limits::FILES;
                let members = paths.into_iter().take(limits::FILES).filter_map(|spelt| {
                    let path = normalize(&spelt).filter(|path| !path.split('/').any(is_hidden))?;
                    Some(member(&self.name, path, Content::Host(files.clone(), spelt)))
                });
                Index::new(members, is_partial)
            }
            _ => Index::default(),
        })
    }

    /// Breadth first, so that the limit cuts off the deepest files. Links to folders are not entered.
    fn walk(&self, top: &Path, most_files: usize) -> Index {
        let (mut members, mut folders, mut seen) = (Vec::new(), VecDeque::from([PathBuf::new()]), 0);
        while let Some(folder) = folders.pop_front() {
            for entry in fs::read_dir(top.join(&folder)).into_iter().flatten().flatten() {
                seen += 1;
                if seen > most_files {
                    return Index::new(members, true);
                }
                let path = folder.join(entry.file_name());
                let target = match entry.file_type() {
                    _ if is_hidden(&entry.file_name().to_string_lossy()) => None,
                    Ok(kind) if kind.is_file() => Some(entry.path()),
                    Ok(kind) if kind.is_dir() => {
                        folders.push_back(path);
                        continue;
                    }
                    _ => self.follow(&entry.path()),
                };
                members
                    .extend(target.map(|target| member(&self.name, slashed(&path), Content::Disk(target))));
            }
        }
        Index::new(members, false)
    }
}

fn member(volume: &Path, path: String, content: Content) -> Member {
    let volume = volume.strip_prefix(".").unwrap_or(volume);
    Member { name: slashed(&volume.join(&path)), path, content }
}

/// A path as text, written the same way on every platform.
fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl fmt::Debug for Volume {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Volume").field(&self.name).finish()
    }
}

//! A tree of files: a folder, an archive, the host's, or some in memory.

use std::collections::{HashMap, VecDeque};
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, fs};

use zip::ZipArchive;

use super::file::{Content, Member};
use super::{File, FileLayer, ReadError, file_name, normalize};
use crate::limits;

pub(crate) struct Volume {
    /// What the user calls the top of the tree.
    name: PathBuf,
    store: Store,
    index: OnceLock<Index>,
}

enum Store {
    Folder { top: PathBuf, most_files: usize, linkable: Vec<PathBuf> },
    Archive { archive: Mutex<ZipArchive<Box<dyn Stream>>>, expanded: AtomicU64 },
    Host(Arc<dyn FileLayer>),
    Memory,
}

trait Stream: Read + Seek + Send {}

impl<S: Read + Seek + Send> Stream for S {}

#[derive(Default)]
struct Index {
    members: Vec<Arc<Member>>,
    by_lower_name: HashMap<String, Vec<Arc<Member>>>,
    is_partial: bool,
}

impl Index {
    fn new(members: impl IntoIterator<Item = Member>, is_partial: bool) -> Self {
        let mut members: Vec<_> = members.into_iter().map(Arc::new).collect();
        members.sort_by(|a, b| a.path.cmp(&b.path));
        members.dedup_by(|a, b| a.path == b.path);
        let mut by_lower_name = HashMap::<_, Vec<_>>::new();
        for member in &members {
            by_lower_name.entry(file_name(&member.path).to_lowercase()).or_default().push(member.clone());
        }
        Self { members, by_lower_name, is_partial }
    }
}

/// Whether these first bytes are a zip archive's.
pub(crate) fn is_archive(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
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
        Self::zip(name, Box::new(BufReader::new(fs::File::open(path)?)))
    }

    /// The archive that a file is. The host's are held in memory.
    pub fn unpack(file: &File) -> Result<Arc<Self>, ReadError> {
        match file.disk_path() {
            Some(path) => Self::archive(Path::new(file.name()), path),
            None => {
                Self::zip(Path::new(file.name()), Box::new(Cursor::new(file.read(limits::ARCHIVE_BYTES)?)))
            }
        }
    }

    /// The host's files, which are listed only when needed.
    pub fn host(files: Arc<dyn FileLayer>) -> Arc<Self> {
        Arc::new(Self { name: PathBuf::new(), store: Store::Host(files), index: OnceLock::new() })
    }

    /// Whether it stands for these files of the host's.
    pub fn is_of(&self, layer: &Arc<dyn FileLayer>) -> bool {
        matches!(&self.store, Store::Host(own) if Arc::ptr_eq(own, layer))
    }

    fn zip(name: &Path, stream: Box<dyn Stream>) -> Result<Arc<Self>, ReadError> {
        let archive = ZipArchive::new(stream).map_err(ReadError::failed)?;
        if archive.decompressed_size().is_some_and(|size| size > limits::ARCHIVE_BYTES.into()) {
            return Err(ReadError::TooMuch("the expanded archive", limits::ARCHIVE_BYTES));
        }
        let paths = archive.file_names().enumerate().take(limits::FILES).filter_map(|(index, path)| {
            let path = normalize(&path.ok().filter(|path| !path.ends_with(['/', '\\']))?)?;
            (!path.split('/').any(is_hidden)).then(|| member(name, path, Content::Archived(index)))
        });
        let index = Index::new(paths, archive.len() > limits::FILES).into();
        let store = Store::Archive { archive: Mutex::new(archive), expanded: AtomicU64::new(0) };
        Ok(Arc::new(Self { name: name.into(), store, index }))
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
        self.index()
            .by_lower_name
            .get(&name.to_lowercase())
            .into_iter()
            .flatten()
            .map(|member| self.file(member))
    }

    /// The file at a normalized path: in exactly that case if there is one.
    pub fn get(self: &Arc<Self>, path: &str) -> Option<File> {
        // Following links asks the system about every folder on the way.
        if let Some(Index { members, .. }) = self.index.get()
            && let Ok(position) = members.binary_search_by_key(&path, |member| &member.path)
        {
            return Some(self.file(&members[position]));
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
        let lower = path.to_lowercase();
        let alike = self.named(file_name(path)).filter(|file| file.path().to_lowercase() == lower);
        alike.min_by_key(|file| file.path() != path)
    }

    pub(super) fn expand(&self, index: usize, length: u64, bytes: &mut Vec<u8>) -> Result<(), ReadError> {
        let Store::Archive { archive, expanded } = &self.store else { return Ok(()) };
        // The sizes that an archive declares may be lies.
        if expanded.load(Ordering::Relaxed) > limits::ARCHIVE_BYTES {
            return Err(ReadError::TooMuch("the expanded archive", limits::ARCHIVE_BYTES));
        }
        let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
        let result = archive.by_index(index).map_err(ReadError::failed)?.take(length).read_to_end(bytes);
        expanded.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        Ok(result.map(drop)?)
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

//! Where a document is kept, and how it is written there whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use brisance::formats::limits::SCRIPT_BYTES;
use zip::{ZipArchive, ZipWriter};

/// Where a document is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    /// A file.
    Disk(PathBuf),
    /// A member of a zip archive.
    Packed {
        /// The archive.
        archive: PathBuf,
        /// The member's name in it.
        member: String,
    },
}

impl Home {
    /// Where the script is that diagnostics call by this name, unless it is only in memory.
    pub fn of(name: &str) -> Option<Self> {
        let path = Path::new(name);
        let file = path.ancestors().find(|path| path.is_file())?;
        let member = path.strip_prefix(file).ok()?.to_str()?;
        let file = std::path::absolute(file).ok()?;
        Some(if member.is_empty() {
            Self::Disk(file)
        } else {
            Self::Packed { archive: file, member: member.into() }
        })
    }

    /// The file that holds it.
    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) | Self::Packed { archive: path, .. } => path,
        }
    }

    /// What is there now.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let (file, mut bytes) = (File::open(self.path())?, Vec::new());
        match self {
            Self::Disk(_) => file.take(SCRIPT_BYTES + 1).read_to_end(&mut bytes)?,
            Self::Packed { member, .. } => {
                let mut archive = ZipArchive::new(BufReader::new(file))?;
                let index = index_of(&archive, member)?;
                archive.by_index(index)?.take(SCRIPT_BYTES + 1).read_to_end(&mut bytes)?
            }
        };
        if bytes.len() as u64 > SCRIPT_BYTES {
            return Err(io::Error::other(format!("it exceeds the limit of {} MiB", SCRIPT_BYTES >> 20)));
        }
        Ok(bytes)
    }

    /// Replaces it in one step. An archive's other members are copied without being unpacked.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        replace(self.path(), |file| match self {
            Self::Disk(_) => file.write_all(bytes),
            Self::Packed { archive, member } => repack(archive, member, bytes, file),
        })
    }
}

/// Finds a member as the readers do, to whom `\` is `/` and `./` is nothing.
fn index_of(archive: &ZipArchive<BufReader<File>>, member: &str) -> io::Result<usize> {
    let is_member =
        |name: &str| name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).eq(member.split('/'));
    let index = archive.file_names().position(|name| name.is_ok_and(|name| is_member(&name)));
    index.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, format!("the pack has no `{member}`")))
}

fn repack(archive: &Path, member: &str, bytes: &[u8], into: &mut File) -> io::Result<()> {
    let mut old = ZipArchive::new(BufReader::new(File::open(archive)?))?;
    let (changed, mut new) = (index_of(&old, member)?, ZipWriter::new(into));
    new.set_raw_comment(old.comment().into())?;
    for index in 0..old.len() {
        let file = old.by_index_raw(index)?;
        if index == changed {
            new.start_file(file.name()?, file.options())?;
            new.write_all(bytes)?;
        } else {
            new.raw_copy_file(file)?;
        }
    }
    Ok(new.finish().map(drop)?)
}

/// Fills a hidden file beside the target, and renames it over the target. A link goes on leading to it.
fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let permissions = path.metadata().ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Made like any new file: a temporary one is private to its owner.
    let mut new =
        tempfile::Builder::new().prefix(".brisance-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        new.as_file().set_permissions(permissions)?;
    }
    fill(new.as_file_mut())?;
    new.as_file().sync_all()?;
    Ok(new.persist(&path).map(drop)?)
}

//! Writes several files into a folder, all or none.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

/// A file or folder that could not be made, and why. Earlier output is as it was.
#[derive(Debug, thiserror::Error)]
#[error("cannot write `{path}`: {1}", path = .0.display())]
pub struct WriteError(pub PathBuf, pub io::Error);

/// Files that wait in a hidden folder within the output. Dropping it undoes whatever was not committed.
pub(crate) struct Staging {
    folder: PathBuf,
    waiting: TempDir,
    targets: Vec<PathBuf>,
    /// Declared after `waiting`, which must go before the folders around it can.
    made: MadeFolders,
}

/// Folders that did not exist before, outermost first.
struct MadeFolders(Vec<PathBuf>);

impl MadeFolders {
    fn make(&mut self, folder: &Path) -> io::Result<()> {
        let missing = folder.ancestors().take_while(|path| !path.exists()).map(Path::to_owned);
        self.0.extend(missing.collect::<Vec<_>>().into_iter().rev());
        fs::create_dir_all(folder)
    }
}

impl Drop for MadeFolders {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

fn failure(path: &Path) -> impl Fn(io::Error) -> WriteError {
    move |error| WriteError(path.into(), error)
}

impl Staging {
    pub fn new(folder: &Path) -> Result<Self, WriteError> {
        let mut made = MadeFolders(Vec::new());
        made.make(folder).map_err(failure(folder))?;
        let waiting = TempDir::with_prefix_in(".brisance-", folder).map_err(failure(folder))?;
        Ok(Self { folder: folder.into(), waiting, targets: Vec::new(), made })
    }

    /// Adds a file at a path of plain parts.
    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<(), WriteError> {
        self.create(path)?.write_all(bytes).map_err(failure(&self.folder.join(path)))
    }

    /// The same, for a file that is written bit by bit. It must be closed before the commit.
    pub fn create(&mut self, path: impl AsRef<Path>) -> Result<File, WriteError> {
        File::create(self.reserve(&path)?).map_err(failure(&self.folder.join(path)))
    }

    /// The same, for a file that another program writes. Returns where it must do so.
    pub fn reserve(&mut self, path: impl AsRef<Path>) -> Result<PathBuf, WriteError> {
        let target = self.folder.join(&path);
        let mut inner = self.folder.clone();
        for part in path.as_ref().parent().into_iter().flatten() {
            inner.push(part);
            if inner.is_symlink() {
                return Err(WriteError(
                    inner,
                    io::Error::other("it is a link, which may lead out of the output"),
                ));
            }
            self.made.make(&inner).map_err(failure(&inner))?;
        }
        if target.symlink_metadata().is_ok_and(|old| old.is_dir()) {
            return Err(WriteError(target, io::ErrorKind::IsADirectory.into()));
        }
        self.targets.push(target);
        Ok(self.slot("new", self.targets.len() - 1))
    }

    pub fn commit(mut self) -> Result<(), WriteError> {
        for (index, target) in self.targets.iter().enumerate() {
            if let Err(error) = self.swap_in(index, target) {
                self.restore(index);
                return Err(WriteError(target.clone(), error));
            }
        }
        self.made.0.clear();
        Ok(())
    }

    fn slot(&self, role: &str, index: usize) -> PathBuf {
        self.waiting.path().join(format!("{role}-{index}"))
    }

    /// Renaming replaces a link itself, where writing would follow it.
    fn swap_in(&self, index: usize, target: &Path) -> io::Result<()> {
        if target.symlink_metadata().is_ok() {
            fs::rename(target, self.slot("old", index))?;
        }
        fs::rename(self.slot("new", index), target)
    }

    fn restore(&self, failed: usize) {
        for (index, target) in self.targets.iter().enumerate().take(failed + 1) {
            if index < failed {
                _ = fs::remove_file(target);
            }
            _ = fs::rename(self.slot("old", index), target);
        }
    }
}

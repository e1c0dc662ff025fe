//! Files that the host reads for us.

use std::io;

/// A host's own way to its files: a pack, a virtual file system, an asset server. See
/// [`Source::host`](crate::Source::host).
///
/// Paths are relative to its top, with `/` between their parts, and never climb out of it. Scripts are
/// read during the load. Textures and sounds are read when first wanted, on the thread that wants them.
pub trait FileLayer: Send + Sync {
    /// A file's bytes. Scripts may name files that do not exist, for which any error will do.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// At least the first `bytes` of a file, or all of a shorter one. It saves reading whole files only to
    /// learn that they exist, or what kind they are.
    fn head(&self, path: &str, bytes: u64) -> io::Result<Vec<u8>> {
        let _ = bytes;
        self.read(path)
    }

    /// The path of every file.
    ///
    /// Without it only exact paths are found: a folder cannot be a source, letter case matters, and
    /// nothing is found by its name alone, as Ogre's materials and textures are.
    fn list(&self) -> Vec<String> {
        Vec::new()
    }
}

impl std::fmt::Debug for dyn FileLayer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("FileLayer")
    }
}

/// Files in memory, by path.
impl<B: AsRef<[u8]> + Send + Sync> FileLayer for std::collections::HashMap<String, B> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.head(path, u64::MAX)
    }

    fn head(&self, path: &str, bytes: u64) -> io::Result<Vec<u8>> {
        let all = self.get(path).ok_or(io::ErrorKind::NotFound)?.as_ref();
        Ok(all[..bytes.min(all.len() as u64) as usize].into())
    }

    fn list(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }
}

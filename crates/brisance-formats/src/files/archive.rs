//! Zip archives.

use std::fs;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;

use super::{File, ReadError, normalize};
use crate::limits;

/// Whether these first bytes are a zip archive's.
pub(crate) fn is_archive(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// An archive's directory. It keeps no file open, since a game may have more packs than a process has handles.
pub(super) struct Archive(ZipArchive<Stream>);

impl Archive {
    pub fn on_disk(path: &Path) -> Result<Self, ReadError> {
        Self::new(Stream::Disk(std::path::absolute(path)?.into(), None))
    }

    /// The host's are held in memory.
    pub fn in_file(file: &File) -> Result<Self, ReadError> {
        match file.disk_path() {
            Some(path) => Self::on_disk(path),
            None => Self::new(Stream::Memory(Cursor::new(file.read(limits::ARCHIVE_BYTES)?.into()))),
        }
    }

    fn new(mut stream: Stream) -> Result<Self, ReadError> {
        let length = stream.seek(SeekFrom::End(0))?;
        let archive = ZipArchive::new(stream).map_err(ReadError::failed)?;
        // The crate's own total is unknown for archives that were written as a stream, as macOS does.
        let (mut stored, mut expanded) = (0u64, 0u64);
        for member in (0..archive.len()).filter_map(|index| archive.by_index_data(index).ok()) {
            stored = stored.saturating_add(member.compressed_size());
            expanded = expanded.saturating_add(member.size());
        }
        if expanded > limits::ARCHIVE_BYTES {
            Err(ReadError::TooMuch("the expanded archive", limits::ARCHIVE_BYTES))
        } else if stored > length {
            Err(ReadError::failed("its files overlap, or reach past its end"))
        } else {
            Ok(Self(archive.clone()))
        }
    }

    /// How many files and folders it has.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The number and the path of each file, unless that climbs out.
    pub fn paths(&self) -> impl Iterator<Item = (usize, String)> {
        self.0.file_names().enumerate().take(limits::FILES).filter_map(|(index, path)| {
            Some((index, normalize(&path.ok().filter(|path| !path.ends_with(['/', '\\']))?)?))
        })
    }

    /// What a file is said to expand to. No more than that is ever read.
    pub fn size(&self, index: usize) -> u64 {
        self.0.by_index_data(index).map_or(0, |member| member.size())
    }

    /// A file's first bytes.
    pub fn expand(&self, index: usize, length: u64) -> Result<Vec<u8>, ReadError> {
        let (mut archive, mut bytes, size) = (self.0.clone(), Vec::new(), self.size(index));
        // The checksum is compared when one byte more is asked for.
        archive
            .by_index(index)
            .map_err(ReadError::failed)?
            .take(length.min(size + 1))
            .read_to_end(&mut bytes)?;
        if bytes.len() as u64 > size {
            return Err(ReadError::failed("it expands to more than its archive says"));
        }
        Ok(bytes)
    }
}

/// An archive's bytes. A file is opened when it is first read, and anew for each clone.
enum Stream {
    Disk(Arc<Path>, Option<BufReader<fs::File>>),
    Memory(Cursor<Arc<[u8]>>),
}

trait Seekable: Read + Seek {}

impl<S: Read + Seek> Seekable for S {}

impl Stream {
    fn opened(&mut self) -> io::Result<&mut dyn Seekable> {
        Ok(match self {
            Self::Disk(_, Some(file)) => file,
            Self::Disk(path, closed) => closed.insert(BufReader::new(fs::File::open(path)?)),
            Self::Memory(bytes) => bytes,
        })
    }
}

impl Clone for Stream {
    fn clone(&self) -> Self {
        match self {
            Self::Disk(path, _) => Self::Disk(path.clone(), None),
            Self::Memory(bytes) => Self::Memory(bytes.clone()),
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.opened()?.read(buffer)
    }
}

impl Seek for Stream {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.opened()?.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.opened()?.stream_position()
    }
}

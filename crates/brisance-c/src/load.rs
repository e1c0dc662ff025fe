//! Making a library.

use std::ffi::{CStr, CString, c_char, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::sync::Arc;

use brisance::Source;
use brisance::formats::{limits, ogre, oolite, torque};

use crate::basics::{choice, list};
use crate::library::LibraryState;
use crate::status::{Outcome, answer, call, given};
use crate::table::{call_back, insert};
use crate::{Library, Status, Text};

/// The host's own way to its files. It is used until the library is destroyed, on whichever thread calls the library.
///
/// Paths are relative, with `/` between their parts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FileLayer {
    /// Passed to both functions.
    pub user: *mut c_void,
    /// Copies up to `capacity` of a file's first bytes, and returns its whole size, or -1 if there is no such file.
    /// `buffer` is null when `capacity` is 0.
    pub read: Option<
        unsafe extern "C" fn(user: *mut c_void, path: *const c_char, buffer: *mut u8, capacity: usize) -> i64,
    >,
    /// The path of each file in turn from 0, then null. It need last only until the next call.
    /// It may be left null, and then only exact paths are found: no folders, and no materials or textures by name alone.
    pub path_at: Option<unsafe extern "C" fn(user: *mut c_void, index: usize) -> *const c_char>,
}

/// A file layer whose functions the host has vouched for.
struct HostFiles(FileLayer);

// SAFETY: the header asks that the functions can be called from any thread that uses the library.
unsafe impl Send for HostFiles {}
// SAFETY: only its library calls it, under that library's lock.
unsafe impl Sync for HostFiles {}

impl brisance::FileLayer for HostFiles {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.head(path, u64::MAX)
    }

    fn head(&self, path: &str, most: u64) -> io::Result<Vec<u8>> {
        let (path, read) = (CString::new(path)?, self.0.read.ok_or(io::ErrorKind::Unsupported)?);
        let fill = |buffer: &mut [u8]| {
            let start = if buffer.is_empty() { std::ptr::null_mut() } else { buffer.as_mut_ptr() };
            // SAFETY: the host vouched for the function, and the buffer is as long as it is said to be.
            let size = call_back(|| unsafe { read(self.0.user, path.as_ptr(), start, buffer.len()) });
            u64::try_from(size).map(|size| size.min(most) as usize).map_err(|_| io::ErrorKind::NotFound)
        };
        let (len, mut bytes) = (fill(&mut [])?, Vec::new());
        bytes.try_reserve_exact(len)?;
        bytes.resize(len, 0);
        let filled = fill(&mut bytes)?;
        bytes.truncate(filled);
        Ok(bytes)
    }

    fn list(&self) -> Vec<String> {
        let path_at = |index| {
            let path_at = self.0.path_at?;
            // SAFETY: the host vouched for the function.
            let path = call_back(|| unsafe { path_at(self.0.user, index) });
            // SAFETY: and that what it returns is null or a string.
            (!path.is_null()).then(|| unsafe { CStr::from_ptr(path) }.to_string_lossy().into_owned())
        };
        (0..=limits::FILES).map_while(path_at).collect()
    }
}

/// A file in memory. It is copied.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MemoryFile {
    /// Its path among the load's other files in memory.
    pub name: Text,
    /// Its content.
    pub bytes: *const c_void,
    /// How many bytes that is.
    pub size: usize,
}

/// Which of Torque's engines a script is read for.
#[repr(C)]
pub enum TorqueProfile {
    /// Told from the script.
    Auto,
    /// Torque Game Engine, Tribes 2, Marble Blast and Blockland.
    Tge,
    /// Torque 3D up to version 3.
    T3d,
    /// Torque 3D 4.
    T3d4,
    /// The first, with the enhanced emitters.
    Tse,
}

/// Oolite's level of detail.
#[repr(C)]
pub enum OoliteDetail {
    /// The same as extra.
    Default,
    /// The fewest particles.
    Minimum,
    /// The game's usual level.
    Normal,
    /// The game's highest level.
    Extra,
    /// No cap on a cloud's count.
    Unlimited,
}

/// Sources that form one set, and how to read them. Whatever is left 0 is absent, or has its default.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Load {
    /// Files, folders and zip archives: in `files` if that is given, where "" is all of them, and otherwise on disk.
    pub paths: *const Text,
    /// How many.
    pub path_count: usize,
    /// The host's file layer.
    pub files: *const FileLayer,
    /// Files in memory, which find their assets among each other.
    pub memory: *const MemoryFile,
    /// How many.
    pub memory_count: usize,
    /// The project folder on disk, in which materials and assets are looked up.
    pub root: Text,
    /// More folders or archives on disk to look in.
    pub asset_paths: *const Text,
    /// How many.
    pub asset_path_count: usize,
    /// "native", "ogre", "torque", "oolite" or "nebula". By default each file's is told from its content.
    pub dialect: Text,
    /// Seconds, in place of each dialect's usual tick.
    pub tick: f64,
    /// Plays Ogre's scripts as version 14 does, rather than as the classic versions did.
    pub ogre_14: bool,
    /// Plays Torque's values as they are written, rather than rounded and wrapped as its network code has them.
    pub torque_exact: bool,
    /// A BrisanceTorqueProfile.
    pub torque_profile: u32,
    /// A BrisanceOoliteDetail.
    pub oolite_detail: u32,
}

impl Load {
    fn readers(&self) -> Outcome<brisance::Loader> {
        use oolite::Detail::{Extra, Minimum, Normal, Unlimited};
        use torque::Profile::{T3d, T3d4, Tge, Tse};
        let profiles = [None, Some(Tge), Some(T3d), Some(T3d4), Some(Tse)];
        let details = [oolite::Oolite::default().detail, Minimum, Normal, Extra, Unlimited];
        let version = if self.ogre_14 { ogre::Version::V14 } else { ogre::Version::Classic };
        let profile = choice(self.torque_profile, &profiles, "torque_profile")?;
        Ok(brisance::Library::loader()
            .reader(ogre::Ogre { version, ..Default::default() })
            .reader(torque::Torque { profile, exact: self.torque_exact })
            .reader(oolite::Oolite { detail: choice(self.oolite_detail, &details, "oolite_detail")? }))
    }

    /// # Safety
    /// Its pointers are null, or as their comments say.
    unsafe fn loader(&self) -> Outcome<brisance::Loader> {
        // SAFETY: the caller promises that each pointer is null or leads to as many items as its count says.
        let (paths, memory, asset_paths, files) = unsafe {
            (
                list(self.paths, self.path_count, "paths")?,
                list(self.memory, self.memory_count, "memory")?,
                list(self.asset_paths, self.asset_path_count, "asset_paths")?,
                self.files.as_ref(),
            )
        };
        let files =
            files.map(|files| given(files.read, "read").map(|_| Arc::new(HostFiles(*files)))).transpose()?;
        let mut loader = self.readers()?;
        for path in paths {
            let path = path.needed("paths")?;
            loader = loader.source(files.clone().map_or(path.into(), |files| Source::host(files, path)));
        }
        for file in memory {
            // SAFETY: the caller promises that a file's bytes are null or `size` long, and they are copied before it returns.
            let bytes = unsafe { list(file.bytes.cast::<u8>(), file.size, "bytes") }?;
            loader = loader.source(Source::memory(file.name.needed("name")?, bytes));
        }
        for path in asset_paths {
            loader = loader.assets(path.needed("asset_paths")?);
        }
        loader = self.root.optional("root")?.into_iter().fold(loader, brisance::Loader::root);
        loader = self.dialect.optional("dialect")?.into_iter().fold(loader, brisance::Loader::dialect);
        Ok(if self.tick == 0.0 { loader } else { loader.tick(self.tick) })
    }
}

/// The effects that come with Brisance, such as "explosion".
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_builtin(out: Option<&mut MaybeUninit<*mut Library>>) -> Status {
    call(|| answer(out, || insert(LibraryState::new(brisance::Library::builtin()))))
}

/// Loads a file, a folder or a zip archive, in any dialect. It fails only if errors leave no effect at all.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_library_load(path: Text, out: Option<&mut MaybeUninit<*mut Library>>) -> Status {
    call(|| answer(out, || insert(LibraryState::new(brisance::Library::load(path.needed("path")?)?))))
}

/// Loads several sources, or from memory, or through the host's file layer, or with other options.
///
/// # Safety
/// Each pointer in `load` is null, or as its comment says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_library_load_with(
    load: Option<&Load>,
    out: Option<&mut MaybeUninit<*mut Library>>,
) -> Status {
    call(|| {
        // SAFETY: the caller makes the same promise about the pointers as `loader` asks for.
        let loader = unsafe { given(load, "load")?.loader() }?;
        answer(out, || insert(LibraryState::new(loader.load()?)))
    })
}

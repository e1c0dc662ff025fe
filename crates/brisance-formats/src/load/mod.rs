//! From sources to a set of effects.

mod again;
mod discover;
mod names;
mod recognize;
mod root;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Assets, Context, Diagnostic, Entry, FileLayer, Files, Location, Options};
pub use again::Inventory;
use discover::Discovery;
pub(crate) use recognize::{Recognizer, Script};

/// Somewhere to find effects.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file, a folder or a zip archive.
    Path(PathBuf),
    /// A file in memory. All such files of a load form one tree, in which scripts find their assets.
    Memory {
        /// Its path in that tree.
        name: String,
        /// Its content.
        bytes: Arc<[u8]>,
    },
    /// A file, a folder or a zip archive among the host's files, whose top is its root.
    Host {
        /// How to read them.
        files: Arc<dyn FileLayer>,
        /// Its path among them. The empty path is all of them.
        path: String,
    },
}

impl Source {
    /// A file, a folder or a zip archive that is read through the host's own file layer.
    pub fn host(files: Arc<dyn FileLayer>, path: impl Into<String>) -> Self {
        Self::Host { files, path: path.into() }
    }

    /// A file in memory.
    pub fn memory(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self::Memory { name: name.into(), bytes: bytes.as_ref().into() }
    }
}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Self {
        Self::Path(path.as_ref().into())
    }
}

/// What a set of sources holds.
#[derive(Debug)]
pub struct Loaded {
    /// The effects, file by file, each with a name of its own.
    pub entries: Vec<Entry>,
    /// Definitions that give no effect, such as templates. Their faults concern only the effects that use them.
    pub set_aside: Vec<Location>,
    /// The files that they use.
    pub assets: Assets,
    /// What is wrong with the input, by file and position.
    pub diagnostics: Vec<Diagnostic>,
    /// The folders that were chosen as the roots of lone files.
    pub found_roots: Vec<PathBuf>,
    /// The files that were found, for [`Loaded::read_again`].
    pub inventory: Inventory,
}

/// Reads sources as one set. Whatever cannot be read becomes a diagnostic, and hides nothing else.
pub fn load(sources: &[Source], options: &Options) -> Loaded {
    let Discovery { scripts, volumes, found_roots, diagnostics } = Discovery::of(sources, options);
    let mut context = read(&scripts, Files::new(volumes), options);
    context.diagnostics.extend(diagnostics);
    let Context { mut entries, set_aside, assets, diagnostics, files, .. } = context;
    names::sort_and_qualify(&mut entries, &scripts);
    let inventory = Inventory { scripts, files };
    Loaded { entries, set_aside, assets, diagnostics: diagnostics.into_sorted(), found_roots, inventory }
}

fn read(scripts: &[Script], files: Files, options: &Options) -> Context {
    read_into(Context::new(files, options), scripts, options)
}

fn read_into(mut context: Context, scripts: &[Script], options: &Options) -> Context {
    context.scripts = scripts.into();
    for reader in options.readers() {
        let own = scripts.iter().filter(|script| script.dialect == reader.name());
        let files: Vec<_> = own.map(|script| script.file.clone()).collect();
        if !files.is_empty() {
            context.dialect = reader.name();
            reader.read(&files, &mut context);
        }
    }
    context
}

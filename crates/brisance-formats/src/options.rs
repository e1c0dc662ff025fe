//! How sources are loaded.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::assets::STAND_INS;
use crate::{Dialect, Source};

/// Settings of a [`load`](crate::load).
#[derive(Clone)]
pub struct Options {
    /// The project folder in which materials and assets are looked up. Default: a folder or archive is its
    /// own root, and a lone file's is searched for.
    pub root: Option<PathBuf>,
    /// More folders or archives to look in, after the root.
    pub assets: Vec<PathBuf>,
    /// The name of the dialect to read every file as. Default: told from the content.
    pub dialect: Option<String>,
    /// A tick, in seconds, in place of each dialect's usual one.
    pub tick: Option<f64>,
    /// The names that native files may use for textures that need no file. Default: the stand-ins.
    pub builtin_textures: Vec<&'static str>,
    /// The effects that native files may reuse as `builtin:NAME`, each in a source of its own. Default: none.
    pub builtin_effects: Vec<(&'static str, Source)>,
    /// What an editor holds of some scripts, by [name](crate::File::name). It is read in place of their files.
    pub unsaved: HashMap<String, Arc<[u8]>>,
    readers: Vec<Arc<dyn Dialect>>,
}

impl Default for Options {
    fn default() -> Self {
        let readers: Vec<Arc<dyn Dialect>> = vec![
            Arc::new(crate::native::Native),
            #[cfg(feature = "nebula")]
            Arc::new(crate::nebula::Nebula::default()),
            #[cfg(feature = "ogre")]
            Arc::new(crate::ogre::Ogre::default()),
            #[cfg(feature = "oolite")]
            Arc::new(crate::oolite::Oolite::default()),
            #[cfg(feature = "torque")]
            Arc::new(crate::torque::Torque::default()),
        ];
        Self {
            root: None,
            assets: Vec::new(),
            dialect: None,
            tick: None,
            builtin_textures: STAND_INS.map(|(name, _)| name).into(),
            builtin_effects: Vec::new(),
            unsaved: HashMap::new(),
            readers,
        }
    }
}

impl Options {
    /// Adds a reader, or replaces the one of the same name. A dialect's own settings are its reader's fields.
    pub fn with_reader(mut self, reader: impl Dialect + 'static) -> Self {
        match self.readers.iter_mut().find(|known| known.name() == reader.name()) {
            Some(known) => *known = Arc::new(reader),
            None => self.readers.push(Arc::new(reader)),
        }
        self
    }

    /// The readers, in the order in which they are offered a file.
    pub fn readers(&self) -> impl Iterator<Item = &dyn Dialect> {
        self.readers.iter().map(Arc::as_ref)
    }

    /// The one that [`Options::dialect`] names, or else all.
    pub(crate) fn chosen_readers(&self) -> impl Iterator<Item = &dyn Dialect> {
        self.readers().filter(|reader| self.dialect.as_ref().is_none_or(|name| name == reader.name()))
    }
}

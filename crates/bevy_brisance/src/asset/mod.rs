//! Effects as Bevy assets.

mod files;
mod loader;
mod playable;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::asset::{AssetPath, UntypedAssetId, VisitAssetDependencies};
use bevy::prelude::*;
use brisance::{Builtin, Library};

pub use loader::{EffectLoader, LoadError};
pub(crate) use playable::Playable;

/// One effect, compiled, with the textures, models and sounds that it uses.
///
/// Load it as `"file"` if it is alone in its file, as `"file#name"` if not, or by [`builtin`].
#[derive(Clone, TypePath)]
pub struct EffectAsset {
    /// A file of several effects is an asset too, which says why it cannot be played.
    pub(crate) playable: Result<Arc<Playable>, Arc<str>>,
    /// Bevy watches what a file refers to only while the file's own asset lives.
    _file: Option<Handle<Self>>,
}

impl Asset for EffectAsset {}

impl VisitAssetDependencies for EffectAsset {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

impl EffectAsset {
    /// An effect of a library that you loaded yourself, to add to `Assets<EffectAsset>`.
    ///
    /// # Errors
    /// If the library has no such effect, or it has errors.
    pub fn new(library: &Library, name: &str) -> Result<Self, LoadError> {
        let playable = playable::Packer::new(library).pack(name)?;
        Ok(Self { playable: Ok(Arc::new(playable)), _file: None })
    }

    /// Its definition, with the names of its layers and parameters. `None` for a file of several effects.
    pub fn effect(&self) -> Option<&brisance::Effect> {
        Some(self.playable.as_ref().ok()?.compiled.effect())
    }
}

/// The path of an effect that comes with Brisance: `assets.load(builtin("explosion"))`.
pub fn builtin(name: &str) -> AssetPath<'static> {
    AssetPath::from_path_buf(builtin_path(name)).with_source("embedded")
}

fn builtin_path(name: &str) -> PathBuf {
    Path::new("brisance").join(format!("{name}.fx.toml"))
}

pub(crate) fn embed_builtins(registry: &EmbeddedAssetRegistry) {
    for Builtin { name, text } in Builtin::ALL {
        registry.insert_asset(PathBuf::new(), &builtin_path(name), text.as_bytes());
    }
}

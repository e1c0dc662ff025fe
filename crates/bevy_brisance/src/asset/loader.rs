//! The asset loader, for every dialect.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, AsyncReadExt, LoadContext};
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use brisance::formats::limits;
use brisance::{Diagnostic, InvalidEffect, Library, Loader, Source};

use super::files::SourceFiles;
use super::playable::Packer;
use super::{EffectAsset, Playable};

/// Loads a script or an archive of any dialect. Each of its effects is a labelled [`EffectAsset`].
#[derive(TypePath)]
pub struct EffectLoader {
    server: AssetServer,
    options: Loader,
    /// Bevy reads a file again for each label that is asked for, which is no reason to say all this again.
    logged: Mutex<HashMap<AssetPath<'static>, Vec<String>>>,
}

/// Why a file gives no effect.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It cannot be read.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    /// It has errors.
    #[error(transparent)]
    Script(#[from] brisance::Error),
    /// Its effect cannot be compiled.
    #[error(transparent)]
    Invalid(#[from] InvalidEffect),
    /// It defines none.
    #[error("the file defines no effect")]
    Empty,
}

impl EffectLoader {
    pub(crate) fn new(server: AssetServer, options: Loader) -> Self {
        Self { server, options, logged: Mutex::default() }
    }

    fn log(&self, path: &AssetPath<'static>, diagnostics: &[Diagnostic]) {
        let lines: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
        let mut logged = self.logged.lock().unwrap_or_else(PoisonError::into_inner);
        if logged.get(path) != Some(&lines) {
            for (diagnostic, line) in diagnostics.iter().zip(&lines) {
                if diagnostic.is_error() { error!("{line}") } else { warn!("{line}") }
            }
            logged.insert(path.clone(), lines);
        }
    }
}

impl AssetLoader for EffectLoader {
    type Asset = EffectAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<EffectAsset, LoadError> {
        let (path, mut bytes) = (context.path().clone(), Vec::new());
        reader.take(limits::ARCHIVE_BYTES).read_to_end(&mut bytes).await?;
        let files = Arc::new(SourceFiles::new(self.server.clone(), path.clone(), bytes));
        let loader = self.options.clone().source(Source::host(files.clone(), files.script()));
        // Reading blocks on the asset source, which may itself need the threads that run loaders.
        let Contents { effects, defined, diagnostics } =
            AsyncComputeTaskPool::get().spawn(async move { Contents::of(&loader.load()?) }).await?;
        self.log(&path, &diagnostics);
        if self.server.watching_for_changes() {
            for used in files.used() {
                // Only reading a file this way makes Bevy watch it. One that has gone since needs no watching.
                _ = context.read_asset_bytes(used).await;
            }
        }

        let file = self.server.get_handle(&path);
        for (name, playable) in &effects {
            let asset = EffectAsset { playable: Ok(playable.clone()), _file: file.clone() };
            context.add_labeled_asset(name.clone(), asset);
        }
        let playable = match &effects[..] {
            [(_, only)] if defined == 1 => Ok(only.clone()),
            _ => {
                let labels: String = effects.iter().map(|(name, _)| format!("\n  {path}#{name}")).collect();
                Err(format!("`{path}` has several effects; load one of:{labels}").into())
            }
        };
        Ok(EffectAsset { playable, _file: None })
    }

    fn extensions(&self) -> &[&str] {
        &["fx.toml", "particle", "cs", "tscript", "plist", "oxz", "n2"]
    }
}

struct Contents {
    /// Those that can be played: at least one.
    effects: Vec<(String, Arc<Playable>)>,
    defined: usize,
    diagnostics: Vec<Diagnostic>,
}

impl Contents {
    fn of(library: &Library) -> Result<Self, LoadError> {
        let (mut packer, mut effects, mut failure) = (Packer::new(library), Vec::new(), LoadError::Empty);
        for entry in library.entries() {
            match packer.pack(&entry.name) {
                Ok(playable) => effects.push((entry.name.clone(), Arc::new(playable))),
                Err(error) => failure = error,
            }
        }
        if effects.is_empty() {
            return Err(failure);
        }
        Ok(Self { effects, defined: library.entries().len(), diagnostics: library.diagnostics() })
    }
}

//! One of Bevy's asset sources as Brisance's file layer.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bevy::asset::io::{AssetReaderError, ErasedAssetReader};
use bevy::asset::{AssetPath, AssetServerMode, AsyncReadExt};
use bevy::prelude::*;
use bevy::tasks::block_on;
use bevy::tasks::futures_lite::StreamExt;
use brisance::FileLayer;
use brisance::formats::limits;

/// Stops a link to an enclosing folder from being followed for ever.
const DEEPEST_FOLDER: usize = 32;

pub struct SourceFiles {
    server: AssetServer,
    /// The file that is being loaded, whose bytes Bevy has given.
    script: AssetPath<'static>,
    script_bytes: Vec<u8>,
    used: Mutex<BTreeSet<PathBuf>>,
}

impl SourceFiles {
    pub fn new(server: AssetServer, script: AssetPath<'static>, script_bytes: Vec<u8>) -> Self {
        Self { server, script, script_bytes, used: Mutex::default() }
    }

    pub fn script(&self) -> String {
        slashed(self.script.path())
    }

    /// The other files that have been read to their end.
    pub fn used(&self) -> Vec<AssetPath<'static>> {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        let source = self.script.source();
        used.iter()
            .map(|path| AssetPath::from_path_buf(path.clone()).with_source(source.clone_owned()))
            .collect()
    }

    fn reader(&self) -> io::Result<&dyn ErasedAssetReader> {
        let source = self.server.get_source(self.script.source()).map_err(io::Error::other)?;
        match self.server.mode() {
            AssetServerMode::Unprocessed => Ok(source.reader()),
            AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other),
        }
    }
}

impl FileLayer for SourceFiles {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.head(path, limits::ASSET_BYTES + 1)
    }

    fn head(&self, path: &str, length: u64) -> io::Result<Vec<u8>> {
        let path = Path::new(path);
        if path == self.script.path() {
            return Ok(self.script_bytes.clone());
        }
        // Bevy's readers would follow a drive letter out of their folder.
        if !path.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let mut bytes = Vec::new();
        block_on(async {
            let file = self.reader()?.read(path).await.map_err(|error| match error {
                AssetReaderError::NotFound(_) => io::ErrorKind::NotFound.into(),
                error => io::Error::other(error),
            })?;
            file.take(length).read_to_end(&mut bytes).await
        })?;
        if (bytes.len() as u64) < length {
            self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into());
        }
        Ok(bytes)
    }

    fn list(&self) -> Vec<String> {
        self.reader().map(|reader| block_on(walk(reader))).unwrap_or_default()
    }
}

async fn walk(reader: &dyn ErasedAssetReader) -> Vec<String> {
    let (mut files, mut folders, mut seen) = (Vec::new(), VecDeque::from([PathBuf::new()]), 0);
    while let Some(folder) = folders.pop_front() {
        let Ok(mut entries) = reader.read_directory(&folder).await else { continue };
        while let Some(path) = entries.next().await {
            seen += 1;
            if seen > limits::FILES {
                return files;
            }
            if !reader.is_directory(&path).await.unwrap_or(false) {
                files.push(slashed(&path));
            } else if path.components().count() < DEEPEST_FOLDER {
                folders.push_back(path);
            }
        }
    }
    files
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

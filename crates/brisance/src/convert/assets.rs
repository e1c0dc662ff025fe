//! Copies of the files that effects use. Only what decodes is copied.

use std::{fs, io};

use brisance_formats::{AssetKind, EXPLOSION_SOUND, File, ModelFile, limits};

use super::{Error, Writer};
use crate::WriteError;

impl Writer<'_> {
    /// Copies an asset's files, and returns what the native files call it.
    pub(super) fn asset(&mut self, kind: AssetKind, name: &str) -> Result<String, Error> {
        let assets = self.library.assets();
        match kind {
            AssetKind::Texture => match assets.image(name).zip(assets.file(name)) {
                Some((Ok(bitmap), file)) => self.copy("textures", file, bitmap.extension),
                Some((Err(_), _)) => Ok(assets.stand_in_for(name).into()),
                None => Ok(name.into()),
            },
            AssetKind::Sound => match assets.sound(name) {
                Some((Ok(recording), file)) => self.copy("sounds", file, recording.extension),
                Some((Err(_), _)) => Ok(EXPLOSION_SOUND.into()),
                None => Ok(name.into()),
            },
            AssetKind::Model => match assets.model(name) {
                Some((model, file)) => self.copy_model(file, model),
                None => Ok(name.into()),
            },
        }
    }

    fn copy(&mut self, folder: &str, file: &File, extension: &str) -> Result<String, Error> {
        let bytes = read(file)?;
        loop {
            let path = self.names.claim(folder, file.name(), extension);
            if self.is_free(&path, &bytes) {
                return self.add(&path, &bytes).map(|()| path);
            }
        }
    }

    /// A model names its other files itself, so they all keep their places, within a folder of their own.
    fn copy_model(&mut self, file: &File, model: &ModelFile) -> Result<String, Error> {
        let assets = self.library.assets();
        let is_copied =
            |texture: &&File| !texture.is_embedded() && matches!(assets.image(texture.name()), Some(Ok(_)));
        let others: Vec<_> = model.textures.iter().filter(is_copied).chain(&model.side_files).collect();
        let depth = file.folder().split_terminator('/').count();
        let shared_depth = depth - others.iter().map(|other| file.distance_to(other).0).max().unwrap_or(0);
        let mut copies = Vec::new();
        for source in std::iter::once(file).chain(others) {
            let place = source.path().splitn(shared_depth + 1, '/').last().unwrap_or_default();
            // On Windows such a path would lead elsewhere.
            if place.contains([':', '\\']) {
                return Err(WriteError(
                    self.folder.join("models"),
                    io::Error::other(format!("`{place}` is no portable path")),
                )
                .into());
            }
            copies.push((place.to_owned(), read(source)?));
        }
        if !file.has_extension(model.extension) {
            copies[0].0 += &format!(".{}", model.extension);
        }
        loop {
            let folder = self.names.claim("models", file.name(), "");
            let paths: Vec<_> = copies.iter().map(|(place, _)| format!("{folder}/{place}")).collect();
            let mut placed = paths.iter().zip(copies.iter().map(|(_, bytes)| bytes));
            if placed.clone().all(|(path, bytes)| self.is_free(path, bytes)) {
                placed.try_for_each(|(path, bytes)| self.add(path, bytes))?;
                return Ok(paths[0].clone());
            }
        }
    }

    /// Another file must stay: effects that were converted into this folder before may use it.
    fn is_free(&self, path: &str, bytes: &[u8]) -> bool {
        let target = self.folder.join(path);
        let Ok(old) = target.symlink_metadata() else { return true };
        old.is_file() && old.len() == bytes.len() as u64 && fs::read(&target).is_ok_and(|old| old == bytes)
    }

    fn add(&mut self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let target = self.folder.join(path);
        if !target.exists() {
            self.staging.add(path, bytes)?;
        }
        self.written.assets.push(target);
        Ok(())
    }
}

fn read(file: &File) -> Result<Vec<u8>, Error> {
    file.read(limits::ASSET_BYTES).map_err(|error| Error::Read(file.name().into(), error))
}

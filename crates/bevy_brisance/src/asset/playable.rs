//! An effect with all that it needs, cut loose from its library.
//!
//! One world plays the effects of many files and asset sources, and finds textures and models by name. So
//! each is renamed after its content: namesakes stay apart, and a changed file makes a changed effect.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use bevy::platform::hash::FixedHasher;
use brisance::formats::BUILTIN_PREFIX;
use brisance::{Audio, CompiledEffect, Image, InvalidEffect, Library, Model};

use super::LoadError;

pub struct Playable {
    pub compiled: CompiledEffect,
    pub textures: BTreeMap<String, Arc<Image>>,
    pub models: BTreeMap<String, Arc<Model>>,
    pub sounds: BTreeMap<String, Arc<Audio>>,
}

impl Playable {
    pub fn plays_like(&self, other: &Self) -> bool {
        self.compiled.effect() == other.compiled.effect()
    }
}

/// Makes the playables of one library.
pub struct Packer<'a> {
    library: &'a Library,
    texture_names: HashMap<String, String>,
}

impl<'a> Packer<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, texture_names: HashMap::new() }
    }

    pub fn pack(&mut self, name: &str) -> Result<Playable, LoadError> {
        let library = self.library;
        let (original, mut compiled) = (library.get(name)?, library.compiled(name)?.clone());
        let (mut textures, mut models, mut sounds) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let mut effect = original.clone();
        effect.visit_textures(|name| self.take_texture(name, &mut textures));
        effect.visit_models(|name| {
            let Some(model) = library.model(name) else { return };
            let mut data = model.data().clone();
            let stages = data.materials.iter_mut().flat_map(|material| &mut material.pass.textures);
            stages
                .flat_map(|stage| &mut stage.images)
                .for_each(|name| self.take_texture(name, &mut textures));
            *name = content_name(name, || format!("{data:?}"));
            models.insert(name.clone(), Model::new(data).map_or(model, Arc::new));
        });
        effect.visit_sounds(|name| sounds.extend(library.sound(name).map(|audio| (name.clone(), audio))));
        if effect != *original {
            compiled = brisance::compile(&effect).map_err(|problems| InvalidEffect { problems })?;
        }
        Ok(Playable { compiled, textures, models, sounds })
    }

    fn take_texture(&mut self, name: &mut String, textures: &mut BTreeMap<String, Arc<Image>>) {
        let Some(image) = self.library.texture(name) else { return };
        let rename = |name: &String| content_name(name, || (image.width, &image.rgba));
        *name = self.texture_names.entry(name.clone()).or_insert_with_key(rename).clone();
        textures.insert(name.clone(), image);
    }
}

fn content_name<Content: Hash>(name: &str, content: impl FnOnce() -> Content) -> String {
    if name.starts_with(BUILTIN_PREFIX) {
        name.into()
    } else {
        format!("{name}@{:016x}", FixedHasher.hash_one(content()))
    }
}

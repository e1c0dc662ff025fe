//! The loaded effects, and their textures and models as the renderer asks for them.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::AssetId;
use bevy::log::error;
use brisance::{Audio, EffectId, Image, Model, Sound, World};

use crate::EffectAsset;
use crate::asset::Playable;

type Id = AssetId<EffectAsset>;

#[derive(Default)]
pub struct Stock {
    effects: HashMap<Id, EffectId>,
    playables: HashMap<EffectId, Arc<Playable>>,
    /// Assets that will not play, each with the reason if that has yet to be logged.
    refused: HashMap<Id, Option<Arc<str>>>,
    textures: HashMap<String, Arc<Image>>,
    models: HashMap<String, Arc<Model>>,
    /// Counts the changes to the effects.
    pub revision: u64,
}

impl Stock {
    /// Adds an effect, or changes it under its running instances.
    pub fn load(&mut self, world: &mut World, id: Id, playable: Arc<Playable>) {
        self.refused.remove(&id);
        let effect = *self.effects.entry(id).or_insert_with(|| world.add_compiled(&playable.compiled));
        match self.playables.insert(effect, playable.clone()) {
            Some(old) if old.plays_like(&playable) => return,
            Some(_) => world.replace_compiled(effect, &playable.compiled),
            None => {}
        }
        self.revise();
    }

    pub fn refuse(&mut self, id: Id, reason: Option<Arc<str>>) {
        if !self.effects.contains_key(&id) {
            self.refused.insert(id, reason);
        } else if let Some(reason) = reason {
            error!("{reason}");
        }
    }

    pub fn unload(&mut self, world: &mut World, id: Id) {
        self.refused.remove(&id);
        let Some(effect) = self.effects.remove(&id) else { return };
        self.playables.remove(&effect);
        world.remove(effect);
        self.revise();
    }

    fn revise(&mut self) {
        self.revision += 1;
        let playables = || self.playables.values();
        self.textures = gather(&self.textures, playables().flat_map(|playable| &playable.textures));
        self.models = gather(&self.models, playables().flat_map(|playable| &playable.models));
    }

    pub fn effect(&self, id: Id) -> Option<EffectId> {
        self.effects.get(&id).copied()
    }

    /// Whether an asset that something wants to play is known not to, which is logged the first time.
    pub fn turns_down(&mut self, id: Id) -> bool {
        let Some(reason) = self.refused.get_mut(&id) else { return false };
        reason.take().inspect(|reason| error!("{reason}"));
        true
    }

    pub fn audio(&self, sound: &Sound) -> Option<Arc<Audio>> {
        self.playables.get(&sound.instance.effect())?.sounds.get(&*sound.file).cloned()
    }
}

/// Equal names mean equal contents. The copy that the renderer knows already is kept, to spare an upload.
fn gather<'a, T: 'a>(
    known: &HashMap<String, Arc<T>>,
    wanted: impl Iterator<Item = (&'a String, &'a Arc<T>)>,
) -> HashMap<String, Arc<T>> {
    wanted.map(|(name, asset)| (name.clone(), known.get(name).unwrap_or(asset).clone())).collect()
}

impl brisance_wgpu::Assets for Stock {
    fn texture(&self, name: &str) -> Option<Arc<Image>> {
        self.textures.get(name).cloned()
    }

    fn model(&self, name: &str) -> Option<Arc<Model>> {
        self.models.get(name).cloned()
    }
}

//! The models and sounds that effects use.

use std::sync::{Arc, OnceLock};

use brisance_effect::{Effect, FieldPath, Model, Problem};

use super::{Asset, Assets, Places};
use crate::{Context, Diagnostic, Entry, File, Location, limits};
use crate::{ModelError, ModelFile, Recording, SoundError};

/// A rock about 0.4 across, which stands in for debris.
pub const CHUNK_MODEL: &str = "builtin:chunk";
/// A soft additive ball of radius 1, which stands in for the shape of a blast.
pub const GLOW_MODEL: &str = "builtin:glow";
/// A white ball of radius 1.
pub const SPHERE_MODEL: &str = "builtin:sphere";
/// A bang and a rumble, which stands in for any sound.
pub const EXPLOSION_SOUND: &str = "builtin:explosion";

/// The models that need no file.
pub const BUILTIN_MODELS: [&str; 3] = [CHUNK_MODEL, GLOW_MODEL, SPHERE_MODEL];
/// The sounds that need no file.
pub const BUILTIN_SOUNDS: [&str; 1] = [EXPLOSION_SOUND];

/// What it takes to note that one place uses one file.
const BYTES_PER_NAME: usize = 512;

impl Assets {
    /// The model with a name, and its file.
    pub fn model(&self, name: &str) -> Option<(&ModelFile, &File)> {
        let (file, decoded) = self.models.get(name)?;
        Some((decoded.as_ref().ok()?, file))
    }

    /// The sound with a name, decoded on the first call, and its file.
    pub fn sound(&self, name: &str) -> Option<(Result<&Recording, &SoundError>, &File)> {
        let asset = self.sounds.get(name)?;
        let decoded = asset.decoded.get_or_init(|| {
            let (bytes, mut numbers) = (self.prop_bytes.read(&asset.file, limits::ASSET_BYTES)?, 0);
            let recording = Recording::decode_counting(&bytes, &mut numbers);
            self.prop_bytes.spend((numbers * size_of::<f32>()) as u64);
            recording
        });
        Some((decoded.as_ref(), &asset.file))
    }

    /// Decodes an effect's sounds and its models' textures, and warns of those that are damaged.
    pub fn check_props(&self, effect: &Effect, entry: &Entry) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for layer in effect.layers.values() {
            if let Some((model, _)) = layer.mesh.as_ref().and_then(|mesh| self.model(&mesh.model)) {
                found.extend(model.textures.iter().filter_map(|file| self.check(file.name(), entry)));
            }
            if let Some((Err(error), file)) = layer.sound.as_ref().and_then(|sound| self.sound(&sound.file)) {
                let at = self.sounds[file.name()].uses.first_in(entry).unwrap_or(&entry.definition);
                let warning = Diagnostic::warning(
                    "bad-sound",
                    at.clone(),
                    format!("cannot decode `{}`: {error}", file.name()),
                );
                found.push(warning.with_help(format!("`{EXPLOSION_SOUND}` stands in")));
            }
        }
        found
    }

    /// Warns of the animations that an effect names and its models lack.
    pub fn check_animations(&self, effect: &Effect, entry: &Entry) -> Vec<Diagnostic> {
        let lacking = effect.layers.iter().filter_map(|(name, layer)| {
            let mesh = layer.mesh.as_ref()?;
            let (wanted, model) = (mesh.animation.as_ref()?, &self.model(&mesh.model)?.0.model);
            model.animation(wanted).is_none().then_some((name, wanted, model))
        });
        let warn = |(layer, wanted, model): (&String, &String, &Arc<Model>)| {
            let path = FieldPath::layer(layer).join("mesh").join("animation");
            let message = format!("the model has no animation `{wanted}`, and stays at rest");
            let at =
                entry.diagnose(&Problem { path, message: String::new(), help: None, span: None }).location;
            let names = model.data().animations.iter().map(|animation| animation.name.as_str());
            let warning = Diagnostic::warning("unknown-animation", at, message);
            let listed: Vec<_> = names.clone().take(20).map(|name| format!("`{name}`")).collect();
            let help = if listed.is_empty() {
                "it has none".into()
            } else {
                format!("it has {}", listed.join(", "))
            };
            warning.with_help(help).suggesting(wanted, names)
        };
        lacking.map(warn).collect()
    }
}

impl Context {
    /// The name by which an effect refers to a model that was `written` at a place, and `found` by the
    /// dialect's own rules. If it was not, or does not decode, this warns and returns `stand_in`.
    pub fn model(
        &mut self,
        found: Option<File>,
        written: &str,
        stand_in: &'static str,
        at: &Location,
    ) -> String {
        let Some(file) = found else {
            let message = format!("the model `{written}` was not found; `{stand_in}` stands in");
            self.report_missing_asset(Diagnostic::warning("missing-model", at.clone(), message));
            self.assets.add_stand_in(at);
            return stand_in.into();
        };
        if !self.has_room_for(0, at) {
            return stand_in.into();
        }
        match self.decode_model(&file) {
            Ok(model) => {
                // Each use goes through these.
                let names = model.textures.len() + model.missing_textures.len() + model.side_files.len();
                self.spend(names * BYTES_PER_NAME + size_of_val(&model.model.data().animations[..]));
                for texture in model.textures {
                    self.assets.add_texture(texture, at);
                }
                for texture in model.missing_textures {
                    let message = format!("the texture `{texture}` of the model `{written}` was not found");
                    let warning = Diagnostic::warning("missing-texture", at.clone(), message);
                    self.report_missing_asset(warning.with_help("put it beside the model"));
                    self.assets.add_stand_in(at);
                }
                file.name().into()
            }
            Err(error) => {
                let warning = Diagnostic::warning(
                    "bad-model",
                    at.clone(),
                    format!("cannot decode `{}`: {error}", file.name()),
                );
                self.report(warning.with_help(format!("`{stand_in}` stands in")));
                self.assets.add_stand_in(at);
                stand_in.into()
            }
        }
    }

    pub(crate) fn decode_model(&mut self, file: &File) -> Result<ModelFile, ModelError> {
        let decode = || (file.clone(), ModelFile::decode(file, &self.files, &self.assets.prop_bytes));
        self.assets.models.entry(file.name().into()).or_insert_with(decode).1.clone()
    }

    /// The length of an animation, named in any letter case, of a model that [`Context::model`] named.
    pub fn animation_seconds(&self, model: &str, animation: &str) -> Option<f32> {
        Some(self.assets.model(model)?.0.model.animation(animation)?.seconds)
    }

    /// Like [`Context::model`], for a sound. It is decoded when first wanted.
    pub fn sound(&mut self, found: Option<File>, written: &str, at: &Location) -> String {
        let Some(file) = found else {
            let message = format!("the sound `{written}` was not found; `{EXPLOSION_SOUND}` stands in");
            self.report_missing_asset(Diagnostic::warning("missing-sound", at.clone(), message));
            return self.sound_stand_in(at);
        };
        let name = file.name().to_owned();
        let unread = || Asset { file, uses: Places::default(), decoded: OnceLock::new() };
        self.assets.sounds.entry(name.clone()).or_insert_with(unread).uses.insert(at);
        name
    }

    /// The built-in sound for something missing that the reader itself reports at a place.
    pub fn sound_stand_in(&mut self, at: &Location) -> String {
        self.assets.add_stand_in(at);
        EXPLOSION_SOUND.into()
    }
}

//! The files that effects use, decoded when first wanted.

pub(crate) mod props;
mod shared;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use brisance_effect::Effect;

use crate::allowance::Allowance;
use crate::files::file_name;
use crate::{
    Bitmap, Diagnostic, Entry, File, ImageError, Location, ModelError, ModelFile, Recording, SoundError,
    limits,
};

/// How the name of an asset that needs no file begins.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// The stand-ins, each with the words that call for it. The first is also the default.
pub(crate) const STAND_INS: [(&str, &[&str]); 4] = [
    ("builtin:flare", &["flare", "glow", "flash", "halo"]),
    ("builtin:smoke", &["smok", "cloud", "dust", "fog", "steam", "mist", "puff", "dirt"]),
    ("builtin:spark", &["spark", "ember", "star", "streak", "tracer", "rain", "drop"]),
    ("builtin:fire", &["fire", "flam", "expl", "burn", "blast", "lava", "torch"]),
];

/// The built-in texture that best replaces a missing one, going by its name.
pub fn texture_stand_in(name: &str) -> &'static str {
    let name = name[..name.floor_char_boundary(limits::PATH_BYTES)].to_lowercase();
    let hinted = STAND_INS.iter().find(|(_, words)| words.iter().any(|word| name.contains(word)));
    hinted.unwrap_or(&STAND_INS[0]).0
}

/// What an effect can name a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssetKind {
    /// Of a sprite.
    Texture,
    /// Of a mesh.
    Model,
    /// Of a sound.
    Sound,
}

impl AssetKind {
    /// Each kind.
    pub const ALL: [Self; 3] = [Self::Texture, Self::Model, Self::Sound];

    /// Visits the name of every asset of this kind that an effect uses.
    pub fn visit(self, effect: &mut Effect, visit: impl FnMut(&mut String)) {
        match self {
            Self::Texture => effect.visit_textures(visit),
            Self::Model => effect.visit_models(visit),
            Self::Sound => effect.visit_sounds(visit),
        }
    }
}

/// The assets of a set of effects, by the names that the effects use for them.
#[derive(Debug)]
pub struct Assets {
    images: HashMap<String, Asset<Result<Bitmap, ImageError>>>,
    models: HashMap<String, (File, Result<ModelFile, ModelError>)>,
    sounds: HashMap<String, Asset<Result<Recording, SoundError>>>,
    stand_ins: Places,
    prop_bytes: Allowance,
    image_bytes: Allowance,
}

impl Default for Assets {
    fn default() -> Self {
        let (images, models, sounds, stand_ins) = Default::default();
        let prop_bytes = Allowance::new("the models and sounds together", limits::TOTAL_PROP_BYTES);
        let image_bytes = Allowance::new("the images together", limits::TOTAL_IMAGE_BYTES);
        Self { images, models, sounds, stand_ins, prop_bytes, image_bytes }
    }
}

#[derive(Debug)]
struct Asset<T> {
    file: File,
    uses: Places,
    decoded: OnceLock<T>,
}

impl<T> Asset<T> {
    /// `compared` is what it decoded to before and what it does now, if it had been wanted and is still there.
    fn hand_over<D: PartialEq>(
        self,
        name: String,
        compared: Option<(Option<D>, Option<D>)>,
        successors: &mut HashMap<String, Self>,
        still_used: &HashSet<String>,
        changed: &mut Vec<String>,
    ) {
        match (compared, successors.get_mut(&name)) {
            (Some((old, new)), Some(successor)) if new.is_none() && old.is_some() || old == new => {
                successor.decoded = self.decoded;
            }
            (Some(_), _) => changed.push(name),
            (None, None) if still_used.contains(&name) => _ = successors.insert(name, self),
            _ => {}
        }
    }
}

/// Places in scripts, by file and offset.
#[derive(Debug, Default)]
struct Places(HashMap<String, BTreeMap<usize, Location>>);

impl Places {
    fn insert(&mut self, at: &Location) {
        self.0.entry(at.file().into()).or_default().insert(at.span().start, at.clone());
    }

    fn first_in(&self, entry: &Entry) -> Option<&Location> {
        // In a binary file every place is empty.
        let offsets = |span: std::ops::Range<usize>| span.start..span.end.max(span.start + 1);
        entry
            .extents()
            .find_map(|extent| Some(self.0.get(extent.file())?.range(offsets(extent.span())).next()?.1))
    }
}

impl Assets {
    fn image_entry(&mut self, file: &File) -> &mut Asset<Result<Bitmap, ImageError>> {
        let unread = || Asset { file: file.clone(), uses: Places::default(), decoded: OnceLock::new() };
        self.images.entry(file.name().into()).or_insert_with(unread)
    }

    pub(crate) fn add_texture(&mut self, file: File, at: &Location) -> String {
        self.image_entry(&file).uses.insert(at);
        file.name().into()
    }

    pub(crate) fn add_stand_in(&mut self, at: &Location) {
        self.stand_ins.insert(at);
    }

    pub(crate) fn decode(&mut self, file: &File) -> Result<Bitmap, ImageError> {
        self.image_entry(file);
        self.decoded(&self.images[file.name()]).clone()
    }

    fn decoded<'a>(&self, asset: &'a Asset<Result<Bitmap, ImageError>>) -> &'a Result<Bitmap, ImageError> {
        asset.decoded.get_or_init(|| {
            Bitmap::decode_within(
                &self.image_bytes.read(&asset.file, limits::ASSET_BYTES)?,
                &self.image_bytes,
            )
        })
    }

    /// The file behind an asset's name.
    pub fn file(&self, name: &str) -> Option<&File> {
        self.images.get(name).map(|asset| &asset.file)
    }

    /// A texture's pixels, decoded on the first call. `None` if no file has that name.
    pub fn image(&self, name: &str) -> Option<Result<&Bitmap, &ImageError>> {
        self.images.get(name).map(|asset| self.decoded(asset).as_ref())
    }

    /// The files of every texture, model and sound.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        let (images, sounds) = (self.images.values(), self.sounds.values());
        let models = self.models.values().map(|(file, _)| file);
        images.map(|asset| &asset.file).chain(sounds.map(|asset| &asset.file)).chain(models)
    }

    /// Takes over the assets of an earlier load that this one lacks or cannot decode, if effects from that
    /// load still use them or they had been wanted. Returns the names of those that had been wanted and differ.
    pub fn succeed(&mut self, earlier: Self, still_used: &HashSet<String>) -> Vec<String> {
        let (mut changed, mut still_used) = (Vec::new(), still_used.clone());
        for (name, old) in earlier.models {
            let new = self.model(&name).map(|(new, _)| &new.model);
            match (&old.1, new) {
                (Ok(old), Some(new)) if old.model != *new => changed.push(name),
                (Ok(model), None) if still_used.contains(&name) => {
                    still_used.extend(model.textures.iter().map(|file| file.name().to_owned()));
                    self.models.insert(name, old);
                }
                _ => {}
            }
        }
        for (name, old) in earlier.images {
            let pixels = |decoded: Result<&Bitmap, _>| decoded.ok().map(|bitmap| bitmap.image.clone());
            let compared =
                old.decoded.get().and_then(|old| Some((pixels(old.as_ref()), pixels(self.image(&name)?))));
            old.hand_over(name, compared, &mut self.images, &still_used, &mut changed);
        }
        for (name, old) in earlier.sounds {
            let samples = |decoded: Result<&Recording, _>| decoded.ok().map(|sound| sound.audio.clone());
            let compared = old
                .decoded
                .get()
                .and_then(|old| Some((samples(old.as_ref()), samples(self.sound(&name)?.0))));
            old.hand_over(name, compared, &mut self.sounds, &still_used, &mut changed);
        }
        changed.sort();
        changed
    }

    /// The built-in texture that replaces this one if its file is damaged.
    pub fn stand_in_for(&self, name: &str) -> &'static str {
        texture_stand_in(file_name(name))
    }

    /// Decodes one of an effect's textures. If it is damaged, warns where the effect names it.
    pub fn check(&self, name: &str, entry: &Entry) -> Option<Diagnostic> {
        let error = self.image(name)?.err()?;
        let at = self.images[name].uses.first_in(entry).unwrap_or(&entry.definition);
        Some(error.diagnose(name, at.clone()).with_help(format!("`{}` stands in", self.stand_in_for(name))))
    }

    /// Whether a built-in asset stands in for something of an effect's that is missing or damaged.
    pub fn has_stand_in(&self, entry: &Entry) -> bool {
        let mut is_damaged = false;
        if let Some(mut effect) = entry.effect.clone() {
            effect.visit_textures(|name| is_damaged |= matches!(self.image(name), Some(Err(_))));
            is_damaged |= !self.check_props(&effect, entry).is_empty();
        }
        is_damaged || self.stand_ins.first_in(entry).is_some()
    }
}

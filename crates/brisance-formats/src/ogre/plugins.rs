//! A game's own emitter, affector and renderer types.

use std::error::Error;
use std::sync::Arc;

use brisance_effect::{Emitter, IndexMap, Layer};

use super::Attributes;
use super::script::Word;
use crate::{Context, Diagnostic};

/// What a plugin gives back. An error keeps the system from playing, and is shown at the type's name.
pub type PluginResult = Result<(), Box<dyn Error>>;

type Plugin<T> = Arc<dyn Fn(&mut Attributes, &mut T) -> PluginResult + Send + Sync>;

/// The emitter, affector and renderer types that a host adds to the reader, as Ogre's plugins do.
///
/// A plugin reads its attributes and edits the effect that is being built, so what it adds runs as fast
/// as everything else, and survives conversion. One with the name of a standard type replaces it.
///
/// ```
/// use brisance_effect::{Motion, Value};
/// use brisance_formats::ogre::{Ogre, Plugins};
/// use brisance_formats::{Options, Source, load};
///
/// let plugins = Plugins::default().with_affector("Drag", |attributes, layer| {
///     let strength = attributes.real("strength").unwrap_or(1.0);
///     layer.motion.push(Motion::Drag(strength.into()));
///     Ok(())
/// });
/// let options = Options::default().with_reader(Ogre { plugins, ..Ogre::default() });
///
/// let script = "particle_system Dust { emitter Point { } affector Drag { strength 3 } }";
/// let loaded = load(&[Source::memory("dust.particle", script)], &options);
/// let dust = loaded.entries[0].effect.as_ref().unwrap();
/// assert_eq!(dust.layers["particles"].motion, [Motion::Drag(Value::Number(3.0))]);
/// ```
#[derive(Clone, Default)]
pub struct Plugins {
    pub(super) emitters: IndexMap<String, Plugin<Emitter>>,
    pub(super) affectors: IndexMap<String, Plugin<Layer>>,
    pub(super) renderers: IndexMap<String, Plugin<Layer>>,
}

impl Plugins {
    /// Adds an emitter type. It is handed a `Point` emitter with all the common attributes applied.
    pub fn with_emitter(
        mut self,
        name: &str,
        plugin: impl Fn(&mut Attributes, &mut Emitter) -> PluginResult + Send + Sync + 'static,
    ) -> Self {
        self.emitters.insert(name.into(), Arc::new(plugin));
        self
    }

    /// Adds an affector type. It is handed the layer with the `motion` of the affectors before it, and
    /// the `color`, `size` and `rotation` that all the standard ones give.
    pub fn with_affector(
        mut self,
        name: &str,
        plugin: impl Fn(&mut Attributes, &mut Layer) -> PluginResult + Send + Sync + 'static,
    ) -> Self {
        self.affectors.insert(name.into(), Arc::new(plugin));
        self
    }

    /// Adds a renderer type. It is handed the layer as the `billboard` renderer would draw it, and the
    /// system's attributes.
    pub fn with_renderer(
        mut self,
        name: &str,
        plugin: impl Fn(&mut Attributes, &mut Layer) -> PluginResult + Send + Sync + 'static,
    ) -> Self {
        self.renderers.insert(name.into(), Arc::new(plugin));
        self
    }
}

/// One use of a plugin in a script.
pub(super) struct Custom<T> {
    pub plugin: Plugin<T>,
    pub name: Word,
    pub attributes: Attributes,
}

impl<T> Custom<T> {
    /// Runs the plugin, and reports what it and the attributes' reader have to say.
    pub fn apply(&self, target: &mut T, context: &mut Context) -> Option<()> {
        let mut attributes = self.attributes.clone();
        if let Err(error) = (self.plugin)(&mut attributes, target) {
            let message = format!("`{}` cannot be used here: {error}", self.name.text);
            context.report(Diagnostic::error("plugin", self.name.at.clone(), message));
            return None;
        }
        attributes.finish().into_iter().for_each(|warning| context.report(warning));
        Some(())
    }
}

//! The top of the model.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::serde_support::is_default;
use crate::{Expression, Layer, Surface, Value};

/// The tick of an effect that names none, in seconds.
pub const DEFAULT_TICK: f64 = 1.0 / 60.0;

/// A particle effect: layers that share a clock, parameters and budgets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// The fixed step of the simulation, in seconds. Default 1/60.
    #[serde(skip_serializing_if = "is_default_tick")]
    pub tick: f64,
    /// Whether frames between ticks are interpolated. If not, they show the last whole tick. Default `true`.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub interpolate: bool,
    /// What the effect's colours mean, and the space in which it prefers to be blended.
    #[serde(skip_serializing_if = "is_default")]
    pub color_space: ColorSpace,
    /// Whether stored colours prefer a target that keeps values above 1 and is tone-mapped, as linear ones do.
    #[serde(skip_serializing_if = "is_default")]
    pub hdr: bool,
    /// Seconds out of view after which an instance pauses, in worlds that allow it. Default: never.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freeze_unseen_after: Option<f32>,
    /// Seconds that an instance has already run when it starts. `time` is negative during them. Default 0.
    #[serde(skip_serializing_if = "is_default")]
    pub warm_up: f32,
    /// What `wind` is in a world whose host has set none. Default: still air.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_wind: Option<[f32; 3]>,
    /// Numbers or vectors that the game may set for each instance, with their defaults. They are constants.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub params: IndexMap<String, Value>,
    /// Numbers or vectors that each instance keeps and all layers can read, with their starting constants.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub state: IndexMap<String, Value>,
    /// A script that steps `state` at the start of every tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each_tick: Option<Expression>,
    /// Names for values, which are worked out wherever they are used.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub define: IndexMap<String, Value>,
    /// Limits on live particles that several layers of an instance share.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub budgets: IndexMap<String, Budget>,
    /// The layers, in drawing order.
    pub layers: IndexMap<String, Layer>,
    /// Meshes that shapes can name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub surfaces: IndexMap<String, Surface>,
}

fn is_default_tick(tick: &f64) -> bool {
    *tick == DEFAULT_TICK
}

impl Default for Effect {
    fn default() -> Self {
        Self {
            tick: DEFAULT_TICK,
            interpolate: true,
            color_space: ColorSpace::default(),
            hdr: false,
            freeze_unseen_after: None,
            params: IndexMap::new(),
            budgets: IndexMap::new(),
            layers: IndexMap::new(),
            warm_up: 0.0,
            default_wind: None,
            state: IndexMap::new(),
            each_tick: None,
            define: IndexMap::new(),
            surfaces: IndexMap::new(),
        }
    }
}

impl Effect {
    /// Visits the name of every model that the effect uses, so that it can be read or replaced.
    pub fn visit_models(&mut self, visit: impl FnMut(&mut String)) {
        self.layers.values_mut().filter_map(|layer| Some(&mut layer.mesh.as_mut()?.model)).for_each(visit);
    }

    /// Visits the name of every sound that the effect uses, so that it can be read or replaced.
    pub fn visit_sounds(&mut self, visit: impl FnMut(&mut String)) {
        self.layers.values_mut().filter_map(|layer| Some(&mut layer.sound.as_mut()?.file)).for_each(visit);
    }

    /// Visits the name of every texture that the effect uses, so that it can be read or replaced.
    pub fn visit_textures(&mut self, mut visit: impl FnMut(&mut String)) {
        for sprite in self.layers.values_mut().filter_map(|layer| layer.sprite.as_mut()) {
            let stages = sprite.passes.iter_mut().flat_map(|pass| &mut pass.textures);
            sprite.texture.iter_mut().chain(stages.flat_map(|stage| &mut stage.images)).for_each(&mut visit);
        }
    }
}

/// How colour values relate to light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ColorSpace {
    /// Amounts of light, which may exceed 1. Textures and `#rrggbb` colours are decoded from sRGB.
    #[default]
    Linear,
    /// Display values, blended as they are stored, as older engines do.
    Stored,
}

impl ColorSpace {
    /// The amount of light that an sRGB value stands for, with the same bits on every platform.
    pub fn decode_srgb(value: f32) -> f32 {
        if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
    }

    /// The inverse of [`ColorSpace::decode_srgb`].
    pub fn encode_srgb(light: f32) -> f32 {
        if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 }
    }
}

/// A limit on the live particles of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// The most particles alive at once.
    pub limit: u32,
    /// Who goes without when a tick asks for more than is free.
    #[serde(default, skip_serializing_if = "is_default")]
    pub share: Share,
}

/// How a budget is divided. Births that are cut are not owed later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Share {
    /// Earlier layers and emitters are served first.
    #[default]
    FirstCome,
    /// Every request is scaled by the same factor and rounded down.
    Proportional,
}

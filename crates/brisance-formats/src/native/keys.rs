//! The keys that a file has beyond the model's. They are resolved as it is loaded.

use brisance_effect::Value;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// How an effect is built from others.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub(super) struct Reuse {
    /// An effect to start from: `NAME`, `FILE:NAME` or `builtin:NAME`. This one's keys are merged into it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extends: Option<String>,
    /// What to take out of the extended effect, as paths such as `layers.smoke` or `layers.sparks.spawn.burst`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remove: Vec<String>,
    /// Other effects that play as parts of this one. They are drawn before its own layers.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub include: IndexMap<String, Part>,
}

impl Reuse {
    pub const KEYS: [&str; 3] = ["extends", "remove", "include"];
}

/// An effect that plays within another.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Part {
    /// The effect to play: `NAME`, `FILE:NAME` or `builtin:NAME`.
    pub effect: String,
    /// Seconds before it starts, rounded up to whole ticks.
    #[serde(default)]
    pub delay: f32,
    /// Where it stands, in the instance's axes.
    #[serde(default)]
    pub offset: [f32; 3],
    /// Values for its parameters. They may read this effect's own `params`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub params: IndexMap<String, Value>,
}

/// A surface that is read from a model file.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct ModelSurface {
    /// A model file, whose triangles are taken in its rest pose.
    pub model: String,
    /// A factor on the model's size. Default 1.
    pub scale: Option<f32>,
}

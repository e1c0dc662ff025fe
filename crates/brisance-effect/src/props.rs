//! Particles shown as something other than a sprite: a mesh, a light, a sound or a camera shake.

use serde::{Deserialize, Serialize};

use crate::serde_support::is_default;
use crate::{Billboards, Value};

/// A model for each particle, tinted by the layer's `color`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    /// A model file, or `builtin:NAME`.
    pub model: String,
    /// A factor on the model's size, or one for each of its axes. Default 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<Value>,
    /// How it is turned: a quaternion (x, y, z, w), which is normalised. Default: not at all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orientation: Option<Value>,
    /// The name of the model's animation to play. Default: its rest pose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub animation: Option<String>,
    /// Seconds into the animation. Default `age`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub animation_time: Option<Value>,
    /// How those of the model's parts turn that follow the viewer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub billboards: Billboards,
}

/// A point light for each particle, with the layer's `color`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Light {
    /// The distance at which the light has faded to nothing.
    pub radius: Value,
    /// A factor on the layer's `color`. Default 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intensity: Option<Value>,
}

/// A sound that starts at each particle's birth, and plays to its own end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Sound {
    /// A sound file, or `builtin:NAME`.
    pub file: String,
    /// A factor on its amplitude. Default 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub volume: Option<Value>,
    /// A factor on its speed, and so on its pitch. Default 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pitch: Option<Value>,
    /// The distance up to which it is heard in full, and that from which it is silent.
    /// Default: it is heard alike everywhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f32; 2]>,
    /// Whether it repeats for the particle's lifetime.
    #[serde(default, skip_serializing_if = "is_default")]
    pub looping: bool,
}

/// A trembling of nearby cameras while the particle lives.
///
/// Along each of its own axes (right, up, back) a camera at the particle moves by
/// `amplitude * sin(360 * frequency * (age + phase))`. At a distance `d` below `radius` that is divided
/// by `(1 + 10 * d / radius)²`; beyond it nothing is felt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Shake {
    /// How far the camera moves, along all axes or along each.
    pub amplitude: Value,
    /// Shakes a second, for all axes or for each. Default 10.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frequency: Option<Value>,
    /// Seconds by which the shaking is advanced, for all axes or for each. Default: random.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Value>,
    /// The distance beyond which it is not felt.
    pub radius: Value,
    /// Degrees that the camera turns about an axis for each unit that it moves along it. Default 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<Value>,
}

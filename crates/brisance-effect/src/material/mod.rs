//! How a fragment gets its colour and is blended: a small fixed-function pipeline.

mod blend;
mod stage;

use serde::{Deserialize, Serialize};

use crate::serde_support::is_default;
pub use blend::{Blend, BlendFactor, BlendOperation, BlendRule, CustomBlend};
pub use stage::{Combine, CombineInput, CombineOperation, Filter, Mipmaps, TextureStage, UvTransform, Wrap};

/// One drawing of a layer's quads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Pass {
    /// How the fragment combines with what is behind it.
    #[serde(skip_serializing_if = "is_default")]
    pub blend: Blend,
    /// What replaces the particle's colour as the base colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lighting: Option<Lighting>,
    /// Which fragments are kept, by their final alpha.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha_test: Option<AlphaTest>,
    /// Which fragments are kept, by their distance against the depth buffer's.
    #[serde(skip_serializing_if = "is_default")]
    pub depth_test: Compare,
    /// Whether kept fragments hide what is later drawn behind them.
    #[serde(skip_serializing_if = "is_default")]
    pub depth_write: bool,
    /// Which side is not drawn.
    #[serde(skip_serializing_if = "is_default")]
    pub cull: Cull,
    /// Fades the fragment out as the scene behind it comes nearer than this distance. Default 0.
    #[serde(skip_serializing_if = "is_default")]
    pub soft: f32,
    /// Makes the pass bend the picture instead of colouring it, as hot air does. What is seen at a
    /// fragment is fetched from `distortion * alpha * (2 * texel.rg - 1)` units further along the image's
    /// own right and down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distortion: Option<f32>,
    /// Stages that are applied in order, each to the colour so far, starting from the base colour.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<TextureStage>,
}

/// A base colour that follows the scene: `rgb = emissive + ambient * the scene's ambient light + diffuse * the
/// point lights`. Stored colours stop at 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Lighting {
    /// What reflects ambient light.
    pub ambient: ColorSource,
    /// What reflects point lights, and gives the alpha.
    pub diffuse: ColorSource,
    /// What glows by itself.
    pub emissive: ColorSource,
}

/// A colour of a lit material.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ColorSource {
    /// The particle's colour.
    Particle,
    /// The particle's colour, with red, green and blue times this.
    Share(f32),
    /// This colour, for all particles.
    Fixed([f32; 4]),
}

/// Keeps a fragment if its alpha compares so with `value`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AlphaTest {
    /// The comparison, with the fragment on the left.
    pub keep: Compare,
    /// The alpha to compare with, from 0 to 1.
    pub value: f32,
}

/// A comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the formulas")]
pub enum Compare {
    Never,
    Less,
    #[default]
    LessEqual,
    Equal,
    NotEqual,
    GreaterEqual,
    Greater,
    Always,
}

/// The side of a surface that is not drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    None,
    /// The back.
    Back,
    /// The front.
    Front,
}

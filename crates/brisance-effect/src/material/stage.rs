//! How a texture is sampled, and combined with the colour so far.

use serde::{Deserialize, Serialize};

use crate::serde_support::is_default;

/// A texture, and how it changes the colour so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TextureStage {
    /// One image, or the frames of an animation on the world's clock. Default: white.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<String>,
    /// Seconds for all the frames. At 0 the first one stays. Default 0.
    #[serde(skip_serializing_if = "is_default")]
    pub loop_seconds: f32,
    /// Picks among `images` by each sprite's `frame`, instead of by the clock.
    #[serde(skip_serializing_if = "is_default")]
    pub by_frame: bool,
    /// What lies beyond the edges, across and down. Default: clamped.
    #[serde(skip_serializing_if = "is_default")]
    pub wrap: [Wrap; 2],
    /// The colour beyond the edges, where `wrap` is `"border"`. Default: transparent black.
    #[serde(skip_serializing_if = "is_default")]
    pub border: [f32; 4],
    /// How texels are interpolated.
    #[serde(skip_serializing_if = "is_default")]
    pub filter: Filter,
    /// How smaller copies of the image are used at a distance.
    #[serde(skip_serializing_if = "is_default")]
    pub mipmaps: Mipmaps,
    /// Added to the mipmap level; a negative one sharpens. Default 0.
    #[serde(skip_serializing_if = "is_default")]
    pub mip_bias: f32,
    /// Decodes texels from sRGB even in an effect whose colours are stored values.
    #[serde(skip_serializing_if = "is_default")]
    pub srgb: bool,
    /// Moves the image over the quad.
    #[serde(skip_serializing_if = "is_default")]
    pub transform: UvTransform,
    /// The new red, green and blue. Default: the texel times the colour so far.
    #[serde(skip_serializing_if = "is_default")]
    pub color: Combine,
    /// The new alpha. Default: the same product.
    #[serde(skip_serializing_if = "is_default")]
    pub alpha: Combine,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Wrap {
    /// The edge's own texels.
    #[default]
    Clamp,
    /// The image again.
    Repeat,
    /// The image, mirrored.
    Mirror,
    /// The stage's border colour.
    Border,
}

/// How texels are interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// Between the four nearest.
    #[default]
    Linear,
    /// Not at all.
    Nearest,
}

/// How mipmap levels are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mipmaps {
    /// The nearest level.
    #[default]
    Nearest,
    /// A blend of the two nearest.
    Linear,
    /// Always the full image.
    None,
}

/// Texture coordinates are divided by `scale` about (½, ½), shifted, then turned about (½, ½).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct UvTransform {
    /// A factor on the size of the image, across and down.
    pub scale: [f32; 2],
    /// Added to the coordinates.
    pub shift: [f32; 2],
    /// Added to `shift` each second of the world's clock.
    pub shift_rate: [f32; 2],
    /// Degrees by which the coordinates turn, from u towards v.
    pub turn: f32,
    /// Added to `turn` each second of the world's clock.
    pub turn_rate: f32,
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { scale: [1.0; 2], shift: [0.0; 2], shift_rate: [0.0; 2], turn: 0.0, turn_rate: 0.0 }
    }
}

/// `operation(a, b)`. By default the texel times the colour so far; any other result is clamped to 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Combine {
    /// The formula.
    pub operation: CombineOperation,
    /// Its first input.
    pub a: CombineInput,
    /// Its second input.
    pub b: CombineInput,
}

impl Default for Combine {
    fn default() -> Self {
        Self { operation: CombineOperation::Multiply, a: CombineInput::Texture, b: CombineInput::Current }
    }
}

/// The formula of a texture stage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum CombineOperation {
    /// `a`
    Replace,
    /// `a * b`
    Multiply,
    /// `a * b * factor`
    MultiplyBy(f32),
    /// `a + b`
    Add,
    /// `a + b - ½`
    AddSigned,
    /// `a + b - a * b`
    Screen,
    /// `a - b`
    Subtract,
    /// `4 * dot(a.rgb - ½, b.rgb - ½)` in every channel
    Dot,
    /// `a * t + b * (1 - t)`, with `t` the alpha of this input
    MixByAlpha(CombineInput),
    /// The same, with `t` the matching channel of this input
    MixByColor(CombineInput),
}

/// An input of a texture stage's formula.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum CombineInput {
    /// This stage's texel.
    Texture,
    /// The colour so far.
    Current,
    /// The base colour.
    Base,
    /// A constant.
    Fixed([f32; 4]),
}

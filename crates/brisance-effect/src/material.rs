//! How a fragment gets its colour and is blended: a small fixed-function pipeline.

use serde::{Deserialize, Serialize};

use crate::serde_support::{ShortOrTable, is_default};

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

/// How a fragment `s` combines with the colour `d` behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(!remote, transform = crate::schema::or_custom_blend))]
#[serde(rename_all = "snake_case", remote = "Self")]
pub enum Blend {
    /// Covers it, as smoke does: `s.rgb * s.a + d * (1 - s.a)`.
    #[default]
    Alpha,
    /// Adds light, as fire does: `s.rgb * s.a + d`.
    Add,
    /// Adds light, whatever the alpha: `s.rgb + d`.
    AddColor,
    /// Both adds light and covers: `s.rgb + d * (1 - s.a)`.
    Premultiplied,
    /// Darkens it, as a scorch mark does: `s.rgb * d`.
    Multiply,
    /// Replaces it: `s.rgb`.
    Opaque,
    /// Any other equation.
    #[serde(skip)]
    Custom(CustomBlend),
}

impl Blend {
    const NAMED: [Self; 6] =
        [Self::Alpha, Self::Add, Self::AddColor, Self::Premultiplied, Self::Multiply, Self::Opaque];

    /// The equation for red, green and blue.
    pub fn color_rule(self) -> BlendRule {
        use BlendFactor::*;
        let (source, destination) = match self {
            Self::Alpha => (SourceAlpha, OneMinusSourceAlpha),
            Self::Add => (SourceAlpha, One),
            Self::AddColor => (One, One),
            Self::Premultiplied => (One, OneMinusSourceAlpha),
            Self::Multiply => (DestinationColor, Zero),
            Self::Opaque => (One, Zero),
            Self::Custom(custom) => return custom.color,
        };
        BlendRule { source, destination, operation: BlendOperation::Add }
    }

    /// The blend with this equation, by name if it has one.
    pub fn from_rule(color: BlendRule) -> Self {
        let named = Self::NAMED.into_iter().find(|blend| blend.color_rule() == color);
        named.unwrap_or(Self::Custom(CustomBlend { color, alpha: None }))
    }
}

impl Serialize for Blend {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Custom(custom) => custom.serialize(serializer),
            named => Self::serialize(named, serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Blend {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Named(#[serde(with = "Blend")] Blend);

        Ok(match ShortOrTable::deserialize(deserializer)? {
            ShortOrTable::Short(Named(blend)) => blend,
            ShortOrTable::Table(custom) => Self::Custom(custom),
        })
    }
}

/// Blend equations written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CustomBlend {
    /// The equation for red, green and blue.
    pub color: BlendRule,
    /// The equation for the target's alpha. Default: the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alpha: Option<BlendRule>,
}

/// `operation(s * source, d * destination)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct BlendRule {
    /// The fragment's factor.
    pub source: BlendFactor,
    /// The factor of the colour behind it.
    pub destination: BlendFactor,
    /// How the two products combine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub operation: BlendOperation,
}

/// A factor of a blend equation, as graphics APIs define it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the formulas")]
pub enum BlendFactor {
    Zero,
    One,
    SourceColor,
    OneMinusSourceColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationColor,
    OneMinusDestinationColor,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    SourceAlphaSaturated,
}

/// The operation of a blend equation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum BlendOperation {
    /// Source plus destination.
    #[default]
    Add,
    /// Source minus destination.
    Subtract,
    /// Destination minus source.
    ReverseSubtract,
    /// The lesser; the factors are ignored.
    Min,
    /// The greater; the factors are ignored.
    Max,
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

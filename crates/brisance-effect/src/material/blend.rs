//! How a fragment is combined with what is already there.

use serde::{Deserialize, Serialize};

use crate::serde_support::{ShortOrTable, is_default};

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

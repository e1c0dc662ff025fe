//! The choices that materials make.

use brisance::effect;

/// Converts an enum to its namesake here, dropping the variants' data.
macro_rules! mirror {
    ($($name:ident { $($variant:ident)* })*) => {$(
        impl From<effect::$name> for $name {
            fn from(own: effect::$name) -> Self {
                match own {
                    $(effect::$name::$variant { .. } => Self::$variant,)*
                }
            }
        }
    )*};
}

mirror! {
    Blend { Alpha Add AddColor Premultiplied Multiply Opaque Custom }
    BlendFactor {
        Zero One SourceColor OneMinusSourceColor SourceAlpha OneMinusSourceAlpha DestinationColor
        OneMinusDestinationColor DestinationAlpha OneMinusDestinationAlpha SourceAlphaSaturated
    }
    BlendOperation { Add Subtract ReverseSubtract Min Max }
    Compare { Never Less LessEqual Equal NotEqual GreaterEqual Greater Always }
    Cull { None Back Front }
    Wrap { Clamp Repeat Mirror Border }
    Mipmaps { Nearest Linear None }
    CombineInput { Texture Current Base Fixed }
    CombineOperation {
        Replace Multiply MultiplyBy Add AddSigned Screen Subtract Dot MixByAlpha MixByColor
    }
}

/// How a fragment `s` combines with the colour `d` behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Blend {
    /// `s.rgb * s.a + d * (1 - s.a)`
    Alpha,
    /// `s.rgb * s.a + d`
    Add,
    /// `s.rgb + d`
    AddColor,
    /// `s.rgb + d * (1 - s.a)`
    Premultiplied,
    /// `s.rgb * d`
    Multiply,
    /// `s.rgb`
    Opaque,
    /// Only the pass's rules say.
    Custom,
}

/// A factor of a blend equation, as graphics APIs define it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the usual ones")]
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

/// The operation of a blend equation, as graphics APIs define it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the usual ones")]
pub enum BlendOperation {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

/// A comparison, with the fragment on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the usual ones")]
pub enum Compare {
    Never,
    Less,
    LessEqual,
    Equal,
    NotEqual,
    GreaterEqual,
    Greater,
    Always,
}

/// The side of a surface that is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the usual ones")]
pub enum Cull {
    None,
    Back,
    Front,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the usual ones")]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
    Border,
}

/// How mipmap levels are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[expect(missing_docs, reason = "the names are the usual ones")]
pub enum Mipmaps {
    Nearest,
    Linear,
    None,
}

/// An input of a texture stage's formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum CombineInput {
    /// This stage's texel.
    Texture,
    /// The colour so far.
    Current,
    /// The base colour.
    Base,
    /// A constant.
    Fixed,
}

/// The formula of a texture stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum CombineOperation {
    /// `a`
    Replace,
    /// `a * b`
    Multiply,
    /// `a * b * factor`
    MultiplyBy,
    /// `a + b`
    Add,
    /// `a + b - 0.5`
    AddSigned,
    /// `a + b - a * b`
    Screen,
    /// `a - b`
    Subtract,
    /// `4 * dot(a.rgb - 0.5, b.rgb - 0.5)` in every channel
    Dot,
    /// `a * t.a + b * (1 - t.a)`
    MixByAlpha,
    /// `a * t + b * (1 - t)`
    MixByColor,
}

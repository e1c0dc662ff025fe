//! A pass's blend and tests, as the hardware's states.

use brisance_effect::{Blend, BlendFactor, BlendOperation, BlendRule, Compare};
use brisance_raster::shared::Reading;

pub const ADDING: wgpu::BlendState = {
    let (one, operation) = (wgpu::BlendFactor::One, wgpu::BlendOperation::Add);
    let add = wgpu::BlendComponent { src_factor: one, dst_factor: one, operation };
    wgpu::BlendState { color: add, alpha: add }
};

/// For `dual.wgsl`.
pub const DUAL: wgpu::BlendState = {
    let terms = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::OneMinusSrc1, ..ADDING.color };
    wgpu::BlendState { color: terms, alpha: terms }
};

/// Whether a pass blends by its colour, which only [`DUAL`] can fade exactly.
pub fn is_by_color(reading: &Reading) -> bool {
    let (source, destination) = (BlendFactor::SourceColor, BlendFactor::OneMinusSourceColor);
    let rule = BlendRule { source, destination, operation: BlendOperation::Add };
    [reading.pass.blend.color_rule(), reading.alpha_rule()] == [rule; 2] && reading.pass.distortion.is_none()
}

/// How a fragment that is soft or thin changes only a share of what it would.
#[derive(Clone, Copy, PartialEq)]
pub enum Fade {
    /// The shader multiplies by alpha and by that share, and one blend does the rest.
    Premultiplied,
    /// The channels that have a 1 in `fades` move towards a colour that would change nothing.
    Towards { fades: [f32; 4], neutral: [f32; 4] },
    /// There is no such colour, so the fragment is whole or dropped.
    AllOrNothing,
}

impl Fade {
    pub fn of(reading: &Reading) -> Self {
        use {BlendFactor::*, BlendOperation::*};

        if reading.over().is_some() || reading.pass.blend == Blend::Opaque {
            return Self::Premultiplied;
        }
        let color = |value| Self::Towards { fades: [1.0, 1.0, 1.0, 0.0], neutral: [value; 4] };
        let BlendRule { source, destination, operation } = reading.pass.blend.color_rule();
        match (operation, source, destination) {
            (Min, ..) | (Add, DestinationColor, Zero) | (Add, Zero, SourceColor) => color(1.0),
            (Max, ..) | (Add | ReverseSubtract, _, One | OneMinusSourceColor) => color(0.0),
            (Add, DestinationColor, SourceColor) => color(0.5),
            (Add | ReverseSubtract, SourceAlpha, OneMinusSourceAlpha) => {
                Self::Towards { fades: [0.0, 0.0, 0.0, 1.0], neutral: [0.0; 4] }
            }
            (Add | ReverseSubtract, _, OneMinusSourceAlpha) => {
                Self::Towards { fades: [1.0; 4], neutral: [0.0; 4] }
            }
            (Add, OneMinusSourceAlpha, SourceAlpha) => {
                Self::Towards { fades: [0.0, 0.0, 0.0, 1.0], neutral: [1.0; 4] }
            }
            (Add, _, SourceAlpha) => Self::Towards { fades: [1.0; 4], neutral: [0.0, 0.0, 0.0, 1.0] },
            _ => Self::AllOrNothing,
        }
    }
}

pub fn blend_state(reading: &Reading) -> wgpu::BlendState {
    let keep = BlendRule {
        source: BlendFactor::Zero,
        destination: BlendFactor::One,
        operation: BlendOperation::Add,
    };
    let color = component(reading.pass.blend.color_rule());
    match reading.pass.blend {
        _ if reading.pass.distortion.is_some() => ADDING,
        Blend::Custom(_) => wgpu::BlendState { color, alpha: component(reading.alpha_rule()) },
        Blend::Multiply => wgpu::BlendState { color, alpha: component(keep) },
        _ => wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    }
}

fn component(BlendRule { source, destination, operation }: BlendRule) -> wgpu::BlendComponent {
    let ignores_factors = matches!(operation, BlendOperation::Min | BlendOperation::Max);
    let [src_factor, dst_factor] = [source, destination].map(|factor| match factor {
        _ if ignores_factors => wgpu::BlendFactor::One,
        BlendFactor::Zero => wgpu::BlendFactor::Zero,
        BlendFactor::One => wgpu::BlendFactor::One,
        BlendFactor::SourceColor => wgpu::BlendFactor::Src,
        BlendFactor::OneMinusSourceColor => wgpu::BlendFactor::OneMinusSrc,
        BlendFactor::SourceAlpha => wgpu::BlendFactor::SrcAlpha,
        BlendFactor::OneMinusSourceAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        BlendFactor::DestinationColor => wgpu::BlendFactor::Dst,
        BlendFactor::OneMinusDestinationColor => wgpu::BlendFactor::OneMinusDst,
        BlendFactor::DestinationAlpha => wgpu::BlendFactor::DstAlpha,
        BlendFactor::OneMinusDestinationAlpha => wgpu::BlendFactor::OneMinusDstAlpha,
        BlendFactor::SourceAlphaSaturated => wgpu::BlendFactor::SrcAlphaSaturated,
    });
    let operation = match operation {
        BlendOperation::Add => wgpu::BlendOperation::Add,
        BlendOperation::Subtract => wgpu::BlendOperation::Subtract,
        BlendOperation::ReverseSubtract => wgpu::BlendOperation::ReverseSubtract,
        BlendOperation::Min => wgpu::BlendOperation::Min,
        BlendOperation::Max => wgpu::BlendOperation::Max,
    };
    wgpu::BlendComponent { src_factor, dst_factor, operation }
}

pub fn depth_compare(test: Compare, is_reversed: bool) -> wgpu::CompareFunction {
    use wgpu::CompareFunction::*;

    let [plain, reversed] = match test {
        Compare::Never => [Never; 2],
        Compare::Less => [Less, Greater],
        Compare::LessEqual => [LessEqual, GreaterEqual],
        Compare::Equal => [Equal; 2],
        Compare::NotEqual => [NotEqual; 2],
        Compare::GreaterEqual => [GreaterEqual, LessEqual],
        Compare::Greater => [Greater, Less],
        Compare::Always => [Always; 2],
    };
    if is_reversed { reversed } else { plain }
}

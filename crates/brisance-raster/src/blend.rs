//! The tests that keep a fragment, and the equations that blend it.

use brisance_effect::{BlendFactor, BlendOperation, BlendRule, Compare};
use fearless_simd::prelude::*;

use crate::lanes::{Colors, Floats, Mask, each_channel};

/// Values that differ by no more than `tolerance` count as equal.
#[inline(always)]
pub fn compare<S: Simd>(test: Compare, left: Floats<S>, right: Floats<S>, tolerance: Floats<S>) -> Mask<S> {
    let (less, greater) = ((left + tolerance).simd_lt(right), (left - tolerance).simd_gt(right));
    match test {
        Compare::Never => Mask::splat(left.simd, false),
        Compare::Less => less,
        Compare::LessEqual => !greater,
        Compare::Equal => !(less | greater),
        Compare::NotEqual => less | greater,
        Compare::GreaterEqual => !less,
        Compare::Greater => greater,
        Compare::Always => Mask::splat(left.simd, true),
    }
}

#[inline(always)]
pub fn blend<S: Simd>(rule: BlendRule, source: Colors<S>, destination: Colors<S>) -> Colors<S> {
    let new = source * factor(rule.source, source, destination);
    let old = destination * factor(rule.destination, source, destination);
    match rule.operation {
        BlendOperation::Add => new + old,
        BlendOperation::Subtract => new - old,
        BlendOperation::ReverseSubtract => old - new,
        BlendOperation::Min => each_channel!(|source, destination| source.min(destination)),
        BlendOperation::Max => each_channel!(|source, destination| source.max(destination)),
    }
}

#[inline(always)]
fn factor<S: Simd>(factor: BlendFactor, source: Colors<S>, destination: Colors<S>) -> Colors<S> {
    let one = Colors::splat(source.r.simd, [1.0; 4]);
    match factor {
        BlendFactor::Zero => Colors::splat(source.r.simd, [0.0; 4]),
        BlendFactor::One => one,
        BlendFactor::SourceColor => source,
        BlendFactor::OneMinusSourceColor => source.one_minus().clamp(1.0),
        BlendFactor::SourceAlpha => Colors::uniform(source.a),
        BlendFactor::OneMinusSourceAlpha => Colors::uniform(source.a).one_minus(),
        BlendFactor::DestinationColor => destination,
        BlendFactor::OneMinusDestinationColor => destination.one_minus().clamp(1.0),
        BlendFactor::DestinationAlpha => Colors::uniform(destination.a),
        BlendFactor::OneMinusDestinationAlpha => Colors::uniform(destination.a).one_minus(),
        BlendFactor::SourceAlphaSaturated => {
            Colors { a: one.a, ..Colors::uniform(source.a.min(one.a - destination.a)) }
        }
    }
}

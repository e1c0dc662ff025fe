//! A fragment's colour, from any chain of texture stages.

use brisance_effect::{Combine, CombineInput, CombineOperation};
use fearless_simd::Simd;
use glam::Mat2;

use crate::flipbook::{Frames, cross_fade};
use crate::lanes::{Colors, Floats, splat};
use crate::pipeline::Stage;
use crate::texture::FULL;

/// Compiled once, and not into each of its callers.
#[inline(never)]
pub fn shade<S: Simd>(
    stages: &[Stage],
    base: Colors<S>,
    uv: [Floats<S>; 2],
    footprint: Mat2,
    frames: Option<Frames>,
) -> Colors<S> {
    base.r.simd.vectorize(
        #[inline(always)]
        || run_stages(stages, base, uv, footprint, frames),
    )
}

#[inline(always)]
fn run_stages<S: Simd>(
    stages: &[Stage],
    base: Colors<S>,
    [u, v]: [Floats<S>; 2],
    footprint: Mat2,
    frames: Option<Frames>,
) -> Colors<S> {
    let mut current = base;
    for stage in stages {
        let mut texture = texels(stage, frames.map(|frames| frames.own), [u, v], footprint);
        if let Some(Frames { own, next: Some((shift, weight)), is_straight }) = frames {
            let later = texels(stage, Some(own + 1), [u + shift.x, v + shift.y], footprint);
            texture = cross_fade(texture, later, weight, is_straight);
        }
        let inputs = Inputs { texture, current, base };
        current = Colors { a: inputs.combine(&stage.alpha).a, ..inputs.combine(&stage.color) };
    }
    current
}

#[inline(always)]
fn texels<S: Simd>(
    stage: &Stage,
    frame: Option<usize>,
    [u, v]: [Floats<S>; 2],
    footprint: Mat2,
) -> Colors<S> {
    let sampler = frame.map_or(stage.sampler.as_ref(), |frame| stage.sampler_for(frame));
    let Some(sampler) = sampler else { return Colors::splat(u.simd, [1.0; 4]) };
    let (matrix, shift) = (stage.transform.matrix2, stage.transform.translation);
    let across = u * matrix.x_axis.x + v * matrix.y_axis.x + shift.x;
    let down = u * matrix.x_axis.y + v * matrix.y_axis.y + shift.y;
    sampler.sample(sampler.detail(matrix * footprint), [across, down])
        * Colors::splat(u.simd, [1.0 / FULL; 4])
}

struct Inputs<S: Simd> {
    texture: Colors<S>,
    current: Colors<S>,
    base: Colors<S>,
}

impl<S: Simd> Inputs<S> {
    #[inline(always)]
    fn get(&self, input: CombineInput) -> Colors<S> {
        match input {
            CombineInput::Texture => self.texture,
            CombineInput::Current => self.current,
            CombineInput::Base => self.base,
            CombineInput::Fixed(color) => Colors::splat(self.base.r.simd, color),
        }
    }

    #[inline(always)]
    fn combine(&self, combine: &Combine) -> Colors<S> {
        if let Combine {
            operation: CombineOperation::Multiply,
            a: CombineInput::Texture,
            b: CombineInput::Current,
        } = combine
        {
            return self.texture * self.current;
        }
        let simd = self.base.r.simd;
        let (a, b, half) = (self.get(combine.a), self.get(combine.b), Colors::splat(simd, [0.5; 4]));
        let result = match combine.operation {
            CombineOperation::Replace => a,
            CombineOperation::Multiply => a * b,
            CombineOperation::MultiplyBy(factor) => a * b * Colors::uniform(splat(simd, factor)),
            CombineOperation::Add => a + b,
            CombineOperation::AddSigned => a + b - half,
            CombineOperation::Screen => a + b - a * b,
            CombineOperation::Subtract => a - b,
            CombineOperation::Dot => {
                let product = (a - half) * (b - half);
                Colors::uniform((product.r + product.g + product.b) * 4.0)
            }
            CombineOperation::MixByAlpha(input) => b.mix(a, self.get(input).a),
            CombineOperation::MixByColor(input) => b + (a - b) * self.get(input),
        };
        result.clamp(1.0)
    }
}

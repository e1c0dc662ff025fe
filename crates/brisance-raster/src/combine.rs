//! A fragment's colour, from any chain of texture stages.

use brisance_effect::{Combine, CombineInput, CombineOperation};
use fearless_simd::Simd;
use glam::Mat2;

use crate::lanes::{Colors, Floats, splat};
use crate::pipeline::Stage;
use crate::texture::FULL;

#[inline(always)]
pub fn shade<S: Simd>(
    stages: &[Stage],
    base: Colors<S>,
    [u, v]: [Floats<S>; 2],
    footprint: Mat2,
) -> Colors<S> {
    let simd = u.simd;
    let mut current = base;
    for stage in stages {
        let texture = match &stage.sampler {
            Some(sampler) => {
                let (matrix, shift) = (stage.transform.matrix2, stage.transform.translation);
                let across = u * matrix.x_axis.x + v * matrix.y_axis.x + shift.x;
                let down = u * matrix.x_axis.y + v * matrix.y_axis.y + shift.y;
                sampler.sample(sampler.detail(matrix * footprint), [across, down])
                    * Colors::splat(simd, [1.0 / FULL; 4])
            }
            None => Colors::splat(simd, [1.0; 4]),
        };
        let inputs = Inputs { texture, current, base };
        current = Colors { a: inputs.combine(&stage.alpha).a, ..inputs.combine(&stage.color) };
    }
    current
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

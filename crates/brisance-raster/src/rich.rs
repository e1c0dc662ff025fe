//! Sets up the sprites and ribbons that need more than a colour and textures. The others never come here.

use brisance_effect::BlendFactor;
use brisance_sim::Style;
use fearless_simd::Simd;
use glam::{Vec2, Vec3};

use crate::bins::Draw;
use crate::fill::Filler;
use crate::fill::rich::{Lit, Look, Tint};
use crate::flipbook::Frames;
use crate::painter::Stock;
use crate::pipeline::Pipeline;
use crate::primitive::Primitive;
use crate::tile::Tile;
use crate::triangle::{Shading, Triangle};
use crate::{ribbon, sprite};

/// Whether a pass over a layer's sprites has to be drawn here.
#[inline]
pub fn is_needed(stock: &Stock, style: &Style, pipeline: &Pipeline) -> bool {
    pipeline.is_rich || style.frame_steps > 1 || (pipeline.is_lit() && !stock.lamps.is_empty())
}

/// A function of its own, which keeps it out of the way of the common case.
#[inline(never)]
pub fn draw<S: Simd>(simd: S, stock: &Stock, draws: &[Draw], tile: &mut Tile, filler: &mut Filler<S>) {
    let has_lamps = filler.around.has_lamps();
    simd.vectorize(
        #[inline(always)]
        || {
            for draw in draws {
                let pipeline = &stock.pipelines.passes[draw.pipeline as usize];
                let is_lit = has_lamps && pipeline.is_lit();
                for (primitive, look) in
                    parts(stock, draw.index as usize, pipeline, is_lit, tile.origin).iter().flatten()
                {
                    filler.fill_rich(tile, primitive, pipeline, look);
                }
            }
        },
    );
}

/// A sprite, or the two halves of the ribbon's quad that ends at it, set up for the tile at `origin`.
fn parts(
    stock: &Stock,
    index: usize,
    pipeline: &Pipeline,
    is_lit: bool,
    origin: Vec2,
) -> [Option<(Primitive, Look)>; 2] {
    let Stock { frame, scene, view, .. } = *stock;
    let sprite = frame.sprites[index].unpack();
    let style = &frame.styles[usize::from(sprite.style)];
    let frames = Frames::new(style, &sprite, pipeline.color_rule.source == BlendFactor::SourceAlpha);
    let ceiling = pipeline.lit_ceiling;
    if let Some(strip) = frame.ribbon_quad(index) {
        let mut halves = ribbon::HALVES.into_iter();
        return ribbon::triangles(&strip, pipeline, scene, view, origin).map(|triangle| {
            let (half, Triangle { primitive, basis, shading }) = halves.next().zip(triangle)?;
            let lit = is_lit.then(|| {
                let colors = half.map(|corner| pipeline.diffuse_color(strip.colors[corner], scene).into());
                Lit { diffuse: Tint::Smooth(Shading::new(&basis, colors)), puff: None, ceiling }
            });
            Some((primitive, Look { base: Tint::Smooth(shading), lit, frames, softness: 0.0 }))
        });
    }
    let quad = frame.quad(&sprite);
    let lit = is_lit.then(|| {
        let middle = Vec3::from(quad.corners[0]).midpoint(quad.corners[2].into());
        let radius = Vec2::from(sprite.size).abs().max_element() / 2.0;
        Lit {
            diffuse: Tint::Flat(pipeline.diffuse_color(sprite.color, scene)),
            puff: Some((middle, radius)),
            ceiling,
        }
    });
    // A pass that says how soft it is knows best.
    let softness = if scene.ground.is_some() && pipeline.soft == 0.0 { sprite::softness(&quad) } else { 0.0 };
    let look = Look { base: Tint::Flat(pipeline.base_color(sprite.color, scene)), lit, frames, softness };
    [sprite::primitive(&quad, view, origin, scene.smooth_thin).map(|primitive| (primitive, look)), None]
}

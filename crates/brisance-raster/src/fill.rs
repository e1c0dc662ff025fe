//! The inner loop: shades and blends the pixels that a primitive covers in a tile.

use brisance_effect::{Compare, Cull};
use fearless_simd::prelude::*;

use crate::blend::{blend, compare};
use crate::combine;
use crate::lanes::{Colors, Floats, LANES, Mask, each_channel, lane_numbers, load, splat, store};
use crate::pipeline::{Over, Pipeline};
use crate::primitive::{Band, Primitive};
use crate::sampler::{Detail, Sampler};
use crate::texture::FULL;
use crate::tile::{STRIDE, Tile};

/// Depths this close, relatively, are equal. Sprites in one plane must not fight over rounding errors.
const DEPTH_TOLERANCE: f32 = 4e-6;
/// Alphas are compared as 8-bit values would be.
const ALPHA_TOLERANCE: f32 = 0.5 / 255.0;

/// Draws a primitive whose base colour is `base`. No channel goes above `ceiling`.
#[inline(always)]
pub fn fill<S: Simd>(
    simd: S,
    tile: &mut Tile,
    primitive: &Primitive,
    pipeline: &Pipeline,
    base: [f32; 4],
    ceiling: f32,
) {
    if pipeline.cull == if primitive.clockwise { Cull::Front } else { Cull::Back } {
        return;
    }
    let base = Colors::splat(simd, base);
    let Some(over) = pipeline.simple else {
        return scan(
            simd,
            tile,
            primitive,
            pipeline.depth_test,
            &General { pipeline, primitive, base, ceiling },
        );
    };
    let sampler = pipeline.stages.first().and_then(|stage| stage.sampler.as_ref());
    let texture = sampler.map(|sampler| (sampler, sampler.detail(primitive.footprint(0.0, 0.0))));
    let base = if texture.is_some() { base * Colors::splat(simd, [1.0 / FULL; 4]) } else { base };
    scan(simd, tile, primitive, pipeline.depth_test, &Simple { texture, over, primitive, base, ceiling });
}

/// Neighbouring pixels of a primitive. The first is always inside its outline.
#[derive(Clone, Copy)]
struct Fragments<S: Simd> {
    /// The first one's index in the tile's channels.
    at: usize,
    columns: Floats<S>,
    row: f32,
    /// Which are inside the outline and pass the depth test.
    kept: Mask<S>,
    /// How much of each pixel the primitive covers.
    coverage: Floats<S>,
    /// What values of the primitive's planes are multiplied by.
    w: Floats<S>,
    uv: [Floats<S>; 2],
}

trait Shader<S: Simd> {
    fn draw(&self, tile: &mut Tile, fragments: Fragments<S>);
}

#[inline(always)]
fn scan<S: Simd>(
    simd: S,
    tile: &mut Tile,
    primitive: &Primitive,
    depth_test: Compare,
    shader: &impl Shader<S>,
) {
    let tests_depth =
        tile.has_depths || !matches!(depth_test, Compare::Less | Compare::LessEqual | Compare::Always);
    let rows = primitive.outline.rows(tile.origin);
    for first_row in rows.clone().step_by(LANES) {
        let [starts, ends] = primitive.outline.spans(simd, tile.origin, first_row, primitive.clockwise);
        for lane in 0..LANES.min(rows.end - first_row) {
            let (mut column, end) = (starts[lane], ends[lane]);
            let (row, row_start) = ((first_row + lane) as i32 as f32, (first_row + lane) * STRIDE);
            let (mut columns, limit) = (lane_numbers(simd) + column as f32, splat(simd, end as f32));
            while column < end {
                let one = splat(simd, 1.0);
                let mut fragments = Fragments {
                    at: row_start + column as u32 as usize,
                    columns,
                    row,
                    kept: columns.simd_lt(limit),
                    coverage: one,
                    w: one,
                    uv: [primitive.u.at(columns, row), primitive.v.at(columns, row)],
                };
                if let Some(divisor) = primitive.divisor {
                    fragments.w = one / divisor.at(columns, row);
                    fragments.uv = [fragments.uv[0] * fragments.w, fragments.uv[1] * fragments.w];
                }
                if let Some([along, across]) = &primitive.bands {
                    fragments.coverage = coverage(along, columns, row) * coverage(across, columns, row);
                }
                if tests_depth {
                    let depth = primitive.depth.at(columns, row) * fragments.w;
                    let nearest = load(simd, &tile.depths, fragments.at);
                    fragments.kept &= compare(depth_test, depth, nearest, depth.abs() * DEPTH_TOLERANCE);
                }
                shader.draw(tile, fragments);
                column += LANES as i32;
                columns += LANES as f32;
            }
        }
    }
}

#[inline(always)]
fn coverage<S: Simd>(band: &Band, columns: Floats<S>, row: f32) -> Floats<S> {
    let reach = splat(columns.simd, (band.width + 1.0) * 0.5);
    (reach - band.offset.at(columns, row).abs()).min(band.width.min(1.0)).max(0.0)
}

/// Colour times a texture, under one premultiplied blend.
struct Simple<'a, S: Simd> {
    /// The detail holds for the whole of a primitive without perspective.
    texture: Option<(&'a Sampler, Detail<'a>)>,
    over: Over,
    primitive: &'a Primitive,
    /// Scaled for the range of texels, if there are any.
    base: Colors<S>,
    ceiling: f32,
}

impl<S: Simd> Shader<S> for Simple<'_, S> {
    #[inline(always)]
    fn draw(
        &self,
        tile: &mut Tile,
        Fragments { at, columns, row, kept, coverage, uv: [u, v], .. }: Fragments<S>,
    ) {
        let mut source = self.base;
        if let Some((sampler, mut detail)) = self.texture {
            if self.primitive.divisor.is_some() {
                detail = sampler.detail(self.primitive.footprint(columns[0], row));
            }
            source = source * sampler.sample(detail, u, v);
        }
        let coverage = kept.select(coverage, splat(u.simd, 0.0));
        let opacity = source.a * coverage;
        let weight = if self.over.weighs_source { opacity } else { coverage };
        let mut behind = tile.colors.load(u.simd, at);
        if self.over.covers_destination {
            behind = behind * Colors::uniform(opacity).one_minus();
        }
        let blended =
            each_channel!(|source, behind| (source.min(self.ceiling) * weight + behind).min(self.ceiling));
        tile.colors.store_rgb(blended, at);
    }
}

/// Any pass.
struct General<'a, S: Simd> {
    pipeline: &'a Pipeline,
    primitive: &'a Primitive,
    base: Colors<S>,
    ceiling: f32,
}

impl<S: Simd> Shader<S> for General<'_, S> {
    #[inline(always)]
    fn draw(&self, tile: &mut Tile, Fragments { at, columns, row, mut kept, coverage, w, uv }: Fragments<S>) {
        let (simd, pipeline) = (w.simd, self.pipeline);
        if kept.all_false() {
            return;
        }
        let footprint = self.primitive.footprint(columns[0], row);
        let source = combine::shade(&pipeline.stages, self.base, uv, footprint).clamp(self.ceiling);
        if let Some(test) = pipeline.alpha_test {
            kept &= compare(test.keep, source.a, splat(simd, test.value), splat(simd, ALPHA_TOLERANCE));
        }
        let behind = tile.colors.load(simd, at);
        let mut blended = blend(pipeline.color_rule, source, behind).clamp(self.ceiling);
        if pipeline.alpha_rule != pipeline.color_rule {
            blended.a = blend(pipeline.alpha_rule, source, behind).a.max(0.0);
        }
        let blended = behind.mix(blended, kept.select(coverage, splat(simd, 0.0)));
        tile.colors.store_rgb(blended, at);
        store(blended.a.min(1.0), &mut tile.colors.0[3], at);
        if pipeline.depth_write {
            let depth = self.primitive.depth.at(columns, row) * w;
            let hides = kept & coverage.simd_ge(0.5);
            store(hides.select(depth, load(simd, &tile.depths, at)), &mut tile.depths, at);
            tile.has_depths = true;
        }
    }
}

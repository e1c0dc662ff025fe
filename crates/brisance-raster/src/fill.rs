//! Shades and blends the pixels that a primitive covers in a tile.
//!
//! Each step runs over a whole strip of rows before the next begins. One long loop would leave the
//! processor waiting on a single chain of dependent instructions.

pub mod rich;

use brisance_effect::{Compare, Cull};
use fearless_simd::prelude::*;

use crate::blend::{blend, compare};
use crate::combine;
use crate::lanes::{Colors, LANES, each_channel, load, splat, store};
use crate::pipeline::Pipeline;
use crate::primitive::Primitive;
use crate::reading::Over;
use crate::sampler::{Detail, Sampler};
use crate::scan::{Group, MAX_GROUPS, scan};
use crate::surroundings::Surroundings;
use crate::taps::Taps;
use crate::texture::FULL;
use crate::tile::Tile;

/// Depths this close, relatively, are equal. Sprites in one plane must not fight over rounding errors.
const DEPTH_TOLERANCE: f32 = 4e-6;
/// Alphas are compared as 8-bit values would be.
const ALPHA_TOLERANCE: f32 = 0.5 / 255.0;

/// The base colour of a primitive's pixels.
pub trait Paint<S: Simd> {
    fn colors(&self, group: &Group<S>, primitive: &Primitive) -> Colors<S>;
}

impl<S: Simd> Paint<S> for Colors<S> {
    #[inline(always)]
    fn colors(&self, _: &Group<S>, _: &Primitive) -> Self {
        *self
    }
}

/// Holds what passes from one step to the next.
pub struct Filler<'a, S: Simd> {
    simd: S,
    pub around: &'a Surroundings,
    /// No channel goes above this.
    ceiling: f32,
    groups: [Group<S>; MAX_GROUPS],
    taps: [Taps<S>; MAX_GROUPS],
    texels: [Colors<S>; MAX_GROUPS],
}

impl<'a, S: Simd> Filler<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, around: &'a Surroundings, ceiling: f32) -> Self {
        let texels = [Colors::splat(simd, [0.0; 4]); _];
        Self { simd, around, ceiling, groups: [Group::new(simd); _], taps: [Taps::new(simd); _], texels }
    }

    /// Draws a primitive that fades out over the last `softness` above the ground.
    #[inline(always)]
    pub fn fill(
        &mut self,
        tile: &mut Tile,
        primitive: &Primitive,
        pipeline: &Pipeline,
        paint: &impl Paint<S>,
        softness: f32,
    ) {
        if is_culled(primitive, pipeline) {
            return;
        }
        let (simd, ceiling) = (self.simd, self.ceiling);
        let sampler = pipeline.stages.first().and_then(|stage| stage.sampler.as_ref());
        let rows = primitive.outline.rows(tile);
        for first in rows.clone().step_by(LANES) {
            let groups = scan(simd, primitive, tile, first..rows.end.min(first + LANES), &mut self.groups);
            test_depth(tile, primitive, pipeline.depth_test, groups);
            soften(self.around, primitive, softness, groups);
            match (pipeline.simple, sampler) {
                (Some(over), Some(sampler)) => {
                    sample(sampler, primitive, groups, &mut self.taps, &mut self.texels);
                    for (group, texels) in groups.iter().zip(&self.texels) {
                        let base = paint.colors(group, primitive) * Colors::splat(simd, [1.0 / FULL; 4]);
                        blend_over(tile, group, base * *texels, over, ceiling);
                    }
                }
                (Some(over), None) => {
                    for group in groups {
                        blend_over(tile, group, paint.colors(group, primitive), over, ceiling);
                    }
                }
                (None, _) => {
                    for group in groups {
                        draw_any(tile, group, primitive, pipeline, paint, ceiling);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn is_culled(primitive: &Primitive, pipeline: &Pipeline) -> bool {
    pipeline.cull == if primitive.clockwise { Cull::Front } else { Cull::Back }
}

#[inline(always)]
fn soften<S: Simd>(around: &Surroundings, primitive: &Primitive, softness: f32, groups: &mut [Group<S>]) {
    if let Some(level) = around.ground_level
        && softness > 0.0
    {
        for group in groups {
            around.soften(group, group.depth(primitive), level, softness);
        }
    }
}

#[inline(always)]
fn test_depth<S: Simd>(tile: &Tile, primitive: &Primitive, test: Compare, groups: &mut [Group<S>]) {
    if !tile.has_depths && matches!(test, Compare::Less | Compare::LessEqual | Compare::Always) {
        return;
    }
    for group in groups {
        let depth = group.depth(primitive);
        let passes =
            compare(test, depth, load(depth.simd, &tile.depths, group.at), depth.abs() * DEPTH_TOLERANCE);
        group.coverage = passes.select(group.coverage, splat(depth.simd, 0.0));
    }
}

/// Compiled once, and not into each of its callers.
#[inline(never)]
fn sample<S: Simd>(
    sampler: &Sampler,
    primitive: &Primitive,
    groups: &[Group<S>],
    taps: &mut [Taps<S>],
    texels: &mut [Colors<S>],
) {
    if let Some(first) = groups.first() {
        first.columns.simd.vectorize(
            #[inline(always)]
            || sample_groups(sampler, primitive, groups, taps, texels),
        );
    }
}

#[inline(always)]
fn sample_groups<S: Simd>(
    sampler: &Sampler,
    primitive: &Primitive,
    groups: &[Group<S>],
    taps: &mut [Taps<S>],
    texels: &mut [Colors<S>],
) {
    if primitive.divisor.is_none()
        && let Detail { level, blend: None } = sampler.detail(primitive.footprint(0.0, 0.0))
    {
        sampler.all_taps(level, [primitive.u, primitive.v], groups, taps);
        for (taps, texels) in taps[..groups.len()].iter().zip(texels) {
            *texels = taps.read(level);
        }
    } else {
        for (group, texels) in groups.iter().zip(texels) {
            let detail = sampler.detail(primitive.footprint(group.columns[0], group.row));
            *texels = sampler.sample(detail, group.uv(primitive));
        }
    }
}

#[inline(always)]
fn blend_over<S: Simd>(tile: &mut Tile, group: &Group<S>, source: Colors<S>, over: Over, ceiling: f32) {
    let opacity = source.a * group.coverage;
    let weight = if over.weighs_source { opacity } else { group.coverage };
    let mut behind = tile.colors.load(opacity.simd, group.at);
    if over.covers_destination {
        behind = behind * Colors::uniform(opacity).one_minus();
    }
    let blended = each_channel!(|source, behind| (source.min(ceiling) * weight + behind).min(ceiling));
    tile.colors.store_rgb(blended, group.at);
}

/// Every step of any pass, after the depth test.
#[inline(always)]
fn draw_any<S: Simd>(
    tile: &mut Tile,
    group: &Group<S>,
    primitive: &Primitive,
    pipeline: &Pipeline,
    paint: &impl Paint<S>,
    ceiling: f32,
) {
    if group.coverage.simd_gt(0.0).any_true() {
        let (base, footprint) =
            (paint.colors(group, primitive), primitive.footprint(group.columns[0], group.row));
        let source = combine::shade(&pipeline.stages, base, group.uv(primitive), footprint, None);
        blend_any(tile, group, primitive, pipeline, source, ceiling);
    }
}

/// The alpha test, any blend, and the writing of depths.
#[inline(always)]
fn blend_any<S: Simd>(
    tile: &mut Tile,
    group: &Group<S>,
    primitive: &Primitive,
    pipeline: &Pipeline,
    source: Colors<S>,
    ceiling: f32,
) {
    let Group { at, mut coverage, .. } = *group;
    let (simd, source) = (coverage.simd, source.clamp(ceiling));
    if let Some(test) = pipeline.alpha_test {
        let passes = compare(test.keep, source.a, splat(simd, test.value), splat(simd, ALPHA_TOLERANCE));
        coverage = passes.select(coverage, splat(simd, 0.0));
    }
    let behind = tile.colors.load(simd, at);
    let mut blended = blend(pipeline.color_rule, source, behind).clamp(ceiling);
    if pipeline.alpha_rule != pipeline.color_rule {
        blended.a = blend(pipeline.alpha_rule, source, behind).a.max(0.0);
    }
    let blended = behind.mix(blended, coverage);
    tile.colors.store_rgb(blended, at);
    store(blended.a.min(1.0), &mut tile.colors.0[3], at);
    if pipeline.depth_write {
        let nearest = coverage.simd_ge(0.5).select(group.depth(primitive), load(simd, &tile.depths, at));
        store(nearest, &mut tile.depths, at);
        tile.has_depths = true;
    }
}

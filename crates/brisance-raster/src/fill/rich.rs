//! Fills sprites and ribbons that fade between frames, are soft or lit, or bend the picture.

use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};

use super::{Filler, Paint, blend_any, blend_over, is_culled, sample, soften, test_depth};
use crate::combine;
use crate::flipbook::{Frames, cross_fade};
use crate::lanes::{Colors, Floats, LANES, Vectors, load, splat, store};
use crate::pipeline::Pipeline;
use crate::primitive::Primitive;
use crate::scan::{Group, scan};
use crate::surroundings::Surroundings;
use crate::texture::FULL;
use crate::tile::Tile;
use crate::triangle::Shading;

/// A colour that is the same all over a sprite, or varies along a ribbon.
pub enum Tint {
    Flat([f32; 4]),
    Smooth(Shading<'static>),
}

/// How point lights fall on a primitive.
pub struct Lit {
    /// What reflects them.
    pub diffuse: Tint,
    /// The middle and the radius of a sprite, whose rim turns outwards. A ribbon is lit alike from all sides.
    pub puff: Option<(Vec3, f32)>,
    /// The most that the lit colour can be.
    pub ceiling: f32,
}

/// What one primitive looks like, beyond its pipeline.
pub struct Look {
    pub base: Tint,
    pub lit: Option<Lit>,
    pub frames: Frames,
    /// The height above the ground within which it fades out.
    pub softness: f32,
}

impl<S: Simd> Paint<S> for Tint {
    #[inline(always)]
    fn colors(&self, group: &Group<S>, primitive: &Primitive) -> Colors<S> {
        match self {
            Self::Flat(color) => Colors::splat(group.columns.simd, *color),
            Self::Smooth(shading) => shading.colors(group, primitive),
        }
    }
}

impl Look {
    #[inline(always)]
    fn colors<S: Simd>(&self, group: &Group<S>, primitive: &Primitive, around: &Surroundings) -> Colors<S> {
        let base = self.base.colors(group, primitive);
        let Some(Lit { diffuse, puff, ceiling }) = &self.lit else { return base };
        let simd = group.columns.simd;
        let position = around.rays.at(group.columns, group.row, group.depth(primitive));
        let (normal, radius) = match *puff {
            Some((middle, radius)) => {
                let offset = position - Vectors::splat(simd, middle);
                let length = offset.dot(offset).sqrt().max(radius);
                (Vectors { x: offset.x / length, y: offset.y / length, z: offset.z / length }, radius)
            }
            None => (Vectors::splat(simd, Vec3::ZERO), 0.0),
        };
        let lit = base + diffuse.colors(group, primitive) * around.lamplight_within(position, normal, radius);
        Colors { a: base.a, ..Colors::select(group.coverage.simd_gt(0.0), lit.clamp(*ceiling), base) }
    }
}

impl<S: Simd> Filler<'_, S> {
    #[inline(always)]
    pub fn fill_rich(&mut self, tile: &mut Tile, primitive: &Primitive, pipeline: &Pipeline, look: &Look) {
        if is_culled(primitive, pipeline) {
            return;
        }
        let (simd, ceiling, around) = (self.simd, self.ceiling, self.around);
        let frames = look.frames;
        let stage = pipeline.stages.first().filter(|_| pipeline.simple.is_some());
        let sampler = stage.and_then(|stage| stage.sampler_for(frames.own));
        let next = frames.next.zip(stage.and_then(|stage| stage.sampler_for(frames.own + 1)));
        let rows = primitive.outline.rows(tile);
        for first in rows.clone().step_by(LANES) {
            let groups = scan(simd, primitive, tile, first..rows.end.min(first + LANES), &mut self.groups);
            test_depth(tile, primitive, pipeline.depth_test, groups);
            soften(around, primitive, look.softness, groups);
            if pipeline.soft > 0.0 && tile.has_depths {
                for group in groups.iter_mut() {
                    let gap = load(simd, &tile.depths, group.at) - group.depth(primitive);
                    group.coverage *=
                        gap.simd_gt(0.0).select((gap / pipeline.soft).min(1.0), splat(simd, 0.0));
                }
            }
            if let Some(sampler) = sampler {
                sample(sampler, primitive, groups, &mut self.taps, &mut self.texels);
            }
            for (group, &texels) in groups.iter().zip(&self.texels) {
                let base = look.colors(group, primitive, around);
                let source = if sampler.is_some() {
                    let mut texels = texels;
                    if let Some(((shift, weight), sampler)) = next {
                        let ([u, v], footprint) =
                            (group.uv(primitive), primitive.footprint(group.columns[0], group.row));
                        let later = sampler.sample(sampler.detail(footprint), [u + shift.x, v + shift.y]);
                        texels = cross_fade(texels, later, weight, frames.is_straight);
                    }
                    base * Colors::splat(simd, [1.0 / FULL; 4]) * texels
                } else {
                    let footprint = primitive.footprint(group.columns[0], group.row);
                    combine::shade(&pipeline.stages, base, group.uv(primitive), footprint, Some(frames))
                };
                match (pipeline.distortion, pipeline.simple) {
                    (Some(reach), _) => {
                        let pixels = around.rays.pixels_per_unit(group.depth(primitive)) * reach;
                        add_shifts(tile, group, primitive, source, pixels);
                    }
                    (None, Some(over)) => blend_over(tile, group, source, over, ceiling),
                    (None, None) => blend_any(tile, group, primitive, pipeline, source, ceiling),
                }
            }
        }
    }
}

/// Red and green push along the image's own right and down, by up to so many pixels.
#[inline(always)]
fn add_shifts<S: Simd>(
    tile: &mut Tile,
    group: &Group<S>,
    primitive: &Primitive,
    source: Colors<S>,
    pixels: Floats<S>,
) {
    let (simd, slopes) = (pixels.simd, primitive.footprint(group.columns[0], group.row));
    let [right, down]: [Vec2; 2] = [slopes.row(0).normalize_or_zero(), slopes.row(1).normalize_or_zero()];
    let strength = pixels * source.a * group.coverage;
    let (across, below) = ((source.r * 2.0 - 1.0) * strength, (source.g * 2.0 - 1.0) * strength);
    let shifts = tile.shifts.get_or_insert_with(|| Box::new([[0.0; _]; 2]));
    for (axis, shifts) in shifts.iter_mut().enumerate() {
        let before = load(simd, shifts, group.at);
        let after = before + across * right[axis] + below * down[axis];
        store(group.coverage.simd_gt(0.0).select(after, before), shifts, group.at);
    }
}

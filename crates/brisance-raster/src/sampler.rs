//! Reading textures.

use std::sync::Arc;

use brisance_effect::{Filter, Mipmaps, Wrap};
use fearless_simd::prelude::*;
use glam::{Mat2, Vec2, Vec3};

use crate::lanes::{Colors, Floats, splat};
use crate::primitive::Plane;
use crate::scan::Group;
use crate::taps::{STEPS, Taps};
use crate::texture::{Level, Texture};

/// A texture and the way it is read.
pub struct Sampler {
    pub texture: Arc<Texture>,
    pub wrap: [Wrap; 2],
    pub filter: Filter,
    pub mipmaps: Mipmaps,
    pub mip_bias: f32,
}

/// The levels to read at one scale.
#[derive(Clone, Copy)]
pub struct Detail<'a> {
    pub level: &'a Level,
    /// The next smaller level, and its share.
    pub blend: Option<(&'a Level, f32)>,
}

impl Sampler {
    /// The columns of `footprint` are the steps in texture coordinates from a pixel to its neighbours.
    #[inline(always)]
    pub fn detail(&self, footprint: Mat2) -> Detail<'_> {
        let levels = &self.texture.levels;
        let size = Vec2::from(levels[0].size);
        let squared =
            (footprint.x_axis * size).length_squared().max((footprint.y_axis * size).length_squared());
        // A float's bits are its logarithm, drawn as straight lines between the powers of two.
        let logarithm = (squared.to_bits() as i32) as f32 / (1 << 23) as f32 - 127.0;
        let level = (logarithm / 2.0 + self.mip_bias).max(0.0).min((levels.len() - 1) as f32);
        match self.mipmaps {
            Mipmaps::None => Detail { level: &levels[0], blend: None },
            Mipmaps::Nearest => Detail { level: &levels[(level + 0.499) as usize], blend: None },
            Mipmaps::Linear => {
                let index = level as usize;
                let share = level - index as f32;
                let blend = levels.get(index + 1).filter(|_| share > 0.0).map(|next| (next, share));
                Detail { level: &levels[index], blend }
            }
        }
    }

    /// The colours at these coordinates, from 0 to [`FULL`](crate::texture::FULL).
    #[inline(always)]
    pub fn sample<S: Simd>(&self, detail: Detail, uv: [Floats<S>; 2]) -> Colors<S> {
        let colors = self.taps(detail.level, uv).read(detail.level);
        match detail.blend {
            Some((next, share)) => colors.mix(self.taps(next, uv).read(next), splat(uv[0].simd, share)),
            None => colors,
        }
    }

    /// Where in a level these coordinates lie.
    #[inline(always)]
    pub fn taps<S: Simd>(&self, level: &Level, [u, v]: [Floats<S>; 2]) -> Taps<S> {
        let places = [
            self.place(fold(u, self.wrap[0]), level.size[0]),
            self.place(fold(v, self.wrap[1]), level.size[1]),
        ];
        Taps::at(places, level.size, level.stride)
    }

    /// The same for each of a primitive's groups.
    #[inline(always)]
    pub fn all_taps<S: Simd>(
        &self,
        level: &Level,
        [u, v]: [Plane; 2],
        groups: &[Group<S>],
        taps: &mut [Taps<S>],
    ) {
        let Level { size, stride, .. } = *level;
        if self.filter == Filter::Linear
            && !self.wrap.iter().any(|wrap| matches!(wrap, Wrap::Repeat | Wrap::Mirror))
        {
            // Then places are themselves planes.
            let [u, v] = [(u, size[0]), (v, size[1])]
                .map(|(plane, side)| Plane((plane.0 * side + Vec3::Z * 0.5) * STEPS));
            for (&Group { columns, row, .. }, taps) in groups.iter().zip(taps) {
                *taps = Taps::at([u.at(columns, row), v.at(columns, row)], size, stride);
            }
        } else {
            for (&Group { columns, row, .. }, taps) in groups.iter().zip(taps) {
                *taps = self.taps(level, [u.at(columns, row), v.at(columns, row)]);
            }
        }
    }

    /// How many [`STEPS`] each coordinate is from the middle of the level's frame.
    #[inline(always)]
    fn place<S: Simd>(&self, coordinate: Floats<S>, side: f32) -> Floats<S> {
        match self.filter {
            Filter::Linear => coordinate * (side * STEPS) + 0.5 * STEPS,
            Filter::Nearest => ((coordinate * side).floor() + 1.0) * STEPS,
        }
    }
}

/// Brings repeating coordinates into 0..1. The level's frame does the rest.
#[inline(always)]
fn fold<S: Simd>(coordinate: Floats<S>, wrap: Wrap) -> Floats<S> {
    match wrap {
        Wrap::Clamp | Wrap::Border => coordinate,
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - (coordinate * 0.5 + 0.5).floor() * 2.0).abs(),
    }
}

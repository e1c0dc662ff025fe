//! From camera-relative positions to pixels.

use brisance_sim::Frame;
use fearless_simd::prelude::*;
use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::lanes::{Floats, Vectors, splat};
use crate::primitive::Plane;

/// How far beyond the picture, in pixels, a corner may lie before its polygon is cut.
const GUARD_BAND: f32 = 4096.0;

/// A camera's projection.
///
/// A projected point is `(x * w, y * w, depth, w)`, with x and y in pixels from the picture's top left.
pub struct View {
    /// What [projects](Self::project).
    pub matrix: Mat4,
    /// Right, up and forward.
    axes: [Vec3; 3],
    /// See [`HostSpace::chirality`](brisance_sim::HostSpace::chirality).
    pub chirality: f32,
    /// The picture's, in pixels.
    pub size: Vec2,
    /// Pixels per unit of length, where w is 1.
    scale: f32,
    /// How fast w grows with depth: 1 in perspective, else 0.
    convergence: f32,
    near: f32,
    far: f32,
}

impl View {
    /// The view of a frame's camera.
    pub fn new(frame: &Frame) -> Self {
        let camera = &frame.camera;
        let size = Vec2::from(camera.viewport.map(|side| side as f32));
        let (fixed, slope) = camera.half_height();
        let convergence = if fixed == 0.0 { 1.0 } else { 0.0 };
        let scale = size.y / 2.0 / (fixed + slope);
        let [right, up, depth] =
            [frame.right(), camera.up, camera.forward].map(|axis| Vec3::from(axis).extend(0.0));
        let w = depth * convergence + Vec4::W * (1.0 - convergence);
        let (x, y) = (w * size.x / 2.0 + right * scale, w * size.y / 2.0 - up * scale);
        // In perspective nothing at or behind the eye can be projected, whatever the camera asks for.
        let near = if convergence > 0.0 { camera.near.max(1e-12) } else { camera.near };
        Self {
            matrix: Mat4::from_cols(x, y, depth, w).transpose(),
            axes: [right, up, depth].map(Vec4::truncate),
            chirality: frame.space.chirality(),
            size,
            scale,
            convergence,
            near,
            far: camera.far,
        }
    }

    /// Projects a camera-relative position.
    #[inline]
    pub fn project(&self, position: [f32; 3]) -> Vec4 {
        self.matrix * Vec3::from(position).extend(1.0)
    }

    /// The lines of sight of the tile at `origin`.
    pub(crate) fn rays(&self, origin: Vec2) -> Rays {
        let [right, up, forward] = self.axes;
        let (across, down) = (right / self.scale, -up / self.scale);
        let first = origin + 0.5 - self.size / 2.0;
        let aside = [0, 1, 2].map(|axis| {
            Plane(Vec3::new(across[axis], down[axis], across[axis] * first.x + down[axis] * first.y))
        });
        Rays { aside, forward, scale: self.scale, convergence: self.convergence }
    }

    /// Whether a projected point is inside all the [limits](Self::limits). NaN is not.
    #[inline]
    pub(crate) fn holds(&self, point: Vec4) -> bool {
        let (margin, reach) = (-GUARD_BAND * point.w, (self.size + GUARD_BAND) * point.w);
        point.cmpge(Vec4::new(margin, margin, self.near, 0.0)).all()
            && point.cmple(Vec4::new(reach.x, reach.y, self.far.min(f32::MAX), f32::MAX)).all()
    }

    /// The planes that polygons are cut by: a projected point is inside where `normal · point >= offset`.
    pub(crate) fn limits(&self) -> [(Vec4, f32); 6] {
        let reach = self.size + GUARD_BAND;
        [
            (Vec4::Z, self.near),
            (Vec4::NEG_Z, -self.far),
            (Vec4::X + Vec4::W * GUARD_BAND, 0.0),
            (Vec4::Y + Vec4::W * GUARD_BAND, 0.0),
            (Vec4::W * reach.x - Vec4::X, 0.0),
            (Vec4::W * reach.y - Vec4::Y, 0.0),
        ]
    }

    /// The corners of a rectangle of pixels around a ball, unless the ball reaches the eye's plane.
    #[inline]
    pub(crate) fn ball_bounds(&self, centre: [f32; 3], radius: f32) -> Option<[Vec2; 2]> {
        let point = self.project(centre);
        let (nearest, farthest) = (point.w - radius * self.convergence, point.w + radius * self.convergence);
        let (middle, reach) = (self.size / 2.0, radius * self.scale);
        let offset = point.xy() - middle * point.w;
        let sides = Vec4::from((offset - reach, offset + reach));
        let (close, distant) = (sides / nearest, sides / farthest);
        (nearest > 0.0).then(|| [middle + close.min(distant).xy(), middle + close.max(distant).zw()])
    }
}

/// From a tile's pixels back to camera-relative positions.
pub struct Rays {
    /// A pixel's offset from the camera's axis, where w is 1.
    aside: [Plane; 3],
    forward: Vec3,
    scale: f32,
    convergence: f32,
}

impl Rays {
    /// What some pixels of a row see at these depths.
    #[inline(always)]
    pub fn at<S: Simd>(&self, columns: Floats<S>, row: f32, depth: Floats<S>) -> Vectors<S> {
        let (w, [x, y, z]) = (depth * self.convergence + (1.0 - self.convergence), self.aside);
        Vectors {
            x: x.at(columns, row) * w + depth * self.forward.x,
            y: y.at(columns, row) * w + depth * self.forward.y,
            z: z.at(columns, row) * w + depth * self.forward.z,
        }
    }

    /// How many pixels long a unit looks at these depths.
    #[inline(always)]
    pub fn pixels_per_unit<S: Simd>(&self, depth: Floats<S>) -> Floats<S> {
        splat(depth.simd, self.scale) / (depth * self.convergence + (1.0 - self.convergence))
    }

    /// The depths and the points at which they come down to a height. For those that never do, the depth
    /// is infinite and the point is far off.
    #[inline(always)]
    pub fn meet_level<S: Simd>(&self, columns: Floats<S>, row: f32, level: f32) -> (Floats<S>, Vectors<S>) {
        let (simd, aside) = (columns.simd, self.aside[1].at(columns, row));
        let (start, slope) = (aside * (1.0 - self.convergence), aside * self.convergence + self.forward.y);
        let depth =
            slope.simd_lt(0.0).select((splat(simd, level) - start) / slope, splat(simd, f32::INFINITY));
        (depth, self.at(columns, row, depth.min(1e18).max(-1e18)))
    }
}

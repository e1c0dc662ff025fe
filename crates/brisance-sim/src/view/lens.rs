//! What one frame needs to know of its camera, worked out once.

use glam::{DVec3, Vec3};

use super::sort::sortable;
use crate::language::Uniform;
use crate::{Camera, Projection};

pub struct Lens {
    pub eye: DVec3,
    /// The way that an orthographic camera looks.
    parallel: Option<DVec3>,
    /// The uniforms that describe the camera, which come first.
    pub uniforms: [u32; Uniform::Style as usize],
    /// The view's sides, each as an outward normal and how far along it the side lies.
    sides: [(Vec3, f32); 6],
}

impl Lens {
    pub fn new(camera: &Camera) -> Self {
        let [forward, up, right] = [camera.forward, camera.up, camera.right()].map(Vec3::from);
        let (viewport, (fixed, slope)) =
            (camera.viewport.map(|pixels| pixels.max(1) as f32), camera.half_height());
        let mut uniforms = [0; Uniform::COUNT];
        Uniform::Forward.set(&mut uniforms, forward.as_ref());
        Uniform::Right.set(&mut uniforms, right.as_ref());
        Uniform::Up.set(&mut uniforms, up.as_ref());
        Uniform::Viewport.set(&mut uniforms, &viewport);
        Uniform::Pixel.set(&mut uniforms, &[fixed, slope].map(|half| 2.0 * half / viewport[1]));
        let side = |outward: Vec3, scale: f32| (outward - forward * slope * scale, fixed * scale);
        let aspect = camera.aspect();
        Self {
            eye: camera.position.into(),
            parallel: (!matches!(camera.projection, Projection::Perspective { .. }))
                .then(|| forward.as_dvec3()),
            uniforms: std::array::from_fn(|index| uniforms[index]),
            sides: [
                side(right, aspect),
                side(-right, aspect),
                side(up, 1.0),
                side(-up, 1.0),
                (-forward, -camera.near),
                (forward, camera.far),
            ],
        }
    }

    /// A key for a point that is measured from the eye. In perspective it goes by distance, which does not change as
    /// the camera turns.
    #[inline]
    pub fn far_to_near(&self, point: DVec3) -> u32 {
        sortable(-point.dot(self.parallel.unwrap_or(point)) as f32)
    }

    /// Whether any of a box may be in view. Its centre is measured from the eye.
    #[inline]
    pub fn may_see(&self, centre: Vec3, half_extent: Vec3) -> bool {
        !self.sides.iter().any(|&(normal, limit)| normal.dot(centre) - normal.abs().dot(half_extent) > limit)
    }
}

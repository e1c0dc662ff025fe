//! A Bevy view as a Brisance camera.

use bevy::math::DVec3;
use bevy::prelude::*;
use brisance::{Camera, Projection};

/// How much of its depth an effect keeps under a 2D camera: too little to reach through the layers around it,
/// enough for a solid mesh to hide its own back.
const FLATNESS: f32 = 1e-4;

pub struct Lens {
    pub camera: Camera,
    clip_from_view: Mat4,
    view_from_frame: Mat4,
    is_flat: bool,
}

impl Lens {
    pub fn new(
        clip_from_view: Mat4,
        world_from_view: &GlobalTransform,
        viewport: UVec2,
        is_flat: bool,
    ) -> Self {
        let (scale, rotation, translation) = world_from_view.to_scale_rotation_translation();
        // Brisance's camera has no scale, and an orthographic one lies at the middle of its picture.
        let mut clip = clip_from_view * Mat4::from_scale(scale.recip());
        let (zoom, is_orthographic) = (Vec2::new(clip.x_axis.x, clip.y_axis.y), clip.z_axis.w == 0.0);
        let middle = if is_orthographic { (-clip.w_axis.xy() / zoom).extend(0.0) } else { Vec3::ZERO };
        clip *= Mat4::from_translation(middle);

        // A lopsided or stretched view gets an even one that holds it, so that nothing in it is culled.
        let lean = if is_orthographic { Vec2::ZERO } else { clip.z_axis.xy().abs() };
        let reach = (1.0 + lean) / zoom.abs();
        let half_height = reach.y.max(reach.x * viewport.y as f32 / viewport.x as f32);
        let projection = if is_orthographic {
            Projection::Orthographic { height: 2.0 * half_height }
        } else {
            Projection::Perspective { fov: 2.0 * half_height.atan().to_degrees() }
        };
        let camera = Camera {
            position: (translation.as_dvec3() + (rotation * middle).as_dvec3()).into(),
            forward: (rotation * Vec3::NEG_Z).into(),
            up: (rotation * Vec3::Y).into(),
            projection,
            viewport: viewport.into(),
            // The matrix does the clipping. An orthographic camera may see what is behind it.
            near: if is_orthographic { f32::MIN } else { 0.0 },
            far: f32::INFINITY,
        };
        Self { camera, clip_from_view: clip, view_from_frame: Mat4::from_quat(rotation.inverse()), is_flat }
    }

    /// Whether each effect is pressed flat at its own depth, as befits a 2D camera.
    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    pub fn depth_of(&self, point: DVec3) -> f32 {
        (point - DVec3::from(self.camera.position)).dot(Vec3::from(self.camera.forward).as_dvec3()) as f32
    }

    /// Whether a point is in the picture, or within half its size of it.
    pub fn is_about(&self, point: DVec3) -> bool {
        let offset = (point - DVec3::from(self.camera.position)).as_vec3();
        let clip = self.clip_from_view * (self.view_from_frame * offset.extend(1.0));
        clip.xy().abs().max_element() <= 2.0 * clip.w
    }

    /// For the effects at a depth.
    pub fn clip_from_frame(&self, depth: f32) -> Mat4 {
        let pressed = Mat4::from_translation(Vec3::NEG_Z * depth * (1.0 - FLATNESS))
            * Mat4::from_scale(Vec3::new(1.0, 1.0, FLATNESS));
        self.clip_from_view * if self.is_flat { pressed } else { Mat4::IDENTITY } * self.view_from_frame
    }
}

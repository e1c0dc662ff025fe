//! A camera that circles a point.

use brisance::render::Viewpoint;
use brisance::{Camera, Projection};
use glam::{DQuat, DVec2, DVec3};

use crate::player::Up;

/// The vertical field of view, in degrees.
pub const FOV: f32 = 45.0;

/// Where the viewport looks from, as if Y were up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    target: DVec3,
    distance: f64,
    /// In radians: about the up axis from +Z, and above the horizon.
    yaw: f64,
    pitch: f64,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { target: DVec3::Y, distance: 10.0, yaw: 0.0, pitch: 0.3 }
    }
}

impl Orbit {
    /// Looks as a viewpoint does, with room for the effect to grow, and from above any ground.
    pub fn framing(viewpoint: Viewpoint, up: Up, has_ground: bool) -> Self {
        let offset = DVec3::from(viewpoint.position) - DVec3::from(viewpoint.look_at);
        let (distance, target) =
            (offset.length().max(1e-3), up.rotation().inverse() * DVec3::from(viewpoint.look_at));
        let clear_of_ground = (0.15 - target.y / distance).clamp(0.0, 0.9).asin();
        let pitch = (offset.y / distance).clamp(0.2, 0.999).asin().max(if has_ground {
            clear_of_ground
        } else {
            0.0
        });
        Self { target, distance: 1.1 * distance, yaw: offset.x.atan2(offset.z), pitch }
    }

    fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw) * DQuat::from_rotation_x(-self.pitch)
    }

    /// How much is seen from top to bottom, at the point looked at.
    pub fn view_height(&self) -> f64 {
        2.0 * self.distance * (f64::from(FOV) / 2.0).to_radians().tan()
    }

    /// Turns by a drag, given as a share of the view's height.
    pub fn turn(&mut self, drag: DVec2) {
        self.yaw -= drag.x * 4.0;
        self.pitch = (self.pitch + drag.y * 4.0).clamp(-1.55, 1.55);
    }

    /// Slides by a drag, likewise.
    pub fn pan(&mut self, drag: DVec2) {
        self.target += self.rotation() * DVec3::new(-drag.x, drag.y, 0.0) * self.view_height();
    }

    /// Comes so many times nearer.
    pub fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance / factor).clamp(1e-3, 1e7);
    }

    /// The eye and what it looks at.
    pub fn viewpoint(&self, up: Up) -> Viewpoint {
        let eye = self.target + self.rotation() * DVec3::Z * self.distance;
        Viewpoint { position: (up.rotation() * eye).into(), look_at: (up.rotation() * self.target).into() }
    }

    /// The camera, for a picture of some size.
    pub fn camera(&self, up: Up, viewport: [u32; 2]) -> Camera {
        let axis = |axis: DVec3| (up.rotation() * self.rotation() * axis).as_vec3().into();
        Camera {
            position: self.viewpoint(up).position,
            forward: axis(DVec3::NEG_Z),
            up: axis(DVec3::Y),
            projection: Projection::Perspective { fov: FOV },
            viewport,
            near: (self.distance / 500.0) as f32,
            far: f32::INFINITY,
        }
    }

    /// What is under a point of the picture: the ground if it is near, or else a point as far off as the
    /// target. The point is measured from the centre, rightwards and down, in heights of the view.
    pub fn point_under(&self, point: DVec2, up: Up) -> DVec3 {
        let eye = DVec3::from(self.viewpoint(Up::Y).position);
        let reach =
            self.target + self.rotation() * DVec3::new(point.x, -point.y, 0.0) * self.view_height() - eye;
        let to_ground = Some(-eye.y / reach.y).filter(|share| (0.0..5.0).contains(share));
        up.rotation() * (eye + reach * to_ground.unwrap_or(1.0))
    }
}

//! The viewpoint of a frame.

use glam::{DVec3, Vec3};

/// How a camera projects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Things shrink with distance.
    Perspective {
        /// The vertical field of view, in degrees.
        fov: f32,
    },
    /// Things keep their size.
    Orthographic {
        /// The height of the view, in world units.
        height: f32,
    },
}

/// Where a frame is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The eye, in world coordinates.
    pub position: [f64; 3],
    /// The unit vector along which it looks.
    pub forward: [f32; 3],
    /// The unit vector towards the top of the picture, at right angles to `forward`.
    pub up: [f32; 3],
    /// The lens.
    pub projection: Projection,
    /// The picture's width and height, in pixels.
    pub viewport: [u32; 2],
    /// Nothing nearer than this depth is seen.
    pub near: f32,
    /// Nothing beyond this depth is seen. It may be infinite.
    pub far: f32,
}

impl Camera {
    /// An upright camera with a field of 60 degrees, a 1920 by 1080 viewport and no far limit.
    ///
    /// Looking straight up or down, the top of the picture is towards −Z.
    pub fn look_at(position: [f64; 3], target: [f64; 3]) -> Self {
        let forward = (DVec3::from(target) - DVec3::from(position)).normalize_or(DVec3::NEG_Z);
        let right = forward.cross(DVec3::Y).try_normalize().unwrap_or_else(|| forward.cross(DVec3::NEG_Z));
        Self {
            position,
            forward: forward.as_vec3().into(),
            up: right.cross(forward).as_vec3().into(),
            projection: Projection::Perspective { fov: 60.0 },
            viewport: [1920, 1080],
            near: 0.1,
            far: f32::INFINITY,
        }
    }

    /// The unit vector towards the right of the picture, in a right-handed space. See [`Frame::right`](crate::Frame::right).
    pub fn right(&self) -> [f32; 3] {
        Vec3::from(self.forward).cross(self.up.into()).into()
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.viewport[0].max(1) as f32 / self.viewport[1].max(1) as f32
    }

    /// Half the height of the view at a depth is `fixed + slope * depth`. Returns `(fixed, slope)`.
    pub fn half_height(&self) -> (f32, f32) {
        match self.projection {
            Projection::Perspective { fov } => (0.0, libm::tanf(fov.to_radians() / 2.0)),
            Projection::Orthographic { height } => (height / 2.0, 0.0),
        }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::look_at([0.0, 0.0, 10.0], [0.0; 3])
    }
}

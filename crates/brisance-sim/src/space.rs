//! The host's axes and unit, and the way between them and the effects'.

use std::ops::Neg;

use glam::{DVec3, Quat, Vec3};

use crate::{Bounds, Camera, MeshInstance, Projection, Ray, RayCaster, RayHit};

/// Which of the host's axes points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum UpAxis {
    /// As in Bevy, Godot and Unity.
    #[default]
    Y,
    /// As in Blender and Unreal.
    Z,
}

/// The coordinates in which a host talks to a [`World`](crate::World).
///
/// Effects are written in metres, right-handed, with +Y up, and so are their parameters. All else that goes
/// in or comes out is in the host's space. An effect's (x, y, z) is the host's:
///
/// | | Right-handed | Left-handed |
/// |---|---|---|
/// | Y up | (x, y, z) | (x, y, −z) |
/// | Z up | (x, −z, y) | (x, z, y) |
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostSpace {
    /// Default: Y.
    pub up: UpAxis,
    /// As in Unity and Unreal. Default: no.
    pub left_handed: bool,
    /// 100 for centimetres. Default 1, which also stands in for any that is not positive and finite.
    pub units_per_metre: f32,
}

impl Default for HostSpace {
    fn default() -> Self {
        Self { up: UpAxis::Y, left_handed: false, units_per_metre: 1.0 }
    }
}

impl HostSpace {
    /// The factor that makes a cross product point as it would in a right-handed space: 1 or −1.
    pub fn chirality(&self) -> f32 {
        if self.left_handed { -1.0 } else { 1.0 }
    }

    /// The unit vector that points up.
    pub fn up_vector(&self) -> [f32; 3] {
        self.axes_out([0.0, 1.0, 0.0])
    }

    /// Like [`Camera::look_at`], but upright in this space.
    pub fn look_at(&self, position: [f64; 3], target: [f64; 3]) -> Camera {
        let Camera { forward, up, near, .. } = Camera::look_at(self.axes_in(position), self.axes_in(target));
        let (forward, up) = (self.axes_out(forward), self.axes_out(up));
        Camera { position, forward, up, near: near * self.units_per_metre, ..Camera::default() }
    }

    pub(crate) fn checked(self) -> Self {
        let is_usable = self.units_per_metre.is_normal() && self.units_per_metre > 0.0;
        Self { units_per_metre: if is_usable { self.units_per_metre } else { 1.0 }, ..self }
    }

    pub(crate) fn is_standard(&self) -> bool {
        *self == Self::default()
    }

    /// A direction of the effects' as the host's.
    pub(crate) fn axes_out<T: Neg<Output = T>>(&self, [x, y, z]: [T; 3]) -> [T; 3] {
        match (self.up, self.left_handed) {
            (UpAxis::Y, false) => [x, y, z],
            (UpAxis::Y, true) => [x, y, -z],
            (UpAxis::Z, false) => [x, -z, y],
            (UpAxis::Z, true) => [x, z, y],
        }
    }

    /// A direction of the host's as the effects'.
    pub(crate) fn axes_in<T: Neg<Output = T>>(&self, [x, y, z]: [T; 3]) -> [T; 3] {
        match (self.up, self.left_handed) {
            (UpAxis::Z, false) => [x, z, -y],
            _ => self.axes_out([x, y, z]),
        }
    }

    pub(crate) fn point_out(&self, point: DVec3) -> [f64; 3] {
        self.axes_out((point * f64::from(self.units_per_metre)).into())
    }

    pub(crate) fn point_in(&self, point: [f64; 3]) -> DVec3 {
        DVec3::from(self.axes_in(point)) / f64::from(self.units_per_metre)
    }

    pub(crate) fn vector_out(&self, vector: [f32; 3]) -> [f32; 3] {
        self.axes_out(vector.map(|part| part * self.units_per_metre))
    }

    /// What is not finite counts as 0.
    pub(crate) fn vector_in(&self, vector: [f32; 3]) -> [f32; 3] {
        self.axes_in(vector.map(|part| if part.is_finite() { part / self.units_per_metre } else { 0.0 }))
    }

    pub(crate) fn rotation_in(&self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        let [x, y, z] = self.axes_in([x, y, z]).map(|part| part * self.chirality());
        [x, y, z, w]
    }

    pub(crate) fn camera_in(&self, camera: &Camera) -> Camera {
        let metres = |length: f32| length / self.units_per_metre;
        Camera {
            position: self.point_in(camera.position).into(),
            forward: self.axes_in(camera.forward),
            up: self.axes_in(camera.up),
            projection: match camera.projection {
                Projection::Orthographic { height } => Projection::Orthographic { height: metres(height) },
                perspective => perspective,
            },
            viewport: camera.viewport,
            near: metres(camera.near),
            far: metres(camera.far),
        }
    }

    pub(crate) fn bounds_out(&self, bounds: Bounds) -> Bounds {
        let [a, b] = [bounds.min, bounds.max].map(|corner| DVec3::from(self.point_out(corner.into())));
        Bounds { min: a.min(b).into(), max: a.max(b).into() }
    }

    /// The model itself keeps its axes, so the turn to the host's, and any mirroring, go into its placement.
    pub(crate) fn mesh_out(&self, mesh: MeshInstance) -> MeshInstance {
        use std::f32::consts::FRAC_1_SQRT_2;
        let (sign, [x, y, z, w]) = (self.chirality(), mesh.orientation);
        let upright = match self.up {
            UpAxis::Y => Quat::IDENTITY,
            UpAxis::Z => Quat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2),
        };
        MeshInstance {
            position: self.vector_out(mesh.position),
            orientation: (upright * Quat::from_xyzw(x * sign, y * sign, z, w)).into(),
            scale: (Vec3::from(mesh.scale) * Vec3::new(1.0, 1.0, sign) * self.units_per_metre).into(),
            ..mesh
        }
    }
}

/// The host's scene, as the effects see it.
pub(crate) struct HostScene<'a> {
    pub space: HostSpace,
    pub caster: &'a mut dyn RayCaster,
    pub rays: &'a mut Vec<Ray>,
}

impl RayCaster for HostScene<'_> {
    fn cast(&mut self, rays: &[Ray], filter: Option<&str>, hits: &mut [Option<RayHit>]) {
        let space = self.space;
        if space.is_standard() {
            return self.caster.cast(rays, filter, hits);
        }
        self.rays.clear();
        self.rays.extend(rays.iter().map(|ray| Ray {
            origin: space.point_out(ray.origin.into()),
            reach: space.vector_out(ray.reach),
        }));
        self.caster.cast(self.rays, filter, hits);
        hits.iter_mut().flatten().for_each(|hit| hit.normal = space.axes_in(hit.normal));
    }
}

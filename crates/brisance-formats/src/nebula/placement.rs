//! Where the tree puts each node.

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::commands::Key;
use super::scene::{Node, Scene};

#[derive(Clone, Copy)]
pub struct Placement {
    /// From the node's space to the effect's.
    pub matrix: DAffine3,
    /// Whether the node and all above it are active.
    pub is_active: bool,
    /// Whether `matrix` measures from the viewer instead of the instance.
    pub follows_viewer: bool,
}

impl Placement {
    /// One for each node.
    pub fn of_all(scene: &Scene) -> Vec<Self> {
        let top = Self { matrix: DAffine3::IDENTITY, is_active: true, follows_viewer: false };
        let mut all = Vec::<Self>::new();
        for node in &scene.nodes {
            let mut own = node.parent.map_or(top, |parent| all[parent]);
            own.matrix *= local(node);
            own.is_active &= node.flag(Key::Active);
            if node.flag(Key::LockViewer) && !node.class.emits() {
                (own.matrix.translation, own.follows_viewer) = (DVec3::ZERO, true);
            }
            all.push(own);
        }
        all
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        tidy(self.matrix.transform_point3(point.as_dvec3()))
    }

    /// Scale lengthens it.
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        tidy(self.matrix.transform_vector3(vector.as_dvec3()))
    }
}

/// Drops what rounding leaves where a right angle should give 0.
fn tidy(vector: DVec3) -> Vec3 {
    let noise = vector.abs().max_element() * 1e-12;
    let kept = vector.map(|part| if part.abs() > noise { part } else { 0.0 });
    kept.as_vec3().clamp(Vec3::MIN, Vec3::MAX)
}

fn local(node: &Node) -> DAffine3 {
    let [mut position, mut euler, mut rotate_pivot, mut scale_pivot] = [DVec3::ZERO; 4];
    let (mut scale, mut quaternion) = (DVec3::ONE, None);
    for setting in &node.settings {
        let number = |index: usize| f64::from(setting.numbers[index]);
        let vector = || DVec3::from([0, 1, 2].map(number));
        match setting.key {
            Key::Position => position = vector(),
            Key::PositionX => position.x = number(0),
            Key::PositionY => position.y = number(0),
            Key::PositionZ => position.z = number(0),
            Key::Euler => (euler, quaternion) = (vector(), None),
            Key::EulerX => (euler.x, quaternion) = (number(0), None),
            Key::EulerY => (euler.y, quaternion) = (number(0), None),
            Key::EulerZ => (euler.z, quaternion) = (number(0), None),
            Key::Quaternion => quaternion = Some(vector().extend(number(3)).normalize_or(glam::DVec4::W)),
            Key::Scale => scale = vector(),
            Key::GlobalScale => scale = DVec3::splat(number(0)),
            Key::RotatePivot => rotate_pivot = vector(),
            Key::ScalePivot => scale_pivot = vector(),
            _ => {}
        }
    }
    let from_euler = || turn(DVec3::Z, euler.z) * turn(DVec3::Y, euler.y) * turn(DVec3::X, euler.x);
    let rotation = quaternion.map_or_else(from_euler, DQuat::from_vec4);
    let about =
        |pivot, change| DAffine3::from_translation(pivot) * change * DAffine3::from_translation(-pivot);
    DAffine3::from_translation(position)
        * about(rotate_pivot, DAffine3::from_quat(rotation))
        * about(scale_pivot, DAffine3::from_scale(scale))
}

fn turn(axis: DVec3, degrees: f64) -> DQuat {
    let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}

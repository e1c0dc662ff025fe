//! What effects ask of the host besides sprites: meshes, lights, sounds and camera shakes.

use std::sync::Arc;

use brisance_effect::model::Placement;
use brisance_effect::{Billboards, ColorSpace, Model};
use glam::{DVec3, Mat3, Quat, Vec3};

use crate::{Camera, Frame, HostSpace, InstanceId};

/// A model that a layer shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelUse {
    /// The model, as the effect names it.
    pub name: String,
    /// The animation to play, if any.
    pub animation: Option<String>,
    /// How those of its parts turn that follow the viewer.
    pub billboards: Billboards,
    /// The space of the instances' colours.
    pub color_space: ColorSpace,
}

/// A model to draw: scaled, then turned, then placed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshInstance {
    /// An index into the frame's models.
    pub model: u32,
    /// Measured from the camera along the world's axes.
    pub position: [f32; 3],
    /// A unit quaternion (x, y, z, w).
    pub orientation: [f32; 4],
    /// Along the model's axes, which are right-handed with +Y up in any host. In a left-handed one its z is negative.
    pub scale: [f32; 3],
    /// Multiplies the model's colour and alpha.
    pub color: [f32; 4],
    /// Seconds into the animation.
    pub animation_time: f32,
}

impl Frame<'_> {
    /// What to [pose](Model::pose) one of this frame's meshes with, given the model that it names.
    pub fn placement(&self, mesh: &MeshInstance, model: &Model) -> Placement {
        self.models[mesh.model as usize].placement(mesh, model, &self.camera, &self.space)
    }
}

impl ModelUse {
    /// Like [`Frame::placement`], for a mesh that has been kept beyond its frame.
    pub fn placement(
        &self,
        mesh: &MeshInstance,
        model: &Model,
        camera: &Camera,
        space: &HostSpace,
    ) -> Placement {
        Placement {
            position: mesh.position,
            orientation: mesh.orientation,
            scale: mesh.scale,
            animation: self.animation.as_ref().and_then(|name| model.animation_index(name)),
            time: mesh.animation_time,
            forward: camera.forward,
            up: camera.up,
            billboards: self.billboards,
            zenith: space.up_vector(),
            left_handed: space.left_handed,
        }
    }
}

/// A light that fades to nothing at its radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// Measured from the camera along the world's axes.
    pub position: [f32; 3],
    /// Its colour times its intensity and alpha.
    pub color: [f32; 3],
    /// How far it reaches.
    pub radius: f32,
    /// The space of its colour.
    pub color_space: ColorSpace,
}

/// A light as [`World::lights`](crate::World::lights) lists it, for hosts that keep lights in their scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldLight {
    /// The instance that it belongs to.
    pub instance: InstanceId,
    /// In world coordinates.
    pub position: [f64; 3],
    /// Its colour times its intensity and alpha.
    pub color: [f32; 3],
    /// How far it reaches.
    pub radius: f32,
    /// The space of its colour.
    pub color_space: ColorSpace,
}

/// A sound that has just started.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// The instance that made it.
    pub instance: InstanceId,
    /// The sound, as the effect names it.
    pub file: Arc<str>,
    /// In world coordinates.
    pub position: [f64; 3],
    /// When it started, in seconds of [`World::time`](crate::World::time).
    pub time: f64,
    /// A factor on its amplitude.
    pub volume: f32,
    /// A factor on its speed.
    pub pitch: f32,
    /// The distance up to which it is heard in full, and that from which it is silent.
    /// `None` if it is heard alike everywhere.
    pub range: Option<[f32; 2]>,
    /// For how many seconds it repeats. `None` if it plays once.
    pub looping: Option<f32>,
}

/// A source of camera shake, at this moment. [`Camera::shaken`] applies it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shake {
    /// In world coordinates.
    pub position: [f64; 3],
    /// How a camera at the source moves along its own right, up and back.
    pub offset: [f32; 3],
    /// How far it is felt.
    pub radius: f32,
    /// Degrees that the camera turns about an axis for each unit that it moves along it.
    pub turn: f32,
}

/// What shakes do to a camera, in its own axes: right, up and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraOffset {
    /// Applied first.
    pub translation: [f32; 3],
    /// A unit quaternion (x, y, z, w).
    pub rotation: [f32; 4],
}

impl CameraOffset {
    /// The combined effect on a camera at `eye`, in world coordinates.
    pub fn new(shakes: &[Shake], eye: [f64; 3]) -> Self {
        let (mut translation, mut rotation) = (Vec3::ZERO, Quat::IDENTITY);
        for shake in shakes.iter().rev() {
            let distance = DVec3::from(shake.position).distance(eye.into()) as f32;
            if distance < shake.radius {
                let offset = Vec3::from(shake.offset) / (1.0 + 10.0 * distance / shake.radius).powi(2);
                let [x, y, z] = (offset * shake.turn).to_array().map(f32::to_radians);
                translation += rotation * offset;
                rotation *= Quat::from_rotation_z(z) * Quat::from_rotation_x(x) * Quat::from_rotation_y(y);
            }
        }
        Self { translation: translation.into(), rotation: rotation.normalize().into() }
    }
}

impl Camera {
    /// The camera as these shakes leave it.
    pub fn shaken(&self, shakes: &[Shake]) -> Self {
        let offset = CameraOffset::new(shakes, self.position);
        let axes = Mat3::from_cols(self.right().into(), self.up.into(), -Vec3::from(self.forward));
        let turned = |axis: Vec3| (axes * (Quat::from_array(offset.rotation) * axis)).into();
        let position = DVec3::from(self.position) + (axes * Vec3::from(offset.translation)).as_dvec3();
        Self { position: position.into(), forward: turned(Vec3::NEG_Z), up: turned(Vec3::Y), ..*self }
    }
}

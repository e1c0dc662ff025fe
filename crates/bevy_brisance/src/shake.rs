//! Cameras that feel the effects' shakes.

use bevy::prelude::*;
use brisance::CameraOffset;

use crate::reports::Reports;

/// Has effects shake this camera, and its children with it.
///
/// Its `Transform` is changed only from `PostUpdate` to the start of the next frame, so the systems that
/// steer it never see the shake.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Default)]
#[require(Transform, Shaken)]
pub struct EffectShake {
    /// A factor on every shake, for players who want less. Default 1.
    pub strength: f32,
}

impl Default for EffectShake {
    fn default() -> Self {
        Self { strength: 1.0 }
    }
}

/// While a camera is shaken: its transform without the shake, and with it.
#[derive(Component, Default)]
pub struct Shaken(Option<[Transform; 2]>);

pub fn shake(
    reports: Res<Reports>,
    mut cameras: Query<(&EffectShake, &GlobalTransform, &mut Transform, &mut Shaken)>,
) {
    for (shake, global, mut transform, mut shaken) in &mut cameras {
        let offset = CameraOffset::new(&reports.shakes, global.translation().as_dvec3().into());
        let translation = Vec3::from(offset.translation) * shake.strength;
        if translation != Vec3::ZERO {
            let (steady, turn) = (*transform, Quat::from_array(offset.rotation).to_scaled_axis());
            transform.translation += steady.rotation * translation;
            transform.rotation *= Quat::from_scaled_axis(turn * shake.strength);
            shaken.0 = Some([steady, *transform]);
        }
    }
}

pub fn steady(mut cameras: Query<(&mut Transform, &mut Shaken)>) {
    for (mut transform, mut shaken) in &mut cameras {
        // What a late system has set in the meantime stands.
        if let Some([steady, _]) = shaken.0.take().filter(|[_, shaken]| *shaken == *transform) {
            *transform = steady;
        }
    }
}

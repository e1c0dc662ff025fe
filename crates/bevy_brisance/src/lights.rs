//! Effects' lights as Bevy's point lights.

use bevy::camera::visibility::RenderLayers;
use bevy::math::DVec3;
use bevy::prelude::*;
use brisance::WorldLight;
use brisance::effect::ColorSpace;

use crate::EffectSettings;
use crate::reports::Reports;

/// Marks the point lights that the plugin keeps for effects. It sets their colour, intensity, range, place
/// and visibility; the rest, such as shadows, is yours.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Clone, Default)]
pub struct EffectLight;

/// Bevy's lights fall off with the square of the distance, and an effect's more gently. With this many lumens
/// for each squared unit of radius they agree at half of it, under Bevy's default exposure.
const LUMENS: f32 = 6300.0;

#[derive(Clone, Copy)]
pub struct Light {
    pub position: Vec3,
    /// The entity whose effect it is, and where that was at the time.
    pub owner: Option<(Entity, Vec3)>,
    /// An amount of light.
    pub color: Vec3,
    pub radius: f32,
}

impl Light {
    pub fn new(light: &WorldLight, owner: Option<(Entity, Vec3)>) -> Self {
        let color = match light.color_space {
            ColorSpace::Linear => light.color,
            ColorSpace::Stored => light.color.map(ColorSpace::decode_srgb),
        };
        Self {
            position: DVec3::from(light.position).as_vec3(),
            owner,
            color: color.into(),
            radius: light.radius,
        }
    }

    /// How much of a picture it may brighten, and by how much.
    pub fn importance(light: &WorldLight, eyes: &[DVec3]) -> f32 {
        let squared_distances = eyes.iter().map(|eye| eye.distance_squared(light.position.into()) as f32);
        let (area, nearest) = (light.radius * light.radius, squared_distances.reduce(f32::min));
        Vec3::from(light.color).max_element() * area / (area + nearest.unwrap_or(0.0))
    }
}

type Lamp = (
    &'static mut PointLight,
    &'static mut Transform,
    &'static mut GlobalTransform,
    &'static mut Visibility,
    &'static mut RenderLayers,
);

pub fn place_lights(
    reports: Res<Reports>,
    settings: Res<EffectSettings>,
    owners: Query<(&GlobalTransform, Option<&RenderLayers>), Without<EffectLight>>,
    mut lamps: Query<Lamp, With<EffectLight>>,
    mut commands: Commands,
) {
    let mut lamps = lamps.iter_mut();
    for light in &reports.lights {
        let (mut position, mut layers) = (light.position, RenderLayers::default());
        if let Some((entity, then)) = light.owner
            && let Ok((now, own_layers)) = owners.get(entity)
        {
            // The report is a frame or two old, and a carried light must not trail behind.
            position += now.translation() - then;
            layers = own_layers.cloned().unwrap_or_default();
        }
        let (brightest, placed) = (light.color.max_element(), Transform::from_translation(position));
        let color = LinearRgba::from_vec3(light.color.max(Vec3::ZERO) / brightest).into();
        let (intensity, range) =
            (LUMENS * settings.light_intensity * brightest * light.radius.powi(2), light.radius);
        match lamps.next() {
            Some((mut lamp, mut transform, mut global, mut visibility, mut lamp_layers)) => {
                (lamp.color, lamp.intensity, lamp.range) = (color, intensity, range);
                (*transform, *global) = (placed, placed.into());
                visibility.set_if_neq(Visibility::Visible);
                lamp_layers.set_if_neq(layers);
            }
            None => {
                let lamp = PointLight { color, intensity, range, ..default() };
                commands.spawn((
                    EffectLight,
                    lamp,
                    placed,
                    GlobalTransform::from(placed),
                    Visibility::Visible,
                    layers,
                ));
            }
        }
    }
    for (.., mut visibility, _) in lamps {
        visibility.set_if_neq(Visibility::Hidden);
    }
}

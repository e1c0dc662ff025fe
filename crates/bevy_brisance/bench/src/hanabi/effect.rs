//! The effect in bevy_hanabi's terms.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy_hanabi::{
    AccelModifier, AlphaMode, Attribute, ColorOverLifetimeModifier, EffectAsset, ExprWriter, Gradient,
    ImageSampleMapping, LinearDragModifier, OrientMode, OrientModifier, ParticleTextureModifier,
    SetAttributeModifier, SimulationCondition, SizeOverLifetimeModifier, SpawnerSettings,
};

use crate::scene::{self, Population};

pub fn effect(population: Population) -> EffectAsset {
    let writer = ExprWriter::new();
    let between = |[low, high]: [f32; 2]| writer.lit(low).uniform(writer.lit(high));
    // A random expression is drawn once, however often it is used.
    let (rise, turn) = (between([scene::CONE_DEGREES.to_radians().cos(), 1.0]), between([0.0, TAU]));
    let spread = (writer.lit(1.0) - rise.clone() * rise.clone()).sqrt();
    let direction = (spread.clone() * turn.clone().cos()).vec3(rise, spread * turn.sin());
    let starts = [
        (Attribute::POSITION, writer.lit(Vec3::ZERO)),
        (Attribute::VELOCITY, direction * between(scene::SPEED)),
        (Attribute::AGE, writer.lit(0.0)),
        (Attribute::LIFETIME, between(population.lifetime())),
    ]
    .map(|(attribute, value)| SetAttributeModifier::new(attribute, value.expr()));
    let (gravity, drag) = (writer.lit(Vec3::NEG_Y * scene::GRAVITY).expr(), writer.lit(scene::DRAG).expr());
    let texture_slot = writer.lit(0_u32).expr();
    let mut module = writer.finish();
    module.add_texture_slot("disc");

    let burst = || SpawnerSettings::once((scene::PARTICLES_IN_A_SMALL_INSTANCE as f32).into());
    let spawner = population.rate().map_or_else(burst, |rate| SpawnerSettings::rate(rate.into()));
    let colors = Gradient::from_keys(scene::COLORS.map(|(life, color)| (life, Vec4::from(color))));
    let [first, last] = scene::SIZES.map(Vec3::splat);
    starts
        .into_iter()
        .fold(EffectAsset::new(population.capacity(), spawner, module), EffectAsset::init)
        .with_simulation_condition(SimulationCondition::Always)
        .with_alpha_mode(AlphaMode::Add)
        .update(AccelModifier::new(gravity))
        .update(LinearDragModifier::new(drag))
        .render(ColorOverLifetimeModifier::new(colors))
        .render(SizeOverLifetimeModifier {
            gradient: Gradient::linear(first, last),
            screen_space_size: false,
        })
        .render(ParticleTextureModifier { texture_slot, sample_mapping: ImageSampleMapping::Modulate })
        .render(OrientModifier::new(OrientMode::ParallelCameraDepthPlane))
}

/// With mip maps, which Brisance makes for itself.
pub fn texture() -> Image {
    let full = scene::texture();
    let levels = full.width.ilog2() + 1;
    let halve = |image: &brisance::Image| {
        Some(brisance::Image::from_fn(image.width / 2, image.height / 2, |x, y| {
            let alpha = |[right, down]: [u32; 2]| {
                u32::from(image.rgba[(((2 * y + down) * image.width + 2 * x + right) * 4 + 3) as usize])
            };
            [255, 255, 255, ([[0, 0], [1, 0], [0, 1], [1, 1]].map(alpha).iter().sum::<u32>() / 4) as u8]
        }))
    };
    let mut image = Image::new_uninit(
        wgpu::Extent3d { width: full.width, height: full.height, depth_or_array_layers: 1 },
        wgpu::TextureDimension::D2,
        wgpu::TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    image.texture_descriptor.mip_level_count = levels;
    let chain = std::iter::successors(Some(full), halve).take(levels as usize);
    image.data = Some(chain.flat_map(|level| level.rgba).collect());
    image
}

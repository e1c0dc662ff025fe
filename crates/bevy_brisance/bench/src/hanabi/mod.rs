//! A scene on bevy_hanabi, in a Bevy app that has nothing else to do.

mod effect;
mod probes;

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, ensure};
use bevy::camera::{ManualTextureViewHandle, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::settings::RenderCreation;
use bevy::render::texture::{ManualTextureView, ManualTextureViews};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_hanabi::{EffectAsset, EffectMaterial, EffectSpawner, HanabiPlugin, ParticleEffect};

use crate::measure::Engine;
use crate::rig::{FORMAT, Rig};
use crate::scene::{self, Population, Scene};

pub struct Hanabi {
    app: App,
    rig: Rig,
    population: Population,
    effect: Handle<EffectAsset>,
    texture: Handle<Image>,
    camera: Entity,
    /// Each with the frame in which it started, oldest first.
    instances: VecDeque<(Entity, u32)>,
    frames: u32,
}

impl Hanabi {
    pub fn new(scene: &Scene, rig: &Rig) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() },
            AssetPlugin { watch_for_changes_override: Some(false), ..default() },
            RenderPlugin {
                render_creation: RenderCreation::Manual(rig.resources.clone()),
                synchronous_pipeline_compilation: true,
                ..default()
            },
            ImagePlugin::default(),
            bevy::mesh::MeshPlugin,
            bevy::camera::CameraPlugin,
            bevy::core_pipeline::CorePipelinePlugin,
            HanabiPlugin,
        ));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(scene::TICK)));
        probes::add_timestamps(app.sub_app_mut(RenderApp), rig, scene.span);
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        Self {
            effect: world.add_asset(effect::effect(scene.population)),
            texture: world.add_asset(effect::texture()),
            camera: spawn_camera(world, rig),
            app,
            rig: rig.clone(),
            population: scene.population,
            instances: VecDeque::new(),
            frames: 0,
        }
    }

    /// A burst that has died out is fired again, which spares bevy_hanabi the work of a new instance. Despawning
    /// them is no choice: 0.19.0 panics if instances come and go in one frame.
    fn start(&mut self, serial: u32, transform: Transform) -> Entity {
        let (world, longest_life) = (self.app.world_mut(), self.population.lifetime()[1]);
        let is_over = |(_, start): &mut (Entity, u32)| {
            f64::from(self.frames - *start) * scene::TICK > longest_life.into()
        };
        if let Some((entity, _)) = self.instances.pop_front_if(is_over) {
            world.entity_mut(entity).insert(transform).modify_component(EffectSpawner::reset);
            return entity;
        }
        // Seeds are combined with a particle's index, so neighbouring ones would repeat each other.
        let effect =
            ParticleEffect { handle: self.effect.clone(), prng_seed: Some(serial.wrapping_mul(0x9e37_79b9)) };
        world.spawn((effect, EffectMaterial { images: vec![self.texture.clone()] }, transform)).id()
    }

    fn update(&mut self, is_drawn: bool) -> Result<()> {
        if let Some(mut camera) = self.app.world_mut().get_mut::<Camera>(self.camera) {
            // bevy_hanabi simulates nothing until some camera has been drawn.
            camera.is_active = is_drawn || self.frames <= 2;
        }
        self.app.update();
        ensure!(self.app.should_exit().is_none(), "Bevy has stopped rendering");
        Ok(())
    }
}

impl Engine for Hanabi {
    fn frame(&mut self, is_drawn: bool) -> Result<()> {
        for (serial, place) in self.population.starts(self.frames) {
            let entity = self.start(serial, Transform::from_translation(place));
            self.instances.push_back((entity, self.frames));
        }
        self.frames += 1;
        self.update(is_drawn)
    }

    fn draw_and_count(&mut self) -> Result<u64> {
        probes::add_triangle_counter(self.app.sub_app_mut(RenderApp), &self.rig);
        // A camera's first frames make its pipelines.
        for _ in 0..3 {
            self.frame(true)?;
        }
        Ok(self.rig.triangle_count()? / 2)
    }
}

fn spawn_camera(world: &mut World, rig: &Rig) -> Entity {
    let (handle, texture_view) = (ManualTextureViewHandle(0), rig.target.create_view(&default()).into());
    let view = ManualTextureView { texture_view, size: rig.size.into(), view_format: FORMAT };
    world.resource_mut::<ManualTextureViews>().insert(handle, view);
    let camera = (
        Camera3d::default(),
        Camera { clear_color: Color::BLACK.into(), ..default() },
        RenderTarget::TextureView(handle),
        Projection::from(PerspectiveProjection { fov: scene::FOV_DEGREES.to_radians(), ..default() }),
        Transform::from_translation(scene::EYE),
        (Msaa::Off, Tonemapping::None, DebandDither::Disabled),
    );
    world.spawn(camera).id()
}

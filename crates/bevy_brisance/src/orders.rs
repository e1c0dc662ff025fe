//! What the main world tells the simulation: only what has changed.

use std::sync::Arc;

use bevy::asset::AssetLoadFailedEvent;
use bevy::camera::visibility::RenderLayers;
use bevy::math::DVec3;
use bevy::prelude::*;
use brisance::RayCaster;

use crate::asset::Playable;
use crate::{EffectAsset, EffectPlayer};

pub enum Order {
    Load(AssetId<EffectAsset>, Arc<Playable>),
    /// The asset will not play. The reason is logged if something tries to.
    Refuse(AssetId<EffectAsset>, Option<Arc<str>>),
    Unload(AssetId<EffectAsset>),
    Play(Entity, Box<Playing>),
    Move(Entity, GlobalTransform),
    Remove(Entity),
    SetRayCaster(Option<Box<dyn RayCaster + Send + Sync>>),
    Call(Box<dyn FnOnce(&mut brisance::World) + Send + Sync>),
}

/// All that an entity says of its effect.
pub struct Playing {
    pub player: EffectPlayer,
    pub transform: GlobalTransform,
    /// None at all if the entity is hidden.
    pub layers: RenderLayers,
}

/// What has yet to reach the simulation.
#[derive(Default)]
pub struct Orders {
    pub list: Vec<Order>,
    pub seconds: f64,
    /// Where the cameras are.
    pub eyes: Vec<DVec3>,
    pub settings: EffectSettings,
}

/// How all effects meet the scene. It may be changed at any time.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Clone, Default)]
pub struct EffectSettings {
    /// The height of the level ground that colliding particles hit. Default 0; `None` is empty space.
    pub ground: Option<f64>,
    /// The velocity of the air. By default each effect has its own.
    pub wind: Option<Vec3>,
    /// The light that lit sprites and meshes reflect, besides the effects' own. Default: white.
    pub ambient: Color,
    /// How many of the effects' lights become point lights; those that matter most to a camera. Default 32.
    pub max_lights: usize,
    /// A factor on the intensity of those point lights. Default 1.
    pub light_intensity: f32,
    /// Into how many runs a camera's effects may be cut, so that sprites and transparent meshes can lie between
    /// them. Each run costs a pass over the particles. Default 16.
    pub max_slices: usize,
    /// Whether each effect's compute pipelines are made as it loads, which can take a second, rather than
    /// for the few layers that grow large enough to move to the GPU, when they do. Default: only with
    /// `Backend::Gpu`.
    pub prepare_for_gpu: bool,
}

impl Default for EffectSettings {
    fn default() -> Self {
        Self {
            ground: Some(0.0),
            wind: None,
            ambient: Color::WHITE,
            max_lights: 32,
            light_intensity: 1.0,
            max_slices: 16,
            prepare_for_gpu: false,
        }
    }
}

/// The way to the [`brisance::World`] behind all effects, which is simulated beside Bevy's main world.
#[derive(Resource, Default)]
pub struct EffectWorld {
    pub(crate) orders: Orders,
    pub(crate) particles: usize,
}

impl EffectWorld {
    /// Calls a function with the world, before this frame's changes to entities and its update: for the
    /// quality scale, the particle budget, statistics and whatever else `brisance::World` offers.
    pub fn queue(&mut self, call: impl FnOnce(&mut brisance::World) + Send + Sync + 'static) {
        self.orders.list.push(Order::Call(Box::new(call)));
    }

    /// Adds `offset` to the place of every particle. Call it in the frame in which you add it to every entity.
    pub fn shift_origin(&mut self, offset: DVec3) {
        self.queue(move |world| world.shift_origin(offset));
    }

    /// Has particles collide with your scene, or with `None` with [the ground](EffectSettings::ground) again.
    /// It is called on the simulation's thread, so give it a copy of the scene or a lock on it.
    pub fn set_ray_caster(&mut self, caster: Option<Box<dyn RayCaster + Send + Sync>>) {
        self.orders.list.push(Order::SetRayCaster(caster));
    }

    /// How many particles were alive when the simulation last reported.
    pub fn particle_count(&self) -> usize {
        self.particles
    }
}

pub fn gather_frame(
    mut effects: ResMut<EffectWorld>,
    time: Res<Time>,
    settings: Res<EffectSettings>,
    cameras: Query<(&Camera, &GlobalTransform)>,
) {
    let orders = &mut effects.orders;
    orders.seconds += time.delta_secs_f64();
    orders.settings.clone_from(&settings);
    let active = cameras.iter().filter(|(camera, _)| camera.is_active);
    orders.eyes.clear();
    orders.eyes.extend(active.map(|(_, transform)| transform.translation().as_dvec3()));
}

pub fn gather_assets(
    mut effects: ResMut<EffectWorld>,
    assets: Res<Assets<EffectAsset>>,
    mut events: MessageReader<AssetEvent<EffectAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<EffectAsset>>,
) {
    let orders = &mut effects.orders.list;
    orders.extend(failures.read().map(|failure| Order::Refuse(failure.id, None)));
    orders.extend(events.read().filter_map(|event| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(match &assets.get(id)?.playable {
            Ok(playable) => Order::Load(id, playable.clone()),
            Err(reason) => Order::Refuse(id, Some(reason.clone())),
        }),
        AssetEvent::Removed { id } | AssetEvent::Unused { id } => Some(Order::Unload(id)),
        AssetEvent::LoadedWithDependencies { .. } => None,
    }));
}

type Parts = (
    Entity,
    &'static EffectPlayer,
    &'static GlobalTransform,
    &'static InheritedVisibility,
    Option<&'static RenderLayers>,
);
type Altered = Or<(Changed<EffectPlayer>, Changed<InheritedVisibility>, Changed<RenderLayers>)>;
type Moved = (With<EffectPlayer>, Changed<GlobalTransform>);

pub fn gather_players(
    mut effects: ResMut<EffectWorld>,
    all: Query<Parts>,
    altered: Query<Parts, Altered>,
    moved: Query<(Entity, &GlobalTransform), Moved>,
    mut removed: RemovedComponents<EffectPlayer>,
    mut unlayered: RemovedComponents<RenderLayers>,
) {
    let orders = &mut effects.orders.list;
    orders.extend(removed.read().map(Order::Remove));
    // A query's `for_each` runs through whole tables, far faster than a loop does.
    altered.iter().chain(all.iter_many(unlayered.read())).for_each(
        |(entity, player, &transform, visibility, layers)| {
            let layers =
                if visibility.get() { layers.cloned().unwrap_or_default() } else { RenderLayers::none() };
            orders.push(Order::Play(entity, Box::new(Playing { player: player.clone(), transform, layers })));
        },
    );
    moved.iter().for_each(|(entity, &transform)| orders.push(Order::Move(entity, transform)));
}

//! The one Brisance world of an app. It lives in Bevy's render world, so that the game never waits for it,
//! or in the main world of an app that does not render.

mod instance;
mod stock;

use bevy::camera::visibility::{Layer, RenderLayers};
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use brisance::{InstanceId, RayCaster, Settings};

use crate::lights::Light;
use crate::orders::{Order, Orders, Playing};
use crate::reports::Reports;
use crate::{EffectAsset, EffectSettings, EffectSound, EffectWorld};
use instance::Played;
pub use stock::Stock;

#[derive(Resource)]
pub struct Simulation(pub SyncCell<State>);

pub struct State {
    pub world: brisance::World,
    pub stock: Stock,
    pub masks: Masks,
    pub orders: Orders,
    reports: Reports,
    /// The settings that the world has been given.
    applied: EffectSettings,
    caster: Option<Box<dyn RayCaster + Send + Sync>>,
    played: EntityHashMap<Played>,
    /// Instances that no entity controls any more. Their assets stay loaded until they have died away.
    released: Vec<(InstanceId, Handle<EffectAsset>)>,
    ranking: Vec<(f32, usize)>,
}

/// Gives each render layer a bit of Brisance's masks. Past 31 layers in use, the rest share the last.
#[derive(Default)]
pub struct Masks(Vec<Layer>);

impl Masks {
    pub fn of(&mut self, layers: &RenderLayers) -> u32 {
        layers.iter().fold(0, |mask, layer| {
            let index = self.0.iter().position(|&known| known == layer).unwrap_or_else(|| {
                self.0.push(layer);
                self.0.len() - 1
            });
            mask | 1 << index.min(31)
        })
    }
}

impl Simulation {
    pub fn new(settings: Settings) -> Self {
        Self(SyncCell::new(State {
            applied: EffectSettings { ground: settings.ground, ..default() },
            world: brisance::World::with_settings(settings),
            stock: default(),
            masks: default(),
            orders: default(),
            reports: default(),
            caster: None,
            played: default(),
            released: Vec::new(),
            ranking: Vec::new(),
        }))
    }
}

/// The whole of a frame, where there is no render world.
pub fn run_in_main_world(
    mut simulation: ResMut<Simulation>,
    mut effects: ResMut<EffectWorld>,
    mut reports: ResMut<Reports>,
) {
    let state = simulation.0.get();
    state.take_orders(&mut effects.orders);
    state.step();
    state.hand_over(&mut reports);
}

impl State {
    pub fn take_orders(&mut self, orders: &mut Orders) {
        if self.orders.list.is_empty() {
            std::mem::swap(&mut self.orders.list, &mut orders.list);
        }
        self.orders.list.append(&mut orders.list);
        self.orders.seconds += std::mem::take(&mut orders.seconds);
        self.orders.eyes.clone_from(&orders.eyes);
        self.orders.settings.clone_from(&orders.settings);
    }

    pub fn hand_over(&mut self, reports: &mut Reports) {
        reports.receive(&mut self.reports);
    }

    /// Carries out the orders, lets their time pass, and writes the reports.
    pub fn step(&mut self) {
        self.apply_settings();
        let mut list = std::mem::take(&mut self.orders.list);
        list.drain(..).for_each(|order| self.carry_out(order));
        self.orders.list = list;

        let seconds = std::mem::take(&mut self.orders.seconds);
        match &mut self.caster {
            Some(caster) => self.world.update_with(seconds, caster.as_mut()),
            None => self.world.update(seconds),
        }
        self.report();
        self.released.retain(|(id, _)| self.world.is_alive(*id));
    }

    fn apply_settings(&mut self) {
        let wanted = &self.orders.settings;
        if wanted.ground != self.applied.ground {
            self.world.set_ground(wanted.ground);
        }
        if wanted.wind != self.applied.wind {
            self.world.set_wind(wanted.wind.unwrap_or_default());
        }
        self.applied.clone_from(wanted);
    }

    fn carry_out(&mut self, order: Order) {
        match order {
            Order::Load(id, playable) => {
                self.stock.load(&mut self.world, id, playable);
                self.start_all_that_wait_for(id);
            }
            Order::Refuse(id, reason) => {
                self.stock.refuse(id, reason);
                self.start_all_that_wait_for(id);
            }
            Order::Unload(id) => self.unload(id),
            Order::Play(entity, playing) => self.play(entity, *playing),
            Order::Move(entity, transform) => {
                if let Some(played) = self.played.get_mut(&entity) {
                    played.place(&mut self.world, (&transform).into(), false);
                }
            }
            Order::Remove(entity) => match self.played.remove(&entity) {
                Some(played) if played.player.linger => self.release(played),
                Some(Played { instance: Some(id), .. }) => self.world.kill(id),
                _ => {}
            },
            Order::SetRayCaster(caster) => self.caster = caster,
            Order::Call(call) => call(&mut self.world),
        }
    }

    /// What still plays the asset finishes, and starts again if the asset comes back.
    fn unload(&mut self, id: AssetId<EffectAsset>) {
        let effect = self.stock.effect(id);
        for (&entity, played) in &mut self.played {
            let instance = played.instance.take_if(|instance| Some(instance.effect()) == effect);
            if instance.is_some_and(|instance| self.world.is_alive(instance)) {
                self.reports.finished.push((entity, played.player.run));
            }
        }
        self.stock.unload(&mut self.world, id);
    }

    fn play(&mut self, entity: Entity, playing: Playing) {
        let mask = self.masks.of(&playing.layers);
        let newer = Played::new(playing, mask);
        match self.played.get_mut(&entity) {
            Some(played) if played.is_same_run(&newer) => played.change(&mut self.world, newer),
            _ => {
                if let Some(earlier) = self.played.insert(entity, newer) {
                    self.release(earlier);
                }
                self.try_to_start(entity);
            }
        }
    }

    fn start_all_that_wait_for(&mut self, id: AssetId<EffectAsset>) {
        let waits = |played: &Played| played.instance.is_none() && played.player.effect.id() == id;
        let waiting = self.played.iter().filter(|(_, played)| waits(played));
        let mut waiting: Vec<_> = waiting.map(|(&entity, played)| (played.player.run, entity)).collect();
        // Instances get their seeds in the order in which they start.
        waiting.sort_unstable();
        waiting.into_iter().for_each(|(_, entity)| self.try_to_start(entity));
    }

    fn try_to_start(&mut self, entity: Entity) {
        let Some(played) = self.played.get_mut(&entity) else { return };
        let id = played.player.effect.id();
        if let Some(effect) = self.stock.effect(id) {
            played.start(&mut self.world, effect, entity);
        } else if self.stock.turns_down(id) {
            self.reports.finished.push((entity, played.player.run));
        }
    }

    fn release(&mut self, played: Played) {
        played.release(&mut self.world);
        self.released.extend(played.instance.map(|id| (id, played.player.effect)));
    }

    fn owner(&self, id: InstanceId) -> Option<(Entity, &Played)> {
        let entity = Entity::try_from_bits(self.world.tag(id)?)?;
        Some((entity, self.played.get(&entity).filter(|played| played.instance == Some(id))?))
    }

    fn report(&mut self) {
        let mut reports = std::mem::take(&mut self.reports);
        let finished = self.world.finished().iter().filter_map(|finished| self.owner(finished.instance));
        reports.finished.extend(finished.map(|(entity, played)| (entity, played.player.run)));
        reports.sounds.extend(self.world.sounds().iter().filter_map(|sound| {
            let entity = self.owner(sound.instance).map(|(entity, _)| entity);
            Some(EffectSound { entity, sound: sound.clone(), audio: self.stock.audio(sound)? })
        }));
        let loops = self.world.sounds().iter().filter(|sound| sound.looping.is_some());
        reports.looping.extend(loops.map(|sound| sound.instance));
        reports.looping.retain(|&instance| self.world.is_alive(instance));
        reports.shakes.clear();
        reports.shakes.extend(self.world.shakes());
        reports.particles = self.world.particle_count();
        self.choose_lights(&mut reports.lights);
        self.reports = reports;
    }

    fn choose_lights(&mut self, chosen: &mut Vec<Light>) {
        chosen.clear();
        let most = self.applied.max_lights;
        if most == 0 {
            return;
        }
        let all = self.world.lights();
        let ranked = all.iter().map(|light| Light::importance(light, &self.orders.eyes)).zip(0..);
        self.ranking.clear();
        self.ranking.extend(ranked.filter(|(importance, _)| *importance > 0.0));
        if self.ranking.len() > most {
            self.ranking.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0));
            self.ranking.truncate(most);
        }
        let lights: Vec<_> = self.ranking.iter().map(|&(_, index)| all[index]).collect();
        chosen.extend(lights.iter().map(|light| {
            let owner = self.owner(light.instance);
            Light::new(light, owner.map(|(entity, played)| (entity, played.pose.position.as_vec3())))
        }));
    }
}

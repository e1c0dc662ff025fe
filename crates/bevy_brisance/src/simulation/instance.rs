//! From what an entity says to calls on its instance.

use bevy::math::DVec3;
use bevy::prelude::*;
use brisance::effect::ColorSpace;
use brisance::{EffectId, InstanceId, Override, Spawn, World};

use crate::EffectPlayer;
use crate::orders::Playing;

#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: DVec3,
    rotation: Quat,
    scale: f32,
}

impl From<&GlobalTransform> for Pose {
    fn from(transform: &GlobalTransform) -> Self {
        let (scale, rotation, translation) = transform.to_scale_rotation_translation();
        Self { position: translation.as_dvec3(), rotation, scale: scale.abs().max_element() }
    }
}

/// An entity's effect, as the world was last told of it.
pub struct Played {
    pub player: EffectPlayer,
    pub pose: Pose,
    pub mask: u32,
    /// `None` until its asset has loaded. It stays once it has finished.
    pub instance: Option<InstanceId>,
}

impl Played {
    pub fn new(playing: Playing, mask: u32) -> Self {
        Self { player: playing.player, pose: (&playing.transform).into(), mask, instance: None }
    }

    pub fn start(&mut self, world: &mut World, effect: EffectId, entity: Entity) {
        let Self { player, pose, mask, .. } = &*self;
        let mut spawn = Spawn::at(pose.position)
            .rotation(pose.rotation)
            .scale(pose.scale)
            .velocity(player.velocity)
            .age(player.start_age)
            .tag(entity.to_bits())
            .tint(tint(world, effect, player.tint))
            .time_scale(time_scale(player))
            .mask(*mask)
            .cull_distance(player.cull_distance)
            .importance(player.importance);
        spawn = player.seed.into_iter().fold(spawn, Spawn::seed);
        spawn = player.params.iter().fold(spawn, |spawn, (name, value)| spawn.param(name, *value));
        spawn = player.overrides.iter().fold(spawn, |spawn, (layer, with)| spawn.layer(layer, *with));
        let id = world.spawn(effect, spawn);
        if player.is_stopped {
            world.stop(id);
        }
        self.instance = Some(id);
    }

    pub fn is_same_run(&self, other: &Self) -> bool {
        self.player.run == other.player.run && self.player.effect == other.player.effect
    }

    /// Takes on a newer state of the same run.
    pub fn change(&mut self, world: &mut World, newer: Self) {
        self.place(world, newer.pose, newer.player.teleports != self.player.teleports);
        if let Some(id) = self.instance {
            let (old, new) = (&self.player, &newer.player);
            if new.tint != old.tint {
                world.set_tint(id, tint(world, id.effect(), new.tint));
            }
            if new.velocity != old.velocity {
                world.set_velocity(id, new.velocity);
            }
            if new.params != old.params {
                new.params.iter().for_each(|(name, value)| world.set_param(id, name, *value));
            }
            if new.overrides != old.overrides {
                let undone = old.overrides.iter().map(|(layer, _)| (layer, Override::default()));
                for (layer, with) in undone.chain(new.overrides.iter().map(|(layer, with)| (layer, *with))) {
                    world.set_override(id, layer, with);
                }
            }
            if new.is_stopped {
                world.stop(id);
            }
            world.set_time_scale(id, time_scale(new));
            world.set_mask(id, newer.mask);
            world.set_cull_distance(id, new.cull_distance);
            world.set_importance(id, new.importance);
        }
        (self.player, self.mask) = (newer.player, newer.mask);
    }

    pub fn place(&mut self, world: &mut World, pose: Pose, jumps: bool) {
        let old = std::mem::replace(&mut self.pose, pose);
        let Some(id) = self.instance else { return };
        if jumps {
            world.teleport(id, pose.position);
        } else if pose.position != old.position {
            world.move_to(id, pose.position);
        }
        if pose.rotation != old.rotation {
            world.set_rotation(id, pose.rotation);
        }
        // Taking a turning matrix apart gives a scale that differs in its last bits.
        if (pose.scale - old.scale).abs() > old.scale * 1e-6 {
            world.set_scale(id, pose.scale);
        } else {
            self.pose.scale = old.scale;
        }
    }

    /// Stops it, and sees that its clock runs, since nothing can start that again.
    pub fn release(&self, world: &mut World) {
        let Some(id) = self.instance else { return };
        world.stop(id);
        if time_scale(&self.player) <= 0.0 {
            world.set_time_scale(id, 1.0);
        }
    }
}

fn time_scale(player: &EffectPlayer) -> f64 {
    if player.paused { 0.0 } else { player.speed.max(0.0).into() }
}

/// A tint multiplies colours as the effect has them.
fn tint(world: &World, effect: EffectId, tint: Color) -> [f32; 4] {
    match world.compiled(effect).map(|compiled| compiled.effect().color_space) {
        Some(ColorSpace::Stored) if tint != Color::WHITE => tint.to_srgba().to_f32_array(),
        _ => tint.to_linear().to_f32_array(),
    }
}

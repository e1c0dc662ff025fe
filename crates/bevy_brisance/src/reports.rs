//! What the simulation tells the main world.

use std::collections::HashSet;
use std::sync::Arc;

use bevy::prelude::*;
use brisance::{Audio, InstanceId, Shake};

use crate::lights::Light;
use crate::{EffectPlayer, EffectWorld};

/// An entity's effect has stopped emitting and its last particle has died, or its asset has failed to load or been removed.
///
/// It is both written as a message and triggered on the entity, before any despawn.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectFinished {
    /// The entity with the [`EffectPlayer`].
    pub entity: Entity,
}

/// An effect has started a sound. With the feature `audio` it is also played.
#[derive(Message, Clone, Debug)]
pub struct EffectSound {
    /// The entity whose effect made it, unless that was dying away without one.
    pub entity: Option<Entity>,
    /// Its file, position, volume, pitch and range.
    pub sound: brisance::Sound,
    /// Its samples.
    pub audio: Arc<Audio>,
}

#[derive(Resource, Default)]
pub struct Reports {
    /// Each with the run that finished.
    pub finished: Vec<(Entity, u64)>,
    pub sounds: Vec<EffectSound>,
    /// The living instances that have started a sound that loops.
    pub looping: HashSet<InstanceId>,
    pub lights: Vec<Light>,
    pub shakes: Vec<Shake>,
    pub particles: usize,
}

impl Reports {
    /// Takes over what has happened, and copies what holds until further notice.
    pub fn receive(&mut self, from: &mut Self) {
        self.finished.append(&mut from.finished);
        self.sounds.append(&mut from.sounds);
        self.looping.clone_from(&from.looping);
        self.lights.clone_from(&from.lights);
        self.shakes.clone_from(&from.shakes);
        self.particles = from.particles;
    }
}

pub fn announce(
    mut reports: ResMut<Reports>,
    mut effects: ResMut<EffectWorld>,
    players: Query<&EffectPlayer>,
    mut finished: MessageWriter<EffectFinished>,
    mut sounds: MessageWriter<EffectSound>,
    mut commands: Commands,
) {
    effects.particles = reports.particles;
    sounds.write_batch(reports.sounds.drain(..));
    for (entity, run) in reports.finished.drain(..) {
        if !players.contains(entity) {
            continue;
        }
        finished.write(EffectFinished { entity });
        commands.trigger(EffectFinished { entity });
        // An observer may restart it, as the game may have while the report was on its way.
        commands.queue(move |world: &mut World| {
            let player = world.get::<EffectPlayer>(entity);
            if player.is_some_and(|player| player.despawn_when_finished && player.run == run) {
                world.despawn(entity);
            }
        });
    }
}

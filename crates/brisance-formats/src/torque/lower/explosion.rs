//! Explosions and splashes, and what they start.

use brisance_effect::{Emitter, Layer, Spawn};

use super::drive::Owner;
use super::launch::Launch;
use super::timeline::Timeline;
use super::write::{formula, number, scaled, seconds_around};
use super::{Builder, Built, Role};
use crate::torque::data::Block;
use crate::torque::limits;
use crate::torque::run::objects::ObjectId;
use crate::{Diagnostic, Location};

/// How an explosion comes to be started.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Setting {
    /// Whether its normal is the world's up, as after debris, rather than the instance's.
    pub is_level: bool,
    /// Whether another's delay has created it in mid-tick.
    pub is_late: bool,
    /// Whether the host has started it, and may thin out its burst.
    pub is_first: bool,
}

impl Builder<'_, '_> {
    pub(super) fn lone_explosion(&mut self, explosion: &Block) -> Built<()> {
        let spawn = Spawn { burst: Some(number(1.0)), ..Spawn::default() };
        let setting = Setting { is_first: true, ..Setting::default() };
        self.explosion(explosion.id, spawn, setting, explosion.header()).map(drop)
    }

    pub(super) fn splash(&mut self, splash: &Block) -> Built<()> {
        let life = seconds_around(splash.number("lifetimeMS"), splash.number("lifetimeVariance"));
        let spawn = Some(Spawn { burst: Some(number(1.0)), ..Spawn::default() });
        let layer = Layer { spawn, lifetime: Some(life), carrier: true, ..Layer::default() };
        let owner = Owner::standing(&self.add_layer(&splash.name, layer, splash)?);
        if let Some(id) = splash.link("explosion") {
            self.explosion(id, owner.burst(number(1.0)), Setting::default(), splash.at("explosion", 0))?;
        }
        self.sound(splash, &owner)?;
        splash.links("emitter").try_for_each(|(_, id)| self.drive(id, &owner))
    }

    /// Builds something that starts other things, unless it is among its own causes. Gives its offspring.
    pub(super) fn cause(
        &mut self,
        block: &Block,
        at: Location,
        build: impl FnOnce(&mut Self) -> Built<f32>,
    ) -> Built<f32> {
        if self.causes.contains(&block.id) {
            let message = format!("this starts `{}` again, so the explosions would never end", block.name);
            self.report(Diagnostic::warning("cycle", at, message).with_help("it is left out"));
            return Ok(0.0);
        }
        let over = |at, what: &str| Err(Box::new(Diagnostic::error("limit", at, what)));
        if self.causes.len() >= limits::GENERATIONS {
            return over(
                at,
                &format!("this chain of explosions is longer than the limit of {}", limits::GENERATIONS),
            );
        }
        self.causes.push(block.id);
        let offspring = build(self)?;
        self.causes.pop();
        if offspring > limits::OFFSPRING {
            let (name, limit) = (&block.name, limits::OFFSPRING);
            return over(
                block.header(),
                &format!("`{name}` leads to more explosions and debris than the limit of {limit}"),
            );
        }
        Ok(offspring)
    }

    /// Adds a source of an explosion, which was asked for `at` a place. Gives its offspring.
    pub(super) fn explosion(
        &mut self,
        id: ObjectId,
        spawn: Spawn,
        setting: Setting,
        at: Location,
    ) -> Built<f32> {
        let explosion = self.block(id);
        self.cause(&explosion, at, |builder| {
            let name = match builder.names.get(&Role::Explosion(id, setting)) {
                Some(name) => name.clone(),
                None => builder.explosion_layer(&explosion, setting)?,
            };
            builder.add_emitter(&name, Emitter { spawn: Some(spawn), ..Emitter::default() }, &explosion)?;
            Ok(builder.offspring[&name])
        })
    }

    fn explosion_layer(&mut self, explosion: &Block, setting: Setting) -> Built<String> {
        let shape = self.shape(explosion);
        let animation = shape.as_ref().and_then(|shape| shape.milliseconds);
        let timeline = Timeline::new(explosion, animation, setting.is_late, self.tick);
        if timeline.is_dud {
            let message =
                format!("`{}` is removed before its delay is over, so it never detonates", explosion.name);
            let warning = Diagnostic::warning("never-detonates", explosion.at("delayMS", 0), message);
            self.report(warning.with_help("`lifetimeMS` includes the delay: make it at least 64 more"));
        }
        let offset = Some(explosion.number("offset")).filter(|&offset| offset > 0.001);
        let offset = offset.and_then(|offset| scaled(offset, "normalize(rand([-1, 0, -1], [1, 1, 1]))"));
        let layer = Layer {
            carrier: true,
            lifetime: Some(timeline.lifetime()),
            world_axes: (setting.is_level && offset.is_some()).then_some(true),
            offset: offset.as_deref().map(formula),
            vars: timeline.vars.clone(),
            ..Layer::default()
        };
        let name = self.add_layer(&explosion.name, layer, explosion)?;
        let created = Owner { world_axes: setting.is_level, ..Owner::standing(&name) };
        self.shake(explosion, &created)?;
        self.light(explosion, &created, &timeline)?;

        let detonated = Owner { delay: timeline.delay(), ..created };
        let setting_of_others =
            Setting { is_late: timeline.starts_others_late(), is_first: false, ..setting };
        let mut offspring = 1.0;
        for (slot, id) in explosion.links("debris") {
            offspring += self.debris(id, explosion, slot, &detonated)?;
        }
        for (slot, id) in explosion.links("subExplosion") {
            let at = explosion.at("subExplosion", slot);
            offspring += self.explosion(id, detonated.burst(number(1.0)), setting_of_others, at)?;
        }
        shape.map_or(Ok(()), |shape| self.mesh(shape, explosion, &detonated, &timeline))?;
        self.sound(explosion, &detonated)?;
        self.scatter(explosion, &detonated, setting)?;
        explosion.links("emitter").try_for_each(|(_, id)| self.drive(id, &detonated))?;

        self.offspring.insert(name.clone(), offspring);
        self.names.insert(Role::Explosion(explosion.id, setting), name.clone());
        Ok(name)
    }

    /// The burst of `particleEmitter`.
    fn scatter(&mut self, explosion: &Block, owner: &Owner, setting: Setting) -> Built<()> {
        let Some(id) = explosion.link("particleEmitter") else { return Ok(()) };
        let mut count = number(explosion.number("particleDensity").max(0.0));
        if setting.is_first {
            self.effect.params.insert("fade".into(), number(1.0));
            count = formula(&format!("{count} * fade"));
        }
        let emitter = self.block(id);
        let launch =
            Launch::scattered(&emitter, owner, owner.burst(count), explosion.number("particleRadius"));
        self.particles(&emitter, launch, owner)
    }
}

//! The layers of an emitter's particles: their types, their motion and their decay.

use brisance_effect::{Emitter, Layer, Motion, Space, Spawn, Spread, Sprite, Value};

use super::drive::Owner;
use super::launch::Launch;
use super::write::{between, expression, formula, number, rounded, scaled, seconds_around, total, unless};
use super::{Builder, Built, GRAVITY, Role, keys, sprite};
use crate::Diagnostic;
use crate::torque::data::Block;
use crate::torque::run::objects::ObjectId;
use crate::torque::{Profile, limits};

/// Particles that can share a layer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    emitter: ObjectId,
    particle: ObjectId,
    /// The emitter of debris whose sizes replace the particle's.
    sizes: Option<usize>,
    follows_instance: bool,
}

/// What debris offers the particles of each of its emitters.
const TRAIL_SIZES: [[f32; 4]; 2] = [[1.0, 2.0, 3.0, 3.0], [0.0, 1.0, 2.0, 2.0]];

impl Builder<'_, '_> {
    /// Adds births of an emitter's particles.
    pub(super) fn particles(&mut self, emitter: &Block, launch: Launch, owner: &Owner) -> Built<()> {
        let types = self.types(emitter);
        let kind = |particle| Kind {
            emitter: emitter.id,
            particle,
            sizes: owner.trail.filter(|_| emitter.flag("useEmitterSizes")),
            follows_instance: owner.trail.is_none(),
        };
        match types[..] {
            [] => return self.stand_in(emitter, launch),
            [(only, _)] => return self.births(kind(only), &launch, &mut Vec::new()),
            _ => {}
        }
        let (chooser, relay) = chooser(launch, emitter, types.iter().map(|(_, weight)| weight).sum());
        let chooser = self.add_layer(&format!("{}_choice", emitter.name), chooser, emitter)?;
        let mut from = 0.0;
        for (index, &(particle, weight)) in types.iter().enumerate() {
            let above = (index > 0).then(|| format!("parent.choice >= {}", number(from)));
            from += weight;
            let below = (index + 1 < types.len()).then(|| format!("parent.choice < {}", number(from)));
            let is_chosen = above.into_iter().chain(below).collect::<Vec<_>>().join(" && ");
            let mut launch = relay.clone();
            launch.emitter.spawn = Some(Owner::standing(&chooser).burst(formula(&is_chosen)));
            self.births(kind(particle), &launch, &mut Vec::new())?;
        }
        Ok(())
    }

    /// The types that an emitter draws from, each once, with their weights.
    fn types(&mut self, emitter: &Block) -> Vec<(ObjectId, f32)> {
        let mut types: Vec<(ObjectId, f32)> = Vec::new();
        let weight = |slot| emitter.number_at("particleWeight", slot).max(0.0);
        let is_weighted = emitter.links("particles").any(|(slot, _)| weight(slot) > 0.0);
        for (slot, id) in emitter.links("particles") {
            let weight = if is_weighted { weight(slot) } else { 1.0 };
            match types.iter_mut().find(|(known, _)| *known == id) {
                Some((_, sum)) => *sum += weight,
                None if weight > 0.0 => types.push((id, weight)),
                None => {}
            }
        }
        if !is_weighted && !types.is_empty() {
            let message = format!("every `particleWeight` of `{}` is 0; they play as equal", emitter.name);
            self.report(Diagnostic::warning("clamped", emitter.at("particleWeight", 0), message));
        }
        types.truncate(if emitter.flag("ribbonParticles") { 1 } else { types.len() });
        types
    }

    fn stand_in(&mut self, emitter: &Block, launch: Launch) -> Built<()> {
        let at = emitter.at("particles", 0);
        let texture = self.lowering.machine.context.stand_in(&emitter.name, &at);
        let message =
            format!("`{}` has no particles, so Torque refuses it; `{texture}` stands in", emitter.name);
        self.report(Diagnostic::warning("no-particles", at, message));
        let layer = Layer {
            color: Some(keys::over_life(
                vec![(0.0, glam::Vec4::ONE), (1.0, glam::Vec4::ONE.with_w(0.0))],
                keys::color,
            )),
            sprite: Some(Sprite { texture: Some(texture), ..Sprite::default() }),
            emitters: vec![Emitter { add_velocity: launch.added.as_deref().map(formula), ..launch.emitter }],
            ..Layer::default()
        };
        self.add_layer(&emitter.name, layer, emitter).map(drop)
    }

    /// `ancestors` are the types that have decayed into this one.
    fn births(&mut self, kind: Kind, launch: &Launch, ancestors: &mut Vec<ObjectId>) -> Built<()> {
        let (emitter, particle) = (self.block(kind.emitter), self.block(kind.particle));
        let kind = Kind { follows_instance: kind.follows_instance && particle.flag("constrainPos"), ..kind };
        let births = completed(launch, &emitter, &particle);
        if let Some(name) = self.names.get(&Role::Particles(kind)).cloned() {
            return self.add_emitter(&name, births, &emitter);
        }
        let decays = particle.link("timeDecayParticle").filter(|_| particle.flag("useTimeDecay"));
        let is_mixed = emitter.links("particles").count() > 1 || decays.is_some() || !ancestors.is_empty();
        let mut layer = Layer { emitters: vec![births], ..moving(&particle, kind) };
        self.dress(&mut layer, &emitter, &particle, is_mixed);
        let wish =
            if is_mixed { format!("{}_{}", emitter.name, particle.name) } else { emitter.name.to_string() };
        let name = self.add_layer(&wish, layer, &emitter)?;
        self.names.insert(Role::Particles(kind), name.clone());
        decays
            .map_or(Ok(()), |child| self.decay(&name, &particle, Kind { particle: child, ..kind }, ancestors))
    }

    fn decay(
        &mut self,
        layer: &str,
        parent: &Block,
        child: Kind,
        ancestors: &mut Vec<ObjectId>,
    ) -> Built<()> {
        let (at, chance) = (parent.at("timeDecayParticle", 0), parent.number("timeDecayProbability"));
        ancestors.push(parent.id);
        if ancestors.len() > limits::ANCESTORS {
            let message = format!("the chain of decays is longer than the limit of {}", limits::ANCESTORS);
            return Err(Box::new(Diagnostic::error("limit", at, message)));
        }
        let mut in_cycle = ancestors.iter().skip_while(|&&id| id != child.particle).peekable();
        if in_cycle.peek().is_some()
            && in_cycle.all(|&id| self.block(id).number("timeDecayProbability") >= 1.0)
        {
            let message =
                format!("`{}` is sure to decay into itself again, so its particles never end", parent.name);
            self.report(Diagnostic::warning("cycle", at, message).with_help("this decay is left out"));
            return Ok(());
        }
        let spawn = Spawn {
            from: Some(layer.into()),
            at_life: Some(number(parent.number("timeDecayTimePct"))),
            chance: unless(1.0, number(chance)),
            spread: Spread::None,
            ..Spawn::default()
        };
        let launch = Launch { inherited: Some("parent.velocity".into()), ..Launch::from_particle(spawn) };
        self.births(child, &launch, ancestors)
    }
}

/// An invisible layer that takes the births and draws a type for each, and the launch that passes one on.
fn chooser(launch: Launch, emitter: &Block, total_weight: f32) -> (Layer, Launch) {
    let mut births = Emitter { add_velocity: launch.added.as_deref().map(formula), ..launch.emitter };
    births.vars.insert("choice".into(), between(0.0, total_weight));
    let mut keep = |name: &str, value: Option<String>| {
        births.vars.insert(name.into(), formula(&value?));
        Some(format!("parent.{name}"))
    };
    keep("heading", sprite::needs_heading(emitter).then_some(launch.heading));
    let relay = Launch {
        added: Some("parent.velocity".into()),
        inherited: keep("inherited", launch.inherited),
        spare: keep("spare", launch.spare),
        head_start: keep("head_start", launch.head_start),
        ..Launch::from_particle(Spawn::default())
    };
    let (lifetime, travel) = (Some(number(0.0)), Some(Value::from([0.0; 3])));
    (Layer { carrier: true, lifetime, travel, emitters: vec![births], ..Layer::default() }, relay)
}

/// A launch with what depends on the particle's type.
fn completed(launch: &Launch, emitter: &Block, particle: &Block) -> Emitter {
    let mut births = launch.emitter.clone();
    let inherited =
        launch.inherited.as_ref().and_then(|owner| scaled(particle.number("inheritedVelFactor"), owner));
    births.add_velocity = total([launch.added.clone(), inherited]).as_deref().map(formula);
    if sprite::needs_heading(emitter) {
        births.vars.insert("heading".into(), formula(&launch.heading));
    }
    let advance = launch.spare.as_ref().map(|spare| {
        let push = push(particle, "spare").map(|push| push + ";");
        format!("let spare = {spare}; {} position += velocity * spare", push.unwrap_or_default())
    });
    let ageing = launch.head_start.as_ref().map(|age| format!("age = {age}"));
    births.start =
        advance.into_iter().chain(ageing).reduce(|a, b| format!("{a}; {b}")).as_deref().map(expression);
    births
}

/// An enhanced particle's range of wind coefficients.
fn wind_range(particle: &Block) -> [f32; 2] {
    ["windCoefficientMin", "windCoefficientMax"].map(|name| {
        particle.number(if particle.origin(name, 0).is_some() { name } else { "windCoefficient" })
    })
}

/// The statement that applies a type's forces for some seconds, if it has any.
fn push(particle: &Block, seconds: &str) -> Option<String> {
    let fall = rounded(-GRAVITY * particle.number("gravityCoefficient"));
    let [least, most] = wind_range(particle);
    let forces = total([
        (particle.number("constantAcceleration") != 0.0).then(|| "thrust".into()),
        (fall != 0.0).then(|| format!("[0, {}, 0]", number(fall))),
        if least == most { scaled(least, "wind") } else { Some("windage * wind".into()) },
    ]);
    // Grouped so that the brackets are worked out once for all particles.
    let gain = forces.map(|forces| format!("({forces}) * {seconds}"));
    match particle.number("dragCoefficient") {
        0.0 => gain.map(|gain| format!("velocity += {gain}")),
        drag => {
            let kept = format!("velocity * (1 - {} * {seconds})", number(drag));
            total([Some(kept), gain]).map(|velocity| format!("velocity = {velocity}"))
        }
    }
}

/// A layer with a type's life, motion and keys.
fn moving(particle: &Block, kind: Kind) -> Layer {
    let life = seconds_around(particle.number("lifetimeMS"), particle.number("lifetimeVarianceMS"));
    let times: Vec<_> = (0..particle.length("times")).map(|key| particle.number_at("times", key)).collect();
    let size = |key: usize| match kind.sizes {
        Some(trail) => TRAIL_SIZES[trail][key.min(3)],
        None => particle.number_at("sizes", key),
    };
    let bias = if particle.profile == Profile::T3d4 { particle.number("sizeBias") } else { 1.0 };
    let sizes = keys::searched(&times, |key| glam::Vec4::splat(size(key) * bias));
    let colors = keys::searched(&times, |key| particle.numbers("colors", key).map(|part| part as f32).into());
    let mut layer = Layer {
        lifetime: unless(1.0, life),
        space: if kind.follows_instance { Space::Local } else { Space::World },
        size: unless(1.0, keys::over_life(sizes, |size| number(size.x))),
        color: Some(keys::over_life(colors, keys::color)),
        ..Layer::default()
    };
    layer.motion.extend(push(particle, "dt").map(|push| Motion::Script(expression(&push))));
    let thrust = scaled(particle.number("constantAcceleration"), "velocity");
    layer.vars.extend(thrust.map(|thrust| ("thrust".into(), formula(&thrust))));
    if let [least, most] = wind_range(particle)
        && least != most
    {
        layer.vars.insert("windage".into(), between(least, most));
    }
    layer
}

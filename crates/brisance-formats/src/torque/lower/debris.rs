//! Debris that flies, spins, bounces, trails particles and explodes.

use brisance_effect::{Cast, Direction, Emitter, Layer, Motion, Spawn, Value};

use super::drive::Owner;
use super::explosion::Setting;
use super::launch::Frame;
use super::props::mesh_of;
use super::write::{around, between, expression, formula, number, rounded, unless, whole_around};
use super::{Builder, Built, GRAVITY, Role};
use crate::torque::data::Block;
use crate::torque::run::objects::ObjectId;
use crate::{CHUNK_MODEL, Diagnostic};

/// How far ahead of its middle a piece hits things, at least.
const RADIUS: f32 = 0.2;

impl Builder<'_, '_> {
    /// Adds the pieces that an explosion throws from one of its slots. Gives their offspring.
    pub(super) fn debris(
        &mut self,
        id: ObjectId,
        explosion: &Block,
        slot: usize,
        owner: &Owner,
    ) -> Built<f32> {
        let (debris, at) = (self.block(id), explosion.at("debris", slot));
        if slot > 0 {
            let message = format!("`debris[{slot}]` plays here, but Torque itself has only `debris[0]`");
            self.report(Diagnostic::warning("not-in-engine", at.clone(), message));
        }
        let each = self.cause(&debris, at, |builder| {
            let name = match builder.names.get(&Role::Debris(id)) {
                Some(name) => name.clone(),
                None => builder.debris_layer(&debris)?,
            };
            builder.add_emitter(&name, throw(&debris, explosion, owner), &debris)?;
            Ok(builder.offspring[&name])
        })?;
        Ok(each * (explosion.number("debrisNum") + explosion.number("debrisNumVariance").abs()).max(0.0))
    }

    fn debris_layer(&mut self, debris: &Block) -> Built<String> {
        let mut layer = Flight::of(debris).layer();
        if let Some(path) = debris.text("shapeFile", 0) {
            let mut mesh = mesh_of(self.model(path, CHUNK_MODEL), debris);
            mesh.orientation = layer.vars.contains_key("pose").then(|| formula("pose"));
            layer.color = debris.flag("fade").then(|| formula("[1, 1, 1, min(lifetime - age, 1)]"));
            layer.mesh = Some(mesh);
        }
        let name = self.add_layer(&debris.name, layer, debris)?;
        for (slot, id) in debris.links("emitters") {
            let (frame, velocity, trail) = (Frame::Trailing, Some("parent.velocity".into()), Some(slot));
            self.drive(id, &Owner { frame, world_axes: true, velocity, trail, ..Owner::standing(&name) })?;
        }
        let mut offspring = 1.0;
        if let Some(id) = debris.link("explosion").filter(|_| debris.flag("explodeOnMaxBounce")) {
            let when = Some(formula("parent.bounces <= 0"));
            let spawn = Spawn { from: Some(name.clone()), when, ..Spawn::default() };
            let setting = Setting { is_level: true, ..Setting::default() };
            offspring += self.explosion(id, spawn, setting, debris.at("explosion", 0))?;
        }
        self.offspring.insert(name.clone(), offspring);
        self.names.insert(Role::Debris(debris.id), name.clone());
        Ok(name)
    }
}

fn throw(debris: &Block, explosion: &Block, owner: &Owner) -> Emitter {
    let count = whole_around(explosion.number("debrisNum"), explosion.number("debrisNumVariance"));
    let direction = format!(
        "let tilt = {}; let turn = {}; [sin(tilt) * cos(turn), cos(tilt), sin(tilt) * sin(turn)]",
        between(explosion.number("debrisThetaMin"), explosion.number("debrisThetaMax")),
        between(explosion.number("debrisPhiMin"), explosion.number("debrisPhiMax")),
    );
    let speed = match debris.flag("velocity") {
        true => around(debris.number("velocity"), debris.number("velocityVariance")),
        false => around(explosion.number("debrisVelocity"), explosion.number("debrisVelocityVariance")),
    };
    Emitter {
        spawn: Some(owner.burst(count)),
        direction: Some(Direction::Along(formula(&direction))),
        speed: unless(0.0, speed),
        world_axes: owner.world_axes.then_some(true),
        ..Emitter::default()
    }
}

/// How a piece moves. Only what its flags need is kept and computed.
struct Flight<'a> {
    debris: &'a Block,
    radius: f32,
    /// A factor on its elasticity, friction and spin.
    heft: f32,
    explodes: bool,
    rests: bool,
    snaps: bool,
    spins: bool,
}

impl<'a> Flight<'a> {
    fn of(debris: &'a Block) -> Self {
        let base = debris.flag("useRadiusMass").then(|| debris.number("baseRadius"));
        let radius = base.map_or(RADIUS, |base| base.max(RADIUS));
        let explodes = debris.flag("explodeOnMaxBounce");
        let turns = debris.flag("minSpinSpeed") || debris.flag("maxSpinSpeed");
        Self {
            debris,
            radius,
            heft: base.map_or(1.0, |base| base / radius),
            explodes,
            rests: !explodes && debris.flag("staticOnMaxBounce"),
            snaps: !explodes && debris.flag("snapOnMaxBounce"),
            spins: turns && debris.text("shapeFile", 0).is_some(),
        }
    }

    fn layer(&self) -> Layer {
        let (life, variance) = (self.debris.number("lifetime"), self.debris.number("lifetimeVariance"));
        let ray = format!("normalize(velocity) * (speed * dt + {})", number(self.radius));
        let filter = (!self.debris.flag("ignoreWater")).then(|| "water".into());
        let mut layer = Layer {
            // The range is lopsided in the engine too.
            lifetime: Some(between(rounded(life - 3.0 * variance), rounded(life + variance))),
            start: Some(expression("position.y += 0.5")),
            motion: vec![
                Motion::Script(expression(&self.fall())),
                Motion::Cast(Cast { ray: formula(&self.while_flying(&ray, "[0, 0, 0]")), filter }),
                Motion::Script(expression(&self.bounce())),
            ],
            travel: self.rests.then(|| formula(&self.while_flying("velocity", "[0, 0, 0]"))),
            ..Layer::default()
        };
        if self.counts_bounces() {
            let bounces =
                whole_around(self.debris.number("numBounces"), self.debris.number("bounceVariance"));
            let least = self.debris.number("numBounces") - self.debris.number("bounceVariance").abs();
            layer.vars.insert(
                "bounces".into(),
                if least >= 1.0 { bounces } else { formula(&format!("max({bounces}, 1)")) },
            );
        }
        if self.spins {
            let rate = ["minSpinSpeed", "maxSpinSpeed"].map(|name| self.debris.number(name) * self.heft);
            let rate = between(rate[0], rate[1]);
            layer.vars.insert("spin".into(), formula(&format!("[{rate}, {rate} * rand(0.1, 0.5)]")));
            layer.vars.insert("pose".into(), Value::from([0.0, 0.0, 0.0, 1.0]));
        }
        layer.motion.extend(self.explodes.then(|| Motion::Kill(formula("bounces <= 0"))));
        layer
    }

    fn counts_bounces(&self) -> bool {
        self.explodes || self.rests || self.snaps
    }

    fn while_flying(&self, flying: &str, resting: &str) -> String {
        if self.rests { format!("bounces > 0 ? ({flying}) : {resting}") } else { flying.into() }
    }

    fn fall(&self) -> String {
        let step = self.while_flying("dt", "0");
        let pull = number(rounded(GRAVITY * self.debris.number("gravModifier")));
        let mut script = format!("let step = {step};");
        if self.spins {
            script += "pose = compose(pose, compose(turn([1, 0, 0], -spin.x * step), turn([0, 1, 0], -spin.y * step)));";
        }
        match self.debris.number("terminalVelocity") {
            most if most > 0.0001 => format!(
                "{script} velocity = speed > {0} ? velocity * ({0} / speed) : velocity - [0, {pull} * step, 0]",
                number(most)
            ),
            _ => format!("{script} velocity.y -= {pull} * step"),
        }
    }

    fn bounce(&self) -> String {
        let [elasticity, friction] =
            ["elasticity", "friction"].map(|name| self.debris.number(name) * self.heft);
        let (elasticity, slip, radius) =
            (number(elasticity), number(rounded(1.0 - friction)), number(self.radius));
        // The engine moves by a share of the ray as if that were metres, which may not pass the surface.
        let mut script = format!(
            "let reach = speed * dt + {radius};
             let into = hit_normal * dot(velocity, hit_normal);
             position += hit ? normalize(velocity) * hit_fraction * min(speed * dt / reach, reach) : 0;
             velocity = hit ? {elasticity} * ({slip} * (velocity - into) - into) : velocity"
        );
        let mut add =
            |is_needed: bool, statement: &str| script.extend(is_needed.then(|| format!("; {statement}")));
        add(self.spins, &format!("spin *= hit ? {elasticity} : 1"));
        add(self.counts_bounces(), "bounces -= hit");
        add(self.rests || self.snaps, "let is_spent = hit && bounces <= 0");
        add(self.rests, "position += is_spent ? velocity * dt : 0");
        add(self.snaps, "position.y += is_spent ? 0.1 : 0");
        add(
            self.snaps && self.spins,
            "let back = turned([0, 0, 1], pose); pose = is_spent ? turn([0, 1, 0], atan2(back.x, back.z)) : pose",
        );
        script
    }
}

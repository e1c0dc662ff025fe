//! When an emitter gives birth while its owner drives it.

use brisance_effect::{Layer, Spawn, Spread, Value};
use glam::Vec3;

use super::launch::{Frame, Launch};
use super::write::{
    around, between, expression, formula, number, rounded, seconds_around, sum, upright, vector,
};
use super::{Builder, Built};
use crate::Diagnostic;
use crate::torque::Profile;
use crate::torque::data::Block;
use crate::torque::run::objects::ObjectId;

/// What drives an emitter: the instance, a node, an explosion or a piece of debris.
#[derive(Clone)]
pub struct Owner {
    /// Its layer, unless it is the instance.
    pub layer: Option<String>,
    /// Seconds before it starts to drive.
    pub delay: Option<Value>,
    pub frame: Frame,
    /// Whether the frame is the world's rather than the instance's.
    pub world_axes: bool,
    /// The velocity that particles may inherit.
    pub velocity: Option<String>,
    /// Where it stands, from its particle or the instance.
    pub place: Vec3,
    /// How much faster than time it drives.
    pub pace: f32,
    /// Which of a piece of debris's emitters this is.
    pub trail: Option<usize>,
}

impl Owner {
    pub fn instance() -> Self {
        Self { layer: None, velocity: Some("parent.velocity".into()), ..Self::standing("") }
    }

    /// The particles of a layer, upright and at rest.
    pub fn standing(layer: &str) -> Self {
        Self {
            layer: Some(layer.into()),
            delay: None,
            frame: Frame::Upright,
            world_axes: false,
            velocity: None,
            place: Vec3::ZERO,
            pace: 1.0,
            trail: None,
        }
    }

    /// A spawn that fires once, when the owner starts to drive.
    pub fn burst(&self, count: Value) -> Spawn {
        Spawn { from: self.layer.clone(), delay: self.delay.clone(), burst: Some(count), ..Spawn::default() }
    }
}

/// An emitter's period in milliseconds, unless it has no periodic births.
fn period(emitter: &Block) -> Option<f32> {
    let period = emitter.number("ejectionPeriodMS");
    (period > 0.0 || emitter.profile != Profile::Tse).then_some(period.max(1.0))
}

impl Builder<'_, '_> {
    /// Adds the particles that an owner drives out of an emitter.
    pub(super) fn drive(&mut self, id: ObjectId, owner: &Owner) -> Built<()> {
        let emitter = self.block(id);
        let mut spawn = self.timing(&emitter, owner);
        let waited = owner.delay.as_ref().map_or(String::new(), |delay| format!(" - {delay}"));
        let clock =
            |lag: &str| format!("({})", sum(0.0, [(owner.pace, &*format!("(parent.age{lag}{waited})"))]));
        let walks = walk(&emitter, &clock(""), &mut spawn);
        let mut launch = Launch::driven(&emitter, owner, spawn, &clock(" - lag"), walks);

        // The engine leaves a birth that was already due in the frame before where it is.
        let period = period(&emitter).map(|period| period / 1000.0 / owner.pace);
        if let Some(period) = period.filter(|&period| period < self.tick && !emitter.flag("overrideAdvance"))
        {
            launch.spare = Some(format!("(tick - lag > {} ? lag : 0)", rounded(period * 0.999)));
        }
        if emitter.profile == Profile::T3d4 {
            launch.head_start = Some("lag".into());
        }
        self.particles(&emitter, launch, owner)
    }

    fn timing(&mut self, emitter: &Block, owner: &Owner) -> Spawn {
        let initial = emitter.number("initialParticles").max(0.0);
        let mut spawn = Spawn { spread: Spread::Path, ..owner.burst(number(initial)) };
        let Some(period) = period(emitter) else {
            if initial == 0.0 {
                let message = format!(
                    "`{}` has no period and no `initialParticles`, so it emits nothing",
                    emitter.name
                );
                self.report(Diagnostic::warning("no-particles", emitter.at("ejectionPeriodMS", 0), message));
            }
            return spawn;
        };
        spawn.burst.take_if(|_| initial == 0.0);
        let variance = emitter.number("periodVarianceMS").abs();
        let seconds = |milliseconds: f32| milliseconds.max(1.0) / 1000.0 / owner.pace;
        spawn.interval = Some(between(seconds(period - variance), seconds(period + variance)));

        // The emitter's life counts from the frame of its first birth.
        let (life, life_variance) = (emitter.number("lifetimeMS"), emitter.number("lifetimeVarianceMS"));
        if life <= 0.0 {
            return spawn;
        }
        if variance > 0.0 && initial == 0.0 {
            spawn.state.insert("time_left".into(), seconds_around(life, life_variance));
            spawn.each_tick = Some(expression("time_left -= serial > 0 ? dt : 0"));
            spawn.until = Some(formula("time_left < -0.0001"));
            return spawn;
        }
        let first = if initial > 0.0 { 1.0 } else { (seconds(period) / self.tick - 0.001).ceil() };
        spawn.duration = Some(match life_variance {
            0.0 => number(rounded((first + (life / 1000.0 / self.tick + 0.001).floor()) * self.tick)),
            _ => around(life / 1000.0 + (first - 1.0) * self.tick, life_variance / 1000.0),
        });
        spawn
    }

    /// An emitter that a mission has placed.
    pub(super) fn node(&mut self, node: &Block) -> Built<()> {
        let Some(emitter) = node.link("emitter").filter(|_| node.flag("active")) else {
            return self.add_layer(&node.name, Layer::default(), node).map(drop);
        };
        let multiple = node.link("dataBlock").map_or(1.0, |id| self.block(id).number("timeMultiple"));
        let (multiple, frame_ms) = (multiple.clamp(0.01, 100.0), self.tick * 1000.0);
        let driven_ms = (frame_ms * multiple + 0.001).trunc();
        let frame = Frame::turned(node.vector("rotation"), node.numbers("rotation", 0)[3] as f32);
        let velocity = vector((frame.axis() * node.number("velocity")).to_array());
        let owner = Owner {
            frame,
            velocity: Some(format!("turned({velocity}, effect.rotation)")),
            place: upright(node.vector("position")),
            pace: if driven_ms > 0.0 { rounded(driven_ms / frame_ms) } else { multiple },
            ..Owner::instance()
        };
        self.drive(emitter, &owner)
    }
}

/// Makes the angles walk on from the last birth's, if the emitter asks for that.
fn walk(emitter: &Block, clock: &str, spawn: &mut Spawn) -> bool {
    let stride = emitter.number("thetaVariance");
    if stride <= 0.0 {
        return false;
    }
    let (widest, turning) = (emitter.number("thetaMax"), emitter.number("phiReferenceVel"));
    let middle = (emitter.number("thetaMin") + widest) / 2.0;
    spawn.state.extend(["theta", "phi"].map(|name| (name.into(), number(0.0))));
    spawn.each_birth = Some(expression(&format!(
        "theta += jitter(-{stride}, {stride}) + {} * ({middle} - theta) / {widest};
         let stride = jitter(-{stride}, {stride});
         phi += {};
         phi -= phi > {} ? 2 * abs(stride) : 0;
         phi += phi < 0 ? 2 * abs(stride) : 0",
        stride / 4.0,
        sum(0.0, [(1.0, "stride"), (turning, clock)]),
        emitter.number("phiVariance"),
    )));
    true
}

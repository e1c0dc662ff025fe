//! A layer in the making, and what both generations lower alike.

use brisance_effect::{DEFAULT_CAPACITY, Layer, Motion, Sprite, Value};
use glam::Vec3;

use crate::lowering::text::{expression, formula, number, sum, vector};
use crate::nebula::commands::Key;
use crate::nebula::curve::Curve;
use crate::nebula::placement::Placement;
use crate::nebula::scene::Node;

/// The name of how far an emitter is through its cycle.
pub const PHASE: &str = "phase";

pub struct Draft<'a> {
    pub node: &'a Node,
    pub placement: Placement,
    pub name: String,
    pub layer: Layer,
    /// The statements of the layer's `start`, and of its motion's script.
    pub start: Vec<String>,
    pub script: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(node: &'a Node, placement: Placement, name: String) -> Self {
        Self { node, placement, name, layer: Layer::default(), start: Vec::new(), script: Vec::new() }
    }

    pub fn finish(mut self) -> (String, Layer) {
        let joined =
            |statements: &[String]| (!statements.is_empty()).then(|| expression(&statements.join(";")));
        self.layer.start = joined(&self.start);
        self.layer.motion.extend(joined(&self.script).map(Motion::Script));
        (self.name, self.layer)
    }

    pub fn curve(&self, key: Key) -> Curve {
        Curve::of(self.node, key)
    }

    /// How expressions refer to a value: a constant stands for itself, and anything else gets this name.
    pub fn named(&mut self, name: &str, value: Value) -> String {
        if value.as_constant().is_some() {
            return value.to_string();
        }
        self.layer.define.insert(name.into(), value);
        name.into()
    }

    /// Like [`Draft::named`], for a value that is worked out at birth.
    pub fn kept(&mut self, name: &str, value: Value) -> String {
        if value.as_constant().is_some() {
            return value.to_string();
        }
        self.layer.vars.insert(name.into(), value);
        name.into()
    }

    /// Names a curve over the particle's life.
    pub fn by_age(&mut self, name: &str, key: Key) -> String {
        self.named(name, self.curve(key).value(None))
    }

    /// Names a curve over the emitter's cycle.
    pub fn by_phase(&mut self, name: &str, key: Key) -> String {
        self.named(name, self.curve(key).value(Some(PHASE)))
    }

    /// A curve times some factors, as a field's value. Alone, it needs no name.
    pub fn scaled(&mut self, name: &str, curve: Value, factors: &[&str]) -> Value {
        match product(factors).as_str() {
            "1" => curve,
            factors => value(&product(&[&self.named(name, curve), factors])),
        }
    }

    /// Says what the phase is, if any curve is read at it. `ticks` is the clock of the layer's emitter.
    pub fn define_phase(&mut self, phase: &str) {
        let cone = self.layer.direction.iter().filter_map(|direction| match direction {
            brisance_effect::Direction::Cone(cone) => Some(&cone.angle),
            _ => None,
        });
        let mut fields =
            self.layer.define.values().chain(&self.layer.lifetime).chain(&self.layer.speed).chain(cone);
        if fields.any(|field| matches!(field, Value::Envelope(envelope) if envelope.over.is_some())) {
            self.layer.define.shift_insert(0, PHASE.into(), formula(phase));
        }
    }

    /// The condition that the viewer is near enough for the emitter to run. It holds if the host has set none.
    pub fn is_near(&self) -> String {
        let origin = self.placement.point(Vec3::ZERO);
        let apart = match (self.placement.follows_viewer, origin == Vec3::ZERO) {
            (true, _) => vector(origin.to_array()).to_string(),
            (false, true) => "effect.viewer".into(),
            (false, false) => {
                format!("effect.viewer - turned({}, effect.rotation)", vector(origin.to_array()))
            }
        };
        format!("(!effect.watched || length({apart}) < {})", number(self.node.number(Key::ActivityDistance)))
    }

    /// Moves particles by `velocity`. It is kept, so that drawing between ticks need not read its curves again.
    pub fn travel(&mut self, velocity: &str, at_birth: Value) {
        self.layer.vars.insert("moving".into(), at_birth);
        self.script.push(format!("moving = {velocity}"));
        self.layer.travel = Some(formula("moving"));
    }

    pub fn color(&mut self) {
        let (channels, alpha) = (Curve::channels(self.node), self.curve(Key::Alpha));
        let is_in_range =
            channels.iter().chain([&alpha]).all(|curve| curve.floor() >= 0.0 && curve.ceiling() <= 1.0);
        let (rgb, alpha) = (Curve::color(channels), alpha.value(None));
        let parts = match rgb.as_constant() {
            Some(parts) => parts.iter().map(|&part| number(part).to_string()).collect::<Vec<_>>().join(", "),
            None => self.named("rgb", rgb),
        };
        let color = format!("[{parts}, {}]", self.named("alpha", alpha));
        self.layer.color = Some(formula(&if is_in_range { color } else { format!("saturate({color})") }));
    }

    /// `side` is the quad's, before `factor`. A negative one turns the quad half round.
    pub fn size(&mut self, side: Curve, factor: &str, sprite: &mut Sprite) {
        if side.floor() >= 0.0 && !self.may_flip() {
            self.layer.size = Some(self.scaled("side", side.value(None), &[factor]));
            return;
        }
        let signed = product(&[&self.named("side", side.value(None)), factor]);
        self.layer.size = Some(formula(&format!("abs({signed})")));
        sprite.rotation = Some(formula(&format!("{signed} < 0 ? rotation + 180 : rotation")));
    }

    fn may_flip(&self) -> bool {
        self.node.number(Key::SizeRandomize) > 1.0
    }

    /// Turns particles from a `start` angle at a `rate` in degrees, which each multiplies by its own `spin`.
    pub fn rotation(&mut self, start: Value, rate: Curve, spin: Value) {
        if rate.constant() == Some(0.0) {
            self.layer.rotation = Some(start).filter(|start| *start != Value::Number(0.0));
            return;
        }
        let speed = product(&[&self.named("turn_rate", rate.value(None)), &self.kept("spin", spin)]);
        self.layer.vars.insert("angle".into(), start);
        self.layer.rotation = Some(if rate.constant().is_some() {
            // A particle has an age when it appears, but has not turned yet.
            self.start.push(format!("angle -= {speed} * age"));
            formula(&format!("angle + {speed} * age"))
        } else {
            self.script.push(format!("angle += {speed} * dt"));
            formula("angle")
        });
    }
}

/// The engine's own limit on an emitter's particles, within the usual one.
pub fn capacity(particles: f32) -> u32 {
    (particles as u32).min(DEFAULT_CAPACITY)
}

/// A field that holds generated text, as a plain number if it is one.
pub fn value(text: &str) -> Value {
    text.parse().map_or_else(|_| formula(text), number)
}

/// The product of terms, without those that are 1.
pub fn product(factors: &[&str]) -> String {
    let needed: Vec<_> =
        factors.iter().filter(|&&factor| factor != "1").map(|factor| bracketed(factor)).collect();
    match needed.len() {
        _ if factors.contains(&"0") => "0".into(),
        0 => "1".into(),
        _ => needed.join(" * "),
    }
}

/// The sum of terms, without those that are 0.
pub fn total(terms: &[&str]) -> String {
    sum(0.0, terms.iter().filter(|&&term| term != "0").map(|&term| (1.0, term)))
}

fn bracketed(term: &str) -> String {
    if term.contains(" + ") || term.contains(" - ") { format!("({term})") } else { term.into() }
}

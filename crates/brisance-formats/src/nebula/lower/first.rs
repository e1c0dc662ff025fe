//! The first generation of emitter.

use brisance_effect::{
    Budget, Direction, Effect, Motion, Share, Space, Spawn, Spread, Sprite, Trigger, Value,
};
use glam::Vec3;

use super::clock::{Clocks, Cycle};
use super::draft::{Draft, PHASE, capacity, product, total};
use super::site::Facing;
use super::unused_name;
use crate::lowering::text::{expression, formula, number, vector};
use crate::nebula::commands::Key;
use crate::nebula::curve::Curve;
use crate::nebula::scene::Node;

/// The particles that the engine makes room for, waiting ones included.
pub fn room(node: &Node) -> f32 {
    let [frequency, lifetime] = [Key::Frequency, Key::Lifetime].map(|key| Curve::of(node, key).ceiling());
    1.3 * frequency * (lifetime + node.number(Key::BirthDelay))
}

/// A particle is first seen a tick after its birth at the earliest. Without a birth delay the emitter simply
/// runs a tick late; with one, particles wait in an invisible layer.
pub fn lower(mut draft: Draft, facing: &Facing, sprite: Sprite, clocks: &Clocks, effect: &mut Effect) {
    let (node, delay) = (draft.node, draft.node.number(Key::BirthDelay));
    let lifetime = draft.curve(Key::Lifetime).value(Some(PHASE));
    draft.layer.space = if node.flag(Key::FollowNode) { Space::Local } else { Space::World };
    launch(&mut draft, facing);
    draft.layer.spawn = Some(spawn(&mut draft, &clocks.has_started(i32::from(delay <= 0.0))));
    let phase = Cycle::of(node).phase("ticks");
    if delay <= 0.0 {
        (draft.layer.lifetime, draft.layer.capacity) = (Some(lifetime), Some(capacity(room(node))));
        draft.define_phase(&phase);
        draft
            .start
            .push(format!("age = {}", total(&["tick", &Value::range(0.0, number(-delay)).to_string()])));
        return effect.layers.extend([live(draft, sprite).finish()]);
    }

    let (mut shown, mut waiting) = (Draft::new(node, draft.placement, draft.name.clone()), draft);
    waiting.name = unused_name(&format!("{}_waiting", shown.name), &effect.layers);
    shown.layer.lifetime = Some(match lifetime.as_constant() {
        Some(_) => lifetime,
        None => {
            let span = waiting.named("span", lifetime);
            formula(&format!("parent.{}", waiting.kept("granted", formula(&span))))
        }
    });
    waiting.define_phase(&phase);
    waiting.layer.lifetime = Some(Value::range(0.0, delay));
    waiting.layer.travel = Some([0.0; 3].into());
    let from = Some(waiting.name.clone());
    shown.layer.spawn =
        Some(Spawn { from, on: Some(Trigger::Death), spread: Spread::None, ..Spawn::default() });
    shown.layer.add_velocity = Some(formula("parent.velocity"));
    shown.layer.space = waiting.layer.space;
    shown.start.push("age = parent.age - parent.lifetime".into());
    effect
        .budgets
        .insert(shown.name.clone(), Budget { limit: capacity(room(node)), share: Share::FirstCome });
    (shown.layer.budget, waiting.layer.budget) = (Some(shown.name.clone()), Some(shown.name.clone()));
    effect.layers.extend([live(shown, sprite).finish(), waiting.finish()]);
}

/// Each tick emits the whole particles that are due since the last emission, and loses the fraction.
fn spawn(draft: &mut Draft, step: &str) -> Spawn {
    let (cycle, frequency) = (Cycle::of(draft.node), draft.by_phase("frequency", Key::Frequency));
    let restart = if cycle.loops { "ticks = over && near ? 0 : ticks;" } else { "" };
    let granted = match draft.curve(Key::Lifetime).floor() < 0.0 {
        true => format!("{} < 0 ? 0 : births", draft.by_phase("span", Key::Lifetime)),
        false => "births".into(),
    };
    let count = format!(
        "ticks += {step}; idle += {step};
         let near = {near}; let over = {over};
         let births = near && !over ? trunc({frequency} * idle * tick + 0.001) : 0;
         idle = near && !over && births == 0 ? idle : 0;
         {restart} {granted}",
        near = draft.is_near(),
        over = cycle.is_over("ticks"),
    );
    Spawn {
        state: ["ticks", "idle"].map(|name| (name.into(), 0.0.into())).into(),
        count: Some(expression(&count)),
        until: (!cycle.loops).then(|| formula(&cycle.is_over("ticks"))),
        spread: Spread::None,
        ..Spawn::default()
    }
}

/// The spread is a square: a turn about one perpendicular of the normal, then about the other.
fn launch(draft: &mut Draft, facing: &Facing) {
    let (speed, spread) = (draft.curve(Key::StartVelocity), draft.node.number(Key::SpreadAngle).abs());
    if speed.constant() == Some(0.0) {
        return;
    }
    draft.layer.speed = Some(draft.scaled("launch_speed", speed.value(Some(PHASE)), &[&facing.length]));
    let direction = match facing.fixed {
        Some(axis) if spread == 0.0 => (axis != Vec3::Y).then(|| vector(axis.to_array())),
        None if spread == 0.0 => Some(formula("normal")),
        _ => {
            let (turn, across) = (Value::range(-spread, spread), first_axis("n"));
            Some(formula(&format!(
                "let n = {}; let across = {across};
                 rotate(rotate(n, across, {turn}), cross(n, across), {turn})",
                facing.unit()
            )))
        }
    };
    draft.layer.direction = direction.map(Direction::Along);
}

/// The engine's choice of a unit vector at right angles to `v`.
fn first_axis(v: &str) -> String {
    format!(
        "normalize({v}.x ? [-({v}.y + {v}.z) / {v}.x, 1, 1] : {v}.y ? [1, -{v}.z / {v}.y, 1] : [1, 1, 0])"
    )
}

/// How a visible particle moves and looks.
fn live(mut draft: Draft, mut sprite: Sprite) -> Draft {
    let (node, global_scale) = (draft.node, draft.node.number(Key::GlobalScale).abs());
    // Particles that follow their node fall and blow along its axes.
    let axes = [Vec3::X, Vec3::Y, Vec3::Z];
    let [right, up, back] =
        if node.flag(Key::FollowNode) { axes.map(|axis| draft.placement.vector(axis)) } else { axes };
    let text = |axis: Vec3| vector(axis.to_array()).to_string();
    let wind = match [right, up, back] == axes {
        true => "wind".into(),
        false => format!("wind.x * {} + wind.y * {} + wind.z * {}", text(right), text(up), text(back)),
    };

    draft.layer.motion.push(Motion::Kill(formula("life >= 1")));
    let weight = draft.curve(Key::Weight).times(global_scale);
    if weight.constant() != Some(0.0) {
        let fall = match up == Vec3::Y {
            true => Motion::Gravity(weight.value(None)),
            false => Motion::Accelerate(draft.scaled("weight", weight.value(None), &[&text(-up)])),
        };
        draft.layer.motion.push(fall);
    }
    let flight = product(&["velocity", &draft.by_age("velocity_factor", Key::VelocityFactor)]);
    let drift = product(&[&wind, &draft.by_age("air_resistance", Key::AirResistance)]);
    let [across, around] = sway(&mut draft, up);
    let travel = total(&[&flight, &drift, &across, &around]);
    if travel != "velocity" {
        draft.travel(if travel == "0" { "[0, 0, 0]" } else { &travel }, [0.0; 3].into());
    }

    draft.size(draft.curve(Key::HalfSide).times(2.0 * global_scale), "1", &mut sprite);
    draft.color();
    // The keys are in degrees, but the wave is in radians.
    let mut rate = draft.curve(Key::RotationVelocity);
    rate.amplitude = rate.amplitude.to_degrees();
    let start = node.number(Key::StartRotation).abs();
    draft.rotation(Value::range(number(-start), start), rate, 1.0.into());
    draft.layer.sprite = Some(sprite);
    draft
}

/// The side velocities, along two perpendiculars that turn with the velocity.
///
/// Weight bends a flight only about one level `hinge`, so the perpendiculars keep their `lean` to it and need
/// not be stepped.
fn sway(draft: &mut Draft, up: Vec3) -> [String; 2] {
    let (first, second) =
        (draft.by_age("side_1", Key::SideVelocity1), draft.by_age("side_2", Key::SideVelocity2));
    if first == "0" && second == "0" {
        return ["0".into(), "0".into()];
    }
    draft.named("sideways", formula(&first_axis("velocity")));
    let hinge = format!(
        "let level = cross(normalize(velocity), {}); length(level) > 0.0001 ? normalize(level) : sideways",
        vector(up.to_array())
    );
    draft.kept("hinge", formula(&hinge));
    draft.kept("lean", formula("[dot(sideways, hinge), dot(sideways, cross(hinge, normalize(velocity)))]"));
    // Only a particle that starts at rest can have a hinge that is not level, and a known zero saves work.
    let is_level = up == Vec3::Y && draft.curve(Key::StartVelocity).floor() > 0.0;
    let hinge = if is_level { "[hinge.x, 0, hinge.z]" } else { "hinge" };
    let across = format!("{hinge} * (lean.x * {first} - lean.y * {second})");
    let around = format!("cross({hinge}, velocity) * ((lean.y * {first} + lean.x * {second}) / speed)");
    [draft.named("sway_across", formula(&across)), draft.named("sway_around", formula(&around))]
}

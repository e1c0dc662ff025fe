//! The second generation of emitter.

use std::f32::consts::SQRT_2;

use brisance_effect::{Cone, ConeDensity, Direction, Effect, Motion, Spawn, Spread, Sprite, Value};
use glam::Vec3;

use super::clock::{Clocks, Cycle};
use super::draft::{Draft, PHASE, capacity, product, total, value};
use super::site::Facing;
use super::stretch::{self, Flight, Stretch};
use crate::lowering::text::{expression, formula, number, vector};
use crate::nebula::commands::Key;
use crate::nebula::curve::Curve;
use crate::nebula::scene::Node;

/// The particles that the engine makes room for.
pub fn room(node: &Node) -> f32 {
    let largest = |key| Curve::of(node, key).table().fold(0.0, f32::max);
    (largest(Key::Frequency) * largest(Key::Lifetime)).ceil().max(1.0)
}

pub fn lower(
    mut draft: Draft,
    facing: &Facing,
    mut sprite: Sprite,
    clocks: &mut Clocks,
    effect: &mut Effect,
) {
    let (node, pace) = (draft.node, clocks.pace(&draft));
    let time_scale = clocks.time_scale(&draft, &pace);
    spawn(&mut draft, &pace, &time_scale);
    draft.layer.time_scale = Some(value(&time_scale));
    draft.layer.capacity = Some(capacity(room(node)));
    lifetime(&mut draft);
    launch(&mut draft, facing);
    draft.define_phase(&Cycle::of(node).phase("ticks"));

    let stretch = Stretch::of(node);
    let flight = fly(&mut draft, stretch.is_some_and(Stretch::reads_pull));
    let side = draft.curve(Key::HalfDiagonal).times(stretch.map_or(SQRT_2, Stretch::width));
    let size_factor = draft.kept("size_factor", shortfall(node, Key::SizeRandomize));
    draft.size(side, &size_factor, &mut sprite);
    draft.color();
    match stretch {
        Some(stretch) => stretch::lower(stretch, &mut draft, &flight, &mut sprite),
        None => turn(&mut draft, &mut sprite),
    }
    draft.layer.sprite = Some(sprite);
    effect.layers.extend([draft.finish()]);
}

/// Time is `owed` until it pays for a particle, which is then as old as the debt was.
fn spawn(draft: &mut Draft, pace: &str, time_scale: &str) {
    let (cycle, frequency) = (Cycle::of(draft.node), draft.by_phase("frequency", Key::Frequency));
    let (over, earned) = (cycle.is_over("ticks"), product(&["dt", time_scale, &cycle.has_begun("ticks")]));
    let step = match cycle.loops {
        true => {
            format!("let over = {over}; ticks = over ? 0 : ticks + {pace}; owed = over ? 0 : owed + {earned}")
        }
        false => format!("ticks += {pace}; owed += {earned}"),
    };
    let count = format!(
        "{step}; oldest = owed; let births = max(floor(owed * {frequency}), 0); owed -= births / {frequency}; births"
    );
    draft.layer.spawn = Some(Spawn {
        state: ["ticks", "owed", "oldest"].map(|name| (name.into(), 0.0.into())).into(),
        count: Some(expression(&count)),
        until: (!cycle.loops).then(|| formula(&over)),
        spread: Spread::None,
        ..Spawn::default()
    });
    draft.start.push(format!("age = oldest - index / {frequency}; position += velocity * age"));
}

/// A lifetime of exactly 0 means 1.
fn lifetime(draft: &mut Draft) {
    let curve = draft.curve(Key::Lifetime);
    draft.layer.lifetime = Some(match curve.constant() {
        Some(0.0) => 1.0.into(),
        None if curve.floor() <= 0.0 => {
            let span = draft.by_phase("span", Key::Lifetime);
            // The curve's rounding here is not the engine's.
            formula(&format!("abs({span}) < 1e-6 ? 1 : {span}"))
        }
        _ => curve.value(Some(PHASE)),
    });
}

/// A factor from `1 - value` to 1.
fn shortfall(node: &Node, key: Key) -> Value {
    // Files hold six decimals, and so should the result.
    let least = ((1.0 - f64::from(node.number(key))) * 1e6).round() / 1e6;
    Value::range(number(least as f32), 1.0)
}

fn launch(draft: &mut Draft, facing: &Facing) {
    let speed = draft.curve(Key::StartVelocity);
    if speed.constant() == Some(0.0) {
        return;
    }
    let factor = shortfall(draft.node, Key::VelocityRandomize).to_string();
    draft.layer.speed =
        Some(draft.scaled("launch_speed", speed.value(Some(PHASE)), &[&facing.length, &factor]));

    let (least, most) = (draft.curve(Key::SpreadMin), draft.curve(Key::SpreadMax));
    let axis = match facing.fixed {
        Some(axis) => (axis != Vec3::Y).then(|| vector(axis.to_array())),
        None => Some(formula("normal")),
    };
    draft.layer.direction = if most.constant() == Some(0.0) && least.floor() >= 0.0 {
        axis.map(Direction::Along)
    } else if least.constant() == Some(0.0) && most.floor() >= 0.0 {
        Some(Direction::Cone(Cone { axis, angle: most.value(Some(PHASE)), even: ConeDensity::Angle }))
    } else {
        let (least, most) =
            (draft.by_phase("spread_min", Key::SpreadMin), draft.by_phase("spread_max", Key::SpreadMax));
        Some(Direction::Along(formula(&format!(
            "let n = {}; let tilt = rand(min({least}, {most}), {most});
             rotate(rotate(n, perpendicular(n), tilt), n, rand(0, 360))",
            facing.unit()
        ))))
    };
}

/// A particle moves with the velocity that it had before this tick's pull. Where a trail needs the pull it is
/// kept, and is nothing until the first step.
fn fly(draft: &mut Draft, keeps_pull: bool) -> Flight {
    draft.layer.motion.push(Motion::Kill(formula("life >= 1")));
    let gravity = draft.node.number(Key::Gravity);
    let is_nothing = |key| draft.curve(key).constant() == Some(0.0);
    let is_pulled = !is_nothing(Key::Mass) && (gravity != 0.0 || !is_nothing(Key::AirResistance));
    let factor = draft.by_age("velocity_factor", Key::VelocityFactor);
    if is_pulled || factor != "1" {
        let travel = if factor == "1" { "velocity".into() } else { format!("velocity * {factor}") };
        draft.travel(&travel, formula("velocity"));
    }
    if !is_pulled {
        return Flight { pull: None, factor };
    }
    let (mass, air) = (draft.by_age("mass", Key::Mass), draft.by_age("air_resistance", Key::AirResistance));
    if keeps_pull {
        let fall = if gravity == 0.0 { "0".into() } else { vector([0.0, gravity, 0.0]).to_string() };
        let pull = product(&[&total(&[&product(&["wind", &air]), &fall]), &mass]);
        draft.layer.vars.insert("pull".into(), [0.0; 3].into());
        draft.script.push(format!("pull = {pull}; velocity += pull * dt"));
    } else {
        let push = product(&[&mass, "dt"]);
        draft.script.extend((air != "0").then(|| format!("velocity += wind * ({push} * {air})")));
        draft.script.extend((gravity != 0.0).then(|| format!("velocity.y += {push} * {}", number(gravity))));
    }
    Flight { pull: keeps_pull.then_some("pull"), factor }
}

/// How a quad that is not stretched is turned.
fn turn(draft: &mut Draft, sprite: &mut Sprite) {
    let node = draft.node;
    let [from, to] =
        [Key::StartRotationMin, Key::StartRotationMax].map(|key| number(node.number(key).to_degrees()));
    let mut spin = shortfall(node, Key::RotationRandomize);
    if node.flag(Key::RandomRotationDirection) {
        spin = formula(&product(&[&spin.to_string(), "(rand() < 0.5 ? -1 : 1)"]));
    }
    draft.rotation(
        Value::range(from, to),
        draft.curve(Key::RotationVelocity).times(1_f32.to_degrees()),
        spin,
    );
    if !node.flag(Key::Billboard) {
        let [up, back] =
            [Vec3::Y, Vec3::Z].map(|axis| draft.placement.vector(axis).normalize_or(axis).to_array());
        (sprite.facing, sprite.axis, sprite.up) =
            (brisance_effect::Facing::Across, Some(vector(back)), Some(up));
    }
}

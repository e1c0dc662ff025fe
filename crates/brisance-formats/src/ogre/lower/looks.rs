//! A particle's size, rotation and sheet cell.

use brisance_effect::{Motion, Value};

use super::Draft;
use super::text::{compact, expression, formula, number, sum};
use crate::ogre::affector::{Affector, Animator};
use crate::ogre::emitter::Interval;

/// Sets the layer's `size`.
pub fn size(draft: &mut Draft, affectors: &[Affector], [width, height]: [f32; 2]) {
    let base = if width == height { vec![width] } else { vec![width, height] };
    let is_ramp = |affector: &Affector| matches!(affector, Affector::ScaleRamp(_));
    let since_ramp = &affectors[affectors.iter().rposition(is_ramp).unwrap_or(0)..];
    let scalers = since_ramp.iter().filter_map(|affector| match affector {
        Affector::Scaler { rate, scale } => Some((*rate, *scale)),
        _ => None,
    });
    let (mut rates, scales): (Vec<f32>, Vec<Interval>) = scalers.unzip();
    rates.retain(|rate| *rate != 0.0);
    let grown =
        |size: &str, rate: f32, seconds| format!("max({}, 0)", sum(0.0, [(1.0, size), (rate, seconds)]));

    if let Some(Affector::ScaleRamp(ramp)) = since_ramp.first() {
        // The ramp overwrites the size in every step, so a later scaler only ever takes one step.
        let one_step = |size: String, rate: &f32| grown(&size, *rate, "tick");
        let scaled =
            |curve: &Value| (!rates.is_empty()).then(|| rates.iter().fold(curve.to_string(), one_step));
        draft.layer.size = Some(ramp.scaled(&base).value(scaled));
        return;
    }

    let factor: f32 = scales.iter().filter_map(|scale| scale.constant()).product();
    let fixed = compact(&[width * factor, height * factor]);
    let draws = scales.iter().filter(|scale| scale.constant().is_none());
    let at_birth = draws.fold(fixed, |size, scale| formula(&format!("{size} * {}", scale.value())));

    let size = if rates.iter().any(|rate| *rate < 0.0) && rates.iter().any(|rate| *rate > 0.0) {
        draft.layer.vars.insert("extent".into(), at_birth);
        let steps =
            rates.iter().map(|rate| expression(&format!("extent = {}", grown("extent", *rate, "dt"))));
        draft.layer.motion.extend(steps.map(Motion::Script));
        formula("extent")
    } else {
        let never_negative = width >= 0.0 && height >= 0.0 && scales.iter().all(|scale| scale.least() >= 0.0);
        let first = draft.kept("first_size", at_birth);
        match rates.iter().sum::<f32>() {
            0.0 => first,
            rate if rate > 0.0 && never_negative => {
                formula(&sum(0.0, [(1.0, &*first.to_string()), (rate, "age")]))
            }
            rate => formula(&grown(&first.to_string(), rate, "age")),
        }
    };
    draft.layer.size = Some(size);
}

/// Sets the layer's `rotation`. The last rotator draws the angle and the spin, but each applies the spin.
pub fn rotation(draft: &mut Draft, affectors: &[Affector]) {
    let rotators: Vec<(Interval, Interval)> = affectors
        .iter()
        .filter_map(|affector| match affector {
            Affector::Rotator { angle, spin } => Some((*angle, *spin)),
            _ => None,
        })
        .collect();
    let Some(&(angle, spin)) = rotators.last() else { return };
    let times = rotators.len() as f32;
    let spin = Interval { min: spin.min * times, max: spin.max * times };

    let zero = Value::Number(0.0);
    draft.layer.rotation = match (draft.kept("first_angle", angle.value()), draft.kept("spin", spin.value()))
    {
        (angle, spin) if spin == zero => (angle != zero).then_some(angle),
        (angle, spin) if angle == zero => Some(formula(&format!("{spin} * age"))),
        (angle, spin) => Some(formula(&format!("{angle} + {spin} * age"))),
    };
}

/// The sheet cell that the last texture animator gives.
pub fn frame(draft: &mut Draft, affectors: &[Affector]) -> Option<Value> {
    let &Animator { start, count, duration, random_offset } =
        affectors.iter().rev().find_map(|affector| match affector {
            Affector::Animator(animator) if animator.count > 0 => Some(animator),
            _ => None,
        })?;
    let offset = if random_offset { formula(&format!("floor(rand(0, {count}))")) } else { number(0.0) };
    let offset = draft.kept("first_cell", offset);
    if duration < 0.0 {
        return Some(offset);
    }

    // Rounding leaves Ogre's particles a hair short of their life's end, and so on the last cell.
    let cycles =
        if duration == 0.0 { "min(life, 0.9999)".into() } else { format!("age / {}", number(duration)) };
    let shifted = if random_offset { format!(" + {offset}") } else { String::new() };
    let in_a_byte = if duration > 0.0 || count > 128 { " % 256" } else { "" };
    let cell = format!("floor({cycles} * {count}{shifted}){in_a_byte} % {count}");
    Some(formula(&if start == 0 { cell } else { format!("age > 0 ? {start} + {cell} : {offset}") }))
}

//! A particle's colour: the emitter's, then what faders, interpolators and images make of it.

use brisance_effect::{Motion, Value};

use super::Draft;
use super::text::{expression, formula, number, vector};
use super::timing::Clock;
use crate::ogre::Version;
use crate::ogre::affector::{Affector, Fader};
use crate::ogre::emitter::EmitterSettings;
use crate::ogre::number::six_digits;

const WHITE: [f32; 4] = [1.0; 4];

/// Sets the layer's `color`.
pub fn lower(draft: &mut Draft, affectors: &[Affector]) {
    let clock = draft.clock;
    let is_ramp = |affector: &Affector| matches!(affector, Affector::ColorRamp(_));
    let since_ramp = &affectors[affectors.iter().rposition(is_ramp).unwrap_or(0)..];
    let faders: Vec<Fader> = since_ramp
        .iter()
        .filter_map(|affector| match affector {
            Affector::Fader(fader) => Some(effective(fader, clock)),
            _ => None,
        })
        .collect();

    if let Some(Affector::ColorRamp(ramp)) = since_ramp.first() {
        // The ramp overwrites the colour in every step, so a later fader only ever takes one step.
        let one_step =
            |color: String, fader| format!("saturate({color} + {} * tick)", rate_now(draft, fader));
        let faded =
            |curve: &Value| (!faders.is_empty()).then(|| faders.iter().fold(curve.to_string(), one_step));
        draft.layer.color = Some(ramp.value(faded));
        return;
    }

    let overbright = |emitter: &&EmitterSettings| emitter.color.as_flattened().iter().any(out_of_range);
    let in_range = clock.version == Version::V14 || !draft.settings.iter().any(overbright);
    let tints = draft.each(|emitter| tint(emitter.color, clock.version));
    let color = match (in_range, merged(&faders)) {
        _ if faders.is_empty() => draft.shared("tint", tints),
        (true, Some(fader)) => faded(draft, tints, &fader),
        _ => {
            draft.store("tint", tints);
            for fader in &faders {
                let script = format!("tint = saturate(tint + {} * dt)", rate_now(draft, fader));
                draft.layer.motion.push(Motion::Script(expression(&script)));
            }
            formula("tint")
        }
    };
    draft.layer.color = (color != Value::from(WHITE)).then_some(color);
}

fn out_of_range(channel: &f32) -> bool {
    !(0.0..=1.0).contains(channel)
}

/// The byte that version 14 stores for a channel.
pub fn stored_byte(channel: f32) -> u8 {
    (channel * 255.0) as i64 as u8
}

fn tint([start, end]: [[f32; 4]; 2], version: Version) -> Value {
    let drawn = Value::range(vector(start), vector(end));
    match version {
        Version::Classic => drawn,
        Version::V14 if start == end => vector(start.map(|c| six_digits(f32::from(stored_byte(c)) / 255.0))),
        Version::V14 if start.iter().chain(&end).any(out_of_range) => {
            formula(&format!("trunc({drawn} * 255) % 256 / 255"))
        }
        Version::V14 => formula(&format!("floor({drawn} * 255) / 255")),
    }
}

/// The rate at which a channel really changes: version 14 rounds down to a byte after every step.
pub fn effective_rate(rate: f32, clock: Clock) -> f32 {
    if clock.version == Version::Classic || rate == 0.0 {
        return rate;
    }
    let step = |byte: u8| {
        let next = f32::from(byte) / 255.0 + rate * clock.step;
        (!out_of_range(&next)).then(|| f32::from(stored_byte(next)) - f32::from(byte))
    };
    // Where a step is a whole number of bytes, rounding decides differently from byte to byte.
    let (count, total) =
        (0..=255).filter_map(step).fold((0.0, 0.0), |(n, total), step| (n + 1.0, total + step));
    if count == 0.0 { rate } else { six_digits(total / count / 255.0 / clock.step) }
}

fn effective(fader: &Fader, clock: Clock) -> Fader {
    let real = |rates: [f32; 4]| rates.map(|rate| effective_rate(rate, clock));
    let rates = real(fader.rates);
    let ending = fader.ending.map(|(left, rates)| (left, real(rates))).filter(|(_, late)| *late != rates);
    Fader { rates, ending }
}

/// One fader that does what all these do. There is none if they pull a channel both ways.
fn merged(faders: &[Fader]) -> Option<Fader> {
    let (first, rest) = faders.split_first()?;
    rest.iter().try_fold(*first, |sum, next| {
        let agree = sum.rates.iter().zip(next.rates).all(|(sum, next)| sum * next >= 0.0);
        let rates = std::array::from_fn(|channel| sum.rates[channel] + next.rates[channel]);
        (agree && sum.ending.is_none() && next.ending.is_none()).then_some(Fader { rates, ending: None })
    })
}

fn faded(draft: &mut Draft, tints: Vec<Value>, fader: &Fader) -> Value {
    let tint = draft.shared("tint", tints);
    let fade = |color: String, rates: [f32; 4], seconds: &str| {
        if rates == [0.0; 4] { color } else { format!("saturate({color} + {} * {seconds})", vector(rates)) }
    };
    match fader.ending {
        None if fader.rates == [0.0; 4] => tint,
        None => formula(&fade(tint.to_string(), fader.rates, "age")),
        Some((left, late)) => {
            let turn = turning_age(draft, left);
            let early = fade(tint.to_string(), fader.rates, "min(age, turn)");
            formula(&format!("let turn = {turn}; {}", fade(early, late, "max(age - turn, 0)")))
        }
    }
}

/// The age after a particle's last step with more than `left` seconds to live.
fn turning_age(draft: &mut Draft, left: f32) -> Value {
    let clock = draft.clock;
    let ages =
        draft.each(|emitter| match emitter.lifetime.constant().and_then(|l| clock.steps_above(l, left)) {
            Some(steps) => number(six_digits(steps as f32 * clock.step)),
            None => formula(&format!("floor(max(lifetime - {}, 0) / tick) * tick", number(left))),
        });
    match &ages[..] {
        [first, rest @ ..] if rest.iter().all(|age| age == first) => first.clone(),
        _ => {
            let name = draft.unused_name("turning_age");
            draft.store(&name, ages);
            formula(&name)
        }
    }
}

/// The fader's rates in the step that brought a particle to its age.
fn rate_now(draft: &mut Draft, fader: &Fader) -> String {
    let early = vector(fader.rates);
    match fader.ending {
        None => early.to_string(),
        Some((left, late)) => {
            format!("(age < {} + tick / 2 ? {early} : {})", turning_age(draft, left), vector(late))
        }
    }
}

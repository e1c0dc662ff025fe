//! Keys as the engine searches them, written as curves.

use brisance_effect::Value;
use glam::Vec4;

use super::write::{curve, vector};

/// The engine takes the first key after key 0 whose time has not passed, and mixes it with the key before.
/// So keys out of order, which wrapped times cause, make steps.
pub fn searched(times: &[f32], value: impl Fn(usize) -> Vec4) -> Vec<(f32, Vec4)> {
    let (mut keys, mut reached) = (Vec::new(), 0.0);
    for key in 1..times.len() {
        let (from, to) = (times[key - 1], times[key]);
        if to <= reached || reached >= 1.0 {
            continue;
        }
        let start = if from == reached {
            value(key - 1)
        } else {
            value(key - 1).lerp(value(key), (reached - from) / (to - from))
        };
        keys.extend([(reached, start), (to, value(key))]);
        reached = to;
    }
    if reached < 1.0 {
        keys.push((reached, value(times.len() - 1)));
    }
    keys.dedup();
    keys
}

pub fn over_life(keys: Vec<(f32, Vec4)>, write: impl Fn(Vec4) -> Value) -> Value {
    curve(None, keys.into_iter().map(|(time, value)| (time, write(value))).collect())
}

/// Colours are stored in bytes, so what lies outside 0 to 1 is cut off.
pub fn color(value: Vec4) -> Value {
    vector(value.clamp(Vec4::ZERO, Vec4::ONE).to_array())
}

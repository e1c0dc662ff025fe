//! Writing values in the model's axes and units.

use brisance_effect::{Curve, Value};
use glam::Vec3;

pub use crate::lowering::text::{compact, expression, formula, number, sum, vector};

/// A Torque vector in the model's axes.
pub fn upright(torque: Vec3) -> Vec3 {
    Vec3::new(torque.x, torque.z, -torque.y)
}

/// Factors along Torque's axes, in the order of the model's.
pub fn reordered(torque: Vec3) -> [f32; 3] {
    [torque.x, torque.z, torque.y]
}

pub fn between(low: f32, high: f32) -> Value {
    Value::range(number(low), number(high))
}

pub fn around(middle: f32, variance: f32) -> Value {
    between(rounded(middle - variance.abs()), rounded(middle + variance.abs()))
}

/// Milliseconds and their variance, as seconds.
pub fn seconds_around(middle: f32, variance: f32) -> Value {
    between((middle - variance.abs()) / 1000.0, (middle + variance.abs()) / 1000.0)
}

/// A whole number within a variance of another, each as likely as any.
pub fn whole_around(middle: f32, variance: f32) -> Value {
    match variance.abs() {
        0.0 => number(middle),
        variance => formula(&format!("floor({})", between(middle - variance, middle + variance + 1.0))),
    }
}

/// Drops the last digit of a sum, so that 0.1 + 0.2 is written as 0.3.
pub fn rounded(value: f32) -> f32 {
    if value.fract() == 0.0 && value.abs() < 1e7 {
        return value;
    }
    format!("{value:.6e}").parse().unwrap_or(value)
}

/// A curve over `over` or the particle's life, or a constant if it is level.
pub fn curve(over: Option<&str>, mut keys: Vec<(f32, Value)>) -> Value {
    while matches!(&keys[..], [.., (_, a), (_, b)] if a == b) {
        keys.pop();
    }
    match &keys[..] {
        [(_, only)] => only.clone(),
        _ => Value::Curve(Curve { over: over.map(expression), keys, interpolation: Default::default() }),
    }
}

/// The value, unless it is the number that the model has by default.
pub fn unless(default: f32, value: Value) -> Option<Value> {
    (value != Value::Number(default)).then_some(value)
}

/// The terms added up, if there are any.
pub fn total(terms: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    terms.into_iter().flatten().reduce(|sum, term| format!("{sum} + {term}"))
}

/// `factor * term`, unless that is nothing.
pub fn scaled(factor: f32, term: &str) -> Option<String> {
    (factor != 0.0).then(|| sum(0.0, [(factor, term)]))
}

//! Writing expressions. Only numbers and fixed names ever go into their text.

use std::cell::RefCell;
use std::collections::HashMap;

use brisance_effect::{Expression, Value};
use glam::Vec3;

thread_local! {
    /// What has been parsed, by its text, while a [`Sharing`] lives.
    static PARSED: RefCell<Option<HashMap<Box<str>, Expression>>> = const { RefCell::new(None) };
}

/// While this lives, equal texts give one shared expression. A game's effects repeat most of theirs.
#[cfg(feature = "torque")]
pub struct Sharing(());

#[cfg(feature = "torque")]
impl Sharing {
    pub fn begin() -> Self {
        PARSED.set(Some(HashMap::new()));
        Self(())
    }
}

#[cfg(feature = "torque")]
impl Drop for Sharing {
    fn drop(&mut self) {
        PARSED.set(None);
    }
}

/// Parses generated text.
pub fn expression(text: &str) -> Expression {
    let parse = || Expression::tidy(text).expect("generated expressions are well formed");
    PARSED.with_borrow_mut(|parsed| {
        let Some(parsed) = parsed else { return parse() };
        parsed.get(text).cloned().unwrap_or_else(|| parsed.entry(text.into()).or_insert(parse()).clone())
    })
}

/// A field that holds generated text.
pub fn formula(text: &str) -> Value {
    expression(text).into()
}

/// A number that is safe to print, whatever arithmetic gave it.
pub fn number(value: f32) -> Value {
    Value::Number(finite(value))
}

/// A vector that is safe to print.
pub fn vector(components: impl AsRef<[f32]>) -> Value {
    Value::Vector(components.as_ref().iter().copied().map(finite).collect())
}

/// One number if all the components are equal, and a vector otherwise.
pub fn compact(components: &[f32]) -> Value {
    match components {
        [first, rest @ ..] if rest.iter().all(|other| other == first) => number(*first),
        _ => vector(components),
    }
}

/// Adding zero turns −0 into 0.
fn finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) + 0.0 }
}

/// `constant + factor * term + ...`, without the parts that are zero.
pub fn sum<'a>(constant: f32, terms: impl IntoIterator<Item = (f32, &'a str)>) -> String {
    let mut text = String::new();
    for (factor, term) in terms.into_iter().chain([(constant, "")]).filter(|(factor, _)| *factor != 0.0) {
        text += match (text.is_empty(), factor < 0.0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &match (number(factor.abs()), term) {
            (size, "") => size.to_string(),
            (Value::Number(1.0), _) => term.to_owned(),
            (size, _) => format!("{size} * {term}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

/// `constant + dot(direction, name)`, written out so that an axis costs no multiplications.
pub fn along(direction: Vec3, name: &str, constant: f32) -> String {
    let components = ["x", "y", "z"].map(|axis| format!("{name}.{axis}"));
    sum(constant, direction.to_array().into_iter().zip(components.iter().map(String::as_str)))
}

//! Numbers that may vary: the type of nearly every field.

pub(crate) mod written;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Expression;
use crate::expression::{Syntax, Term};
use crate::serde_support::is_default;

/// A number, a vector or a colour; constant, random, or computed.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `2.5`
    Number(f32),
    /// `[0, 1, 0]`
    Vector(Vec<f32>),
    /// `{ min = 1, max = 2 }`: uniform, with each component drawn separately.
    Range(Box<[Value; 2]>),
    /// `{ choice = [1, 2, 5], weights = [3, 1, 1] }`
    Choice(Choice),
    /// `{ over_life = [[0, 1], [1, 3]] }` or `{ over = "speed", keys = [...] }`
    Curve(Curve),
    /// `{ envelope = [0, 1, 3, 2], at = [0.25, 0.75] }`
    Envelope(Box<Envelope>),
    /// `"power * rand(6, 34)"`, or a colour such as `"#ffbd4d"`
    Expression(Expression),
}

/// One of several values, drawn like a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// At least one.
    pub values: Vec<Value>,
    /// How likely each is, in any unit. If there are none, all are alike.
    pub weights: Vec<f32>,
}

/// How a curve gets from key to key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Interpolation {
    /// In straight lines.
    #[default]
    Linear,
    /// Each key holds until the next.
    Step,
    /// Without corners, and without overshooting constant keys.
    Smooth,
}

/// A value that follows keys, level before the first and after the last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    /// What the keys' positions measure. Default: `life`, the age as a fraction of the lifetime.
    pub over: Option<Expression>,
    /// Positions in rising order, with their values. Two keys at one position make a step.
    pub keys: Vec<(f32, Value)>,
    /// The way between keys.
    pub interpolation: Interpolation,
}

/// Four keys over the range 0 to 1, with a wave on top.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    /// What is measured; it is limited to 0..1. Default `life`.
    pub over: Option<Expression>,
    /// The values at 0, at the two inner positions, and at 1.
    pub values: [Value; 4],
    /// The inner positions. If they are the wrong way round, the middle part is skipped.
    pub at: [f32; 2],
    /// Added to the result.
    pub wave: Option<Wave>,
    /// Reads the envelope only at the start of each of this many equal steps.
    pub steps: Option<u16>,
}

/// `amplitude * sin(360 * frequency * x + phase)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Wave {
    /// Cycles from 0 to 1.
    pub frequency: f32,
    /// The height of a crest.
    pub amplitude: f32,
    /// Degrees; 90 makes it a cosine. Default 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub phase: f32,
}

impl Value {
    /// A uniform range, or a constant if its ends are equal.
    pub fn range(min: impl Into<Self>, max: impl Into<Self>) -> Self {
        let (min, max) = (min.into(), max.into());
        if min == max { min } else { Self::Range(Box::new([min, max])) }
    }

    /// The components, if this is a plain number or vector.
    pub fn as_constant(&self) -> Option<&[f32]> {
        match self {
            Self::Number(number) => Some(std::slice::from_ref(number)),
            Self::Vector(components) => Some(components),
            _ => None,
        }
    }

    /// The expression that this value is short for.
    pub fn to_term(&self) -> Term {
        let number = |value: &f32| Term::new(Syntax::Number(*value));
        let life = || Term::new(Syntax::Name("life".into()));
        let measure = |over: &Option<Expression>| over.as_ref().map_or_else(life, |over| over.term().clone());
        let call = |name: &str, arguments| Term::new(Syntax::Call(name.into(), arguments));
        match self {
            Self::Number(value) => number(value),
            Self::Vector(components) => Term::new(Syntax::Vector(components.iter().map(number).collect())),
            Self::Range(ends) => call("rand", ends.iter().map(Self::to_term).collect()),
            Self::Choice(Choice { values, weights }) => {
                let weights = weights.iter().chain(std::iter::repeat(&1.0));
                call(
                    "choose",
                    weights
                        .zip(values)
                        .flat_map(|(weight, value)| [number(weight), value.to_term()])
                        .collect(),
                )
            }
            Self::Curve(Curve { over, keys, interpolation }) => {
                let name = match interpolation {
                    Interpolation::Linear => "curve",
                    Interpolation::Step => "step_curve",
                    Interpolation::Smooth => "smooth_curve",
                };
                let keys = keys.iter().flat_map(|(position, value)| [number(position), value.to_term()]);
                call(name, std::iter::once(measure(over)).chain(keys).collect())
            }
            Self::Envelope(envelope) => {
                let Envelope { over, values, at, wave, steps } = &**envelope;
                let wave = wave.map_or([0.0; 3], |wave| [wave.frequency, wave.amplitude, wave.phase]);
                let numbers = at.iter().copied().chain(wave).chain([steps.map_or(0.0, f32::from)]);
                let arguments = values.iter().map(Self::to_term).chain(numbers.map(|value| number(&value)));
                call("envelope", std::iter::once(measure(over)).chain(arguments).collect())
            }
            Self::Expression(expression) => expression.term().clone(),
        }
    }
}

/// Prints the value in expression syntax, bracketed so that it can stand inside any other expression.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Expression(expression) => write!(f, "({})", expression.term()),
            _ => self.to_term().fmt(f),
        }
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl<const N: usize> From<[f32; N]> for Value {
    fn from(components: [f32; N]) -> Self {
        Self::Vector(components.into())
    }
}

impl From<Expression> for Value {
    fn from(expression: Expression) -> Self {
        Self::Expression(expression)
    }
}

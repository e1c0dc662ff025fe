//! Numbers that may vary: the type of nearly every field.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Expression;
use crate::expression::{Syntax, Term};

/// A number, a vector or a colour; constant, random, or computed.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `2.5`
    Number(f32),
    /// `[0, 1, 0]`
    Vector(Vec<f32>),
    /// `{ min = 1, max = 2 }`: uniform, with each component drawn separately.
    Range(Box<[Value; 2]>),
    /// `{ over_life = [[0, 1], [1, 3]] }` or `{ over = "speed", keys = [...] }`
    Curve(Curve),
    /// `"power * rand(6, 34)"`, or a colour such as `"#ffbd4d"`
    Expression(Expression),
}

/// Straight lines between keys, level before the first and after the last.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// What the keys' positions measure. Default: `life`, the age as a fraction of the lifetime.
    pub over: Option<Expression>,
    /// Positions in rising order, with their values. Two keys at one position make a step.
    pub keys: Vec<(f32, Value)>,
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
        let call = |name: &str, arguments| Term::new(Syntax::Call(name.into(), arguments));
        match self {
            Self::Number(value) => number(value),
            Self::Vector(components) => Term::new(Syntax::Vector(components.iter().map(number).collect())),
            Self::Range(ends) => call("rand", ends.iter().map(Self::to_term).collect()),
            Self::Curve(Curve { over, keys }) => {
                let life = || Term::new(Syntax::Name("life".into()));
                let over = over.as_ref().map_or_else(life, |over| over.term().clone());
                let keys = keys.iter().flat_map(|(position, value)| [number(position), value.to_term()]);
                call("curve", std::iter::once(over).chain(keys).collect())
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

/// Every key that a value written as a table may have.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    over_life: Option<Vec<(f32, Value)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    over: Option<Expression>,
    #[serde(skip_serializing_if = "Option::is_none")]
    keys: Option<Vec<(f32, Value)>>,
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let table = match self.clone() {
            Self::Number(number) => return number.serialize(serializer),
            Self::Vector(components) => return components.serialize(serializer),
            Self::Expression(expression) => return expression.serialize(serializer),
            Self::Range(ends) => {
                let [min, max] = ends.map(Some);
                Table { min, max, ..Table::default() }
            }
            Self::Curve(Curve { over: None, keys }) => Table { over_life: Some(keys), ..Table::default() },
            Self::Curve(Curve { over, keys }) => Table { over, keys: Some(keys), ..Table::default() },
        };
        table.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a vector, a range, a curve or an expression")
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number as f32))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f32))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f32))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Expression::parse(text).map(Value::Expression).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Value::Vector)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Value, A::Error> {
        let Table { min, max, over_life, over, keys } =
            Table::deserialize(MapAccessDeserializer::new(table))?;
        match (min, max, over_life, over, keys) {
            (Some(min), Some(max), None, None, None) => Ok(Value::Range(Box::new([min, max]))),
            (None, None, Some(keys), over @ None, None) | (None, None, None, over @ Some(_), Some(keys)) => {
                Ok(Value::Curve(Curve { over, keys }))
            }
            _ => Err(A::Error::custom("expected `min` and `max`, `over_life`, or `over` and `keys`")),
        }
    }
}

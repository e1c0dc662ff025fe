//! How values are written in a file.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Choice, Curve, Envelope, Interpolation, Value, Wave};
use crate::Expression;
use crate::serde_support::is_default;

type Keys = Vec<(f32, Value)>;

/// Every key that a value written as a table may have.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ValueTable"))]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    /// The least of a uniform random range. It is drawn once for each particle, each component separately.
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<Value>,
    /// The greatest of that range.
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<Value>,
    /// A curve over the age as a fraction of the lifetime: `[position, value]` keys, in rising order.
    #[serde(skip_serializing_if = "Option::is_none")]
    over_life: Option<Vec<(f32, Value)>>,
    /// A curve over the instance's age, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    over_time: Option<Vec<(f32, Value)>>,
    /// A curve over the particle's speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    over_speed: Option<Vec<(f32, Value)>>,
    /// A curve through these values, evenly spaced from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    gradient: Option<Vec<Value>>,
    /// One of these values, drawn once for each particle.
    #[serde(skip_serializing_if = "Option::is_none")]
    choice: Option<Vec<Value>>,
    /// How likely each `choice` is, in any unit. Default: all alike.
    #[serde(skip_serializing_if = "Option::is_none")]
    weights: Option<Vec<f32>>,
    /// What `keys`, `gradient` or `envelope` is read at. Default `life`.
    #[serde(skip_serializing_if = "Option::is_none")]
    over: Option<Expression>,
    /// A curve over `over`.
    #[serde(skip_serializing_if = "Option::is_none")]
    keys: Option<Vec<(f32, Value)>>,
    /// How a curve gets from key to key.
    #[serde(skip_serializing_if = "Option::is_none")]
    interpolation: Option<Interpolation>,
    /// The values at 0, at the two positions `at`, and at 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    envelope: Option<[Value; 4]>,
    /// An envelope's inner positions. If they are the wrong way round, the middle part is skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<[f32; 2]>,
    /// A wave that is added to an envelope.
    #[serde(skip_serializing_if = "Option::is_none")]
    wave: Option<Wave>,
    /// Reads an envelope only at the start of each of this many equal steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<u16>,
}

impl Table {
    /// A curve's measure and keys, however they are spelt.
    fn take_keys(&mut self) -> Option<(Option<Expression>, Keys)> {
        let named = |name| Expression::parse(name).ok();
        let evenly = |values: Vec<Value>| {
            let spans = (values.len().max(2) - 1) as f32;
            values.into_iter().enumerate().map(|(index, value)| (index as f32 / spans, value)).collect()
        };
        (self.over_life.take().map(|keys| (None, keys)))
            .or_else(|| self.over_time.take().map(|keys| (named("time"), keys)))
            .or_else(|| self.over_speed.take().map(|keys| (named("speed"), keys)))
            .or_else(|| {
                self.keys
                    .take()
                    .or_else(|| self.gradient.take().map(evenly))
                    .map(|keys| (self.over.take(), keys))
            })
    }

    /// The value, if the keys are exactly those of one form.
    fn into_value(mut self) -> Result<Value, &'static str> {
        let (value, only) = if self.min.is_some() || self.max.is_some() {
            let ends = self.min.take().zip(self.max.take()).ok_or("a range needs both `min` and `max`")?;
            (Value::Range(Box::new(ends.into())), "a range has no other keys than `min` and `max`")
        } else if let Some(values) = self.choice.take() {
            let choice = Choice { values, weights: self.weights.take().unwrap_or_default() };
            (Value::Choice(choice), "a `choice` has no other key than `weights`")
        } else if let Some((over, keys)) = self.take_keys() {
            let curve = Curve { over, keys, interpolation: self.interpolation.take().unwrap_or_default() };
            (
                Value::Curve(curve),
                "a curve has one list of keys, an `interpolation` and, only with `keys` or `gradient`, an `over`",
            )
        } else {
            let forms = "a value needs `min` and `max`, `choice`, `over_life`, `over_time`, `over_speed`, `gradient`, `keys` or `envelope`";
            let values = self.envelope.take().ok_or(forms)?;
            let at = self.at.take().ok_or("an `envelope` needs `at`, its two inner positions")?;
            let (over, wave, steps) = (self.over.take(), self.wave.take(), self.steps.take());
            let envelope = Box::new(Envelope { over, values, at, wave, steps });
            (
                Value::Envelope(envelope),
                "an `envelope` has no other keys than `at`, `over`, `wave` and `steps`",
            )
        };
        if is_default(&self) { Ok(value) } else { Err(only) }
    }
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
            Self::Choice(Choice { values, weights }) => Table {
                choice: Some(values),
                weights: Some(weights).filter(|weights| !weights.is_empty()),
                ..Table::default()
            },
            Self::Curve(Curve { over, keys, interpolation }) => {
                let (over_life, keys) = if over.is_none() { (Some(keys), None) } else { (None, Some(keys)) };
                let interpolation = Some(interpolation).filter(|way| !is_default(way));
                Table { over_life, over, keys, interpolation, ..Table::default() }
            }
            Self::Envelope(envelope) => {
                let Envelope { over, values, at, wave, steps } = *envelope;
                Table { over, envelope: Some(values), at: Some(at), wave, steps, ..Table::default() }
            }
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
        Table::deserialize(MapAccessDeserializer::new(table))?.into_value().map_err(A::Error::custom)
    }
}

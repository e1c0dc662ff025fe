//! Between TOML's values and JSON's, which the schema describes.

use serde_json::Value;
use toml_edit::Item;

/// A number as the data holds it: always a float, so that `1` and `1.0` are equal.
pub fn number(number: impl Into<f64>) -> Value {
    number.into().into()
}

pub(super) fn from_item(item: &Item) -> Value {
    match item {
        Item::None => Value::Null,
        Item::Value(value) => from_value(value),
        Item::Table(table) => from_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(from_table).collect(),
    }
}

fn from_table(table: &toml_edit::Table) -> Value {
    table.iter().map(|(key, item)| (key, from_item(item))).collect()
}

/// The inverse of [`written`].
pub(super) fn parse(text: &str) -> Option<Value> {
    text.parse().ok().as_ref().map(from_value)
}

fn from_value(value: &toml_edit::Value) -> Value {
    use toml_edit::Value::*;
    match value {
        String(text) => text.value().as_str().into(),
        Integer(whole) => number(*whole.value() as f64),
        Float(float) => number(*float.value()),
        Boolean(truth) => (*truth.value()).into(),
        Datetime(_) => Value::Null,
        Array(items) => items.iter().map(from_value).collect(),
        InlineTable(table) => table.iter().map(|(key, value)| (key, from_value(value))).collect(),
    }
}

/// Keys joined by dots, in quotes where they need them.
pub(super) fn dotted(keys: &[String]) -> String {
    keys.iter().map(|key| toml_edit::Key::new(key).to_string()).collect::<Vec<_>>().join(".")
}

/// A value as it is written after `=`.
pub fn written(value: &Value) -> String {
    match value {
        Value::Null => "nan".into(),
        Value::Bool(truth) => truth.to_string(),
        Value::Number(number) => match number.as_f64().unwrap_or_default() {
            huge if huge.abs() >= 1e15 => format!("{huge:e}"),
            number => number.to_string(),
        },
        Value::String(text) => toml_edit::Value::from(text).to_string(),
        Value::Array(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", ")),
        Value::Object(table) if table.is_empty() => "{}".into(),
        Value::Object(table) => {
            let members = table.iter().map(|(key, value)| assignment(std::slice::from_ref(key), value));
            format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
        }
    }
}

pub(super) fn assignment(keys: &[String], value: &Value) -> String {
    format!("{} = {}", dotted(keys), written(value))
}

/// An effect as a file would have it, with numbers as short as theirs.
pub fn to_data(effect: &brisance::Effect) -> Option<Value> {
    parse(&written(&serde_json::from_str(&serde_json::to_string(effect).ok()?).ok()?))
}

//! The schema of an effect that `extends` another, and so may leave out any key.

use serde_json::{Map, Value, json};

use super::DEFINITIONS;

/// How the name of a table's lenient definition begins.
pub(super) const PREFIX: &str = "Partial";

/// Whether a definition is or may be a table.
fn has_keys(definition: &Value) -> bool {
    let options = ["anyOf", "oneOf"].into_iter().filter_map(|key| definition[key].as_array()).flatten();
    std::iter::once(definition)
        .chain(options)
        .any(|form| form["type"] == "object" || super::referent(form).is_some())
}

pub(super) fn definitions(whole: &Map<String, Value>) -> Map<String, Value> {
    let lenient = |(name, definition): (&String, &Value)| {
        let mut definition = definition.clone();
        // The forms of a value are told apart by the keys that they need.
        if let Some(table) = definition.as_object_mut().filter(|table| table.contains_key("properties")) {
            table.shift_remove("anyOf");
        }
        relax(&mut definition, whole);
        (format!("{PREFIX}{name}"), definition)
    };
    whole.iter().filter(|(_, definition)| has_keys(definition)).map(lenient).collect()
}

fn relax(schema: &mut Value, whole: &Map<String, Value>) {
    let object = match schema {
        Value::Array(items) => return items.iter_mut().for_each(|item| relax(item, whole)),
        Value::Object(object) => object,
        _ => return,
    };
    object.shift_remove("required");
    object.values_mut().for_each(|inner| relax(inner, whole));
    if let Some(options) = object.shift_remove("oneOf") {
        object.insert("anyOf".into(), options);
    }
    if let Some(Value::String(reference)) = object.get_mut("$ref")
        && let Some(name) = reference.strip_prefix(DEFINITIONS).filter(|name| has_keys(&whole[*name]))
    {
        *reference = format!("{DEFINITIONS}{PREFIX}{name}");
    }
    // An array may be changed through a table of its elements' numbers.
    if object.get("type").is_some_and(|kind| kind == "array") {
        let element = object.get("items").filter(|items| items.is_object()).cloned().unwrap_or(true.into());
        object["type"] = json!(["array", "object"]);
        object.insert("patternProperties".into(), json!({ "^[0-9]+$": element }));
        object.insert("additionalProperties".into(), false.into());
    }
}

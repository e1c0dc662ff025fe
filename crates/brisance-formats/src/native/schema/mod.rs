//! The JSON Schema of native files, which is generated from the model, and what is made from it.

mod partial;
mod starter;

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, RemoveRefSiblings, ReplacePrefixItems, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::keys::{ModelSurface, Reuse};
use super::{FORMAT, FORMAT_KEY, NAME_KEY};
pub use starter::with_comments;

/// How a reference to one of the schema's definitions begins.
const DEFINITIONS: &str = "#/definitions/";

/// The schema, in draft 7, which TOML editors understand.
///
/// It describes keys and their types. What expressions say, and whether names exist, it cannot tell.
pub fn schema() -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let mut effect = brisance_effect::schema::effect(&mut generator).to_value();
    let reuse = Reuse::json_schema(&mut generator).to_value();
    let properties = &mut effect["properties"];
    Reuse::KEYS.into_iter().for_each(|key| properties[key] = reuse["properties"][key].clone());
    let description = "The effect's name, for one that is called `format`. Default: its table's.";
    properties[NAME_KEY] = json!({ "description": description, "type": "string" });
    let surface = &mut properties["surfaces"]["additionalProperties"];
    *surface = json!({ "anyOf": [surface.take(), generator.subschema_for::<ModelSurface>()] });

    let mut definitions = generator.take_definitions(false);
    definitions.insert("Effect".into(), effect);
    for definition in definitions.values_mut() {
        let schema: &mut Schema = definition.try_into().expect("a definition is a schema");
        RecursiveTransform(tidy).transform(schema);
        ReplacePrefixItems::default().transform(schema);
        RemoveRefSiblings::default().transform(schema);
    }
    definitions.sort_keys();
    definitions.extend(partial::definitions(&definitions));
    let [whole, partial] =
        ["", partial::PREFIX].map(|kind| json!({ "$ref": format!("{DEFINITIONS}{kind}Effect") }));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Brisance effects",
        "type": "object",
        "required": [FORMAT_KEY],
        "properties": { FORMAT_KEY: { "description": "The version of the format.", "const": FORMAT } },
        "additionalProperties": { "if": { "required": ["extends"] }, "then": partial, "else": whole },
        "definitions": definitions,
    })
}

/// Takes out what only Rust has: a `None` that can be written, the sizes of numbers, and links in comments.
fn tidy(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, value| !(key == "format" || (key == "default" && value.is_null())));
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        schema["type"] = only.clone();
    }
    if let Some(Value::Array(options)) = schema.get("anyOf")
        && let [only, null] = &options[..]
        && null["type"] == "null"
    {
        schema.insert("allOf".into(), json!([only]));
        schema.shift_remove("anyOf");
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        let summary = text.split("\n\n").next().unwrap_or_default();
        *text = summary.replace('\n', " ").replace("[`", "`").replace("`]", "`");
    }
}

/// The name of the definition that a part of the schema refers to, if that is all it does.
pub fn referent(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str())?.strip_prefix(DEFINITIONS)
}

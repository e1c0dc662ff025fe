//! The JSON Schema of the model. Most of it is derived; here are the types that read themselves by hand.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use crate::value::written::Table;
use crate::*;

/// The keys that each form of a value's table needs, and those that it may also have.
const FORMS: [(&[&str], &[&str]); 8] = [
    (&["min", "max"], &[]),
    (&["choice"], &["weights"]),
    (&["over_life"], &["interpolation"]),
    (&["over_time"], &["interpolation"]),
    (&["over_speed"], &["interpolation"]),
    (&["gradient"], &["over", "interpolation"]),
    (&["keys"], &["over", "interpolation"]),
    (&["envelope", "at"], &["over", "wave", "steps"]),
];

/// The schema of an [`Effect`]. The types that it refers to are left in the generator's definitions.
pub fn effect(generator: &mut SchemaGenerator) -> Schema {
    let effect = Effect::json_schema(generator);
    generator.subschema_for::<CustomBlend>();
    // A derived schema omits the defaults that a written file omits.
    macro_rules! state_defaults {
        ($($type:ty),*) => { $(state_default::<$type>(generator);)* };
    }
    state_defaults!(
        Billboards,
        Blend,
        BlendOperation,
        ColorSpace,
        Compare,
        ConeDensity,
        Cull,
        Facing,
        Filter,
        Interpolation,
        Mipmaps,
        Order,
        Share,
        Space,
        Spin,
        Spread,
        SurfacePoints,
        Wrap
    );
    let forms = FORMS.map(|(needed, allowed)| {
        let keys = [needed, allowed].concat();
        json_schema!({ "required": needed, "propertyNames": { "enum": keys } }).to_value()
    });
    generator.definitions_mut()[&*Table::schema_name()]["anyOf"] = Vec::from(forms).into();
    effect
}

fn state_default<T: JsonSchema + Default + Serialize>(generator: &mut SchemaGenerator) {
    let stated = json_schema!({ "default": T::default() });
    generator.definitions_mut()[&*T::schema_name()]["default"] = stated.as_value()["default"].clone();
}

pub(crate) fn or_custom_blend(schema: &mut Schema) {
    let custom = json_schema!({ "$ref": "#/definitions/CustomBlend", "description": "Any other equation." });
    if let Some(names) = schema.get_mut("oneOf").and_then(|names| names.as_array_mut()) {
        names.push(custom.into());
    }
}

impl JsonSchema for Expression {
    fn schema_name() -> Cow<'static, str> {
        "Expression".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "description": "An expression, or a script of several statements.", "type": "string" })
    }
}

fn vector() -> Schema {
    json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": 1, "maxItems": 4 })
}

impl JsonSchema for Value {
    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let (expression, table) =
            (generator.subschema_for::<Expression>(), generator.subschema_for::<Table>());
        json_schema!({
            "description": "A number, a vector or a colour; constant, random, or computed.",
            "anyOf": [{ "type": "number" }, vector(), expression, table],
        })
    }
}

impl JsonSchema for Direction {
    fn schema_name() -> Cow<'static, str> {
        "Direction".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut along = vector();
        along.insert("minItems".into(), 3.into());
        along.insert("maxItems".into(), 3.into());
        json_schema!({ "anyOf": [along, generator.subschema_for::<Expression>(), generator.subschema_for::<Cone>()] })
    }
}

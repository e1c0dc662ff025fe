//! What new effects, layers and keys start as: something valid that can be seen at once.

use serde_json::{Map, Value};

use super::value::{number, parse};
use super::{Form, Schema};

/// The file of a new effect.
pub const NEW_EFFECT: &str = r#"format = 1

[untitled.layers.embers]
spawn = { rate = 150 }
lifetime = { min = 1, max = 1.6 }
offset = [0, 0.2, 0]
direction = { cone = 25 }
speed = { min = 2.5, max = 4 }
motion = [{ gravity = 3 }, { drag = 0.4 }]
size = { over_life = [[0, 0.1], [0.2, 0.24], [1, 0.08]] }
color = { over_life = [[0, [3, 1.4, 0.3, 1]], [0.5, [3, 0.6, 0.1, 1]], [1, [2, 0.1, 0.02, 0]]] }
sprite = { texture = "builtin:disc", blend = "add" }
"#;

/// A layer to add to an effect. It is sparse, so that it may also be born from another.
pub fn new_layer() -> Value {
    let layer = "{
        spawn = { rate = 20 },
        lifetime = 0.6,
        direction = { cone = 70 },
        speed = 1.5,
        size = { over_life = [[0, 0.12], [1, 0.04]] },
        color = { over_life = [[0, [0.5, 1.5, 3, 1]], [1, [0.05, 0.3, 1, 0]]] },
        sprite = { texture = 'builtin:disc', blend = 'add' },
    }";
    parse(layer).unwrap_or_default()
}

/// The keys of a table that cannot stay once another is added to it.
pub fn rivals(table: Schema, key: &str) -> &'static [&'static str] {
    const FIGURES: [&str; 9] =
        ["box", "sphere", "disc", "line", "ring", "cylinder", "cone", "torus", "surface"];
    match key {
        _ if table.is("Shape") && FIGURES.contains(&key) => &FIGURES,
        _ if !table.is("Spawn") => &[],
        "on" | "at_life" | "when" => &[
            "on",
            "at_life",
            "when",
            "rate",
            "interval",
            "per_distance",
            "delay",
            "duration",
            "pause",
            "every",
            "cycles",
        ],
        "rate" | "interval" => &["on", "at_life", "when", "rate", "interval"],
        "pause" | "every" => &["pause", "every"],
        _ => &[],
    }
}

/// Gives a sprite whose texture has just changed the `sheet` and `frame` that a built-in sheet needs.
pub fn fit_sheet(sprite: &mut Map<String, Value>, old_texture: &Value) {
    let layout = |texture: &Value| match texture.as_str()? {
        "builtin:puffs" | "builtin:flames" => Some((4, "rand(0, 16)")),
        "builtin:tongue" | "builtin:wisp" => Some((6, "35 * life")),
        "builtin:spray" => Some((2, "rand(0, 4)")),
        _ => None,
    };
    match (layout(old_texture), sprite.get("texture").and_then(layout)) {
        (old, new) if old == new => {}
        (_, Some((side, frame))) => {
            sprite.extend([("sheet".into(), vec![number(side); 2].into()), ("frame".into(), frame.into())]);
        }
        (_, None) => sprite.retain(|key, _| !matches!(key.as_str(), "sheet" | "frame" | "frame_blend")),
    }
}

/// For keys whose default is nothing to look at, or that have none.
fn suggestion(key: &str) -> Option<&'static str> {
    Some(match key {
        "spawn" => "{ rate = 20 }",
        "burst" | "rate" | "segments" => "20",
        "limit" | "capacity" => "1000",
        "shape" => "{ sphere = 0.5 }",
        "direction" => "{ cone = 30 }",
        "box" => "[1, 1, 1]",
        "line" => "[1, 0, 0]",
        "cylinder" | "cone" | "torus" => "[1, 0.25]",
        "motion" => "[{ gravity = 9.8 }]",
        "emitters" => "[{}]",
        "gravity" => "9.8",
        "accelerate" | "default_wind" | "up" => "[0, 1, 0]",
        "offset" | "add_velocity" | "position" | "point" => "[0, 0, 0]",
        "ray" => "'velocity * dt'",
        "kill" | "when" => "'position.y < 0'",
        "until" => "'time > 2'",
        "kill_inside" => "{ sphere = 0.5, point = [0, 2, 0] }",
        "kill_outside" => "{ sphere = 5 }",
        "script" | "start" => "'velocity *= 1'",
        "color" | "tint" => "[1, 1, 1, 1]",
        "sprite" => "{ texture = 'builtin:disc' }",
        "texture" => "'builtin:disc'",
        "model" => "'builtin:chunk'",
        "file" => "'builtin:explosion'",
        "effect" | "extends" => "'builtin:sparks'",
        "orientation" => "'turn([0, 1, 0], 90 * age)'",
        "radius" | "speed_limit" | "strength" => "5",
        "range" => "[10, 100]",
        "at" => "[0.25, 0.75]",
        "at_life" | "interval" | "amplitude" => "0.5",
        "distortion" | "stretch" => "0.05",
        "speed" | "count" => "2",
        "tick" => "0.02",
        _ => return None,
    })
}

/// The default that a key's help states, as in "Default 0.5.", "Default +Y." and "Default `age`."
fn stated_default(help: &str) -> Option<Value> {
    let (_, stated) = help.rsplit_once("Default ")?;
    match stated.trim_end_matches('.') {
        "+Y" => parse("[0, 1, 0]"),
        stated => stated.strip_prefix('`').map_or_else(
            || parse(stated),
            |code| code.strip_suffix('`').map(|code| parse(code).unwrap_or_else(|| code.into())),
        ),
    }
}

/// A first value for a key.
pub fn starter(key: &str, schema: Schema) -> Value {
    let forms = schema.forms();
    let fits = |value: &Value| forms.iter().any(|(form, _)| form.fits(value));
    let default = schema.default().and_then(|default| parse(&super::value::written(default)));
    let candidates = [suggestion(key).and_then(parse), default, stated_default(schema.help())];
    match candidates.into_iter().flatten().find(fits) {
        // A switch is added in order to be thrown.
        Some(Value::Bool(default)) => (!default).into(),
        Some(value) => value,
        None => forms.first().map_or(Value::Null, |(form, _)| blank(form)),
    }
}

/// The least that has a form.
pub fn blank(form: &Form) -> Value {
    match form {
        Form::Number(_) => number(1),
        Form::Truth => true.into(),
        Form::Text => "".into(),
        Form::Expression => "0".into(),
        Form::Word(word) => (*word).into(),
        Form::List { items, lengths } => {
            (0..lengths[0].max(1)).map(|index| starter("", items[index.min(items.len() - 1)])).collect()
        }
        Form::Table { keys, required } => {
            let keys = keys.iter().filter(|(key, _)| required.contains(key));
            keys.map(|&(key, schema)| match key {
                // An angle here, unlike the shape of that name.
                "cone" => (key, number(30)),
                _ => (key, starter(key, schema)),
            })
            .collect()
        }
        Form::Named(_) => Value::Object(Default::default()),
    }
}

/// The first constant in one of the model's values.
fn constant_in(value: &Value) -> Option<&Value> {
    match value {
        Value::Number(_) => Some(value),
        Value::String(text) => text.starts_with('#').then_some(value),
        Value::Array(_) => Some(value),
        Value::Object(table) => table.iter().find_map(|(key, inner)| match key.as_str() {
            "min" => constant_in(inner),
            "choice" | "gradient" | "envelope" => constant_in(&inner[0]),
            _ => constant_in(&inner[0][1]),
        }),
        _ => None,
    }
}

/// A key's value in another form, as much like the old one as that allows.
pub fn recast(key: &str, schema: Schema, old: &Value, form: &Form) -> Value {
    let fresh = starter(key, schema);
    if !schema.is("Value") {
        let mut known = [Some(old.clone()), Some(fresh), stated_default(schema.help())].into_iter().flatten();
        let found = match form {
            Form::Expression => known.find(Value::is_array).map(|vector| super::written(&vector).into()),
            _ => known.find(|value| form.fits(value)),
        };
        return found.unwrap_or_else(|| blank(form));
    }
    let constant = constant_in(old).or(constant_in(&fresh)).cloned().unwrap_or(number(1));
    let keys = CURVE_KEYS.iter().find_map(|key| old.get(key)).cloned();
    let copies = |count| Value::from(vec![constant.clone(); count]);
    match form {
        Form::Number(_) => [&constant, &constant[0]]
            .into_iter()
            .find(|value| value.is_number())
            .cloned()
            .unwrap_or(number(1)),
        Form::List { .. } if constant.is_array() => constant,
        Form::List { .. } if constant.is_number() && fresh.is_array() => fresh,
        Form::List { .. } if constant.is_number() => copies(if key == "size" { 2 } else { 3 }),
        Form::List { .. } => {
            let parts = constant.as_str().and_then(crate::syntax::parse_hex).unwrap_or(vec![1.0; 3]);
            parts.into_iter().map(|part| number((f64::from(part) * 1e3).round() / 1e3)).collect()
        }
        Form::Table { required, .. } => {
            let member = |key: &str| match key {
                "min" | "max" => constant.clone(),
                "choice" | "gradient" => copies(2),
                "envelope" => copies(4),
                "at" => [0.25, 0.75].as_slice().into(),
                _ => keys
                    .clone()
                    .unwrap_or_else(|| [0, 1].map(|at| vec![number(at), constant.clone()]).to_vec().into()),
            };
            required.iter().map(|&key| (key, member(key))).collect()
        }
        _ => match serde_json::from_value::<brisance::effect::Value>(old.clone()) {
            Ok(value) => value.to_term().to_string().into(),
            Err(_) => blank(form),
        },
    }
}

/// The keys under which a value has `[position, value]` pairs.
pub const CURVE_KEYS: [&str; 4] = ["over_life", "over_time", "over_speed", "keys"];

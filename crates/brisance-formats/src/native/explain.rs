//! The complaints of the TOML parser and of serde, in the user's terms.

use brisance_effect::{Expression, Layer, Motion, Shape, Spawn, Sprite, nearest_name};
use serde::de::DeserializeOwned;
use toml::de::{DeValue, Error};

use super::keys::Reuse;
use super::outline::within_string;
use crate::context::BACKSLASH;
use crate::{Diagnostic, Location};

/// What other engines call things, and what they are called here.
const SYNONYMS: [(&[&str], &str); 16] = [
    (&["additive", "additive_blend"], "add"),
    (&["normal", "translucent", "transparent", "mix"], "alpha"),
    (&["modulate"], "multiply"),
    (&["velocity", "initial_velocity", "start_speed"], "speed"),
    (&["life", "ttl", "time_to_live"], "lifetime"),
    (&["scale", "width", "height", "start_size"], "size"),
    (&["alpha", "opacity", "tint", "start_color"], "color"),
    (&["position"], "offset"),
    (&["angle", "spread"], "cone"),
    (&["amount", "number", "particles"], "burst"),
    (&["emission", "emit"], "spawn"),
    (&["forces", "affectors"], "motion"),
    (&["damping", "friction"], "drag"),
    (&["force", "acceleration", "wind"], "accelerate"),
    (&["image", "material"], "texture"),
    (&["base", "inherits", "parent"], "extends"),
];

/// How to write the keys that are often given a value of the wrong kind.
const EXAMPLES: [(&str, &str); 12] = [
    ("direction", "write a vector such as `[0, 1, 0]`, or a cone such as `{ cone = 30 }`"),
    ("motion", "write a list of steps, such as `[{ gravity = 9.8 }, { drag = 1 }]`"),
    ("spawn", "write a table such as `{ burst = 50 }` or `{ rate = 50 }`"),
    ("shape", "write a table such as `{ sphere = 1 }`"),
    ("sprite", "write a table such as `{ texture = \"builtin:smoke\" }`"),
    ("mesh", "write a table such as `{ model = \"builtin:chunk\" }`"),
    ("sheet", "write `[columns, rows]`"),
    ("blend", "write a name such as `\"alpha\"` or `\"add\"`"),
    ("layers", "give each layer a table of its own: `[NAME.layers.LAYER]`"),
    ("include", "give each part a name: `include.PART = { effect = \"NAME\" }`"),
    ("extends", "name one effect; to combine several, use `include`"),
    ("remove", "write a list of paths, such as `[\"layers.smoke\"]`"),
];

/// The parser's complaint, with the cause if that is pasted text or missing quotes.
pub(super) fn syntax(error: &Error, at: Location) -> Diagnostic {
    let lookalike = at.as_str().chars().find_map(|c| match c {
        '“' | '”' | '‘' | '’' => Some((c, "a straight quote")),
        '−' | '–' => Some((c, "`-`")),
        _ => (c.is_whitespace() && !c.is_ascii()).then_some((c, "an ordinary space")),
    });
    let help =
        lookalike.map(|(c, plain)| format!("replace the character U+{:04X} with {plain}", u32::from(c)));
    let is_escape = at.text().as_str()[..at.span().start].ends_with('\\');
    let help = help.or_else(|| is_escape.then(|| BACKSLASH.into()));
    let help = help.or_else(|| unquoted(&at).map(Into::into));
    Diagnostic { help, ..Diagnostic::error("syntax", at, error.message()) }
}

/// Advice on a value that TOML does not take as it stands.
fn unquoted(at: &Location) -> Option<&'static str> {
    let (text, line) = (at.text().as_str(), at.text().line_span(at.line()));
    let equals = line.start + text.get(line.start..at.span().start.min(line.end))?.rfind('=')?;
    let value = text[equals + 1..line.end].trim_start();
    let after_number = value.trim_start_matches(|c: char| c.is_ascii_digit() || ".-+".contains(c));
    Some(match (value.chars().next()?, after_number.trim_start().chars().next()) {
        ('#', _) => "put a colour in quotes, or `#` starts a comment",
        ('.', _) => "write a `0` before the point",
        ('0'..='9' | '-', Some('*' | '/' | '+' | '-')) => "put an expression in quotes",
        ('0'..='9' | '-', Some(unit)) if unit.is_alphabetic() || unit == '°' => {
            "numbers have no unit: times are in seconds, and angles in degrees"
        }
        (first, _) if first.is_alphabetic() => "put a name or an expression in quotes",
        _ => return None,
    })
}

/// Serde's complaint about the key or value at a place.
pub(super) fn mismatch(error: &Error, at: Location) -> Diagnostic {
    let message = error.message();
    for (prefix, code, noun) in
        [("unknown field `", "unknown-key", "key"), ("unknown variant `", "unknown-value", "name")]
    {
        if let Some((written, expected)) =
            message.strip_prefix(prefix).and_then(|rest| rest.rsplit_once("`, expected "))
        {
            let error = Diagnostic::error(code, at, format!("unknown {noun} `{written}`"));
            return error.with_help(alternative(written, expected));
        }
    }
    if let Some(fault) = expression_fault(message, &at) {
        return Diagnostic::error("expression", fault, message);
    }
    const PLAIN_WORDS: [(&str, &str); 16] = [
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("missing field", "missing key"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected u16", "expected a whole number from 0 to 65535"),
        ("wanted exactly 1 element, more than 1 element", "expected one key; give each a table of its own"),
        ("expected u8", "expected a whole number from 0 to 255"),
        ("floating point", "the number"),
        ("a tuple of size", "an array of"),
        ("invalid length", "found a length of"),
        ("a sequence", "an array"),
        ("found sequence", "found an array"),
        ("a map", "a table"),
        ("found map", "found a table"),
    ];
    let message = message
        .split_once("expected struct")
        .map_or(message.into(), |(found, _)| format!("{found}expected a table"));
    let message = PLAIN_WORDS.iter().fold(message, |text, (rust, plain)| text.replace(rust, plain));
    let help = example(&message, &at).map(Into::into);
    Diagnostic { help, ..Diagnostic::error("invalid-value", at, message) }
}

/// What to write in place of an unknown name, given serde's list of the known ones.
fn alternative(written: &str, expected: &str) -> String {
    let mut known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    let (in_effect, in_layer) = (known.contains(&"layers"), known.contains(&"sprite"));
    if in_effect {
        known.extend(Reuse::KEYS);
    }
    let home = if in_layer || in_effect { home_in_layer(written) } else { None };
    let is_layers_own = !in_layer && accepts::<Layer>(written);
    let meant = |(words, name): &(&[&str], &'static str)| {
        (words.contains(&written) && known.contains(name)).then_some(*name)
    };
    match SYNONYMS.iter().find_map(meant).or_else(|| nearest_name(written, known.iter().copied())) {
        _ if is_layers_own || (in_effect && home.is_some()) => {
            "it belongs to a layer, under `[NAME.layers.LAYER]`".into()
        }
        _ if home.is_some() => format!("it belongs in {}", home.unwrap_or_default()),
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("expected {expected}"),
    }
}

/// How to write a key that one of a layer's own tables has.
fn home_in_layer(key: &str) -> Option<String> {
    if accepts::<Motion>(key) {
        return Some(format!("`motion = [{{ {key} = ... }}]`"));
    }
    let tables = [
        ("spawn", accepts::<Spawn>(key)),
        ("sprite", accepts::<Sprite>(key)),
        ("shape", accepts::<Shape>(key)),
    ];
    tables.into_iter().find(|table| table.1).map(|(table, _)| format!("`{table} = {{ {key} = ... }}`"))
}

/// Whether a type has a key.
fn accepts<T: DeserializeOwned>(key: &str) -> bool {
    let table = toml::Table::from_iter([(key.to_owned(), false.into())]);
    table.try_into::<T>().err().is_none_or(|error| !error.message().starts_with("unknown "))
}

/// How to write the value at a place, which is of the wrong kind.
fn example(message: &str, at: &Location) -> Option<&'static str> {
    let before = at.text().as_str()[..at.span().start].trim_end();
    let key = before.strip_suffix('=').map(str::trim_end).unwrap_or(at.as_str().trim_end_matches(']'));
    let key = key.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    let is_element = before.ends_with(['[', ',']);
    Some(match message.split_once(", expected ")? {
        ("found an array", "a number") if is_element => {
            "for a curve, write `{ over_life = [[0, 1], [1, 3]] }`"
        }
        (found, "a number") if found.starts_with("found string") && is_element => {
            "to compute a vector, put all of it in quotes: `\"[0, power, 0]\"`"
        }
        (found, "a number" | "a boolean") if found.starts_with("found string") => {
            "this key takes a constant, with no quotes and no unit"
        }
        (_, "an array of 2") if is_element => "each key of a curve is `[position, value]`",
        _ => EXAMPLES.iter().find(|example| example.0 == key)?.1,
    })
}

/// The bytes at fault, if the message is about an expression at this place. For a step such as
/// `{ drag = "..." }`, the TOML parser blames the whole table.
fn expression_fault(message: &str, at: &Location) -> Option<Location> {
    let value = DeValue::parse(at.as_str()).ok()?;
    let string = value.get_ref().as_table().map_or(Some(&value), |step| step.values().next())?;
    let syntax =
        Expression::parse(string.get_ref().as_str()?).err().filter(|syntax| syntax.message == message)?;
    let start = at.span().start;
    Some(within_string(&at.text().at(start + string.span().start..start + string.span().end), syntax.span))
}

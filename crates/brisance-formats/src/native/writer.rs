//! Effects to native text, laid out as a person would write it.

use std::collections::HashSet;

use brisance_effect::{ColorSpace, Effect, Expression};
use toml::{Table, Value};
use toml_writer::{ToTomlKey, ToTomlValue};

use super::{FORMAT, FORMAT_KEY, NAME_KEY};

/// The columns that a line should fit in.
const WIDTH: usize = 100;

/// Keys whose strings are names, in which every character counts, rather than expressions.
const NAME_KEYS: [&str; 6] = [NAME_KEY, "texture", "images", "from", "budget", "group"];

/// Keys whose arrays become `[[tables]]` when they are long.
const SECTION_KEYS: [&str; 3] = ["emitters", "passes", "textures"];

/// A native file of effects with different names. It reads back equal.
pub fn write<'a>(effects: impl IntoIterator<Item = (&'a str, &'a Effect)>) -> String {
    let effects: Vec<_> = effects.into_iter().collect();
    let taken: HashSet<_> = effects.iter().map(|(name, _)| *name).chain([FORMAT_KEY]).collect();
    let mut text = format!("{FORMAT_KEY} = {FORMAT}\n");
    for (name, effect) in effects {
        let mut fields = Table::try_from(effect).expect("every part of the model has a TOML form");
        let (mut key, mut head) = (name.to_owned(), String::new());
        if name == FORMAT_KEY {
            while taken.contains(key.as_str()) {
                key.push('_');
            }
            head += &format!("{NAME_KEY} = \"{name}\"\n");
        }
        let (key, layers) = (key.to_toml_key(), take(&mut fields, "layers"));
        // The one number that is not an f32. An effect from an older engine has it built into its formulas,
        // so it states even the default, and is never included at another.
        if take(&mut fields, "tick").is_some() || effect.color_space == ColorSpace::Stored {
            head += &format!("tick = {}\n", effect.tick.to_toml_value());
        }
        let layers = layers.as_ref().and_then(Value::as_table).filter(|layers| !layers.is_empty());
        if !head.is_empty() || !fields.is_empty() || layers.is_none() {
            text += &format!("\n[{key}]\n{head}");
            write_fields(&mut text, &key, &fields);
        }
        for (name, layer) in layers.into_iter().flatten() {
            let path = format!("{key}.layers.{}", name.to_toml_key());
            text += &format!("\n[{path}]\n");
            layer.as_table().into_iter().for_each(|fields| write_fields(&mut text, &path, fields));
        }
    }
    text
}

/// Removes a key and keeps the others in order.
fn take(table: &mut Table, key: &str) -> Option<Value> {
    let value = table.get(key).cloned();
    table.retain(|other, _| other != key);
    value
}

/// The lines of the table whose header has `path`, and then its `[[tables]]`.
fn write_fields(text: &mut String, path: &str, fields: &Table) {
    let mut sections = Vec::new();
    write_keys(text, "", fields, &mut sections);
    for (key, fields) in sections {
        let path = format!("{path}.{key}");
        *text += &format!("\n[[{path}]]\n");
        write_fields(text, &path, fields);
    }
}

/// A line for each key. A table that is too long for one gets a line for each of its own, with dotted keys.
fn write_keys<'a>(
    text: &mut String,
    prefix: &str,
    fields: &'a Table,
    sections: &mut Vec<(String, &'a Table)>,
) {
    for (name, value) in fields {
        let key = format!("{prefix}{}", name.to_toml_key());
        let line = format!("{key} = {}", inline(name, value, ""));
        match value {
            _ if line.len() <= WIDTH && !line.contains('\n') => *text += &format!("{line}\n"),
            Value::Table(fields) if !fields.is_empty() => {
                write_keys(text, &format!("{key}."), fields, sections)
            }
            Value::Array(items)
                if SECTION_KEYS.contains(&name.as_str())
                    && items.iter().all(Value::is_table)
                    && !items.is_empty() =>
            {
                sections.extend(items.iter().filter_map(Value::as_table).map(|fields| (key.clone(), fields)));
            }
            Value::Array(items) => *text += &format!("{key} = [\n{}]\n", rows(name, items)),
            _ => *text += &format!("{line}\n"),
        }
    }
}

/// The elements of a long array: a table to a line, and anything else as it fits.
fn rows(key: &str, items: &[Value]) -> String {
    let mut rows: Vec<String> = Vec::new();
    for item in items {
        let written = inline(key, item, "  ");
        match rows.last_mut() {
            Some(row) if !item.is_table() && row.len() + written.len() + 2 <= WIDTH => {
                *row += &format!(" {written},")
            }
            _ => rows.push(format!("  {written},")),
        }
    }
    rows.join("\n") + "\n"
}

fn inline(key: &str, value: &Value, indent: &str) -> String {
    match value {
        Value::Float(number) => shortest(*number as f32),
        Value::String(text) if !NAME_KEYS.contains(&key) && is_script(text) => {
            let lines: String =
                text.trim().lines().map(|line| format!("{indent}  {}\n", line.trim())).collect();
            format!("\"\"\"\n{lines}{indent}\"\"\"")
        }
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| inline(key, item, indent)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Table(fields) if !fields.is_empty() => {
            let field = |(key, value): (&String, _)| {
                format!("{} = {}", key.to_toml_key(), inline(key, value, indent))
            };
            format!("{{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// Whether this is an expression of several lines that needs no escapes, and so may be indented.
fn is_script(text: &str) -> bool {
    let needs_escape = |c: char| matches!(c, '"' | '\\') || (c.is_control() && c != '\n');
    text.contains('\n')
        && !text.replace("\r\n", "\n").contains(needs_escape)
        && Expression::parse(text).is_ok()
}

/// The shortest TOML number that reads back as the same bits.
fn shortest(number: f32) -> String {
    let text = format!("{number:?}");
    // TOML reads an f64, and rounding that once more lands on a neighbour for a very few numbers.
    let survives = text.parse().is_ok_and(|wide: f64| wide as f32 == number);
    match text.strip_suffix(".0") {
        Some(whole) if whole != "-0" && whole.parse().is_ok_and(|wide: i64| wide as f32 == number) => {
            whole.into()
        }
        _ if survives => text,
        _ => f64::from(number).to_toml_value(),
    }
}

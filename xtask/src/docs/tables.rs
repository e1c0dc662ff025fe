//! Definitions of the schema as Markdown tables.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use brisance::formats::native::schema::referent;
use serde_json::Value;

pub struct Tables<'a> {
    definitions: &'a Value,
    /// The page and the heading under which each definition has its table.
    places: HashMap<String, (&'static str, String)>,
}

/// The forms that a schema allows, if it lists some.
fn options(schema: &Value) -> Option<&Vec<Value>> {
    schema["oneOf"].as_array().or(schema["anyOf"].as_array()).filter(|_| schema["properties"].is_null())
}

/// The key and the schema of a form such as `{ drag = 1 }`.
fn only_key(form: &Value) -> Option<(&String, &Value)> {
    form["properties"].as_object()?.iter().next()
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// A constant as TOML has it.
fn constant(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(constant).collect::<Vec<_>>().join(", ")),
        _ => value.as_f64().map_or(value.to_string(), |number| number.to_string()),
    }
}

fn row(cells: &[&str]) -> String {
    format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
}

impl<'a> Tables<'a> {
    pub fn new(schema: &'a Value) -> Self {
        Self { definitions: &schema["definitions"], places: HashMap::new() }
    }

    pub fn place(&mut self, name: &str, page: &'static str, heading: &str) {
        self.places.insert(name.into(), (page, heading.into()));
    }

    /// Fails if a key is not described, or leads to a type that has no table.
    pub fn table(&self, name: &str, without: Option<&str>, page: &str) -> Result<String> {
        let definition = self.definitions.get(name).context("the schema has no such definition")?;
        if let Some(forms) = options(definition) {
            let rows = forms.iter().map(|form| Ok(row(&[&self.kind(form, page)?, description(form)])));
            return Ok("| Value | Meaning |\n|---|---|\n".to_owned() + &rows.collect::<Result<String>>()?);
        }
        let mut table = "| Key | Type | Default | Meaning |\n|---|---|---|---|\n".to_owned();
        for (key, property) in definition["properties"].as_object().into_iter().flatten() {
            if without.is_some_and(|other| self.definitions[other]["properties"].get(key).is_some()) {
                continue;
            }
            let is_required =
                definition["required"].as_array().is_some_and(|keys| keys.contains(&key.as_str().into()));
            table += &self
                .key_row(key, property, is_required, page)
                .with_context(|| format!("at the key `{key}`"))?;
        }
        Ok(table)
    }

    fn key_row(&self, key: &str, property: &Value, is_required: bool, page: &str) -> Result<String> {
        let text = property["description"].as_str().context("it has no doc comment")?;
        let (meaning, stated) = text.split_once(" Default").unwrap_or((text, ""));
        let named = referent(property).map_or(&Value::Null, |name| &self.definitions[name]);
        let default = match property.get("default").or(named.get("default")) {
            _ if is_required => "required".into(),
            _ if !stated.is_empty() => stated.trim_matches([':', ' ', '.']).into(),
            Some(Value::Object(_)) => String::new(),
            Some(default) => format!("`{}`", constant(default)),
            None if property["type"] == "boolean" => "`false`".into(),
            None => String::new(),
        };
        // A few names are explained on the spot.
        let names =
            options(named).filter(|_| referent(property).is_some_and(|name| !self.places.contains_key(name)));
        let mut meaning = meaning.to_owned();
        let kind = match names.filter(|forms| forms.iter().all(|form| form["const"].is_string())) {
            Some(forms) => {
                forms
                    .iter()
                    .for_each(|form| meaning += &format!("<br>`{}`: {}", form["const"], description(form)));
                "name".into()
            }
            None => self.kind(property, page)?,
        };
        Ok(row(&[&format!("`{key}`"), &kind, &default, &meaning]))
    }

    /// What a schema takes, in a few words.
    fn kind(&self, schema: &Value, page: &str) -> Result<String> {
        if let Some(name) = referent(schema) {
            return self.named_kind(name, page);
        }
        if let Some(forms) = options(schema) {
            return Ok(forms
                .iter()
                .map(|form| self.kind(form, page))
                .collect::<Result<Vec<_>>>()?
                .join(" or "));
        }
        let (items, count) = (&schema["items"], schema["minItems"].as_u64());
        Ok(match schema["type"].as_str().unwrap_or_default() {
            "string" if schema["const"].is_string() => format!("`{}`", schema["const"]),
            "string" if schema["enum"].is_array() => {
                let names = schema["enum"].as_array().into_iter().flatten().map(|name| format!("`{name}`"));
                names.collect::<Vec<_>>().join(", ")
            }
            "integer" => "whole number".into(),
            "array" if items.is_array() => "`[position, value]`".into(),
            "array" => match count {
                Some(count) => format!("{count} × {}", self.kind(items, page)?),
                None => format!("list of {}", self.kind(items, page)?),
            },
            "object" => match only_key(schema) {
                Some((key, value)) => format!("`{key}` = {}", self.kind(value, page)?),
                None => format!("{} by name", self.kind(&schema["additionalProperties"], page)?),
            },
            plain => plain.into(),
        })
    }

    fn named_kind(&self, name: &str, page: &str) -> Result<String> {
        let definition = &self.definitions[name];
        let spaced = |c: char| if c.is_uppercase() { format!(" {}", c.to_lowercase()) } else { c.into() };
        let words: String = name.chars().map(spaced).collect();
        Ok(match (name, self.places.get(name)) {
            ("Value", _) if page == "format.md" => "value".into(),
            ("Value", _) => "[value](format.md#values)".into(),
            ("Expression", _) => "[expression](expressions.md)".into(),
            (_, Some((home, heading))) => {
                format!("[{}]({}#{heading})", words.trim(), if *home == page { "" } else { home })
            }
            _ if definition["properties"].is_object() => bail!("no page has a table of {name}"),
            _ => self.kind(definition, page)?,
        })
    }
}

//! Comments that teach the format, in a file that uses it.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::{referent, schema};

/// The columns that a comment should fit in.
const WIDTH: usize = 100;

/// A native file with a comment above the first use of each key, which says what that key means.
/// Text that is not TOML comes back as it is.
pub fn with_comments(text: &str) -> String {
    let Ok(table) = DeTable::parse(text) else { return text.into() };
    let schema = schema();
    let mut finder = Finder { text, definitions: &schema["definitions"], uses: BTreeMap::new() };
    for (_, effect) in table.get_ref() {
        finder.value(effect.get_ref(), &schema["definitions"]["Effect"], None);
    }
    let (mut commented, mut copied, mut explained) = (String::new(), 0, HashSet::new());
    for Use { line, note } in finder.uses.into_values() {
        if explained.insert(note.clone()) {
            commented += &text[copied..line];
            commented += &comment(&note);
            copied = line;
        }
    }
    commented + &text[copied..]
}

fn comment(text: &str) -> String {
    let mut lines = vec![String::from("#")];
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("#   {word}")),
        }
    }
    lines.join("\n") + "\n"
}

struct Use {
    /// Where the statement with the key starts.
    line: usize,
    note: String,
}

struct Finder<'a> {
    text: &'a str,
    definitions: &'a Value,
    /// By the key's place.
    uses: BTreeMap<usize, Use>,
}

impl<'a> Finder<'a> {
    /// A schema, and all those that it allows in its place.
    fn forms(&self, schema: &'a Value) -> Vec<&'a Value> {
        let options = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
        let others = referent(schema).map(|name| &self.definitions[name]).into_iter().chain(options);
        std::iter::once(schema).chain(others.flat_map(|other| self.forms(other))).collect()
    }

    /// `statement` is the start of the line whose `=` the value follows, however far.
    fn value(&mut self, value: &DeValue, schema: &'a Value, statement: Option<usize>) {
        let forms = self.forms(schema);
        let first = |pick: &dyn Fn(&'a Value) -> &'a Value| {
            forms.iter().map(|form| pick(form)).find(|inner| inner.is_object())
        };
        if let Some((items, element)) = value.as_array().zip(first(&|form| &form["items"])) {
            items.iter().for_each(|item| self.value(item.get_ref(), element, statement));
        }
        for (key, value) in value.as_table().into_iter().flatten() {
            let (place, key) = (key.span(), &**key.get_ref());
            let line =
                statement.unwrap_or_else(|| self.text[..place.start].rfind('\n').map_or(0, |end| end + 1));
            let property = first(&|form| &form["properties"][key]);
            let mut described =
                property.into_iter().chain(forms.iter().copied().filter(|form| form["required"][0] == key));
            if let Some(meaning) = described.find_map(|schema| schema["description"].as_str()) {
                let names = property.into_iter().flat_map(|property| self.forms(property));
                let names: Vec<_> =
                    names.filter_map(|form| form.get("const")).map(Value::to_string).collect();
                let choices =
                    if names.is_empty() { String::new() } else { format!(" One of {}.", names.join(", ")) };
                self.uses.insert(place.start, Use { line, note: format!("`{key}`: {meaning}{choices}") });
            }
            if let Some(inner) = property.or_else(|| first(&|form| &form["additionalProperties"])) {
                let is_assigned = statement.is_some() || self.text[place.end..].trim_start().starts_with('=');
                self.value(value.get_ref(), inner, is_assigned.then_some(line));
            }
        }
    }
}

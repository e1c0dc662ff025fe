//! The model's JSON Schema, as the inspector asks about it.

use std::sync::LazyLock;

use brisance::formats::native::schema::{referent, schema};
use serde_json::Value;

static WHOLE: LazyLock<Value> = LazyLock::new(schema);

/// What may be written at some place.
#[derive(Clone, Copy, Debug)]
pub struct Schema(&'static Value);

/// One of the ways in which it may be written.
#[derive(Clone, Debug)]
pub enum Form {
    /// Any number, or one that is whole and in a range.
    Number(Option<[f64; 2]>),
    /// `true` or `false`.
    Truth,
    /// A name.
    Text,
    /// An expression or a script.
    Expression,
    /// This very word.
    Word(&'static str),
    /// A list.
    List {
        /// Of each element, or of the last ones if they differ.
        items: Vec<Schema>,
        /// The least and the greatest length.
        lengths: [usize; 2],
    },
    /// A table with known keys.
    Table {
        /// Every key that it may have.
        keys: Vec<(&'static str, Schema)>,
        /// Those that it must have.
        required: Vec<&'static str>,
    },
    /// A table whose keys are the author's names.
    Named(Schema),
}

fn words(list: &'static Value) -> impl Iterator<Item = &'static str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

impl Schema {
    /// One of the model's types, such as `Effect` or `Layer`.
    pub fn of(name: &str) -> Self {
        Self(&WHOLE["definitions"][name])
    }

    fn resolved(self) -> Self {
        referent(self.0).map_or(self, Self::of)
    }

    /// Whether it is the model's type of this name.
    pub fn is(self, name: &str) -> bool {
        referent(self.0) == Some(name)
    }

    /// What it means.
    pub fn help(self) -> &'static str {
        self.0["description"].as_str().or(self.resolved().0["description"].as_str()).unwrap_or_default()
    }

    /// The default that it states as data.
    pub(super) fn default(self) -> Option<&'static Value> {
        self.0.get("default").or(self.resolved().0.get("default"))
    }

    /// The schema of a table's key.
    pub fn key(self, key: &str) -> Option<Self> {
        self.resolved().0["properties"].get(key).map(Self)
    }

    /// Each way to write it, with what that means.
    pub fn forms(self) -> Vec<(Form, &'static str)> {
        if self.is("Expression") {
            return vec![(Form::Expression, self.help())];
        }
        let (this, schema) = (self.resolved(), self.resolved().0);
        let options = schema["anyOf"].as_array().or(schema["oneOf"].as_array());
        let table = |rules: &'static Value| {
            let allowed = &rules["propertyNames"]["enum"];
            let keys = schema["properties"].as_object().into_iter().flatten();
            let keys = keys.filter(|(key, _)| allowed.is_null() || words(allowed).any(|word| word == *key));
            let keys = keys.map(|(key, schema)| (key.as_str(), Self(schema))).collect();
            Form::Table { keys, required: words(&rules["required"]).collect() }
        };
        let form = match (schema["type"].as_str(), options) {
            (Some("object"), Some(options)) => {
                let help = |rules| words(rules).next().and_then(|key| this.key(key)).map_or("", Self::help);
                return options.iter().map(|rules| (table(rules), help(&rules["required"]))).collect();
            }
            (_, Some(options)) => return options.iter().flat_map(|option| Self(option).forms()).collect(),
            _ if schema["enum"].is_array() => {
                return words(&schema["enum"]).map(|word| (Form::Word(word), "")).collect();
            }
            (Some("object"), _) if schema["properties"].is_object() => table(schema),
            (Some("object"), _) => Form::Named(Self(&schema["additionalProperties"])),
            (Some("array"), _) => {
                let items =
                    schema["items"].as_array().map_or(std::slice::from_ref(&schema["items"]), Vec::as_slice);
                let length =
                    |key: &str, default| schema[key].as_u64().map_or(default, |length| length as usize);
                let lengths = [length("minItems", 0), length("maxItems", usize::MAX)];
                Form::List { items: items.iter().map(Self).collect(), lengths }
            }
            (Some("integer"), _) => {
                let limit = |key: &str, default| schema[key].as_f64().unwrap_or(default);
                Form::Number(Some([limit("minimum", 0.0), limit("maximum", u32::MAX.into())]))
            }
            (Some("number"), _) => Form::Number(None),
            (Some("boolean"), _) => Form::Truth,
            _ => schema["const"].as_str().map_or(Form::Text, Form::Word),
        };
        vec![(form, self.help())]
    }

    /// The form in which a value is written. In an effect that extends another, a table may lack keys.
    pub fn form_of(self, value: &Value) -> Option<Form> {
        let forms = || self.forms().into_iter().map(|(form, _)| form);
        let has_a_key = |form: &Form| match (form, value) {
            (Form::Table { keys, .. }, Value::Object(table)) => {
                table.is_empty() || keys.iter().any(|(key, _)| table.contains_key(*key))
            }
            _ => false,
        };
        forms().find(|form| form.fits(value)).or_else(|| forms().find(has_a_key))
    }
}

impl Form {
    /// Whether a value is written in this form.
    pub fn fits(&self, value: &Value) -> bool {
        match self {
            Self::Number(_) => value.is_number(),
            Self::Truth => value.is_boolean(),
            Self::Text | Self::Expression => value.is_string(),
            Self::Word(word) => value == word,
            Self::List { .. } => value.is_array(),
            Self::Table { required, .. } => {
                value.is_object() && required.iter().all(|key| value.get(key).is_some())
            }
            Self::Named(_) => value.is_object(),
        }
    }

    /// What a menu calls it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Number(_) => "number",
            Self::Truth => "switch",
            Self::Text => "name",
            Self::Expression => "expression",
            Self::Word(word) => word,
            Self::List { .. } => "vector",
            Self::Table { required, .. } if required[..] == ["min", "max"] => "range",
            Self::Table { required, .. } if required[..] == ["color"] => "custom",
            Self::Table { required, .. } => required.first().copied().unwrap_or("table"),
            Self::Named(_) => "table",
        }
    }
}

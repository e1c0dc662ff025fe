//! Native text to the tables of its effects.

use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeString, DeTable, ValueDeserializer};
use typed_arena::Arena;

use super::outline::Outline;
use super::sections::{Document, split};
use super::tree::{Tree, relocated, split_off};
use super::{FORMAT, FORMAT_KEY, NAME_KEY, explain};
use crate::{Context, Diagnostic, File, Location, ReadError, Text, limits};

/// An effect as it is written.
pub(super) struct Definition<'a> {
    pub name: String,
    pub file: File,
    pub extent: Location,
    /// `None` if it is not valid TOML.
    pub written: Option<(Tree<'a>, Arc<Outline>)>,
}

/// The effects of a file. They borrow from the `documents` that this adds.
pub(super) fn read<'a>(
    file: &File,
    documents: &'a Arena<Document>,
    context: &mut Context,
) -> Vec<Definition<'a>> {
    let Some(text) = context.text(file) else { return Vec::new() };
    if text.as_str().len() as u64 > limits::NATIVE_BYTES {
        context.report(ReadError::TooMuch("a native file", limits::NATIVE_BYTES).diagnose(file.name()));
        return Vec::new();
    }
    let document = &*documents.alloc(Document::whole(text.as_str()));
    let mut reader = Reader { file, text: &text, document, context, definitions: Vec::new() };
    if let Ok(table) = DeTable::parse(&document.text) {
        reader.top(table.into_inner());
        return reader.definitions;
    }
    for (name, document) in split(text.as_str()) {
        let document = &*documents.alloc(document);
        reader.document = document;
        match (DeTable::parse(&document.text), name) {
            (Ok(table), Some(_)) => reader.effects(table.into_inner()),
            (Ok(table), None) => {
                if !reader.top(table.into_inner()) {
                    break;
                }
            }
            (Err(error), name) => {
                let at = reader.at(error.span().unwrap_or(0..0));
                reader.context.report(explain::syntax(&error, at));
                let extent = reader.at(0..document.text.len());
                let broken = name.map(|name| Definition { name, file: file.clone(), extent, written: None });
                reader.definitions.extend(broken);
            }
        }
    }
    reader.definitions
}

struct Reader<'r, 'a> {
    file: &'r File,
    text: &'r Text,
    document: &'a Document,
    context: &'r mut Context,
    definitions: Vec<Definition<'a>>,
}

impl<'a> Reader<'_, 'a> {
    fn at(&self, span: Range<usize>) -> Location {
        self.text.at(self.document.in_file(span))
    }

    /// Reads the document that has the version. Returns whether that is one we know.
    fn top(&mut self, mut table: DeTable<'a>) -> bool {
        let start_with = format!("start the file with `{FORMAT_KEY} = {FORMAT}`");
        let Some(version) = table.remove(FORMAT_KEY) else {
            let message = "the file does not say which version of the format it is in";
            self.context.report(Diagnostic::error("format", self.at(0..0), message).with_help(start_with));
            self.effects(table);
            return true;
        };
        let at = self.at(version.span());
        let refusal = match i64::deserialize(ValueDeserializer::from(version)) {
            Ok(FORMAT) => {
                self.effects(table);
                return true;
            }
            Ok(newer) if newer > FORMAT => {
                let message =
                    format!("the file is in format {newer}, and this Brisance reads format {FORMAT}");
                Diagnostic::error("format", at, message).with_help("use a newer version of Brisance")
            }
            _ => Diagnostic::error("format", at, "this is no version of the format").with_help(start_with),
        };
        self.context.report(refusal);
        false
    }

    fn effects(&mut self, table: DeTable<'a>) {
        let mut effects: Vec<_> = table.into_iter().collect();
        effects.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in effects {
            if value.get_ref().is_table() {
                self.effect(&key, value);
            } else {
                let message = format!("`{}` stands outside any effect", key.get_ref());
                let error = Diagnostic::error("unknown-key", self.at(key.span()), message);
                self.context.report(error.with_help("an effect is a table, such as `[NAME.layers.LAYER]`"));
            }
        }
    }

    fn effect(&mut self, key: &Spanned<DeString>, value: Tree<'a>) {
        let mut tree = relocated(value, &|span| self.document.in_file(span));
        let outline = Outline::new(Some(self.document.in_file(key.span())), &tree);
        let named = split_off(&mut tree, |key, value| key == NAME_KEY && value.get_ref().is_str());
        let name = named.get_ref().get(NAME_KEY).and_then(|name| name.get_ref().as_str());
        self.definitions.push(Definition {
            name: name.unwrap_or(key.get_ref()).into(),
            file: self.file.clone(),
            extent: self.text.at(outline.extent.clone()),
            written: Some((tree, Arc::new(outline))),
        });
    }
}

/// A part of the model from its written form in a text. A fault is reported.
pub(super) fn parse<'a, T: Deserialize<'a>>(
    tree: &Tree<'a>,
    text: &Text,
    context: &mut Context,
) -> Option<T> {
    let parsed = T::deserialize(ValueDeserializer::from(tree.clone()));
    let explained =
        parsed.map_err(|error| explain::mismatch(&error, text.at(error.span().unwrap_or(tree.span()))));
    explained.map_err(|error| context.report(error)).ok()
}

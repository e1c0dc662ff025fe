//! Native text to entries.

use std::collections::HashMap;
use std::ops::Range;

use brisance_effect::{Effect, Expression, Layer, nearest_name};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue, Error, ValueDeserializer};

use super::outline::{Outline, string_at, within_string};
use super::sections::{Document, split};
use super::{FORMAT, FORMAT_KEY, NAME_KEY};
use crate::{AssetKind, BUILTIN_MODELS, BUILTIN_PREFIX, BUILTIN_SOUNDS, CHUNK_MODEL};
use crate::{Context, Diagnostic, Entry, File, Location, ReadError, Text, limits};

const KIND: &str = "effect";

pub(super) fn read(file: &File, context: &mut Context) {
    let Some(text) = context.text(file) else { return };
    if text.as_str().len() as u64 > limits::NATIVE_BYTES {
        let error = ReadError::TooMuch("a native file", limits::NATIVE_BYTES);
        return context.report(error.diagnose(file.name()));
    }
    let whole = Document::whole(text.as_str());
    let mut reader = Reader { file, text: &text, document: &whole, context };
    if let Ok(table) = DeTable::parse(&whole.text) {
        reader.top(table.into_inner());
        return;
    }
    for (name, document) in &split(text.as_str()) {
        let mut reader = Reader { document, context: reader.context, ..reader };
        match (DeTable::parse(&document.text), name) {
            (Ok(table), Some(_)) => reader.effects(table.into_inner()),
            (Ok(table), None) => {
                if !reader.top(table.into_inner()) {
                    return;
                }
            }
            (Err(error), _) => {
                let at = reader.at(error.span().unwrap_or(0..0));
                reader.context.report(explain_syntax(&error, at));
                if let Some(name) = name {
                    reader.context.add(Entry::new(name, KIND, reader.at(0..document.text.len()), None));
                }
            }
        }
    }
}

struct Reader<'a> {
    file: &'a File,
    text: &'a Text,
    document: &'a Document,
    context: &'a mut Context,
}

impl Reader<'_> {
    fn at(&self, span: Range<usize>) -> Location {
        self.text.at(self.document.in_file(span))
    }

    /// Reads the document that has the version. Returns whether that is one we know.
    fn top(&mut self, mut table: DeTable) -> bool {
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

    fn effects(&mut self, table: DeTable) {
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

    fn effect(&mut self, key: &Spanned<DeString>, mut value: Spanned<DeValue>) {
        let outline = Outline::new(Some(key.span()), &value, self.document);
        let mut name = key.get_ref().to_string();
        if let DeValue::Table(table) = value.get_mut()
            && let Some(given) = table.get(NAME_KEY).and_then(|name| name.get_ref().as_str())
        {
            name = given.into();
            table.remove(NAME_KEY);
        }
        let mut effect = self.parse::<Effect>(&value);
        if let Some(effect) = &mut effect {
            effect.tick = self.context.tick().unwrap_or(effect.tick);
        } else {
            // Serde stops at the first fault, but each layer may have one.
            let layers = value.get_ref().get("layers").and_then(|layers| layers.get_ref().as_table());
            layers.into_iter().flatten().for_each(|(_, layer)| _ = self.parse::<Layer>(layer));
        }
        let effect = effect.and_then(|effect| self.with_assets(effect, &outline));
        let (text, definition) = (self.text.clone(), self.text.at(outline.extent.clone()));
        let entry = Entry::new(&name, KIND, definition, effect);
        self.context.add(entry.with_locator(move |problem| Some(outline.locate(problem, &text))));
    }

    fn parse<'de, T: Deserialize<'de>>(&mut self, value: &Spanned<DeValue<'de>>) -> Option<T> {
        let parsed = T::deserialize(ValueDeserializer::from(value.clone()));
        parsed
            .map_err(|error| {
                self.context.report(explain(&error, self.at(error.span().unwrap_or(value.span()))))
            })
            .ok()
    }

    /// Replaces each asset's path with its name, unless the effect names an unknown built-in one.
    fn with_assets(&mut self, mut effect: Effect, outline: &Outline) -> Option<Effect> {
        let mut is_sound = true;
        for kind in AssetKind::ALL {
            let (mut strings, mut names) = (Vec::new(), HashMap::new());
            kind.visit(&mut effect, |written| _ = names.insert(written.clone(), written.clone()));
            let keys = match kind {
                AssetKind::Texture => &["texture", "images"][..],
                AssetKind::Model => &["model"],
                AssetKind::Sound => &["file"],
            };
            outline.strings_under(keys, false, &mut strings);
            for at in strings.into_iter().map(|span| self.text.at(span)) {
                if let Some(written) = string_at(&at).filter(|written| names.contains_key(written)) {
                    let name = self.asset(kind, &written, &at);
                    is_sound &= name.is_some();
                    names.extend(name.map(|name| (written, name)));
                }
            }
            kind.visit(&mut effect, |written| *written = names[written].clone());
        }
        is_sound.then_some(effect)
    }

    fn asset(&mut self, kind: AssetKind, written: &str, at: &Location) -> Option<String> {
        let context = &mut *self.context;
        if written.starts_with(BUILTIN_PREFIX) {
            let exists = match kind {
                AssetKind::Texture => {
                    context.check_builtin("texture", &context.builtin_textures(), written, at)
                }
                AssetKind::Model => context.check_builtin("model", &BUILTIN_MODELS, written, at),
                AssetKind::Sound => context.check_builtin("sound", &BUILTIN_SOUNDS, written, at),
            };
            return exists.then(|| written.into());
        }
        let files = context.files();
        let found = files.beside(written, self.file).or_else(|| files.by_path(written, self.file));
        Some(match kind {
            AssetKind::Texture => context.texture(found, written, at),
            AssetKind::Model => context.model(found, written, CHUNK_MODEL, at),
            AssetKind::Sound => context.sound(found, written, at),
        })
    }
}

/// The parser's complaint, with the cause if that is a character which came with pasted text.
fn explain_syntax(error: &Error, at: Location) -> Diagnostic {
    let lookalike = at.as_str().chars().find_map(|c| match c {
        '“' | '”' | '‘' | '’' => Some((c, "a straight quote")),
        '−' | '–' => Some((c, "`-`")),
        _ => (c.is_whitespace() && !c.is_ascii()).then_some((c, "an ordinary space")),
    });
    let help =
        lookalike.map(|(c, plain)| format!("replace the character U+{:04X} with {plain}", u32::from(c)));
    Diagnostic { help, ..Diagnostic::error("syntax", at, error.message()) }
}

/// Serde's complaint in the user's terms.
fn explain(error: &Error, at: Location) -> Diagnostic {
    let message = error.message();
    for (prefix, code, noun) in
        [("unknown field `", "unknown-key", "key"), ("unknown variant `", "unknown-value", "name")]
    {
        if let Some((written, expected)) =
            message.strip_prefix(prefix).and_then(|rest| rest.rsplit_once("`, expected "))
        {
            let help = match nearest_name(written, expected.split('`').skip(1).step_by(2)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("expected {expected}"),
            };
            return Diagnostic::error(code, at, format!("unknown {noun} `{written}`")).with_help(help);
        }
    }
    if let Some(fault) = expression_fault(message, &at) {
        return Diagnostic::error("expression", fault, message);
    }
    const PLAIN_WORDS: [(&str, &str); 12] = [
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("missing field", "missing key"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected u16", "expected a whole number from 0 to 65535"),
        ("wanted exactly 1 element, more than 1 element", "expected one key; give each a table of its own"),
        ("a sequence", "an array"),
        ("found sequence", "found an array"),
        ("a map", "a table"),
        ("found map", "found a table"),
    ];
    let message = message
        .split_once("expected struct")
        .map_or(message.into(), |(found, _)| format!("{found}expected a table"));
    let message = PLAIN_WORDS.iter().fold(message, |text, (rust, plain)| text.replace(rust, plain));
    Diagnostic::error("invalid-value", at, message)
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

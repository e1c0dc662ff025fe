//! A block's attributes, read as typed values by Ogre's rules.

use brisance_effect::nearest_name;

use super::number::{real_prefix, six_digits, whole_prefix};
use super::script::{Attribute, Word, is_part_class, joined};
use super::{Version, limits};
use crate::{Diagnostic, Location};

/// The attributes of an emitter, an affector or a renderer.
///
/// Each method reads the last attribute of a name, and gives `None` if there is none. A malformed value
/// reads as it does in Ogre, and gets a warning. So does each attribute that is never asked for, with the
/// nearest name that was. Numbers are always finite.
#[derive(Clone)]
pub struct Attributes {
    /// What they belong to, such as "a `Box` emitter".
    owner: String,
    written: Vec<Attribute>,
    asked: Vec<String>,
    style: Style,
    warnings: Vec<Diagnostic>,
}

/// How a system's values are read.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub version: Version,
    /// Whether words in the wrong letter case are taken for the right ones.
    pub mending: bool,
}

impl Style {
    pub fn accepts(self, written: &str, name: &str) -> bool {
        written == name || (self.mending && written.eq_ignore_ascii_case(name))
    }
}

impl Attributes {
    pub(super) fn new(owner: String, written: Vec<Attribute>, style: Style) -> Self {
        Self { owner, written, asked: Vec::new(), style, warnings: Vec::new() }
    }

    /// A number.
    pub fn real(&mut self, name: &str) -> Option<f32> {
        self.last(&[name]).map(|attribute| self.real_of(&attribute))
    }

    /// A whole number that is not negative.
    pub fn whole(&mut self, name: &str) -> Option<u32> {
        let attribute = self.last(&[name])?;
        let text = joined(&attribute.values);
        let (value, rest) = whole_prefix(text.trim_start()).unwrap_or((0, &text));
        if !rest.is_empty() || (text.starts_with('0') && !text.contains(['x', 'X']) && value > 7) {
            self.misread(&attribute, &value.to_string(), "write a plain whole number");
        }
        Some(value)
    }

    /// A yes or no.
    pub fn flag(&mut self, name: &str) -> Option<bool> {
        const YES: [&str; 4] = ["true", "yes", "on", "1"];
        const NO: [&str; 4] = ["false", "no", "off", "0"];
        let attribute = self.last(&[name])?;
        let text = joined(&attribute.values).to_lowercase();
        let value = YES.iter().any(|yes| text.starts_with(yes));
        if !YES.iter().chain(&NO).any(|word| *word == text) {
            self.misread(&attribute, &value.to_string(), "write `true` or `false`");
        }
        Some(value)
    }

    /// Exactly `N` numbers.
    pub fn vector<const N: usize>(&mut self, name: &str) -> Option<[f32; N]> {
        self.last(&[name]).map(|attribute| self.numbers(&attribute, [0.0; N], N))
    }

    /// Red, green, blue, and an alpha that is 1 unless it is written.
    pub fn color(&mut self, name: &str) -> Option<[f32; 4]> {
        self.last(&[name]).map(|attribute| self.color_of(&attribute))
    }

    /// All the words, with a space between each two. Never put these into an expression.
    pub fn text(&mut self, name: &str) -> Option<String> {
        self.word(name).map(|word| word.text.to_string())
    }

    /// What goes with the word that is written. Any other word is ignored, with a warning.
    pub fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let Word { text, at } = self.word(name)?;
        let chosen = choices.iter().find(|(word, _)| self.style.accepts(&text, word));
        if chosen.is_none() {
            let words = || choices.iter().map(|(word, _)| *word);
            let message = format!("`{text}` is no `{name}`, and is ignored");
            let help = format!("write one of `{}`", words().collect::<Vec<_>>().join("`, `"));
            let warning = Diagnostic::warning("bad-value", at, message).with_help(help);
            self.warnings.push(warning.suggesting(&text, words()));
        }
        chosen.map(|(_, value)| *value)
    }

    /// Warns at the value of the last attribute with one of these names, if there is one.
    pub fn warn(&mut self, names: &[&str], code: &'static str, message: impl Into<String>, help: &str) {
        if let Some(at) = self.location(names) {
            self.warnings.push(Diagnostic::warning(code, at, message).with_help(help));
        }
    }

    pub(super) fn location(&self, names: &[&str]) -> Option<Location> {
        self.position(names).map(|index| self.written[index].value_at.clone())
    }

    /// Where the last attribute with one of these names stands among the others.
    pub(super) fn position(&self, names: &[&str]) -> Option<usize> {
        self.written.iter().rposition(|attribute| {
            attribute.has_value() && names.iter().any(|name| self.style.accepts(&attribute.name.text, name))
        })
    }

    pub(super) fn last(&mut self, names: &[&str]) -> Option<Attribute> {
        self.asked.extend(names.iter().map(|name| (*name).to_owned()));
        self.position(names).map(|index| self.written[index].clone())
    }

    pub(super) fn word(&mut self, name: &str) -> Option<Word> {
        let attribute = self.last(&[name])?;
        Some(Word { text: joined(&attribute.values).into(), at: attribute.value_at })
    }

    /// Takes out the attributes with these names that stand before `position`.
    pub(super) fn remove_before(&mut self, position: usize, names: &[&str]) -> Vec<Attribute> {
        let style = self.style;
        let named = |old: &mut Attribute| names.iter().any(|name| style.accepts(&old.name.text, name));
        self.written.extract_if(..position, named).collect()
    }

    pub(super) fn real_of(&mut self, attribute: &Attribute) -> f32 {
        let text = joined(&attribute.values);
        let (written, rest) = real_prefix(text.trim_start()).unwrap_or((0.0, &text));
        let value = bounded(written);
        if written.abs() > limits::NUMBER {
            self.misread(attribute, &value.to_string(), &beyond_the_limit());
        } else if !rest.is_empty() {
            self.misread(attribute, &value.to_string(), "write one number");
        }
        value
    }

    pub(super) fn color_of(&mut self, attribute: &Attribute) -> [f32; 4] {
        self.numbers(attribute, [0.0, 0.0, 0.0, 1.0], 3)
    }

    /// From `fewest` to `N` numbers. What is missing or malformed comes from `fallback`.
    fn numbers<const N: usize>(
        &mut self,
        attribute: &Attribute,
        fallback: [f32; N],
        fewest: usize,
    ) -> [f32; N] {
        let text = joined(&attribute.values);
        let read: Vec<_> = text.split_whitespace().take(N + 1).map(real_prefix).collect();
        let counted = (fewest..=N).contains(&read.len());
        let mut values = fallback;
        if counted && (self.style.version == Version::Classic || read.iter().all(Option::is_some)) {
            for (value, number) in values.iter_mut().zip(&read) {
                *value = number.map_or(*value, |(number, _)| bounded(number));
            }
        }
        let clean =
            |read: &Option<(f32, &str)>| matches!(read, Some((x, "" | ",")) if x.abs() <= limits::NUMBER);
        if !counted || !read.iter().all(clean) {
            let count = if fewest == N { N.to_string() } else { format!("{fewest} or {N}") };
            let help = match read.iter().flatten().any(|(number, _)| number.abs() > limits::NUMBER) {
                true => beyond_the_limit(),
                false => format!("write {count} numbers with spaces between them"),
            };
            self.misread(attribute, &values.map(|value| value.to_string()).join(" "), &help);
        }
        values
    }

    fn misread(&mut self, attribute: &Attribute, value: &str, help: &str) {
        let text = joined(&attribute.values);
        let help = if text.contains("//") { "a comment needs a space before its `//`" } else { help };
        // A variable that came to nothing has a warning already.
        if !text.is_empty() {
            let message = format!("`{} {text}` reads as `{value}`", attribute.name.text);
            let warning = Diagnostic::warning("bad-value", attribute.value_at.clone(), message);
            self.warnings.push(warning.with_help(help));
        }
    }

    /// The warnings so far, and one for each attribute that was not read.
    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        for Attribute { name: word @ Word { text, at }, value_at, .. } in &self.written {
            let warning = |code, message: String| Diagnostic::warning(code, at.clone(), message);
            let asked = || self.asked.iter().map(String::as_str);
            self.warnings.push(match asked().find(|name| self.style.accepts(text, name)) {
                Some(_) if value_at == at => {
                    warning("no-value", format!("`{text}` has no value, and is skipped"))
                }
                Some(name) if name == &**text => continue,
                Some(name) => super::mend::case_warning(word, name),
                None if is_part_class(word) => {
                    warning("missing-block", format!("this `{text}` has no block, and is skipped"))
                        .with_help("put `{` and `}` after it, even if there is nothing between them")
                }
                None => {
                    let message = format!("{} has no attribute `{text}`; the line is skipped", self.owner);
                    let glued =
                        asked().filter(|name| text.strip_prefix(name).and_then(real_prefix).is_some());
                    let help = match (text.chars().next(), glued.max_by_key(|name| name.len())) {
                        (Some('#' | ';'), _) => Some("comments start with `//`".to_owned()),
                        (_, Some(name)) if value_at == at => Some(format!("put a space after `{name}`")),
                        _ => nearest_name(text, asked()).map(|name| format!("did you mean `{name}`?")),
                    };
                    Diagnostic { help, ..warning("unknown-attribute", message) }
                }
            });
        }
        self.warnings
    }
}

fn beyond_the_limit() -> String {
    format!("the size of a number has a limit of {:e}", limits::NUMBER)
}

fn bounded(number: f32) -> f32 {
    six_digits(number.clamp(-limits::NUMBER, limits::NUMBER))
}

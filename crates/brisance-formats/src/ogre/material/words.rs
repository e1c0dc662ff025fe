//! The values of a material's attribute, taken one by one.

use crate::ogre::limits;
use crate::ogre::number::real_prefix;
use crate::ogre::script::{Attribute, Word, joined};
use crate::{Context, Diagnostic};

/// Why an attribute was skipped.
pub enum Skipped {
    /// Its name is not among those read.
    Unknown,
    /// It changes the picture in a way that cannot be reproduced.
    Unsupported,
    /// Its value is malformed; this says what was expected.
    Malformed(String),
}

pub struct Words<'a>(&'a [Word]);

impl<'a> Words<'a> {
    pub fn remaining(&self) -> &'a [Word] {
        self.0
    }

    pub fn word(&mut self) -> Result<&'a Word, Skipped> {
        self.0.split_off_first().ok_or_else(|| Skipped::Malformed("a value is missing".into()))
    }

    pub fn real(&mut self) -> Result<f32, Skipped> {
        let word = self.word()?;
        let number = real_prefix(&word.text).map(|(number, _)| number.clamp(-limits::NUMBER, limits::NUMBER));
        number.ok_or_else(|| Skipped::Malformed(format!("`{}` is no number", word.text)))
    }

    pub fn reals<const N: usize>(&mut self) -> Result<[f32; N], Skipped> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.real()?;
        }
        Ok(numbers)
    }

    /// Three numbers, and a fourth if there is one.
    pub fn color(&mut self) -> Result<[f32; 4], Skipped> {
        let [red, green, blue] = self.reals()?;
        Ok([red, green, blue, if self.0.is_empty() { 1.0 } else { self.real()? }])
    }

    pub fn flag(&mut self) -> Result<bool, Skipped> {
        self.choice(&[
            ("on", true),
            ("off", false),
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
        ])
    }

    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, Skipped> {
        let word = self.word()?;
        choices.iter().find(|(name, _)| word.is(name)).map(|(_, value)| *value).ok_or_else(|| {
            let names = || choices.iter().map(|(name, _)| *name);
            Skipped::Malformed(match brisance_effect::nearest_name(&word.text, names()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("write one of `{}`", names().collect::<Vec<_>>().join("`, `")),
            })
        })
    }
}

/// Applies attributes in order, and warns of those that `apply` skips. `known` has every name that Ogre
/// takes in such a block; the ones that `apply` does not know change nothing that is drawn.
pub fn apply_all<'a>(
    attributes: &'a [Attribute],
    known: &str,
    context: &mut Context,
    mut apply: impl FnMut(&str, &mut Words<'a>) -> Result<(), Skipped>,
) {
    for Attribute { name: Word { text: name, at }, values, value_at } in attributes {
        context.report(match apply(name, &mut Words(values)) {
            Ok(()) => continue,
            Err(Skipped::Unknown) if known.split_whitespace().any(|known| known == &**name) => continue,
            Err(Skipped::Unknown) => {
                let message = format!("there is no attribute `{name}` here; the line is skipped");
                Diagnostic::warning("unknown-attribute", at.clone(), message)
                    .suggesting(name, known.split_whitespace())
            }
            Err(Skipped::Unsupported) => Diagnostic::warning(
                "unsupported",
                at.clone(),
                format!("`{name}` is not supported, and is skipped"),
            ),
            Err(Skipped::Malformed(help)) => {
                let message = format!("`{name} {}` is malformed, and is skipped", joined(values));
                Diagnostic::warning("bad-value", value_at.clone(), message).with_help(help)
            }
        });
    }
}

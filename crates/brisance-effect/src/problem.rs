//! What is wrong with an effect, and where in the model.

use std::fmt;
use std::ops::Range;

/// The keys and array indices that lead from an effect to one of its fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(pub Vec<String>);

impl FieldPath {
    /// The path of a field or array element inside this one.
    pub fn join(&self, key: impl ToString) -> Self {
        let mut path = self.clone();
        path.0.push(key.to_string());
        path
    }

    /// The path of a layer.
    pub fn layer(name: &str) -> Self {
        Self::default().join("layers").join(name)
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join("."))
    }
}

/// A fault that keeps an effect from playing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{path}: {message}")]
pub struct Problem {
    /// The field at fault.
    pub path: FieldPath,
    /// The bytes at fault, where the field is an expression.
    pub span: Option<Range<usize>>,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

impl Problem {
    /// A problem with a whole field.
    pub fn new(path: FieldPath, message: impl Into<String>) -> Self {
        Self { path, span: None, message: message.into(), help: None }
    }

    /// Adds advice.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the known name that `written` probably meant, if there is one.
    pub fn suggesting<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest_name(written, known) {
            Some(name) => self.with_help(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

/// The known name that is a few typing slips away from `written`, ignoring letter case.
pub fn nearest_name<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 200;
    if written.len() > LONGEST_NAME {
        return None;
    }
    let (written, own_letters) = (written.to_lowercase(), letters(written));
    let most = (written.chars().count() / 3).clamp(1, 4);
    // A slip adds at most one letter and removes at most one, which rules most names out cheaply.
    let is_possible = |name: &&str| {
        let lacks_few = |a: u64, b: u64| (a & !b).count_ones() as usize <= most;
        name.len().abs_diff(written.len()) <= most && {
            let other = letters(name);
            lacks_few(own_letters, other) && lacks_few(other, own_letters)
        }
    };
    let near = known
        .into_iter()
        .filter(is_possible)
        .filter_map(|name| Some((slips(&written, &name.to_lowercase())?, name)));
    near.filter(|&(slips, _)| slips <= most).min_by_key(|&(slips, _)| slips).map(|(_, name)| name)
}

/// A bit for each ASCII character of a name, in lower case. Some share a bit.
fn letters(name: &str) -> u64 {
    name.bytes().filter(u8::is_ascii).fold(0, |bits, byte| bits | 1 << (byte.to_ascii_uppercase() % 64))
}

/// The slips between two names, unless they lie so far apart that counting them would take long.
fn slips(a: &str, b: &str) -> Option<usize> {
    const LONGEST_DIFFERENCE: usize = 32;
    let shared = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
    let start = a.chars().zip(b.chars()).map_while(shared).sum();
    let (a, b) = (&a[start..], &b[start..]);
    let end: usize = a.chars().rev().zip(b.chars().rev()).map_while(shared).sum();
    let (a, b) = (&a[..a.len() - end], &b[..b.len() - end]);
    (a.len() <= LONGEST_DIFFERENCE).then(|| strsim::osa_distance(a, b))
}

//! What is wrong with the input, and where.

use std::collections::{HashMap, HashSet};
use std::fmt;

use brisance_effect::nearest_name;

use crate::{Location, limits};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The effect plays, though perhaps not as its author meant.
    Warning,
    /// Something could not be loaded.
    Error,
}

impl Severity {
    /// `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One fault in the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A stable name for the kind of fault, such as `missing-texture`.
    pub code: &'static str,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is.
    pub location: Location,
    /// Other places in the same file with the very same fault.
    pub repeats: Vec<Location>,
}

impl Diagnostic {
    /// An error. The message starts in lower case, has no full stop, and puts the user's words in backticks.
    pub fn error(code: &'static str, location: Location, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, code, message, help: None, location, repeats: Vec::new() }
    }

    /// A warning, worded like an [error](Self::error).
    pub fn warning(code: &'static str, location: Location, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, location, message) }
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

    /// Whether this is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Every place with this fault.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        std::iter::once(&self.location).chain(&self.repeats)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}: {}", self.location, self.severity.name(), self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

/// Collects diagnostics: one reported twice is kept once, and repeats within a file are grouped.
#[derive(Debug, Default)]
pub struct Diagnostics {
    groups: Vec<Diagnostic>,
    group_of: HashMap<(String, Severity, &'static str, String, Option<String>), usize>,
    places: HashSet<(usize, usize)>,
    counts: HashMap<(String, Severity), usize>,
    /// The places that have been kept, for each severity.
    totals: [usize; 2],
}

impl Diagnostics {
    /// Adds a diagnostic, unless that would exceed [`limits::DIAGNOSTICS`] or [`limits::TOTAL_DIAGNOSTICS`].
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        let Diagnostic { severity, code, .. } = diagnostic;
        if self.totals[severity as usize] >= limits::TOTAL_DIAGNOSTICS {
            if std::mem::replace(&mut self.totals[severity as usize], usize::MAX) != usize::MAX {
                self.leave_out(diagnostic, limits::TOTAL_DIAGNOSTICS, "in all");
            }
            return;
        }
        diagnostic.help.iter_mut().chain([&mut diagnostic.message]).for_each(shorten);
        let (file, repeats) =
            (diagnostic.location.file().to_owned(), std::mem::take(&mut diagnostic.repeats));
        let key = (file, severity, code, diagnostic.message.clone(), diagnostic.help.clone());
        let places = std::iter::once(diagnostic.location.clone()).chain(repeats);
        let (group, known) =
            (self.group_of.get(&key).copied().unwrap_or(self.groups.len()), self.places.len());
        if group == self.groups.len() {
            let count = self.counts.entry((key.0.clone(), severity)).or_default();
            *count += 1;
            if *count > limits::DIAGNOSTICS {
                if *count == limits::DIAGNOSTICS + 1 {
                    self.leave_out(diagnostic, limits::DIAGNOSTICS, "a file");
                }
                return;
            }
            self.places.insert((group, diagnostic.location.span().start));
            self.group_of.insert(key, group);
            self.groups.push(diagnostic);
        }
        let repeats = &mut self.groups[group].repeats;
        for place in places {
            if repeats.len() < limits::DIAGNOSTICS && self.places.insert((group, place.span().start)) {
                repeats.push(place);
            }
        }
        self.totals[severity as usize] += self.places.len() - known;
    }

    /// Notes the first diagnostic that is past a limit.
    fn leave_out(&mut self, first: Diagnostic, limit: usize, whose: &str) {
        let message = format!("{}s past the limit of {limit} {whose} are left out", first.severity.name());
        self.groups.push(Diagnostic { code: "limit", message, help: None, repeats: Vec::new(), ..first });
    }

    /// The diagnostics, by file and then by position.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        for group in &mut self.groups {
            group.repeats.push(group.location.clone());
            group.repeats.sort_by_key(|place| place.span().start);
            group.location = group.repeats.remove(0);
        }
        self.groups.sort_by(|Diagnostic { location: a, .. }, Diagnostic { location: b, .. }| {
            (a.file(), a.span().start).cmp(&(b.file(), b.span().start))
        });
        self.groups
    }
}

/// Messages quote their authors, who may have written megabytes.
fn shorten(text: &mut String) {
    if text.len() > limits::MESSAGE_BYTES {
        let kept = (limits::MESSAGE_BYTES - "...".len()) / 2;
        *text =
            [&text[..text.floor_char_boundary(kept)], &text[text.ceil_char_boundary(text.len() - kept)..]]
                .join("...");
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

//! Diagnostics and other messages, on standard error.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use brisance::{Diagnostic, Location};

use crate::failure::{Failure, Outcome};
use crate::terminal::{brief, harmless, say};

/// The bytes of a line that an excerpt shows before, within and after a place.
const REACH: usize = 200;

/// Prints diagnostics with excerpts. The result is a failure if any is an error.
pub fn diagnostics(diagnostics: &[Diagnostic]) -> Outcome {
    diagnostics.iter().for_each(|diagnostic| say(&(render(describe(diagnostic)) + "\n")));
    verdict(diagnostics)
}

/// A failure if any diagnostic is an error.
pub fn verdict(diagnostics: &[Diagnostic]) -> Outcome {
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Input) } else { Ok(()) }
}

/// Prints an error that has no place in a file.
pub fn error(message: &str, help: &[String]) {
    say(&render(Group::with_title(Level::ERROR.primary_title(brief(message)))));
    help.iter().for_each(|line| say(&harmless(line)));
}

/// Prints a remark.
pub fn note(message: &str) {
    say(&render(Group::with_title(Level::NOTE.primary_title(brief(message)))));
}

/// Where else a diagnostic applies, if anywhere.
pub fn repeats(diagnostic: &Diagnostic) -> Option<String> {
    const LISTED: usize = 8;
    let mut lines: Vec<_> = diagnostic.repeats.iter().map(|at| at.line().to_string()).collect();
    lines.dedup();
    Some(match lines.len() {
        0 => return None,
        1 => format!("also on line {}", lines[0]),
        2..=LISTED => format!("also on lines {}", lines.join(", ")),
        count => format!("also on lines {} and {} more", lines[..LISTED].join(", "), count - LISTED),
    })
}

fn render(group: Group) -> String {
    Renderer::styled().render(&[group])
}

fn describe(diagnostic: &Diagnostic) -> Group<'static> {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(brief(&diagnostic.message)).id(diagnostic.code));
    let (at, file) = (&diagnostic.location, brief(diagnostic.location.file()));
    if !at.text().as_str().is_empty() {
        let (line, marked) = excerpt(at);
        let snippet =
            Snippet::source(line).line_start(at.line()).annotation(AnnotationKind::Primary.span(marked));
        group = if at.span().start - at.text().line_span(at.line()).start <= REACH {
            group.element(snippet.path(file))
        } else {
            // The snippet lacks the start of its line, so it cannot tell the column.
            group.element(Origin::path(file).line(at.line()).char_column(at.column())).element(snippet)
        };
    } else if !diagnostic.message.contains(at.file()) {
        group = group.element(Origin::path(file));
    }
    let repeats = repeats(diagnostic).map(|repeats| Level::NOTE.message(repeats));
    group.elements(repeats).elements(diagnostic.help.iter().map(|help| Level::HELP.message(brief(help))))
}

/// A place's first line, harmless and cut to a readable length, and the bytes to underline in that.
fn excerpt(at: &Location) -> (String, Range<usize>) {
    let (text, line) = (at.text().as_str(), at.text().line_span(at.line()));
    let ahead = |from: usize, to: usize| text.ceil_char_boundary(to.min(from + REACH).min(line.end));
    let start = at.span().start.min(line.end);
    let end = ahead(start, at.span().end);
    let first = text.floor_char_boundary(start.saturating_sub(REACH).max(line.start));
    let [before, marked, after] =
        [first..start, start..end, end..ahead(end, line.end)].map(|part| harmless(&text[part]));
    // The space gives an empty line something to point at.
    let after = if marked.is_empty() && after.is_empty() { " ".into() } else { after };
    (format!("{before}{marked}{after}"), before.len()..before.len() + marked.len())
}

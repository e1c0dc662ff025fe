//! The options that choose effects from a set.

use std::collections::HashSet;
use std::path::PathBuf;

use brisance::{Entry, Error, Library};

use crate::failure::{Failure, Outcome};
use crate::report;
use crate::terminal::{brief, counted};

#[derive(clap::Args)]
pub struct Pick {
    /// An effect of the set, by NAME or FILE:NAME; may be repeated
    #[arg(short, long = "effect", value_name = "NAME")]
    effects: Vec<String>,

    /// Every effect of the set
    #[arg(long, conflicts_with = "effects")]
    all: bool,
}

/// The chosen effects, whose diagnostics have been printed.
pub struct Picked<'a> {
    /// All of them, with or without errors.
    pub entries: Vec<&'a Entry>,
    /// Those that can be played: at least one.
    pub playable: Vec<&'a Entry>,
    /// What the command returns once its work is done: a failure if they had errors.
    pub verdict: Outcome,
}

impl Picked<'_> {
    /// Fails if they had errors and there is a file that pictures of the rest would replace.
    pub fn may_replace(&self, existing: Option<PathBuf>) -> Outcome {
        match existing {
            Some(path) if self.verdict.is_err() => Err(Failure::Failed(format!(
                "nothing was written: the input has errors and `{}` exists; to draw the rest, pick it with `-e` or use a new name",
                path.display()
            ))),
            _ => Ok(()),
        }
    }
}

impl Pick {
    /// The effects to play together. One must be named unless the set has only one.
    pub fn together<'a>(&self, library: &'a Library) -> Outcome<Picked<'a>> {
        if self.effects.is_empty() && !self.all && library.entries().len() > 1 {
            let message = format!(
                "the set has {}; pick one with `-e NAME`",
                counted(library.entries().len(), "effect")
            );
            return Err(Failure::Usage(message, choices(&names(library), None)));
        }
        self.each(library)
    }

    /// The named effects, or else all.
    pub fn each<'a>(&self, library: &'a Library) -> Outcome<Picked<'a>> {
        let (entries, diagnostics) = if self.effects.is_empty() || library.entries().is_empty() {
            (library.entries().iter().collect(), crate::commands::check::all(library))
        } else {
            let mut entries =
                self.effects.iter().map(|name| find(library, name)).collect::<Outcome<Vec<_>>>()?;
            let mut seen = HashSet::new();
            entries.retain(|entry| seen.insert(&entry.name));
            let diagnostics = library.diagnostics_of(entries.iter().copied());
            (entries, diagnostics)
        };
        let verdict = report::diagnostics(&diagnostics);
        let (playable, dropped): (Vec<&Entry>, Vec<&Entry>) =
            entries.iter().copied().partition(|entry| library.is_playable(entry));
        for entry in dropped {
            report::note(&format!("`{}` is dropped because of its errors", entry.name));
        }
        if playable.is_empty() {
            verdict?;
            return Err(Failure::Failed("there is no effect to play".into()));
        }
        Ok(Picked { entries, playable, verdict })
    }
}

fn names(library: &Library) -> Vec<&str> {
    library.entries().iter().map(|entry| entry.name.as_str()).collect()
}

fn find<'a>(library: &'a Library, name: &str) -> Outcome<&'a Entry> {
    library.entry(name).map_err(|error| match &error {
        Error::Ambiguous { candidates, .. } => {
            let candidates: Vec<_> = candidates.iter().map(String::as_str).collect();
            Failure::Usage(format!("`{name}` is defined more than once"), choices(&candidates, Some(name)))
        }
        Error::Unknown { suggestion: Some(_), .. } => Failure::usage(error.to_string()),
        _ => {
            // The effect may be in a part of the input that could not be read.
            let errors: Vec<_> =
                library.reader_diagnostics().iter().filter(|found| found.is_error()).cloned().collect();
            _ = report::diagnostics(&errors);
            Failure::Usage(error.to_string(), choices(&names(library), Some(name)))
        }
    })
}

/// The names to choose from, and this very command with the first of them in place of a `wrong` one.
fn choices(names: &[&str], wrong: Option<&str>) -> Vec<String> {
    const LISTED: usize = 200;
    let mut lines: Vec<_> = names.iter().take(LISTED).map(|name| format!("  {}", brief(name))).collect();
    if names.len() > LISTED {
        lines.push(format!("  and {} more, which `brisance list` shows", names.len() - LISTED));
    }
    let mut words = vec!["brisance".to_owned()];
    let mut arguments =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).peekable();
    while let Some(word) = arguments.next() {
        let picks_wrong = |wrong: &str| match word.strip_prefix("--effect").or(word.strip_prefix("-e")) {
            Some("") => arguments.next_if(|name| name == wrong).is_some(),
            Some(name) => name.strip_prefix('=').unwrap_or(name) == wrong,
            None => false,
        };
        if !wrong.is_some_and(picks_wrong) {
            words.push(word);
        }
    }
    let example = names.iter().find(|name| !name.starts_with('-') && brief(name) == **name);
    let command =
        example.and_then(|name| shlex::try_join(words.iter().map(String::as_str).chain(["-e", name])).ok());
    lines.extend(command.map(|command| format!("for example: {command}")));
    lines
}

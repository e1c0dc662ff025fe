//! `brisance check`

use std::sync::Mutex;
use std::thread;

use brisance::{Diagnostic, Library, Location};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::play::cores;
use crate::report;
use crate::sources::Sources;
use crate::terminal::{counted, print, print_json, progress};

/// Each thread that compiles needs memory of its own, and as deep a stack as the main one.
const MOST_THREADS: usize = 8;
const STACK_BYTES: usize = 8 << 20;

const EXAMPLES: &str = "\
Examples:
  brisance check media/particles/fire.particle
  brisance check assets/effects --strict --json";

/// Say what is wrong with some sources, and where
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Print [{severity, code, message, help, file, line, column}]
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    sources: Sources,
}

impl Check {
    pub fn run(self) -> Outcome {
        let library = self.sources.load();
        let mut diagnostics = all(&library);
        if library.entries().is_empty() && diagnostics.is_empty() {
            diagnostics.extend(self.sources.names().map(|name| {
                Diagnostic::warning(
                    "no-effects",
                    Location::of_file(&name),
                    format!("`{name}` has no effects"),
                )
            }));
        }
        if self.json {
            print_json(&diagnostics.iter().map(as_json).collect())?;
        } else {
            _ = report::diagnostics(&diagnostics);
            let errors = diagnostics.iter().filter(|found| found.is_error()).count();
            let (errors, warnings) =
                (counted(errors, "error"), counted(diagnostics.len() - errors, "warning"));
            print(&format!(
                "checked {}: {errors}, {warnings}\n",
                counted(library.entries().len(), "effect")
            ))?;
        }
        if self.strict && !diagnostics.is_empty() {
            Err(Failure::Input)
        } else {
            report::verdict(&diagnostics)
        }
    }
}

/// Every diagnostic of a library, found behind a progress bar.
pub fn all(library: &Library) -> Vec<Diagnostic> {
    let bar = progress("checking", library.entries().len() as u64);
    // A file's effects are checked in order, since its limits are used up by the first of them.
    let files = Mutex::new(library.entries().chunk_by(|a, b| a.definition.file() == b.definition.file()));
    let check = || {
        while let Some(entries) = files.lock().ok().and_then(|mut files| files.next()) {
            entries.iter().for_each(|entry| _ = library.is_playable(entry));
            bar.inc(entries.len() as u64);
        }
    };
    thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        for _ in 1..cores().min(MOST_THREADS) {
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, check);
        }
        check();
    });
    library.diagnostics()
}

fn as_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let Diagnostic { severity, code, message, help, location, .. } = diagnostic;
    json!({
        "severity": severity.name(),
        "code": code,
        "message": report::repeats(diagnostic).map_or(message.clone(), |repeats| format!("{message} ({repeats})")),
        "help": help,
        "file": location.file(),
        "line": location.line(),
        "column": location.column(),
    })
}

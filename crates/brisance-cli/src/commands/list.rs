//! `brisance list`

use brisance::formats::native::Native;
use brisance::formats::{Diagnostics, Dialect};
use brisance::{Builtin, Diagnostic, Entry, Library};
use serde_json::json;

use crate::failure::Outcome;
use crate::report;
use crate::sources::Sources;
use crate::terminal::{counted, print, print_json, table};

const EXAMPLES: &str = "\
Examples:
  brisance list
  brisance list media/ extra.zip --json";

/// List the effects in some sources, or the built-in ones
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("sources", |sources| sources.required(false)))]
pub struct List {
    /// Print [{name, dialect, kind, file, line}]
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    sources: Sources,
}

impl List {
    pub fn run(self) -> Outcome {
        let library = if self.sources.is_empty() { Library::builtin() } else { self.sources.load() };
        let diagnostics = quick_diagnostics(&library);
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(Diagnostic::is_error);
        let verdict = report::diagnostics(&errors);
        if self.json {
            print_json(&library.entries().iter().map(as_json).collect())?;
        } else {
            let as_row = if self.sources.is_empty() { as_builtin_row } else { as_row };
            print(&table(&library.entries().iter().map(as_row).collect::<Vec<_>>(), 4))?;
        }
        if library.entries().is_empty() {
            report::note("no effects were found");
        }
        if !warnings.is_empty() {
            report::note(&format!("`brisance check` shows {}", counted(warnings.len(), "warning")));
        }
        // The process ends here, which frees it faster.
        std::mem::forget(library);
        verdict
    }
}

/// Only native effects can have errors that their reader does not see, so no others are compiled.
fn quick_diagnostics(library: &Library) -> Vec<Diagnostic> {
    let native = library.entries().iter().filter(|entry| entry.dialect == Native.name());
    let mut all = Diagnostics::default();
    all.extend(library.reader_diagnostics().iter().cloned());
    all.extend(native.flat_map(|entry| library.check(entry)));
    all.into_sorted()
}

fn as_json(Entry { name, dialect, kind, definition, .. }: &Entry) -> serde_json::Value {
    json!({ "name": name, "dialect": dialect, "kind": kind, "file": definition.file(), "line": definition.line() })
}

fn as_builtin_row(Entry { name, .. }: &Entry) -> Vec<String> {
    vec![name.clone(), Builtin::named(name).map_or("", |builtin| builtin.description()).into()]
}

fn as_row(Entry { name, dialect, kind, definition, .. }: &Entry) -> Vec<String> {
    vec![
        name.clone(),
        dialect.to_string(),
        kind.to_string(),
        format!("{}:{}", definition.file(), definition.line()),
    ]
}

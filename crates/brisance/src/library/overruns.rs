//! Reaching the limit on operations takes long, so a file may do it only a few times.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use brisance_effect::Problem;
use brisance_formats::{Diagnostic, Entry};
use brisance_sim::limits::OPERATIONS;

const MOST_IN_A_FILE: usize = 3;

/// How many effects of each file have exceeded the limit.
#[derive(Default)]
pub(super) struct Overruns(Mutex<HashMap<String, usize>>);

impl Overruns {
    pub fn count(&self, entry: &Entry, problems: &[Problem]) {
        let limit = format!("limit of {OPERATIONS} operations");
        if problems.iter().any(|problem| problem.message.ends_with(&limit)) {
            let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            *counts.entry(entry.definition.file().into()).or_default() += 1;
        }
    }

    /// Why an effect is not to be compiled, if its file has used up its turns.
    pub fn refusal(&self, entry: &Entry) -> Option<Diagnostic> {
        let file = entry.definition.file();
        let count = *self.0.lock().unwrap_or_else(PoisonError::into_inner).get(file)?;
        (count >= MOST_IN_A_FILE).then(|| {
            let message = format!(
                "the rest of `{file}` is not compiled: {MOST_IN_A_FILE} of its effects exceed the limit of {OPERATIONS} operations"
            );
            Diagnostic::error("limit", entry.definition.clone(), message).with_help("mend those, or pick this effect alone")
        })
    }
}

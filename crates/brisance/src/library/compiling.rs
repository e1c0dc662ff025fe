//! Checks and compiles a library's effects when that is first wanted, within a budget for each file.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, OnceLock, PoisonError};

use brisance_effect::{Effect, Problem};
use brisance_formats::{Diagnostic, Entry};
use brisance_sim::CompiledEffect;
use brisance_sim::limits::FILE_OPERATIONS;

/// What is known of one effect so far. Checking a whole game keeps none of its kernels.
#[derive(Clone, Default)]
pub(super) struct Build {
    faults: OnceLock<Vec<Diagnostic>>,
    compiled: OnceLock<CompiledEffect>,
}

impl From<CompiledEffect> for Build {
    fn from(compiled: CompiledEffect) -> Self {
        Self { faults: Vec::new().into(), compiled: compiled.into() }
    }
}

impl Build {
    /// What an unchanged effect keeps in another load, where its faults may lie elsewhere.
    pub fn carried_over(&self) -> Self {
        self.compiled.get().cloned().map(Self::from).unwrap_or_default()
    }

    pub fn faults(&self, entry: &Entry, effect: &Effect, spent: &Spent) -> &[Diagnostic] {
        self.faults.get_or_init(|| spent.on(entry, || brisance_sim::check(effect)))
    }

    pub fn compiled(&self, entry: &Entry, effect: &Effect, spent: &Spent) -> Option<&CompiledEffect> {
        let compile = || match brisance_sim::compile(effect) {
            Ok(compiled) => (Vec::new(), self.compiled.get_or_init(|| compiled).operations()),
            Err(_) => brisance_sim::check(effect),
        };
        let is_sound = self.faults.get_or_init(|| spent.on(entry, compile)).is_empty();
        is_sound.then(|| {
            self.compiled.get_or_init(|| brisance_sim::compile(effect).expect("it passed the check"))
        })
    }
}

/// The operations that each file's effects have taken.
#[derive(Default)]
pub(super) struct Spent(Mutex<HashMap<String, usize>>);

impl Spent {
    /// Has `check` find an entry's problems and count its operations, unless its file has had all that it may.
    fn on(&self, entry: &Entry, check: impl FnOnce() -> (Vec<Problem>, usize)) -> Vec<Diagnostic> {
        let (file, files) =
            (entry.definition.file(), || self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if files().get(file).is_some_and(|&spent| spent > FILE_OPERATIONS) {
            let message = format!(
                "the rest of `{file}` is not compiled: its effects exceed the limit of {FILE_OPERATIONS} operations in all"
            );
            let refusal = Diagnostic::error("limit", entry.definition.clone(), message);
            return vec![refusal.with_help("split the file, or pick this effect alone")];
        }
        let (mut problems, operations) = check();
        *files().entry(file.into()).or_default() += operations;
        // A `define` is found wanting once for each field that reads it.
        let mut seen = HashSet::new();
        problems.retain(|problem| {
            seen.insert((problem.path.clone(), problem.span.clone(), problem.message.clone()))
        });
        problems.iter().map(|problem| entry.diagnose(problem)).collect()
    }
}

//! Definitions to effects, with what they extend and include.
//!
//! The result is an ordinary effect that refers to no other. It is built in two steps: a [`Draft`] is a
//! definition merged into what it extends, and its parts are then [joined](parts) to it.

mod draft;
mod formulas;
mod merge;
mod parts;
mod rename;
mod search;
mod shift;

use std::sync::Arc;

use brisance_effect::{Effect, FieldPath, Problem, Value};
use typed_arena::Arena;

use super::lint;
use super::reader::{self, Definition};
use super::sections::Document;
use crate::{Context, Diagnostic, Entry, File, Location, ReadError, limits};
use draft::Draft;
use search::{Catalog, Target};

const KIND: &str = "effect";

/// Where a field of an effect was written.
type Locator = Arc<dyn Fn(&Problem) -> Location + Send + Sync>;

/// The tick at which an effect is wanted. Other dialects build theirs into their formulas, so it must be
/// known before they are read.
#[derive(Clone, Copy)]
enum Tick {
    Own,
    UnlessStated(f64),
    Exactly(f64),
}

impl Tick {
    fn seconds(self) -> Option<f64> {
        match self {
            Self::Own => None,
            Self::UnlessStated(seconds) | Self::Exactly(seconds) => Some(seconds),
        }
    }
}

/// Ticks that were written with different precision are still the same.
fn same_tick(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 * a
}

fn field(path: &[&str]) -> FieldPath {
    FieldPath(path.iter().map(|&key| key.into()).collect())
}

pub(super) struct Builder<'a, 'c> {
    context: &'c mut Context,
    documents: &'a Arena<Document>,
    catalog: Catalog<'a>,
    /// The name and extent of each effect that is being built, outermost first.
    open: Vec<(String, Location)>,
    /// The definitions that the outermost one is built from, and how often it has used one.
    uses: Vec<Location>,
    reuses: usize,
    /// The work of the whole load, in bytes.
    spent: u64,
}

impl<'a, 'c> Builder<'a, 'c> {
    pub fn new(documents: &'a Arena<Document>, context: &'c mut Context) -> Self {
        let (catalog, (open, uses)) = (Catalog::new(&context.scripts), Default::default());
        Self { context, documents, catalog, open, uses, reuses: 0, spent: 0 }
    }

    /// Adds a file's effects to the set.
    pub fn add_effects_of(&mut self, file: &File) {
        for definition in reader::read(file, self.documents, self.context) {
            if !self.context.has_room(&definition.extent) {
                continue;
            }
            self.reuses = 0;
            self.open = vec![(definition.name.clone(), definition.extent.clone())];
            let tick = self.context.tick().map_or(Tick::Own, Tick::Exactly);
            let built = self.draft(&definition, tick).and_then(|draft| self.complete(draft));
            let Definition { name, extent, .. } = definition;
            let entry = match built {
                Some((effect, locate)) => {
                    for (code, problem) in lint::warnings(&effect) {
                        let warning = Diagnostic::warning(code, locate(&problem), problem.message);
                        if extent.contains(&warning.location) {
                            self.context.report(Diagnostic { help: problem.help, ..warning });
                        }
                    }
                    Entry::new(&name, KIND, extent, Some(effect))
                        .with_locator(move |problem| Some(locate(problem)))
                }
                None => Entry::new(&name, KIND, extent, None),
            };
            self.context.add(entry.using(self.uses.drain(..)));
        }
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.context.report(error);
        None
    }

    /// Blames the outermost effect, since those within it may be fine by themselves.
    fn exceed<T>(&mut self, message: String) -> Option<T> {
        self.fail(Diagnostic::error("limit", self.open[0].1.clone(), message))
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.spent += bytes as u64;
        if self.spent <= limits::TOTAL_REUSED_BYTES {
            return Some(());
        }
        self.exceed(ReadError::TooMuch("all that is reused", limits::TOTAL_REUSED_BYTES).to_string())
    }

    /// Drafts the effect that a reference at a place in a file names, and goes on while it is still open.
    fn reuse<T>(
        &mut self,
        (reference, at, from): (&str, &Location, &File),
        tick: Tick,
        finish: impl FnOnce(&mut Self, Draft) -> Option<T>,
    ) -> Option<T> {
        self.reuses += 1;
        if self.reuses > limits::REUSES {
            return self
                .exceed(format!("this uses other effects more often than the limit of {}", limits::REUSES));
        }
        if self.open.len() > limits::REUSE_DEPTH {
            return self
                .exceed(format!("this nests effects deeper than the limit of {}", limits::REUSE_DEPTH));
        }
        let target = self.find(reference, at, from, tick.seconds())?;
        if let Some(start) = self.open.iter().position(|(_, extent)| extent == target.extent()) {
            return self.fail(self.cycle(start, at));
        }
        // An array takes far more room than its text.
        let written = target.extent().as_str();
        self.spend(written.len())?;
        self.spend(written.matches(',').count() * size_of::<Value>())?;
        self.uses.extend(target.extents().into_iter().cloned());
        self.open.push((target.name().into(), target.extent().clone()));
        let draft = match &*target {
            Target::Native(definition) => self.draft(definition, tick),
            Target::Foreign(entry) => Draft::of_entry(entry),
        };
        let result = draft.and_then(|mut draft| {
            self.spend(formulas::weight(&mut draft.effect))?;
            finish(self, draft)
        });
        self.open.pop();
        result
    }

    fn cycle(&self, start: usize, at: &Location) -> Diagnostic {
        let name = &self.open[start].0;
        let names = self.open[start..].iter().map(|(name, _)| name.as_str()).chain([name.as_str()]);
        let message = format!("`{name}` is built from itself: {}", names.collect::<Vec<_>>().join(" → "));
        let is_builtin = self.context.options.builtin_effects.iter().any(|(builtin, _)| builtin == name);
        Diagnostic::error("cycle", at.clone(), message).with_help(match is_builtin {
            true => format!("for the built-in effect, write `builtin:{name}`"),
            false => {
                "move what they share into an effect of its own, or name a namesake as `FILE:NAME`".into()
            }
        })
    }

    /// Joins a draft's parts to it.
    fn complete(&mut self, draft: Draft) -> Option<(Effect, Locator)> {
        let is_valid = brisance_effect::limits::TICK.contains(&draft.effect.tick);
        if draft.parts.is_empty() || !is_valid {
            return Some((draft.effect, draft.locate));
        }
        let tick = self.context.tick().map_or(Tick::UnlessStated(draft.effect.tick), Tick::Exactly);
        let mut built = Vec::new();
        for (name, part) in &draft.parts {
            let at = (draft.locate)(&Problem::new(field(&["include", name, "effect"]), ""));
            built.push(self.reuse((&part.effect, &at, &draft.homes[name]), tick, Self::complete)?);
        }
        let locate = draft.locate.clone();
        match parts::join(draft, built) {
            Ok((mut effect, locate)) => self.spend(formulas::weight(&mut effect)).map(|()| (effect, locate)),
            Err(problem) => {
                let error = Diagnostic::error("include", locate(&problem), problem.message);
                self.fail(Diagnostic { help: problem.help, ..error })
            }
        }
    }
}

//! Runs the top level of scripts, to learn which objects they declare. Functions are never called.

mod catalog;
mod evaluate;
pub mod objects;
mod statements;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::data::Class;
use super::paths::Paths;
use super::profile::Profiles;
use super::script::Script;
use super::script::syntax::{Kind, Span, Statement};
use super::script::value::Value;
use super::{limits, recognize};
use crate::{Context, Diagnostic, File, Severity};
use catalog::Catalog;
use objects::{Blank, ObjectId, Objects, Unit};

/// A limit was reached, which ends the top-level statement.
type Ran<T> = Result<T, Box<Diagnostic>>;

/// Of a script or of a field, in steps. It is too much to go on once they are spent.
const COST_OF_A_SEARCH: usize = 50;

/// The state of a load.
pub struct Machine<'a> {
    pub context: &'a mut Context,
    pub objects: Objects,
    pub paths: Paths,
    pub profiles: Profiles,
    set: &'a [File],
    in_set: HashSet<&'a File>,
    scripts: HashMap<File, Option<Rc<Script>>>,
    catalog: Option<Catalog>,
    globals: HashMap<String, Value>,
    /// Each script that has been started, with its unit and the objects declared while it ran.
    ran: HashMap<File, (Unit, Range<ObjectId>)>,
    running: Vec<File>,
    /// What each unknown class may be a slip for.
    resemblances: HashMap<Rc<str>, Option<Class>>,
    /// Empty, and shared by most assignments.
    no_index: Rc<str>,
    /// The text of numbers, by whether they are real and by their bits.
    printed: BTreeMap<(bool, u64), Rc<str>>,
    units: usize,
    steps: usize,
    depth: usize,
}

/// The state of one running script.
struct Frame {
    script: Rc<Script>,
    unit: Unit,
    is_listed: bool,
    locals: HashMap<String, Value>,
    /// The rounds of the outermost loop and those within it, while one runs.
    rounds: Option<usize>,
    /// Whether a field of an effect is being worked out.
    in_effect_field: bool,
    blank: Option<Blank>,
}

impl Frame {
    fn over_limit(&self, span: &Span, what: &str, limit: usize) -> Box<Diagnostic> {
        let message = format!("{what} than the limit of {limit}");
        Box::new(Diagnostic::error("limit", self.script.text.at(span.clone()), message))
    }
}

impl<'a> Machine<'a> {
    pub fn new(set: &'a [File], profiles: Profiles, context: &'a mut Context) -> Self {
        Self {
            context,
            objects: Objects::default(),
            paths: Paths::default(),
            profiles,
            set,
            in_set: set.iter().collect(),
            scripts: HashMap::new(),
            catalog: None,
            globals: HashMap::new(),
            ran: HashMap::new(),
            running: Vec::new(),
            resemblances: HashMap::new(),
            no_index: Rc::default(),
            printed: BTreeMap::new(),
            units: 0,
            steps: 0,
            depth: 0,
        }
    }

    /// Runs every script of the set once. Those that another one runs with `exec` wait for it to do so.
    pub fn run_set(&mut self) {
        let mut awaited = HashSet::new();
        for file in self.set {
            if let Some(script) = self.context.text(file).and_then(|_| self.script(file)) {
                self.profiles.notice(&script);
                self.find_targets(&script.statements, file, &mut awaited);
            }
        }
        let (late, early): (Vec<_>, Vec<_>) = self.set.iter().partition(|file| awaited.contains(*file));
        early.into_iter().chain(late).for_each(|file| self.run_alone(file));

        // A lone file of Torque 3D often shows no sign of it, but others of its game do.
        if let Some(file) = self.set.first().filter(|file| !file.folder().is_empty())
            && self.profiles.is_open()
            && self.in_set.len() == 1
        {
            let profile = self.catalog().nearest_marker(file);
            self.profiles.assume(profile);
        }
        // Syntax trees are large, and seldom wanted again.
        self.scripts.clear();
    }

    fn find_targets(&mut self, statements: &[Statement], from: &File, targets: &mut HashSet<File>) {
        for statement in statements {
            match statement {
                Statement::If(branches, otherwise) => {
                    for body in branches.iter().map(|(_, body)| body).chain([otherwise]) {
                        self.find_targets(body, from, targets);
                    }
                }
                Statement::Evaluate(expression) => {
                    if let Kind::Call(name, arguments) = &expression.kind
                        && name.eq_ignore_ascii_case("exec")
                        && let Some(Kind::Constant(path)) = arguments.first().map(|path| &path.kind)
                    {
                        targets.extend(self.paths.script(&path.text(), from, self.context));
                    }
                }
                _ => {}
            }
        }
    }

    fn script(&mut self, file: &File) -> Option<Rc<Script>> {
        let parse = || Some(Rc::new(Script::parse(file.clone(), self.context.try_text(file).ok()?)));
        self.scripts.entry(file.clone()).or_insert_with(parse).clone()
    }

    fn catalog(&mut self) -> &Catalog {
        self.catalog.get_or_insert_with(|| {
            Catalog::new(self.set, &self.scripts, |file| !self.ran.contains_key(file), self.context)
        })
    }

    /// Runs the nearest script that provides a name and has not run yet. Says whether there was one.
    pub fn borrow(&mut self, name: &str, from: &File) -> bool {
        self.catalog();
        let is_new = |file: &File| !self.ran.contains_key(file);
        let provider = self.catalog.as_ref().and_then(|catalog| catalog.provider(name, from, is_new));
        provider.inspect(|file| self.run_alone(file)).is_some()
    }

    fn run_alone(&mut self, file: &File) {
        if !self.ran.contains_key(file) {
            self.units += 1;
            self.run(file, self.units, false);
        }
    }

    fn run(&mut self, file: &File, unit: Unit, is_listed: bool) {
        let first = self.objects.all.len();
        let is_first_run = self.ran.insert(file.clone(), (unit, first..first)).is_none();
        let Some(script) = self.script(file) else { return };
        let is_listed = is_listed || self.in_set.contains(file);
        if is_listed && is_first_run {
            self.profiles.notice(&script);
            self.report_syntax(&script);
        }
        let (locals, rounds, blank) = Default::default();
        let mut frame =
            Frame { script: script.clone(), unit, is_listed, locals, rounds, in_effect_field: false, blank };
        self.running.push(file.clone());
        self.top_level(&script.statements, &mut frame);
        self.running.pop();
        self.ran.insert(file.clone(), (unit, first..self.objects.all.len()));
    }

    /// Among many scripts, one that is broken but has nothing to do with effects loses none.
    fn report_syntax(&mut self, script: &Script) {
        if script.faults.is_empty() {
            return;
        }
        let matters = self.set == [script.file.clone()] || recognize::mentions_effects(script.text.as_str());
        let severity = if matters { Severity::Error } else { Severity::Warning };
        for fault in &script.faults {
            self.context.report(Diagnostic { severity, ..fault.clone() });
        }
    }

    fn report(&mut self, diagnostic: Diagnostic, frame: &Frame) {
        if frame.is_listed {
            self.context.report(diagnostic);
        }
    }

    fn exec(&mut self, path: &str, span: &Span, frame: &Frame) -> Ran<bool> {
        self.spend(COST_OF_A_SEARCH, span, frame)?;
        let at = frame.script.text.at(span.clone());
        let Some(file) = self.paths.script(path, &frame.script.file, self.context) else {
            if frame.is_listed {
                let message = format!("the script `{path}` was not found");
                self.context.report_missing_asset(Diagnostic::warning("missing-script", at, message));
            }
            return Ok(false);
        };
        if self.running.contains(&file) {
            let message = format!("`{}` is already running, so this `exec` would never end", file.path());
            self.report(Diagnostic::warning("cycle", at, message).with_help("it is skipped"), frame);
            return Ok(false);
        }
        match self.ran.get(&file).cloned() {
            // Running it again would list its effects twice.
            Some((unit, objects)) if unit != frame.unit => {
                self.spend(objects.len(), span, frame)?;
                objects.for_each(|id| _ = self.objects.share(id, frame.unit));
            }
            earlier => {
                let Some(text) = self.context.text(&file) else { return Ok(false) };
                self.spend(earlier.map_or(0, |_| text.as_str().len() / 8), span, frame)?;
                self.run(&file, frame.unit, frame.is_listed);
            }
        }
        Ok(true)
    }

    /// Once the steps are spent, only small work outside loops goes on, so that plain datablocks still load.
    fn spend(&mut self, steps: usize, span: &Span, frame: &Frame) -> Ran<()> {
        const SMALL: usize = 32;
        self.steps += steps;
        if self.steps > limits::STEPS && (steps > SMALL || frame.rounds.is_some()) {
            return Err(frame.over_limit(span, "the scripts take more steps", limits::STEPS));
        }
        Ok(())
    }
}

//! Which effect a reference names.

use std::collections::HashMap;
use std::rc::Rc;

use brisance_effect::nearest_name;
use indexmap::IndexMap;

use super::Builder;
use crate::files::Volume;
use crate::load::{Recognizer, Script};
use crate::native::reader::{self, Definition};
use crate::native::{Native, assets};
use crate::{BUILTIN_PREFIX, Diagnostic, Dialect, Entry, File, Location, Source};

/// Searching text is about this much quicker than building an effect from it.
const SEARCH_SPEED: usize = 256;
/// Turning to a script takes as long as building this many bytes.
const COST_OF_A_LOOK: usize = 8;

pub(super) enum Target<'a> {
    Native(Definition<'a>),
    Foreign(Box<Entry>),
}

impl Target<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Native(definition) => &definition.name,
            Self::Foreign(entry) => &entry.written_name,
        }
    }

    pub fn extent(&self) -> &Location {
        self.extents()[0]
    }

    /// Its own definition, and those that its reader built it from.
    pub fn extents(&self) -> Vec<&Location> {
        match self {
            Self::Native(definition) => vec![&definition.extent],
            Self::Foreign(entry) => entry.extents().collect(),
        }
    }

    fn is_broken(&self) -> bool {
        match self {
            Self::Native(definition) => definition.written.is_none(),
            Self::Foreign(entry) => entry.effect.is_none(),
        }
    }
}

/// The effects of some files, and what is wrong with them. That is reported only if they are used.
struct Shelf<'a> {
    by_name: IndexMap<String, Vec<Rc<Target<'a>>>>,
    diagnostics: Vec<Diagnostic>,
}

type Found<'a> = (Rc<Shelf<'a>>, Rc<Target<'a>>);

/// What has been read in search of effects.
#[derive(Default)]
pub(super) struct Catalog<'a> {
    /// By their files, and the bits of the tick that they were read at.
    shelves: HashMap<(Vec<File>, Option<u64>), Rc<Shelf<'a>>>,
    scripts: HashMap<File, Option<Script>>,
    under_root: Option<Rc<[Script]>>,
    recognizer: Recognizer,
    /// What has been found outside the file that names it, by name and the bits of the tick.
    elsewhere: HashMap<(String, Option<u64>), Vec<Found<'a>>>,
}

impl Catalog<'_> {
    pub fn new(set: &[Script]) -> Self {
        let scripts = set.iter().map(|script| (script.file.clone(), Some(script.clone()))).collect();
        Self { scripts, ..Self::default() }
    }
}

impl<'a> Builder<'a, '_> {
    /// The effect that a reference names, with its faults reported. If there is not just one, that is an error.
    pub(super) fn find(
        &mut self,
        reference: &str,
        at: &Location,
        from: &File,
        tick: Option<f64>,
    ) -> Option<Rc<Target<'a>>> {
        let own = Script { file: from.clone(), dialect: Native.name() };
        let mut found = self.named(reference, std::slice::from_ref(&own), tick)?;
        if found.is_empty() {
            found = match (reference.strip_prefix(BUILTIN_PREFIX), self.file_in(reference, from)) {
                (Some(name), _) => self.builtin(name, at, tick)?,
                (None, Some((file, name))) => self.in_file(file, name, at, tick)?,
                (None, None) => self.anywhere(reference, at, own, tick)?,
            };
        }
        let [(shelf, target)] = &found[..] else {
            let names = found
                .iter()
                .take(10)
                .map(|(_, target)| format!("`{}` at {}", target.name(), target.extent()));
            let help = format!("write `FILE:NAME` for one of: {}", names.collect::<Vec<_>>().join(", "));
            let message = format!("`{reference}` names {} effects", found.len());
            return self.fail(Diagnostic::error("ambiguous-effect", at.clone(), message).with_help(help));
        };
        let extents = target.extents();
        for diagnostic in &shelf.diagnostics {
            self.spend((1 + diagnostic.repeats.len()) * extents.len())?;
            let is_cause = target.is_broken() && diagnostic.is_error();
            for place in
                diagnostic.locations().filter(|at| is_cause || extents.iter().any(|own| own.contains(at)))
            {
                self.context.report(Diagnostic {
                    location: place.clone(),
                    repeats: Vec::new(),
                    ..diagnostic.clone()
                });
            }
        }
        Some(target.clone())
    }

    /// The file of `FILE:NAME` or `FILE`, with the name. Both may have colons of their own.
    fn file_in<'r>(&self, reference: &'r str, from: &File) -> Option<(File, Option<&'r str>)> {
        let splits = reference
            .match_indices(':')
            .take(8)
            .map(|(at, _)| (&reference[..at], Some(&reference[at + 1..])));
        let mut readings = splits.chain([(reference, None)]);
        readings.find_map(|(path, name)| Some((assets::find(self.context.files(), path, from)?, name)))
    }

    fn builtin(&mut self, name: &str, at: &Location, tick: Option<f64>) -> Option<Vec<Found<'a>>> {
        let builtins = &self.context.options.builtin_effects;
        if let Some((_, Source::Memory { name: path, bytes })) =
            builtins.iter().find(|builtin| builtin.0 == name)
        {
            let file = Volume::memory([(path.as_str(), bytes.clone())]).files().next()?;
            return self.in_file(file, Some(name), at, tick);
        }
        let error =
            Diagnostic::error("unknown-builtin", at.clone(), format!("there is no built-in effect `{name}`"));
        let error = error
            .with_help("`brisance list` shows them")
            .suggesting(name, builtins.iter().map(|builtin| builtin.0));
        self.fail(error)
    }

    /// The effects of a name in a file, or all of them.
    fn in_file(
        &mut self,
        file: File,
        name: Option<&str>,
        at: &Location,
        tick: Option<f64>,
    ) -> Option<Vec<Found<'a>>> {
        let unknown = |message| Diagnostic::error("unknown-effect", at.clone(), message);
        let Some(script) = self.script(&file) else {
            return self
                .fail(unknown(format!("`{}` is not an effect script in a known dialect", file.name())));
        };
        let shelf = self.shelves(&[script], tick)?.pop()?;
        let targets: Vec<_> = match name {
            Some(name) => shelf.by_name.get(name).into_iter().flatten().collect(),
            None => shelf.by_name.values().flatten().collect(),
        };
        self.spend(size_of_val(&targets[..]) + shelf.diagnostics.len())?;
        if !targets.is_empty() {
            return Some(targets.into_iter().map(|target| (shelf.clone(), target.clone())).collect());
        }
        if shelf.by_name.is_empty() {
            shelf
                .diagnostics
                .iter()
                .filter(|found| found.is_error())
                .for_each(|error| self.context.report(error.clone()));
        }
        let (name, names) = (name.unwrap_or_default(), || shelf.by_name.keys().map(String::as_str));
        let listed = names().take(10).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
        let error = unknown(format!("`{}` has no effect `{name}`", file.name()));
        let help = if listed.is_empty() { "it has none at all".into() } else { format!("it has {listed}") };
        let error = error.with_help(help).suggesting(name, self.context.affordable(names()));
        self.fail(error)
    }

    /// The effects of a name in the set or, failing that, under the root.
    fn anywhere(
        &mut self,
        name: &str,
        at: &Location,
        own: Script,
        tick: Option<f64>,
    ) -> Option<Vec<Found<'a>>> {
        let key = (name.to_owned(), tick.map(f64::to_bits));
        if let Some(found) = self.catalog.elsewhere.get(&key).cloned() {
            return self.spend(size_of_val(&found[..])).map(|()| found);
        }
        self.spend(0)?;
        let mut set = self.context.scripts.clone();
        let mut found = self.mentioned(name, &set, tick)?;
        if found.is_empty() {
            let under_root = self.under_root();
            found = self.mentioned(name, &under_root, tick)?;
        }
        if !found.is_empty() {
            return Some(self.catalog.elsewhere.entry(key).or_insert(found).clone());
        }
        set.insert(0, own);
        let shelves = self.shelves(&set, tick)?;
        let builtins = self.context.options.builtin_effects.iter().map(|builtin| builtin.0);
        let known = shelves.iter().flat_map(|shelf| shelf.by_name.keys()).map(String::as_str);
        let known: Vec<_> = known.filter(|known| self.open.iter().all(|(open, _)| open != known)).collect();
        let builtin = nearest_name(name, builtins).map(|near| format!("{BUILTIN_PREFIX}{near}"));
        let near =
            nearest_name(name, self.context.affordable(known.iter().copied())).map(String::from).or(builtin);
        self.spend(16 * known.len())?;
        let message = match name.split_once(':').filter(|(path, _)| path.contains('.')) {
            Some((path, _)) => format!("the file `{path}` was not found"),
            None => format!("there is no effect `{name}`"),
        };
        let help = near.map(|near| format!("did you mean `{near}`?"));
        self.context.report_unresolved(Diagnostic {
            help,
            ..Diagnostic::error("unknown-effect", at.clone(), message)
        });
        None
    }

    fn under_root(&mut self) -> Rc<[Script]> {
        if self.catalog.under_root.is_none() {
            let files: Vec<_> = self.context.files().all().collect();
            self.catalog.under_root = Some(files.iter().filter_map(|file| self.script(file)).collect());
        }
        self.catalog.under_root.clone().unwrap_or_default()
    }

    fn script(&mut self, file: &File) -> Option<Script> {
        let recognize = || self.catalog.recognizer.found(file, self.context.options.readers());
        self.catalog.scripts.entry(file.clone()).or_insert_with(recognize).clone()
    }

    /// Like [`Self::named`], but reads only the scripts in which the name occurs.
    fn mentioned(&mut self, name: &str, scripts: &[Script], tick: Option<f64>) -> Option<Vec<Found<'a>>> {
        let mut likely = Vec::new();
        for script in scripts {
            let Ok(text) = self.context.try_text(&script.file) else { continue };
            self.spend(COST_OF_A_LOOK + text.as_str().len() / SEARCH_SPEED)?;
            if text.as_str().contains(name) || script.file.path().contains(name) {
                likely.push(script.clone());
            }
        }
        self.named(name, &likely, tick)
    }

    fn named(&mut self, name: &str, scripts: &[Script], tick: Option<f64>) -> Option<Vec<Found<'a>>> {
        let mut found = Vec::new();
        for shelf in self.shelves(scripts, tick)? {
            self.spend(shelf.by_name.get(name).map_or(0, |targets| size_of_val(&targets[..])))?;
            found.extend(
                shelf.by_name.get(name).into_iter().flatten().map(|target| (shelf.clone(), target.clone())),
            );
        }
        Some(found)
    }

    /// Reads native files one by one, and those of each other dialect together, since it may join them.
    fn shelves(&mut self, scripts: &[Script], tick: Option<f64>) -> Option<Vec<Rc<Shelf<'a>>>> {
        let mut groups = IndexMap::<_, indexmap::IndexSet<File>>::new();
        for Script { file, dialect } in scripts {
            groups
                .entry((*dialect, (*dialect == Native.name()).then_some(file)))
                .or_default()
                .insert(file.clone());
        }
        let mut shelves = Vec::new();
        for ((dialect, native), files) in groups {
            let tick = tick.filter(|_| native.is_none());
            let key = (Vec::from_iter(files), tick.map(f64::to_bits));
            if !self.catalog.shelves.contains_key(&key) {
                let shelf = self.read_shelf(&key.0, dialect, tick)?;
                self.catalog.shelves.insert(key.clone(), Rc::new(shelf));
            }
            shelves.push(self.catalog.shelves[&key].clone());
        }
        Some(shelves)
    }

    fn read_shelf(&mut self, files: &[File], dialect: &'static str, tick: Option<f64>) -> Option<Shelf<'a>> {
        for file in files {
            let bytes = self.context.try_text(file).map_or(0, |text| text.as_str().len());
            // What is read takes several times the room of its text.
            self.spend(4 * bytes)?;
        }
        let documents = self.documents;
        let (targets, diagnostics): (Vec<_>, _) = self.context.aside(|context| match files {
            [file] if dialect == Native.name() => {
                reader::read(file, documents, context).into_iter().map(Target::Native).collect()
            }
            _ => context
                .entries_in(files, dialect, tick)
                .into_iter()
                .map(|entry| Target::Foreign(entry.into()))
                .collect(),
        });
        let mut by_name = IndexMap::<_, Vec<_>>::new();
        targets
            .into_iter()
            .for_each(|target| by_name.entry(target.name().to_owned()).or_default().push(Rc::new(target)));
        Some(Shelf { by_name, diagnostics })
    }
}

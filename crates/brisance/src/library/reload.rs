//! Reading a library's sources again while its effects play.

use std::collections::HashSet;
use std::mem::take;

use brisance_formats::{AssetKind, Diagnostic, Entry};
use brisance_sim::{CompiledEffect, World};

use super::Library;

/// What [`Library::reload`] found. Each list holds names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reload {
    /// Effects that now play differently.
    pub changed: Vec<String>,
    /// Effects that are new, or can be played for the first time.
    pub added: Vec<String>,
    /// Effects that are gone. A world plays them on until they are [removed](World::remove).
    pub removed: Vec<String>,
    /// Effects that are now broken, and so stay as they were.
    pub kept: Vec<String>,
    /// Textures, models and sounds that have changed since they were fetched.
    pub assets: Vec<String>,
    /// What is broken.
    pub errors: Vec<Diagnostic>,
    replacements: Vec<Replacement>,
}

#[derive(Clone, Debug)]
struct Replacement {
    old: CompiledEffect,
    new: CompiledEffect,
    /// Whether no other effect of the library was just like `old`, so that a copy of it can only mean it.
    was_unique: bool,
}

impl Reload {
    /// [Replaces](World::replace) each changed effect that the world got from the library, under its
    /// running instances.
    pub fn apply(&self, world: &mut World) {
        for id in world.effects().collect::<Vec<_>>() {
            let is_meant = |replacement: &&Replacement| {
                world.compiled(id).is_some_and(|own| {
                    own.is_same(&replacement.old)
                        || (replacement.was_unique && own.effect() == replacement.old.effect())
                })
            };
            if let Some(replacement) = self.replacements.iter().find(is_meant) {
                world.replace_compiled(id, &replacement.new);
            }
        }
    }
}

impl Library {
    /// Whether any of its files on disk has changed since it was read. It asks the system about each of
    /// them, so call it a few times a second at most.
    pub fn has_changed(&self) -> bool {
        self.stamps.have_changed()
    }

    /// Reads the sources again. An effect or an asset that is now broken keeps its last good version.
    ///
    /// ```no_run
    /// # let (mut library, mut world) = (brisance::Library::load("assets/effects")?, brisance::World::new());
    /// if library.has_changed() {
    ///     let reload = library.reload();
    ///     reload.apply(&mut world);
    ///     reload.errors.iter().for_each(|error| eprintln!("{error}"));
    /// }
    /// # Ok::<(), brisance::Error>(())
    /// ```
    pub fn reload(&mut self) -> Reload {
        let files = self.entries().iter().map(|entry| entry.definition.file());
        let lost: HashSet<_> = files.filter(|file| self.stamps.has_lost(file)).map(str::to_owned).collect();
        // Stamped before they are read, so that a save during the load is noticed.
        self.stamps.renew();
        let mut old = std::mem::replace(self, self.loader.load_anyway());
        self.stamps = take(&mut old.stamps);
        self.stamps.watch(self.loader.paths(), &self.loaded);
        let errors = |library: &Self| -> Vec<_> {
            library.reader_diagnostics().iter().filter(|found| found.is_error()).cloned().collect()
        };
        let first_errors = || errors(&old).into_iter().map(|error| error.message).collect();
        let tolerated = old.first_errors.clone().unwrap_or_else(first_errors);

        let (mut reload, mut kept) = (Reload { errors: errors(self), ..Reload::default() }, Vec::new());
        for (index, entry) in old.loaded.entries.iter().enumerate() {
            let successor = self.successor_of(entry);
            if let Some(at) = successor.filter(|&at| self.entries()[at].effect == entry.effect) {
                self.builds[at] = old.builds[index].carried_over();
                continue;
            }
            let last_good = old.playable(index).ok().map(|(_, compiled)| compiled.clone());
            let Some(at) = successor else {
                let file = entry.definition.file();
                let is_unreadable = reload.errors.iter().any(|error| error.location.file() == file)
                    || self.entries().iter().all(|other| other.definition.file() != file);
                match last_good.filter(|_| is_unreadable && !lost.contains(file)) {
                    Some(compiled) => kept.push((None, entry.clone(), compiled)),
                    None => reload.removed.push(entry.name.clone()),
                }
                continue;
            };
            let name = self.entries()[at].name.clone();
            let mut faults = self.diagnostics_of([&self.entries()[at]]);
            faults.retain(|found| found.is_error() && !tolerated.contains(&found.message));
            match (last_good, self.playable(at).ok().filter(|_| faults.is_empty())) {
                (Some(old_compiled), Some((_, new))) => {
                    let was_unique =
                        old.entries().iter().filter(|other| other.effect == entry.effect).count() == 1;
                    reload.replacements.push(Replacement { old: old_compiled, new: new.clone(), was_unique });
                    reload.changed.push(name);
                }
                (Some(compiled), None) => {
                    let mut entry = entry.clone();
                    entry.name = name;
                    kept.push((Some(at), entry, compiled));
                }
                (None, Some(_)) => reload.added.push(name),
                (None, None) => {}
            }
            for fault in faults {
                if !reload.errors.iter().any(|known| known.message == fault.message) {
                    reload.errors.push(fault);
                }
            }
        }
        let added = self.entries().iter().filter(|entry| old.successor_of(entry).is_none());
        reload.added.extend(added.map(|entry| entry.name.clone()));

        let mut still_used = HashSet::new();
        for (at, entry, compiled) in kept {
            let mut effect = compiled.effect().clone();
            for kind in AssetKind::ALL {
                kind.visit(&mut effect, |name| _ = still_used.insert(name.clone()));
            }
            reload.kept.push(entry.name.clone());
            self.keep(at, entry, compiled);
        }
        reload.assets = self.loaded.assets.succeed(take(&mut old.loaded.assets), &still_used);
        self.first_errors = Some(tolerated);
        reload
    }

    /// This library's version of another load's entry, which may have gained or lost a namesake.
    fn successor_of(&self, entry: &Entry) -> Option<usize> {
        let is_alike = |other: &Entry| {
            (&other.written_name, other.definition.file()) == (&entry.written_name, entry.definition.file())
        };
        self.by_name.get(&entry.name).copied().or_else(|| self.entries().iter().position(is_alike))
    }

    /// Puts an earlier load's entry in place of the one `at` an index, or after all.
    fn keep(&mut self, at: Option<usize>, entry: Entry, compiled: CompiledEffect) {
        self.by_name.insert(entry.name.clone(), at.unwrap_or(self.builds.len()));
        match at {
            Some(at) => (self.loaded.entries[at], self.builds[at]) = (entry, compiled.into()),
            None => {
                self.loaded.entries.push(entry);
                self.builds.push(compiled.into());
            }
        }
    }
}

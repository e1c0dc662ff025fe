//! The entries of all files, merged as the game merges them.

use std::collections::HashMap;

use brisance_effect::IndexMap;

use super::packs::Script;
use super::plist::{Pair, Plist};
use super::recognize::Role;
use crate::Context;

#[derive(Default)]
pub struct Catalogs<'a> {
    pub explosions: Catalog<'a>,
    pub ships: Catalog<'a>,
    /// These merge key by key, so all are kept, in order.
    pub overrides: Vec<Pair>,
}

/// Named entries, of which a later one replaces the whole of an earlier one.
#[derive(Default)]
pub struct Catalog<'a> {
    entries: IndexMap<(String, Option<&'a str>), Definition<'a>>,
    /// For each name, the entry that was read last.
    latest: HashMap<String, usize>,
}

pub struct Definition<'a> {
    pub pair: Pair,
    pub script: &'a Script,
}

impl<'a> Catalogs<'a> {
    pub fn read(scripts: &'a [Script], context: &mut Context) -> Self {
        let mut catalogs = Self::default();
        let needs_others = scripts
            .iter()
            .any(|script| script.is_in_set && Role::by_name(&script.file) != Some(Role::Explosions));
        for script in scripts.iter().filter(|script| script.is_in_set || needs_others) {
            let Plist { entries, faults, .. } = Plist::open(&script.file, context);
            if script.is_in_set {
                faults.into_iter().for_each(|fault| context.report(fault));
            }
            let catalog = match Role::by_name(&script.file).or_else(|| Role::by_content(&entries)) {
                Some(Role::Explosions) | None => &mut catalogs.explosions,
                Some(Role::Ships) => &mut catalogs.ships,
                Some(Role::Overrides) => {
                    catalogs.overrides.extend(entries);
                    continue;
                }
            };
            entries.into_iter().for_each(|pair| catalog.add(Definition { pair, script }, context));
        }
        catalogs
    }
}

impl<'a> Catalog<'a> {
    fn add(&mut self, definition: Definition<'a>, context: &mut Context) {
        let key = (definition.pair.key.clone(), definition.script.scope.as_deref());
        // The game would not have read the broken one's file, and would go on playing what it had.
        if definition.pair.is_broken()
            && self.entries.get(&key).is_some_and(|earlier| earlier.script.is_in_set)
        {
            return context.set_aside(definition.pair.extent());
        }
        let name = key.0.clone();
        let (index, replaced) = self.entries.insert_full(key, definition);
        self.latest.insert(name, index);
        if let Some(replaced) = replaced {
            context.set_aside(replaced.pair.extent());
        }
    }

    /// The number of the entry that a name means in a script.
    pub fn find(&self, name: &str, from: &'a Script) -> Option<usize> {
        let in_scope = self.entries.get_index_of(&(name.to_owned(), from.scope.as_deref()));
        let latest = self.latest.get(name).copied();
        in_scope.filter(|&index| self[index].script.is_in_set || !from.is_in_set).or(latest)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Definition<'a>> {
        self.entries.values()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|definition| definition.pair.key.as_str())
    }
}

impl<'a> std::ops::Index<usize> for Catalog<'a> {
    type Output = Definition<'a>;

    fn index(&self, index: usize) -> &Self::Output {
        &self.entries[index]
    }
}

//! Keeping the names of a part apart from all others.

use std::collections::{HashMap, HashSet};

use brisance_effect::{Effect, Layer, Shape, Spawn, Value};
use indexmap::IndexMap;

use super::formulas::{Formulas, Rewritten, Substitute, parse};

/// Every word that some effects declare or use in expressions.
#[derive(Default)]
pub(super) struct Words(HashSet<String>);

impl Words {
    pub fn add(&mut self, effect: &mut Effect) {
        self.0.extend(shared_names(effect).cloned());
        effect
            .layers
            .values_mut()
            .flat_map(name_tables)
            .for_each(|table| self.0.extend(table.keys().cloned()));
        self.add_used(effect);
    }

    pub fn add_used(&mut self, formulas: &mut impl Formulas) {
        formulas.visit(&mut |expression| {
            let words = expression.source().split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            self.0.extend(words.map(String::from));
        });
    }

    /// A name like this one that nothing has yet.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.0.insert(name.clone()) {
            name = format!("{name}_{}", self.0.len());
        }
        name
    }
}

/// The names that all of an effect's layers can read.
pub(super) fn shared_names(effect: &Effect) -> impl Iterator<Item = &String> {
    [&effect.params, &effect.state, &effect.define].into_iter().flat_map(IndexMap::keys)
}

/// The tables in which a layer declares names of its own.
fn name_tables(layer: &mut Layer) -> Vec<&mut IndexMap<String, Value>> {
    let mut tables = vec![&mut layer.define, &mut layer.vars];
    tables.extend(layer.spawn.as_mut().map(|spawn| &mut spawn.state));
    for emitter in &mut layer.emitters {
        tables.push(&mut emitter.vars);
        tables.extend(emitter.spawn.as_mut().map(|spawn| &mut spawn.state));
    }
    tables
}

fn rename_keys<T>(table: &mut IndexMap<String, T>, rename: impl Fn(&String) -> String) {
    *table = std::mem::take(table).into_iter().map(|(name, item)| (rename(&name), item)).collect();
}

/// Calls a part's layers, budgets, surfaces and groups `PART/NAME`.
pub(super) fn qualify(effect: &mut Effect, part: &str) {
    let qualified = |name: &String| format!("{part}/{name}");
    let qualify = |name: Option<&mut String>| name.into_iter().for_each(|name| *name = qualified(name));
    let qualify_birth = |spawn: &mut Option<Spawn>, shape: &mut Option<Shape>| {
        qualify(spawn.as_mut().and_then(|spawn| spawn.from.as_mut()));
        qualify(shape.as_mut().and_then(|shape| shape.surface.as_mut()));
    };
    rename_keys(&mut effect.layers, qualified);
    rename_keys(&mut effect.budgets, qualified);
    rename_keys(&mut effect.surfaces, qualified);
    for layer in effect.layers.values_mut() {
        qualify(layer.budget.as_mut());
        qualify(layer.sprite.as_mut().and_then(|sprite| sprite.group.as_mut()));
        qualify_birth(&mut layer.spawn, &mut layer.shape);
        layer.emitters.iter_mut().for_each(|emitter| qualify_birth(&mut emitter.spawn, &mut emitter.shape));
    }
}

/// Calls a part's shared names `PART_NAME`, and so too those of its layers that are `taken`.
/// Returns the new names by the old.
pub(super) fn prefix(
    effect: &mut Effect,
    part: &str,
    taken: &HashSet<String>,
    words: &mut Words,
) -> Rewritten<HashMap<String, String>> {
    let mut old: Vec<_> = shared_names(effect).cloned().collect();
    for table in effect.layers.values_mut().flat_map(name_tables) {
        old.extend(table.keys().filter(|name| taken.contains(*name)).cloned());
    }
    let mut names = HashMap::new();
    for name in old {
        names.entry(name).or_insert_with_key(|name| words.fresh(&format!("{part}_{name}")));
    }
    let shared = [&mut effect.params, &mut effect.state, &mut effect.define];
    for table in effect.layers.values_mut().flat_map(name_tables).chain(shared) {
        rename_keys(table, |name| names.get(name).unwrap_or(name).clone());
    }
    effect.substitute(&|name| {
        let (group, own) = name.strip_prefix("parent.").map_or(("", name), |own| ("parent.", own));
        names.get(own).map(|new| parse(&format!("{group}{new}")).map(Substitute::With)).transpose()
    })?;
    Ok(names)
}

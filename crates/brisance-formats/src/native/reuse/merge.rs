//! Changes to an effect's written form.

use brisance_effect::{FieldPath, Problem};
use toml::de::{DeTable, DeValue};

use crate::native::tree::{Tree, child, split_off};

/// The keys whose tables hold names that the author chose.
const NAMED: [&str; 7] = ["layers", "params", "state", "define", "vars", "budgets", "include"];

/// Each key that tells the form of a value or a shape, with that form.
fn form(key: &str) -> Option<&str> {
    match key {
        "min" | "max" => Some("range"),
        "choice" | "envelope" | "over_life" | "over_time" | "over_speed" | "gradient" | "keys" => Some(key),
        "box" | "sphere" | "disc" | "line" | "ring" | "cylinder" | "cone" | "torus" | "surface" => Some(key),
        _ => None,
    }
}

fn form_of<'t>(table: &'t DeTable) -> Option<&'t str> {
    table.keys().find_map(|key| form(key.get_ref()))
}

fn is_curve(form: &str) -> bool {
    form.starts_with("over_") || matches!(form, "gradient" | "keys")
}

/// Merges tables key by key. Anything else in `changes` replaces what `base` has.
pub(super) fn merge<'a>(base: &mut Tree<'a>, changes: Tree<'a>) {
    merge_value(base, changes, false);
}

fn merge_value<'a>(base: &mut Tree<'a>, changes: Tree<'a>, holds_names: bool) {
    let DeValue::Table(table) = changes.get_ref() else { return *base = changes };
    match base.get_ref() {
        DeValue::Table(inherited) => {
            if let Some((old, new)) =
                form_of(inherited).zip(form_of(table)).filter(|(old, new)| old != new && !holds_names)
            {
                let both_curves = is_curve(old) && is_curve(new);
                split_off(base, |key, _| match key {
                    "interpolation" => !both_curves,
                    "over" | "weights" | "at" | "wave" | "steps" => true,
                    _ => form(key).is_some(),
                });
            }
        }
        DeValue::Array(items) if numbers_elements(table, items.len()) => {}
        _ => return *base = changes,
    }
    // Faults of the whole are then shown where it was last changed.
    *base = Tree::new(changes.span(), std::mem::replace(base.get_mut(), DeValue::Boolean(false)));
    let DeValue::Table(table) = changes.into_inner() else { return };
    for (key, value) in table {
        if let Some(inherited) = child(base, key.get_ref()) {
            merge_value(inherited, value, !holds_names && NAMED.contains(&&**key.get_ref()));
            continue;
        }
        match base.get_mut() {
            DeValue::Table(table) => _ = table.insert(key, value),
            DeValue::Array(items) => items.push(value),
            _ => {}
        }
    }
}

/// Whether each key is the number of an element, or of the next one to be added.
fn numbers_elements(table: &DeTable, mut length: usize) -> bool {
    let is_element = |key: &str| {
        let index = key.parse::<usize>().unwrap_or(usize::MAX);
        length += usize::from(index == length);
        index < length
    };
    !table.is_empty() && table.keys().map(|key| &**key.get_ref()).all(is_element)
}

/// Removes what some dotted paths lead to, or says which of them is at fault.
pub(super) fn remove(tree: &mut Tree, paths: &[String]) -> Result<(), (usize, Problem)> {
    let mut found = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        found.push(follow(tree, path).map_err(|problem| (index, problem))?);
    }
    // Later elements go first, so that the numbers of the others stay true.
    found.sort_by_cached_key(|keys| keys.iter().map(|key| (key.len(), key.clone())).collect::<Vec<_>>());
    found.dedup();
    for mut keys in found.into_iter().rev() {
        let last = keys.pop().unwrap_or_default();
        let Some(owner) = keys.iter().try_fold(&mut *tree, |tree, key| child(tree, key)) else { continue };
        if let DeValue::Array(items) = owner.get_mut() {
            let kept = items.iter().enumerate().filter(|(index, _)| Ok(*index) != last.parse());
            *items = kept.map(|(_, item)| item.clone()).collect();
        } else {
            split_off(owner, |key, _| key == last);
        }
    }
    Ok(())
}

/// The keys of a dotted path that leads somewhere.
fn follow(mut tree: &mut Tree, path: &str) -> Result<Vec<String>, Problem> {
    let fault = |message| Problem::new(FieldPath::default(), message);
    let keys = keys_of(path).ok_or_else(|| {
        fault(format!("`{path}` is not a path such as `layers.smoke` or `layers.'Fire/Torch'`"))
    })?;
    for (depth, key) in keys.iter().enumerate() {
        if child(tree, key).is_none() {
            let problem = fault(format!("the extended effect has no `{}`", keys[..=depth].join(".")));
            let known: Vec<_> =
                tree.get_ref().as_table().into_iter().flatten().map(|(key, _)| &**key.get_ref()).collect();
            let is_layer = depth == 0
                && tree
                    .get_ref()
                    .get("layers")
                    .is_some_and(|layers| layers.get_ref().get(key.as_str()).is_some());
            return Err(match tree.get_ref() {
                _ if is_layer => problem.with_help(format!("did you mean `layers.{path}`?")),
                DeValue::Array(items) => {
                    problem.with_help(format!("there are {} elements, numbered from 0", items.len()))
                }
                _ if known.is_empty() => problem,
                _ => problem.with_help(format!("it has `{}`", known.join("`, `"))).suggesting(key, known),
            });
        }
        tree = child(tree, key).expect("it was just found");
    }
    Ok(keys)
}

fn keys_of(path: &str) -> Option<Vec<String>> {
    let line = format!("{path} = 0");
    let (table, mut keys) = (DeTable::parse(&line).ok()?, Vec::new());
    let mut inner = Some(table.get_ref());
    while let Some(table) = inner {
        let (key, value) = table.iter().next().filter(|_| table.len() == 1)?;
        keys.push(key.get_ref().to_string());
        inner = value.get_ref().as_table();
    }
    Some(keys)
}

//! A name of its own for every effect.

use std::collections::{HashMap, HashSet};

use super::Script;
use crate::Entry;

/// Puts entries in the order of their files, and calls those that share a name `FILE:NAME`.
pub(super) fn sort_and_qualify(entries: &mut [Entry], scripts: &[Script]) {
    let files = scripts.iter().map(|script| &script.file).enumerate();
    let files: HashMap<_, _> = files.map(|(order, file)| (file.name(), (order, file))).collect();
    entries
        .sort_by_cached_key(|entry| files.get(entry.definition.file()).map_or(usize::MAX, |found| found.0));

    let mut namesakes = HashMap::<_, Vec<_>>::new();
    for (index, entry) in entries.iter().enumerate() {
        namesakes.entry(entry.name.clone()).or_default().push(index);
    }
    let mut taken: HashSet<_> = namesakes.keys().cloned().collect();
    for entry in entries.iter_mut().filter(|entry| namesakes[&entry.written_name].len() > 1) {
        let (file, name) = (entry.definition.file(), &entry.written_name);
        let mut qualified = format!("{file}:{name}");
        if taken.contains(&qualified) {
            qualified = format!("{file}:{}:{name}", entry.definition.line());
        }
        if taken.contains(&qualified) {
            qualified = format!("{}:{name}", entry.definition);
        }
        taken.insert(qualified.clone());
        entry.name = qualified;
    }
}

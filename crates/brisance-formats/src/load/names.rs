//! A name of its own for every effect.

use std::collections::HashMap;

use super::Script;
use crate::Entry;

/// Puts entries in the order of their files, and calls those that share a name `FILE:NAME`.
pub(super) fn sort_and_qualify(entries: &mut [Entry], scripts: &[Script]) {
    let files = scripts.iter().map(|script| &script.file).enumerate();
    let files: HashMap<_, _> = files.map(|(order, file)| (file.name(), (order, file))).collect();
    entries
        .sort_by_cached_key(|entry| files.get(entry.definition.file()).map_or(usize::MAX, |found| found.0));

    // A path from the root is the same wherever the command is run, but two roots may both have it.
    let short_file = |entry: &Entry| {
        let name = entry.definition.file();
        files.get(name).map_or(name, |(_, file)| file.path()).to_owned()
    };
    let forms: [&dyn Fn(&Entry) -> String; 4] = [
        &short_file,
        &|entry| entry.definition.file().into(),
        &|entry| format!("{}:{}", short_file(entry), entry.definition.line()),
        &|entry| entry.definition.to_string(),
    ];
    for form in forms {
        let mut counts = HashMap::<_, usize>::new();
        entries.iter().for_each(|entry| *counts.entry(entry.name.clone()).or_default() += 1);
        if counts.len() == entries.len() {
            return;
        }
        for entry in entries.iter_mut().filter(|entry| counts[&entry.name] > 1) {
            entry.name = format!("{}:{}", form(entry), entry.written_name);
        }
    }
    // A loop can declare several at one place.
    let mut counts = HashMap::<_, usize>::new();
    for entry in entries {
        let count = counts.entry(entry.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            entry.name += &format!("#{count}");
        }
    }
}

//! Which volumes are worth asking for a file. A game's folder may hold thousands of archives.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::Volume;
use crate::limits;

#[derive(Debug)]
pub(super) struct Volumes {
    pub all: Vec<Arc<Volume>>,
    directory: OnceLock<Directory>,
}

/// Numbers of volumes. The tables are of archives, by keys in lower case.
#[derive(Debug, Default)]
struct Directory {
    /// Folders and the like, which are asked for anything.
    loose: Vec<usize>,
    by_path: Table,
    by_name: Table,
    by_title: Table,
}

type Table = HashMap<String, Vec<usize>>;

fn note(table: &mut Table, key: &str, volume: usize, most: usize) {
    let volumes = table.entry(key.to_lowercase()).or_default();
    volumes.extend((volumes.len() < most).then_some(volume));
}

impl Directory {
    fn of(volumes: &[Arc<Volume>]) -> Self {
        let mut directory = Self::default();
        for (number, volume) in volumes.iter().enumerate() {
            if !volume.is_archive() {
                directory.loose.push(number);
                continue;
            }
            volume.titles().for_each(|title| note(&mut directory.by_title, title, number, limits::NAMESAKES));
            for file in volume.files() {
                note(&mut directory.by_path, file.path(), number, 1);
                note(&mut directory.by_name, file.file_name(), number, limits::NAMESAKES);
            }
        }
        directory
    }
}

impl Volumes {
    pub fn new(all: Vec<Arc<Volume>>) -> Self {
        Self { all, directory: OnceLock::new() }
    }

    pub fn for_path(&self, path: &str) -> impl Iterator<Item = &Arc<Volume>> {
        self.asked(|directory| &directory.by_path, [path])
    }

    pub fn for_name(&self, name: &str) -> impl Iterator<Item = &Arc<Volume>> {
        self.asked(|directory| &directory.by_name, [name])
    }

    /// Those that may be called like one of a path's folders.
    pub fn for_titles_in(&self, path: &str) -> impl Iterator<Item = &Arc<Volume>> {
        self.asked(|directory| &directory.by_title, path.split('/'))
    }

    fn asked<'k>(
        &self,
        table: fn(&Directory) -> &Table,
        keys: impl IntoIterator<Item = &'k str>,
    ) -> impl Iterator<Item = &Arc<Volume>> {
        let directory = self.directory.get_or_init(|| Directory::of(&self.all));
        let (mut numbers, table) = (directory.loose.clone(), table(directory));
        if !table.is_empty() {
            numbers.extend(keys.into_iter().filter_map(|key| table.get(&key.to_lowercase())).flatten());
            numbers.sort_unstable();
            numbers.dedup();
        }
        numbers.into_iter().map(|number| &self.all[number])
    }
}

//! Which scripts under the root declare a name or set a global variable.

use std::collections::HashMap;
use std::rc::Rc;

use super::objects::remoteness;
use crate::lowering::namesakes::Namesakes;
use crate::torque::limits;
use crate::torque::profile::{Profile, marker_in};
use crate::torque::script::{Script, lexer, names};
use crate::{Context, File, Text};

#[derive(Default)]
pub struct Catalog {
    /// By name in lower case. A variable's has its `$`, and no index.
    providers: HashMap<String, Namesakes<()>>,
    scripts: Vec<(File, Text)>,
}

impl Catalog {
    /// Skims the set's scripts, whatever they are called, and all others that a script may name.
    /// Only those that are yet to run can provide anything.
    pub fn new(
        set: &[File],
        parsed: &HashMap<File, Option<Rc<Script>>>,
        is_new: impl Fn(&File) -> bool,
        context: &mut Context,
    ) -> Self {
        let is_script = |file: &File| file.has_extension("cs") || file.has_extension("tscript");
        let others = context.files().all().filter(is_script);
        let files: Vec<_> = set.iter().filter(|file| !is_script(file)).cloned().chain(others).collect();
        let mut catalog = Self::default();
        for file in files {
            if let Ok(text) = context.try_text(&file) {
                if is_new(&file) {
                    let names = match parsed.get(&file) {
                        Some(Some(script)) => script.provided.clone(),
                        _ => names::provided(lexer::tokens(text.as_str()).take(limits::TOKENS)),
                    };
                    catalog.add(&file, names);
                }
                catalog.scripts.push((file, text));
            }
        }
        catalog
    }

    fn add(&mut self, file: &File, names: Vec<String>) {
        for name in names {
            let files = self.providers.entry(name).or_default();
            if files.last_file() != Some(file) {
                files.push(file, ());
            }
        }
    }

    /// The accepted script that provides a name and is nearest to `from`.
    pub fn provider(&self, name: &str, from: &File, accept: impl Fn(&File) -> bool) -> Option<File> {
        let files = self.providers.get(&name.to_ascii_lowercase())?;
        files
            .near(from)
            .map(|(file, ())| file)
            .filter(|file| accept(file))
            .min_by_key(|file| remoteness(from, file))
            .cloned()
    }

    /// The engine that the nearest script with any sign of one is written for.
    pub fn nearest_marker(&self, from: &File) -> Option<Profile> {
        let mut in_game: Vec<_> =
            self.scripts.iter().filter(|(file, _)| file.shares_root_with(from)).collect();
        in_game.sort_by_cached_key(|(file, _)| from.distance_to(file));
        in_game.into_iter().find_map(|(file, text)| marker_in(file, lexer::tokens(text.as_str())))
    }
}

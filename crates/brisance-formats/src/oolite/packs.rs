//! The places that the game reads from, in its order: its own `Resources`, then add-on folders and their packs.
//!
//! A place is known by the name of its folder, of which its files' names are continuations.

use std::collections::{HashMap, HashSet};

use brisance_effect::IndexMap;

use super::plist::{self, Plist};
use super::recognize::Role;
use crate::{Context, Diagnostic, File, Location, Severity};

const MANIFEST: &str = "manifest.plist";
const MANIFEST_KEYS: [&str; 4] = ["identifier", "title", "version", "required_oolite_version"];

pub struct Packs {
    /// The files to read, of which later ones win.
    pub scripts: Vec<Script>,
    /// Each place's rank, of which higher ones win.
    pub ranks: HashMap<String, usize>,
    /// The archives that the game would not load.
    skipped: HashSet<String>,
}

pub struct Script {
    pub file: File,
    /// Whether its entries are effects of the set. If not, they are only there to be referred to.
    pub is_in_set: bool,
    /// An entry replaces an earlier one of its name only within one scope. All that the game layers has `None`.
    pub scope: Option<String>,
}

impl Packs {
    pub fn survey(set: &[File], context: &mut Context) -> Self {
        let mut packs = Self { scripts: Vec::new(), ranks: HashMap::new(), skipped: HashSet::new() };
        let own: HashSet<_> = set.iter().map(File::name).collect();
        let others: Vec<_> = context
            .files()
            .all()
            .filter(|file| Role::by_name(file).is_some() && !own.contains(file.name()))
            .collect();
        packs.rank(set, context);
        packs.check_manifests(set, context);

        let is_read_by_game = |file: &&File| Role::by_name(file).is_some() && home_of(file) == place_of(file);
        let homes: HashSet<_> = set.iter().filter(is_read_by_game).map(home_of).collect();
        for file in set.iter().chain(&others) {
            let is_in_set = own.contains(file.name());
            let is_in_pack = is_pack(home_of(file)) || is_in_config(file);
            if !is_read_by_game(&file) && is_in_pack && homes.contains(home_of(file)) {
                if is_in_set {
                    let message = format!("the game does not read `{}`, so it is skipped", file.name());
                    let warning = Diagnostic::warning("ignored", Location::of_file(file.name()), message);
                    context.report(warning.with_help("to play it, name it as the only source"));
                }
            } else if !packs.is_skipped(file) {
                packs.scripts.push(Script { file: file.clone(), is_in_set, scope: scope_of(file) });
            }
        }
        let ranks = &packs.ranks;
        packs.scripts.sort_by_key(|Script { file, is_in_set, .. }| {
            (*is_in_set, ranks.get(place_of(file)), is_in_config(file))
        });

        // A lone file in `Config` has its textures one folder up, even if all of them have stand-ins.
        let is_config = |folder: &std::path::Path| {
            folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("Config"))
        };
        if set.iter().any(|file| {
            file.folder().is_empty() && file.disk_path().and_then(|path| path.parent()).is_some_and(is_config)
        }) {
            context.want_wider_root();
        }
        packs
    }

    pub fn is_skipped(&self, file: &File) -> bool {
        self.skipped.contains(top_of(file))
    }

    fn rank(&mut self, set: &[File], context: &Context) {
        // Each place in the order met, and whether it is among the sources. A pack may hold only textures.
        let mut found = IndexMap::<String, bool>::new();
        for file in context.files().all().chain(set.iter().cloned()) {
            let is_source = !context.is_only_searched(&file);
            let packs = folders_of(file.name()).chain([file.name()]).filter(|name| is_pack(name));
            let own = Role::by_name(&file).map(|_| place_of(&file));
            for place in packs.chain([top_of(&file)]).chain(own) {
                if !found.contains_key(place) {
                    found.insert(place.into(), is_source);
                }
            }
        }
        // Files in memory, or under one root, were met by path. The user's order goes before that.
        let given: IndexMap<_, _> = set.iter().map(|file| (place_of(file), ())).collect();
        found.extend(given.keys().map(|&place| (place.into(), true)));
        let mut in_given_order = given.keys().copied();
        let places = found.keys().filter_map(|place| match given.contains_key(&**place) {
            true => in_given_order.next(),
            false => Some(place.as_str()),
        });
        // A folder goes before the packs in it.
        let nested = places.flat_map(|place| folders_of(place).chain([place]));
        let mut order: IndexMap<_, _> = nested.filter_map(|place| found.get_key_value(place)).collect();
        order.sort_by_cached_key(|place, is_source| {
            (**is_source, !last_part(place).eq_ignore_ascii_case("Resources"))
        });
        self.ranks = order.into_keys().cloned().zip(0..).collect();
    }

    fn check_manifests(&mut self, set: &[File], context: &mut Context) {
        let places: HashSet<_> = set.iter().flat_map(|file| [place_of(file), top_of(file)]).collect();
        // Each archive, and the folder of its topmost manifest.
        let mut archives = IndexMap::<String, Option<String>>::new();
        for file in context.files().clone().all() {
            let is_manifest = file.file_name().eq_ignore_ascii_case(MANIFEST);
            if has_ending(top_of(&file), ".oxz") && file.disk_path().is_none() {
                let topmost = archives.entry(top_of(&file).into()).or_default();
                if is_manifest && topmost.as_ref().is_none_or(|folder| file.folder().len() < folder.len()) {
                    *topmost = Some(file.folder().into());
                }
            }
            if is_manifest && places.contains(folder_of(file.name())) {
                check_manifest(&file, context);
            }
        }
        for (archive, nested) in archives.into_iter().filter(|(_, folder)| folder.as_deref() != Some("")) {
            if places.contains(&*archive) {
                let message =
                    format!("`{archive}` has no `{MANIFEST}` at its top, so it is skipped, as in the game");
                let warning = Diagnostic::warning("missing-manifest", Location::of_file(&archive), message);
                context.report(warning.with_help(match nested {
                    Some(folder) => format!("zip what is in `{folder}`, rather than the folder itself"),
                    None => format!("add one, with the keys {}", MANIFEST_KEYS.join(", ")),
                }));
            }
            self.skipped.insert(archive);
        }
    }
}

/// Nothing in a manifest changes an explosion, so its faults are only warnings.
fn check_manifest(file: &File, context: &mut Context) {
    let manifest = Plist::open(file, context);
    if !manifest.has_errors() {
        let at = manifest
            .entries
            .first()
            .map_or_else(|| Location::of_file(file.name()), |first| first.key_at.clone());
        for key in MANIFEST_KEYS.iter().filter(|key| plist::find(&manifest.entries, key).is_none()) {
            let message =
                format!("the manifest has no `{key}`, without which the game does not load the pack");
            context.report(Diagnostic::warning("bad-manifest", at.clone(), message));
        }
    }
    for fault in manifest.faults {
        context.report(Diagnostic { severity: Severity::Warning, ..fault });
    }
}

/// A file that lies where the game would not look is not layered with the rest.
fn scope_of(file: &File) -> Option<String> {
    let place = place_of(file);
    let is_add_ons = last_part(place).eq_ignore_ascii_case("AddOns");
    match Role::by_name(file) {
        None => Some(file.name().into()),
        Some(_) if is_in_config(file) || is_pack(place) || is_add_ons || file.folder().is_empty() => None,
        Some(_) => Some(place.into()),
    }
}

/// The folder that holds a script, or that holds its `Config`.
fn place_of(file: &File) -> &str {
    let folder = folder_of(file.name());
    if is_in_config(file) { folder_of(folder) } else { folder }
}

/// The innermost pack around a script, or else its place.
fn home_of(file: &File) -> &str {
    folders_of(file.name()).filter(|folder| is_pack(folder)).last().unwrap_or(place_of(file))
}

/// The root, asset folder or archive that holds a file.
fn top_of(file: &File) -> &str {
    file.name().strip_suffix(file.path()).unwrap_or_default().trim_end_matches('/')
}

fn is_in_config(file: &File) -> bool {
    last_part(folder_of(file.name())).eq_ignore_ascii_case("Config")
}

fn is_pack(name: &str) -> bool {
    has_ending(name, ".oxp") || has_ending(name, ".oxz")
}

fn has_ending(name: &str, ending: &str) -> bool {
    name.as_bytes()[name.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
}

fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn last_part(name: &str) -> &str {
    crate::files::file_name(name)
}

/// The folders around something, outermost first. The first has no name: it is where names start.
pub fn folders_of(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(name.match_indices('/').map(|(end, _)| &name[..end]))
}

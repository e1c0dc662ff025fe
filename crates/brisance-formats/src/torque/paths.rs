//! From the paths that scripts write to files.

use std::collections::HashMap;

use super::limits;
use crate::files::{after_folder, file_name, is_too_long};
use crate::lowering::namesakes::Namesakes;
use crate::{Context, Diagnostic, File, Files};

/// What a path is meant to lead to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted {
    Script,
    Texture,
    Shape,
    Sound,
}

impl Wanted {
    /// What is tried after the path, in order.
    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Script => &["", ".tscript", ".cs"],
            Self::Texture => &["", ".png", ".jpg", ".jpeg", ".dds", ".bmp", ".tga", ".gif"],
            Self::Shape => &["", ".dts"],
            Self::Sound => &["", ".ogg", ".wav"],
        }
    }

    /// The folder that Tribes 2 leaves out of paths.
    fn implied_folder(self) -> Option<&'static str> {
        match self {
            Self::Script => None,
            Self::Texture => Some("textures"),
            Self::Shape => Some("shapes"),
            Self::Sound => Some("audio"),
        }
    }
}

#[derive(Default)]
pub struct Paths {
    /// By the name of the script's folder, and what it wrote.
    found: HashMap<(String, String, Wanted), Option<File>>,
    /// Torque 3D 4's assets by `module:name` in lower case: each description, and the path that it gives.
    assets: Option<HashMap<String, Namesakes<String>>>,
}

impl Paths {
    pub fn script(&mut self, written: &str, from: &File, context: &mut Context) -> Option<File> {
        self.find(written, Wanted::Script, from, context)
    }

    pub fn find(
        &mut self,
        written: &str,
        wanted: Wanted,
        from: &File,
        context: &mut Context,
    ) -> Option<File> {
        if is_too_long(written) {
            return None;
        }
        let key = (folder_name(from).to_owned(), written.to_owned(), wanted);
        if let Some(found) = self.found.get(&key) {
            return found.clone();
        }
        let found = if is_asset_name(written) {
            let assets = self.assets.get_or_insert_with(|| declared_assets(context));
            let namesakes =
                assets.get(&written.to_ascii_lowercase()).into_iter().flat_map(|all| all.near(from));
            let nearest = namesakes.min_by_key(|(description, _)| from.distance_to(description));
            nearest.and_then(|(description, path)| {
                let search = |path: &str| search(path, wanted, description, context.files());
                search(&format!("./{path}")).or_else(|| search(path))
            })
        } else {
            search(&written.trim().replace('\\', "/"), wanted, from, context.files())
        };
        self.found.insert(key, found.clone());
        found
    }
}

fn is_asset_name(written: &str) -> bool {
    written.contains(':') && !written.contains(['/', '\\'])
}

fn search(path: &str, wanted: Wanted, from: &File, files: &Files) -> Option<File> {
    // The index of names is quick to ask, and spares the disk most of the attempts.
    let is_known = |ending: &&str| files.has_name(&[file_name(path), ending].concat());
    let mut endings: Vec<_> = wanted.endings().iter().copied().filter(is_known).collect();
    let mut places = places(path, wanted, from);
    if endings.is_empty() {
        // The index leaves out hidden and linked folders.
        endings = wanted.endings().into();
        places.truncate(1);
    }
    let mut attempts =
        places.iter().flat_map(|place| endings.iter().map(move |ending| format!("{place}{ending}")));
    attempts.find_map(|path| files.by_path(&path, from)).or_else(|| {
        let is_from_game = !["./", "../", "~/"].iter().any(|start| path.starts_with(start));
        let mut endings = endings.iter().filter(|_| is_from_game);
        endings.find_map(|ending| files.through_root(&format!("{path}{ending}"), from))
    })
}

/// What a path may mean, from the top of the root. The game's own folder may be any above the script.
pub fn places(path: &str, wanted: Wanted, from: &File) -> Vec<String> {
    let folder = from.folder();
    if path.starts_with("./") || path.starts_with("../") {
        return vec![format!("{folder}/{path}")];
    }
    let ends = folder.match_indices('/').map(|(end, _)| end).chain([folder.len()]);
    let ancestors = ends.map(|end| &folder[..end]).filter(|ancestor| !ancestor.is_empty());
    if let Some(in_mod) = path.strip_prefix("~/") {
        return ancestors.chain([""]).map(|ancestor| format!("{ancestor}/{in_mod}")).collect();
    }
    let games: Vec<_> = [""].into_iter().chain(ancestors.rev()).collect();
    let mut places: Vec<_> = games.iter().map(|game| format!("{game}/{path}")).collect();
    if let Some(implied) = wanted.implied_folder() {
        places.extend(games.iter().map(|game| format!("{game}/{implied}/{path}")));
    }
    // An add-on names its files as if it were installed, wherever it lies.
    places.extend(games.iter().filter_map(|ancestor| {
        Some(format!("{ancestor}/{}", after_folder(path, ancestor.rsplit('/').next()?)?))
    }));
    if let Some(in_add_ons) = after_folder(path, "Add-Ons") {
        places.extend(games.iter().map(|add_ons| format!("{add_ons}/{in_add_ons}")));
    }
    places
}

fn declared_assets(context: &mut Context) -> HashMap<String, Namesakes<String>> {
    let files = context.files().clone();
    // By the name of their folder.
    let mut modules = HashMap::new();
    for file in files.all().filter(|file| file.has_extension("module")) {
        if let Some([module]) = attributes(&file, [&["ModuleId"]], context) {
            modules.entry(folder_name(&file).to_owned()).or_insert(module);
        }
    }
    let mut assets = HashMap::<_, Namesakes<_>>::new();
    for file in files.all().filter(|file| file.has_extension("asset.taml")) {
        let (folder, top) = (folder_name(&file), file.name().len().saturating_sub(file.path().len()));
        let mut ends =
            folder.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]).take_while(|&end| end >= top);
        if let Some(module) = ends.find_map(|end| modules.get(&folder[..end]))
            && let Some([name, path]) =
                attributes(&file, [&["AssetName"], &["imageFile", "fileName", "soundFile"]], context)
        {
            let path = path.trim_start_matches("@assetFile=").replace('\\', "/");
            assets.entry(format!("{module}:{name}").to_ascii_lowercase()).or_default().push(&file, path);
        }
    }
    assets
}

/// A file's whole name without its last part.
fn folder_name(file: &File) -> &str {
    file.name().strip_suffix(file.file_name()).unwrap_or_default()
}

/// Attributes of an XML file's root, each by any of some names.
fn attributes<const N: usize>(
    file: &File,
    wanted: [&[&str]; N],
    context: &mut Context,
) -> Option<[String; N]> {
    let text = context.try_text(file).ok()?;
    // The parser compares each attribute of an element with every other.
    if text.as_str().matches('=').count() > limits::ATTRIBUTES {
        let message = format!(
            "`{}` is passed over: it has more attributes than the limit of {}",
            file.name(),
            limits::ATTRIBUTES
        );
        context.report(Diagnostic::warning("limit", text.at(0..0), message));
        return None;
    }
    let document = roxmltree::Document::parse(text.as_str()).ok()?;
    let values = wanted.iter().filter_map(|names| {
        let is_wanted = |name: &str| names.iter().any(|wanted| wanted.eq_ignore_ascii_case(name));
        let value =
            document.root_element().attributes().find(|attribute| is_wanted(attribute.name()))?.value();
        (!is_too_long(value)).then(|| value.to_owned())
    });
    values.collect::<Vec<_>>().try_into().ok()
}

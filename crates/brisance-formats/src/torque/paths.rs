//! From the paths that scripts write to files.

use std::collections::HashMap;

use crate::files::after_folder;
use crate::{Context, File, Files};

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
    assets: Option<HashMap<String, Vec<(File, String)>>>,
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
        let key = (from.name().trim_end_matches(from.file_name()).to_owned(), written.to_owned(), wanted);
        if let Some(found) = self.found.get(&key) {
            return found.clone();
        }
        let found = if is_asset_name(written) {
            let assets = self.assets.get_or_insert_with(|| declared_assets(context));
            let namesakes = assets.get(&written.to_ascii_lowercase()).into_iter().flatten();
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
    let is_known = |ending: &&str| files.by_name(&format!("{path}{ending}"), from).is_some();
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

fn declared_assets(context: &mut Context) -> HashMap<String, Vec<(File, String)>> {
    let files = context.files().clone();
    let mut attributes = |file: &File, names: &[&str]| {
        let text = context.try_text(file).ok()?;
        let document = roxmltree::Document::parse(text.as_str()).ok()?;
        let is_wanted = |name: &str| names.iter().any(|wanted| wanted.eq_ignore_ascii_case(name));
        let attribute = document.root_element().attributes().find(|attribute| is_wanted(attribute.name()))?;
        Some(attribute.value().to_owned())
    };
    let modules = files.all().filter(|file| file.has_extension("module"));
    let modules: Vec<_> =
        modules.filter_map(|file| Some((attributes(&file, &["ModuleId"])?, file))).collect();
    let mut assets = HashMap::<_, Vec<_>>::new();
    for file in files.all().filter(|file| file.has_extension("asset.taml")) {
        let around = modules.iter().filter(|(_, module)| module.distance_to(&file).0 == 0);
        if let Some((module, _)) = around.min_by_key(|(_, module)| module.distance_to(&file))
            && let Some(name) = attributes(&file, &["AssetName"])
            && let Some(path) = attributes(&file, &["imageFile", "fileName", "soundFile"])
        {
            let path = path.trim_start_matches("@assetFile=").replace('\\', "/");
            assets.entry(format!("{module}:{name}").to_ascii_lowercase()).or_default().push((file, path));
        }
    }
    assets
}

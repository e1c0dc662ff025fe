//! Paths such as `textures:materials/fire.dds`, whose prefix stands for a folder.

use std::collections::BTreeMap;

use super::limits;
use crate::{File, Files};

/// The assigns that stand for a folder of the same name under `export:`.
const EXPORTED: [&str; 4] = ["textures", "meshes", "gfxlib", "anims"];

/// What projects call the folder of `export:`.
const EXPORT_FOLDERS: [&str; 2] = ["export", "export_win32"];

/// The folders that the prefixes of paths stand for, where they are not the usual ones.
///
/// By default `export:` is the parent of the nearest `gfxlib` folder above a scene; `textures:`, `meshes:`,
/// `gfxlib:` and `anims:` lie in it; and `proj:` and `home:` are its parent.
#[derive(Clone, Debug, Default)]
pub struct Assigns(BTreeMap<String, String>);

impl Assigns {
    /// Makes `name:` stand for a folder. That is a path from the top of the root or of an asset folder, an
    /// asset folder itself, or a path that starts with another assign.
    pub fn set(&mut self, name: &str, folder: &str) {
        self.0.insert(name.trim_end_matches(':').to_ascii_lowercase(), folder.into());
    }

    /// The file that a scene means by a path.
    pub(super) fn find(&self, written: &str, scene: &File, files: &Files) -> Option<File> {
        let (mut path, mut is_overridden) = (written.replace('\\', "/"), false);
        for _ in 0..limits::ASSIGN_DEPTH {
            let Some((name, rest)) = path.split_once(':') else { break };
            let name = name.to_ascii_lowercase();
            path = match self.0.get(&name) {
                Some(folder) => format!("{folder}/{rest}"),
                None if EXPORTED.contains(&name.as_str()) => format!("export:{name}/{rest}"),
                None if name == "export" && self.0.contains_key("proj") => format!("proj:export/{rest}"),
                None => break,
            };
            is_overridden |= self.0.contains_key(&name);
        }
        let under = |folder: &str, rest: &str| files.by_path(&format!("{folder}/{rest}"), scene);
        let export = export_folder(scene);
        let found = match path.split_once(':').map(|(name, rest)| (name.to_ascii_lowercase(), rest)) {
            Some((name, rest)) if name == "export" => {
                export.into_iter().chain([""]).chain(EXPORT_FOLDERS).find_map(|folder| under(folder, rest))
            }
            Some((name, rest)) if name == "proj" || name == "home" => {
                export.and_then(|export| under(&format!("{export}/.."), rest)).or_else(|| under("", rest))
            }
            _ if is_overridden => under("", &path).or_else(|| by_full_name(&path, files)),
            _ => files.beside(&path, scene).or_else(|| under("", &path)),
        };
        // Files are often passed around without their project's folders.
        let tail = path.rsplit(':').next().filter(|_| !is_overridden);
        found.or_else(|| files.by_name(tail?, scene))
    }
}

/// The parent of the nearest `gfxlib` folder above a file.
fn export_folder(scene: &File) -> Option<&str> {
    let mut folder = scene.folder();
    while !folder.is_empty() {
        let (parent, name) = folder.rsplit_once('/').unwrap_or(("", folder));
        if name.eq_ignore_ascii_case("gfxlib") {
            return Some(parent);
        }
        folder = parent;
    }
    None
}

/// The file whose name, as the user would write it, is `path`.
fn by_full_name(path: &str, files: &Files) -> Option<File> {
    fn parts(path: &str) -> impl Iterator<Item = String> {
        path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).map(str::to_lowercase)
    }
    files.namesakes(path).find(|file| parts(file.name()).eq(parts(path)))
}

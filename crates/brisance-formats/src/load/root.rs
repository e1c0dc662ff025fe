//! The search for a lone file's root.

use std::path::{Component, Path, PathBuf};

use crate::limits;

/// The folders that may be the root of a file in `folder`, nearest first. They are named as the user named
/// `folder`, which is `absolute` once links are followed.
pub(super) fn candidates(folder: &Path, absolute: &Path) -> Vec<PathBuf> {
    let canonical = |path: PathBuf| path.canonicalize().ok();
    let (home, temporary) = (std::env::home_dir().and_then(canonical), canonical(std::env::temp_dir()));
    let holds =
        |inner: &Option<PathBuf>, outer: &Path| inner.as_ref().is_some_and(|inner| inner.starts_with(outer));

    let (mut candidates, mut name) = (Vec::new(), folder.to_owned());
    for (level, ancestor) in absolute.ancestors().enumerate().take(limits::ROOT_LEVELS + 1) {
        // What lies around a folder of temporary files is other people's.
        if ancestor.parent().is_none() || holds(&home, ancestor) || (level > 0 && holds(&temporary, ancestor))
        {
            break;
        }
        if canonical(Path::new(".").join(&name)).as_deref() != Some(ancestor) {
            name = ancestor.into();
        }
        candidates.push(name.clone());
        if ancestor.join(".git").exists() {
            break;
        }
        match name.components().next_back() {
            Some(Component::Normal(_)) => _ = name.pop(),
            _ => name.push(".."),
        }
    }
    candidates
}

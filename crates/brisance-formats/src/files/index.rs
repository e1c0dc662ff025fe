//! The files of a volume, by path and by name.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::file::Member;
use super::file_name;
use crate::limits;

#[derive(Default)]
pub(super) struct Index {
    /// Sorted by path.
    pub members: Vec<Arc<Member>>,
    by_lower_name: HashMap<String, Vec<Arc<Member>>>,
    by_lower_path: OnceLock<HashMap<String, Arc<Member>>>,
    /// Whether there were more files than the limit, so that some were not seen.
    pub is_partial: bool,
    /// Whether some were left out for the length of their paths.
    pub has_long_paths: bool,
}

/// Whether a path is beyond the limits. Readers search every folder on the way to a file.
pub(crate) fn is_too_long(path: &str) -> bool {
    path.len() > limits::PATH_BYTES
        || path.bytes().filter(|&byte| byte == b'/').count() > limits::PATH_FOLDERS
}

impl Index {
    pub fn new(members: impl IntoIterator<Item = Member>, is_partial: bool) -> Self {
        let mut members: Vec<_> = members.into_iter().map(Arc::new).collect();
        let has_long_paths = members.extract_if(.., |member| is_too_long(&member.path)).count() > 0;
        members.sort_by(|a, b| a.path.cmp(&b.path));
        members.dedup_by(|a, b| a.path == b.path);
        let mut by_lower_name = HashMap::<_, Vec<_>>::new();
        for member in &members {
            by_lower_name.entry(file_name(&member.path).to_lowercase()).or_default().push(member.clone());
        }
        Self { members, by_lower_name, by_lower_path: OnceLock::new(), is_partial, has_long_paths }
    }

    pub fn exactly(&self, path: &str) -> Option<&Arc<Member>> {
        let position = self.members.binary_search_by_key(&path, |member| &member.path).ok()?;
        Some(&self.members[position])
    }

    /// The first file at a path in any letter case.
    pub fn alike(&self, path: &str) -> Option<&Arc<Member>> {
        // Most paths that get here are a reader's guesses, for which no second table need be made.
        self.named(file_name(path)).first()?;
        let table =
            || self.members.iter().rev().map(|member| (member.path.to_lowercase(), member.clone())).collect();
        self.by_lower_path.get_or_init(table).get(&path.to_lowercase())
    }

    /// The files of a name in any letter case, sorted by path.
    pub fn named(&self, name: &str) -> &[Arc<Member>] {
        self.by_lower_name.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Those of them that come just before and after a path: all, unless they exceed the limit.
    pub fn named_near(&self, name: &str, path: &str) -> &[Arc<Member>] {
        let all = self.named(name);
        let (middle, count) =
            (all.partition_point(|member| *member.path < *path), all.len().min(limits::NAMESAKES));
        &all[middle.saturating_sub(count / 2).min(all.len() - count)..][..count]
    }
}

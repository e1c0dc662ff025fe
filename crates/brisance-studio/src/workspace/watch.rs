//! Word of changes that other programs make.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::job::Wake;

#[derive(Default)]
struct Shared {
    /// Files, and folders with all that is in them.
    interests: Mutex<HashSet<PathBuf>>,
    has_changed: AtomicBool,
}

impl Shared {
    /// Hidden files are the likes of version control's, and of a save that is under way.
    fn concerns(&self, path: &Path) -> bool {
        let interests = self.interests.lock().unwrap_or_else(PoisonError::into_inner);
        let is_shown = |path: &&Path| {
            interests.contains(*path)
                || !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        path.ancestors().take_while(is_shown).any(|path| interests.contains(path))
    }
}

pub(super) struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    shared: Arc<Shared>,
}

impl Watch {
    pub fn new(wake: Wake) -> Self {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Ok(event) = event
                && !event.kind.is_access()
                && (event.need_rescan() || event.paths.iter().any(|path| theirs.concerns(path)))
            {
                theirs.has_changed.store(true, Ordering::Relaxed);
                wake();
            }
        });
        Self { watcher, shared }
    }

    /// Where the system can watch no more, changes are still found when the window gets the focus, and on saving.
    pub fn add(&mut self, path: &Path) {
        let (Ok(watcher), Ok(path)) = (&mut self.watcher, path.canonicalize()) else { return };
        if self.shared.concerns(&path) {
            return;
        }
        self.shared.interests.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
        // Editors replace a file rather than write to it, so it is its folder that is watched.
        _ = match path.parent().filter(|_| path.is_file()) {
            Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive),
            None => watcher.watch(&path, RecursiveMode::Recursive),
        };
    }

    /// Whether anything has changed since this was last asked.
    pub fn take_news(&self) -> bool {
        self.shared.has_changed.swap(false, Ordering::Relaxed)
    }
}

//! Keeping the effects in step with the documents and with the disk.

use std::sync::Arc;

use brisance::formats::AssetKind;

use super::{Watch, Workspace};
use crate::document::{Document, Home};
use crate::job::{Job, Wake};

impl Workspace {
    /// Starts to watch files. `wake` is called from other threads when [`Workspace::catch_up`] has work.
    pub fn attach(&mut self, wake: Wake) {
        (self.watch, self.wake) = (Some(Watch::new(wake.clone())), wake);
        self.watch_files();
    }

    pub(super) fn watch_files(&mut self) {
        let Some(watch) = &mut self.watch else { return };
        self.sets.iter().flat_map(|set| set.paths()).for_each(|path| watch.add(path));
        self.documents.values().filter_map(Document::home).for_each(|home| watch.add(home.path()));
        if let Some(playable) = self.focus.as_ref().and_then(|focus| focus.playable.as_ref()) {
            let mut effect = playable.effect.clone();
            for kind in AssetKind::ALL {
                kind.visit(&mut effect, |name| Home::of(name).iter().for_each(|home| watch.add(home.path())));
            }
        }
    }

    pub(super) fn note_edits(&mut self) {
        let revisions = self.documents.values().map(Document::revision).sum();
        if std::mem::replace(&mut self.revisions, revisions) != revisions {
            self.epoch += 1;
        }
    }

    /// Brings the selected effect up to date with the documents. Returns whether there was anything to do.
    pub fn refresh(&mut self) -> bool {
        if self.watch.as_ref().is_some_and(Watch::take_news) {
            self.look_outside();
        }
        self.note_edits();
        let Some(mut focus) = self.focus.take_if(|focus| focus.epoch != self.epoch) else { return false };
        let library = Arc::new(focus.read_again(&self.loader()));
        focus.follow(library, self.epoch, self.sets[focus.set].generation);
        let lacks_documents = focus.files.iter().any(|file| !self.documents.contains_key(file));
        self.focus = Some(focus);
        if lacks_documents {
            self.open_documents();
        }
        true
    }

    /// Takes up what other programs have changed.
    pub fn look_outside(&mut self) {
        self.documents.values_mut().for_each(Document::look_outside);
        self.sets.iter_mut().for_each(|set| set.needs_walk = set.paths().count() > 0);
    }

    /// Whether some set is behind the documents or the disk.
    pub fn is_behind(&self) -> bool {
        self.sets.iter().any(|set| set.job.is_some() || set.needs_walk || set.epoch != self.epoch)
    }

    /// Has other threads read the sets that are behind, and takes up what they have read.
    pub fn catch_up(&mut self) {
        if !self.is_behind() {
            return;
        }
        self.note_edits();
        let (loader, epoch) = (self.loader(), self.epoch);
        for (index, set) in self.sets.iter_mut().enumerate() {
            match Job::finish(&mut set.job) {
                Some((library, read_at, was_walked)) if read_at == epoch => {
                    set.adopt(library, epoch);
                    // Counted from the top, so that it equals no other set's.
                    set.generation += u64::from(was_walked) << 32;
                    if let Some(focus) = self.focus.as_mut().filter(|focus| focus.set == index) {
                        focus.follow(set.library.clone(), epoch, set.generation);
                    }
                }
                Some((_, _, was_walked)) => set.needs_walk |= was_walked,
                None => {}
            }
            if set.job.is_none() && (set.needs_walk || set.epoch != epoch) {
                let (loader, library) = (loader.clone().sources(set.sources.clone()), set.library.clone());
                let walks = std::mem::take(&mut set.needs_walk);
                let read =
                    move || if walks { loader.load_anyway() } else { loader.read_again(&library, |_| true) };
                set.job = Some(Job::start(&self.wake, move || (read(), epoch, walks)));
            }
        }
        self.open_documents();
    }
}

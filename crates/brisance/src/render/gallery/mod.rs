//! A static page of animated previews and diagnostics, for all the effects of a game.
//!
//! ```
//! use brisance::render::Request;
//! use brisance::render::gallery::Gallery;
//! use brisance::Library;
//!
//! let library = Library::builtin();
//! let gallery = Gallery { view: Request { size: [40, 30], ..Request::default() }, ..Gallery::default() };
//!
//! let folder = tempfile::tempdir()?;
//! let written = gallery.write(&library, &[library.entry("sparks")?], folder.path(), || ())?;
//! assert!(written.page.ends_with("index.html") && written.undrawn.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod page;
mod preview;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use brisance_formats::Entry;
use brisance_sim::{Settings, Spawn};

use super::error::require;
use super::{Error, Request, output};
use crate::Library;
use crate::convert::FileNames;
use crate::staging::{Staging, WriteError};
use crate::workers;
use page::{Card, Page, Picture};
use preview::Preview;

/// The name of a gallery's page within its folder.
pub const PAGE: &str = "index.html";
/// The most pixels in all the frames of one preview.
pub const MAX_PREVIEW_PIXELS: u64 = 1 << 26;

/// How effects are shown on a page. Whatever is `None` is chosen for each effect.
#[derive(Clone, Debug)]
pub struct Gallery {
    /// The page's heading.
    pub title: String,
    /// The previews' size, camera, background and light. Its times and shake play no part.
    pub view: Request,
    /// The first frame's moment. If only `duration` is given, this is 0.
    pub start: Option<f64>,
    /// How long each preview plays.
    pub duration: Option<f64>,
    /// Frames a second.
    pub fps: Option<f64>,
    /// How each effect is started.
    pub spawn: Spawn,
    /// Those of each effect's world. Its threads take an effect each.
    pub settings: Settings,
}

impl Default for Gallery {
    fn default() -> Self {
        Self {
            title: "Effects".into(),
            view: Request { size: [224, 168], ..Request::default() },
            start: None,
            duration: None,
            fps: None,
            spawn: Spawn::at([0.0; 3]),
            settings: Settings::default(),
        }
    }
}

/// A finished gallery.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    /// The file to open.
    pub page: PathBuf,
    /// The names of effects that play but were past a limit of drawing, each with the reason.
    pub undrawn: Vec<(String, Error)>,
}

impl Gallery {
    /// Fails if what is given is impossible or past a limit.
    pub fn check(&self) -> Result<(), Error> {
        let request = preview::request(self);
        request.check()?;
        output::Output::new("preview.gif")?.check(&request)?;
        let frames = self
            .duration
            .map_or(preview::MOST_CHOSEN_FRAMES, |duration| preview::times(self, 0.0, duration).count());
        self.check_pixels(frames)
    }

    fn check_pixels(&self, frames: u32) -> Result<(), Error> {
        let [width, height] = self.view.size;
        require(u64::from(width) * u64::from(height) * u64::from(frames) <= MAX_PREVIEW_PIXELS, || {
            format!(
                "{frames} frames of {width}x{height} are more than the limit of {MAX_PREVIEW_PIXELS} pixels in a preview"
            )
        })
    }

    /// Writes [`PAGE`] and its pictures into a folder, all or none, for some of a library's entries. One that
    /// cannot be played or drawn is listed with the reason.
    ///
    /// `progress` is called after each entry, from any thread.
    pub fn write(
        &self,
        library: &Library,
        entries: &[&Entry],
        folder: impl AsRef<Path>,
        progress: impl Fn() + Sync,
    ) -> Result<Written, Error> {
        self.check()?;
        let folder = folder.as_ref();
        let files = Files { folder, staging: Mutex::new(Staging::new(folder)?) };
        // First, since it fails soonest, and since it compiles the effects in an order that threads would not keep.
        let page = files.create(PAGE)?;
        let diagnostics = if entries.len() == library.entries().len() {
            library.diagnostics()
        } else {
            library.diagnostics_of(entries.iter().copied())
        };

        let mut names = FileNames::default();
        let stem =
            |entry: &&Entry| names.claim("previews", &entry.written_name.replace(['/', '\\', '.'], "_"), "");
        let stems: Vec<_> = entries.iter().map(stem).collect();
        let threads = 0..self.settings.threads.min(entries.len()).max(1);
        let cards = workers::share(threads, 0..entries.len(), |_, index| {
            let entry = entries[index];
            let picture = match library.is_playable(entry).then(|| Preview::draw(self, library, entry)) {
                None => Picture::Unplayable,
                Some(Err(error)) => Picture::Undrawn(error),
                Some(Ok(preview)) => files.add(&stems[index], &preview)?,
            };
            progress();
            Ok::<_, Error>(Card { entry, picture })
        })?;

        let html = Page { gallery: self, library, cards: &cards, diagnostics: &diagnostics };
        files.fill(PAGE, page, |sink| write!(sink, "{html}"))?;
        files.staging.into_inner().unwrap_or_else(PoisonError::into_inner).commit()?;
        let undrawn = |card: Card| match card.picture {
            Picture::Undrawn(error) => Some((card.entry.name.clone(), error)),
            _ => None,
        };
        Ok(Written { page: folder.join(PAGE), undrawn: cards.into_iter().filter_map(undrawn).collect() })
    }
}

/// A folder's new files, to which any thread may add.
struct Files<'a> {
    folder: &'a Path,
    staging: Mutex<Staging>,
}

impl Files<'_> {
    fn add(&self, stem: &str, preview: &Preview) -> Result<Picture, WriteError> {
        let (animation, still) = (format!("{stem}.gif"), format!("{stem}.png"));
        let Preview { shot, frames, .. } = preview;
        self.fill(&animation, self.create(&animation)?, |sink| output::write_gif(sink, frames, shot, 1))?;
        self.fill(&still, self.create(&still)?, |sink| output::write_still(sink, preview.fullest(), shot))?;
        Ok(Picture::Drawn { animation, still, remark: preview.remark() })
    }

    fn create(&self, path: &str) -> Result<File, WriteError> {
        self.staging.lock().unwrap_or_else(PoisonError::into_inner).create(path)
    }

    fn fill(
        &self,
        path: &str,
        file: File,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let mut sink = BufWriter::new(file);
        write(&mut sink)
            .and_then(|()| sink.flush())
            .map_err(|error| WriteError(self.folder.join(path), error))
    }
}

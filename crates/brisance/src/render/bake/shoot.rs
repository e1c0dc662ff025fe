//! Draws a plan's frames. Each thread plays the effects for itself, and takes whole frames.

use std::ops::{ControlFlow, Range};

use brisance_effect::Image;
use brisance_raster::Renderer;
use brisance_sim::{Camera, Frame, Settings};

use super::atlas::Animation;
use super::cells::check_pixels;
use super::matte::{Matte, without_added_light};
use super::plate::Plate;
use super::{Cells, Plan, area};
use crate::Library;
use crate::render::error::require;
use crate::render::show::Playback;
use crate::render::{Error, Shot, Show};
use crate::workers;

/// Each worker holds a world and a picture. Further threads share the workers' frames by tiles.
const MOST_WORKERS: usize = 4;
const MOST_PIXELS_AT_ONCE: u64 = 1 << 24;

impl Show<'_> {
    /// Draws some of a plan's frames. Their pixels depend neither on the range nor on the threads.
    ///
    /// `progress` is called after each frame, from any thread, and may break off the work.
    pub fn bake(
        &self,
        plan: &Plan,
        frames: Range<u32>,
        progress: impl Fn() -> ControlFlow<()> + Sync,
    ) -> Result<Cells, Error> {
        plan.check()?;
        require(!frames.is_empty() && frames.end <= plan.frames(), || {
            format!("the range must lie within the sheet's frames, which are 0 to {}", plan.frames() - 1)
        })?;
        check_pixels(frames.len() as u32, plan.shot.size)?;

        let threads = self.settings.threads.max(1);
        let fitting = (MOST_PIXELS_AT_ONCE / area(plan.sampled_size())).max(1) as usize;
        let count = threads.min(MOST_WORKERS).min(fitting).min(frames.len());
        let threads = threads.div_ceil(count);
        // Frames that others draw are not seen here, which must change nothing.
        let settings = Settings { threads, freeze_unseen: false, ..self.settings.clone() };
        let reel = |first| Reel { playback: self.start_with(settings.clone()), next: first };
        let worker = |_| Worker {
            reels: [reel(0), reel(plan.frames())],
            renderer: Renderer::with_threads(threads),
            over_black: Image::default(),
            plate: Plate::new(plan.shot.size),
        };
        let (library, matte) = (self.library, Matte::new(self.scene(&plan.shot), plan.blend_space));
        let jobs = frames.start as usize..frames.end as usize;
        let images = workers::share((0..count).map(worker), jobs, |worker, index| {
            let image = worker.cell(library, plan, &matte, index as u32)?;
            if progress().is_break() { Err(Error::Cancelled) } else { Ok(image) }
        })?;
        Ok(Cells { animation: Animation::new(self, plan), images: frames.zip(images).collect() })
    }
}

/// A playing of the show, and the frame that it comes to next.
struct Reel {
    playback: Playback,
    next: u32,
}

impl Reel {
    /// It stops at the frames that it passes too, so that its clock is rounded alike whichever are drawn.
    fn frame(&mut self, shot: &Shot, index: u32) -> Frame<'_> {
        for passed in self.next..=index {
            self.playback.advance_to(shot.times.start + f64::from(passed) / shot.times.fps);
        }
        self.next = index + 1;
        self.playback.frame(&shot.camera())
    }
}

struct Worker {
    /// For the sheet's own span, and for what follows the end of a loop.
    reels: [Reel; 2],
    renderer: Renderer,
    over_black: Image,
    plate: Plate,
}

impl Worker {
    fn cell(&mut self, library: &Library, plan: &Plan, matte: &Matte, index: u32) -> Result<Image, Error> {
        let faded = (plan.overlap.unwrap_or(0.0) * f64::from(plan.frames())).round() as u32;
        let later = faded.saturating_sub(index) as f32 / (faded + 1) as f32;
        let parts = [(index, 1.0 - later), (index + plan.frames(), later)];
        for (reel, (index, share)) in self.reels.iter_mut().zip(parts).filter(|(_, (_, share))| *share > 0.0)
        {
            // The effects see the cell's own size, so that what they measure in pixels does not shrink.
            let frame = reel.frame(&plan.shot, index);
            let frame = Frame { camera: Camera { viewport: plan.sampled_size(), ..frame.camera }, ..frame };
            self.over_black.clone_from(self.renderer.draw(&frame, &matte.over_black, library)?);
            let batches = &without_added_light(&frame);
            let backlit = self.renderer.draw(&Frame { batches, ..frame }, &matte.backlit, library)?;
            matte.expose(&mut self.plate, &self.over_black, backlit, share);
        }
        Ok(self.plate.develop(&matte.scale, plan.alpha, plan.feather))
    }
}

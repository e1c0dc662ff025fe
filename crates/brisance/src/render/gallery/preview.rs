//! One effect's animation, at a bounded cost.

use brisance_effect::Image;
use brisance_formats::Entry;
use brisance_sim::{Frame, Settings};

use super::Gallery;
use crate::Library;
use crate::render::framing::{Budget, Thinned, thin_out};
use crate::render::{Error, Request, Shot, Show, Times, When};

/// The frames that a preview should have, and the frame rates that it may have to get near that.
const FRAMES: f64 = 40.0;
const RATES: [f64; 2] = [8.0, 25.0];
/// The longest action that framing chooses, at the lowest rate.
pub const MOST_CHOSEN_FRAMES: u32 = 96;
/// In seconds. A shorter action is followed by a pause, or it would strobe.
const SHORTEST: f64 = 1.0;
/// Past so many sprites in a frame, or so many times over the picture, some are left out.
const MOST_SPRITES: usize = 200_000;
const MOST_LAYERS: f64 = 200.0;
/// In units of a playback's work. Past it, the preview ends.
const MOST_WORK: u64 = 1_000_000_000;

pub struct Preview {
    pub shot: Shot,
    /// At least one.
    pub frames: Vec<Image>,
    /// For each frame, how far it differs from its first pixel.
    contrasts: Vec<u64>,
    is_reduced: bool,
}

pub fn request(gallery: &Gallery) -> Request {
    let Gallery { start, duration, fps, view, .. } = *gallery;
    Request { when: When::Animation { start, duration, fps: fps.unwrap_or(RATES[1]) }, ..view }
}

pub fn times(gallery: &Gallery, start: f64, action: f64) -> Times {
    let fps = gallery.fps.unwrap_or((FRAMES / action).round().clamp(RATES[0], RATES[1]));
    Times { start, duration: gallery.duration.unwrap_or(action.max(SHORTEST)), fps }
}

impl Preview {
    pub fn draw(gallery: &Gallery, library: &Library, entry: &Entry) -> Result<Self, Error> {
        let mut show = Show::new(library, Settings { threads: 1, ..gallery.settings.clone() });
        show.add(&entry.name, gallery.spawn.clone()).map_err(|error| Error::Request(error.to_string()))?;
        let shot = show.plan_within(&request(gallery), &mut Budget::small())?;
        let shot = Shot { times: times(gallery, shot.times.start, shot.times.duration), ..shot };
        gallery.check_pixels(shot.times.count())?;

        let mut preview = Self { shot, frames: Vec::new(), contrasts: Vec::new(), is_reduced: false };
        let mut playback = show.start();
        for time in shot.times.moments() {
            if !playback.advance_while(time, |work| work < MOST_WORK) {
                preview.is_reduced = true;
                break;
            }
            let frame = playback.frame(&shot.camera());
            let Thinned { batches, sprites, .. } = thin_out(&frame, MOST_SPRITES, MOST_LAYERS);
            preview.is_reduced |= sprites.len() < frame.sprites.len();
            let image = show.draw(&Frame { batches: &batches, sprites: &sprites, ..frame }, &shot)?;
            preview.contrasts.push(contrast(image));
            preview.frames.push(image.clone());
        }
        if preview.frames.is_empty() {
            return Err(Error::Request(
                "playing it up to its first frame is past the limit of work for a preview".into(),
            ));
        }
        Ok(preview)
    }

    /// The frame with the most to see, if that lasts to the next: a flash hides more than it shows.
    pub fn fullest(&self) -> &Image {
        let lasting = |index: usize| self.contrasts[index..].iter().take(2).min().copied();
        let best = (0..self.frames.len()).max_by_key(|&index| (lasting(index), self.contrasts[index]));
        &self.frames[best.unwrap_or(0)]
    }

    /// What the picture itself does not tell.
    pub fn remark(&self) -> Option<&'static str> {
        let is_blank =
            self.frames.iter().all(|frame| frame.rgba == self.frames[0].rgba) && self.contrasts[0] == 0;
        if is_blank { Some("Nothing to see") } else { self.is_reduced.then_some("Too heavy to show in full") }
    }
}

fn contrast(image: &Image) -> u64 {
    let first = image.pixels()[0];
    let plain = [first; 64];
    // In this form, sixteen bytes take one instruction.
    let difference = |bytes: &[u8]| {
        bytes.iter().zip(plain.as_flattened()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
    };
    image.rgba.chunks(size_of_val(&plain)).map(|bytes| u64::from(difference(bytes))).sum()
}

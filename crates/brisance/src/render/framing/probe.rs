//! Small trial pictures, and what is in them.

use std::ops::Range;

use brisance_effect::Image;
use glam::DVec2;

use crate::render::{Error, Lens, Shot, Show, Viewpoint};

/// The longer side of a trial picture, in pixels.
const SIDE: u32 = 192;
/// How many times as far as the shot a trial picture reaches, so that it shows what spills over.
const OVERSCAN: f64 = 1.5;
/// The share of the ink that may be cut off at each side.
const SPILL: f32 = 0.004;

/// What the effects leave on a transparent picture.
pub struct Ink {
    /// For each moment, the sum of the pixels' opacities.
    pub coverage: Vec<f32>,
    /// The same, with bright pixels counting for more.
    pub interest: Vec<f32>,
    /// For each column, and each row, how much is seen in it at any moment.
    profiles: [Vec<f32>; 2],
}

/// Draws each of a shot's moments from each of some viewpoints.
pub fn look(show: &mut Show, shot: &Shot, viewpoints: &[Viewpoint]) -> Result<Vec<Ink>, Error> {
    let longer = shot.size[0].max(shot.size[1]);
    let size = shot.size.map(|side| (side * SIDE).div_ceil(longer));
    let fov = 2.0 * libm::atan(shot.lens.slope() * OVERSCAN).to_degrees() as f32;
    let trial = Shot { size, lens: Lens { fov, ..shot.lens }, background: None, ..*shot };
    let blank = |_| Ink {
        coverage: Vec::new(),
        interest: Vec::new(),
        profiles: size.map(|side| vec![0.0; side as usize]),
    };
    let mut inks: Vec<_> = viewpoints.iter().map(blank).collect();
    let mut playback = show.start();
    for time in shot.times.moments() {
        playback.advance_to(time);
        for (&viewpoint, ink) in viewpoints.iter().zip(&mut inks) {
            ink.add(show.draw(&mut playback, &Shot { viewpoint, ..trial }.camera(), &trial)?);
        }
    }
    Ok(inks)
}

impl Ink {
    fn add(&mut self, image: &Image) {
        let (mut coverage, mut interest) = (0.0, 0.0);
        for (y, row) in image.pixels().chunks(image.width as usize).enumerate() {
            for (x, pixel) in row.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
                let [r, g, b, opacity] = pixel.map(|channel| f32::from(channel) / 255.0);
                coverage += opacity;
                interest += opacity * (0.15 + r.max(g).max(b));
                // The eye still finds what is faint, but a haze of the very faintest should not count.
                let presence = opacity * opacity / (opacity * opacity + 0.02);
                self.profiles[0][x] += presence;
                self.profiles[1][y] += presence;
            }
        }
        self.coverage.push(coverage);
        self.interest.push(interest);
    }

    /// How much is seen in all.
    pub fn total(&self) -> f32 {
        self.profiles[0].iter().sum()
    }

    /// The middle and the half size of the rectangle around nearly all of it. The shot's own picture
    /// runs from −1 to 1 each way, with y up.
    pub fn extent(&self) -> Option<(DVec2, DVec2)> {
        let [across, down] = self.profiles.each_ref().map(|profile| {
            let place = |index: usize| (2.0 * index as f64 / profile.len() as f64 - 1.0) * OVERSCAN;
            bulk(profile).map(|range| DVec2::new(place(range.start), place(range.end)))
        });
        let (across, down) = (across?, down?);
        let middle = DVec2::new(across.element_sum(), -down.element_sum()) / 2.0;
        Some((middle, DVec2::new(across.y - across.x, down.y - down.x) / 2.0))
    }
}

fn bulk(profile: &[f32]) -> Option<Range<usize>> {
    let spill = profile.iter().sum::<f32>() * SPILL;
    let passes_spill = || {
        let mut sum = 0.0;
        move |amount: &f32| {
            sum += amount;
            sum > spill
        }
    };
    Some(profile.iter().position(passes_spill())?..profile.iter().rposition(passes_spill())? + 1)
}

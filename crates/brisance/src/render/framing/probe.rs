//! Small trial pictures, and what is in them.

use std::ops::Range;

use brisance_effect::Image;
use brisance_sim::Frame;
use glam::{DVec2, Vec3};

use super::budget::Budget;
use super::thinning::{Thinned, thin_out};
use crate::render::{DEFAULT_BACKGROUND, Error, Lens, Shot, Show, Viewpoint};

/// The most pixels along a side of a close look.
const CLOSE_SIDE: u32 = 480;
/// A coarse picture shows an effect's shape with this many of its sprites.
const MOST_SPRITES: usize = 40_000;
/// How many times as far as the shot a trial picture reaches, so that it shows what spills over.
const OVERSCAN: f64 = 1.5;
/// The share of the ink that may be cut off at each side, and the share that may if it is far out.
const SPILL: f32 = 0.004;
const OUTSKIRTS: f32 = 0.05;

/// What the effects leave on a transparent picture.
#[derive(Default)]
pub struct Ink {
    /// For each moment, the sum of the pixels' opacities.
    pub coverage: Vec<f32>,
    /// The same, with bright pixels counting for more.
    pub interest: Vec<f32>,
    /// For each column, and each row, how much is seen in it at any moment.
    profiles: [Vec<f32>; 2],
    /// Sums over all pixels, each times its opacity: of that opacity, and of the difference from the background.
    opacities: f32,
    differences: f32,
}

/// Draws each of a shot's moments from each of some viewpoints, coarsely and with room around it.
/// If the budget does not last to the end, nothing is seen.
pub fn look(
    show: &mut Show,
    budget: &mut Budget,
    shot: &Shot,
    viewpoints: &[Viewpoint],
) -> Result<Vec<Ink>, Error> {
    let fov = 2.0 * libm::atan(shot.lens.slope() * OVERSCAN).to_degrees() as f32;
    draw(
        show,
        budget,
        &Shot { lens: Lens { fov, ..shot.lens }, ..*shot },
        budget.side,
        MOST_SPRITES,
        viewpoints,
    )
}

/// The same, about as the shot itself will look.
pub fn look_closely(
    show: &mut Show,
    budget: &mut Budget,
    shot: &Shot,
    viewpoints: &[Viewpoint],
) -> Result<Vec<Ink>, Error> {
    draw(show, budget, shot, shot.size[0].max(shot.size[1]).min(CLOSE_SIDE), usize::MAX, viewpoints)
}

fn draw(
    show: &mut Show,
    budget: &mut Budget,
    shot: &Shot,
    side: u32,
    most_sprites: usize,
    viewpoints: &[Viewpoint],
) -> Result<Vec<Ink>, Error> {
    let size = shot.size.map(|own| (own * side).div_ceil(shot.size[0].max(shot.size[1])));
    let trial = Shot { size, background: None, ..*shot };
    let pixels = f64::from(size[0] * size[1]);
    let most_layers = budget.layers(pixels * f64::from(shot.times.count()) * viewpoints.len() as f64);
    let blank = |_| Ink { profiles: size.map(|side| vec![0.0; side as usize]), ..Ink::default() };
    let mut inks: Vec<_> = viewpoints.iter().map(blank).collect();
    let mut playback = show.start();
    for time in shot.times.moments() {
        for (&viewpoint, ink) in viewpoints.iter().zip(&mut inks) {
            if !playback.advance_while(time, |work| budget.allows(work)) {
                budget.pay_for_playing(playback.work());
                return Ok(viewpoints.iter().map(blank).collect());
            }
            let frame = playback.frame(&Shot { viewpoint, ..trial }.camera());
            let Thinned { batches, sprites, layers } = thin_out(&frame, most_sprites, most_layers);
            budget.pay_for_filling(layers * pixels);
            ink.add(show.sketch(Frame { batches: &batches, sprites: &sprites, ..frame }, &trial)?);
        }
    }
    budget.pay_for_playing(playback.work());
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
                self.opacities += opacity * opacity;
                self.differences +=
                    opacity * (Vec3::new(r, g, b) - Vec3::from(DEFAULT_BACKGROUND)).abs().max_element();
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

    /// How opaque it typically is. Sprites much smaller than a pixel give next to 0.
    pub fn clarity(&self) -> f32 {
        self.opacities / self.coverage.iter().sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// How far its colour typically is from the default background's.
    pub fn contrast(&self) -> Option<f32> {
        (self.opacities > 0.0).then(|| self.differences / self.coverage.iter().sum::<f32>())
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

/// Where nearly all of a profile is, short of what lies far beyond the most of it.
fn bulk(profile: &[f32]) -> Option<Range<usize>> {
    let (nearly_all, most) = (trimmed(profile, SPILL)?, trimmed(profile, OUTSKIRTS)?);
    let reach = most.len() / 2 + 1;
    Some(nearly_all.start.max(most.start.saturating_sub(reach))..nearly_all.end.min(most.end + reach))
}

/// What is left of a profile without this share of its sum at each end.
fn trimmed(profile: &[f32], share: f32) -> Option<Range<usize>> {
    let dropped = profile.iter().sum::<f32>() * share;
    let is_kept = || {
        let mut sum = 0.0;
        move |amount: &f32| {
            sum += amount;
            sum > dropped
        }
    };
    Some(profile.iter().position(is_kept())?..profile.iter().rposition(is_kept())? + 1)
}

//! What a user asks to bake, and the same with everything settled.

use brisance_effect::ColorSpace;
use serde::{Deserialize, Serialize};

use super::{MAX_CELLS, MAX_SUPERSAMPLE, area};
use crate::render::error::require;
use crate::render::framing::{self, Budget};
use crate::render::{Background, Error, MAX_PIXELS, Request, Shot, Show, Times, When};

const DEFAULT_FRAMES: f64 = 64.0;
/// A very short effect gets fewer frames by default, rather than more a second than this.
const FASTEST_DEFAULT_FPS: f64 = 120.0;
/// Nothing is born until time has begun, so a chosen span starts no sooner than this.
const FIRST_MOMENT: f64 = 0.01;
const DEFAULT_OVERLAP: f64 = 0.5;
/// A chosen camera leaves a margin of about this share of the cell's shorter side.
const MARGIN: u32 = 16;

/// How a sheet's colours relate to its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alpha {
    /// Shown as `color * alpha + background * (1 - alpha)`, which is what a PNG usually means. Added light
    /// has its brightest channel for an alpha, and so hides a little of what is behind it.
    #[default]
    Straight,
    /// Shown as `color + background * (1 - alpha)`, which holds smoke and added light alike.
    Premultiplied,
}

/// The frames to bake. Whatever is `None` is chosen.
///
/// Any two of `duration`, `fps` and `frames` settle the third.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bake {
    /// The first frame's moment. If the length is given, this is 0, except in a loop.
    pub start: Option<f64>,
    /// How long the frames play. At 0 there is one still.
    pub duration: Option<f64>,
    /// Frames a second.
    pub fps: Option<f64>,
    /// How many frames there are: unless `fps` is given, 64, or fewer for a very short effect.
    pub frames: Option<u32>,
    /// Whether the last frame leads into the first.
    pub looping: bool,
    /// The share of a loop in which what follows its end fades into its start: half, or none if the loop
    /// holds the whole of an effect that ends.
    pub overlap: Option<f64>,
    /// How colours relate to alpha.
    pub alpha: Alpha,
    /// The values that the engine which shows the sheet blends. Most 2D engines blend stored ones.
    pub blend_space: ColorSpace,
    /// Samples across and down each pixel.
    pub supersample: u32,
    /// The pixels over which a cell fades out at its edges: none, unless the camera is chosen too.
    pub feather: Option<u32>,
}

impl Default for Bake {
    fn default() -> Self {
        Self {
            start: None,
            duration: None,
            fps: None,
            frames: None,
            looping: false,
            overlap: None,
            alpha: Alpha::default(),
            blend_space: ColorSpace::Stored,
            supersample: 1,
            feather: None,
        }
    }
}

/// All that decides a sheet's pixels, apart from the effects themselves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The cells' size, camera and moments. Its background, ground and shake play no part.
    pub shot: Shot,
    /// The share that is cross-faded, if it is a loop.
    pub overlap: Option<f64>,
    /// How colours relate to alpha.
    pub alpha: Alpha,
    /// The values that the engine which shows the sheet blends.
    pub blend_space: ColorSpace,
    /// Samples across and down each pixel.
    pub supersample: u32,
    /// The pixels over which a cell fades out at its edges.
    pub feather: u32,
}

impl Plan {
    /// How many frames the whole sheet has.
    pub fn frames(&self) -> u32 {
        self.shot.times.count()
    }

    /// The size at which a cell is drawn.
    pub(super) fn sampled_size(&self) -> [u32; 2] {
        self.shot.size.map(|side| side * self.supersample)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.shot.times.check(self.shot.size)?;
        check_frames(self.frames())?;
        check_sampling(self.shot.size, self.supersample)?;
        check_overlap(self.overlap)
    }
}

impl Bake {
    /// Fails if what is given, with this view, is impossible or past a limit.
    pub fn check(&self, view: &Request) -> Result<(), Error> {
        self.frames.map_or(Ok(()), check_frames)?;
        require(self.fps.is_none_or(|fps| fps > 0.0), || "the frame rate must be above 0".into())?;
        self.request(view).check()?;
        if let Some(duration) = self.length() {
            let count = self.times(0.0, duration).count();
            require(self.frames.is_none_or(|frames| frames == count), || {
                format!("that duration and frame rate make {count} frames; give only two of the three")
            })?;
            check_frames(count)?;
        }
        check_sampling(view.size, self.supersample)?;
        check_overlap(self.overlap)
    }

    fn length(&self) -> Option<f64> {
        self.duration.or_else(|| Some(f64::from(self.frames?) / self.fps?))
    }

    fn times(&self, start: f64, duration: f64) -> Times {
        if duration == 0.0 {
            return Times::still(start);
        }
        let by_default = (duration * FASTEST_DEFAULT_FPS).round().clamp(1.0, DEFAULT_FRAMES);
        Times {
            start,
            duration,
            fps: self.fps.unwrap_or(self.frames.map_or(by_default, f64::from) / duration),
        }
    }

    /// What framing is asked for.
    fn request(&self, view: &Request) -> Request {
        let (start, duration) = (self.start, self.length());
        let when = match duration {
            Some(0.0) => When::Still { at: start },
            Some(seconds) => When::Animation { start, duration, fps: self.times(0.0, seconds).fps },
            None => When::Animation { start, duration, fps: self.fps.unwrap_or(30.0) },
        };
        Request { when, background: Background::Transparent, ground: false, shake: false, ..*view }
    }

    /// The same with a loop's start and overlap chosen.
    fn as_loop_of(self, show: &Show) -> Self {
        if self.start.is_some() && self.overlap.is_some() {
            return self;
        }
        let action = framing::survey(show);
        let span = action.times(None, 1.0);
        let holds_all = action.ends
            && self.start.is_none_or(|start| start <= span.start)
            && self
                .length()
                .is_none_or(|length| self.start.unwrap_or(span.start) + length >= span.start + span.duration);
        let overlap = self.overlap.or(Some(if holds_all { 0.0 } else { DEFAULT_OVERLAP }));
        Self { start: self.start.or(Some(span.start)), overlap, ..self }
    }
}

fn check_frames(frames: u32) -> Result<(), Error> {
    require((1..=MAX_CELLS).contains(&frames), || {
        format!("a sheet cannot have {frames} frames: it has from 1 to the limit of {MAX_CELLS}")
    })
}

fn check_sampling(size: [u32; 2], supersample: u32) -> Result<(), Error> {
    require((1..=MAX_SUPERSAMPLE).contains(&supersample), || {
        format!("supersampling must be from 1 to {MAX_SUPERSAMPLE}")
    })?;
    let sampled @ [width, height] = size.map(|side| side * supersample);
    require(brisance_raster::check_size(sampled).is_ok() && area(sampled) <= MAX_PIXELS, || {
        format!("supersampled, a cell is {width}x{height}, which is past the limits of a picture")
    })
}

fn check_overlap(overlap: Option<f64>) -> Result<(), Error> {
    require(overlap.is_none_or(|share| (0.0..=1.0).contains(&share)), || {
        "the overlap must be from 0 to 1".into()
    })
}

impl Show<'_> {
    /// Chooses what a bake leaves open. The view gives the cells' size, the camera and the light; its times,
    /// background, ground and shake play no part.
    ///
    /// The choices are the same on every machine, and a bake that names them gives the same plan.
    pub fn plan_bake(&mut self, view: &Request, bake: &Bake) -> Result<Plan, Error> {
        bake.check(view)?;
        let earliest = if bake.start.or(bake.length()).is_none() { FIRST_MOMENT } else { 0.0 };
        let bake = if bake.looping { bake.as_loop_of(self) } else { Bake { overlap: None, ..*bake } };
        let shot = self.plan_within(&bake.request(view), &mut Budget::small())?;
        let margin = if view.camera.is_none() { view.size[0].min(view.size[1]) / MARGIN } else { 0 };
        // Many frames of a very short effect would be past the highest frame rate.
        let shortest = f64::from(bake.frames.unwrap_or(0) / 50 + 1) / 20.0;
        let duration = bake.length().unwrap_or(shot.times.duration.max(shortest));
        let plan = Plan {
            shot: Shot { times: bake.times(shot.times.start.max(earliest), duration), ground: false, ..shot },
            overlap: bake.overlap,
            alpha: bake.alpha,
            blend_space: bake.blend_space,
            supersample: bake.supersample,
            feather: bake.feather.unwrap_or(margin),
        };
        plan.check().map(|()| plan)
    }
}

//! Pictures with everything settled.

use brisance_raster::{Film, Ground};
use brisance_sim::{Camera, Projection};
use glam::DVec3;

use super::Error;
use super::error::require;

/// The most pixels in one picture.
pub const MAX_PIXELS: u64 = 1 << 26;
/// The most pictures in an animation.
pub const MAX_FRAMES: u32 = 100_000;
/// The most pixels in all the pictures of an animation.
pub const MAX_TOTAL_PIXELS: u64 = 1 << 35;
/// The latest moment that can be shown.
pub const MAX_SECONDS: f64 = 3600.0;

/// All that decides the pixels, apart from the effects themselves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The moments shown.
    pub times: Times,
    /// Where they are seen from.
    pub viewpoint: Viewpoint,
    /// The projection.
    pub lens: Lens,
    /// In sRGB, from 0 to 1. `None` is transparent.
    pub background: Option<[f32; 3]>,
    /// The light that lit materials reflect.
    pub ambient: f32,
    /// Whether the ground is drawn. Particles collide with the settings' ground either way.
    pub ground: bool,
    /// Whether the effects' shakes move the camera.
    pub shake: bool,
    /// Exposure, bloom and tone mapping.
    pub film: Film,
}

impl Shot {
    /// The camera that takes it.
    pub fn camera(&self) -> Camera {
        let distance = self.viewpoint.distance();
        let height = (2.0 * distance * self.lens.slope()) as f32;
        let projection = if self.lens.orthographic {
            Projection::Orthographic { height }
        } else {
            Projection::Perspective { fov: self.lens.fov }
        };
        Camera {
            projection,
            viewport: self.size,
            near: (distance / 1000.0).min(0.1) as f32,
            ..Camera::look_at(self.viewpoint.position, self.viewpoint.look_at)
        }
    }

    /// A floor at this height that suits the view, if one is drawn.
    pub fn ground_at(&self, level: f64) -> Option<Ground> {
        let [x, y, z] = self.viewpoint.look_at;
        let view_height = 2.0 * self.viewpoint.distance() * self.lens.slope();
        let radius = 2.5 * view_height * f64::from(self.camera().aspect().max(1.0)) + 2.0 * (y - level).abs();
        let square = libm::exp10(libm::log10(view_height / 10.0).round());
        self.ground.then_some(Ground { centre: [x, level, z], radius: radius as f32, square: square as f32 })
    }
}

/// Evenly spaced moments, in seconds since the effects started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    /// The first.
    pub start: f64,
    /// All are less than this after the first. At 0 there is only that one.
    pub duration: f64,
    /// Moments a second.
    pub fps: f64,
}

impl Times {
    /// A single moment.
    pub fn still(at: f64) -> Self {
        Self { start: at, duration: 0.0, fps: 1.0 }
    }

    /// How many moments there are: at least one.
    pub fn count(&self) -> u32 {
        ((self.duration * self.fps - 1e-6).ceil() as u32).max(1)
    }

    /// The moments, in order.
    pub fn moments(self) -> impl Iterator<Item = f64> {
        (0..self.count()).map(move |index| self.start + f64::from(index) / self.fps)
    }

    /// At most so many moments, spread over the same span.
    pub(super) fn thinned(self, most: u32) -> Self {
        if self.count() <= most {
            return self;
        }
        let step = self.duration / f64::from(most);
        Self { start: self.start + step / 2.0, duration: self.duration, fps: 1.0 / step }
    }

    /// Fails if pictures of this size at these moments are impossible or past a limit.
    pub(super) fn check(&self, size: [u32; 2]) -> Result<(), Error> {
        brisance_raster::check_size(size).map_err(|error| Error::Request(error.to_string()))?;
        let [width, height] = size;
        let (pixels, frames) = (u64::from(width) * u64::from(height), self.count());
        require(pixels <= MAX_PIXELS, || {
            format!("{width}x{height} is more than the limit of {MAX_PIXELS} pixels")
        })?;
        require(self.start >= 0.0 && self.duration >= 0.0, || {
            "times must be numbers of seconds, from 0 up".into()
        })?;
        require(self.start + self.duration <= MAX_SECONDS, || {
            format!("nothing later than the limit of {MAX_SECONDS} seconds can be shown")
        })?;
        require((0.02..=1000.0).contains(&self.fps), || "the frame rate must be from 0.02 to 1000".into())?;
        require(frames <= MAX_FRAMES, || format!("{frames} frames are more than the limit of {MAX_FRAMES}"))?;
        require(pixels * u64::from(frames) <= MAX_TOTAL_PIXELS, || {
            format!(
                "{frames} frames of {width}x{height} are more than the limit of {MAX_TOTAL_PIXELS} pixels in all"
            )
        })
    }
}

/// An upright eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Where it is.
    pub position: [f64; 3],
    /// What is in the middle of the picture.
    pub look_at: [f64; 3],
}

impl Viewpoint {
    /// From the eye to what it looks at.
    pub fn distance(&self) -> f64 {
        DVec3::from(self.position).distance(self.look_at.into())
    }

    pub(super) fn check_point(point: [f64; 3]) -> Result<(), Error> {
        require(point.iter().all(|coordinate| coordinate.abs() <= 1e15), || {
            "a camera's coordinates must be numbers from -1e15 to 1e15".into()
        })
    }
}

/// A projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Whether all things have the size that `fov` gives those as far off as the point looked at.
    pub orthographic: bool,
}

impl Default for Lens {
    fn default() -> Self {
        Self { fov: 45.0, orthographic: false }
    }
}

impl Lens {
    /// Half the view's height at a distance of 1.
    pub(super) fn slope(&self) -> f64 {
        libm::tan(f64::from(self.fov).to_radians() / 2.0)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        require((0.1..=179.0).contains(&self.fov), || {
            "the field of view must be from 0.1 to 179 degrees".into()
        })
    }
}

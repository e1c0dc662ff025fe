//! What a user asks to see.

use super::error::require;
use super::{Error, Film, Lens, Times, Viewpoint};

/// A slate grey, on which both black smoke and faint light show.
pub const DEFAULT_BACKGROUND: [f32; 3] = [0.16, 0.18, 0.22];

/// Pictures to make. Whatever is `None` is chosen so that the effects show well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The moments to show.
    pub when: When,
    /// Where the eye is.
    pub camera: Option<[f64; 3]>,
    /// What is in the middle of the picture.
    pub look_at: Option<[f64; 3]>,
    /// The side to look from, unless `camera` is given.
    pub view: Option<View>,
    /// The projection.
    pub lens: Lens,
    /// What is behind the effects.
    pub background: Background,
    /// The light that lit materials reflect.
    pub ambient: f32,
    /// Whether the ground is drawn. Effects that are nothing but light always get it.
    pub ground: bool,
    /// Whether the effects' shakes move the camera.
    pub shake: bool,
    /// Exposure, bloom and tone mapping.
    pub film: Film,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            size: [640, 400],
            when: When::Still { at: None },
            camera: None,
            look_at: None,
            view: None,
            lens: Lens::default(),
            background: Background::Auto,
            ambient: 1.0,
            ground: false,
            shake: true,
            film: Film::default(),
        }
    }
}

/// The moments that a [`Request`] shows, in seconds since the effects started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    /// One picture.
    Still {
        /// Its moment.
        at: Option<f64>,
    },
    /// A picture every `1 / fps` seconds.
    Animation {
        /// The first picture's moment. If only `duration` is given, this is 0.
        start: Option<f64>,
        /// How long it plays.
        duration: Option<f64>,
        /// Pictures a second.
        fps: f64,
    },
}

/// What is behind the effects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    /// [`DEFAULT_BACKGROUND`]. Where the camera is chosen too, an effect of that very colour gets a pale one.
    Auto,
    /// In sRGB, from 0 to 1.
    Color([f32; 3]),
    /// Nothing.
    Transparent,
}

impl Background {
    pub(super) fn color(self) -> Option<[f32; 3]> {
        match self {
            Self::Auto => Some(DEFAULT_BACKGROUND),
            Self::Color(color) => Some(color),
            Self::Transparent => None,
        }
    }
}

/// A side to look from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Level, from +Z.
    Side,
    /// Straight down, with −Z at the top of the picture.
    Top,
}

impl Request {
    /// Fails if what is given is impossible or past a limit.
    pub fn check(&self) -> Result<(), Error> {
        let times = match self.when {
            When::Still { at } => Times::still(at.unwrap_or(0.0)),
            When::Animation { start, duration, fps } => {
                require(duration != Some(0.0), || "the duration must be above 0".into())?;
                Times { start: start.unwrap_or(0.0), duration: duration.unwrap_or(0.0), fps }
            }
        };
        times.check(self.size)?;
        self.lens.check()?;
        require(self.film.exposure.abs() <= 16.0, || "the exposure must be from -16 to 16 stops".into())?;
        require(self.film.bloom.is_none_or(|share| (0.0..=1.0).contains(&share)), || {
            "the bloom must be from 0 to 1".into()
        })?;
        [self.camera, self.look_at].into_iter().flatten().try_for_each(Viewpoint::check_point)?;
        require(self.camera.is_none() || self.camera != self.look_at, || {
            "the camera cannot be at the point that it looks at".into()
        })?;
        require(
            self.background.color().iter().flatten().all(|channel| (0.0..=1.0).contains(channel)),
            || "the background's red, green and blue must each be from 0 to 1".into(),
        )?;
        require((0.0..=1000.0).contains(&self.ambient), || "the ambient light must be from 0 to 1000".into())
    }
}

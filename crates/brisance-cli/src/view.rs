//! The options that say when, from where and in what light effects are seen.

use brisance::Settings;
use brisance::render::{self, Background, Film, Lens, Request, Shot};

use crate::failure::Failure;
use crate::play::{Play, cores};

#[derive(clap::Args)]
pub struct Timing {
    /// Draw one still, this many seconds after the start
    #[arg(long, value_name = "T", conflicts_with_all = ["start", "duration"], help_heading = "Time")]
    pub at: Option<f64>,

    /// The second at which an animation begins [default: 0 with --duration]
    #[arg(long, value_name = "T", help_heading = "Time")]
    pub start: Option<f64>,

    /// The length of an animation; with it a .png is animated too
    #[arg(long, value_name = "SECONDS", help_heading = "Time")]
    pub duration: Option<f64>,

    /// Frames a second [default: 25 for a GIF, otherwise 30]
    #[arg(long, value_name = "N", help_heading = "Time")]
    pub fps: Option<f64>,
}

#[derive(clap::Args)]
pub struct Viewing {
    /// The light that lit materials reflect
    #[arg(long, value_name = "V", default_value_t = Request::default().ambient, help_heading = "Picture")]
    ambient: f32,

    /// Brighten or darken the effects: each stop doubles their light
    #[arg(long, value_name = "STOPS", default_value_t = 0.0, help_heading = "Picture")]
    exposure: f32,

    /// The share of light above white that spreads into a glow, from 0 to 1 [default: 0.15 for linear effects, otherwise 0]
    #[arg(long, value_name = "SHARE", help_heading = "Picture")]
    bloom: Option<f32>,

    /// How bright light is fitted to the display [default: roll-off, or clip for effects that clamp]
    #[arg(long, value_name = "CURVE", help_heading = "Picture")]
    tone_map: Option<ToneMap>,

    /// The height of the ground that debris bounces off, drawn or not; `none` for mid-air
    #[arg(long, value_name = "Y", default_value = "0", value_parser = level, help_heading = "Picture")]
    ground_level: Level,

    /// Where the eye is; +Y is up
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, help_heading = "Camera")]
    camera: Option<[f64; 3]>,

    /// What is in the middle of the picture
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, help_heading = "Camera")]
    look_at: Option<[f64; 3]>,

    /// The side to look from
    #[arg(long, conflicts_with = "camera", help_heading = "Camera")]
    view: Option<View>,

    /// The vertical field of view
    #[arg(long, value_name = "DEG", default_value_t = Lens::default().fov, help_heading = "Camera")]
    fov: f32,

    /// No perspective: all things have the size that they would have at --look-at
    #[arg(long, help_heading = "Camera")]
    ortho: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    /// Level, from +Z
    Side,
    /// Straight down
    Top,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ToneMap {
    /// Only highlights change: they burn out towards white
    RollOff,
    /// Filmic, with strong contrast
    Aces,
    /// Gentle, and darker throughout
    Reinhard,
    /// None: what is above white is cut off
    Clip,
}

#[derive(Clone, Copy)]
struct Level(Option<f64>);

impl Viewing {
    /// A request with this camera and light, and otherwise the defaults.
    pub fn request(&self) -> Request {
        Request {
            camera: self.camera,
            look_at: self.look_at,
            view: self.view.map(|view| match view {
                View::Side => render::View::Side,
                View::Top => render::View::Top,
            }),
            lens: Lens { fov: self.fov, orthographic: self.ortho },
            ambient: self.ambient,
            film: Film {
                exposure: self.exposure,
                bloom: self.bloom,
                tone_map: self.tone_map.map(|curve| match curve {
                    ToneMap::RollOff => render::ToneMap::RollOff,
                    ToneMap::Aces => render::ToneMap::Aces,
                    ToneMap::Reinhard => render::ToneMap::Reinhard,
                    ToneMap::Clip => render::ToneMap::Clip,
                }),
            },
            ..Request::default()
        }
    }

    /// The settings of a show, which has all cores unless it is told otherwise.
    pub fn settings(&self, play: &Play) -> Settings {
        let threads = play.threads.map_or_else(cores, usize::from);
        Settings { threads, ground: self.ground_level.0, ..play.settings() }
    }

    /// Fails if the ground is to be drawn, and there is none.
    pub fn check_ground(&self, is_drawn: bool) -> Result<(), Failure> {
        if is_drawn && self.ground_level.0.is_none() {
            return Err(Failure::usage("`--ground` has nothing to draw with `--ground-level none`"));
        }
        Ok(())
    }
}

/// What cannot be asked for is wrong usage.
pub fn failure(error: render::Error) -> Failure {
    match error {
        render::Error::Request(message) => Failure::usage(message),
        other => other.into(),
    }
}

/// The options that give a shot's camera and times.
pub fn pinning_options(Shot { viewpoint, times, lens, background, .. }: &Shot) -> String {
    let [camera, look_at] = [viewpoint.position, viewpoint.look_at].map(|[x, y, z]| format!("{x},{y},{z}"));
    let when = if times.duration > 0.0 {
        format!("--start {} --duration {}", times.start, times.duration)
    } else {
        format!("--at {}", times.start)
    };
    let unusual = background.filter(|color| *color != render::DEFAULT_BACKGROUND);
    let background = unusual.map(|[r, g, b]| format!(" --background {r},{g},{b}")).unwrap_or_default();
    format!("--camera {camera} --look-at {look_at} --fov {} {when}{background}", lens.fov)
}

pub fn numbers<T: std::str::FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    text.split(separators)
        .map(|number| number.trim().parse().ok())
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    numbers(text, &['x', 'X']).ok_or("expected a width and a height in pixels, such as 1280x720")
}

fn level(text: &str) -> Result<Level, &'static str> {
    let height = text.trim().parse().ok().filter(|height: &f64| height.abs() <= 1e15);
    (height.is_some() || text == "none").then_some(Level(height)).ok_or("expected a height, or `none`")
}

fn point(text: &str) -> Result<[f64; 3], &'static str> {
    numbers(text, &[',']).ok_or("expected three numbers, such as 3,4,8")
}

pub fn background(text: &str) -> Result<Background, &'static str> {
    if matches!(text, "none" | "transparent") {
        return Ok(Background::Transparent);
    }
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
    let packed = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes);
    let color =
        packed.map(|[_, rgb @ ..]| rgb.map(|byte| f32::from(byte) / 255.0)).or_else(|| numbers(text, &[',']));
    color.map(Background::Color).ok_or("expected three numbers from 0 to 1, #RRGGBB, or `none`")
}

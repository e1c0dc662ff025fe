//! `brisance render`

use std::path::PathBuf;
use std::thread::available_parallelism;

use brisance::render::{
    self, Background, DEFAULT_BACKGROUND, Film, Format, Lens, Output, Request, Shot, Show, When,
};
use brisance::{Effect, Image, Settings};

use crate::failure::{Failure, Outcome};
use crate::pick::Pick;
use crate::play::Play;
use crate::report;
use crate::sources::Sources;
use crate::terminal::{counted, progress};

const EXAMPLES: &str = "\
The camera and the times default to what shows the effect well. They are printed as options, which give the same
pixels again. All cores are used unless --threads says otherwise.

Examples:
  brisance render explosion -o explosion.gif
  brisance render explosion --at 0.4 --param power=2 --background none -o blast.png
  brisance render media/ -e Examples/Smoke --duration 4 --size 1280x720 -o smoke.apng
  brisance render weapons.cs -e RocketExplosion --ground --audio boom.wav -o boom.gif
  brisance render fire.particle --camera 3,4,8 --look-at 0,0,0 --fov 60 -o frames/%04d.png";

/// Draw effects to a picture or an animation
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true, allow_negative_numbers = true)]
pub struct Render {
    /// A still (.png, .exr), an animation (.gif, .apng, .mp4) or a numbered sequence (frames/%04d.png, .exr)
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// Also write the effects' sounds, mixed as the camera hears them
    #[arg(long, value_name = "OUT.wav", value_parser = wav_path)]
    audio: Option<PathBuf>,

    #[command(flatten)]
    pick: Pick,

    /// Draw one still, this many seconds after the start
    #[arg(long, value_name = "T", conflicts_with_all = ["start", "duration"], help_heading = "Time")]
    at: Option<f64>,

    /// The second at which an animation begins [default: 0 with --duration]
    #[arg(long, value_name = "T", help_heading = "Time")]
    start: Option<f64>,

    /// The length of an animation; with it a .png is animated too
    #[arg(long, value_name = "SECONDS", help_heading = "Time")]
    duration: Option<f64>,

    /// Frames a second [default: 25 for a GIF, otherwise 30]
    #[arg(long, value_name = "N", help_heading = "Time")]
    fps: Option<f64>,

    /// Width and height, in pixels
    #[arg(long, value_name = "WxH", default_value = "640x400", value_parser = size, help_heading = "Picture")]
    size: [u32; 2],

    /// Red, green and blue from 0 to 1, or #RRGGBB, or `none` for transparent [default: slate grey]
    #[arg(long, value_name = "R,G,B", value_parser = background, help_heading = "Picture")]
    background: Option<Background>,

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

    /// Draw the ground, on which lights fall
    #[arg(long, help_heading = "Picture")]
    ground: bool,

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

    /// Hold the camera still, whatever shakes it
    #[arg(long, help_heading = "Camera")]
    no_shake: bool,

    #[command(flatten)]
    play: Play,

    #[command(flatten)]
    sources: Sources,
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

impl Render {
    pub fn run(self) -> Outcome {
        if self.ground && self.ground_level.0.is_none() {
            return Err(Failure::usage("`--ground` has nothing to draw with `--ground-level none`"));
        }
        let mut output = Output::new(&self.output).map_err(failure)?;
        let request = self.request(&output).map_err(failure)?;
        let library = self.sources.load();
        let picked = self.pick.together(&library)?;
        self.play.check_params(&picked.playable)?;

        let threads =
            self.play.threads.map_or_else(|| available_parallelism().map_or(1, usize::from), usize::from);
        let mut show =
            Show::new(&library, Settings { threads, ground: self.ground_level.0, ..self.play.settings() });
        let mut effects = Vec::new();
        for entry in &picked.playable {
            effects.push(library.get(&entry.name)?);
            show.add(&entry.name, self.play.spawn_at([0.0; 3]))?;
        }
        let shot = show.plan(&request).map_err(failure)?;
        report::note(&format!("to pin this shot: {}", pinning_options(&shot)));
        if let Some(path) = &self.audio {
            let mix = show.mix(&shot).map_err(failure)?;
            if mix.samples.iter().all(|&sample| sample == 0.0) {
                report::note(
                    "the sound is silent: none plays in this time, or the camera is out of its range",
                );
            }
            output = output.with_audio(path, mix);
        }
        if picked.verdict.is_err()
            && let Some(path) = output.replaces(&shot)
        {
            return Err(Failure::Failed(format!(
                "nothing was written: the input has errors and `{}` exists; to draw the rest, pick it with `-e` or use a new name",
                path.display()
            )));
        }
        let frames = shot.times.count();
        let bar = progress("drawing", frames.into());
        let mut is_blank = true;
        let watch = |image: &Image| {
            is_blank = is_blank && image.pixels().windows(2).all(|pair| pair[0] == pair[1]);
            bar.inc(1);
        };
        show.save(&shot, &output, watch).map_err(failure)?;
        drop(bar);
        if let Some(note) = nothing_to_draw(&effects) {
            report::note(&note);
        } else if is_blank {
            report::note(
                "the picture is all one colour; `brisance stats` tells where the particles are, and their colours",
            );
        }
        report::note(&format!("wrote {} to {}", counted(frames as usize, "frame"), self.output.display()));
        if let Some(path) = &self.audio {
            report::note(&format!("wrote the sound to {}", path.display()));
        }
        if let later @ [first, ..] = &output.later_frames(&shot)[..] {
            let count = counted(later.len(), "later frame");
            report::note(&format!(
                "the folder still holds {count} of an older sequence, from {}",
                first.display()
            ));
        }
        if picked.verdict.is_err() {
            report::note("the input has errors, so only what can be played was drawn");
        }
        picked.verdict
    }

    fn request(&self, output: &Output) -> Result<Request, render::Error> {
        let is_still = matches!(output.format(), Format::Png | Format::Exr) && self.duration.is_none();
        let when = if self.at.is_some() || is_still {
            When::Still { at: self.at.or(self.start) }
        } else {
            let fps = self.fps.unwrap_or(output.default_fps());
            When::Animation { start: self.start, duration: self.duration, fps }
        };
        let request = Request {
            size: self.size,
            when,
            camera: self.camera,
            look_at: self.look_at,
            view: self.view.map(|view| match view {
                View::Side => render::View::Side,
                View::Top => render::View::Top,
            }),
            lens: Lens { fov: self.fov, orthographic: self.ortho },
            background: self.background.unwrap_or(Background::Auto),
            ambient: self.ambient,
            ground: self.ground,
            shake: !self.no_shake,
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
        };
        output.check(&request)?;
        request.check().map(|()| request)
    }
}

/// What effects have instead, if they have nothing that shows in a picture.
fn nothing_to_draw(effects: &[&Effect]) -> Option<String> {
    let layers = || effects.iter().flat_map(|effect| effect.layers.values());
    if layers().any(|layer| layer.sprite.is_some() || layer.mesh.is_some() || layer.light.is_some()) {
        return None;
    }
    let has_shake = layers().any(|layer| layer.shake.is_some());
    let instead = match (has_shake, layers().any(|layer| layer.sound.is_some())) {
        (true, true) => ", only a camera shake and a sound, which `--audio` writes",
        (true, false) => ", only a camera shake",
        (false, true) => ", only a sound, which `--audio` writes",
        (false, false) => "",
    };
    Some(format!("there is nothing to draw: no sprite, mesh or light{instead}"))
}

fn failure(error: render::Error) -> Failure {
    match error {
        render::Error::Request(message) => Failure::usage(message),
        other => other.into(),
    }
}

fn pinning_options(Shot { viewpoint, times, lens, background, .. }: &Shot) -> String {
    let [camera, look_at] = [viewpoint.position, viewpoint.look_at].map(|[x, y, z]| format!("{x},{y},{z}"));
    let when = if times.duration > 0.0 {
        format!("--start {} --duration {}", times.start, times.duration)
    } else {
        format!("--at {}", times.start)
    };
    let unusual = background.filter(|color| *color != DEFAULT_BACKGROUND);
    let background = unusual.map(|[r, g, b]| format!(" --background {r},{g},{b}")).unwrap_or_default();
    format!("--camera {camera} --look-at {look_at} --fov {} {when}{background}", lens.fov)
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    text.split(separators)
        .map(|number| number.trim().parse().ok())
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    numbers(text, &['x', 'X']).ok_or("expected a width and a height in pixels, such as 1280x720")
}

fn wav_path(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".wav").then(|| text.into()).ok_or("expected a file name that ends in .wav")
}

fn level(text: &str) -> Result<Level, &'static str> {
    let height = text.trim().parse().ok().filter(|height: &f64| height.abs() <= 1e15);
    (height.is_some() || text == "none").then_some(Level(height)).ok_or("expected a height, or `none`")
}

fn point(text: &str) -> Result<[f64; 3], &'static str> {
    numbers(text, &[',']).ok_or("expected three numbers, such as 3,4,8")
}

fn background(text: &str) -> Result<Background, &'static str> {
    if matches!(text, "none" | "transparent") {
        return Ok(Background::Transparent);
    }
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
    let packed = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes);
    let color =
        packed.map(|[_, rgb @ ..]| rgb.map(|byte| f32::from(byte) / 255.0)).or_else(|| numbers(text, &[',']));
    color.map(Background::Color).ok_or("expected three numbers from 0 to 1, #RRGGBB, or `none`")
}

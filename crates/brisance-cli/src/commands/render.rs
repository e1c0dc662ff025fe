//! `brisance render`

use std::path::PathBuf;

use brisance::render::{self, Background, Format, Output, Request, Show, When};
use brisance::{Effect, Image, Settings};

use crate::backend::Choice;
use crate::failure::Outcome;
use crate::pick::Pick;
use crate::play::Play;
use crate::report;
use crate::sources::Sources;
use crate::terminal::{counted, progress};
use crate::view::{Timing, Viewing, background, failure, pinning_options, size};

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

    #[command(flatten)]
    time: Timing,

    /// Width and height, in pixels
    #[arg(long, value_name = "WxH", default_value = "640x400", value_parser = size, help_heading = "Picture")]
    size: [u32; 2],

    /// Red, green and blue from 0 to 1, or #RRGGBB, or `none` for transparent [default: slate grey]
    #[arg(long, value_name = "R,G,B", value_parser = background, help_heading = "Picture")]
    background: Option<Background>,

    /// Draw the ground, on which lights fall
    #[arg(long, help_heading = "Picture")]
    ground: bool,

    #[command(flatten)]
    viewing: Viewing,

    /// Hold the camera still, whatever shakes it
    #[arg(long, help_heading = "Camera")]
    no_shake: bool,

    #[command(flatten)]
    play: Play,

    #[command(flatten)]
    backend: Choice,

    #[command(flatten)]
    sources: Sources,
}

impl Render {
    pub fn run(self) -> Outcome {
        self.viewing.check_ground(self.ground)?;
        let mut output = Output::new(&self.output).map_err(failure)?;
        let request = self.request(&output).map_err(failure)?;
        let library = self.sources.load();
        let picked = self.pick.together(&library)?;
        self.play.check_params(&picked.playable)?;

        let settings = Settings { backend: self.backend.placement(), ..self.viewing.settings(&self.play) };
        let mut show = Show::new(&library, settings);
        if let Some(gpu) = self.backend.open()? {
            show.use_gpu(&gpu.device, &gpu.queue);
        }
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
        picked.may_replace(output.replaces(&shot))?;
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
        let Timing { at, start, duration, fps } = self.time;
        let is_still = matches!(output.format(), Format::Png | Format::Exr) && duration.is_none();
        let when = if at.is_some() || is_still {
            When::Still { at: at.or(start) }
        } else {
            When::Animation { start, duration, fps: fps.unwrap_or(output.default_fps()) }
        };
        let request = Request {
            size: self.size,
            when,
            background: self.background.unwrap_or(Background::Auto),
            ground: self.ground,
            shake: !self.no_shake,
            ..self.viewing.request()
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

fn wav_path(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".wav").then(|| text.into()).ok_or("expected a file name that ends in .wav")
}

//! `brisance bake`

use std::ops::{ControlFlow, Range};

use brisance::effect::ColorSpace;
use brisance::render::bake::{self, Plan};
use brisance::render::{Request, Show};

use crate::failure::Outcome;
use crate::pick::Pick;
use crate::play::Play;
use crate::report;
use crate::sheets::SheetOptions;
use crate::sources::Sources;
use crate::terminal::progress;
use crate::view::{Timing, Viewing, failure, numbers, pinning_options, size};

const EXAMPLES: &str = "\
The JSON has TexturePacker's form, which PixiJS, Phaser and others load. The camera and the times default to what
shows the effect well, and are printed as options. All cores are used unless --threads says otherwise.

Examples:
  brisance bake explosion -o explosion.png
  brisance bake fire --loop --frames 32 --size 96x128 --view side --ortho --trim -o fire.png
  brisance bake media/ -e Examples/Smoke --alpha premultiplied --supersample 2 -o smoke.png
  brisance bake explosion --size 1024x1024 --range 0-15 -o parts/0.png";

/// Draw effects to a sprite sheet, with JSON that 2D engines load
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true, allow_negative_numbers = true)]
#[command(mut_arg("duration", |arg| arg.help("How long the frames play; any two of this, --fps and --frames settle the third")))]
#[command(mut_arg("fps", |arg| arg.help("Frames a second [default: what spreads the frames over the duration]")))]
pub struct Bake {
    #[command(flatten)]
    sheet: SheetOptions,

    #[command(flatten)]
    pick: Pick,

    /// How many frames the animation has [default: 64, or fewer for a very short effect]
    #[arg(long, value_name = "N", conflicts_with = "at", help_heading = "Time")]
    frames: Option<u32>,

    #[command(flatten)]
    time: Timing,

    /// Make the last frame lead into the first
    #[arg(long = "loop", conflicts_with = "at", help_heading = "Time")]
    looping: bool,

    /// The share of a loop that is cross-faded [default: 0.5, or 0 for the whole of an effect that ends]
    #[arg(long, value_name = "SHARE", requires = "looping", help_heading = "Time")]
    overlap: Option<f64>,

    /// Draw only these frames, counted from 0, for `brisance join` to put together
    #[arg(long, value_name = "FIRST-LAST", value_parser = range, help_heading = "Time")]
    range: Option<Range<u32>>,

    /// The width and height of a cell, in pixels
    #[arg(long, value_name = "WxH", default_value = "256x256", value_parser = size, help_heading = "Picture")]
    size: [u32; 2],

    /// How colours relate to alpha
    #[arg(long, default_value = "straight", help_heading = "Picture")]
    alpha: Alpha,

    /// The values that the engine which shows the sheet blends
    #[arg(long, value_name = "SPACE", default_value = "stored", help_heading = "Picture")]
    blend_space: BlendSpace,

    /// Draw N times as wide and high, and average, for smooth edges
    #[arg(long, value_name = "N", default_value_t = bake::Bake::default().supersample, help_heading = "Picture")]
    supersample: u32,

    /// Fade out over so many pixels at a cell's edges [default: 0 with --camera, otherwise 1/16 of the cell]
    #[arg(long, value_name = "PIXELS", help_heading = "Picture")]
    feather: Option<u32>,

    #[command(flatten)]
    viewing: Viewing,

    #[command(flatten)]
    play: Play,

    #[command(flatten)]
    sources: Sources,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Alpha {
    /// What engines expect of a PNG
    Straight,
    /// Holds smoke and added light exactly; tell the engine when you load it
    Premultiplied,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BlendSpace {
    /// sRGB values as they are, like browsers and most 2D engines
    Stored,
    /// Amounts of light, like most 3D engines
    Linear,
}

impl Bake {
    pub fn run(self) -> Outcome {
        let (view, bake) = (Request { size: self.size, ..self.viewing.request() }, self.bake());
        let paths = self.sheet.paths()?;
        bake.check(&view).map_err(failure)?;
        let library = self.sources.load();
        let picked = self.pick.together(&library)?;
        self.play.check_params(&picked.playable)?;
        picked.may_replace(paths.into_iter().find(|path| path.symlink_metadata().is_ok()))?;

        let mut show = Show::new(&library, self.viewing.settings(&self.play));
        for entry in &picked.playable {
            show.add(&entry.name, self.play.spawn_at([0.0; 3]))?;
        }
        let plan = show.plan_bake(&view, &bake).map_err(failure)?;
        report::note(&format!("to pin this sheet: {}", pins(&plan)));
        let frames = self.range.unwrap_or(0..plan.frames());
        // A part is of no use if the whole cannot be made.
        self.sheet.layout().check(plan.frames(), self.size).map_err(failure)?;
        let (is_whole, bar) = (frames == (0..plan.frames()), progress("baking", frames.len() as u64));
        let step = || {
            bar.inc(1);
            ControlFlow::Continue(())
        };
        let cells = show.bake(&plan, frames, step).map_err(failure)?;
        drop(bar);
        self.sheet.save(&cells)?;
        if is_whole && cells.is_blank() {
            report::note(
                "nothing shows in any cell; `brisance stats` tells where the particles are, and their colours",
            );
        } else if cells.are_cut() {
            report::note(
                "the edges of the cells cut through the effect; move the camera back, or give `--feather`",
            );
        }
        picked.verdict
    }

    fn bake(&self) -> bake::Bake {
        let Timing { at, start, duration, fps } = self.time;
        bake::Bake {
            start: at.or(start),
            duration: at.map(|_| 0.0).or(duration),
            fps,
            frames: self.frames,
            looping: self.looping,
            overlap: self.overlap,
            alpha: match self.alpha {
                Alpha::Straight => bake::Alpha::Straight,
                Alpha::Premultiplied => bake::Alpha::Premultiplied,
            },
            blend_space: match self.blend_space {
                BlendSpace::Stored => ColorSpace::Stored,
                BlendSpace::Linear => ColorSpace::Linear,
            },
            supersample: self.supersample,
            feather: self.feather,
        }
    }
}

fn pins(plan: &Plan) -> String {
    let overlap = plan.overlap.map(|share| format!(" --overlap {share}")).unwrap_or_default();
    format!("{}{overlap} --feather {}", pinning_options(&plan.shot), plan.feather)
}

fn range(text: &str) -> Result<Range<u32>, &'static str> {
    let ends = numbers(text, &['-']).or_else(|| numbers(text, &[]).map(|[only]| [only; 2]));
    let range = ends.and_then(|[first, last]: [u32; 2]| Some(first..last.checked_add(1)?));
    range.filter(|range| !range.is_empty()).ok_or("expected a first and a last frame, such as 0-15")
}

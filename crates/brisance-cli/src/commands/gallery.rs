//! `brisance gallery`

use std::path::{Path, PathBuf};

use brisance::render::{Background, Request, gallery};

use crate::failure::{Failure, Outcome};
use crate::pick::Pick;
use crate::play::Play;
use crate::report;
use crate::sources::Sources;
use crate::terminal::{counted, harmless, print, progress};
use crate::view::{Viewing, background, failure, size};

const EXAMPLES: &str = "\
Open DIR/index.html in a browser: it needs no server and no network. Each effect is framed and timed on its own.
All cores are used unless --threads says otherwise.

Examples:
  brisance gallery media/ -o gallery
  brisance gallery game/ mods/fire.zip --size 320x240 --title \"Our effects\" -o site/effects";

/// Write a searchable page of animated previews and diagnostics
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true, allow_negative_numbers = true)]
pub struct Gallery {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The page's heading [default: the sources' names]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Replace an existing gallery even if the input has errors
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    pick: Pick,

    /// The second at which each preview begins [default: 0 with --duration]
    #[arg(long, value_name = "T", help_heading = "Time")]
    start: Option<f64>,

    /// The length of each preview
    #[arg(long, value_name = "SECONDS", help_heading = "Time")]
    duration: Option<f64>,

    /// Frames a second [default: from 8 for long effects to 25 for short ones]
    #[arg(long, value_name = "N", help_heading = "Time")]
    fps: Option<f64>,

    /// The width and height of a preview, in pixels
    #[arg(long, value_name = "WxH", default_value = "224x168", value_parser = size, help_heading = "Picture")]
    size: [u32; 2],

    /// Red, green and blue from 0 to 1, or #RRGGBB, or `none` for transparent [default: slate grey]
    #[arg(long, value_name = "R,G,B", value_parser = background, help_heading = "Picture")]
    background: Option<Background>,

    /// Draw the ground, on which lights fall
    #[arg(long, help_heading = "Picture")]
    ground: bool,

    #[command(flatten)]
    viewing: Viewing,

    #[command(flatten)]
    play: Play,

    #[command(flatten)]
    sources: Sources,
}

impl Gallery {
    pub fn run(self) -> Outcome {
        self.viewing.check_ground(self.ground)?;
        let gallery = self.gallery();
        gallery.check().map_err(failure)?;
        let library = self.sources.load();
        let picked = self.pick.each(&library)?;
        self.play.check_params(&picked.playable)?;
        let page = self.output.join(gallery::PAGE);
        if picked.verdict.is_err() && !self.replace && page.symlink_metadata().is_ok() {
            return Err(Failure::Failed(format!(
                "nothing was written: the input has errors and `{}` exists; to show them there, give `--replace`",
                page.display()
            )));
        }

        let bar = progress("drawing", picked.entries.len() as u64);
        let written =
            gallery.write(&library, &picked.entries, &self.output, || bar.inc(1)).map_err(failure)?;
        drop(bar);
        for (name, error) in &written.undrawn {
            report::note(&format!("`{name}` has no preview: {error}"));
        }
        print(&(harmless(&written.page.to_string_lossy()) + "\n"))?;
        report::note(&format!("wrote a gallery of {}", counted(picked.entries.len(), "effect")));
        picked.verdict
    }

    fn gallery(&self) -> gallery::Gallery {
        let background = self.background.unwrap_or(Background::Auto);
        let sources = || self.sources.names().map(last_part).collect::<Vec<_>>().join(", ");
        gallery::Gallery {
            title: self.title.clone().unwrap_or_else(sources),
            view: Request { size: self.size, background, ground: self.ground, ..self.viewing.request() },
            start: self.start,
            duration: self.duration,
            fps: self.fps,
            spawn: self.play.spawn_at([0.0; 3]),
            settings: self.viewing.settings(&self.play),
        }
    }
}

/// A source's own name, even if it was given as `.`.
fn last_part(source: String) -> String {
    let path = Path::new(&source).canonicalize().unwrap_or_else(|_| source.clone().into());
    path.file_name().map_or(source, |name| name.to_string_lossy().into_owned())
}

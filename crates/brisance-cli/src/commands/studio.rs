//! `brisance studio`

use brisance_studio::Workspace;

use crate::failure::{Failure, Outcome};
use crate::report;
use crate::sources::Sources;

const EXAMPLES: &str = "\
The built-in effects are always listed. A file is saved in its own dialect, and only what you changed changes.

Examples:
  brisance studio
  brisance studio explosion
  brisance studio media/particles/fire.particle
  brisance studio game/ -e RocketExplosion";

/// Edit effects in a window, and see each change at once
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("sources", |sources| sources.required(false)))]
pub struct Studio {
    /// The effect to start with, by NAME or FILE:NAME [default: the first]
    #[arg(short, long, value_name = "NAME")]
    effect: Option<String>,

    #[command(flatten)]
    sources: Sources,
}

impl Studio {
    pub fn run(self) -> Outcome {
        let mut workspace = Workspace::new(self.sources.options());
        if !self.sources.is_empty()
            && let Err(nothing) = workspace.open(self.sources.list())
        {
            report::diagnostics(&nothing.0)?;
            return Err(Failure::Failed("there is no effect to edit".into()));
        }
        if let Some(name) = &self.effect {
            workspace.select_named(name).map_err(|error| Failure::usage(error.to_string()))?;
        }
        brisance_studio::run(workspace).map_err(|error| {
            let instead = "`brisance render` needs neither a display nor a GPU: try `brisance render explosion -o explosion.gif`";
            report::error(&error.to_string(), &[instead.into()]);
            Failure::Input
        })
    }
}

//! `brisance join`

use std::path::PathBuf;

use brisance::render::bake::Cells;

use crate::failure::Outcome;
use crate::sheets::SheetOptions;
use crate::view::failure;

const EXAMPLES: &str = "\
The result is the very sheet that one `bake` would have written. A whole sheet can be laid out anew in the same way.

Examples:
  brisance join parts/*.png -o explosion.png
  brisance join explosion.png --trim -o packed.png";

/// Put together the sheets that `bake --range` wrote
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Join {
    /// Sheets, by their PNG or their JSON, which together have every frame
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,

    #[command(flatten)]
    sheet: SheetOptions,
}

impl Join {
    pub fn run(self) -> Outcome {
        self.sheet.paths()?;
        self.sheet.save(&Cells::join(&self.parts).map_err(failure)?)
    }
}

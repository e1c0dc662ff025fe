//! The options that say where a sprite sheet goes, and how it is laid out.

use std::path::PathBuf;

use brisance::render::bake::{Arrangement, Cells, Layout, Sheet};

use crate::failure::Outcome;
use crate::report;
use crate::terminal::counted;
use crate::view::failure;

#[derive(clap::Args)]
pub struct SheetOptions {
    /// The sheet; SHEET.json is written beside it
    #[arg(short, long, value_name = "SHEET.png")]
    output: PathBuf,

    /// Cells in a row [default: what makes the sheet about square]
    #[arg(long, value_name = "N", help_heading = "Layout")]
    columns: Option<u32>,

    /// Cut each cell down to what shows in it, and pack them closely
    #[arg(long, conflicts_with = "columns", help_heading = "Layout")]
    trim: bool,

    /// Clear pixels on every side of each cell
    #[arg(long, value_name = "PIXELS", default_value_t = Layout::default().padding, help_heading = "Layout")]
    padding: u32,
}

impl SheetOptions {
    /// The two files.
    pub fn paths(&self) -> Outcome<[PathBuf; 2]> {
        Ok([self.output.clone(), Sheet::json_path(&self.output).map_err(failure)?])
    }

    pub fn layout(&self) -> Layout {
        let arrangement =
            if self.trim { Arrangement::Packed } else { Arrangement::Grid { columns: self.columns } };
        Layout { arrangement, padding: self.padding }
    }

    pub fn save(&self, cells: &Cells) -> Outcome {
        let sheet = cells.arrange(&self.layout()).map_err(failure)?;
        sheet.save(&self.output).map_err(failure)?;
        let ([png, json], image) = (self.paths()?, sheet.image());
        let (frames, size) =
            (counted(cells.frames().len(), "frame"), format!("{}x{}", image.width, image.height));
        report::note(&format!("wrote {frames} to {} ({size}) and {}", png.display(), json.display()));
        Ok(())
    }
}

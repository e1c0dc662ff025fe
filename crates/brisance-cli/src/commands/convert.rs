//! `brisance convert`

use std::path::PathBuf;

use brisance::convert::Conversion;

use crate::failure::{Failure, Outcome};
use crate::pick::Pick;
use crate::report;
use crate::sources::Sources;
use crate::terminal::{counted, harmless, print};

const EXAMPLES: &str = "\
Each source file becomes one NAME.fx.toml, and the images that it uses are copied to textures/.
Effects keep their names, and play exactly as before.

Examples:
  brisance convert media/ -o assets/effects
  brisance convert fire.particle -e Fire/Torch --strict -o torch
  brisance convert explosion -o my-effects";

/// Write effects as native files, with the assets they use
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Write nothing if an effect has errors, or a built-in asset would stand in for a missing one
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    pick: Pick,

    #[command(flatten)]
    sources: Sources,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let library = self.sources.load();
        let picked = self.pick.each(&library)?;
        let conversion = Conversion::new(&library, picked.entries);
        let stand_ins = conversion.with_stand_ins();
        for entry in &stand_ins {
            report::note(&format!("`{}` has a stand-in for a missing or damaged asset", entry.name));
        }
        let refuse = |why: &str| Err(Failure::Failed(format!("nothing was written: {why}")));
        let has_errors = picked.verdict.is_err();
        if self.strict && (has_errors || !stand_ins.is_empty()) {
            return refuse("`--strict` refuses errors and stand-ins");
        }
        if has_errors && self.output.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return refuse(
                "the input has errors; to convert the rest, pick it with `-e` or use an empty folder",
            );
        }
        let written = conversion.write(&self.output)?;
        let files = written.effects.iter().chain(&written.assets);
        print(&files.map(|path| harmless(&path.to_string_lossy()) + "\n").collect::<String>())?;
        let (effects, assets) = (conversion.converted.len(), written.assets.len());
        report::note(&format!("converted {}, with {}", counted(effects, "effect"), counted(assets, "asset")));
        picked.verdict
    }
}

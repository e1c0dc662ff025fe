//! `brisance schema`

use brisance::formats::native::schema::schema;

use crate::failure::Outcome;
use crate::terminal::print;

const EXAMPLES: &str = "\
Editors that know TOML schemas then complete and explain the keys of a file that starts with the
line `#:schema fx.schema.json`.

Examples:
  brisance schema > fx.schema.json";

/// Print the JSON Schema of native files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Schema {}

impl Schema {
    pub fn run(self) -> Outcome {
        print(&format!("{:#}\n", schema()))
    }
}

//! `brisance new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use brisance::effect::nearest_name;
use brisance::formats::{BUILTIN_PREFIX, native};
use brisance::{Builtin, WriteError};

use crate::failure::{Failure, Outcome};
use crate::report;
use crate::terminal::{harmless, print};

const EXAMPLES: &str = "\
Each key is explained where it is first used. An existing file is never replaced.

Examples:
  brisance new
  brisance new explosion -o effects/grenade.fx.toml";

/// Write a built-in effect as a commented file to start from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    /// One of the effects that `brisance list` shows
    #[arg(default_value = "explosion")]
    builtin: String,

    /// The file to write [default: BUILTIN.fx.toml]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Outcome {
        let name = self.builtin.strip_prefix(BUILTIN_PREFIX).unwrap_or(&self.builtin);
        let builtin = Builtin::named(name).ok_or_else(|| unknown(name))?;
        let path = self.output.unwrap_or_else(|| format!("{name}.{}", native::EXTENSION).into());
        create(&path, &native::schema::with_comments(builtin.text))?;
        let path = path.to_string_lossy();
        print(&(harmless(&path) + "\n"))?;
        let quoted = shlex::try_quote(&path).unwrap_or(path.clone());
        report::note(&format!("see it with `brisance render {quoted} -o {name}.gif`"));
        Ok(())
    }
}

fn unknown(name: &str) -> Failure {
    let names = || Builtin::ALL.iter().map(|builtin| builtin.name);
    let help = match nearest_name(name, names()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if brisance::builtin_source(name).is_some() => format!("use `brisance convert {name} -o DIR`"),
        None => format!(
            "name the file with `-o`, and start from one of: {}",
            names().collect::<Vec<_>>().join(", ")
        ),
    };
    Failure::Usage(format!("there is no built-in native effect `{name}`"), vec![help])
}

/// Writes a file that does not exist yet, whole or not at all.
fn create(path: &Path, text: &str) -> Outcome {
    let failure = |error| Failure::from(WriteError(path.into(), error));
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failure)?;
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Failure::Failed(format!("`{}` exists; name another file with `-o`", path.display()))
        }
        _ => failure(error),
    })?;
    file.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(path)).map_err(failure)
}

//! The `brisance` command: a thin front over the library of that name.

mod backend;
mod commands;
mod failure;
mod pick;
mod play;
mod report;
mod sheets;
mod sources;
mod terminal;
mod view;

use std::process::ExitCode;

use clap::Parser;

const AFTER_HELP: &str = "\
A SOURCE is a file, a folder, a zip or .oxz archive, or the name of a built-in effect. Several form one set.
The exit status is 0 when done (warnings too), 1 if the input has errors, and 2 for wrong usage.

Examples:
  brisance render explosion -o explosion.gif
  brisance list media/
  brisance check media/particles/fire.particle
  brisance convert media/ -o assets/effects";

/// Plays, checks, draws and converts particle effects.
#[derive(Parser)]
#[command(name = "brisance", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

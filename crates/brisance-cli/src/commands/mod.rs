//! The commands, one to a file.

mod bench;
pub mod check;
mod convert;
mod list;
mod render;
mod stats;

use crate::failure::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    List(list::List),
    Check(check::Check),
    Stats(stats::Stats),
    Render(render::Render),
    Convert(convert::Convert),
    Bench(bench::Bench),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::List(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Stats(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Bench(command) => command.run(),
        }
    }
}

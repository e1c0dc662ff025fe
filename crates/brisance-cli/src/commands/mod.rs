//! The commands, one to a file.

mod bench;
pub mod check;
mod convert;
mod list;
mod new;
mod render;
mod schema;
mod stats;

use crate::failure::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::New),
    List(list::List),
    Check(check::Check),
    Stats(stats::Stats),
    Render(render::Render),
    Convert(convert::Convert),
    Bench(bench::Bench),
    Schema(schema::Schema),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::New(command) => command.run(),
            Self::Schema(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Stats(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Bench(command) => command.run(),
        }
    }
}

//! The commands, one to a file.

mod bake;
mod bench;
pub mod check;
mod completions;
mod convert;
mod gallery;
mod join;
mod list;
mod new;
mod render;
mod schema;
mod stats;
#[cfg(feature = "studio")]
mod studio;

use crate::failure::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::New),
    #[cfg(feature = "studio")]
    Studio(studio::Studio),
    List(list::List),
    Check(check::Check),
    Stats(stats::Stats),
    Render(render::Render),
    Bake(bake::Bake),
    Join(join::Join),
    Gallery(gallery::Gallery),
    Convert(convert::Convert),
    Bench(bench::Bench),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::New(command) => command.run(),
            #[cfg(feature = "studio")]
            Self::Studio(command) => command.run(),
            Self::Schema(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Stats(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Bake(command) => command.run(),
            Self::Join(command) => command.run(),
            Self::Gallery(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Bench(command) => command.run(),
        }
    }
}

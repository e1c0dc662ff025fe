//! Development tasks that need more than the repository holds. Run them with `cargo xtask`.

mod corpus;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Checks every dialect against real effect files, and against figures recorded from their engines.
    Corpus(corpus::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Corpus(arguments) => corpus::run(&arguments),
    }
}

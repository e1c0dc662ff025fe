//! Development tasks. Run them with `cargo xtask`.

mod bench;
mod corpus;
mod docs;
mod pictures;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Times Brisance beside Ogre 14, and prints the tables of docs/performance.md.
    Bench(bench::Arguments),
    /// Checks every dialect against real effect files, and against figures recorded from their engines.
    Corpus(corpus::Arguments),
    /// Rewrites the JSON Schema, and the manual's tables of keys, from the model.
    Docs,
    /// Redraws the manual's gallery of built-in effects.
    Pictures,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Corpus(arguments) => corpus::run(&arguments),
        Task::Docs => docs::run(),
        Task::Pictures => pictures::run(),
    }
}

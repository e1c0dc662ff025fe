//! Development tasks. Run them with `cargo xtask`.

mod bench;
mod corpus;
mod docs;
mod examples;
mod header;
mod package;
mod pictures;
mod process;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Times Brisance beside Ogre 14, and prints the tables of docs/performance.md.
    Bench(bench::peer::Arguments),
    /// Times the commands, and takes their peak memory, on a small input, a large one and ten times that.
    #[cfg(unix)]
    BenchCommands(bench::commands::Arguments),
    /// Times every built-in effect and every effect of the corpus, and 300 of them at once.
    BenchEffects(bench::effects::Arguments),
    /// Times what the C interface adds to a frame, a snapshot, ready vertices and the controls.
    BenchRuntime,
    /// Checks every dialect against real effect files, and against figures recorded from their engines.
    Corpus(corpus::Arguments),
    /// Rewrites the JSON Schema, and the manual's tables of keys, from the model.
    Docs,
    /// Builds and runs the examples for Rust, C and Bevy, without a window.
    Examples(examples::Arguments),
    /// Rewrites the C header.
    Header,
    /// Packs every crate, installs the command from the packages and from git, and runs it.
    Package(package::Arguments),
    /// Redraws the manual's gallery of built-in effects.
    Pictures,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(arguments) => bench::peer::run(&arguments),
        #[cfg(unix)]
        Task::BenchCommands(arguments) => bench::commands::run(&arguments),
        Task::BenchEffects(arguments) => bench::effects::run(&arguments),
        Task::BenchRuntime => bench::runtime(),
        Task::Corpus(arguments) => corpus::run(&arguments),
        Task::Docs => docs::run(),
        Task::Examples(arguments) => examples::run(&arguments),
        Task::Header => header::run(),
        Task::Package(arguments) => package::run(&arguments),
        Task::Pictures => pictures::run(),
    }
}

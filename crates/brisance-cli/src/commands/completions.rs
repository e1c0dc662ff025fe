//! `brisance completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::failure::Outcome;
use crate::terminal::print;

const EXAMPLES: &str = "\
Examples:
  brisance completions bash > ~/.local/share/bash-completion/completions/brisance
  brisance completions fish > ~/.config/fish/completions/brisance.fish";

/// Print a script that lets a shell complete commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell to complete in
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // The generator panics on a closed pipe, so it does not write to standard output itself.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "brisance", &mut script);
        print(&String::from_utf8_lossy(&script))
    }
}

//! The benchmarks of docs/performance.md.

#[cfg(unix)]
pub mod commands;
mod crowd;
pub mod effects;
pub mod peer;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::process::cargo;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn in_root(arguments: &[&str]) -> Result<()> {
    let mut command = cargo(arguments);
    ensure!(command.current_dir(root()).status()?.success(), "{command:?} failed");
    Ok(())
}

/// The `brisance` command to time.
#[derive(clap::Args)]
struct Program {
    /// The program to time, in place of a fresh release build.
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

impl Program {
    fn path(&self) -> Result<PathBuf> {
        if let Some(program) = &self.program {
            return Ok(std::path::absolute(program)?);
        }
        in_root(&["build", "--release", "--target-dir", "target", "--bin", "brisance"])?;
        Ok(root().join("target/release/brisance"))
    }
}

pub fn runtime() -> Result<()> {
    in_root(&["bench", "--package", "brisance-c", "--bench", "runtime"])
}

//! The benchmarks of docs/performance.md.

mod crowd;
pub mod effects;
pub mod peer;

use std::process::Command;

use anyhow::{Result, ensure};

pub fn runtime() -> Result<()> {
    let mut command = Command::new(env!("CARGO"));
    command
        .args(["bench", "--package", "brisance-c", "--bench", "runtime"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}

//! Running other programs.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments);
    command
}

/// Its standard output. Its errors are shown as they come.
pub fn output(command: &mut Command) -> Result<String> {
    eprintln!("== {command:?}");
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    ensure!(output.status.success(), "{command:?} failed:\n{text}");
    Ok(text)
}

pub fn expect(command: &mut Command, words: &str) -> Result<()> {
    let text = output(command)?;
    ensure!(text.contains(words), "{command:?} did not say `{words}`:\n{text}");
    println!("{}", text.lines().last().unwrap_or_default());
    Ok(())
}

//! Scenes from Nebula2's own examples.

use anyhow::Result;
use brisance::Library;

use super::{Arguments, Report, project};

pub fn check(arguments: &Arguments, report: &mut Report) -> Result<()> {
    for folder in arguments.shared.projects("nebula")? {
        project::check("nebula", Library::loader(), &folder, "n2", arguments, report)?;
    }
    Ok(())
}

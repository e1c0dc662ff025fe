//! Checks against real effect files, which cannot be part of the repository. Each dialect has a module.

mod nebula;
mod ogre;
mod oolite;
mod project;
mod props;
mod torque;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

type Check = fn(&Arguments, &mut Report) -> Result<()>;

const DIALECTS: [(&str, Check); 5] = [
    ("nebula", nebula::check),
    ("ogre", ogre::check),
    ("oolite", oolite::check),
    ("props", props::check),
    ("torque", torque::check),
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    /// Checks only this dialect.
    #[arg(long, value_parser = DIALECTS.map(|(name, _)| name))]
    dialect: Option<String>,
    /// Keeps the frame of each effect in this folder.
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Shared {
    /// The folder that holds `corpus/DIALECT/PROJECT` and `oracle`.
    #[arg(env = "BRISANCE_SHARED", default_value = "../shared")]
    pub folder: PathBuf,
}

impl Shared {
    /// The folders of a dialect's projects, by name.
    pub fn projects(&self, dialect: &str) -> Result<Vec<PathBuf>> {
        let corpus = self.folder.join("corpus").join(dialect);
        let entries = corpus.read_dir().with_context(|| format!("cannot read `{}`", corpus.display()))?;
        let mut projects = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        projects.retain(|path| path.is_dir());
        projects.sort();
        ensure!(!projects.is_empty(), "`{}` holds no projects", corpus.display());
        Ok(projects)
    }
}

fn project_name(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Counts what passes each check, and prints what fails as it is found.
#[derive(Default)]
pub struct Report {
    /// For each check, how many things passed it and how many were tried.
    tallies: brisance::effect::IndexMap<String, (usize, usize)>,
}

impl Report {
    /// Notes that `subject` was put to a check, which it passed unless there are faults.
    fn add(&mut self, check: &str, subject: &str, faults: impl IntoIterator<Item = impl Display>) {
        let faults =
            faults.into_iter().inspect(|fault| eprintln!("FAILED {check}: {subject}: {fault}")).count();
        let (passed, tried) = self.tallies.entry(check.into()).or_default();
        *passed += usize::from(faults == 0);
        *tried += 1;
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut report = Report::default();
    for (name, check) in DIALECTS {
        if arguments.dialect.as_ref().is_none_or(|only| only == name) {
            check(arguments, &mut report)?;
        }
    }
    for (check, (passed, tried)) in &report.tallies {
        println!("{passed:>5} of {tried:<5} {check}");
    }
    ensure!(report.tallies.values().all(|(passed, tried)| passed == tried), "some checks failed");
    Ok(())
}

//! Times every built-in effect and every effect of the corpus, and a scene of many different ones.

use std::path::PathBuf;

use anyhow::Result;
use brisance::{CompiledEffect, Library};

use super::crowd::{self, Timing};
use crate::corpus::Shared;

const DIALECTS: [&str; 4] = ["ogre", "torque", "oolite", "nebula"];
const PARTICLES_ALONE: f64 = 10_000.0;
const EFFECTS_TOGETHER: usize = 300;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    shared: Shared,
    /// Writes each effect's figures to this file, slowest first, with tabs between them.
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
}

struct Subject {
    source: &'static str,
    name: String,
    effect: CompiledEffect,
    timing: Timing,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut subjects = time_each("built-in", "", &Library::builtin());
    for dialect in DIALECTS {
        for project in arguments.shared.projects(dialect)? {
            let prefix = format!("{}/", project.file_name().unwrap_or_default().display());
            subjects.extend(time_each(dialect, &prefix, &Library::loader().source(project).load_anyway()));
        }
    }
    let played = subjects.len();
    subjects.retain(|subject| subject.timing.nanoseconds_each().is_finite());
    println!("{} of {played} effects have no particles, and are left out.\n", played - subjects.len());

    let step = (subjects.len() / EFFECTS_TOGETHER).max(1);
    let sample = subjects.iter().step_by(step).take(EFFECTS_TOGETHER);
    print_together(&sample.map(|subject| &subject.effect).collect::<Vec<_>>());

    subjects.sort_by(|a, b| b.timing.nanoseconds_each().total_cmp(&a.timing.nanoseconds_each()));
    print_spread(&subjects);
    if let Some(list) = &arguments.list {
        let line = |Subject { source, name, timing, .. }: &Subject| {
            let Timing { particles, instances, .. } = timing;
            format!("{:.1}\t{particles:.0}\t{instances}\t{source}\t{name}\n", timing.nanoseconds_each())
        };
        let lines: String = subjects.iter().map(line).collect();
        std::fs::write(list, format!("ns a particle\tparticles\tinstances\tsource\teffect\n{lines}"))?;
    }
    Ok(())
}

fn time_each(source: &'static str, prefix: &str, library: &Library) -> Vec<Subject> {
    let subject = |name: &str| {
        let effect = library.compiled(name).ok()?.clone();
        let timing = crowd::time(&[&effect], PARTICLES_ALONE);
        Some(Subject { source, name: format!("{prefix}{name}"), effect, timing })
    };
    library.entries().iter().filter_map(|entry| subject(&entry.name)).collect()
}

fn print_together(effects: &[&CompiledEffect]) {
    println!("| Effects | Instances | Particles | ms a frame | ns a particle |\n|---|---|---|---|---|");
    for particles in [0.0, 1000.0] {
        let timing @ Timing { particles, instances, seconds } = crowd::time(effects, particles);
        let (effects, each) = (effects.len(), timing.nanoseconds_each());
        println!("| {effects} | {instances} | {particles:.0} | {:.2} | {each:.1} |", seconds * 1e3);
    }
}

/// The subjects are in order, slowest first.
fn print_spread(subjects: &[Subject]) {
    println!(
        "\n| Effects | Count | Fastest | Median | Slowest tenth from | Slowest |\n|---|---|---|---|---|---|"
    );
    for source in ["built-in"].into_iter().chain(DIALECTS).chain(["all"]) {
        let own = subjects.iter().filter(|subject| source == "all" || subject.source == source);
        let times: Vec<_> = own.map(|subject| subject.timing.nanoseconds_each()).collect();
        let at = |rank: usize| times.get(rank).map_or(String::new(), |time| format!("{time:.1}"));
        let ranks = [times.len().saturating_sub(1), times.len() / 2, times.len() / 10, 0];
        println!("| {source} | {} | {} |", times.len(), ranks.map(at).join(" | "));
    }
}

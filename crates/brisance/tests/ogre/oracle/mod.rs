//! Compares Brisance with figures recorded from real Ogre. `cargo xtask corpus` uses this too.

mod exemptions;
mod figures;
mod model;

use std::path::Path;

use brisance::effect::IndexMap;
use brisance::formats::ogre::{Ogre, Version};
use brisance::stats::Survey;
use brisance::{Entry, Library};
use figures::{Figures, RECORDED_RUNS};
use serde::Deserialize;

#[derive(Deserialize)]
struct Recording {
    fps: f64,
    times: Vec<f64>,
    files: IndexMap<String, RecordedFile>,
}

#[derive(Deserialize)]
struct RecordedFile {
    fatal: Option<String>,
    systems: IndexMap<String, RecordedSystem>,
}

#[derive(Deserialize)]
struct RecordedSystem {
    at: Option<Vec<Figures>>,
}

/// How one system compares.
pub struct Verdict {
    /// `FOLDER/FILE:NAME`
    pub system: String,
    /// Whether some channels are held to derived figures, since Brisance departs from Ogre on purpose.
    pub exempt: bool,
    /// What is out of tolerance.
    pub faults: Vec<String>,
}

/// Plays each system of a folder that has figures in a recording.
pub fn compare(folder: &Path, recording: &Path, version: Version, runs: u64) -> Vec<Verdict> {
    let text = std::fs::read_to_string(recording).unwrap_or_else(|error| panic!("{recording:?}: {error}"));
    let recording: Recording = serde_json::from_str(&text).expect("the recording is well formed");
    let reader = Ogre { version, ..Ogre::default() };
    let library = Library::loader().source(folder).tick(1.0 / recording.fps).reader(reader).load_anyway();
    let survey = Survey { times: recording.times, runs, fps: recording.fps, ..Survey::default() };

    let mut verdicts = Vec::new();
    for (file, RecordedFile { fatal, systems }) in &recording.files {
        let whole = systems.iter().take(systems.len().saturating_sub(fatal.is_some().into()));
        for (name, recorded) in whole.filter_map(|(name, system)| Some((name, system.at.as_ref()?))) {
            let is_it = |entry: &&Entry| {
                entry.written_name == *name && Path::new(entry.definition.file()) == folder.join(file)
            };
            let system = format!("{}/{file}:{name}", folder.file_name().unwrap_or_default().display());
            let exempt = exemptions::channels(version, &system);
            let faults = match library.entries().iter().find(is_it) {
                Some(entry) => faults(&library, entry, &survey, version, recorded, &exempt),
                None => vec!["was not loaded".into()],
            };
            verdicts.push(Verdict { system, exempt: !exempt.is_empty(), faults });
        }
    }
    verdicts
}

fn faults(
    library: &Library,
    entry: &Entry,
    survey: &Survey,
    version: Version,
    recorded: &[Figures],
    exempt: &[&str],
) -> Vec<String> {
    let own: Vec<Figures> = match library.compiled(&entry.name) {
        Ok(effect) => survey.measure(effect).iter().map(Figures::from).collect(),
        Err(error) => return vec![error.to_string()],
    };
    let mut faults = Vec::new();
    let mut hold = |what: &str, figures: &[Figures], runs, expected: &[Figures], in_exempt: bool| {
        for ((figures, expected), time) in figures.iter().zip(expected).zip(&survey.times) {
            let differences = figures.differences(runs, expected).into_iter();
            let counted = differences.filter(|(channel, _)| exempt.contains(channel) == in_exempt);
            faults.extend(counted.map(|(channel, how)| format!("{what}, at {time} s: {channel} {how}")));
        }
    };
    hold("against Ogre", &own, survey.runs, recorded, false);
    if !exempt.is_empty() {
        // The model earns its say by matching the recording while it keeps Ogre's defects.
        let model = |mended| model::play(entry.definition.as_str(), model::Rules { version, mended }, survey);
        hold("the model against Ogre", &model(false), RECORDED_RUNS, recorded, true);
        hold("against the mended model", &own, survey.runs, &model(true), true);
    }
    faults
}

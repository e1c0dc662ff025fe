//! `brisance stats`

use brisance::stats::{CHANNELS, Estimate, Moment, Survey};
use brisance::{Settings, World};
use serde_json::{Map, Value, json};

use crate::backend::Choice;
use crate::failure::Outcome;
use crate::pick::Pick;
use crate::play::Play;
use crate::sources::Sources;
use crate::terminal::{brief, print, print_json, progress, table};

const EXAMPLES: &str = "\
Each effect plays alone at the origin. Means and standard deviations are over one run's sprites, then
averaged over the runs. The hash is of the exact state: on the CPU, the same at any --fps, --threads and --simd.

Examples:
  brisance stats explosion --at 0.2,1
  brisance stats media/ -e Fire/Torch --at 0.5,1,2,4 --runs 32 --json";

/// Print figures about the particles at given moments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Stats {
    /// The moments, in seconds
    #[arg(long, value_name = "T,T", required = true, value_delimiter = ',', value_parser = between(0.0, 86_400.0))]
    at: Vec<f64>,

    /// Average over this many runs, with seeds rising from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    runs: u64,

    /// The host's frame rate
    #[arg(long, value_name = "N", default_value_t = 60.0, value_parser = between(0.001, 10_000.0))]
    fps: f64,

    /// Print {"effects": {NAME: {"at": [entry]}}}
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pick: Pick,

    #[command(flatten)]
    play: Play,

    #[command(flatten)]
    backend: Choice,

    #[command(flatten)]
    sources: Sources,
}

fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

impl Stats {
    pub fn run(self) -> Outcome {
        let library = self.sources.load();
        let picked = self.pick.each(&library)?;
        self.play.check_params(&picked.playable)?;
        let mut gpu = self.backend.simulator(&mut World::new())?;
        let bar = progress("playing", (picked.playable.len() * self.at.len()) as u64 * self.runs);
        let (spawn, backend) = (self.play.spawn_at([0.0; 3]), self.backend.placement());
        let settings = Settings { backend, ..self.play.settings() };
        let survey =
            Survey { times: self.at, runs: self.runs, seed: self.play.seed, fps: self.fps, spawn, settings };
        let mut effects = Map::new();
        for entry in &picked.playable {
            let (effect, advance) = (library.compiled(&entry.name)?, || bar.inc(1));
            let moments = match &mut gpu {
                Some((simulator, _)) => survey.measure_on_gpu(effect, simulator, advance)?,
                None => survey.measure_with_progress(effect, advance),
            };
            if self.json {
                effects.insert(
                    entry.name.clone(),
                    json!({ "at": moments.iter().map(as_json).collect::<Value>() }),
                );
            } else {
                bar.suspend(|| moments.iter().try_for_each(|moment| print(&as_text(&entry.name, moment))))?;
            }
        }
        drop(bar);
        if self.json {
            print_json(&json!({ "effects": effects }))?;
        }
        picked.verdict
    }
}

fn as_json(moment: &Moment) -> Value {
    let Moment { count, live_runs, spread, hash, bounds, .. } = moment;
    let mut entry = json!({ "count": count.value, "count_se": count.error, "live_runs": live_runs });
    for (key, estimates) in spread.iter().flat_map(|spread| [("mean", spread.mean), ("sd", spread.deviation)])
    {
        entry[key] = json!(estimates.map(|estimate| estimate.value));
        entry[format!("{key}_se")] = json!(estimates.map(|estimate| estimate.error));
    }
    entry["hash"] = json!(format!("{hash:016x}"));
    entry["bounds"] = json!(bounds.map(|bounds| json!({ "min": bounds.min, "max": bounds.max })));
    entry
}

fn as_text(name: &str, moment: &Moment) -> String {
    let Moment { time, count, spread, hash, bounds, .. } = moment;
    let error = if count.error > 0.0 { format!(" ± {}", rounded(count.error)) } else { String::new() };
    let mut text =
        format!("{} at {time} s: {}{error} particles, hash {hash:016x}\n", brief(name), rounded(count.value));
    if let Some(spread) = spread {
        let row = |label: &str, cells: [String; 13]| [label.into()].into_iter().chain(cells).collect();
        let values = |estimates: [Estimate; 13]| estimates.map(|estimate| rounded(estimate.value));
        let heads = CHANNELS.map(String::from);
        text += &table(
            &[row("", heads), row("  mean", values(spread.mean)), row("  sd", values(spread.deviation))],
            1,
        );
    }
    if let Some(bounds) = bounds {
        let [min, max] = [bounds.min, bounds.max].map(|corner| corner.map(rounded).join(", "));
        text += &format!("  bounds from ({min}) to ({max})\n");
    }
    text + "\n"
}

/// About four significant digits, and no more than four decimals.
fn rounded(number: f64) -> String {
    let decimals = (3.0 - number.abs().log10().floor()).clamp(0.0, 4.0) as usize;
    let near: f64 = format!("{number:.decimals$}").parse().unwrap_or(number);
    if near.abs() < 1e9 { (near + 0.0).to_string() } else { format!("{near:.3e}") }
}

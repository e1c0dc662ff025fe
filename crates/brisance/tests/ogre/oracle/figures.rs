//! Statistics of particles, and when two sets of them agree.

use brisance::stats::{CHANNELS, Estimate, Moment};
use serde::Deserialize;

/// The runs behind every recorded figure.
pub const RECORDED_RUNS: u64 = 32;

/// One moment's figures, averaged over runs. A figure that is not finite is `None`.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Figures {
    count: f64,
    count_se: f64,
    live_runs: u64,
    mean: Vec<Option<f64>>,
    mean_se: Vec<Option<f64>>,
    sd: Vec<Option<f64>>,
    sd_se: Vec<Option<f64>>,
}

impl From<&Moment> for Figures {
    fn from(moment: &Moment) -> Self {
        let (mean, sd) =
            moment.spread.iter().flat_map(|spread| spread.mean.into_iter().zip(spread.deviation)).unzip();
        Self::new(moment.count, moment.live_runs, mean, sd)
    }
}

fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt())
}

fn estimate(values: impl Iterator<Item = f64> + Clone) -> Estimate {
    let (value, deviation) = mean_and_deviation(values.clone());
    Estimate { value, error: deviation / (values.count().max(2) as f64 - 1.0).sqrt() }
}

impl Figures {
    fn new(count: Estimate, live_runs: u64, mean: Vec<Estimate>, sd: Vec<Estimate>) -> Self {
        let split = |all: Vec<Estimate>| all.iter().map(|it| (Some(it.value), Some(it.error))).unzip();
        let ((mean, mean_se), (sd, sd_se)) = (split(mean), split(sd));
        Self { count: count.value, count_se: count.error, live_runs, mean, mean_se, sd, sd_se }
    }

    /// The figures of each run's particles, given as rows of [`CHANNELS`].
    pub fn of_runs(runs: &[&[[f64; 13]]]) -> Self {
        let live = runs.iter().filter(|run| !run.is_empty());
        let channel = |channel: usize| {
            let each: Vec<_> =
                live.clone().map(|run| mean_and_deviation(run.iter().map(|row| row[channel]))).collect();
            (estimate(each.iter().map(|it| it.0)), estimate(each.iter().map(|it| it.1)))
        };
        let (mean, sd) = (0..CHANNELS.len()).map(channel).unzip();
        Self::new(estimate(runs.iter().map(|run| run.len() as f64)), live.count() as u64, mean, sd)
    }

    /// The channels, `count` among them, in which these figures from some `runs` differ from the expected
    /// ones by more than five standard errors, 1% and a small floor.
    pub fn differences(&self, runs: u64, expected: &Self) -> Vec<(&'static str, String)> {
        let mut found = Vec::new();
        let mut compare = |channel, what, own: Estimate, expected: Estimate, spread: f64, floor: f64| {
            // Few runs may happen to agree with each other, so their own error is not trusted to be small.
            let own_error = own.error.max(expected.error * (RECORDED_RUNS as f64 / runs as f64).sqrt());
            let allowed =
                5.0 * expected.error.hypot(own_error) + 0.01 * expected.value.abs().max(spread) + floor;
            let agrees = (own.value - expected.value).abs() <= allowed;
            if !agrees {
                found.push((
                    channel,
                    format!("{what}{:.4}, not {:.4} ± {allowed:.4}", own.value, expected.value),
                ));
            }
        };
        let count = |figures: &Self| Estimate { value: figures.count, error: figures.count_se };
        compare("count", "", count(self), count(expected), 0.0, 0.5);
        if expected.live_runs < RECORDED_RUNS / 2 || self.live_runs == 0 {
            return found;
        }
        for (index, channel) in CHANNELS.into_iter().enumerate() {
            let pair = |values: &[Option<f64>], errors: &[Option<f64>]| {
                Some(Estimate { value: values[index]?, error: errors[index]? })
            };
            let both = |it: &Self| pair(&it.mean, &it.mean_se).zip(pair(&it.sd, &it.sd_se));
            let Some(((own_mean, own_sd), (mean, sd))) = both(self).zip(both(expected)) else { continue };
            let floor = if ["r", "g", "b", "a"].contains(&channel) { 0.005 } else { 0.001 };
            compare(channel, "mean ", own_mean, mean, sd.value, floor);
            compare(channel, "sd ", own_sd, sd, sd.value, floor);
        }
        found
    }
}

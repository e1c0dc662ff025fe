//! When there are particles to see.

use super::budget::Budget;
use crate::render::{Show, Times};

/// Counts taken in a second.
const RATE: f64 = 20.0;
/// In seconds: how long to wait for a first particle, and how long to watch after it.
const PATIENCE: f64 = 120.0;
const WATCH: f64 = 20.0;
/// Watching stops early once it has cost this much work.
const MOST_WORK: u64 = 100_000_000;
/// In seconds: how long an effect that is full at once, from a burst or a tight quota, takes to spread out.
const SPREADING: f64 = 2.0;
/// In seconds: a gap that ends the action, the longest action shown whole, and what is shown of a
/// steady effect and of one that comes and goes.
const LULL: f64 = 3.0;
const LONGEST: f64 = 12.0;
const STEADY: f64 = 3.0;
const PULSING: f64 = 6.0;
/// An effect that starts sooner than this is shown from time 0.
const PROMPT: f64 = 0.5;

/// A span of time worth showing.
pub struct Schedule {
    start: f64,
    end: f64,
    /// Whether the action is over at `end`.
    pub ends: bool,
}

impl Schedule {
    /// The span, or what of it lies after a given start.
    pub fn times(&self, start: Option<f64>, fps: f64) -> Times {
        let rest = start.map(|start| self.end - start).filter(|&rest| self.ends && rest > 0.0);
        let duration = rest.unwrap_or(self.end - self.start);
        Times { start: start.unwrap_or(self.start), duration: (duration * RATE).round().max(1.0) / RATE, fps }
    }
}

pub fn survey(show: &Show, budget: &mut Budget) -> Schedule {
    let mut playback = show.start();
    let (mut counts, mut waited) = (Vec::new(), 0);
    while counts.len() < steps(WATCH)
        && waited < steps(PATIENCE)
        && playback.work() < MOST_WORK
        && !playback.is_finished()
    {
        // Each tick is looked at, or particles that live for only one would be missed.
        let before = (waited + counts.len()) as f64 / RATE;
        let count_at = |part: u8| {
            playback.advance_to(before + f64::from(part) / 3.0 / RATE);
            playback.world.particle_count()
        };
        match (1..=3).map(count_at).max().unwrap_or(0) {
            0 if counts.is_empty() => waited += 1,
            count => counts.push(count),
        }
    }
    budget.pay_for_playing(playback.work());
    choose(waited, &counts, playback.is_finished())
}

fn steps(seconds: f64) -> usize {
    (seconds * RATE) as usize
}

/// From the counts that follow `waited` empty ones.
fn choose(waited: usize, counts: &[usize], is_finished: bool) -> Schedule {
    let Some(last) = counts.iter().rposition(|&count| count > 0) else {
        return Schedule { start: 0.0, end: 1.0, ends: false };
    };
    let time = |step: usize| (waited + step) as f64 / RATE;
    let start = if time(0) < PROMPT { 0.0 } else { time(0) };
    let lull = counts.windows(steps(LULL)).position(|stretch| stretch.iter().all(|&count| count == 0));
    let end = if is_finished && time(last) - start < LONGEST { Some(last + 1) } else { lull };
    if let Some(end) = end.filter(|&end| time(end) - start <= LONGEST) {
        return Schedule { start, end: time(end), ends: true };
    }
    // What was too costly to watch for longer is too costly to show later.
    if counts.len() < steps(SPREADING) {
        return Schedule { start, end: time(counts.len()), ends: false };
    }
    let peak = counts.iter().copied().max().unwrap_or(0);
    let full = counts.iter().position(|&count| count * 10 >= peak * 9).unwrap_or(0);
    let settled = full.max(steps(SPREADING));
    let is_steady = counts.iter().skip(settled).take(steps(PULSING)).all(|&count| count * 3 >= peak);
    if is_steady {
        let start = (time(settled) * 2.0).ceil() / 2.0;
        Schedule { start, end: start + STEADY, ends: false }
    } else {
        Schedule { start, end: start + PULSING, ends: false }
    }
}

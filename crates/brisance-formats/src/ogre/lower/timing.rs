//! When an emitter emits, and how long its particles live.
//!
//! Ogre counts seconds down in `f32`, so a time that is a whole number of steps may last a step more
//! or less than exact arithmetic gives. Such times are counted here as Ogre would, then nudged.

use brisance_effect::{Spawn, Spread, Value};

use super::text::{expression, formula, number};
use crate::ogre::Version;
use crate::ogre::emitter::{EmitterSettings, Interval};

/// Longer countdowns are not replayed: one step in so many cannot be seen.
const MOST_STEPS_COUNTED: usize = 4096;

/// The slack, in ticks, with which the simulation turns seconds into ticks.
const SLACK: f64 = 0.001;

/// The length of a step, and whose rules apply to it.
#[derive(Clone, Copy)]
pub struct Clock {
    pub step: f32,
    pub version: Version,
}

impl Clock {
    /// What a countdown from `seconds` holds after 0, 1, 2... steps.
    fn countdown(self, seconds: f32) -> impl Iterator<Item = f32> {
        std::iter::successors(Some(seconds), move |left| Some(left - self.step)).take(MOST_STEPS_COUNTED)
    }

    /// The steps for which an emitter stays on or off.
    pub fn phase_steps(self, seconds: f32) -> Option<usize> {
        self.countdown(seconds).position(|left| left <= 0.0).map(|steps| steps.max(1))
    }

    /// The steps that a particle begins and ends with more than `threshold` seconds to live.
    pub fn steps_above(self, lifetime: f32, threshold: f32) -> Option<usize> {
        self.countdown(lifetime).skip(1).position(|left| left <= threshold)
    }

    /// The closest short decimal to `seconds` that `ticks` turns into `steps`.
    fn nudge(self, seconds: f32, steps: Option<usize>, ticks: fn(f64) -> f64) -> f32 {
        let Some(steps) = steps else { return seconds };
        let step = f64::from(self.step);
        let lasts = |seconds: &f32| ticks(f64::from(*seconds) / step) == steps as f64;
        let unit = libm::pow(10.0, libm::floor(libm::log10(step)) - 1.0);
        let nudged =
            (1..=100).flat_map(|n| [n, -n]).map(|n| (f64::from(seconds) + f64::from(n) * unit) as f32);
        let nudged = nudged.map(crate::ogre::number::six_digits);
        std::iter::once(seconds).chain(nudged).find(lasts).unwrap_or(steps as f32 * self.step)
    }

    pub fn lifetime(self, life: Interval) -> Value {
        match life.constant() {
            Some(seconds) => {
                let steps = self.countdown(seconds).position(|left| left < self.step);
                number(self.nudge(seconds.max(0.0), steps, |ticks| (ticks + SLACK).floor()))
            }
            None => at_least_zero(life),
        }
    }

    fn phase(self, length: Interval) -> Value {
        match length.constant() {
            Some(seconds) => {
                let ticks = |ticks: f64| (ticks - SLACK).ceil().max(1.0);
                number(self.nudge(seconds.max(0.0), self.phase_steps(seconds), ticks))
            }
            None => at_least_zero(length),
        }
    }

    /// The most particles that the emitter asks for in one step.
    pub fn most_births(self, emitter: &EmitterSettings) -> f32 {
        if emitter.is_burst() { emitter.rate.floor() } else { (emitter.rate * self.step).ceil() }
    }

    /// The emitter's timing. `from` is the layer of the particles that carry it, if it is emitted.
    pub fn spawn(self, emitter: &EmitterSettings, from: Option<String>) -> Spawn {
        let carried = from.is_some();
        let timing = Timing::of(emitter, carried, self.version);
        let spawn = match self.version {
            _ if timing.waits && !timing.repeats => Spawn { burst: Some(number(0.0)), ..Spawn::default() },
            // A schedule would fire in the very step in which the carrier is born.
            _ if emitter.is_burst() && carried && !timing.waits => scripted(emitter, timing, carried),
            _ if emitter.is_burst() => self.scheduled(emitter, timing),
            Version::Classic => self.scheduled(emitter, timing),
            Version::V14 if timing.waits || (timing.ends && timing.repeats) => {
                scripted(emitter, timing, carried)
            }
            Version::V14 if timing.ends && emitter.duration.least() < 2.0 * self.step => {
                scripted(emitter, timing, carried)
            }
            // Version 14 hands out each step's share in the next, and loses the last one.
            Version::V14 => Spawn {
                delay: Some(formula("tick")),
                duration: timing.ends.then(|| formula(&format!("{} - tick", self.phase(emitter.duration)))),
                ..self.scheduled(emitter, timing)
            },
        };
        Spawn { from, spread: Spread::None, ..spawn }
    }

    fn scheduled(self, emitter: &EmitterSettings, timing: Timing) -> Spawn {
        let (burst, pause) = (emitter.is_burst(), || self.phase(emitter.repeat_delay));
        Spawn {
            delay: timing.waits.then(pause),
            burst: burst.then(|| number(emitter.rate.floor())),
            rate: (!burst).then(|| number(emitter.rate)),
            duration: (timing.ends && !burst).then(|| self.phase(emitter.duration)),
            pause: (timing.ends && timing.repeats).then(pause),
            ..Spawn::default()
        }
    }
}

fn at_least_zero(interval: Interval) -> Value {
    let range = interval.value();
    if interval.least() < 0.0 { formula(&format!("max({range}, 0)")) } else { range }
}

/// Which phases an emitter has.
#[derive(Clone, Copy)]
struct Timing {
    /// It starts by waiting out a repeat delay.
    waits: bool,
    /// It switches off.
    ends: bool,
    /// It switches on again.
    repeats: bool,
}

impl Timing {
    fn of(emitter: &EmitterSettings, carried: bool, version: Version) -> Self {
        let shortest = emitter.duration.min;
        let timed =
            if version == Version::V14 || emitter.is_burst() { shortest != 0.0 } else { shortest > 0.0 };
        Self {
            waits: carried && timed && emitter.repeat_delay.min > 0.0,
            ends: emitter.duration.max != 0.0,
            repeats: emitter.repeat_delay.max != 0.0,
        }
    }
}

/// Version 14's counter, step for step.
fn scripted(emitter: &EmitterSettings, timing: Timing, carried: bool) -> Spawn {
    let redrawn = |interval: Interval| match interval.constant() {
        Some(seconds) => number(seconds).to_string(),
        None => format!("jitter({}, {})", number(interval.min), number(interval.max)),
    };
    let (duration, pause) = (redrawn(emitter.duration), redrawn(emitter.repeat_delay));
    let started = if carried { " && dt > 0" } else { "" };
    let rate = number(emitter.rate);

    let mut state = vec![("emitting", number(if timing.waits { 0.0 } else { 1.0 }))];
    state.push(("timer", if timing.waits { emitter.repeat_delay } else { emitter.duration }.value()));
    let expired = match (timing.ends, emitter.is_burst()) {
        (false, _) => "!emitting && timer <= 0",
        (true, true) => "(emitting || timer <= 0)",
        (true, false) => "timer <= 0",
    };
    let mut count = format!("timer -= dt; let switching = {expired}{started};");
    if emitter.is_burst() {
        count += &format!("let births = emitting{started} ? floor({rate}) : 0;");
    } else {
        state.push(("owed", number(0.0)));
        count += &format!(
            "let births = emitting ? floor(owed) : 0; owed = switching ? 1 : owed - births + {rate} * dt;"
        );
    }
    if timing.repeats {
        count += &format!("timer = switching ? (emitting ? {pause} : {duration}) : timer;");
    }
    count += "emitting = switching ? !emitting : emitting; births";
    Spawn {
        state: state.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
        count: Some(expression(&count)),
        until: (!timing.repeats).then(|| formula("!emitting")),
        ..Spawn::default()
    }
}

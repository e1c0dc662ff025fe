//! How many particles each layer has at each moment, found a little at a time.

use std::time::Instant;

use brisance::effect::IndexMap;

use super::run::{Run, STEPS_A_SECOND};

/// The course of an effect.
#[derive(Clone, Debug, Default)]
pub struct Course {
    /// For each layer, its particles after each step.
    counts: IndexMap<String, Vec<u32>>,
    /// When the first instance ended, if it did.
    pub end: Option<f64>,
}

impl Course {
    /// The most particles that a layer has between two moments.
    pub fn peak(&self, layer: &str, from: f64, to: f64) -> u32 {
        let counts = self.counts.get(layer).map_or(&[][..], Vec::as_slice);
        let [from, to] = [from, to].map(|time| (time * STEPS_A_SECOND) as usize);
        counts.iter().skip(from).take((to - from).saturating_add(1)).copied().max().unwrap_or(0)
    }
}

pub(super) struct Survey {
    run: Run,
    horizon: f64,
    pub course: Course,
}

impl Survey {
    pub fn new(run: Run, horizon: f64) -> Self {
        Self { run: run.without_snapshots(), horizon, course: Course::default() }
    }

    /// Goes on until a deadline, and tells whether it is complete.
    pub fn go_on(&mut self, deadline: Instant) -> bool {
        // Copies are alike, so the last one ends about as long after its start as the first.
        while self.run.time < self.course.end.unwrap_or(self.horizon) + self.run.setup.last_start() {
            self.run.step(f64::INFINITY);
            for (layer, count) in self.run.world.layer_counts(self.run.effect) {
                match self.course.counts.get_mut(layer) {
                    Some(counts) => counts.push(count as u32),
                    None => _ = self.course.counts.insert(layer.into(), vec![count as u32]),
                }
            }
            if self.run.time <= self.horizon && !self.run.world.is_alive(self.run.instance) {
                self.course.end.get_or_insert(self.run.time);
            }
            if Instant::now() > deadline {
                return false;
            }
        }
        true
    }
}

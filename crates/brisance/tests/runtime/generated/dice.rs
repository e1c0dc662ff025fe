//! Random choices for the writers of effects, in a form that proptest can shrink.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Valid in a file, and far from what an author would write.
const EXTREMES: [&str; 12] =
    ["0", "-0.0", "1e-45", "1e-30", "1e-9", "-1", "-70000", "16777217", "3e9", "1e19", "3.4e38", "-3.4e38"];

pub struct Dice {
    random: TestRng,
    /// Whether each optional part stays. All do until a failure is shrunk.
    kept: std::vec::IntoIter<bool>,
    extreme: bool,
}

impl Dice {
    pub fn new(seed: [u8; 16], kept: Vec<bool>, extreme: bool) -> Self {
        Self { random: TestRng::from_seed(RngAlgorithm::XorShift, &seed), kept: kept.into_iter(), extreme }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.random.random_range(0..count)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        (self.random.random_range(least..=most) * 100.0).round() / 100.0
    }

    /// A number as a file has it: within the range, unless the effect is an extreme one.
    pub fn number(&mut self, [least, most]: [f32; 2]) -> String {
        if self.extreme && self.chance(0.1) {
            self.pick(&EXTREMES).into()
        } else {
            self.between(least, most).to_string()
        }
    }

    /// A part that the effect can do without. One that shrinking drops is still written, so that the rest stay the same.
    pub fn optional(&mut self, probability: f64, write: impl FnOnce(&mut Self) -> String) -> Option<String> {
        let part = self.chance(probability).then(|| write(self))?;
        self.kept.next().unwrap_or(true).then_some(part)
    }
}

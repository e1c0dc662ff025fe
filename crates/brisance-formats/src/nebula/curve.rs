//! Envelope curves: four keys over the range 0 to 1, with a wave on top.

use std::f32::consts::TAU;

use brisance_effect::{Envelope, Value, Wave};

use super::commands::{Class, Key};
use super::scene::Node;
use crate::lowering::text::{expression, number, vector};

/// The second generation reads each curve from a table with this many slots.
const SLOTS: u16 = 100;

#[derive(Clone, Copy)]
pub struct Curve {
    pub keys: [f32; 4],
    /// Where the inner keys are. Real files have them in either order.
    at: [f32; 2],
    frequency: f32,
    /// 0 if there is no wave.
    pub amplitude: f32,
    is_cosine: bool,
    slots: Option<u16>,
}

impl Curve {
    pub fn of(node: &Node, key: Key) -> Self {
        let level = Self::level(node, key.default(node.class));
        match node.setting(key).map(|setting| &setting.numbers[..]) {
            Some(&[a, b, c, d, first, second, frequency, amplitude, modulation]) => Self {
                keys: [a, b, c, d],
                at: [first, second],
                frequency,
                amplitude: amplitude.max(0.0),
                is_cosine: modulation != 0.0,
                ..level
            },
            _ => level,
        }
    }

    /// Red, green and blue.
    pub fn channels(node: &Node) -> [Self; 3] {
        let white = Self::level(node, 1.0);
        [0, 1, 2].map(|channel| match node.setting(Key::Color).map(|setting| &setting.numbers[..]) {
            Some(&[ref colors @ .., first, second]) => {
                Self { keys: [0, 3, 6, 9].map(|key| colors[key + channel]), at: [first, second], ..white }
            }
            _ => white,
        })
    }

    fn level(node: &Node, value: f32) -> Self {
        let slots = (node.class == Class::Second).then_some(SLOTS);
        Self { keys: [value; 4], at: [0.2, 0.8], frequency: 0.0, amplitude: 0.0, is_cosine: false, slots }
    }

    /// `factor` is not negative.
    pub fn times(self, factor: f32) -> Self {
        Self { keys: self.keys.map(|key| key * factor), amplitude: self.amplitude * factor, ..self }
    }

    pub fn constant(&self) -> Option<f32> {
        (self.amplitude == 0.0 && self.keys == [self.keys[0]; 4]).then_some(self.keys[0])
    }

    /// No value lies above this.
    pub fn ceiling(&self) -> f32 {
        self.keys.into_iter().fold(f32::MIN, f32::max) + self.amplitude
    }

    /// No value lies below this.
    pub fn floor(&self) -> f32 {
        self.keys.into_iter().fold(f32::MAX, f32::min) - self.amplitude
    }

    /// The values that the second generation's table holds.
    pub fn table(self) -> impl Iterator<Item = f32> {
        (0..SLOTS).map(move |slot| self.at(f32::from(slot) / f32::from(SLOTS)))
    }

    /// `x` is at least 0, and below 1.
    fn at(&self, x: f32) -> f32 {
        let ends = [0.0, self.at[0], self.at[1], 1.0];
        let part = (0..2).find(|&part| x < ends[part + 1]).unwrap_or(2);
        let along = (x - ends[part]) / (ends[part + 1] - ends[part]);
        let wave = if self.is_cosine { libm::cosf } else { libm::sinf };
        self.keys[part]
            + (self.keys[part + 1] - self.keys[part]) * along
            + self.amplitude * wave(TAU * self.frequency * x)
    }

    /// The curve as read at `over`, or else at the particle's `life`.
    pub fn value(&self, over: Option<&str>) -> Value {
        self.constant().map_or_else(|| self.envelope(self.keys.map(number), over), number)
    }

    /// The curve of a colour, from its [channels](Self::channels).
    pub fn color(channels: [Self; 3]) -> Value {
        let keys = [0, 1, 2, 3].map(|key| vector(channels.map(|channel| channel.keys[key])));
        match channels.iter().all(|channel| channel.constant().is_some()) {
            true => keys[0].clone(),
            false => channels[0].envelope(keys, None),
        }
    }

    fn envelope(&self, values: [Value; 4], over: Option<&str>) -> Value {
        let phase = if self.is_cosine { 90.0 } else { 0.0 };
        let wave = Wave { frequency: self.frequency, amplitude: self.amplitude.min(f32::MAX), phase };
        let (over, wave) = (over.map(expression), (self.amplitude > 0.0).then_some(wave));
        Value::Envelope(Box::new(Envelope { over, values, at: self.at, wave, steps: self.slots }))
    }
}

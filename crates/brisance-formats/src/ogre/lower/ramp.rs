//! Values that follow a particle's age: interpolators and colour images.

use brisance_effect::{Curve, Image, Value};

use super::text::{formula, vector};

/// Straight lines between keys over a particle's life, and the value at its birth.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    birth: Vec<f32>,
    keys: Vec<Key>,
}

/// A fraction of life, and the components there.
pub type Key = (f32, Vec<f32>);

fn between(from: &Key, to: &Key, at: f32) -> impl Iterator<Item = f32> {
    let (share, is_end) = ((at - from.0) / (to.0 - from.0), at == to.0);
    from.1.iter().zip(&to.1).map(move |(from, &to)| if is_end { to } else { from + (to - from) * share })
}

impl Ramp {
    /// What an interpolator makes of its stages, whose times need not be in order.
    pub fn from_stages(stages: &[Key; 6]) -> Self {
        let [first, .., last] = stages;
        let mut times: Vec<f32> =
            stages.iter().map(|stage| stage.0.clamp(0.0, 1.0)).chain([0.0, 1.0]).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();

        let mut keys = Vec::new();
        for ends in times.windows(2) {
            let middle = ends[0].midpoint(ends[1]);
            let pair = stages.windows(2).find(|pair| (pair[0].0..pair[1].0).contains(&middle));
            keys.extend(ends.iter().map(|&time| match pair {
                _ if middle <= first.0 => (time, first.1.clone()),
                Some(pair) if middle < last.0 => (time, between(&pair[0], &pair[1], time).collect()),
                _ => (time, last.1.clone()),
            }));
        }
        keys.dedup();
        Self { birth: first.1.clone(), keys }
    }

    /// The top row of an image, in as few keys as follow it to within its own rounding.
    pub fn from_image(image: &Image) -> Option<Self> {
        const MOST_SAMPLES: usize = 1024;
        const LONGEST_RUN: usize = 128;
        const ROUNDING: f32 = 0.6 / 255.0;

        let row: Vec<&[u8]> = image.rgba.chunks_exact(4).take(image.width as usize).collect();
        let last = row.len().checked_sub(1)?;
        let gaps = last.clamp(1, MOST_SAMPLES - 1);
        let sample = |index: usize| -> Key {
            let pixel = row[index * last / gaps].iter().map(|&byte| f32::from(byte) / 255.0);
            (index as f32 / gaps as f32, pixel.collect())
        };
        let samples: Vec<Key> = (0..=gaps).map(sample).collect();
        let straight = |run: &[Key]| {
            run.iter().all(|(time, color)| {
                let line = between(&run[0], &run[run.len() - 1], *time);
                line.zip(color).all(|(line, color)| (line - color).abs() <= ROUNDING)
            })
        };
        let ends = std::iter::successors(Some(0), |&start| {
            (start + 1..=gaps.min(start + LONGEST_RUN))
                .take_while(|&end| straight(&samples[start..=end]))
                .last()
        });
        let short = |value: f32| (value * 1e4).round() / 1e4;
        let key = |(time, color): &Key| (short(*time), color.iter().copied().map(short).collect());
        let keys: Vec<Key> = ends.map(|index| key(&samples[index])).collect();
        Some(Self { birth: keys[0].1.clone(), keys })
    }

    /// Multiplies a ramp of single numbers by a vector.
    pub fn scaled(&self, factors: &[f32]) -> Self {
        let scale = |value: &[f32]| factors.iter().map(|factor| factor * value[0]).collect();
        Self { birth: scale(&self.birth), keys: self.keys.iter().map(|key| (key.0, scale(&key.1))).collect() }
    }

    /// The value over life. `later` may change the text of what is shown from the first step on.
    pub fn value(&self, later: impl FnOnce(&Value) -> Option<String>) -> Value {
        let written = |components: &[f32]| match components {
            [only] => super::text::number(*only),
            _ => vector(components),
        };
        let curve = match &self.keys[..] {
            [first, rest @ ..] if rest.iter().all(|key| key.1 == first.1) => written(&first.1),
            keys => Value::Curve(Curve {
                keys: keys.iter().map(|k| (k.0, written(&k.1))).collect(),
                ..Curve::default()
            }),
        };
        match later(&curve) {
            None if self.keys[0].1 == self.birth => curve,
            changed => {
                let later = changed.unwrap_or_else(|| curve.to_string());
                formula(&format!("age > 0 ? {later} : {}", written(&self.birth)))
            }
        }
    }
}

//! The glow around bright light.
//!
//! A share of the light above white is taken from each pixel and spread by blurs of all widths between two
//! shares of the picture's height, as much by each octave. The blurs are the levels of a binomial pyramid
//! (Burt and Adelson, 1983), which neither gains nor loses light but for what leaves the picture.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Vec3, Vec3A};

use crate::film::Developer;
use crate::threads::Threads;

/// The standard deviations of the narrowest and the widest blur, in picture heights.
const WIDTHS: [f32; 2] = [1.0 / 256.0, 1.0 / 8.0];
/// That of going down `k` levels and up again is about this times 2^k pixels.
const WIDTH_OF_PIXEL: f32 = 0.816;
/// Value `j` of a level is made from the next finer one's `2j - MARGIN` on, so it has all of the blur's tails.
const TAPS: [f32; 6] = [1.0 / 32.0, 5.0 / 32.0, 10.0 / 32.0, 10.0 / 32.0, 5.0 / 32.0, 1.0 / 32.0];
const MARGIN: usize = 4;
/// Clamped values are cut off at white. This much more light is taken to have been there, and from this
/// share of white on some of it.
const LOST_AT_WHITE: f32 = 4.0;
const LOST_FROM: f32 = 0.4;

#[derive(Default)]
struct Level {
    width: usize,
    values: Vec<Vec3A>,
}

/// Working memory.
#[derive(Default)]
pub struct Bloom {
    /// From half the picture's size down.
    levels: Vec<Level>,
    /// A level that is halved only across.
    narrow: Level,
}

/// Tells how much of a pixel's light is above white.
#[derive(Clone, Copy)]
pub enum Excess {
    /// It is what lies above this.
    Above(f32),
    /// It is no longer in the picture, and is guessed from where the pixel lies between these.
    Lost([f32; 2]),
}

impl Excess {
    /// The background never glows.
    pub fn new(developer: &Developer) -> Self {
        let Developer { is_clamped, gain, background_light, .. } = *developer;
        let floor = background_light * 1.0001;
        if is_clamped { Self::Lost([floor.max(gain * LOST_FROM), gain]) } else { Self::Above(floor.max(1.0)) }
    }

    #[inline]
    fn of(self, light: Vec3) -> Vec3A {
        let light = Vec3A::from(light);
        let peak = light.max_element();
        match self {
            Self::Above(white) if peak > white => light * (1.0 - white / peak),
            Self::Lost([floor, white]) if peak > floor => {
                let nearness = ((peak - floor) / (white * (1.0 - LOST_FROM))).min(1.0);
                light * (LOST_AT_WHITE * nearness * nearness)
            }
            _ => Vec3A::ZERO,
        }
    }
}

impl Bloom {
    /// Scatters `share` of a picture's excess light. `twin` is empty, or changes by the same amounts.
    pub fn apply(
        &mut self,
        threads: &Threads,
        [picture, twin]: [&mut [Vec3]; 2],
        width: usize,
        developer: &Developer,
        share: f32,
    ) {
        let (excess, height) = (Excess::new(developer), picture.len() / width);
        let weights: Vec<_> = weights(height).map(|weight| weight * share).collect();
        if weights.is_empty() || !self.narrow.halve_rows(threads, picture, width, |light| excess.of(light)) {
            return;
        }
        self.levels.resize_with(weights.len(), Level::default);
        for index in 0..weights.len() {
            if let Some(finer) = self.levels[..index].last() {
                self.narrow.halve_rows(threads, &finer.values, finer.width, |value| value);
            }
            self.levels[index].halve_columns(threads, &self.narrow);
        }
        for (index, &weight) in weights.iter().enumerate().rev() {
            let Some((level, coarser)) = self.levels[index..].split_first_mut() else { return };
            threads.each_row(&mut level.values, level.width, |y, row| {
                row.iter_mut().for_each(|value| *value *= weight);
                if let Some(coarser) = coarser.first() {
                    coarser.double_into(y, row, |_, value, glow| *value += glow);
                }
            });
        }
        let taken = if let Excess::Above(_) = excess { weights.iter().sum() } else { 0.0 };
        let change = |light: Vec3, glow: Vec3A| Vec3::from(glow - excess.of(light) * taken);
        let glows = &self.levels[0];
        threads.each_row(twin, width, |y, row| {
            glows.double_into(y, row, |x, light, glow| *light += change(picture[y * width + x], glow));
        });
        threads.each_row(picture, width, |y, row| {
            glows.double_into(y, row, |_, light, glow| *light += change(*light, glow));
        });
    }
}

/// The share that each level spreads. Blurs narrower than the first level's would leave it in its pixel.
pub fn weights(height: usize) -> impl Iterator<Item = f32> {
    let [first, last] = WIDTHS.map(|width| libm::log2f(width * height as f32 / WIDTH_OF_PIXEL));
    (1..=(last + 0.5) as i32).map(move |level| {
        (last.min(level as f32 + 0.5) - first.max(level as f32 - 0.5)).max(0.0) / (last - first)
    })
}

/// The width or height of the next coarser level.
pub fn halved(side: usize) -> usize {
    (side + MARGIN).div_ceil(2)
}

impl Level {
    /// Becomes what `pick` gives of some rows, at half their width. Returns whether there is any light in it.
    fn halve_rows<T: Copy + Sync>(
        &mut self,
        threads: &Threads,
        source: &[T],
        width: usize,
        pick: impl Fn(T) -> Vec3A + Sync,
    ) -> bool {
        self.width = halved(width);
        self.values.resize(self.width * (source.len() / width), Vec3A::ZERO);
        let has_light = AtomicBool::new(false);
        threads.each_row(&mut self.values, self.width, |y, row| {
            row.fill(Vec3A::ZERO);
            for (x, &value) in source[y * width..][..width].iter().enumerate() {
                let value = pick(value);
                if value != Vec3A::ZERO {
                    has_light.store(true, Ordering::Relaxed);
                    for (step, sum) in row[x / 2..x / 2 + 3].iter_mut().enumerate() {
                        *sum += value * TAPS[MARGIN + x % 2 - 2 * step];
                    }
                }
            }
        });
        has_light.into_inner()
    }

    /// Becomes another level at half its height.
    fn halve_columns(&mut self, threads: &Threads, source: &Self) {
        self.width = source.width;
        self.values.resize(self.width * halved(source.values.len() / self.width), Vec3A::ZERO);
        threads.each_row(&mut self.values, self.width, |y, row| {
            row.fill(Vec3A::ZERO);
            let sources = source.values.chunks(source.width).skip((2 * y).saturating_sub(MARGIN));
            for (&tap, values) in TAPS[MARGIN.saturating_sub(2 * y)..].iter().zip(sources) {
                row.iter_mut().zip(values).for_each(|(sum, value)| *sum += *value * tap);
            }
        });
    }

    /// Hands `mix` each column and value of a row of the next finer level, with what this one has there.
    #[inline]
    fn double_into<T>(&self, y: usize, row: &mut [T], mix: impl Fn(usize, &mut T, Vec3A)) {
        let own_row = |y: usize| &self.values[y * self.width..][..self.width];
        let (near, far) = (own_row(y / 2 + 1), own_row(y / 2 + y % 2 * 2));
        let column = |x: usize| near[x] * 0.75 + far[x] * 0.25;
        let (mut before, mut middle) = (column(0), column(1));
        for (index, pair) in row.chunks_mut(2).enumerate() {
            let after = column(index + 2);
            mix(2 * index, &mut pair[0], middle * 0.75 + before * 0.25);
            if let Some(second) = pair.get_mut(1) {
                mix(2 * index + 1, second, middle * 0.75 + after * 0.25);
            }
            (before, middle) = (middle, after);
        }
    }
}

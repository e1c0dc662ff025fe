//! How the light that was drawn becomes what a display shows.

use std::ops::{Add, Div, Mul};

use brisance_effect::ColorSpace;
use fearless_simd::prelude::*;

use crate::Scene;
use crate::lanes::{Colors, Floats, LANES, each_channel};
use crate::resolve::{MATTE_GREY, encode_srgb};
use crate::tile::{Channels, STRIDE, TILE};

/// Light up to this is shown as it is. The rest of the display's range is kept for highlights.
const KNEE: f32 = 0.6;
/// The share of light above 1 that spills into the other channels, so that even a pure colour burns out.
const SPILL: f32 = 0.03;
/// Light is about this power of a stored value.
const GAMMA: f32 = 2.2;

/// What happens to a picture's light once everything is drawn. None of it changes the background's colour.
///
/// What is `None` follows the scene: only linear light blooms, and only what is not clamped rolls off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Film {
    /// In stops: each doubles the light.
    pub exposure: f32,
    /// The share of the light above white that scatters into a glow, from 0 to 1.
    pub bloom: Option<f32>,
    /// How light is fitted into the display's range.
    pub tone_map: Option<ToneMap>,
}

impl Film {
    /// The `bloom` that linear light has by default.
    pub const BLOOM: f32 = 0.15;
    /// The default without its bloom, which leaves each pixel to itself.
    pub const CRISP: Self = Self { exposure: 0.0, bloom: Some(0.0), tone_map: None };

    /// The share that blooms in a scene of this space.
    pub fn bloom_in(&self, space: ColorSpace) -> f32 {
        self.bloom.unwrap_or(if space == ColorSpace::Linear { Self::BLOOM } else { 0.0 }).min(1.0)
    }
}

/// A curve from light to the display's range. Each works a channel at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToneMap {
    /// Leaves light up to 0.6 as it is, and takes a brighter orange through yellow to white as film does.
    RollOff,
    /// Narkowicz's fit of the ACES curve (2016), with deep shadows and strong contrast.
    Aces,
    /// Reinhard's curve (2002) with white at 8: gentle, and darker throughout.
    Reinhard,
    /// None: what is above 1 is cut off.
    Clip,
}

/// `x (a x + b) / (x (c x + d) + e)`
#[derive(Clone, Copy)]
struct Curve([f32; 5]);

impl Curve {
    const STRAIGHT: Self = Self([0.0, 1.0, 0.0, 0.0, 1.0]);

    fn of(tone_map: ToneMap) -> Self {
        match tone_map {
            ToneMap::RollOff | ToneMap::Clip => Self::STRAIGHT,
            ToneMap::Aces => Self([2.51, 0.03, 2.43, 0.59, 0.14]),
            ToneMap::Reinhard => Self([1.0 / 64.0, 1.0, 0.0, 1.0, 1.0]),
        }
    }

    #[inline(always)]
    fn at<T>(self, x: T) -> T
    where
        T: Copy + Mul<Output = T> + Div<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>,
    {
        let [a, b, c, d, e] = self.0;
        x * (x * a + b) / (x * (x * c + d) + e)
    }

    /// The light at which it reaches a value from 0 to 1.
    fn inverse(self, value: f32) -> f32 {
        let ([a, b, c, d, e], y) = (self.0.map(f64::from), f64::from(value));
        let (square, linear) = (a - y * c, b - y * d);
        (2.0 * y * e / (linear + (linear * linear + 4.0 * square * y * e).sqrt())) as f32
    }
}

/// A [`Film`], made ready for one background.
#[derive(Clone, Copy)]
pub struct Developer {
    /// The scene's.
    pub space: ColorSpace,
    /// What the exposure multiplies light by.
    pub gain: f32,
    tone_map: ToneMap,
    /// Whether the target cuts off what is above white.
    pub is_clamped: bool,
    /// Whether stored values stand in for light, undecoded: that is how unclamped ones are rolled off.
    pub stays_encoded: bool,
    /// What to draw over, in the scene's space, so that the background comes out as it was asked for.
    pub clear: [f32; 4],
    /// How it comes out, in sRGB. It is darker than was asked if exposure leaves even white below it.
    pub shown: [f32; 3],
    /// The brightest of its channels, as exposed light.
    pub background_light: f32,
}

impl Developer {
    /// One for each background that a frame is drawn over: the scene's, or else black and a grey.
    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> {
        let grey = scene.background.is_none().then_some([MATTE_GREY; 3]);
        [scene.background.unwrap_or_default()].into_iter().chain(grey).map(|color| Self::new(scene, color))
    }

    fn new(scene: &Scene, background: [f32; 3]) -> Self {
        let (space, shown) = (scene.color_space, background.map(|channel| channel.clamp(0.0, 1.0)));
        let is_clamped = scene.ceiling() <= 1.0;
        let tone_map =
            scene.film.tone_map.unwrap_or(if is_clamped { ToneMap::Clip } else { ToneMap::RollOff });
        let stays_encoded = space == ColorSpace::Stored && !is_clamped && tone_map == ToneMap::RollOff;
        let gain = libm::exp2f(scene.film.exposure / if stays_encoded { GAMMA } else { 1.0 });
        let (curve, most) = (Curve::of(tone_map), scene.ceiling() * gain);
        let decode = |value| if stays_encoded { value } else { ColorSpace::decode_srgb(value) };
        let light = shown.map(|channel| curve.inverse(decode(channel)).min(most));
        let background_light = light.into_iter().fold(0.0, f32::max);
        let clear = [shown[0], shown[1], shown[2], 1.0];
        let mut developer =
            Self { space, gain, tone_map, is_clamped, stays_encoded, clear, shown, background_light };
        if !developer.changes_nothing() {
            let [r, g, b] = light.map(|channel| channel / gain);
            developer.clear =
                scene.convert([r, g, b, 1.0], if stays_encoded { space } else { ColorSpace::Linear });
            developer.shown = shown.map(|channel| channel.min(ColorSpace::encode_srgb(curve.at(most))));
        }
        developer
    }

    /// Whether what is drawn is already what is shown.
    pub fn changes_nothing(&self) -> bool {
        (self.space, self.gain, self.tone_map) == (ColorSpace::Stored, 1.0, ToneMap::Clip)
    }

    /// Where the tone map starts to roll off, if it is that one: above the background, which so keeps its colour.
    pub fn knee(&self) -> Option<f32> {
        let [least, most] = [KNEE, 0.999]
            .map(|light| if self.stays_encoded { ColorSpace::encode_srgb(light) } else { light });
        (self.tone_map == ToneMap::RollOff).then(|| self.background_light.clamp(least, most))
    }

    /// Any other tone map, as the a to e of `x (a x + b) / (x (c x + d) + e)`.
    pub fn curve(&self) -> [f32; 5] {
        Curve::of(self.tone_map).0
    }

    /// Turns what was drawn into exposed light, in place.
    pub(crate) fn expose(&self, channels: &mut Channels) {
        let values = channels.0[..3].as_flattened_mut();
        if self.space == ColorSpace::Stored && !self.stays_encoded {
            for run in values.chunk_by_mut(|a, b| a == b) {
                run.fill(ColorSpace::decode_srgb(run[0]));
            }
        }
        if self.gain != 1.0 {
            values.iter_mut().for_each(|value| *value *= self.gain);
        }
    }

    /// Turns exposed light into sRGB, in place.
    #[inline(always)]
    pub(crate) fn develop<S: Simd>(&self, simd: S, channels: &mut Channels) {
        let (knee, curve) = (self.knee(), Curve::of(self.tone_map));
        for row in 0..TILE {
            for at in (row * STRIDE..row * STRIDE + TILE).step_by(LANES) {
                let light = channels.load(simd, at);
                let shown: Colors<S> = if let Some(knee) = knee {
                    let spill = (light.peak() - 1.0).max(0.0) * SPILL;
                    each_channel!(|light| roll_off(light + spill, knee))
                } else {
                    each_channel!(|light| curve.at(light).min(1.0))
                };
                let shown =
                    if self.stays_encoded { shown } else { each_channel!(|shown| encode_srgb(shown)) };
                channels.store_rgb(shown, at);
            }
        }
    }
}

#[inline(always)]
fn roll_off<S: Simd>(light: Floats<S>, knee: f32) -> Floats<S> {
    let excess = (light - knee).max(0.0);
    light.min(knee) + excess * (1.0 - knee) / (excess + (1.0 - knee))
}

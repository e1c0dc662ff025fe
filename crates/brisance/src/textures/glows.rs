//! White textures for added light, which is how space games draw explosions. Many of them overlap, so each is
//! faint, and the round ones fill only the middle half of their image.

use brisance_effect::Image;
use glam::{FloatExt, Vec2, Vec3};

use super::noise::{Random, fractal, swirl};
use super::{place, smoothstep, to_bytes};

const SIDE: u32 = 256;

/// The mean alpha in rings that are each a tenth of the image's half-width across. Beyond them it is 0.
type Profile = [f32; RINGS];
const RINGS: usize = 6;

const BLUR: Profile = [0.96, 0.82, 0.59, 0.34, 0.13, 0.01];
const FLASH: Profile = [0.93, 0.59, 0.34, 0.17, 0.03, 0.0];
const CLOUD: Profile = [0.51, 0.27, 0.20, 0.12, 0.03, 0.0];
const GRIT: Profile = [0.28, 0.29, 0.32, 0.13, 0.02, 0.0];

pub fn blur() -> Image {
    profiled(BLUR, |_| 1.0)
}

pub fn flash() -> Image {
    profiled(FLASH, |point| {
        1.0 + 0.3 * smoothstep(0.05, 0.3, point.length()) * fractal(point.normalize_or_zero() * 6.0, 3, 11)
    })
}

pub fn cloud() -> Image {
    profiled(CLOUD, |point| {
        let drifted = swirl(point, 5.0, 0.06, 12);
        0.55 + 1.1 * fractal(drifted * 7.0, 4, 13).abs() + 0.35 * fractal(drifted * 4.0, 2, 14)
    })
}

pub fn grit() -> Image {
    profiled(GRIT, |point| smoothstep(-0.3, 0.6, fractal(swirl(point, 4.0, 0.08, 15) * 26.0, 2, 16)) + 0.08)
}

/// A pattern, under the smooth gain by distance that gives it a profile.
fn profiled(profile: Profile, pattern: impl Fn(Vec2) -> f32) -> Image {
    let texel = |x, y| {
        let point = place(x, y, SIDE);
        let ring = point.length() * 10.0;
        (ring, if ring < RINGS as f32 { pattern(point).max(0.0) } else { 0.0 })
    };
    let alpha = |gains: &Profile, (ring, value): (f32, f32)| (gain_at(gains, ring) * value).clamp(0.0, 1.0);
    let texels: Vec<_> = (0..SIDE * SIDE).map(|index| texel(index % SIDE, index / SIDE)).collect();
    let mut gains = profile;
    for _ in 0..8 {
        let mut sums = [(0.0, 0.0); RINGS];
        for &texel in texels.iter().filter(|(ring, _)| *ring < RINGS as f32) {
            let (wanted, given) = &mut sums[texel.0 as usize];
            *wanted += profile[texel.0 as usize];
            *given += alpha(&gains, texel);
        }
        gains = std::array::from_fn(|ring| gains[ring] * sums[ring].0 / f32::max(sums[ring].1, 1e-6));
    }
    Image::from_fn(SIDE, SIDE, |x, y| white(alpha(&gains, texels[(y * SIDE + x) as usize])))
}

/// A quadratic B-spline with a control point in the middle of each ring, level at the centre and 0 at the rim.
fn gain_at(gains: &Profile, ring: f32) -> f32 {
    let index = ring as usize;
    let [before, own, after] =
        [index.saturating_sub(1), index, index + 1].map(|index| gains.get(index).map_or(0.0, |&gain| gain));
    let share = ring - index as f32;
    let spline = before.midpoint(own).lerp(own, share).lerp(own.lerp(own.midpoint(after), share), share);
    spline * smoothstep(RINGS as f32, RINGS as f32 - 0.5, ring)
}

pub fn shards() -> Image {
    flying_apart(20, 21, |random, distance| {
        (Vec2::new(0.17, 0.05) * (0.25 + distance) * random.between(0.7, 1.1), 1.0)
    })
}

pub fn rays() -> Image {
    flying_apart(26, 22, |random, distance| {
        (Vec2::new(random.between(0.15, 0.3), 0.006 + 0.012 * distance), random.between(0.45, 0.9))
    })
}

/// Soft spindles that point away from the centre. `spindle` gives the half length, half width and alpha of one.
fn flying_apart(count: u32, seed: u32, spindle: impl Fn(&mut Random, f32) -> (Vec2, f32)) -> Image {
    let mut random = Random::new(seed);
    let spindles: Vec<_> = (0..count)
        .map(|index| {
            // Steps of the golden angle leave no two side by side.
            let (sin, cos) = libm::sincosf(index as f32 * 2.4 + random.between(-0.2, 0.2));
            let distance = 0.1.lerp(0.74, (index as f32 / (count - 1) as f32).sqrt());
            (Vec2::new(cos, -sin), distance, spindle(&mut random, distance))
        })
        .collect();
    Image::from_fn(SIDE, SIDE, |x, y| {
        let point = place(x, y, SIDE);
        let alphas = spindles.iter().map(|&(unturn, distance, (half_size, alpha))| {
            let within = (unturn.rotate(point) - Vec2::X * distance) / half_size;
            alpha * smoothstep(1.0, 0.0, within.length())
        });
        white(alphas.fold(0.0, f32::max) * smoothstep(0.99, 0.9, point.length()))
    })
}

fn white(alpha: f32) -> [u8; 4] {
    to_bytes(Vec3::ONE.extend(alpha))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_glows_have_their_profiles() {
        for (image, profile) in [(blur(), BLUR), (flash(), FLASH), (cloud(), CLOUD), (grit(), GRIT)] {
            let mut sums = [(0.0, 0.0); 15];
            for (index, pixel) in (0..).zip(image.pixels()) {
                let (sum, count) =
                    &mut sums[(place(index % SIDE, index / SIDE, SIDE).length() * 10.0) as usize];
                *sum += f32::from(pixel[3]) / 255.0;
                *count += 1.0;
            }
            let means = sums.map(|(sum, count)| sum / count);
            assert!(
                means.iter().zip(profile).all(|(mean, wanted)| (mean - wanted).abs() < 0.01),
                "{means:?}"
            );
            assert_eq!(means[RINGS..], [0.0; 9]);
        }
    }
}

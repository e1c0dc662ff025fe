//! Textures that are a formula of each pixel's place.

use brisance_effect::Image;
use glam::{Vec2, Vec3, Vec4};

use super::noise::{fractal, swirl};
use super::{place, smoothstep, to_bytes};

pub fn paint(side: u32, color: impl Fn(Vec2) -> Vec4) -> Image {
    Image::from_fn(side, side, |x, y| to_bytes(color(place(x, y, side))))
}

/// Falls from 1 to 0 just inside the image's edge.
pub fn vignette(point: Vec2, from: f32) -> f32 {
    smoothstep(0.97, from, point.length())
}

pub fn bell(distance: f32, width: f32) -> f32 {
    libm::expf(-(distance * distance) / (width * width))
}

/// The colour fades too, for blends that ignore alpha; but later than alpha, or the others would show a dark rim.
fn stand_in(tint: Vec3, density: f32) -> Vec4 {
    let clear = 1.0 - density.clamp(0.0, 1.0);
    (tint * (1.0 - clear * clear)).extend(1.0 - clear)
}

pub fn smoke() -> Image {
    paint(128, |point| {
        let drifted = swirl(point, 1.6, 0.22, 1);
        let body = smoothstep(1.0, 0.1, drifted.length()) * (0.8 + 0.4 * fractal(drifted * 2.6, 4, 2));
        stand_in(Vec3::splat(0.8 + 0.14 * fractal(drifted * 3.0, 3, 3)), body * vignette(point, 0.7))
    })
}

pub fn fire() -> Image {
    paint(128, |point| {
        let drifted = swirl(point, 1.8, 0.3, 4);
        let tongues = 1.05 - 0.8 * fractal(drifted * 2.2, 4, 5).abs();
        let heat = (smoothstep(1.0, 0.0, drifted.length()) * tongues * vignette(point, 0.7)).clamp(0.0, 1.0);
        stand_in(Vec3::new(1.0, 0.35 + 0.55 * heat, 0.1 + 0.5 * heat * heat), heat)
    })
}

pub fn spark() -> Image {
    paint(64, |point| {
        let distance = point.length();
        stand_in(Vec3::ONE, (bell(distance, 0.3) + 0.25 * bell(distance, 0.6)) * vignette(point, 0.5))
    })
}

pub fn flare() -> Image {
    paint(256, |point| {
        let distance = point.length();
        let rays = 1.0 + 0.6 * fractal(point.normalize_or_zero() * 4.0, 2, 6);
        let halo = 0.6 * libm::expf(-3.6 * distance) * rays;
        stand_in(Vec3::ONE, (0.8 * bell(distance, 0.22) + halo) * vignette(point, 0.3))
    })
}

pub fn ring() -> Image {
    const FRONT: f32 = 0.92;
    paint(256, |point| {
        let behind = FRONT - point.length();
        let trail = 0.1 * (1.0 + 0.6 * fractal(point.normalize_or_zero() * 7.0 + point, 3, 7));
        let density = if behind < 0.0 { bell(behind, 0.02) } else { libm::expf(-behind / trail) };
        Vec3::ONE.extend(density * (0.85 + 0.3 * fractal(point * 4.0, 3, 8)) * vignette(point, FRONT))
    })
}

pub fn disc() -> Image {
    paint(128, |point| Vec3::ONE.extend(bell(point.length(), 0.42) * vignette(point, 0.3)))
}

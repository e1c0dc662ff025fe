//! White figures, for effects to tint: all of their detail is in the alpha.

use std::f32::consts::TAU;

use brisance_effect::Image;
use glam::{FloatExt, Vec2, Vec3};

use super::noise::{Random, fractal};
use super::shapes::{bell, paint, vignette};
use super::smoothstep;

fn figure(side: u32, density: impl Fn(Vec2) -> f32) -> Image {
    paint(side, |point| Vec3::ONE.extend(density(point).clamp(0.0, 1.0)))
}

fn heading(turns: f32) -> Vec2 {
    let (y, x) = libm::sincosf(turns * TAU);
    Vec2::new(x, y)
}

fn turns(point: Vec2) -> f32 {
    (libm::atan2f(point.y, point.x) / TAU).rem_euclid(1.0)
}

fn distance_to_stroke(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-9);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

pub fn star() -> Image {
    figure(128, |point| {
        let (far, near) = (point.abs().max_element(), point.abs().min_element());
        let ray = bell(near, 0.012 + 0.07 * (1.0 - far).powi(3)) * (1.0 - far).powi(2);
        (ray + bell(point.length(), 0.11) + 0.1 * bell(point.length(), 0.3)) * vignette(point, 0.7)
    })
}

pub fn burst() -> Image {
    figure(256, |point| {
        let spikes = fractal(point.normalize_or_zero() * 3.2 + point * 0.4, 3, 60);
        let heat = (1.0 - point.length() / (0.66 + 0.36 * spikes)).max(0.0);
        heat * heat * (1.7 + 0.7 * fractal(point * 7.0, 2, 61)) * vignette(point, 0.8)
    })
}

pub fn bubble() -> Image {
    const SKIN: f32 = 0.92;
    figure(128, |point| {
        let film = 0.03 + 0.55 * (point.length() / SKIN).powi(9);
        let glint = bell(point.distance(Vec2::new(-0.38, 0.48)), 0.13);
        let reflection =
            0.4 * bell(point.length() - 0.68, 0.05) * smoothstep(0.55, 0.7, point.dot(heading(-0.14)));
        (film + glint + reflection) * smoothstep(SKIN + 0.03, SKIN - 0.01, point.length())
    })
}

pub fn spiral() -> Image {
    figure(256, |point| {
        let wound = heading(0.75 * point.length().sqrt()).rotate(point.normalize_or_zero());
        let arms = 0.52 + 0.9 * fractal(wound * 1.7 + point * 0.5, 4, 62);
        arms.max(0.0).powi(2) * smoothstep(0.0, 0.7, point.length()) * vignette(point, 0.7)
    })
}

pub fn runes() -> Image {
    const GLYPHS: usize = 24;
    let mut random = Random::new(63);
    // A glyph is a stem, and three strokes between the points of a small grid.
    let mut knot =
        || Vec2::new(random.between(-1.49, 1.49).round() * 0.05, random.between(-1.49, 1.49).round() * 0.04);
    let glyphs = [(); GLYPHS]
        .map(|()| [[Vec2::X * -0.05, Vec2::X * 0.05], [knot(), knot()], [knot(), knot()], [knot(), knot()]]);
    let sides = [0, 1, 2, 3, 4, 5, 6, 7].map(|side| heading(side as f32 / 8.0));
    figure(384, |point| {
        let radius = point.length();
        let sector = (turns(point) * GLYPHS as f32) as usize % GLYPHS;
        let in_glyph = heading(-(sector as f32 + 0.5) / GLYPHS as f32).rotate(point) - Vec2::X * 0.79;
        let strokes = glyphs[sector].map(|[from, to]| distance_to_stroke(in_glyph, from, to));
        let circles = [0.93, 0.9, 0.68, 0.48, 0.2].map(|circle| (radius - circle).abs());
        let squares = sides.map(|side| (point.dot(side) - 0.48).abs().max(radius - 0.68));
        let distance = strokes.into_iter().chain(circles).chain(squares).fold(1.0, f32::min);
        (bell(distance, 0.007) + 0.1 * bell(distance, 0.03)) * vignette(point, 0.94)
    })
}

pub fn beam() -> Image {
    figure(64, |point| {
        (0.85 * bell(point.x, 0.22) + 0.15 * bell(point.x, 0.6)) * smoothstep(0.97, 0.6, point.x.abs())
    })
}

pub fn strands() -> Image {
    figure(256, |point| {
        let noise = |y: f32| fractal(Vec2::new(point.x * 3.4, y * 0.7), 4, 65);
        // The top meets the bottom, so that it repeats along a ribbon.
        let grain = noise(point.y).lerp(noise(point.y - 2.0), smoothstep(0.2, 1.0, point.y));
        (0.68 + 0.8 * grain).max(0.0).powi(2) * smoothstep(0.97, 0.1, point.x.abs())
    })
}

pub fn dot() -> Image {
    figure(32, |point| vignette(point, 0.35))
}

//! Sheets whose cells are a formula of each pixel's place and the cell's number.

use brisance_effect::Image;
use glam::{FloatExt, Vec2, Vec3, Vec4};

use super::noise::{Random, fractal};
use super::{place, smoothstep, to_bytes};

/// The columns, and the rows, of an animation.
const FRAMES: u32 = 6;

fn paint(columns: u32, side: u32, color: impl Fn(Vec2, u32) -> Vec4) -> Image {
    Image::from_fn(columns * side, columns * side, |x, y| {
        let point = place(x % side, y % side, side);
        let border = smoothstep(0.98, 0.85, point.abs().max_element());
        to_bytes(color(point, y / side * columns + x / side) * Vec3::ONE.extend(border))
    })
}

/// `color` is given the share of the animation that has passed.
fn animate(color: impl Fn(Vec2, f32) -> Vec4) -> Image {
    paint(FRAMES, 96, |point, frame| color(point, frame as f32 / (FRAMES * FRAMES - 1) as f32))
}

fn eddy(point: Vec2, seed: u32) -> Vec2 {
    Vec2::new(fractal(point, 2, seed), fractal(point, 2, seed + 1))
}

/// A flame that licks upwards, tears and burns out.
pub fn tongue() -> Image {
    animate(|point, time| {
        let height = 0.5 + 0.5 * point.y;
        let rising = Vec2::new(point.x * 1.7, point.y * 1.05 - 2.3 * time);
        let bent = point + eddy(rising, 20) * Vec2::new(0.1 + 0.42 * height, 0.3 * height);
        let (width, length) = (0.92 - 0.45 * height, if bent.y > -0.35 { 1.25 } else { 0.58 });
        let body = 1.0 - Vec2::new(bent.x / width, (bent.y + 0.35) / length).length();
        let folds = fractal(Vec2::new(bent.x * 3.0, bent.y * 1.2 - 3.0 * time), 2, 22).abs();
        let heat = body - folds * (0.35 + 0.9 * height) - 0.7 * time * time;
        let chill = (1.0 - heat * 1.35).clamp(0.0, 1.0);
        let fire = Vec3::from([0.6, 1.0, 1.5].map(|rate| libm::expf(-rate * chill)));
        fire.extend(smoothstep(0.0, 0.1 + 0.5 * (1.0 - height).powi(3), heat) * smoothstep(-0.35, 0.5, heat))
    })
}

/// Thin smoke that rolls outwards and comes apart.
pub fn wisp() -> Image {
    animate(|point, time| {
        let spread = point * 1.25.lerp(0.9, time);
        let rolled = spread + eddy(spread * 1.3 + Vec2::new(0.3, -0.9) * time, 30) * 0.15.lerp(0.33, time);
        let grain = fractal(rolled * 2.1, 4, 32);
        let body = smoothstep(1.0, 0.15, point.length().lerp(rolled.length(), 0.5));
        let density =
            body * (0.85 + grain * 0.5.lerp(0.9, time) - 0.45 * time) * smoothstep(1.0, 0.7, point.length());
        Vec3::splat(0.86 + 0.12 * grain).extend(density.clamp(0.0, 1.0))
    })
}

/// Jets of earth or water, thrown up from the middle of the bottom edge.
pub fn spray() -> Image {
    const JETS: usize = 7;
    let mut random = Random::new(40);
    let cells =
        [(); 4].map(|()| [(); JETS].map(|()| (random.between(-0.42, 0.42), random.between(1.1, 2.0))));
    paint(2, 192, |point, cell| {
        let thrown = point + Vec2::Y + eddy(point * 4.0, 40 + 2 * cell) * 0.04;
        let (angle, distance) = (libm::atan2f(thrown.x, thrown.y), thrown.length());
        let jet = |&(aim, reach): &(f32, f32)| {
            let share = distance / (reach * (1.0 - 0.5 * aim.abs()));
            smoothstep(1.1, 0.25, share) * smoothstep(0.34 - 0.25 * share.min(1.0), 0.0, (angle - aim).abs())
        };
        let body = cells[cell as usize].iter().map(jet).fold(0.0, f32::max);
        let streaks = fractal(Vec2::new(angle * 16.0, distance * 3.0), 2, 50 + cell);
        let specks = fractal(point * Vec2::new(24.0, 17.0), 2, 54 + cell);
        let clods = smoothstep(0.45, 0.8, body + 0.3 * streaks + 0.65 * specks) * smoothstep(0.0, 0.08, body);
        let density = 1.0 - (1.0 - 0.9 * clods) * (1.0 - 0.5 * body);
        Vec3::splat(0.82 + 0.15 * streaks + 0.12 * specks).extend(density * smoothstep(0.0, 0.35, distance))
    })
}

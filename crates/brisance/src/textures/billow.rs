//! Sheets of billows: heaps of soft balls, painted from back to front and then swirled.

use std::convert::Infallible;
use std::sync::OnceLock;

use brisance_effect::Image;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::noise::{Random, fractal, swirl};
use super::{place, smoothstep, to_bytes};
use crate::workers::share;

const COLUMNS: u32 = 4;
const CELLS: usize = (COLUMNS * COLUMNS) as usize;
const CELL: u32 = 160;
const TOWARDS_LIGHT: Vec3 = Vec3::new(-0.25, 0.82, 0.51);
/// How many smaller balls sit on each ball of the generation before, and their relative size.
const GENERATIONS: [(usize, f32); 3] = [(12, 0.52), (6, 0.5), (4, 0.48)];

/// The smoke and the fire. Both come from the same heaps, so that a flame lies exactly over its puff.
///
/// The first call makes them, and shares their cells among so many threads.
pub fn sheets(threads: usize) -> &'static [Image; 2] {
    static SHEETS: OnceLock<[Image; 2]> = OnceLock::new();
    SHEETS.get_or_init(|| {
        let paint = |_: &mut usize, seed| Ok::<_, Infallible>(Heap::new(seed as u32).shade_all());
        let Ok(cells) = share(0..threads.clamp(1, CELLS), 0..CELLS, paint);
        [0, 1].map(|sheet| {
            Image::from_fn(COLUMNS * CELL, COLUMNS * CELL, |x, y| {
                cells[(y / CELL * COLUMNS + x / CELL) as usize][(y % CELL * CELL + x % CELL) as usize][sheet]
            })
        })
    })
}

pub fn puffs() -> Image {
    sheets(1)[0].clone()
}

pub fn flames() -> Image {
    sheets(1)[1].clone()
}

#[derive(Clone, Copy)]
struct Ball {
    centre: Vec3,
    radius: f32,
    /// The way that the balls beneath it face, where it sits.
    outward: Vec3,
}

fn grow(random: &mut Random) -> Vec<Ball> {
    let mut balls = vec![Ball { centre: Vec3::ZERO, radius: 0.48, outward: Vec3::ZERO }];
    let mut parents = 0..1;
    for (count, scale) in GENERATIONS {
        for parent in parents.clone().flat_map(|parent| std::iter::repeat_n(parent, count)) {
            let parent = balls[parent];
            // The first few go on the front, where the large ball would otherwise show bare.
            let forwards = if balls.len() <= 3 { 1.6 } else { 0.0 };
            let scatter = Vec3::new(
                random.between(-1.0, 1.0),
                random.between(-1.0, 1.0),
                random.between(-0.3, 0.8) + forwards,
            );
            let direction = (scatter.normalize_or(Vec3::Z) + parent.outward * 0.5).normalize_or(Vec3::Z);
            balls.push(Ball {
                centre: parent.centre + direction * parent.radius * 0.82,
                radius: parent.radius * scale * random.between(0.7, 1.25),
                outward: (parent.outward + direction).normalize_or(direction),
            });
        }
        parents = parents.end..balls.len();
    }
    balls.sort_by(|a, b| (a.centre.z + a.radius * 0.5).total_cmp(&(b.centre.z + b.radius * 0.5)));
    balls
}

/// One cell before swirling. Each pixel has its light and its depth in a crease, both times its
/// opacity, and then that opacity.
struct Heap {
    seed: u32,
    pixels: Vec<Vec3>,
}

fn to_pixel(point: Vec2) -> Vec2 {
    (Vec2::new(point.x, -point.y) + 1.0) * (CELL / 2) as f32 - 0.5
}

impl Heap {
    fn new(seed: u32) -> Self {
        let mut pixels = vec![Vec3::ZERO; (CELL * CELL) as usize];
        for ball in grow(&mut Random::new(seed)) {
            let (middle, reach) = (to_pixel(ball.centre.xy()), ball.radius * 1.25 * (CELL / 2) as f32);
            let (low, high) = (
                (middle - reach).as_uvec2(),
                (middle + reach + 1.0).min(Vec2::splat(CELL as f32)).as_uvec2(),
            );
            for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                let offset = (place(x, y, CELL) - ball.centre.xy()) / ball.radius;
                let normal = offset.extend((1.0 - offset.length_squared()).max(0.0).sqrt());
                let light = 0.5 + 0.5 * (normal * 0.7 + ball.outward * 0.45).dot(TOWARDS_LIGHT);
                let crease = smoothstep(0.95, 0.4, (ball.centre + normal * ball.radius).length());
                let pixel = &mut pixels[(y * CELL + x) as usize];
                let opacity = smoothstep(1.25, 0.45, offset.length()) * (0.45 + ball.radius * 2.0).min(1.0);
                *pixel = pixel.lerp(Vec3::new(light * (1.0 - 0.4 * crease), crease, 1.0), opacity);
            }
        }
        Self { seed, pixels }
    }

    fn sample(&self, point: Vec2) -> Vec3 {
        let pixel = to_pixel(point).clamp(Vec2::ZERO, Vec2::splat(CELL as f32 - 1.01));
        let corner = pixel.as_uvec2();
        let (at, share) = ((corner.y * CELL + corner.x) as usize, pixel - corner.as_vec2());
        let row = |at: usize| self.pixels[at].lerp(self.pixels[at + 1], share.x);
        row(at).lerp(row(at + CELL as usize), share.y)
    }

    fn shade_all(&self) -> Vec<[[u8; 4]; 2]> {
        (0..CELL * CELL).map(|at| self.shade(place(at % CELL, at / CELL, CELL))).collect()
    }

    /// The smoke and the fire at a point.
    fn shade(&self, point: Vec2) -> [[u8; 4]; 2] {
        let drifted = swirl(point, 3.0, 0.06, self.seed);
        let heap = self.sample(drifted);
        let (light, crease) = if heap.z > 1e-4 { (heap.x / heap.z, heap.y / heap.z) } else { (0.5, 0.0) };
        let grain = fractal(drifted * 5.0, 3, self.seed);
        let opacity = heap.z
            * smoothstep(1.0, 0.55, point.length() + 0.1 * grain)
            * smoothstep(0.98, 0.9, point.length());
        let smoke = Vec3::splat(0.16.lerp(1.12, light) + 0.04 * grain);

        // Heat is the logarithm of brightness. As a tint dims, the fire shrinks into the creases and the veins.
        let veins = (1.0 - 2.6 * fractal(drifted * 2.1, 3, self.seed + 50).abs()).max(0.0);
        let patches = fractal(point * 1.4, 1, self.seed + 70);
        let heat =
            0.3 + 0.9 * (0.62 - light) + 0.2 * veins * veins + 0.3 * patches + 0.16 * grain + 0.1 * crease;
        let chill = (1.0 - heat * (0.55 + 0.45 * opacity) / 0.85).max(0.0);
        let fire = Vec3::from([2.3, 2.9, 3.6].map(|rate| libm::expf(-rate * chill)));
        [to_bytes(smoke.extend(opacity)), to_bytes(fire.extend(opacity))]
    }
}

//! Repeatable randomness for textures.

use glam::{FloatExt, Vec2};

fn hash(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}

/// A stream of numbers.
pub struct Random(u32);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(hash(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        low.lerp(high, hash(self.0) as f32 / u32::MAX as f32)
    }
}

/// Gradient noise, roughly from −1 to 1, with features one unit across.
fn gradient(point: Vec2, seed: u32) -> f32 {
    // Moved to where truncation rounds down.
    let point = point + 256.0;
    let cell = point.as_uvec2();
    let within = point - cell.as_vec2();
    let corner = |x: u32, y: u32| {
        let bits = hash(seed.wrapping_mul(0x9e37_79b9).wrapping_add(cell.x + x + ((cell.y + y) << 12)));
        let slope = Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 16_384.0;
        slope.dot(within - Vec2::new(x as f32, y as f32))
    };
    let ease = within * within * (3.0 - 2.0 * within);
    corner(0, 0).lerp(corner(1, 0), ease.x).lerp(corner(0, 1).lerp(corner(1, 1), ease.x), ease.y)
}

/// Octaves of noise, each twice as fine and half as strong as the last.
pub fn fractal(mut point: Vec2, octaves: u32, seed: u32) -> f32 {
    // Each is also turned, so that no grid shows.
    const NEXT: Vec2 = Vec2::new(1.6, 1.2);
    let (mut sum, mut strength) = (0.0, 0.6);
    for octave in 0..octaves {
        sum += gradient(point, seed * 8 + octave) * strength;
        (point, strength) = (NEXT.rotate(point), strength / 2.0);
    }
    sum
}

/// A point, pushed about by up to roughly `strength`.
pub fn swirl(point: Vec2, frequency: f32, strength: f32, seed: u32) -> Vec2 {
    point
        + Vec2::new(fractal(point * frequency, 3, seed + 100), fractal(point * frequency, 3, seed + 200))
            * strength
}

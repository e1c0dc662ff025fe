//! Textures for `distortion`. Their red and green are a direction, with ½ for none.

use brisance_effect::Image;
use glam::{Vec2, Vec4};

use super::noise::swirl;
use super::{place, smoothstep, to_bytes};

fn texel(push: Vec2, alpha: f32) -> [u8; 4] {
    let Vec2 { x, y } = (push + 1.0) / 2.0;
    to_bytes(Vec4::new(x, y, 0.5, alpha))
}

/// A round patch of eddies.
pub fn haze() -> Image {
    const SIDE: u32 = 128;
    Image::from_fn(SIDE, SIDE, |x, y| {
        let point = place(x, y, SIDE);
        let push = swirl(point, 2.2, 2.0, 40) - point;
        texel(push / (1.0 + push.length_squared()).sqrt(), smoothstep(0.97, 0.3, point.length()))
    })
}

/// One wave across the image, the same all the way down: a lens for rings and ribbons.
pub fn ripple() -> Image {
    const SIDE: u32 = 64;
    Image::from_fn(SIDE, SIDE, |x, y| {
        let across = place(x, y, SIDE).x;
        let push = -libm::sinf(across * std::f32::consts::PI);
        texel(Vec2::new(push, 0.0), smoothstep(0.97, 0.5, across.abs()))
    })
}

//! Fading from one frame of an animation to the next.

use brisance_sim::{Sprite, Style};
use fearless_simd::prelude::*;
use glam::Vec2;

use crate::lanes::{Colors, splat};

/// The frames that a sprite shows.
#[derive(Clone, Copy)]
pub struct Frames {
    pub own: usize,
    /// What to add to texture coordinates to reach the next, and its weight.
    pub next: Option<(Vec2, f32)>,
    /// Whether the blend multiplies colours by alpha, so that those of clear texels mean nothing.
    pub is_straight: bool,
}

impl Frames {
    pub fn new(style: &Style, sprite: &Sprite, is_straight: bool) -> Self {
        let next = style.next_frame(sprite).map(|(shift, weight)| (shift.into(), weight));
        Self { own: style.frame(sprite).into(), next, is_straight }
    }
}

/// Straight colours are mixed as premultiplied ones, which gives what fading between the two drawings would.
#[inline(always)]
pub fn cross_fade<S: Simd>(own: Colors<S>, next: Colors<S>, weight: f32, is_straight: bool) -> Colors<S> {
    let a = own.a + (next.a - own.a) * weight;
    let share = if is_straight { next.a * weight / a.max(1e-9) } else { splat(a.simd, weight) };
    Colors { a, ..own.mix(next, share) }
}

//! Eight neighbouring pixels of a row, worked on at once.
//!
//! Everything here is inlined by force, since it must end up inside the function that enables the
//! instruction set. Nothing uses fused multiply-add, so that every instruction set gives the same pixels.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::Vec3;

pub const LANES: usize = 8;

pub type Floats<S> = f32x8<S>;
pub type Mask<S> = mask32x8<S>;

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

/// Each lane's number.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Floats<S> {
    [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0].simd_into(simd)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> Floats<S> {
    Floats::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
pub fn store<S: Simd>(lanes: Floats<S>, values: &mut [f32], at: usize) {
    lanes.store_slice(&mut values[at..at + LANES]);
}

/// Red, green, blue and alpha.
#[derive(Clone, Copy)]
pub struct Colors<S: Simd> {
    pub r: Floats<S>,
    pub g: Floats<S>,
    pub b: Floats<S>,
    pub a: Floats<S>,
}

/// Builds [`Colors`] from one formula. A closure would not be inlined reliably.
macro_rules! each_channel {
    (|$($colors:ident),+| $formula:expr) => {
        $crate::lanes::Colors {
            r: { $(let $colors = $colors.r;)+ $formula },
            g: { $(let $colors = $colors.g;)+ $formula },
            b: { $(let $colors = $colors.b;)+ $formula },
            a: { $(let $colors = $colors.a;)+ $formula },
        }
    };
}
pub(crate) use each_channel;

impl<S: Simd> Colors<S> {
    #[inline(always)]
    pub fn splat(simd: S, [r, g, b, a]: [f32; 4]) -> Self {
        Self { r: splat(simd, r), g: splat(simd, g), b: splat(simd, b), a: splat(simd, a) }
    }

    /// The same values in all four channels.
    #[inline(always)]
    pub fn uniform(values: Floats<S>) -> Self {
        Self { r: values, g: values, b: values, a: values }
    }

    #[inline(always)]
    pub fn mix(self, other: Self, amount: Floats<S>) -> Self {
        self + (other - self) * Self::uniform(amount)
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, chosen: Self, otherwise: Self) -> Self {
        each_channel!(|chosen, otherwise| mask.select(chosen, otherwise))
    }

    #[inline(always)]
    pub fn clamp(self, ceiling: f32) -> Self {
        let colors = self;
        each_channel!(|colors| colors.max(0.0).min(ceiling))
    }

    #[inline(always)]
    pub fn one_minus(self) -> Self {
        Self::uniform(splat(self.r.simd, 1.0)) - self
    }

    /// The greatest of red, green and blue.
    #[inline(always)]
    pub fn peak(self) -> Floats<S> {
        self.r.max(self.g).max(self.b)
    }
}

macro_rules! channel_operator {
    ($name:ident, $method:ident) => {
        impl<S: Simd> $name for Colors<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, right: Self) -> Self {
                let left = self;
                each_channel!(|left, right| left.$method(right))
            }
        }
    };
}
channel_operator!(Add, add);
channel_operator!(Sub, sub);
channel_operator!(Mul, mul);

/// Points or directions in space.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self { x: splat(simd, vector.x), y: splat(simd, vector.y), z: splat(simd, vector.z) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        let length = self.dot(self).max(f32::MIN_POSITIVE).sqrt();
        Self { x: self.x / length, y: self.y / length, z: self.z / length }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, right: Self) -> Self {
        Self { x: self.x - right.x, y: self.y - right.y, z: self.z - right.z }
    }
}

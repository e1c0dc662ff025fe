//! The arithmetic that a back end must supply. Every formula is written over it, once.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Shl, Shr, Sub};

/// 32 bits that are a float, an integer or a mask. Arithmetic operators treat them as a float.
pub trait Word:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The result of a comparison.
    type Truth: Copy + BitAnd<Output = Self::Truth>;

    /// A constant of the same back end.
    fn bits(self, bits: u32) -> Self;

    #[inline(always)]
    fn number(self, number: f32) -> Self {
        self.bits(number.to_bits())
    }

    fn divide(self, divisor: Self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    fn abs(self) -> Self;

    fn less(self, other: Self) -> Self::Truth;
    fn at_most(self, other: Self) -> Self::Truth;
    fn equals(self, other: Self) -> Self::Truth;
    fn select(truth: Self::Truth, then: Self, otherwise: Self) -> Self;
    /// All ones where `truth` is `wanted`.
    fn mask(truth: Self::Truth, wanted: bool) -> Self;

    /// `self < other ? self : other`
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// `self > other ? self : other`
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(other.less(self), self, other)
    }

    /// These wrap, and are unsigned.
    fn int_add(self, other: Self) -> Self;
    fn int_sub(self, other: Self) -> Self;
    fn int_mul(self, other: Self) -> Self;
    fn int_min(self, other: Self) -> Self;

    /// To a signed integer, saturating; NaN gives 0.
    fn to_int(self) -> Self;
    /// From a signed integer.
    fn to_float(self) -> Self;
    /// The entry with this index, which lies within the table.
    fn look_up(self, table: &[f32]) -> Self;
}

//! Functions built from the primitives, so that every back end computes them alike.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, PI, SQRT_2};

use crate::{Num, Operand};

impl<'g> Num<'g> {
    /// The magnitude.
    pub fn abs(self) -> Self {
        self & (u32::MAX >> 1)
    }

    /// −1, 0 or 1.
    pub fn sign(self) -> Self {
        self.greater(0.0).indicator() - self.less(0.0).indicator()
    }

    /// Rounds up.
    pub fn ceil(self) -> Self {
        0.0 - (-self).floor()
    }

    /// Rounds to the nearest integer, halves up.
    pub fn round(self) -> Self {
        (self + 0.5).floor()
    }

    /// Rounds towards 0.
    pub fn trunc(self) -> Self {
        self.abs().floor() * self.sign()
    }

    /// The remainder, with the sign of the divisor.
    pub fn modulo(self, divisor: Self) -> Self {
        self - (self / divisor).floor() * divisor
    }

    /// Limits to a range; NaN gives `low`.
    pub fn clamp(self, low: impl Operand<'g>, high: impl Operand<'g>) -> Self {
        self.max(low).min(high)
    }

    /// Limits to 0..1.
    pub fn saturate(self) -> Self {
        self.clamp(0.0, 1.0)
    }

    /// This at `t` = 0 and `to` at `t` = 1.
    pub fn mix(self, to: Self, t: Self) -> Self {
        if self == to { self } else { (to - self) * t + self }
    }

    /// The angle of the point (`x`, this), in radians from −π to π.
    pub fn atan2(self, x: Self) -> Self {
        let (rise, run) = (self.abs(), x.abs());
        let slope = rise.min(run) / rise.max(run);
        // Past an eighth of a half turn, measure from the diagonal so that the series converges quickly.
        let steep = slope.greater(SQRT_2 - 1.0);
        let near = steep.select((slope - 1.0) / (slope + 1.0), slope);
        let series = [1.0, -1.0 / 3.0, 0.2, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0];
        let octant = near * (near * near).polynomial(&series) + steep.select(FRAC_PI_4, 0.0);
        let quadrant = rise.greater(run).select(FRAC_PI_2 - octant, octant);
        let half = x.less(0.0).select(PI - quadrant, quadrant);
        self.less(0.0).select(-half, half)
    }

    /// The inverse sine, in radians, of this limited to −1..1.
    pub fn asin(self) -> Self {
        self.atan2(((1.0 - self) * (1.0 + self)).sqrt())
    }

    /// The inverse cosine, in radians, of this limited to −1..1.
    pub fn acos(self) -> Self {
        ((1.0 - self) * (1.0 + self)).sqrt().atan2(self)
    }

    /// The natural logarithm; that of the smallest normal float for anything less.
    pub fn log(self) -> Self {
        let positive = self.clamp(f32::MIN_POSITIVE, f32::MAX);
        // Splitting at √½ rather than at 1 keeps the fraction's logarithm small on both sides.
        let split = std::f32::consts::FRAC_1_SQRT_2.to_bits();
        let shifted = positive.int_add(1f32.to_bits() - split);
        let exponent = (shifted >> 23).to_float() - 127.0;
        let fraction = (shifted & 0x007f_ffff).int_add(split);
        let ratio = (fraction - 1.0) / (fraction + 1.0);
        ratio * (ratio * ratio).polynomial(&[2.0, 2.0 / 3.0, 0.4, 2.0 / 7.0, 2.0 / 9.0]) + exponent * LN_2
    }

    /// This to a power. Unless this is positive, it is 1 for the power 0 and otherwise 0.
    pub fn pow(self, power: Self) -> Self {
        let positive = self.max(0.0);
        match power.constant() {
            Some(0.5) => self.sqrt(),
            Some(1.0) => positive,
            Some(2.0) => positive * positive,
            Some(3.0) => positive * positive * positive,
            _ => self.greater(0.0).select((self.log() * power).exp(), power.equals(0.0).indicator()),
        }
    }

    /// Horner's rule, with the constant term first.
    fn polynomial(self, coefficients: &[f32]) -> Self {
        coefficients.iter().rev().fold(self.graph.number(0.0), |sum, &coefficient| sum * self + coefficient)
    }
}

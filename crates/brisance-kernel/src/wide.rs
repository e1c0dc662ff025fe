//! Words in SIMD vectors.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use crate::word::Word;

/// x86 defines its minimum and maximum as compare-and-select; elsewhere they are spelt out.
const X86: bool = cfg!(any(target_arch = "x86", target_arch = "x86_64"));

#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(pub S::f32s);

/// Functions that are always inlined, as SIMD code must be to get its caller's instruction set.
macro_rules! inlined {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty $body:block)*) => {
        $(#[inline(always)] fn $name($($parameters)*) -> $result $body)*
    };
}

macro_rules! operators {
    ($($trait:ident::$name:ident($a:ident, $b:ident: $operand:ty) => $result:expr;)*) => {$(
        impl<S: Simd> $trait<$operand> for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, $b: $operand) -> Self {
                let $a = self.0;
                Self(($result).bitcast())
            }
        }
    )*};
}

operators! {
    Add::add(a, b: Self) => a + b.0;
    Sub::sub(a, b: Self) => a - b.0;
    Mul::mul(a, b: Self) => a * b.0;
    BitAnd::bitand(a, b: Self) => a.to_bits() & b.0.to_bits();
    BitOr::bitor(a, b: Self) => a.to_bits() | b.0.to_bits();
    BitXor::bitxor(a, b: Self) => a.to_bits() ^ b.0.to_bits();
    Shl::shl(a, by: u32) => a.to_bits() << by;
    Shr::shr(a, by: u32) => a.to_bits() >> by;
}

impl<S: Simd> Neg for Wide<S> {
    type Output = Self;

    inlined! { fn neg(self) -> Self { Self(-self.0) } }
}

impl<S: Simd> Word for Wide<S> {
    type Truth = S::mask32s;

    inlined! {
        fn bits(self, bits: u32) -> Self { Self(S::u32s::splat(self.0.token(), bits).bitcast()) }
        fn divide(self, divisor: Self) -> Self { Self(self.0 / divisor.0) }
        fn sqrt(self) -> Self { Self(self.0.sqrt()) }
        fn floor(self) -> Self { Self(self.0.floor()) }
        fn abs(self) -> Self { Self(self.0.abs()) }
        fn less(self, other: Self) -> Self::Truth { self.0.simd_lt(other.0) }
        fn at_most(self, other: Self) -> Self::Truth { self.0.simd_le(other.0) }
        fn equals(self, other: Self) -> Self::Truth { self.0.simd_eq(other.0) }
        fn select(truth: Self::Truth, then: Self, otherwise: Self) -> Self {
            Self(truth.select(then.0, otherwise.0))
        }
        fn mask(truth: Self::Truth, wanted: bool) -> Self {
            let zero = S::i32s::splat(truth.token(), 0);
            Self(if wanted { truth } else { !truth }.select(!zero, zero).bitcast())
        }
        fn min(self, other: Self) -> Self {
            if X86 { Self(self.0.min(other.0)) } else { Self::select(self.less(other), self, other) }
        }
        fn max(self, other: Self) -> Self {
            if X86 { Self(self.0.max(other.0)) } else { Self::select(other.less(self), self, other) }
        }
        fn int_add(self, other: Self) -> Self { Self((self.0.to_bits() + other.0.to_bits()).bitcast()) }
        fn int_sub(self, other: Self) -> Self { Self((self.0.to_bits() - other.0.to_bits()).bitcast()) }
        fn int_mul(self, other: Self) -> Self { Self((self.0.to_bits() * other.0.to_bits()).bitcast()) }
        fn int_min(self, other: Self) -> Self { Self(self.0.to_bits().min(other.0.to_bits()).bitcast()) }
        fn to_int(self) -> Self { Self(self.0.to_int_precise::<S::i32s>().bitcast()) }
        fn to_float(self) -> Self { Self(self.0.bitcast::<S::i32s>().to_float::<S::f32s>()) }
        fn look_up(self, table: &[f32]) -> Self {
            let indices = self.0.to_bits();
            Self(S::f32s::from_fn(self.0.token(), |lane| table[indices[lane] as usize]))
        }
    }
}

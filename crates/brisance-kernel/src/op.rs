//! The primitive operations, and what each one computes.

use std::ops::{BitXor, Shr};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// An operation on up to three 32-bit operands, `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Sqrt,
    Floor,
    Fract,
    /// Of an angle in whole turns.
    Sin,
    Cos,
    Less,
    LessEqual,
    Equal,
    And,
    Or,
    Xor,
    Select,
    IntAdd,
    ShiftLeft(u8),
    ShiftRight(u8),
    ToInt,
    FromInt,
    Hash,
    Random,
    /// With the greatest that a half may be.
    PackHalves(u16),
    PackDirection,
    Lookup(u32),
    /// Its table has a start, a slope and an intercept for each line, and then the last line's end.
    Lines(u32),
    // The rest are made by the compiler from runs of the above, and round exactly as those do.
    /// `a * b + c`
    MulAdd,
    /// `c - a * b`
    MulSubFrom,
    /// `a * b * c`
    MulMul,
    /// `sin(a * b + c)`
    Wave,
    /// `!(a <= b)`
    NotAtMost,
    /// `(a - b) * c`
    SubMul,
    /// `min(max(a, b), c)`
    Clamp,
    /// `a + b`, clamped to `-c..c`
    AddClamp,
    /// `(a - b) * c`, clamped to 0..1
    Ramp,
}

impl Op {
    pub fn arity(self) -> usize {
        use Op::*;
        match self {
            Copy | Sin | Cos | Fract | Sqrt | Floor | ShiftLeft(_) | ShiftRight(_) | ToInt | FromInt
            | Lookup(_) | Lines(_) => 1,
            Select | PackHalves(_) | PackDirection | MulMul | Wave | AddClamp | MulAdd | MulSubFrom
            | SubMul | Clamp | Ramp => 3,
            _ => 2,
        }
    }
}

/// A way of applying a formula to vectors, so that each formula is written once.
pub trait Apply<S: Simd> {
    fn apply<const ARITY: usize>(self, formula: impl Fn(S::f32s, S::f32s, S::f32s) -> S::f32s);
}

/// Gives `target` the formula of `op`.
#[inline(always)]
pub fn perform<S: Simd>(simd: S, op: Op, tables: &[Box<[f32]>], target: impl Apply<S>) {
    macro_rules! formula {
        (|$a:ident| $result:expr) => {
            formula!(1, $a, _, _, $result)
        };
        (|$a:ident, $b:ident| $result:expr) => {
            formula!(2, $a, $b, _, $result)
        };
        (|$a:ident, $b:ident, $c:ident| $result:expr) => {
            formula!(3, $a, $b, $c, $result)
        };
        ($arity:literal, $a:pat_param, $b:pat_param, $c:pat_param, $result:expr) => {
            target.apply::<$arity>(
                #[inline(always)]
                |$a, $b, $c| ($result).bitcast(),
            )
        };
    }
    let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
    match op {
        Op::Copy => formula!(|a| a),
        Op::Add => formula!(|a, b| a + b),
        Op::Sub => formula!(|a, b| a - b),
        Op::Mul => formula!(|a, b| a * b),
        Op::Div => formula!(|a, b| b.simd_eq(zero).select(zero, a / b)),
        Op::Min => formula!(|a, b| min::<S>(a, b)),
        Op::Max => formula!(|a, b| max::<S>(a, b)),
        Op::Sqrt => formula!(|a| max::<S>(a, zero).sqrt()),
        Op::Floor => formula!(|a| a.floor()),
        Op::Sin => formula!(|a| sine::<S>(a)),
        Op::Cos => formula!(|a| quarter_sine::<S>(-(a - (a + 0.5).floor()).abs() + 0.25)),
        Op::Less => formula!(|a, b| mask_bits::<S>(a.simd_lt(b))),
        Op::LessEqual => formula!(|a, b| mask_bits::<S>(a.simd_le(b))),
        Op::Equal => formula!(|a, b| mask_bits::<S>(a.simd_eq(b))),
        Op::And => formula!(|a, b| a.to_bits() & b.to_bits()),
        Op::Or => formula!(|a, b| a.to_bits() | b.to_bits()),
        Op::Xor => formula!(|a, b| a.to_bits() ^ b.to_bits()),
        Op::Select => formula!(|a, b, c| (a.to_bits() & b.to_bits()) | (!a.to_bits() & c.to_bits())),
        Op::IntAdd => formula!(|a, b| a.to_bits() + b.to_bits()),
        Op::ShiftLeft(bits) => formula!(|a| a.to_bits() << u32::from(bits)),
        Op::ShiftRight(bits) => formula!(|a| a.to_bits() >> u32::from(bits)),
        Op::ToInt => formula!(|a| a.to_int_precise::<S::i32s>()),
        Op::FromInt => formula!(|a| a.bitcast::<S::i32s>().to_float::<S::f32s>()),
        Op::Hash => formula!(|a, b| hash_lanes::<S>(a, b)),
        Op::Random => formula!(|a, b| {
            let top: S::i32s = (hash_lanes::<S>(a, b) >> 8u32).bitcast();
            top.to_float::<S::f32s>() * (1.0 / (1 << 24) as f32)
        }),
        Op::PackHalves(most) => {
            formula!(|a, b, c| narrow::<S>(a, c, most) | (narrow::<S>(b, c, most) << 16u32))
        }
        Op::PackDirection => formula!(|a, b, c| pack_direction::<S>(a, b, c)),
        Op::Lookup(table) => {
            let table = &tables[table as usize];
            formula!(|a| {
                let indices = a.to_bits().min(table.len() as u32 - 1);
                S::f32s::from_fn(simd, |lane| table[indices[lane] as usize])
            })
        }
        Op::Lines(table) => match tables[table as usize].as_chunks() {
            (&[first], &[end]) => formula!(|a| lines(simd, a, [first], end)),
            (&[first, second], &[end]) => formula!(|a| lines(simd, a, [first, second], end)),
            (&[first, second, third], &[end]) => formula!(|a| lines(simd, a, [first, second, third], end)),
            _ => unreachable!("`Num::lines` makes no other table"),
        },
        Op::MulAdd => formula!(|a, b, c| a * b + c),
        Op::MulSubFrom => formula!(|a, b, c| c - a * b),
        Op::MulMul => formula!(|a, b, c| a * b * c),
        Op::Wave => formula!(|a, b, c| sine::<S>(a * b + c)),
        Op::NotAtMost => formula!(|a, b| mask_bits::<S>(!a.simd_le(b))),
        Op::SubMul => formula!(|a, b, c| (a - b) * c),
        Op::Clamp => formula!(|a, b, c| min::<S>(max::<S>(a, b), c)),
        Op::AddClamp => formula!(|a, b, c| min::<S>(max::<S>(a + b, -c), c)),
        Op::Fract => formula!(|a| a - a.floor()),
        Op::Ramp => formula!(|a, b, c| min::<S>(max::<S>((a - b) * c, zero), one)),
    }
}

/// x86 defines its minimum and maximum as compare-and-select; elsewhere they are spelt out.
const X86: bool = cfg!(any(target_arch = "x86", target_arch = "x86_64"));

/// `a < b ? a : b`
#[inline(always)]
pub fn min<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    if X86 { a.min(b) } else { a.simd_lt(b).select(a, b) }
}

/// `a > b ? a : b`
#[inline(always)]
pub fn max<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
    if X86 { a.max(b) } else { a.simd_gt(b).select(a, b) }
}

#[inline(always)]
fn mask_bits<S: Simd>(mask: S::mask32s) -> S::i32s {
    let zero = S::i32s::splat(mask.token(), 0);
    mask.select(!zero, zero)
}

/// A float as 16 bits, 10 of them fraction, counted from `smallest`. Negatives and NaN give 0.
#[inline(always)]
fn narrow<S: Simd>(value: S::f32s, smallest: S::f32s, most: u16) -> S::u32s {
    let above = max::<S>(value, smallest).to_bits() - (smallest.to_bits() - (1 << 12));
    (above >> 13u32).min(u32::from(most))
}

#[inline(always)]
fn sine<S: Simd>(turns: S::f32s) -> S::f32s {
    let near = turns - (turns + 0.5).floor();
    quarter_sine::<S>(max::<S>(min::<S>(near, -near + 0.5), -near - 0.5))
}

/// The sine of at most a quarter turn either way, within 2e-7.
#[inline(always)]
fn quarter_sine<S: Simd>(turns: S::f32s) -> S::f32s {
    // Taylor's series, with the last term eased so that a quarter turn reaches 1.
    let (square, one) = (turns * turns, S::f32s::splat(turns.token(), 1.0));
    let high = ((square * -14.6 + 42.058_693) * square - 76.705_86) * square + 81.605_25;
    min::<S>(max::<S>(((high * square - 41.341_7) * square + std::f32::consts::TAU) * turns, -one), one)
}

#[inline(always)]
fn lines<S: Simd, const N: usize>(simd: S, x: S::f32s, lines: [[f32; 3]; N], end: f32) -> S::f32s {
    let x = min::<S>(max::<S>(x, S::f32s::splat(simd, lines[0][0])), S::f32s::splat(simd, end));
    let mut y = x * lines[0][1] + lines[0][2];
    for &[start, slope, intercept] in &lines[1..] {
        y = x.simd_lt(start).select(y, x * slope + intercept);
    }
    y
}

/// See [`Num::pack_direction`](crate::Num::pack_direction).
#[inline(always)]
fn pack_direction<S: Simd>(x: S::f32s, y: S::f32s, z: S::f32s) -> S::u32s {
    const STEPS: f32 = 1023.0;
    let (zero, sum) = (S::f32s::splat(x.token(), 0.0), x.abs() + y.abs() + z.abs());
    let scale = (zero + STEPS) / sum;
    // Behind the plane z = 0, each coordinate moves outwards by |z|, keeping its side.
    let fold = min::<S>(z, zero);
    // Adding 2^23 leaves the rounded integer in a float's low bits.
    let bias = STEPS + (1 << 23) as f32;
    let [low, high] = [
        (x - x.simd_lt(zero).select(-fold, fold)) * scale + bias,
        (y - y.simd_lt(zero).select(-fold, fold)) * scale + bias,
    ];
    let packed = (low.to_bits() & 0x7ff) | ((high.to_bits() & 0x7ff) << 11u32);
    (sum.simd_gt(1e-30) & sum.simd_lt(1e30)).select(packed, zero.to_bits() | 0x7ff)
}

/// Chris Wellons's `lowbias32` permutation, on a number or a vector.
#[inline(always)]
fn mix<T>(mut x: T, times: impl Fn(T, u32) -> T) -> T
where
    T: Copy + BitXor<Output = T> + Shr<u32, Output = T>,
{
    x = times(x ^ (x >> 16), 0x7feb_352d);
    x = times(x ^ (x >> 15), 0x846c_a68b);
    x ^ (x >> 16)
}

#[inline(always)]
fn hash_lanes<S: Simd>(a: S::f32s, b: S::f32s) -> S::u32s {
    mix(
        a.to_bits() ^ b.to_bits(),
        #[inline(always)]
        |x, factor| x * factor,
    )
}

/// Scrambles two integers into one, as [`Num::hash`](crate::Num::hash) does.
#[inline]
pub fn hash(a: u32, b: u32) -> u32 {
    mix(a ^ b, u32::wrapping_mul)
}

/// One operation on constants, through the same formulas that kernels run.
pub fn evaluate(op: Op, operands: [u32; 3], tables: &[Box<[f32]>]) -> u32 {
    struct Once<'a, S>(S, [u32; 3], &'a mut u32);

    impl<S: Simd> Apply<S> for Once<'_, S> {
        #[inline(always)]
        fn apply<const ARITY: usize>(self, formula: impl Fn(S::f32s, S::f32s, S::f32s) -> S::f32s) {
            let [a, b, c] = self.1.map(|bits| S::f32s::splat(self.0, f32::from_bits(bits)));
            *self.2 = formula(a, b, c).to_bits()[0];
        }
    }

    let mut result = 0;
    dispatch!(Level::baseline(), simd => perform(simd, op, tables, Once(simd, operands, &mut result)));
    result
}

//! The primitive operations, and what each one computes.

use std::f32::consts::{LN_2, LOG2_E};
use std::ops::{BitXor, Shr};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::wide::Wide;
use crate::word::Word;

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
    Exp,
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
    /// With the left shift that makes signed integers of `a` and `b`.
    MixBits(u8),
    /// With the greatest that each half may be.
    PackHalves([u16; 2]),
    PackAngle,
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
    /// `(b - a) * c + a`
    Mix,
    /// `hash(a + b, c)`
    HashSum,
    /// `a & !b`
    AndNot,
    /// `a & b | c`
    AndOr,
}

impl Op {
    #[inline]
    pub fn arity(self) -> usize {
        use Op::*;
        match self {
            Copy | Sin | Cos | Exp | Fract | Sqrt | Floor | ShiftLeft(_) | ShiftRight(_) | ToInt
            | FromInt | Lookup(_) | Lines(_) => 1,
            Select | PackHalves(_) | PackDirection | MulMul | Wave | AddClamp | MulAdd | MulSubFrom
            | SubMul | Clamp | Ramp | MixBits(_) | PackAngle | Mix | HashSum | AndOr => 3,
            _ => 2,
        }
    }
}

/// A way of applying a formula to words: a loop over lanes, or the writing of a shader.
pub trait Apply<W: Word> {
    fn apply<const ARITY: usize>(self, formula: impl Fn(W, W, W) -> W);
}

/// Gives `target` the formula of `op`.
#[inline(always)]
pub fn perform<W: Word>(op: Op, tables: &[Box<[f32]>], target: impl Apply<W>) {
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
                |$a, $b, $c| $result,
            )
        };
    }
    match op {
        Op::Copy => formula!(|a| a),
        Op::Add => formula!(|a, b| a + b),
        Op::Sub => formula!(|a, b| a - b),
        Op::Mul => formula!(|a, b| a * b),
        Op::Div => formula!(|a, b| W::select(b.equals(a.bits(0)), a.bits(0), a.divide(b))),
        Op::Min => formula!(|a, b| a.min(b)),
        Op::Max => formula!(|a, b| a.max(b)),
        Op::Sqrt => formula!(|a| a.max(a.bits(0)).sqrt()),
        Op::Floor => formula!(|a| a.floor()),
        Op::Sin => formula!(|a| sine(a)),
        Op::Cos => formula!(|a| quarter_sine(-nearest_turn(a).abs() + a.number(0.25))),
        Op::Exp => formula!(|a| exponential(a)),
        Op::Less => formula!(|a, b| W::mask(a.less(b), true)),
        Op::LessEqual => formula!(|a, b| W::mask(a.at_most(b), true)),
        Op::Equal => formula!(|a, b| W::mask(a.equals(b), true)),
        Op::And => formula!(|a, b| a & b),
        Op::Or => formula!(|a, b| a | b),
        Op::Xor => formula!(|a, b| a ^ b),
        Op::Select => formula!(|a, b, c| (a & b) | ((a ^ a.bits(u32::MAX)) & c)),
        Op::IntAdd => formula!(|a, b| a.int_add(b)),
        Op::ShiftLeft(bits) => formula!(|a| a << u32::from(bits)),
        Op::ShiftRight(bits) => formula!(|a| a >> u32::from(bits)),
        Op::ToInt => formula!(|a| a.to_int()),
        Op::FromInt => formula!(|a| a.to_float()),
        Op::Hash => formula!(|a, b| hash_words(a, b)),
        Op::Random => formula!(|a, b| (hash_words(a, b) >> 8).to_float() * a.number(1.0 / (1 << 24) as f32)),
        Op::MixBits(shift) => {
            formula!(|a, b, c| blend(
                (a << u32::from(shift)).to_float(),
                (b << u32::from(shift)).to_float(),
                c
            ))
        }
        Op::PackHalves([low, high]) => formula!(|a, b, c| narrow(a, c, low) | (narrow(b, c, high) << 16)),
        Op::PackAngle => formula!(|a, b, c| (steps_of_a_turn(a * b) & a.bits(0xffff)) | c),
        Op::PackDirection => formula!(|a, b, c| pack_direction(a, b, c)),
        Op::Lookup(table) => {
            let table = &tables[table as usize];
            formula!(|a| a.int_min(a.bits(table.len() as u32 - 1)).look_up(table))
        }
        Op::Lines(table) => match tables[table as usize].as_chunks() {
            (&[first], &[end]) => formula!(|a| lines(a, [first], end)),
            (&[first, second], &[end]) => formula!(|a| lines(a, [first, second], end)),
            (&[first, second, third], &[end]) => formula!(|a| lines(a, [first, second, third], end)),
            _ => unreachable!("`Num::lines` makes no other table"),
        },
        Op::MulAdd => formula!(|a, b, c| a * b + c),
        Op::MulSubFrom => formula!(|a, b, c| c - a * b),
        Op::MulMul => formula!(|a, b, c| a * b * c),
        Op::Wave => formula!(|a, b, c| sine(a * b + c)),
        Op::NotAtMost => formula!(|a, b| W::mask(a.at_most(b), false)),
        Op::SubMul => formula!(|a, b, c| (a - b) * c),
        Op::Clamp => formula!(|a, b, c| a.max(b).min(c)),
        Op::AddClamp => formula!(|a, b, c| (a + b).max(-c).min(c)),
        Op::Mix => formula!(|a, b, c| blend(a, b, c)),
        Op::HashSum => formula!(|a, b, c| hash_words(a.int_add(b), c)),
        Op::AndNot => formula!(|a, b| a & (b ^ a.bits(u32::MAX))),
        Op::AndOr => formula!(|a, b, c| (a & b) | c),
        Op::Fract => formula!(|a| a - a.floor()),
        Op::Ramp => formula!(|a, b, c| ((a - b) * c).max(a.bits(0)).min(a.number(1.0))),
    }
}

/// A float as 16 bits, 10 of them fraction, counted from `smallest`. Negatives and NaN give 0.
#[inline(always)]
fn narrow<W: Word>(value: W, smallest: W, most: u16) -> W {
    let above = value.max(smallest).int_sub(smallest.int_sub(value.bits(1 << 12)));
    (above >> 13).int_min(value.bits(most.into()))
}

#[inline(always)]
fn blend<W: Word>(from: W, to: W, share: W) -> W {
    (to - from) * share + from
}

/// A float whose low 16 bits are the angle in 65536ths of a turn, rounded.
#[inline(always)]
fn steps_of_a_turn<W: Word>(turns: W) -> W {
    (turns - turns.floor()) * turns.number(65536.0) + turns.number((3 << 22) as f32)
}

#[inline(always)]
fn exponential<W: Word>(power: W) -> W {
    let doublings = (power * power.number(LOG2_E)).max(power.number(-127.0)).min(power.number(127.0));
    let whole = (doublings + power.number(0.5)).floor();
    let (rest, mut series) = ((doublings - whole) * power.number(LN_2), power.number(1.0 / 5040.0));
    for coefficient in [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * rest + power.number(coefficient);
    }
    // Adding 2^23 leaves the biased exponent in a float's low bits.
    series * ((whole + power.number(((1 << 23) + 127) as f32)) << 23)
}

/// The same angle, within half a turn of 0.
#[inline(always)]
fn nearest_turn<W: Word>(turns: W) -> W {
    turns - (turns + turns.number(0.5)).floor()
}

#[inline(always)]
fn sine<W: Word>(turns: W) -> W {
    let (near, half) = (nearest_turn(turns), turns.number(0.5));
    quarter_sine(near.min(-near + half).max(-near - half))
}

/// The sine of at most a quarter turn either way, within 2e-7.
#[inline(always)]
fn quarter_sine<W: Word>(turns: W) -> W {
    // Taylor's series, with the last term eased so that a quarter turn reaches 1.
    let square = turns * turns;
    let high = (square * turns.number(-14.6) + turns.number(42.058_693)) * square - turns.number(76.705_86);
    let middle = (high * square + turns.number(81.605_25)) * square - turns.number(41.341_7);
    let sine = (middle * square + turns.number(std::f32::consts::TAU)) * turns;
    sine.max(turns.number(-1.0)).min(turns.number(1.0))
}

#[inline(always)]
fn lines<W: Word, const N: usize>(x: W, lines: [[f32; 3]; N], end: f32) -> W {
    let x = x.max(x.number(lines[0][0])).min(x.number(end));
    let mut y = x * x.number(lines[0][1]) + x.number(lines[0][2]);
    for &[start, slope, intercept] in &lines[1..] {
        y = W::select(x.less(x.number(start)), y, x * x.number(slope) + x.number(intercept));
    }
    y
}

/// See [`Num::pack_direction`](crate::Num::pack_direction).
#[inline(always)]
fn pack_direction<W: Word>(x: W, y: W, z: W) -> W {
    const STEPS: f32 = 1023.0;
    let (zero, field, sum) = (x.bits(0), x.bits(0x7ff), x.abs() + y.abs() + z.abs());
    let scale = x.number(STEPS).divide(sum);
    // Behind the plane z = 0, each coordinate moves outwards by |z|, keeping its side.
    let fold = z.min(zero);
    // Adding 2^23 leaves the rounded integer in a float's low bits.
    let bias = x.number(STEPS + (1 << 23) as f32);
    let low = (x - W::select(x.less(zero), -fold, fold)) * scale + bias;
    let high = (y - W::select(y.less(zero), -fold, fold)) * scale + bias;
    let has_direction = x.number(1e-30).less(sum) & sum.less(x.number(1e30));
    W::select(has_direction, (low & field) | ((high & field) << 11), field)
}

/// Chris Wellons's `lowbias32` permutation, on a number or a word.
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
fn hash_words<W: Word>(a: W, b: W) -> W {
    mix(
        a ^ b,
        #[inline(always)]
        |x, factor| x.int_mul(x.bits(factor)),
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

    impl<S: Simd> Apply<Wide<S>> for Once<'_, S> {
        #[inline(always)]
        fn apply<const ARITY: usize>(self, formula: impl Fn(Wide<S>, Wide<S>, Wide<S>) -> Wide<S>) {
            let [a, b, c] = self.1.map(|bits| Wide(S::f32s::splat(self.0, f32::from_bits(bits))));
            *self.2 = formula(a, b, c).0.to_bits()[0];
        }
    }

    let mut result = 0;
    dispatch!(Level::baseline(), simd => perform(op, tables, Once(simd, operands, &mut result)));
    result
}

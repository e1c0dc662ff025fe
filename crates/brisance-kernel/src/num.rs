//! Handles to nodes, with the primitive operations.

use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use crate::graph::{Node, NodeId};
use crate::op::{Op, evaluate};
use crate::{Graph, Table};

/// A 32-bit value in a [`Graph`]: a float, an integer or a mask, by how it is used.
///
/// Arithmetic operators treat it as a float, with `x / 0 = 0`; bit operators and shifts as an integer.
#[derive(Clone, Copy)]
pub struct Num<'g> {
    pub(crate) graph: &'g Graph,
    pub(crate) id: NodeId,
}

/// A [`Num`], or a constant that becomes one.
pub trait Operand<'g>: Copy {
    /// The node.
    fn node(self, graph: &'g Graph) -> Num<'g>;
}

impl<'g> Operand<'g> for Num<'g> {
    fn node(self, _: &'g Graph) -> Num<'g> {
        self
    }
}

impl<'g> Operand<'g> for f32 {
    fn node(self, graph: &'g Graph) -> Num<'g> {
        graph.number(self)
    }
}

impl<'g> Operand<'g> for u32 {
    fn node(self, graph: &'g Graph) -> Num<'g> {
        graph.bits(self)
    }
}

impl<'g> Num<'g> {
    fn unary(self, op: Op) -> Self {
        self.graph.apply(op, [self.id; 3])
    }

    fn binary(self, op: Op, other: impl Operand<'g>) -> Self {
        self.ternary(op, other, self)
    }

    fn ternary(self, op: Op, b: impl Operand<'g>, c: impl Operand<'g>) -> Self {
        self.graph.apply(op, [self.id, b.node(self.graph).id, c.node(self.graph).id])
    }

    /// The graph that it belongs to.
    pub fn graph(self) -> &'g Graph {
        self.graph
    }

    /// Its bits, if they are known already.
    pub fn constant_bits(self) -> Option<u32> {
        self.graph.constant(self.id)
    }

    /// Its value, if that is known already.
    pub fn constant(self) -> Option<f32> {
        self.constant_bits().map(f32::from_bits)
    }

    /// `self < other ? self : other`, so a NaN gives `other`.
    pub fn min(self, other: impl Operand<'g>) -> Self {
        self.binary(Op::Min, other)
    }

    /// `self > other ? self : other`, so a NaN gives `other`.
    pub fn max(self, other: impl Operand<'g>) -> Self {
        self.binary(Op::Max, other)
    }

    /// The square root, or 0 for a negative number.
    pub fn sqrt(self) -> Self {
        self.unary(Op::Sqrt)
    }

    /// Rounds down.
    pub fn floor(self) -> Self {
        self.unary(Op::Floor)
    }

    /// What lies above the floor.
    pub fn fract(self) -> Self {
        self.unary(Op::Fract)
    }

    /// The sine and cosine of an angle in whole turns. Both are exact at quarter turns.
    pub fn sin_cos_turns(self) -> (Self, Self) {
        (self.unary(Op::Sin), self.unary(Op::Cos))
    }

    /// e to this power: 0 far below, and large but finite far above.
    pub fn exp(self) -> Self {
        self.unary(Op::Exp)
    }

    /// The mask of `self < other`.
    pub fn less(self, other: impl Operand<'g>) -> Self {
        self.binary(Op::Less, other)
    }

    /// The mask of `self <= other`.
    pub fn at_most(self, other: impl Operand<'g>) -> Self {
        self.binary(Op::LessEqual, other)
    }

    /// The mask of `self > other`.
    pub fn greater(self, other: impl Operand<'g>) -> Self {
        other.node(self.graph).less(self)
    }

    /// The mask of `self >= other`.
    pub fn at_least(self, other: impl Operand<'g>) -> Self {
        other.node(self.graph).at_most(self)
    }

    /// The mask of `self == other`.
    pub fn equals(self, other: impl Operand<'g>) -> Self {
        self.binary(Op::Equal, other)
    }

    /// Chooses by this mask, bit by bit.
    pub fn select(self, if_true: impl Operand<'g>, if_false: impl Operand<'g>) -> Self {
        self.ternary(Op::Select, if_true, if_false)
    }

    /// This mask as 1 or 0.
    pub fn indicator(self) -> Self {
        self.select(1.0, 0.0)
    }

    /// The mask of `self != 0`, which undoes [`Num::indicator`].
    pub fn is_nonzero(self) -> Self {
        if let Node::Op(Op::Select, [mask, one, zero]) = self.graph.node(self.id)
            && [one, zero].map(|id| self.graph.constant(id)) == [Some(1f32.to_bits()), Some(0)]
        {
            return Self { graph: self.graph, id: mask };
        }
        !self.equals(0f32)
    }

    /// Adds integers, wrapping.
    pub fn int_add(self, other: impl Operand<'g>) -> Self {
        self.binary(Op::IntAdd, other)
    }

    /// Truncates to a signed integer, saturating; NaN gives 0.
    pub fn to_int(self) -> Self {
        self.unary(Op::ToInt)
    }

    /// Converts a signed integer.
    pub fn to_float(self) -> Self {
        self.unary(Op::FromInt)
    }

    /// Scrambles two integers into one.
    pub fn hash(self, other: impl Operand<'g>) -> Self {
        self.binary(Op::Hash, other)
    }

    /// The top 24 bits of [`Num::hash`] as a float, at least 0 and below 1.
    pub fn random(self, key: impl Operand<'g>) -> Self {
        self.binary(Op::Random, key)
    }

    /// This float in the low 16 bits and `high` in the high ones, each unsigned with 10 bits of fraction.
    ///
    /// `smallest` is a power of two; it and anything less are packed as 0. Neither half exceeds `most`.
    pub fn pack_halves(self, high: impl Operand<'g>, smallest: f32, most: u16) -> Self {
        let graph = self.graph;
        // Packing clamps, so it can do the work of a clamp before it.
        let unclamped = |half: Self| {
            if let Node::Op(Op::Min, [raised, top, _]) = graph.node(half.id)
                && let Node::Op(Op::Max, [id, bottom, _]) = graph.node(raised)
                && graph.constant(bottom) == Some(0)
                && let Some(top) = graph.constant(top).filter(|&top| f32::from_bits(top) >= 0.0)
            {
                let top = evaluate(Op::PackHalves([most, 0]), [top, 0, smallest.to_bits()], &[]);
                return (Self { graph, id }, top as u16);
            }
            (half, most)
        };
        let [(low, most_low), (high, most_high)] = [self, high.node(graph)].map(unclamped);
        low.ternary(Op::PackHalves([most_low, most_high]), high, smallest)
    }

    /// This angle in the low 16 bits, as 65536ths of a turn, and the integer `high` in the high ones.
    pub fn pack_angle(self, units_in_a_turn: f32, high: Self) -> Self {
        let turns = self * (1.0 / units_in_a_turn);
        // The product may have absorbed a change of sign.
        match self.graph.node(turns.id) {
            Node::Op(Op::Mul, [angle, factor, _]) => {
                self.graph.apply(Op::PackAngle, [angle, factor, (high << 16).id])
            }
            _ => turns.ternary(Op::PackAngle, 1.0, high << 16),
        }
    }

    /// Like [`Num::mix`], from and to the signed integers that this and `to` give when shifted left.
    pub fn mix_bits(self, to: Self, shift: u8, t: Self) -> Self {
        self.ternary(Op::MixBits(shift.min(31)), to, t)
    }

    /// The direction of (this, `y`, `z`) in 22 bits: its octahedral projection about z, with each of the
    /// two coordinates as `round(c * 1023) + 1023`. A vector without a direction gives 2047.
    pub fn pack_direction(self, y: Self, z: Self) -> Self {
        self.ternary(Op::PackDirection, y, z)
    }

    /// Straight lines through `points`, level beyond them, in one instruction.
    ///
    /// `None` unless there are two to four, with rising positions and no line so steep or far out that
    /// its slope and intercept would lose precision.
    pub fn lines(self, points: &[[f32; 2]]) -> Option<Self> {
        const MOST_CANCELLED: f32 = 16.0;
        let height = points.iter().fold(0f32, |height, point| height.max(point[1].abs()));
        let line = |&[[from, low], [to, high]]: &[[f32; 2]; 2]| {
            let slope = (high - low) / (to - from);
            (from < to && (slope * from).abs().max((slope * to).abs()) <= MOST_CANCELLED * height)
                .then_some([from, slope, low - slope * from])
        };
        let mut table = (2..=4)
            .contains(&points.len())
            .then(|| points.array_windows().map(line).collect::<Option<Vec<_>>>())??
            .concat();
        table.push(points.last()?[0]);
        let level = points.iter().all(|point| point[1] == points[0][1]);
        Some(if level {
            self.graph.number(points[0][1])
        } else {
            self.unary(Op::Lines(self.graph.table(&table).0))
        })
    }

    /// The table's entry at this unsigned integer, or its last.
    pub fn lookup(self, table: Table) -> Self {
        self.unary(Op::Lookup(table.0))
    }
}

macro_rules! binary_operators {
    ($($operator:ident $method:ident $op:ident $constant:ty),*) => {$(
        impl<'g> $operator for Num<'g> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.binary(Op::$op, other)
            }
        }

        impl<'g> $operator<$constant> for Num<'g> {
            type Output = Self;
            fn $method(self, other: $constant) -> Self {
                self.binary(Op::$op, other)
            }
        }

        impl<'g> $operator<Num<'g>> for $constant {
            type Output = Num<'g>;
            fn $method(self, other: Num<'g>) -> Num<'g> {
                self.node(other.graph).binary(Op::$op, other)
            }
        }
    )*};
}

binary_operators!(
    Add add Add f32, Sub sub Sub f32, Mul mul Mul f32, Div div Div f32,
    BitAnd bitand And u32, BitOr bitor Or u32, BitXor bitxor Xor u32
);

impl Neg for Num<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self ^ (1 << 31)
    }
}

impl Not for Num<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self ^ u32::MAX
    }
}

impl Shl<u8> for Num<'_> {
    type Output = Self;
    fn shl(self, bits: u8) -> Self {
        if bits == 0 { self } else { self.unary(Op::ShiftLeft(bits.min(31))) }
    }
}

impl Shr<u8> for Num<'_> {
    type Output = Self;
    fn shr(self, bits: u8) -> Self {
        self.unary(Op::ShiftRight(bits.min(31)))
    }
}

/// Handles are equal if they are the same formula.
impl PartialEq for Num<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Num<'_> {}

impl std::hash::Hash for Num<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.id);
    }
}

impl fmt::Debug for Num<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.graph.node(self.id).fmt(f)
    }
}

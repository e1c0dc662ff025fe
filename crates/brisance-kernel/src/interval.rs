//! Ranges of a kernel's outputs from ranges of its inputs.

use crate::code::{Address, Bank};
use crate::op::{Op, evaluate};
use crate::{Kernel, Place};

/// The least and the greatest float that a value can be.
pub type Interval = [f32; 2];

/// What is known of an integer, a mask, or a float that could be anything.
pub const UNBOUNDED: Interval = [f32::NEG_INFINITY, f32::INFINITY];

impl Kernel {
    /// Leaves in `registers` an interval that holds each register's value after any run whose inputs
    /// lie in those that `input` gives.
    ///
    /// # Panics
    /// If the kernel writes a column.
    pub fn bound(&self, input: impl Fn(Place) -> Interval, registers: &mut Vec<Interval>) {
        assert!(!self.writes_columns);
        registers.clear();
        registers.extend((0..self.registers).map(Place::Register).map(&input));
        registers.extend(self.uniform_inputs.iter().copied().map(Place::Uniform).map(&input));
        registers.resize(self.registers + self.uniforms, UNBOUNDED);
        let slot = |address: Address| address.index() + if address.varies() { 0 } else { self.registers };
        for instruction in &self.code {
            let operands = instruction.operands.map(|address| match address.bank() {
                Bank::Columns => input(Place::Column(address.index())),
                Bank::Constants => [f32::from_bits(self.constants[address.index()]); 2],
                _ => registers[slot(address)],
            });
            registers[slot(instruction.result)] = self.bound_op(instruction.op, operands);
        }
    }

    /// Rounding is monotonic, so the same float operations on the ends bound those between.
    fn bound_op(&self, op: Op, [a, b, c]: [Interval; 3]) -> Interval {
        let run = |op, operands| self.bound_op(op, operands);
        let at = |x: f32, y: f32| f32::from_bits(evaluate(op, [x.to_bits(), y.to_bits(), 0], &[]));
        let corners = || hull([at(a[0], b[0]), at(a[0], b[1]), at(a[1], b[0]), at(a[1], b[1])]);
        let is_bits = |interval: Interval, bits: u32| interval.map(f32::to_bits) == [bits; 2];
        match op {
            Op::Copy => a,
            Op::Add | Op::Sub | Op::Mul | Op::Sqrt | Op::Floor => corners(),
            Op::Div if b[0] > 0.0 || b[1] < 0.0 => corners(),
            Op::Min => [a[0].min(b[0]), a[1].min(b[1])],
            Op::Max => [a[0].max(b[0]), a[1].max(b[1])],
            Op::Select => hull([b[0], b[1], c[0], c[1]]),
            Op::Xor if is_bits(b, 1 << 31) => [-a[1], -a[0]],
            Op::And if is_bits(b, u32::MAX >> 1) => [a[0].max(-a[1]).max(0.0), a[1].max(-a[0])],
            Op::Sin | Op::Cos | Op::Wave => [-1.0, 1.0],
            Op::Random | Op::Fract => [0.0, 1.0],
            Op::FromInt => [i32::MIN as f32, i32::MAX as f32],
            Op::Lookup(table) => hull(self.tables[table as usize].iter().copied()),
            Op::Lines(table) => {
                let table = &self.tables[table as usize];
                let lines = table.as_chunks().0.iter().zip(table.iter().step_by(3).skip(1));
                hull(lines.flat_map(|(&[start, slope, intercept], &end)| {
                    [start, end].map(|x| x * slope + intercept)
                }))
            }
            // It rises with its operand only to within its error.
            Op::Exp => [0.0, at(a[1], 0.0) * 1.0001],
            Op::Mix => run(Op::Add, [run(Op::SubMul, [b, a, c]), a, a]),
            Op::MulAdd => run(Op::Add, [run(Op::Mul, [a, b, a]), c, c]),
            Op::MulSubFrom => run(Op::Sub, [c, run(Op::Mul, [a, b, a]), c]),
            Op::MulMul => run(Op::Mul, [run(Op::Mul, [a, b, a]), c, c]),
            Op::SubMul => run(Op::Mul, [run(Op::Sub, [a, b, a]), c, c]),
            Op::Clamp => run(Op::Min, [run(Op::Max, [a, b, a]), c, c]),
            Op::AddClamp => run(Op::Clamp, [run(Op::Add, [a, b, a]), [-c[1], -c[0]], c]),
            Op::Ramp => run(Op::Clamp, [run(Op::SubMul, [a, b, c]), [0.0; 2], [1.0; 2]]),
            _ => UNBOUNDED,
        }
    }
}

fn hull(values: impl IntoIterator<Item = f32>) -> Interval {
    let widen =
        |[low, high]: Interval, x: f32| if x.is_nan() { UNBOUNDED } else { [low.min(x), high.max(x)] };
    values.into_iter().fold([f32::INFINITY, f32::NEG_INFINITY], widen)
}

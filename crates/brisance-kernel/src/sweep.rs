//! The loops that apply one instruction to lanes.

use fearless_simd::prelude::*;

use crate::Lanes;
use crate::code::{Address, Instruction};
use crate::lanes::CHUNK;
use crate::op::Apply;
use crate::wide::Wide;

/// The memory that instructions address, in the order of [`Bank`](crate::code::Bank).
pub struct Banks([*mut u8; 4]);

impl Banks {
    /// # Safety
    /// While this lives, each pointer must be valid for whatever the instructions applied with it read and write in
    /// its bank, and nothing else may use that memory. No instruction writes a constant.
    #[inline(always)]
    pub unsafe fn new(
        columns: *mut Lanes,
        registers: *mut Lanes,
        uniforms: *mut u32,
        constants: *const u32,
    ) -> Self {
        let starts: [*mut u8; 4] =
            [columns.cast(), registers.cast(), uniforms.cast(), constants.cast_mut().cast()];
        // This cancels the bank's number in an address.
        Self([starts[0], starts[1].wrapping_sub(1), starts[2].wrapping_sub(2), starts[3].wrapping_sub(3)])
    }

    #[inline(always)]
    fn start(&self, address: Address) -> *mut f32 {
        self.0[address.bits() % 4].wrapping_add(address.bits()).cast()
    }
}

/// # Safety
/// `from` must be valid for a read.
#[inline(always)]
unsafe fn splat<S: Simd>(simd: S, from: *const f32) -> S::f32s {
    // SAFETY: the caller's promise. It is read as an integer, which no processor alters on the way.
    S::u32s::splat(simd, unsafe { from.cast::<u32>().read() }).bitcast()
}

/// # Safety
/// `from` must be valid for the read of a vector.
#[inline(always)]
unsafe fn load<S: Simd>(simd: S, from: *const f32) -> S::f32s {
    // SAFETY: the caller's promise. Ruling out null saves a check in every loop.
    S::f32s::from_slice(simd, unsafe {
        std::hint::assert_unchecked(!from.is_null());
        std::slice::from_raw_parts(from, S::f32s::LEN)
    })
}

/// One instruction over a few lanes, one at a time. A lone instance or birth needs no more, and this starts sooner.
pub struct Step<'a, S> {
    pub simd: S,
    pub banks: &'a Banks,
    pub instruction: &'a Instruction,
    /// From 1 to a block's, and 1 if the result is a uniform.
    pub lanes: usize,
}

impl<S: Simd> Apply<Wide<S>> for Step<'_, S> {
    #[inline(always)]
    fn apply<const ARITY: usize>(self, formula: impl Fn(Wide<S>, Wide<S>, Wide<S>) -> Wide<S>) {
        let Instruction { result, operands, .. } = *self.instruction;
        let mut lane = 0;
        loop {
            let mut values = [Wide(S::f32s::splat(self.simd, 0.0)); 3];
            for (value, operand) in values.iter_mut().zip(operands).take(ARITY) {
                let at = self.banks.start(operand).wrapping_add(if operand.varies() { lane } else { 0 });
                // SAFETY: the banks hold a block at an address that varies, and a word at any other.
                *value = Wide(unsafe { splat(self.simd, at) });
            }
            let bits = formula(values[0], values[1], values[2]).0.to_bits()[0];
            // SAFETY: likewise.
            unsafe { self.banks.start(result).add(lane).cast::<u32>().write(bits) };
            lane += 1;
            if lane == self.lanes {
                break;
            }
        }
    }
}

/// A chunk in which a first operand that all lanes share is spelt out, so that it needs no loops of its own.
#[repr(C, align(64))]
pub struct Spread([f32; CHUNK]);

/// One instruction, whose result varies, over whole chunks.
pub struct Sweep<'a, S> {
    simd: S,
    banks: &'a Banks,
    instruction: &'a Instruction,
    chunks: usize,
    /// The first operand, and the lanes from one of its chunks to the next.
    first: (*const f32, usize),
}

impl<'a, S: Simd> Sweep<'a, S> {
    /// `chunks` is from 1 to a block's.
    #[inline(always)]
    pub fn new(
        simd: S,
        banks: &'a Banks,
        instruction: &'a Instruction,
        chunks: usize,
        spread: &'a mut std::mem::MaybeUninit<Spread>,
    ) -> Self {
        let start = banks.start(instruction.operands[0]).cast_const();
        let first = match instruction.operands[0].varies() {
            true => (start, CHUNK),
            // SAFETY: the banks hold a word at every address.
            false => (spread.write(Spread([unsafe { start.read() }; CHUNK])).0.as_ptr(), 0),
        };
        Self { simd, banks, instruction, chunks, first }
    }

    /// The loop, with the operands that `B` and `C` mark as shared by all lanes kept in registers.
    #[inline(always)]
    fn sweep<const B: bool, const C: bool>(&self, formula: &impl Fn(Wide<S>, Wide<S>, Wide<S>) -> Wide<S>) {
        let (Instruction { result, operands: [_, b, c], .. }, simd) = (*self.instruction, self.simd);
        let (result, (mut a, a_stride)) = (self.banks.start(result), self.first);
        let (b, c, mut chunk) = (self.banks.start(b), self.banks.start(c), 0);
        // SAFETY: the banks hold a word at every address, and a block at those that vary, as the result does and as
        // `b` and `c` do where they are loaded. `a` is a block, or a chunk at a stride of 0. No slices overlap in time.
        unsafe {
            let (shared_b, shared_c) = (splat(simd, b), splat(simd, c));
            loop {
                for vector in 0..CHUNK / S::f32s::LEN {
                    let (within, at) = (vector * S::f32s::LEN, chunk * CHUNK + vector * S::f32s::LEN);
                    let b = if B { shared_b } else { load(simd, b.add(at)) };
                    let c = if C { shared_c } else { load(simd, c.add(at)) };
                    let value = formula(Wide(load(simd, a.add(within))), Wide(b), Wide(c)).0;
                    value.store_slice(std::slice::from_raw_parts_mut(result.add(at), S::f32s::LEN));
                }
                (a, chunk) = (a.wrapping_add(a_stride), chunk + 1);
                if chunk == self.chunks {
                    break;
                }
            }
        }
    }
}

impl<S: Simd> Apply<Wide<S>> for Sweep<'_, S> {
    #[inline(always)]
    fn apply<const ARITY: usize>(self, formula: impl Fn(Wide<S>, Wide<S>, Wide<S>) -> Wide<S>) {
        // Constant conditions keep the loops that an operation cannot need from being compiled.
        let [_, b, c] = self.instruction.operands;
        if const { ARITY > 1 } && b.varies() {
            if const { ARITY > 2 } && c.varies() {
                self.sweep::<false, false>(&formula)
            } else {
                self.sweep::<false, true>(&formula)
            }
        } else if const { ARITY > 2 } && c.varies() {
            self.sweep::<true, false>(&formula);
        } else {
            self.sweep::<true, true>(&formula);
        }
    }
}

//! The interpreter: each instruction is one tight loop over a block.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::compile::{Address, Instruction};
use crate::lanes::{CHUNK, Splat};
use crate::op::{Apply, perform};
use crate::prefetch::{Fetcher, prefetch};
use crate::wide::Wide;
use crate::{BLOCK, Kernel, Lanes};

/// One thread's working memory for running kernels.
#[derive(Clone, Debug)]
pub struct Machine {
    simd: crate::Simd,
    registers: Vec<Lanes>,
    uniforms: Vec<Splat>,
    /// The addresses that the next run loads into the cache as it goes.
    upcoming: [Range<usize>; 2],
    scattered: Vec<usize>,
}

impl Machine {
    /// A machine that has allocated nothing yet.
    pub fn new(simd: crate::Simd) -> Self {
        Self {
            simd,
            registers: Vec::new(),
            uniforms: Vec::new(),
            upcoming: [0..0, 0..0],
            scattered: Vec::new(),
        }
    }

    /// Its instruction set.
    #[inline]
    pub fn simd(&self) -> crate::Simd {
        self.simd
    }

    /// Makes room for at least this many registers.
    #[inline]
    pub fn reserve(&mut self, registers: usize) {
        if self.registers.len() < registers {
            self.registers.resize(registers, Lanes::default());
        }
    }

    /// Readies the machine for runs of `kernel`, with the bits of each [uniform](crate::Place::Uniform).
    pub fn prepare(&mut self, kernel: &Kernel, uniform: impl Fn(usize) -> u32) {
        self.reserve(kernel.registers);
        self.uniforms.clear();
        if kernel.uniforms > 0 {
            self.uniforms.extend(kernel.uniform_inputs.iter().map(|&input| Splat([uniform(input); CHUNK])));
            self.uniforms.resize(kernel.uniforms, Splat([0; CHUNK]));
            let scattered = std::mem::take(&mut self.scattered);
            // SAFETY: the prologue reads and writes no column.
            unsafe { self.execute(kernel, &kernel.prologue, std::ptr::null_mut(), 1) };
            self.scattered = scattered;
        }
    }

    /// Where runs leave their outputs.
    #[inline]
    pub fn registers(&self) -> &[Lanes] {
        &self.registers
    }

    /// Where runs find their inputs.
    #[inline]
    pub fn registers_mut(&mut self) -> &mut [Lanes] {
        &mut self.registers
    }

    /// Names memory that will be needed after the next run, which then fetches it between its
    /// instructions. Fetched all at once, it would only make the processor wait sooner.
    #[inline]
    pub fn expect<A, B>(&mut self, first: &[A], second: &[B]) {
        let addresses = |start: usize, bytes: usize| start..start + bytes;
        self.upcoming = [
            addresses(first.as_ptr().addr(), size_of_val(first)),
            addresses(second.as_ptr().addr(), size_of_val(second)),
        ];
    }

    /// Like [`Machine::expect`], for the items at some indices. Those beyond `items` are passed over.
    #[inline]
    pub fn expect_scattered<T>(&mut self, items: &[T], indices: &[u32]) {
        let (first, len) = (items.as_ptr().addr(), items.len() as u32);
        self.scattered.extend(indices.iter().map(|&index| first + index.min(len) as usize * size_of::<T>()));
    }

    /// Runs the first `len` lanes. Later lanes of the outputs may change too.
    ///
    /// # Panics
    /// If the machine is not prepared for the kernel, or a column is missing.
    pub fn run_in_place(&mut self, kernel: &Kernel, columns: &mut [Lanes], len: usize) {
        assert!(columns.len() >= kernel.columns);
        // SAFETY: the kernel's columns exist, and are borrowed for writing.
        unsafe { self.execute(kernel, &kernel.body, columns.as_mut_ptr(), len) };
    }

    /// Like [`Machine::run_in_place`], for a kernel whose outputs are all registers.
    pub fn run(&mut self, kernel: &Kernel, columns: &[Lanes], len: usize) {
        assert!(columns.len() >= kernel.columns && !kernel.writes_columns);
        // SAFETY: the kernel's columns exist, and it only reads them.
        unsafe { self.execute(kernel, &kernel.body, columns.as_ptr().cast_mut(), len) };
    }

    /// # Safety
    /// `columns` must be valid for every column that `code`, a part of `kernel`, reads or writes.
    unsafe fn execute(&mut self, kernel: &Kernel, code: &[Instruction], columns: *mut Lanes, len: usize) {
        assert!(
            len <= BLOCK
                && self.registers.len() >= kernel.registers
                && self.uniforms.len() >= kernel.uniforms
        );
        // In the order of `Bank`. No instruction writes a constant.
        let banks: [*mut f32; 4] = [
            columns.cast(),
            self.registers.as_mut_ptr().cast(),
            self.uniforms.as_mut_ptr().cast(),
            kernel.constants.as_ptr().cast_mut().cast(),
        ];
        let chunks = len.div_ceil(CHUNK);
        let upcoming = std::mem::take(&mut self.upcoming);
        dispatch!(self.simd.level, simd => {
            let [mut first, mut second] = upcoming.map(|range| Fetcher::new(range, code.len()));
            let (mut scattered, share) = (&self.scattered[..], self.scattered.len() / code.len().max(1) + 1);
            for instruction in code {
                if !scattered.is_empty() {
                    let now;
                    (now, scattered) = scattered.split_at(share.min(scattered.len()));
                    now.iter().copied().for_each(prefetch);
                }
                first.fetch_share();
                second.fetch_share();
                perform(instruction.op, &kernel.tables, Sweep { simd, banks: &banks, instruction, chunks });
            }
        });
        self.scattered.clear();
    }
}

/// One instruction over a block. Only `execute` makes these, so each address holds `chunks` chunks at its stride.
struct Sweep<'a, S> {
    simd: S,
    banks: &'a [*mut f32; 4],
    instruction: &'a Instruction,
    chunks: usize,
}

impl<S: Simd> Sweep<'_, S> {
    #[inline(always)]
    fn start(&self, address: Address) -> *mut f32 {
        self.banks[address.bank as usize].wrapping_add(address.offset as usize)
    }

    #[inline(always)]
    fn load(&self, from: *mut f32, at: usize) -> S::f32s {
        // SAFETY: no bank that an instruction names is null. Saying so saves a check in every loop.
        unsafe { std::hint::assert_unchecked(!from.is_null()) };
        // SAFETY: `sweep` stays within each address's chunks, and the slice ends before any write.
        S::f32s::from_slice(self.simd, unsafe { std::slice::from_raw_parts(from.add(at), S::f32s::LEN) })
    }

    /// The loop, with the operands that `B` and `C` mark as shared by all lanes kept in registers.
    #[inline(always)]
    fn sweep<const B: bool, const C: bool>(&self, formula: &impl Fn(Wide<S>, Wide<S>, Wide<S>) -> Wide<S>) {
        let Instruction { result, operands: [a, b, c], .. } = *self.instruction;
        let (result, a_stride) = (self.start(result), usize::from(a.stride));
        let (mut a, b, c) = (self.start(a), self.start(b), self.start(c));
        let (shared_b, shared_c) = (self.load(b, 0), self.load(c, 0));
        for chunk in 0..self.chunks {
            for vector in 0..CHUNK / S::f32s::LEN {
                let (within, at) = (vector * S::f32s::LEN, chunk * CHUNK + vector * S::f32s::LEN);
                let (b, c) = (
                    if B { shared_b } else { self.load(b, at) },
                    if C { shared_c } else { self.load(c, at) },
                );
                let value = formula(Wide(self.load(a, within)), Wide(b), Wide(c)).0;
                // SAFETY: as for `load`. A result whose stride is 0 belongs to the prologue, which has one chunk.
                value.store_slice(unsafe { std::slice::from_raw_parts_mut(result.add(at), S::f32s::LEN) });
            }
            a = a.wrapping_add(a_stride);
        }
    }
}

impl<S: Simd> Apply<Wide<S>> for Sweep<'_, S> {
    #[inline(always)]
    fn apply<const ARITY: usize>(self, formula: impl Fn(Wide<S>, Wide<S>, Wide<S>) -> Wide<S>) {
        // Constant conditions keep the loops that an operation cannot need from being compiled.
        let [_, b_varies, c_varies] = self.instruction.operands.map(|operand| operand.stride != 0);
        if const { ARITY > 1 } && b_varies {
            if const { ARITY > 2 } && c_varies {
                self.sweep::<false, false>(&formula)
            } else {
                self.sweep::<false, true>(&formula)
            }
        } else if const { ARITY > 2 } && c_varies {
            self.sweep::<true, false>(&formula);
        } else {
            self.sweep::<true, true>(&formula);
        }
    }
}

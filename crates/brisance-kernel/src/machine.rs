//! The interpreter: each instruction is one tight loop over a block.

use std::mem::MaybeUninit;

use fearless_simd::dispatch;

use crate::code::Instruction;
use crate::lanes::CHUNK;
use crate::op::perform;
use crate::sweep::{Banks, Step, Sweep};
use crate::{BLOCK, Kernel, Lanes, Upcoming};

/// Up to so many lanes are done sooner one by one than as a chunk.
const FEW_LANES: usize = 2;

/// One thread's working memory for running kernels.
#[derive(Clone, Debug)]
pub struct Machine {
    simd: crate::Simd,
    registers: Vec<Lanes>,
    uniforms: Vec<u32>,
    /// In how many lanes the registers hold the outputs that are the same in every run.
    set_up: usize,
    /// What the next run loads into the cache as it goes.
    pub upcoming: Upcoming,
}

impl Machine {
    /// A machine that has allocated nothing yet.
    pub fn new(simd: crate::Simd) -> Self {
        Self { simd, registers: Vec::new(), uniforms: Vec::new(), set_up: 0, upcoming: Upcoming::default() }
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
    #[inline]
    pub fn prepare(&mut self, kernel: &Kernel, uniform: impl Fn(usize) -> u32) {
        self.reserve(kernel.registers);
        self.set_up = 0;
        if self.uniforms.len() < kernel.uniforms {
            self.uniforms.resize(kernel.uniforms, 0);
        }
        self.uniforms
            .iter_mut()
            .zip(&kernel.uniform_inputs)
            .for_each(|(bits, &input)| *bits = uniform(input));
        if kernel.setup_start > 0 {
            // SAFETY: the code before the setup reads and writes no column.
            let banks = unsafe { self.banks(kernel, std::ptr::null_mut()) };
            self.step(&banks, kernel, &kernel.code[..kernel.setup_start], 1);
        }
    }

    /// Where runs leave their outputs.
    #[inline]
    pub fn registers(&self) -> &[Lanes] {
        &self.registers
    }

    /// Where runs find their inputs. An output's register must be left as it is until the next [`Machine::prepare`].
    #[inline]
    pub fn registers_mut(&mut self) -> &mut [Lanes] {
        &mut self.registers
    }

    /// Adds to [`Machine::upcoming`] what a run of `kernel` on these lanes will need.
    #[inline]
    pub fn expect(&mut self, kernel: &Kernel, columns: &[Lanes], len: usize) {
        kernel.touched.iter().for_each(|&column| self.upcoming.add(&columns[column as usize][..len]));
    }

    /// Runs the first `len` lanes. Later lanes of the outputs may change too.
    ///
    /// # Panics
    /// If the machine is not prepared for the kernel, or a column is missing.
    #[inline]
    pub fn run_in_place(&mut self, kernel: &Kernel, columns: &mut [Lanes], len: usize) {
        assert!(columns.len() >= kernel.columns);
        // SAFETY: the kernel's columns exist, and are borrowed for writing.
        unsafe { self.execute(kernel, columns.as_mut_ptr(), len) };
    }

    /// Like [`Machine::run_in_place`], for a kernel whose outputs are all registers.
    #[inline]
    pub fn run(&mut self, kernel: &Kernel, columns: &[Lanes], len: usize) {
        assert!(columns.len() >= kernel.columns && !kernel.writes_columns);
        // SAFETY: the kernel's columns exist, and it only reads them.
        unsafe { self.execute(kernel, columns.as_ptr().cast_mut(), len) };
    }

    /// # Safety
    /// `columns` must be valid for every column that the code run with the result reads or writes.
    /// That must be `kernel`'s, and the machine's registers and uniforms must not be touched meanwhile.
    #[inline]
    unsafe fn banks(&mut self, kernel: &Kernel, columns: *mut Lanes) -> Banks {
        assert!(self.registers.len() >= kernel.registers && self.uniforms.len() >= kernel.uniforms);
        // SAFETY: a kernel's addresses lie below its counts, which the assertion and the caller vouch for.
        unsafe {
            Banks::new(
                columns,
                self.registers.as_mut_ptr(),
                self.uniforms.as_mut_ptr(),
                kernel.constants.as_ptr(),
            )
        }
    }

    /// # Safety
    /// `columns` must be valid for every column that `kernel` reads or writes.
    unsafe fn execute(&mut self, kernel: &Kernel, columns: *mut Lanes, len: usize) {
        assert!(len <= BLOCK);
        let code = &kernel.code[if len > self.set_up { kernel.setup_start } else { kernel.body_start }..];
        self.set_up = self.set_up.max(len);
        // SAFETY: the caller's promise.
        let banks = unsafe { self.banks(kernel, columns) };
        match len {
            0 => {}
            1..=FEW_LANES => self.step(&banks, kernel, code, len),
            _ => self.sweep(&banks, kernel, code, len.div_ceil(CHUNK)),
        }
        self.upcoming.clear();
    }

    fn step(&self, banks: &Banks, kernel: &Kernel, code: &[Instruction], lanes: usize) {
        dispatch!(self.simd.level, simd => {
            for instruction in code {
                perform(instruction.op, &kernel.tables, Step { simd, banks, instruction, lanes });
            }
        });
    }

    fn sweep(&self, banks: &Banks, kernel: &Kernel, code: &[Instruction], chunks: usize) {
        dispatch!(self.simd.level, simd => {
            let (mut fetcher, mut spread) = (self.upcoming.in_shares(code.len()), MaybeUninit::uninit());
            for instruction in code {
                if let Some(fetcher) = &mut fetcher {
                    fetcher.fetch_share();
                }
                perform(instruction.op, &kernel.tables, Sweep::new(simd, banks, instruction, chunks, &mut spread));
            }
        });
    }
}

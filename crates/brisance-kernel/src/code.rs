//! Compiled formulas, as the interpreter and the shader writer read them.

use crate::op::Op;
use crate::{BLOCK, Lanes, fetch};

/// Where an input is read or an output is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// One of the columns given to a run.
    Column(usize),
    /// One of the machine's registers. An input's register keeps its value.
    Register(usize),
    /// An input that is the same in every lane, given to [`Machine::prepare`](crate::Machine::prepare).
    Uniform(usize),
}

/// The memory that an address lies in. The first two hold blocks, and the others single words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Columns,
    Registers,
    Uniforms,
    Constants,
}

/// Bytes from a bank's start, with the bank in the two bits that those leave free.
///
/// Small instructions matter when hundreds of effects take turns in the cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(u32);

impl Address {
    pub fn new(bank: Bank, index: usize) -> Self {
        let bytes = index.checked_mul(Self(bank as u32).item_bytes()).and_then(|at| u32::try_from(at).ok());
        Self(bytes.expect("a bank holds under 4 GiB") | bank as u32)
    }

    #[inline(always)]
    pub fn bank(self) -> Bank {
        match self.0 % 4 {
            0 => Bank::Columns,
            1 => Bank::Registers,
            2 => Bank::Uniforms,
            _ => Bank::Constants,
        }
    }

    /// Whether each lane has a value of its own there.
    #[inline(always)]
    pub fn varies(self) -> bool {
        self.0 & 2 == 0
    }

    /// Its byte offset plus its bank's number.
    #[inline(always)]
    pub fn bits(self) -> usize {
        self.0 as usize
    }

    pub fn index(self) -> usize {
        self.bits() / self.item_bytes()
    }

    fn item_bytes(self) -> usize {
        size_of::<u32>() * if self.varies() { BLOCK } else { 1 }
    }
}

impl std::fmt::Debug for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?}[{}]", self.bank(), self.index())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub result: Address,
    /// Unused ones repeat the first.
    pub operands: [Address; 3],
}

/// Compiled formulas.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub(crate) code: Box<[Instruction]>,
    /// The code before this runs once, and writes only uniforms.
    pub(crate) setup_start: usize,
    /// The code from there to here fills the output registers that are the same in every run.
    pub(crate) body_start: usize,
    pub(crate) constants: Vec<u32>,
    pub(crate) tables: Vec<Box<[f32]>>,
    /// The caller's number for each of the first uniforms.
    pub(crate) uniform_inputs: Vec<usize>,
    /// The columns that it reads or writes.
    pub(crate) touched: Vec<u32>,
    /// Every address lies below its bank's count.
    pub(crate) columns: usize,
    pub(crate) registers: usize,
    pub(crate) uniforms: usize,
    pub(crate) writes_columns: bool,
}

impl Kernel {
    /// How many instructions a first run takes.
    pub fn instruction_count(&self) -> usize {
        self.code.len() - self.setup_start
    }

    /// Starts loading into the cache all that a run on these lanes will need.
    #[inline]
    pub fn fetch(&self, columns: &[Lanes], len: usize) {
        fetch(&self.code);
        fetch(&self.constants);
        self.tables.iter().for_each(|table| fetch(&table[..1]));
        self.touched
            .iter()
            .flat_map(|&column| columns.get(column as usize))
            .for_each(|lanes| fetch(&lanes[..len]));
    }
}

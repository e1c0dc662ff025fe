//! Writes a kernel out as WGSL, by running its formulas on words that print themselves.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt::{Arguments, Display, Write};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Shl, Shr, Sub};

use crate::code::{Address, Bank};

use crate::op::{Apply, perform};
use crate::word::Word;
use crate::{Kernel, Place};

/// A kernel as the statements of one invocation. They declare only names of the form `v0`, `v1`...
#[derive(Clone, Debug, Default)]
pub struct Wgsl {
    /// They only read; storing the results is left to the caller.
    pub statements: String,
    /// A `u32` expression for the last value of each column and register that the kernel writes.
    pub written: BTreeMap<Place, String>,
}

/// The tables of any number of kernels, end to end, to be bound as `kernel_tables: array<u32>`.
#[derive(Clone, Debug, Default)]
pub struct WgslTables {
    words: Vec<u32>,
    starts: HashMap<Vec<u32>, usize>,
}

impl WgslTables {
    /// Where the table starts. Equal tables are kept once.
    pub fn add(&mut self, table: &[u32]) -> usize {
        *self.starts.entry(table.into()).or_insert_with(|| {
            self.words.extend(table);
            self.words.len() - table.len()
        })
    }

    /// The contents of the buffer.
    pub fn words(&self) -> &[u32] {
        &self.words
    }
}

impl Kernel {
    /// The same computation for one lane. `input` gives a `u32` expression for each place that is read.
    pub fn wgsl(&self, tables: &mut WgslTables, input: impl Fn(Place) -> String) -> Wgsl {
        let page = RefCell::new(Page { text: String::new(), count: 0, constants: HashMap::new(), tables });
        let origin = Printed { page: &page, name: 0, kind: Kind::Bits };
        let (mut values, mut written) = (HashMap::new(), BTreeMap::new());
        for instruction in &self.code {
            let operands = instruction.operands.map(|address| {
                *values.entry(address).or_insert_with(|| match self.place(address) {
                    Some(place) => origin.bind(Kind::Bits, format_args!("{}", input(place))),
                    None => origin.bits(self.constants[address.index()]),
                })
            });
            let mut result = origin;
            perform(instruction.op, &self.tables, Print(operands, &mut result));
            values.insert(instruction.result, result);
            if instruction.result.bank() != Bank::Uniforms {
                written.extend(self.place(instruction.result).map(|place| (place, result.int().to_string())));
            }
        }
        let statements = std::mem::take(&mut page.borrow_mut().text);
        Wgsl { statements, written }
    }

    /// `None` for a constant.
    fn place(&self, address: Address) -> Option<Place> {
        match address.bank() {
            Bank::Columns => Some(Place::Column(address.index())),
            Bank::Registers => Some(Place::Register(address.index())),
            Bank::Uniforms => Some(Place::Uniform(self.uniform_inputs[address.index()])),
            Bank::Constants => None,
        }
    }
}

struct Page<'t> {
    text: String,
    count: u32,
    constants: HashMap<u32, u32>,
    tables: &'t mut WgslTables,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Float,
    Bits,
    Truth,
}

/// A value that has been given a name on the page.
#[derive(Clone, Copy)]
struct Printed<'p, 't> {
    page: &'p RefCell<Page<'t>>,
    name: u32,
    kind: Kind,
}

impl Printed<'_, '_> {
    /// Even constants get a `let`, so that the shader compiler never rejects an infinity or a wrapping sum.
    fn bind(self, kind: Kind, value: Arguments) -> Self {
        let mut page = self.page.borrow_mut();
        let name = page.count;
        page.count += 1;
        _ = writeln!(page.text, "    let v{name} = {value};");
        Self { name, kind, ..self }
    }

    fn of_kind(self, kind: Kind) -> impl Display {
        let (name, own) = (self.name, self.kind);
        std::fmt::from_fn(move |out| match (own, kind) {
            (Kind::Bits, Kind::Float) => write!(out, "bitcast<f32>(v{name})"),
            (Kind::Float, Kind::Bits) => write!(out, "bitcast<u32>(v{name})"),
            _ => write!(out, "v{name}"),
        })
    }

    fn float(self) -> impl Display {
        self.of_kind(Kind::Float)
    }

    fn int(self) -> impl Display {
        self.of_kind(Kind::Bits)
    }

    fn infix(self, operands: Kind, operator: &str, other: Self, result: Kind) -> Self {
        self.bind(result, format_args!("({} {operator} {})", self.of_kind(operands), other.of_kind(operands)))
    }

    fn call(self, function: &str) -> Self {
        self.bind(Kind::Float, format_args!("{function}({})", self.float()))
    }
}

macro_rules! operators {
    ($($trait:ident::$name:ident $operator:literal $kind:ident;)*) => {$(
        impl $trait for Printed<'_, '_> {
            type Output = Self;

            fn $name(self, other: Self) -> Self {
                let kind = if self.kind == Kind::Truth { Kind::Truth } else { Kind::$kind };
                self.infix(kind, $operator, other, kind)
            }
        }
    )*};
}

operators! {
    Add::add "+" Float;
    Sub::sub "-" Float;
    Mul::mul "*" Float;
    BitAnd::bitand "&" Bits;
    BitOr::bitor "|" Bits;
    BitXor::bitxor "^" Bits;
}

impl Neg for Printed<'_, '_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.call("-")
    }
}

impl Shl<u32> for Printed<'_, '_> {
    type Output = Self;

    fn shl(self, by: u32) -> Self {
        self.infix(Kind::Bits, "<<", self.bits(by), Kind::Bits)
    }
}

impl Shr<u32> for Printed<'_, '_> {
    type Output = Self;

    fn shr(self, by: u32) -> Self {
        self.infix(Kind::Bits, ">>", self.bits(by), Kind::Bits)
    }
}

impl Word for Printed<'_, '_> {
    type Truth = Self;

    fn bits(self, bits: u32) -> Self {
        let known = self.page.borrow().constants.get(&bits).copied();
        let name = known.unwrap_or_else(|| self.bind(Kind::Bits, format_args!("{bits:#x}u")).name);
        self.page.borrow_mut().constants.insert(bits, name);
        Self { name, kind: Kind::Bits, ..self }
    }

    fn divide(self, divisor: Self) -> Self {
        self.infix(Kind::Float, "/", divisor, Kind::Float)
    }

    fn sqrt(self) -> Self {
        self.call("sqrt")
    }

    fn floor(self) -> Self {
        self.call("floor")
    }

    fn abs(self) -> Self {
        self.call("abs")
    }

    fn less(self, other: Self) -> Self {
        self.infix(Kind::Float, "<", other, Kind::Truth)
    }

    fn at_most(self, other: Self) -> Self {
        self.infix(Kind::Float, "<=", other, Kind::Truth)
    }

    fn equals(self, other: Self) -> Self {
        self.infix(Kind::Float, "==", other, Kind::Truth)
    }

    /// As bits unless both are floats, since a GPU may flush or quieten an integer that it takes for a float.
    fn select(truth: Self, then: Self, otherwise: Self) -> Self {
        let kind = if then.kind == otherwise.kind { then.kind } else { Kind::Bits };
        let (then, otherwise) = (then.of_kind(kind), otherwise.of_kind(kind));
        truth.bind(kind, format_args!("select({otherwise}, {then}, v{})", truth.name))
    }

    fn mask(truth: Self, wanted: bool) -> Self {
        let then = u32::from(wanted).wrapping_neg();
        Self::select(truth, truth.bits(then), truth.bits(!then))
    }

    fn int_add(self, other: Self) -> Self {
        self.infix(Kind::Bits, "+", other, Kind::Bits)
    }

    fn int_sub(self, other: Self) -> Self {
        self.infix(Kind::Bits, "-", other, Kind::Bits)
    }

    fn int_mul(self, other: Self) -> Self {
        self.infix(Kind::Bits, "*", other, Kind::Bits)
    }

    fn int_min(self, other: Self) -> Self {
        self.bind(Kind::Bits, format_args!("min({}, {})", self.int(), other.int()))
    }

    fn to_int(self) -> Self {
        let (float, int) = (self.float(), self.int());
        let is_nan = format_args!("({int} & 0x7fffffffu) > 0x7f800000u");
        self.bind(Kind::Bits, format_args!("select(bitcast<u32>(i32({float})), 0u, {is_nan})"))
    }

    fn to_float(self) -> Self {
        self.bind(Kind::Float, format_args!("f32(bitcast<i32>({}))", self.int()))
    }

    fn look_up(self, table: &[f32]) -> Self {
        let start = self.page.borrow_mut().tables.add(bytemuck::cast_slice(table));
        self.bind(Kind::Bits, format_args!("kernel_tables[{start}u + {}]", self.int()))
    }
}

/// Applies a formula to three operands, once.
struct Print<'a, W>([W; 3], &'a mut W);

impl<W: Word> Apply<W> for Print<'_, W> {
    fn apply<const ARITY: usize>(self, formula: impl Fn(W, W, W) -> W) {
        *self.1 = formula(self.0[0], self.0[1], self.0[2]);
    }
}

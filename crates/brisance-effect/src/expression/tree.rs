//! The syntax tree.

use std::ops::Range;

/// A piece of syntax and where it was written.
#[derive(Clone, Debug)]
pub struct Term {
    /// What it says.
    pub syntax: Syntax,
    /// Its bytes in the source; empty if it was not parsed.
    pub span: Range<usize>,
}

impl Term {
    /// A term that has no source.
    pub fn new(syntax: Syntax) -> Self {
        Self { syntax, span: 0..0 }
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.syntax == other.syntax
    }
}

/// The forms of a term.
#[derive(Clone, Debug, PartialEq)]
pub enum Syntax {
    /// `1.5`
    Number(f32),
    /// `#rrggbb` or `#rrggbbaa`
    Color([u8; 4]),
    /// `age`
    Name(String),
    /// `[x, y, z]`, where an element may itself be a vector
    Vector(Vec<Term>),
    /// `velocity.xz` or `parent.age`
    Member(Box<Term>, String),
    /// `min(a, b)`
    Call(String, Vec<Term>),
    /// `-a`
    Negate(Box<Term>),
    /// `!a`
    Not(Box<Term>),
    /// `a + b`
    Binary(Operator, Box<[Term; 2]>),
    /// `condition ? a : b`
    Choice(Box<[Term; 3]>),
    /// Statements, and the value that follows them if there is one
    Block(Vec<Statement>, Option<Box<Term>>),
}

/// A statement of a script.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// `let name = value`
    Let(String, Term),
    /// `target = value`, or with an operator `target += value`
    Assign(Term, Option<Operator>, Term),
}

/// An operator between two terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`symbol` shows each one")]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// Each operator with its symbol and how tightly it binds.
    const TABLE: [(Self, &str, u8); 13] = [
        (Self::Or, "||", 1),
        (Self::And, "&&", 2),
        (Self::Equal, "==", 3),
        (Self::NotEqual, "!=", 3),
        (Self::Less, "<", 4),
        (Self::LessEqual, "<=", 4),
        (Self::Greater, ">", 4),
        (Self::GreaterEqual, ">=", 4),
        (Self::Add, "+", 5),
        (Self::Subtract, "-", 5),
        (Self::Multiply, "*", 6),
        (Self::Divide, "/", 6),
        (Self::Remainder, "%", 6),
    ];

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    pub(super) fn binding(self) -> u8 {
        Self::TABLE[self as usize].2
    }

    pub(super) fn from_symbol(symbol: &str) -> Option<Self> {
        Self::TABLE.iter().find(|row| row.1 == symbol).map(|row| row.0)
    }
}

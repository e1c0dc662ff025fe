//! The syntax tree. Runs of operators and of `else if` are lists, so that only brackets make it deep.

use std::ops::Range;
use std::rc::Rc;

use super::value::Value;
use crate::Location;

pub type Span = Range<usize>;

pub enum Statement {
    Evaluate(Expression),
    /// The first branch whose condition holds, or else the last block.
    If(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    Break,
    Continue,
    Return,
    /// A function or a package, which is parsed and never run.
    Skipped,
}

pub struct Switch {
    pub subject: Expression,
    pub compares_text: bool,
    pub cases: Vec<(Vec<Expression>, Vec<Statement>)>,
    pub default: Vec<Statement>,
}

pub struct Loop {
    /// Its keyword.
    pub span: Span,
    pub kind: LoopKind,
    pub body: Vec<Statement>,
}

pub enum LoopKind {
    /// `for` and `while`.
    For {
        start: Option<Expression>,
        test: Option<Expression>,
        step: Option<Expression>,
    },
    Do(Expression),
    /// `foreach$`, with its variable.
    Words(Rc<str>, Expression),
    /// `foreach`, which has no members to visit since no game is running.
    Members,
}

pub struct Expression {
    pub span: Span,
    pub kind: Kind,
}

pub enum Kind {
    Constant(Value),
    Read(Box<Place>),
    /// With the operator of a compound assignment.
    Assign(Box<(Place, Option<Operator>, Expression)>),
    Unary(Unary, Box<Expression>),
    /// Applied from left to right.
    Chain(Box<Expression>, Vec<(Operator, Expression)>),
    Choice(Box<[Expression; 3]>),
    /// A function or a method, by name. A method's object is its first argument.
    Call(Rc<str>, Vec<Expression>),
    Declare(Box<Declaration>),
}

/// A variable, or a field of an object.
pub struct Place {
    pub object: Option<Expression>,
    pub slot: Slot,
}

/// `name` or `name[index, ...]`.
pub struct Slot {
    pub name: Location,
    pub indices: Vec<Expression>,
}

pub struct Declaration {
    /// Whether it adds to an object of the same name, as `datablock` and `singleton` do.
    pub merges: bool,
    pub class: Expression,
    pub name: Option<Expression>,
    pub parent: Option<Span>,
    pub fields: Vec<(Slot, Expression)>,
    pub members: Vec<Expression>,
}

#[derive(Clone, Copy)]
pub enum Unary {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// With what goes between.
    Join(&'static str),
    SameText,
    OtherText,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// The operator written so, and how tightly it binds.
    pub fn from_token(text: &str) -> Option<(Self, u8)> {
        Some(match text {
            "||" => (Self::Or, 1),
            "&&" => (Self::And, 2),
            "|" => (Self::BitOr, 3),
            "^" => (Self::BitXor, 4),
            "&" => (Self::BitAnd, 5),
            "==" => (Self::Equal, 6),
            "!=" => (Self::Unequal, 6),
            "<" => (Self::Less, 7),
            "<=" => (Self::AtMost, 7),
            ">" => (Self::Greater, 7),
            ">=" => (Self::AtLeast, 7),
            "@" => (Self::Join(""), 8),
            "SPC" => (Self::Join(" "), 8),
            "TAB" => (Self::Join("\t"), 8),
            "NL" => (Self::Join("\n"), 8),
            "$=" => (Self::SameText, 8),
            "!$=" => (Self::OtherText, 8),
            "<<" => (Self::ShiftLeft, 9),
            ">>" => (Self::ShiftRight, 9),
            "+" => (Self::Add, 10),
            "-" => (Self::Subtract, 10),
            "*" => (Self::Multiply, 11),
            "/" => (Self::Divide, 11),
            "%" => (Self::Remainder, 11),
            _ => return None,
        })
    }
}

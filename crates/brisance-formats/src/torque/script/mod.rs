//! TorqueScript as it is written: tokens, syntax trees, and the rules that turn text into numbers.

mod expression;
pub mod lexer;
mod parser;
pub mod syntax;
pub mod value;

use crate::{Diagnostic, File, Text};
use syntax::Statement;

/// A parsed file.
pub struct Script {
    pub file: File,
    pub text: Text,
    /// The top-level statements that could be parsed.
    pub statements: Vec<Statement>,
    pub faults: Vec<Diagnostic>,
}

impl Script {
    pub fn parse(file: File, text: Text) -> Self {
        let (statements, faults) = parser::parse(&text);
        Self { file, text, statements, faults }
    }
}

//! The expression language: its syntax tree, parser and printer.
//!
//! What names and functions mean is up to the simulation.

mod lexer;
mod parser;
mod printer;
mod tree;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use crate::limits::EXPRESSION_DEPTH as MAX_DEPTH;
pub use tree::{Operator, Statement, Syntax, Term};

/// A parsed expression or script, with the text that it came from.
#[derive(Clone)]
pub struct Expression(Arc<(String, Term)>);

/// Why some text is not an expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// The cause.
    pub message: String,
    /// The bytes at fault.
    pub span: Range<usize>,
}

impl Expression {
    /// Parses text, and keeps it as written.
    pub fn parse(source: &str) -> Result<Self, SyntaxError> {
        Ok(Self(Arc::new((source.into(), parser::parse(source)?))))
    }

    /// Parses generated text, and keeps it tidied: no needless brackets, and a line for each statement.
    pub fn tidy(source: &str) -> Result<Self, SyntaxError> {
        let term = parser::parse(source)?;
        let tidied = term.to_string();
        if tidied == source { Ok(Self(Arc::new((tidied, term)))) } else { Self::parse(&tidied) }
    }

    /// The text. The spans of [`Expression::term`] refer to it.
    pub fn source(&self) -> &str {
        &self.0.0
    }

    /// The syntax tree.
    pub fn term(&self) -> &Term {
        &self.0.1
    }
}

/// Expressions are equal if they differ only in layout.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.term() == other.term()
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.source().fmt(f)
    }
}

impl Serialize for Expression {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.source())
    }
}

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

/// Whether expressions can refer to something by this name.
pub fn is_identifier(name: &str) -> bool {
    name != "let"
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

//! TorqueScript as it is written: tokens, syntax trees, and the rules that turn text into numbers.

mod expression;
pub mod lexer;
pub mod names;
mod parser;
pub mod syntax;
pub mod value;

use super::limits;
use super::profile::{Profile, marker_in};
use crate::{Diagnostic, File, Text};
use syntax::Statement;

/// A parsed file.
pub struct Script {
    pub file: File,
    pub text: Text,
    /// The top-level statements that could be parsed.
    pub statements: Vec<Statement>,
    pub faults: Vec<Diagnostic>,
    /// The profile that it calls for.
    pub marker: Option<Profile>,
    /// Its objects and global variables, in lower case.
    pub provided: Vec<String>,
}

impl Script {
    pub fn parse(file: File, text: Text) -> Self {
        // Real scripts have a token for every five bytes or so.
        let mut tokens = Vec::with_capacity((text.as_str().len() / 4).min(limits::TOKENS));
        tokens.extend(lexer::tokens(text.as_str()).take(limits::TOKENS + 1));
        let marker = marker_in(&file, tokens.iter().copied());
        let provided = names::provided(tokens.iter().copied());
        let (statements, faults) = parser::parse(&text, tokens);
        Self { file, text, statements, faults, marker, provided }
    }
}

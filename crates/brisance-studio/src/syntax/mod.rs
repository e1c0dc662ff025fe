//! Enough of each dialect's syntax to colour it, and to find the numbers and colours in it.
//!
//! This never fails, and judges nothing: what is wrong with a text is for its reader to say.

mod color;
mod lexer;
mod number;

use std::ops::Range;

pub use color::{Swatch, parse_hex, swatches, to_hex};
pub use lexer::tokens;
pub use number::{decimal, dragged, step_for};

/// A way of writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// `*.fx.toml`.
    Native,
    /// One of its expressions, without the quotes.
    Expression,
    /// Particle and material scripts.
    Ogre,
    /// TorqueScript.
    Torque,
    /// OpenStep property lists.
    Plist,
    /// XML property lists, and Torque's asset definitions.
    Xml,
    /// Nebula2's Tcl.
    Nebula,
}

impl Language {
    /// The language of a text that a dialect's reader reads.
    pub fn of(dialect: &str, text: &str) -> Self {
        match dialect {
            _ if text.trim_start().starts_with('<') => Self::Xml,
            "native" => Self::Native,
            "torque" => Self::Torque,
            "oolite" => Self::Plist,
            "nebula" => Self::Nebula,
            _ => Self::Ogre,
        }
    }
}

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A comment.
    Comment,
    /// A word or a header that opens a definition.
    Heading,
    /// The name of a field.
    Key,
    /// Any other word.
    Word,
    /// Quoted text, but for the numbers in it.
    Text,
    /// A number that can be dragged.
    Number,
    /// `#rrggbb` or `#rrggbbaa`.
    Hex,
}

/// A stretch of text. What lies between tokens is space and punctuation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// Its bytes.
    pub range: Range<usize>,
}

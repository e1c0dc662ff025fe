//! Text to tokens.

use std::ops::Range;

use crate::{Diagnostic, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A word that starts with a quote.
    Quoted,
    Open,
    Close,
    Colon,
    LineEnd,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// The tokens of a text, and what is wrong with them.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a Text,
    offset: usize,
    /// The fault of the token, or of the comment, that was last passed.
    pub fault: Option<Diagnostic>,
}

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// Ogre knows only the space and the tab. The others come with text pasted from web pages or joined files.
fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{a0}' | '\u{feff}')
}

fn ends_word(c: char) -> bool {
    is_blank(c) || matches!(c, '\r' | '\n' | '{' | '}' | ':')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, offset: 0, fault: None }
    }

    fn rest(&self) -> &'a str {
        &self.text.as_str()[self.offset..]
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            let rest = self.rest().trim_start_matches(is_blank);
            self.offset = self.text.as_str().len() - rest.len();
            if rest.starts_with("//") {
                self.offset += rest.find(LINE_ENDS).unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let end = comment.find("*/").map(|end| end + "/**/".len());
                if end.is_none() {
                    let message = "this comment is never closed, so it hides the rest of the file";
                    let fault = Diagnostic::warning("unclosed-comment", self.here(2), message);
                    self.fault = Some(fault.with_help("end it with `*/`"));
                }
                self.offset += end.unwrap_or(rest.len());
            } else {
                return;
            }
        }
    }

    fn here(&self, length: usize) -> crate::Location {
        self.text.at(self.offset..self.offset + length)
    }

    fn quoted_length(&mut self) -> usize {
        let rest = self.rest();
        let closing = rest.match_indices('"').skip(1).find(|&(index, _)| !rest[..index].ends_with('\\'));
        closing.map(|(index, _)| index + 1).unwrap_or_else(|| {
            let length = rest.find(LINE_ENDS).unwrap_or(rest.len());
            let fault = Diagnostic::error("unclosed-quote", self.here(length), "this quote is never closed");
            self.fault = Some(fault.with_help("end the text with `\"`"));
            length
        })
    }

    fn word_length(&self) -> usize {
        let rest = self.rest();
        // Some games name their assets by URL.
        let ends =
            |&(index, c): &(usize, char)| index > 0 && ends_word(c) && !rest[index..].starts_with("://");
        rest.char_indices().find(ends).map_or(rest.len(), |(index, _)| index)
    }

    /// Whether Ogre would take the punctuation here for the first letter of a word.
    fn is_glued(&self, after_word: bool) -> bool {
        !after_word && self.rest()[1..].starts_with(|c| !ends_word(c))
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        self.skip_blanks_and_comments();
        let after_word = self.text.as_str()[..self.offset].ends_with(|c| !ends_word(c));
        let (kind, length) = match self.rest().chars().next()? {
            '\r' | '\n' => (Kind::LineEnd, 1),
            '"' => (Kind::Quoted, self.quoted_length()),
            ':' if !self.is_glued(after_word) => (Kind::Colon, 1),
            brace @ ('{' | '}') => {
                if self.is_glued(after_word) {
                    let message = format!("Ogre does not see a `{brace}` that touches the word after it");
                    let fault = Diagnostic::warning("glued-brace", self.here(1), message);
                    self.fault = Some(fault.with_help("put a space or a line break after it"));
                }
                (if brace == '{' { Kind::Open } else { Kind::Close }, 1)
            }
            _ => (Kind::Word, self.word_length()),
        };
        self.offset += length;
        Some(Token { kind, span: self.offset - length..self.offset })
    }
}

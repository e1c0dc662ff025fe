//! A position in the text of a script.

use crate::nebula::scene::Place;
use crate::{Diagnostic, Text};

pub struct Cursor<'a> {
    text: &'a Text,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, offset: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text.as_str()[self.offset..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn advance(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.offset += c.len_utf8())
    }

    /// Steps over `expected` if it comes next.
    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.offset += if found { expected.len() } else { 0 };
        found
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// Steps over blanks within a line, which a backslash may continue.
    pub fn skip_blanks(&mut self) {
        while !self.take_while(|c| c != '\n' && is_blank(c)).is_empty() || self.eat_continuation() {}
    }

    pub fn eat_continuation(&mut self) -> bool {
        self.eat("\\\n") || self.eat("\\\r\n")
    }

    /// Steps over the end of a command, if it comes next.
    pub fn eat_terminator(&mut self) -> bool {
        self.peek().is_none() || self.eat("\n") || self.eat(";")
    }

    /// The character that the next one stands for after a backslash.
    pub fn escaped(&mut self) -> char {
        match self.advance() {
            Some('n') => '\n',
            Some('t') => '\t',
            other => other.unwrap_or('\\'),
        }
    }

    /// The text from `start` to here.
    pub fn since(&self, start: usize) -> Place {
        let written = self.text.as_str()[start..self.offset].trim_end_matches(|c| c == ';' || is_blank(c));
        self.text.at(start..start + written.len()).into()
    }

    /// The error for a quote or a bracket at `start` that has no end.
    pub fn unclosed(&self, start: usize) -> Diagnostic {
        let at = self.text.at(start..start + 1);
        let message = format!("this `{}` is never closed", at.as_str());
        Diagnostic::error("syntax", at, message)
    }
}

/// Old editors end a file with a control character.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

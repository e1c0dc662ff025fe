//! The words of OpenStep text: blanks, comments, strings and data.

use super::{Parsed, Value, quoted, syntax_error};
use crate::{Diagnostic, Location, Text};

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub text: &'a Text,
    pub offset: usize,
}

fn is_bare(c: char) -> bool {
    c.is_ascii_alphanumeric() || "!#$%&*+-./:?@^_|~".contains(c)
}

impl<'a> Scanner<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text.as_str()[self.offset..]
    }

    pub fn since(&self, start: usize) -> Location {
        self.text.at(start..self.offset)
    }

    /// The word or the character that comes next.
    pub fn here(&self) -> Location {
        let mut ahead = *self;
        if !matches!(ahead.string(), Ok(Some(_))) {
            ahead.offset = self.offset + 1;
        }
        ahead.since(self.offset)
    }

    /// Passes blanks and comments, and tells what follows.
    pub fn peek(&mut self) -> Parsed<Option<char>> {
        loop {
            self.take_while(|c| c.is_ascii_whitespace() || c == '\x0b');
            if self.rest().starts_with("//") {
                self.take_while(|c| c != '\n');
            } else if let Some(comment) = self.rest().strip_prefix("/*") {
                let unclosed = || {
                    syntax_error(self.text.at(self.offset..self.offset + 2), "this comment is never closed")
                };
                self.offset += comment.find("*/").ok_or_else(unclosed)? + "/**/".len();
            } else {
                return Ok(self.rest().chars().next());
            }
        }
    }

    /// Takes a punctuation mark, if it comes next.
    pub fn eat(&mut self, mark: char) -> Parsed<bool> {
        let found = self.peek()? == Some(mark);
        self.offset += usize::from(found);
        Ok(found)
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// A quoted or bare string, if one starts right here.
    pub fn string(&mut self) -> Parsed<Option<String>> {
        if !self.rest().starts_with('"') {
            return Ok(Some(self.take_while(is_bare).to_owned()).filter(|word| !word.is_empty()));
        }
        let (start, mut string) = (self.offset, String::new());
        self.offset += 1;
        loop {
            string += self.take_while(|c| c != '"' && c != '\\');
            match self.next_char() {
                Some('"') => return Ok(Some(string)),
                Some(_) => string.extend(self.escape()),
                None => {
                    return Err(
                        syntax_error(self.text.at(start..start + 1), "this quote is never closed").into()
                    );
                }
            }
        }
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.offset += c.len_utf8())
    }

    /// What follows a backslash.
    fn escape(&mut self) -> Option<char> {
        if let Some(code) = self.digits(8, 3) {
            return char::from_u32(code);
        }
        Some(match self.next_char()? {
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            letter @ ('U' | 'u') => self.digits(16, 4).map_or(letter, |unit| self.code_point(unit as u16)),
            other => other,
        })
    }

    /// The character of a UTF-16 unit, which may need a second escape to complete it.
    fn code_point(&mut self, unit: u16) -> char {
        let mut ahead = *self;
        let is_escape = ahead.next_char() == Some('\\') && matches!(ahead.next_char(), Some('U' | 'u'));
        let second = is_escape.then(|| ahead.digits(16, 4)).flatten().map(|unit| unit as u16);
        let decoded = char::decode_utf16(std::iter::once(unit).chain(second)).next().and_then(Result::ok);
        if decoded.is_some_and(|c| c.len_utf16() == 2) {
            *self = ahead;
        }
        decoded.unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    fn digits(&mut self, radix: u32, most: usize) -> Option<u32> {
        let digits = self.rest().chars().take(most).map_while(|c| c.to_digit(radix));
        digits.inspect(|_| self.offset += 1).reduce(|number, digit| number * radix + digit)
    }

    /// What stands in angle brackets: bytes in hexadecimal, or one of GNUstep's typed values.
    pub fn bracketed(&mut self) -> Parsed<Value> {
        let start = self.offset;
        let inside = &self.take_while(|c| c != '>')[1..];
        let value = match (self.next_char(), inside.split_at_checked(2)) {
            (None, _) => None,
            (_, Some(("*I" | "*R", number))) => number.trim().parse().ok().map(Value::Number),
            (_, Some(("*B", truth))) => Some(Value::Number(f64::from(truth == "Y"))),
            (_, Some(("*D", _))) => Some(Value::Data),
            _ => inside.chars().all(|c| c.is_ascii_hexdigit() || c.is_whitespace()).then_some(Value::Data),
        };
        let message = "expected data such as `<0aff>`, or a typed value such as `<*I3>`";
        Ok(value.ok_or_else(|| syntax_error(self.text.at(start..start + 1), message))?)
    }

    /// The error for something else than what was `expected`, with its likely cause.
    pub fn unexpected(&self, expected: &str) -> Box<Diagnostic> {
        let at = self.here();
        let before = self.text.as_str()[..self.offset].trim_end();
        let last_word = &before[before.trim_end_matches(is_bare).len()..];
        let (found, help) = match at.as_str().chars().next() {
            None => return syntax_error(at, format!("the file ends where {expected} is expected")).into(),
            Some('\'' | '‘' | '’' | '“' | '”') => {
                (quoted(at.as_str()), Some("strings take plain double quotes"))
            }
            Some(c) if !c.is_ascii_graphic() => (
                format!("the character U+{:04X}", u32::from(c)),
                Some("it may only stand in a quoted string"),
            ),
            _ if last_word.starts_with('#') => (quoted(at.as_str()), Some("a comment starts with `//`")),
            _ if last_word.contains("/*") || last_word.contains("//") => (
                quoted(at.as_str()),
                Some("a comment that touches a word is part of it: put a space between"),
            ),
            _ => (quoted(at.as_str()), None),
        };
        let error = syntax_error(at, format!("expected {expected}, but found {found}"));
        Diagnostic { help: help.map(Into::into), ..error }.into()
    }
}

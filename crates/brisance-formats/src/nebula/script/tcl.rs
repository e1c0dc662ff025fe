//! The subset of Tcl that exporters write: commands with literal words.

use super::builder::Builder;
use super::cursor::Cursor;
use crate::nebula::limits;
use crate::{Diagnostic, Text};

/// Tcl's own commands, and those that Nebula2 adds to it.
const PROGRAMMING: [&str; 25] = [
    "if",
    "else",
    "elseif",
    "for",
    "foreach",
    "while",
    "switch",
    "proc",
    "return",
    "set",
    "unset",
    "incr",
    "expr",
    "eval",
    "exec",
    "source",
    "catch",
    "puts",
    "open",
    "file",
    "global",
    "namespace",
    "package",
    "delete",
    "exit",
];

pub fn read(text: &Text, builder: &mut Builder) -> Result<(), Diagnostic> {
    let mut cursor = Cursor::new(text);
    while cursor.peek().is_some() {
        cursor.skip_blanks();
        if cursor.eat("#") {
            cursor.take_while(|c| c != '\n');
            continue;
        }
        let (start, mut line) = (cursor.offset, Line::default());
        while !cursor.eat_terminator() {
            line.word(&mut cursor)?;
            cursor.skip_blanks();
        }
        let [verb, arguments @ ..] = &line.words[..] else { continue };
        let at = cursor.since(start);
        match (verb.as_str(), arguments, line.substitution) {
            (verb, ..) if PROGRAMMING.contains(&verb) => builder.unsupported(&format!("`{verb}`"), &at),
            (_, _, Some(substitution)) => builder.unsupported(substitution, &at),
            ("new", [class, path], _) => _ = builder.create(class, path, &at)?,
            ("sel", [path], _) => builder.current = builder.find(path, &at)?,
            ("new" | "sel", ..) => builder.misused(verb, &at),
            _ => {
                let (path, name) = verb.rsplit_once('.').unwrap_or(("", verb));
                let node = builder.find(path, &at)?;
                builder.written(node, name, arguments, at);
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Line {
    words: Vec<String>,
    /// The first thing in it that only an interpreter could work out.
    substitution: Option<&'static str>,
}

impl Line {
    fn word(&mut self, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let word = match cursor.peek() {
            Some('{') => bracketed(cursor, '{', '}')?.into(),
            Some('"') => self.quoted(cursor)?,
            _ => self.bare(cursor)?,
        };
        if self.words.len() <= limits::ARGUMENTS {
            self.words.push(word);
        }
        Ok(())
    }

    fn quoted(&mut self, cursor: &mut Cursor) -> Result<String, Diagnostic> {
        let (start, mut word) = (cursor.offset, String::new());
        cursor.advance();
        while !cursor.eat("\"") {
            if cursor.eat_continuation() {
                cursor.skip_blanks();
                word.push(' ');
            } else if cursor.peek().is_some() {
                self.character(cursor, &mut word)?;
            } else {
                return Err(cursor.unclosed(start));
            }
        }
        Ok(word)
    }

    fn bare(&mut self, cursor: &mut Cursor) -> Result<String, Diagnostic> {
        let mut word = String::new();
        while cursor.peek().is_some_and(|c| c != ';' && !c.is_whitespace()) && !cursor.eat_continuation() {
            self.character(cursor, &mut word)?;
        }
        Ok(word)
    }

    fn character(&mut self, cursor: &mut Cursor, word: &mut String) -> Result<(), Diagnostic> {
        if cursor.peek() == Some('[') {
            self.substitution.get_or_insert("`[...]`");
            return bracketed(cursor, '[', ']').map(drop);
        }
        let starts_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '{' | ':');
        match cursor.advance() {
            Some('\\') => word.push(cursor.escaped()),
            Some('$') if cursor.peek().is_some_and(starts_name) => {
                self.substitution.get_or_insert("a `$` variable");
            }
            other => word.extend(other),
        }
        Ok(())
    }
}

/// What lies between the bracket that comes next and its partner.
fn bracketed<'a>(cursor: &mut Cursor<'a>, open: char, close: char) -> Result<&'a str, Diagnostic> {
    let (start, rest, mut depth) = (cursor.offset, cursor.rest(), 0);
    loop {
        match cursor.advance().ok_or_else(|| cursor.unclosed(start))? {
            '\\' => _ = cursor.advance(),
            c if c == open => depth += 1,
            c if c == close && depth == 1 => return Ok(&rest[1..cursor.offset - start - 1]),
            c if c == close => depth -= 1,
            _ => {}
        }
    }
}

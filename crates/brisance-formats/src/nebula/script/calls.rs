//! The subsets of Lua and Python that exporters write: calls with literal arguments.

use std::collections::HashMap;

use super::builder::{Builder, NodeId};
use super::cursor::Cursor;
use crate::nebula::limits;
use crate::nebula::scene::Place;
use crate::{Diagnostic, Text};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Lua,
    Python,
}

/// `result = receiver.function(arguments)`, of which the first two are optional.
#[derive(Default)]
struct Call<'a> {
    result: Option<&'a str>,
    receiver: Option<&'a str>,
    function: &'a str,
    arguments: Vec<String>,
    /// The argument that is a variable, if one is.
    variable: Option<&'a str>,
}

pub fn read(text: &Text, language: Language, builder: &mut Builder) -> Result<(), Diagnostic> {
    let mut parser = Parser { cursor: Cursor::new(text), language };
    let mut variables = HashMap::new();
    while parser.cursor.peek().is_some() {
        if parser.eat_end() {
            continue;
        }
        let start = parser.cursor.offset;
        if language == Language::Python && parser.cursor.eat("del ") {
            parser.cursor.take_while(|c| !matches!(c, '\n' | ';'));
            continue;
        }
        let call = parser.call()?;
        let at = parser.cursor.since(start);
        if let Some(call) = call.filter(|_| parser.eat_end()) {
            perform(&call, at, &mut variables, builder)?;
        } else {
            parser.cursor.take_while(|c| c != '\n');
            builder.unsupported("anything but a call with literal arguments", &parser.cursor.since(start));
        }
    }
    Ok(())
}

fn perform<'a>(
    call: &Call<'a>,
    at: Place,
    variables: &mut HashMap<&'a str, NodeId>,
    builder: &mut Builder,
) -> Result<(), Diagnostic> {
    let mut result = None;
    let node_in = |name| variables.get(name).copied();
    match (call.receiver.map(node_in), call.function, &call.arguments[..], call.variable.map(node_in)) {
        (None, "new", [class, path], None) => result = Some(builder.create(class, path, &at)?),
        (None, "sel", [path], None) => {
            builder.current = builder.find(path, &at)?;
            result = Some(builder.current);
        }
        (None, "sel", [], Some(Some(node))) => (builder.current, result) = (node, Some(node)),
        (None, "call", [name, arguments @ ..], None) => builder.written(builder.current, name, arguments, at),
        (Some(Some(node)), name, arguments, None) => builder.written(node, name, arguments, at),
        (None, "new" | "sel", _, None) => builder.misused(call.function, &at),
        (None, other, _, None) => builder.unsupported(&format!("`{other}`"), &at),
        _ => builder.unsupported("a variable that holds no node", &at),
    }
    variables.extend(call.result.zip(result));
    Ok(())
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    language: Language,
}

impl<'a> Parser<'a> {
    /// Steps over blanks and comments, and then over the end of a statement if it comes next.
    fn eat_end(&mut self) -> bool {
        self.cursor.skip_blanks();
        if self.language == Language::Lua && self.cursor.eat("--[[") {
            self.long_string();
            return true;
        }
        if self.cursor.eat(if self.language == Language::Lua { "--" } else { "#" }) {
            self.cursor.take_while(|c| c != '\n');
        }
        self.cursor.eat_terminator()
    }

    fn eat(&mut self, expected: &str) -> bool {
        self.cursor.skip_blanks();
        self.cursor.eat(expected)
    }

    fn name(&mut self) -> &'a str {
        self.cursor.skip_blanks();
        self.cursor.take_while(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    /// `None` if the statement is anything else.
    fn call(&mut self) -> Result<Option<Call<'a>>, Diagnostic> {
        let mut call = Call { function: self.name(), ..Call::default() };
        if self.eat("=") {
            call.result = Some(std::mem::replace(&mut call.function, self.name()));
        }
        if self.eat(".") {
            call.receiver = Some(std::mem::replace(&mut call.function, self.name()));
        }
        if call.function.is_empty() || !self.eat("(") {
            return Ok(None);
        }
        let (open, mut separated) = (self.cursor.offset - 1, true);
        loop {
            while self.eat_end() {
                self.cursor.peek().ok_or_else(|| self.cursor.unclosed(open))?;
            }
            if self.cursor.eat(")") {
                return Ok(Some(call));
            } else if !separated && self.cursor.eat(",") {
                separated = true;
            } else if separated && call.arguments.len() <= limits::ARGUMENTS && self.argument(&mut call)? {
                separated = false;
            } else {
                return Ok(None);
            }
        }
    }

    /// Adds the next argument, and says whether there was one.
    fn argument(&mut self, call: &mut Call<'a>) -> Result<bool, Diagnostic> {
        let start = self.cursor.offset;
        let is_raw = self.cursor.rest().starts_with("r'") || self.cursor.rest().starts_with("r\"");
        self.cursor.offset += usize::from(is_raw);
        let literal = if let Some(quote @ ('\'' | '"')) = self.cursor.peek() {
            self.quoted(quote, is_raw)?
        } else if self.cursor.eat("[[") {
            self.long_string().ok_or_else(|| self.cursor.unclosed(start))?.into()
        } else {
            let word =
                self.cursor.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '+' | '-'));
            let is_name = word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
            match word {
                "" => return Ok(false),
                "true" | "false" | "True" | "False" => word.into(),
                _ if is_name => return Ok(call.variable.replace(word).is_none()),
                _ => word.into(),
            }
        };
        call.arguments.push(literal);
        Ok(true)
    }

    fn quoted(&mut self, quote: char, is_raw: bool) -> Result<String, Diagnostic> {
        let (start, mut string) = (self.cursor.offset, String::new());
        self.cursor.advance();
        loop {
            match self.cursor.advance() {
                None | Some('\n') => return Err(self.cursor.unclosed(start)),
                Some('\\') if !is_raw => string.push(self.cursor.escaped()),
                Some(c) if c == quote => return Ok(string),
                Some(c) => string.push(c),
            }
        }
    }

    /// Reads past the next `]]` or, failing that, to the end of the file.
    fn long_string(&mut self) -> Option<&'a str> {
        let rest = self.cursor.rest();
        let inside = rest.split_once("]]").map(|(inside, _)| inside);
        self.cursor.offset += inside.map_or(rest.len(), |inside| inside.len() + 2);
        inside
    }
}

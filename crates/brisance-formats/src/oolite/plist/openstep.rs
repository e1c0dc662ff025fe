//! OpenStep text: `{ key = value; list = (a, b); }`.
//!
//! The game gives a file up at its first error. Here an error costs only the entry of the root that holds it.

use super::scanner::Scanner;
use super::{Node, Pair, Parsed, Plist, Value, check_limits, limits, mended, syntax_error};
use crate::{Diagnostic, Location, Text};

pub fn read(text: &Text) -> Plist {
    let parse = |trusts_layout| {
        let scanner = Scanner { text, offset: 0 };
        let mut parser =
            Parser { scanner, plist: Plist::default(), values: 0, errors: 0, indent: None, trusts_layout };
        let ending = parser.root();
        parser.plist.faults.extend(ending.err().map(|error| *error));
        parser.plist
    };
    // An entry that lacks its `}` swallows those after it, and only the layout tells which one that is.
    let plist = parse(false);
    let ran_out = plist.faults.iter().any(|fault| fault.location.span().start == text.as_str().len());
    if ran_out { parse(true) } else { plist }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    plist: Plist,
    values: usize,
    errors: usize,
    /// The blanks before the name of the root's current entry, if that begins its line.
    indent: Option<&'a str>,
    /// Whether a `name = {` that is indented like the current entry must be the next one.
    trusts_layout: bool,
}

impl<'a> Parser<'a> {
    fn root(&mut self) -> Parsed<()> {
        match self.scanner.peek()? {
            None => {
                return Err(syntax_error(self.scanner.here(), "the file is empty")
                    .with_help("write `{}`")
                    .into());
            }
            Some('{') => self.scanner.offset += 1,
            Some(_) if starts_entry(self.scanner) => {
                self.mend(
                    self.scanner.here(),
                    "the entries are not inside braces",
                    "put `{` and `}` around them",
                );
                return self.entries(None);
            }
            Some(_) => return Err(self.scanner.unexpected("the `{` of a dictionary")),
        }
        self.entries(Some('}'))?;
        if self.scanner.peek()? == Some(';') {
            self.mend(self.scanner.here(), "a `;` follows the last brace", "remove it");
            self.scanner.offset += 1;
        }
        match self.scanner.peek()? {
            None => Ok(()),
            // One brace too many has closed the root early.
            Some(_) => {
                let error = self.scanner.unexpected("the end of the file");
                self.plist.faults.push(error.with_help("is there one `}` too many above?"));
                if starts_entry(self.scanner) { self.entries(Some('}')) } else { Ok(()) }
            }
        }
    }

    fn mend(&mut self, at: Location, message: &str, remedy: &str) {
        self.plist.faults.push(mended(at, message, remedy));
    }

    /// The root's entries, up to and with the `end`.
    fn entries(&mut self, end: Option<char>) -> Parsed<()> {
        loop {
            match self.scanner.peek()? {
                next if next == end => break,
                None => return Err(self.scanner.unexpected("`}`")),
                Some(_) => {}
            }
            let start = self.scanner;
            self.indent = indent_before(start);
            match self.pair(1).and_then(|pair| self.separator(&pair, end).map(|()| pair)) {
                Ok(pair) => self.plist.entries.push(pair),
                Err(error) => {
                    if !self.recover(start, *error) {
                        return Ok(());
                    }
                }
            }
        }
        self.scanner.offset += usize::from(end.is_some());
        Ok(())
    }

    /// Notes the entry at `start` as broken, and moves to the next. Without one, it moves to the end.
    fn recover(&mut self, mut start: Scanner, error: Diagnostic) -> bool {
        self.errors += 1;
        let (first, length) = (start.offset, start.text.as_str().len());
        let is_hopeless = self.values > limits::VALUES || self.errors >= limits::SYNTAX_ERRORS;
        let next = match self.indent {
            _ if is_hopeless => None,
            Some(_) => self.next_line_like_entry(first),
            None => after_matching_brace(start),
        };
        if self.errors == limits::SYNTAX_ERRORS {
            let message = format!("after the limit of {} syntax errors, the rest is not read", self.errors);
            self.plist.faults.push(Diagnostic::error("limit", error.location.clone(), message));
        }
        self.plist.faults.push(error);
        self.scanner.offset = next.unwrap_or(length);
        if let Ok(Some(key)) = start.string() {
            let key_at = start.since(first);
            let written = self.scanner.since(start.offset).as_str().trim_end().len();
            let at = start.text.at(start.offset..start.offset + written);
            if matches!(start.eat('='), Ok(true)) {
                self.plist.entries.push(Pair { key, key_at, node: Node { value: Value::Broken, at } });
            }
        }
        next.is_some()
    }

    /// The first `name = {` on a later line that is indented like the current entry.
    fn next_line_like_entry(&self, offset: usize) -> Option<usize> {
        let (text, indent) = (self.scanner.text, self.indent?);
        let line_starts = text.as_str()[offset..].match_indices('\n').map(|(end, _)| offset + end + 1);
        let indented = line_starts.filter(|&start| text.as_str()[start..].starts_with(indent));
        indented.map(|start| start + indent.len()).find(|&offset| starts_entry(Scanner { text, offset }))
    }

    fn pair(&mut self, depth: usize) -> Parsed<Pair> {
        let start = self.scanner.offset;
        let key = self.scanner.string()?.ok_or_else(|| self.scanner.unexpected("a key"))?;
        let key_at = self.scanner.since(start);
        self.values += 1;
        if !self.scanner.eat('=')? {
            return Err(self.scanner.unexpected("`=`"));
        }
        if self.scanner.peek()? != Some(';') {
            return Ok(Pair { key, key_at, node: self.node(depth)? });
        }
        let at = self.scanner.here();
        self.plist.faults.push(Diagnostic::warning(
            "missing-value",
            at.clone(),
            "this key has no value, which makes it an empty string",
        ));
        check_limits(self.values, depth, || at.clone())?;
        Ok(Pair { key, key_at, node: Node { value: Value::String(String::new()), at } })
    }

    /// The `;` after a pair, which may be left out before the `end` of its dictionary.
    fn separator(&mut self, pair: &Pair, end: Option<char>) -> Parsed<()> {
        if self.scanner.eat(';')? {
            return Ok(());
        }
        if self.scanner.peek()? != end {
            return Err(self.scanner.unexpected("`;`"));
        }
        let last = pair.node.at.span().end;
        let at = self.scanner.text.at(last - 1..last);
        self.plist.faults.push(Diagnostic::warning(
            "missing-semicolon",
            at,
            "a `;` is missing after this value",
        ));
        Ok(())
    }

    fn node(&mut self, depth: usize) -> Parsed<Node> {
        let (first, start) = (self.scanner.peek()?, self.scanner.offset);
        self.values += 1;
        check_limits(self.values, depth, || self.scanner.here())?;
        let value = match first {
            Some('{') => Value::Dictionary(self.dictionary(depth + 1)?),
            Some('(') => Value::Array(self.array(depth + 1)?),
            Some('<') => self.scanner.bracketed()?,
            _ => Value::String(self.scanner.string()?.ok_or_else(|| self.scanner.unexpected("a value"))?),
        };
        Ok(Node { value, at: self.scanner.since(start) })
    }

    fn dictionary(&mut self, depth: usize) -> Parsed<Vec<Pair>> {
        let (opening, mut pairs) = (self.scanner.here(), Vec::new());
        self.scanner.offset += 1;
        while !self.scanner.eat('}')? {
            let is_aligned = || self.indent.is_some() && indent_before(self.scanner) == self.indent;
            if self.scanner.rest().is_empty()
                || (self.trusts_layout && is_aligned() && starts_entry(self.scanner))
            {
                return Err(syntax_error(opening, "this `{` is never closed").into());
            }
            let pair = self.pair(depth)?;
            self.separator(&pair, Some('}'))?;
            pairs.push(pair);
        }
        Ok(pairs)
    }

    fn array(&mut self, depth: usize) -> Parsed<Vec<Node>> {
        let mut items = Vec::new();
        self.scanner.offset += 1;
        while !self.scanner.eat(')')? {
            items.push(self.node(depth)?);
            if !self.scanner.eat(',')? && self.scanner.peek()? != Some(')') {
                return Err(self.scanner.unexpected("`,` or `)`"));
            }
        }
        Ok(items)
    }
}

/// Whether `name = {` starts right here.
fn starts_entry(scanner: Scanner) -> bool {
    // Only a little is looked at, since this may be asked of every line of a damaged file.
    let rest = scanner.rest();
    if !rest.starts_with(|c: char| c == '"' || c == '_' || c.is_ascii_alphanumeric()) {
        return false;
    }
    let nearby = Text::new("", &rest[..rest.floor_char_boundary(400)]);
    let mut scanner = Scanner { text: &nearby, offset: 0 };
    matches!((scanner.string(), scanner.eat('='), scanner.eat('{')), (Ok(Some(_)), Ok(true), Ok(true)))
}

/// The blanks from the start of the line, if there is nothing else.
fn indent_before(scanner: Scanner<'_>) -> Option<&str> {
    let before = &scanner.text.as_str()[..scanner.offset];
    let earlier = before.trim_end_matches([' ', '\t']);
    (earlier.is_empty() || earlier.ends_with('\n')).then(|| &before[earlier.len()..])
}

/// Where the next entry starts, going by the braces alone.
fn after_matching_brace(mut scanner: Scanner) -> Option<usize> {
    let mut depth = 0;
    for (index, brace) in scanner.rest().match_indices(['{', '}']) {
        depth += if brace == "{" { 1 } else { -1 };
        if depth <= 0 {
            scanner.offset += index + 1;
            scanner.eat(';').and_then(|_| scanner.peek()).ok()?;
            return starts_entry(scanner).then_some(scanner.offset);
        }
    }
    None
}

//! Tokens to blocks. Unbalanced braces are mended, so that a fault costs no more than its own system.

use std::collections::HashMap;

use super::Script;
use super::lexer::{Kind, Lexer, Token};
use super::tree::{Attribute, Block, Import, SYSTEM, Word, is_part_class, spanning};
use crate::ogre::limits;
use crate::{Diagnostic, File, Location, Text};

pub fn parse(file: &File, text: &Text) -> Script {
    let balance =
        |token: Token| isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close);
    let mut parser = Parser {
        text,
        lexer: Lexer::new(text),
        next: None,
        unclosed: Lexer::new(text).map(balance).sum(),
        open: Vec::new(),
        last: text.at(0..0),
        script: Script::empty(file.clone()),
    };
    parser.advance();
    parser.statements();
    parser.script
}

struct Parser<'a> {
    text: &'a Text,
    lexer: Lexer<'a>,
    next: Option<Token>,
    /// How many more `{` than `}` the file has, less those that have been mended.
    unclosed: isize,
    /// The blocks being read, outermost first. Their extents are still only their headers.
    open: Vec<Block>,
    /// Where the last statement or brace ended.
    last: Location,
    script: Script,
}

impl Parser<'_> {
    fn advance(&mut self) -> Option<Token> {
        let current = std::mem::replace(&mut self.next, self.lexer.next());
        if let Some(fault) = self.lexer.fault.take() {
            self.script.fault(fault);
        }
        current
    }

    fn take(&mut self, kinds: &[Kind]) -> Option<Token> {
        self.next.as_ref().is_some_and(|token| kinds.contains(&token.kind)).then(|| self.advance())?
    }

    fn skip_line_ends(&mut self) {
        while self.take(&[Kind::LineEnd]).is_some() {}
    }

    fn warn(&mut self, code: &'static str, at: &Location, message: impl Into<String>, help: &str) {
        self.script.fault(Diagnostic::warning(code, at.clone(), message).with_help(help));
    }

    fn statements(&mut self) {
        let mut tokens = 0;
        while self.next.is_some() {
            let words = self.line(limits::WORDS - tokens);
            let brace =
                self.take(&[Kind::Open]).or_else(|| words.is_empty().then(|| self.take(&[Kind::Close]))?);
            let at =
                words.first().map(|word| word.at.clone()).or(brace.clone().map(|b| self.text.at(b.span)));
            let Some(at) = at else { continue };
            tokens += words.len().max(1);
            if tokens >= limits::WORDS {
                return self
                    .give_up(at, format!("the script has more words than the limit of {}", limits::WORDS));
            } else if self.open.len() > limits::NESTING {
                return self.give_up(at, format!("blocks nest deeper than the limit of {}", limits::NESTING));
            }
            let end = words.last().map_or(at.clone(), |word| word.at.clone());
            match brace.map(|brace| brace.kind) {
                Some(Kind::Open) => self.begin(words, at),
                Some(_) => self.end(at),
                None => self.statement(words, at),
            }
            self.last = end;
        }
        self.close_to(0);
    }

    fn give_up(&mut self, at: Location, message: String) {
        self.script.fault(Diagnostic::error("limit", at, message));
    }

    /// The words up to a brace or a line's end, and the line ends after them.
    fn line(&mut self, most: usize) -> Vec<Word> {
        let mut words = Vec::new();
        while words.len() < most
            && let Some(token) = self.take(&[Kind::Word, Kind::Quoted, Kind::Colon])
        {
            let at = self.text.at(token.span);
            let text = match at.as_str().strip_prefix('"') {
                Some(inner) => inner.strip_suffix('"').unwrap_or(inner).replace("\\\"", "\"").into(),
                None => at.as_str().into(),
            };
            words.push(Word { text, at });
        }
        self.skip_line_ends();
        words
    }

    fn begin(&mut self, mut words: Vec<Word>, at: Location) {
        let extent = words.last().map_or(at.clone(), |last| spanning(&at, &last.at));
        let is_abstract = words.len() > 1 && words[0].is("abstract");
        let colon = words.iter().position(|word| word.at.as_str() == ":").unwrap_or(words.len());
        let bases = words.split_off(colon).into_iter().skip(1).collect();
        let mut words = words.into_iter().skip(is_abstract.into());
        let class = words.next().unwrap_or(Word { text: "".into(), at });
        let block = Block {
            class,
            names: words.collect(),
            bases,
            is_abstract,
            variables: HashMap::new(),
            attributes: Vec::new(),
            children: Vec::new(),
            extent,
        };
        if let Some(depth) = self.proper_depth(&block).filter(|&depth| depth < self.open.len()) {
            self.close_to(depth);
        }
        self.open.push(block);
    }

    /// How many blocks can be open around this one, if that tells of a missing `}`.
    fn proper_depth(&self, block: &Block) -> Option<usize> {
        let outer = &self.open.first()?.class;
        if block.class.resembles(SYSTEM) || (block.class.is("material") && outer.is("material")) {
            Some(0)
        } else if self.unclosed <= 0 {
            None
        } else if block.is_part() {
            Some(1)
        } else {
            // Before 1.6, a name alone began a system.
            let old_system = block.names.is_empty() && self.open[0].names.is_empty() && !is_part_class(outer);
            (old_system || block.class.is("material")).then_some(0)
        }
    }

    fn close_to(&mut self, depth: usize) {
        while let Some(block) = self.open.get(depth..).and_then(<[_]>::last) {
            let (header, end) = (block.extent.clone(), self.last.clone());
            let help = format!("add `}}` after line {}", end.line());
            self.warn("unclosed-block", &header, "this block is never closed", &help);
            self.unclosed -= 1;
            self.end(end);
        }
    }

    fn end(&mut self, at: Location) {
        let Some(mut block) = self.open.pop() else {
            self.unclosed += 1;
            let help = "remove it: Ogre loses the rest of the file here";
            return self.warn("stray-brace", &at, "this `}` closes nothing", help);
        };
        block.extent = spanning(&block.extent, &at);
        match self.open.last_mut() {
            _ if block.class.text.is_empty() => {
                let message = "this block has no header, and is skipped";
                self.warn("stray-brace", &block.class.at, message, "is the line before it commented out?");
            }
            Some(parent) => parent.children.push(block),
            None => self.script.add(block),
        }
    }

    fn statement(&mut self, mut words: Vec<Word>, at: Location) {
        let first = &words[0];
        let is_header = first.resembles(SYSTEM) || is_part_class(first);
        if is_header && self.unclosed < 0 {
            self.unclosed += 1;
            let message = format!("this `{}` has no opening brace", first.text);
            self.warn("missing-brace", &at, message, "add `{` after this line");
            return self.begin(words, at);
        }
        match (&words[..], self.open.last_mut()) {
            ([set, name, value, ..], block) if set.is("set") && name.text.starts_with('$') => match block {
                Some(block) => _ = block.variables.insert(name.text.clone(), value.clone()),
                None => _ = self.script.variables.entry(name.text.clone()).or_insert_with(|| value.clone()),
            },
            ([import, target, from, file], None) if import.is("import") && from.is("from") => {
                self.script.imports.push(Import { target: target.clone(), file: file.clone() });
            }
            ([class, ..], _) if class.is(SYSTEM) => {
                let fault = Diagnostic::error("missing-block", at, "this system has no body");
                self.script.fault(fault.with_help("put its attributes between `{` and `}`"));
            }
            (_, Some(block)) => block.attributes.push(Attribute::new(words.remove(0), words)),
            (_, None) => {
                let help = "comments start with `//`";
                self.warn("stray-text", &at, "this line is outside any block, and is skipped", help);
            }
        }
    }
}

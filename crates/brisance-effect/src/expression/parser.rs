//! Tokens to a syntax tree, by precedence climbing.

use std::ops::Range;

use super::lexer::{Token, tokens};
use super::{MAX_DEPTH, Operator, Statement, Syntax, SyntaxError, Term};

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(source: &str) -> Parsed<Term> {
    let mut parser = Parser { source, tokens: tokens(source)?, next: 0, depth: 0, deepest: 0 };
    parser.block(Token::End)
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    /// How many terms enclose the one being read.
    depth: usize,
    /// The greatest depth reached within the term being read.
    deepest: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.peek() == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let message = match self.peek() {
            Token::End => format!("expected {what}, but the expression ends"),
            _ => format!("expected {what}, found `{}`", &self.source[self.span()]),
        };
        SyntaxError { message, span: self.span() }
    }

    fn require(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn word(&mut self) -> Parsed<String> {
        let Token::Word(word) = self.peek() else { return Err(self.expected("a name")) };
        self.next += 1;
        Ok(word.into())
    }

    fn term_from(&self, start: usize, syntax: Syntax) -> Term {
        Term { syntax, span: start..self.tokens[self.next - 1].1.end }
    }

    /// Counts a level that is added above everything read so far in this term, as in `a + b + c`.
    fn deepen(&mut self) -> Parsed<()> {
        self.deepest += 1;
        if self.deepest > MAX_DEPTH {
            let message = format!("the expression nests deeper than the limit of {MAX_DEPTH}");
            return Err(SyntaxError { message, span: self.span() });
        }
        Ok(())
    }

    /// Reads a term inside the current one.
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        self.deepen()?;
        self.depth += 1;
        let term = read(self)?;
        self.depth -= 1;
        self.deepest = self.deepest.max(outer);
        Ok(term)
    }

    /// Reads up to `end`, and leaves it.
    fn block(&mut self, end: Token) -> Parsed<Term> {
        let start = self.span().start;
        let mut statements = Vec::new();
        let result = loop {
            if self.peek() == end && !statements.is_empty() {
                break None;
            }
            if self.peek() == Token::Word("let") {
                self.next += 1;
                let name = self.word()?;
                self.require("=")?;
                statements.push(Statement::Let(name, self.expression()?));
            } else {
                let term = self.expression()?;
                let Some(symbol) = ["=", "+=", "-=", "*=", "/="].into_iter().find(|s| self.eat(s)) else {
                    break Some(term);
                };
                let operator = Operator::from_symbol(symbol.trim_end_matches('='));
                statements.push(Statement::Assign(term, operator, self.expression()?));
            }
            if self.peek() != end {
                self.require(";")?;
            }
        };
        if self.peek() != end {
            return Err(self.expected(if end == Token::End { "an operator" } else { "`)`" }));
        }
        Ok(match result {
            Some(term) if statements.is_empty() => term,
            _ => self.term_from(start, Syntax::Block(statements, result.map(Box::new))),
        })
    }

    fn expression(&mut self) -> Parsed<Term> {
        self.nested(|parser| {
            let start = parser.span().start;
            let condition = parser.binary(0)?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let chosen = parser.expression()?;
            parser.require(":")?;
            let otherwise = parser.expression()?;
            Ok(parser.term_from(start, Syntax::Choice(Box::new([condition, chosen, otherwise]))))
        })
    }

    fn binary(&mut self, tighter_than: u8) -> Parsed<Term> {
        let start = self.span().start;
        let mut left = self.unary()?;
        while let Token::Symbol(symbol) = self.peek()
            && let Some(operator) = Operator::from_symbol(symbol)
            && operator.binding() > tighter_than
        {
            self.deepen()?;
            self.next += 1;
            let right = self.nested(|parser| parser.binary(operator.binding()))?;
            left = self.term_from(start, Syntax::Binary(operator, Box::new([left, right])));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Term> {
        let start = self.span().start;
        if self.eat("-") {
            let operand = self.nested(Self::unary)?;
            let syntax = match operand.syntax {
                Syntax::Number(number) => Syntax::Number(-number),
                _ => Syntax::Negate(Box::new(operand)),
            };
            return Ok(self.term_from(start, syntax));
        }
        if self.eat("!") {
            let operand = self.nested(Self::unary)?;
            return Ok(self.term_from(start, Syntax::Not(Box::new(operand))));
        }
        let mut term = self.primary()?;
        while self.eat(".") {
            self.deepen()?;
            let member = self.word()?;
            term = self.term_from(start, Syntax::Member(Box::new(term), member));
        }
        Ok(term)
    }

    fn primary(&mut self) -> Parsed<Term> {
        let (token, start) = (self.peek(), self.span().start);
        self.next += 1;
        let syntax = match token {
            Token::Number(number) => Syntax::Number(number),
            Token::Color(color) => Syntax::Color(color),
            Token::Word(name) if name != "let" => match self.eat("(") {
                true => Syntax::Call(name.into(), self.list(")")?),
                false => Syntax::Name(name.into()),
            },
            Token::Symbol("[") => Syntax::Vector(self.list("]")?),
            Token::Symbol("(") => {
                let inner = self.block(Token::Symbol(")"))?;
                self.next += 1;
                inner.syntax
            }
            _ => {
                self.next -= 1;
                return Err(self.expected("a value"));
            }
        };
        Ok(self.term_from(start, syntax))
    }

    fn list(&mut self, close: &str) -> Parsed<Vec<Term>> {
        let mut terms = Vec::new();
        while !self.eat(close) {
            terms.push(self.expression()?);
            if !self.eat(",") && self.peek() != Token::Symbol(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(terms)
    }
}

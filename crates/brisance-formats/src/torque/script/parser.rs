//! Tokens to statements.

use super::lexer::{Kind, Token};
use super::syntax::{Expression, Loop, LoopKind, Span, Statement, Switch};
use crate::torque::limits;
use crate::{Diagnostic, Text};

pub type Parsed<T> = Result<T, Box<Diagnostic>>;

pub struct Parser<'a> {
    pub text: &'a Text,
    /// The last is [`Kind::End`].
    tokens: Vec<Token<'a>>,
    next: usize,
    pub depth: usize,
}

/// The top-level statements. After a fault, parsing goes on at the next top-level datablock.
pub fn parse<'a>(text: &'a Text, mut tokens: Vec<Token<'a>>) -> (Vec<Statement>, Vec<Diagnostic>) {
    if let Some(excess) = tokens.get(limits::TOKENS) {
        let message = format!("the script has more words and symbols than the limit of {}", limits::TOKENS);
        return (Vec::new(), vec![Diagnostic::error("limit", text.at(excess.span()), message)]);
    }
    tokens.push(Token { kind: Kind::End, text: "", start: text.as_str().trim_end().len() });
    let mut parser = Parser { text, tokens, next: 0, depth: 0 };
    let (mut statements, mut faults) = (Vec::new(), Vec::new());
    while parser.peek().kind != Kind::End && faults.len() <= crate::limits::DIAGNOSTICS {
        let first = parser.next;
        match parser.statement() {
            Ok(statement) => statements.push(statement),
            Err(fault) => {
                faults.push(*fault);
                parser.recover(first);
            }
        }
    }
    (statements, faults)
}

impl<'a> Parser<'a> {
    pub fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Span {
        start..self.tokens[self.next.saturating_sub(1)].span().end
    }

    #[inline]
    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.next += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.take(text) {
            return Ok(());
        }
        let mut fault = self.unexpected(&format!("`{text}`"));
        // What is missing belongs after the last token, which may be lines above the next.
        if text == ";"
            && !matches!(self.peek().kind, Kind::Stray | Kind::UnclosedText | Kind::UnclosedComment)
        {
            fault.location = self.text.at(self.tokens[self.next.saturating_sub(1)].span());
        }
        Err(fault)
    }

    pub fn expect_kind(&mut self, kind: Kind, description: &str) -> Parsed<Token<'a>> {
        let token = self.peek();
        if token.kind != kind {
            Err(self.unexpected(description))
        } else if token.text.len() > limits::NAME_BYTES {
            let message = format!("this name has more bytes than the limit of {}", limits::NAME_BYTES);
            Err(Box::new(Diagnostic::error("limit", self.text.at(token.span()), message)))
        } else {
            Ok(self.advance())
        }
    }

    pub fn unexpected(&self, expected: &str) -> Box<Diagnostic> {
        let token = self.peek();
        let shown = &token.text[..token.text.floor_char_boundary(40)];
        let message = match token.kind {
            Kind::UnclosedText => "this text has no closing quote on its line".into(),
            Kind::UnclosedComment => "this comment is never closed".into(),
            Kind::Stray => format!("`{}` has no meaning in TorqueScript", shown.escape_debug()),
            Kind::End => format!("expected {expected} before the end of the file"),
            _ => format!("expected {expected} before `{shown}`"),
        };
        let error =
            Diagnostic::error("syntax", self.text.at(token.start..token.start + shown.len()), message);
        Box::new(error.with_help("Torque would refuse the whole file; reading goes on at the next datablock"))
    }

    /// Counts one more level of nesting.
    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        let message = format!("this is nested deeper than the limit of {}", limits::NESTING);
        Err(Box::new(Diagnostic::error("limit", self.text.at(self.peek().span()), message)))
    }

    /// Moves to the next datablock that is outside all braces or, as they may be unbalanced, starts a line.
    fn recover(&mut self, first: usize) {
        let (failed, mut braces) = (self.next.max(first + 1), 0);
        (self.next, self.depth) = (first, 0);
        while self.peek().kind != Kind::End {
            let token = self.peek();
            let is_outside = braces <= 0 || self.text.as_str()[..token.start].ends_with('\n');
            let is_datablock = matches!(token.text, "datablock" | "singleton") && self.ahead(2).text == "(";
            if self.next >= failed && is_outside && is_datablock {
                return;
            }
            braces += i32::from(token.text == "{") - i32::from(token.text == "}");
            self.next += 1;
        }
    }

    fn statement(&mut self) -> Parsed<Statement> {
        self.descend()?;
        let keyword = self.advance();
        let statement = match keyword.text {
            ";" => Statement::Skipped,
            "function" => self.function()?,
            "package" => {
                self.expect_kind(Kind::Word, "a name")?;
                self.block().map(|_| Statement::Skipped)?
            }
            "if" => self.branches()?,
            "switch" | "switch$" => self.switch(keyword.text == "switch$")?,
            "for" | "while" | "do" | "foreach" | "foreach$" => self.repetition(keyword)?,
            "break" => self.expect(";").map(|()| Statement::Break)?,
            "continue" => self.expect(";").map(|()| Statement::Continue)?,
            "return" => self.optional(";").map(|_| Statement::Return)?,
            _ => {
                self.next -= usize::from(keyword.kind != Kind::End);
                let expression = self.expression()?;
                self.expect(";").map_err(|fault| suggest_keyword(fault, keyword))?;
                Statement::Evaluate(expression)
            }
        };
        self.depth -= 1;
        Ok(statement)
    }

    fn statements_until(&mut self, ends: &[&str]) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while !ends.contains(&self.peek().text) && self.peek().kind != Kind::End {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.expect("{")?;
        let statements = self.statements_until(&["}"])?;
        self.expect("}").map(|()| statements)
    }

    fn body(&mut self) -> Parsed<Vec<Statement>> {
        if self.peek().text == "{" { self.block() } else { Ok(vec![self.statement()?]) }
    }

    /// An expression that may be left out, and the symbol after it.
    fn optional(&mut self, end: &str) -> Parsed<Option<Expression>> {
        let expression = (self.peek().text != end).then(|| self.expression()).transpose()?;
        self.expect(end).map(|()| expression)
    }

    fn condition(&mut self) -> Parsed<Expression> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")").map(|()| condition)
    }

    fn function(&mut self) -> Parsed<Statement> {
        self.expect_kind(Kind::Word, "a name")?;
        if self.take("::") {
            self.expect_kind(Kind::Word, "a name")?;
        }
        self.expect("(")?;
        self.list(")")?;
        self.block().map(|_| Statement::Skipped)
    }

    fn branches(&mut self) -> Parsed<Statement> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.condition()?, self.body()?));
            if !self.take("else") {
                return Ok(Statement::If(branches, Vec::new()));
            }
            if !self.take("if") {
                return Ok(Statement::If(branches, self.body()?));
            }
        }
    }

    fn switch(&mut self, compares_text: bool) -> Parsed<Statement> {
        const ENDS: [&str; 3] = ["case", "default", "}"];
        let mut switch = Switch { subject: self.condition()?, compares_text, cases: vec![], default: vec![] };
        self.expect("{")?;
        while !self.take("}") {
            if self.take("default") {
                self.expect(":")?;
                switch.default = self.statements_until(&ENDS)?;
                continue;
            }
            self.expect("case")?;
            let mut labels = vec![self.expression()?];
            while self.take("or") {
                labels.push(self.expression()?);
            }
            self.expect(":")?;
            switch.cases.push((labels, self.statements_until(&ENDS)?));
        }
        Ok(Statement::Switch(Box::new(switch)))
    }

    fn repetition(&mut self, keyword: Token) -> Parsed<Statement> {
        let (kind, body) = match keyword.text {
            "do" => {
                let body = self.body()?;
                self.expect("while")?;
                (LoopKind::Do(self.condition()?), body)
            }
            "while" => {
                (LoopKind::For { start: None, test: Some(self.condition()?), step: None }, self.body()?)
            }
            "for" => {
                self.expect("(")?;
                let (start, test, step) = (self.optional(";")?, self.optional(";")?, self.optional(")")?);
                (LoopKind::For { start, test, step }, self.body()?)
            }
            _ => {
                self.expect("(")?;
                let variable = self.expect_kind(Kind::Variable, "a variable")?.text.into();
                self.expect("in")?;
                let items = self.expression()?;
                self.expect(")")?;
                let has_words = keyword.text == "foreach$";
                (if has_words { LoopKind::Words(variable, items) } else { LoopKind::Members }, self.body()?)
            }
        };
        Ok(Statement::Loop(Box::new(Loop { span: keyword.span(), kind, body })))
    }
}

/// A misspelt keyword reads as a bare word with no `;` after it.
fn suggest_keyword(fault: Box<Diagnostic>, first: Token) -> Box<Diagnostic> {
    match first.kind == Kind::Word && fault.location.span() == first.span() {
        true => {
            Box::new(fault.suggesting(first.text, ["datablock", "singleton", "function", "package", "new"]))
        }
        false => fault,
    }
}

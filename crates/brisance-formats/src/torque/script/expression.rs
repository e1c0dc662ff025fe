//! Tokens to expressions, of which the declaration of an object is one.

use super::lexer::{self, unquote};
use super::parser::{Parsed, Parser};
use super::syntax::{Declaration, Expression, Kind, Operator, Place, Slot, Span, Unary};
use super::value::Value;

impl Parser<'_> {
    fn finish(&self, start: usize, kind: Kind) -> Expression {
        Expression { span: self.since(start), kind }
    }

    pub fn expression(&mut self) -> Parsed<Expression> {
        self.descend()?;
        let start = self.peek().start;
        let mut expression = self.binary(1)?;
        if self.take("?") {
            let when_true = self.expression()?;
            self.expect(":")?;
            let kind = Kind::Choice(Box::new([expression, when_true, self.expression()?]));
            expression = self.finish(start, kind);
        }
        self.depth -= 1;
        Ok(expression)
    }

    /// Expressions with commas between, and the bracket that closes them.
    pub fn list(&mut self, end: &str) -> Parsed<Vec<Expression>> {
        // Most lists are a single index.
        let mut items = Vec::with_capacity(1);
        while self.peek().text != end && (items.is_empty() || self.take(",")) {
            items.push(self.expression()?);
        }
        self.expect(end).map(|()| items)
    }

    fn binary(&mut self, loosest: u8) -> Parsed<Expression> {
        let start = self.peek().start;
        let (first, mut rest) = (self.unary()?, Vec::new());
        while let Some((operator, level)) = Operator::from_token(self.peek().text)
            && level >= loosest
        {
            self.advance();
            self.descend()?;
            rest.push((operator, self.binary(level + 1)?));
            self.depth -= 1;
        }
        Ok(if rest.is_empty() { first } else { self.finish(start, Kind::Chain(Box::new(first), rest)) })
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let operator = match self.peek().text {
            "-" => Unary::Negate,
            "!" => Unary::Not,
            "~" => Unary::Complement,
            _ => return self.postfix(),
        };
        let start = self.advance().start;
        self.descend()?;
        let kind = Kind::Unary(operator, Box::new(self.unary()?));
        self.depth -= 1;
        Ok(self.finish(start, kind))
    }

    fn postfix(&mut self) -> Parsed<Expression> {
        let (start, depth) = (self.peek().start, self.depth);
        let mut expression = self.primary()?;
        while let symbol @ ("." | "->" | "-->") = self.peek().text {
            self.advance();
            self.descend()?;
            let kind = if symbol != "." {
                Kind::Call(symbol.into(), vec![expression, self.primary()?])
            } else if self.ahead(1).text == "(" {
                let name = self.expect_kind(lexer::Kind::Word, "a name")?.text.into();
                self.advance();
                Kind::Call(name, std::iter::once(expression).chain(self.list(")")?).collect())
            } else {
                let slot = self.slot(lexer::Kind::Word)?;
                self.access(Place { object: Some(expression), slot })?
            };
            expression = self.finish(start, kind);
        }
        self.depth = depth;
        Ok(expression)
    }

    fn slot(&mut self, kind: lexer::Kind) -> Parsed<Slot> {
        let name = self.expect_kind(kind, "a field's name")?;
        let indices = if self.take("[") { self.list("]")? } else { Vec::new() };
        Ok(Slot { name: self.text.at(name.span()), indices })
    }

    /// A place is read, unless an assignment follows.
    fn access(&mut self, place: Place) -> Parsed<Kind> {
        let token = self.peek();
        let operator = match token.text {
            "=" => None,
            "++" | "--" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "^=" | "|=" | "<<=" | ">>=" => {
                Operator::from_token(&token.text[..token.text.len() - 1]).map(|(operator, _)| operator)
            }
            _ => return Ok(Kind::Read(Box::new(place))),
        };
        self.advance();
        let operand = match token.text {
            "++" | "--" => self.finish(token.start, Kind::Constant(Value::Integer(1))),
            _ => self.expression()?,
        };
        Ok(Kind::Assign(Box::new((place, operator, operand))))
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let token = self.peek();
        let kind = match (token.kind, token.text) {
            (lexer::Kind::Number, _) => Kind::Constant(Value::from_literal(self.advance().text)),
            (lexer::Kind::Text, _) => Kind::Constant(Value::Text(unquote(self.advance().text).into())),
            (lexer::Kind::Variable, _) => {
                let slot = self.slot(lexer::Kind::Variable)?;
                self.access(Place { object: None, slot })?
            }
            (_, "(") => {
                self.advance();
                let inner = self.expression()?;
                self.expect(")").map(|()| inner.kind)?
            }
            (_, "true" | "false") => Kind::Constant((self.advance().text == "true").into()),
            _ if token.declares() => Kind::Declare(Box::new(self.declaration()?)),
            (lexer::Kind::Word, _) if matches!(self.ahead(1).text, "(" | "::") => self.call()?,
            (lexer::Kind::Word, _) => self.word()?.kind,
            _ => return Err(self.unexpected("a value")),
        };
        Ok(self.finish(token.start, kind))
    }

    fn word(&mut self) -> Parsed<Expression> {
        let word = self.expect_kind(lexer::Kind::Word, "a name")?;
        Ok(self.finish(word.start, Kind::Constant(Value::Text(word.text.into()))))
    }

    fn call(&mut self) -> Parsed<Kind> {
        let mut name = self.expect_kind(lexer::Kind::Word, "a name")?.text.to_owned();
        if self.take("::") {
            name = format!("{name}::{}", self.expect_kind(lexer::Kind::Word, "a name")?.text);
        }
        self.expect("(")?;
        Ok(Kind::Call(name.into(), self.list(")")?))
    }

    fn parent(&mut self) -> Parsed<Option<Span>> {
        self.take(":").then(|| Ok(self.expect_kind(lexer::Kind::Word, "a parent's name")?.span())).transpose()
    }

    fn declaration(&mut self) -> Parsed<Declaration> {
        let keyword = self.advance().text;
        self.descend()?;
        let class = if self.peek().text == "(" { self.primary()? } else { self.word()? };
        self.expect("(")?;
        let name = match self.peek().text {
            ")" | ":" | "," => None,
            // A name in square brackets is known only within the object's group.
            "[" => {
                self.advance();
                self.list("]").map(|_| None)?
            }
            _ => Some(self.expression()?),
        };
        let mut parent = self.parent()?;
        while self.take(",") {
            self.expression()?;
        }
        self.expect(")")?;
        // Tribes 2 writes the parent here. In `c ? new A() : b`, the colon is the choice's.
        if keyword == "datablock" || self.ahead(2).text == "{" {
            parent = self.parent()?.or(parent);
        }
        let merges = keyword != "new";
        let mut declaration = Declaration { merges, class, name, parent, fields: vec![], members: vec![] };
        if self.take("{") {
            const USUAL_FIELDS: usize = 32;
            declaration.fields.reserve(USUAL_FIELDS);
            self.contents(&mut declaration)?;
            declaration.fields.shrink_to_fit();
        }
        self.depth -= 1;
        Ok(declaration)
    }

    fn contents(&mut self, declaration: &mut Declaration) -> Parsed<()> {
        while !self.take("}") {
            let (first, second) = (self.peek(), self.ahead(1));
            let is_datablock = first.text == "datablock" && second.kind == lexer::Kind::Word;
            if first.kind != lexer::Kind::Word || is_datablock {
                return Err(self.unexpected("a field or `}`"));
            }
            if matches!(first.text, "new" | "singleton") {
                declaration.members.push(self.expression()?);
            } else {
                // A field may have the name of its type before it.
                if second.kind == lexer::Kind::Word && matches!(self.ahead(2).text, "=" | "[") {
                    self.advance();
                }
                let slot = self.slot(lexer::Kind::Word)?;
                self.expect("=")?;
                declaration.fields.push((slot, self.expression()?));
            }
            self.expect(";")?;
        }
        Ok(())
    }
}

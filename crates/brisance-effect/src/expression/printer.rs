//! A syntax tree to text that parses back to the same tree.

use std::fmt::{self, Display, Formatter};

use super::{Statement, Syntax, Term};

const CHOICE: u8 = 0;
const UNARY: u8 = 7;
const PRIMARY: u8 = 8;

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.syntax {
            Syntax::Block(statements, result) => write_block(f, statements, result.as_deref(), ";\n"),
            _ => Within(self, CHOICE).fmt(f),
        }
    }
}

/// A term in a place that binds this tightly, bracketed if it binds more loosely itself.
struct Within<'a>(&'a Term, u8);

impl Display for Within<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(term, place) = *self;
        let binding = match &term.syntax {
            Syntax::Choice(_) => CHOICE,
            Syntax::Binary(operator, _) => operator.binding(),
            Syntax::Negate(_) | Syntax::Not(_) | Syntax::Number(_) => UNARY,
            _ => PRIMARY,
        };
        if binding < place {
            return write!(f, "({term})");
        }
        match &term.syntax {
            Syntax::Number(number) if *number != 0.0 && !(1e-5..1e9).contains(&number.abs()) => {
                write!(f, "{number:e}")
            }
            Syntax::Number(number) => write!(f, "{number}"),
            Syntax::Color([r, g, b, 0xff]) => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            Syntax::Color(color) => write!(f, "#{:08x}", u32::from_be_bytes(*color)),
            Syntax::Name(name) => f.write_str(name),
            Syntax::Vector(terms) => write!(f, "[{}]", List(terms)),
            Syntax::Member(owner, member) => write!(f, "{}.{member}", Within(owner, PRIMARY)),
            Syntax::Call(name, arguments) => write!(f, "{name}({})", List(arguments)),
            Syntax::Negate(operand) => write!(f, "-{}", Within(operand, UNARY)),
            Syntax::Not(operand) => write!(f, "!{}", Within(operand, UNARY)),
            Syntax::Binary(operator, sides) => {
                let (left, right) = (Within(&sides[0], binding), Within(&sides[1], binding + 1));
                write!(f, "{left} {} {right}", operator.symbol())
            }
            Syntax::Choice(parts) => {
                let [condition, chosen, otherwise] = &**parts;
                write!(f, "{} ? {} : {}", Within(condition, 1), Within(chosen, 1), Within(otherwise, CHOICE))
            }
            Syntax::Block(statements, result) => {
                f.write_str("(")?;
                write_block(f, statements, result.as_deref(), "; ")?;
                f.write_str(")")
            }
        }
    }
}

struct List<'a>(&'a [Term]);

impl Display for List<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (index, term) in self.0.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { ", " }, Within(term, CHOICE))?;
        }
        Ok(())
    }
}

fn write_block(f: &mut Formatter, statements: &[Statement], result: Option<&Term>, gap: &str) -> fmt::Result {
    for (index, statement) in statements.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { gap })?;
        match statement {
            Statement::Let(name, value) => write!(f, "let {name} = {}", Within(value, CHOICE))?,
            Statement::Assign(target, operator, value) => {
                let symbol = operator.map_or("", |operator| operator.symbol());
                write!(f, "{} {symbol}= {}", Within(target, CHOICE), Within(value, CHOICE))?;
            }
        }
    }
    result.map_or(Ok(()), |result| write!(f, "{gap}{}", Within(result, CHOICE)))
}

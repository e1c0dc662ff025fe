//! Values, which are all text, and what operators and fields make of them.

use std::rc::Rc;

use super::syntax::{Operator, Unary};
use crate::lowering::number;

/// Text, or a number that has not been turned into text yet and so keeps all its digits.
#[derive(Clone)]
pub enum Value {
    Text(Rc<str>),
    Integer(i32),
    Real(f64),
}

impl Default for Value {
    fn default() -> Self {
        Self::Text("".into())
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Integer(truth.into())
    }
}

impl Value {
    /// What a number token stands for. Whole numbers keep all their digits as text.
    pub fn from_literal(token: &str) -> Self {
        match token.strip_prefix("0x").or(token.strip_prefix("0X")) {
            Some(digits) => Self::Integer(u32::from_str_radix(digits, 16).unwrap_or(u32::MAX).cast_signed()),
            None => token.parse().map_or_else(|_| Self::Real(real(token)), Self::Integer),
        }
    }

    pub fn text(&self) -> Rc<str> {
        match self {
            Self::Text(text) => text.clone(),
            Self::Integer(integer) => integer.to_string().into(),
            Self::Real(real) => print(*real).into(),
        }
    }

    /// The bytes that reading it goes through.
    pub fn weight(&self) -> usize {
        if let Self::Text(text) = self { text.len() } else { 0 }
    }

    pub fn number(&self) -> f64 {
        match self {
            Self::Text(text) if text.eq_ignore_ascii_case("true") => 1.0,
            Self::Text(text) => real(text),
            Self::Integer(integer) => (*integer).into(),
            Self::Real(real) => *real,
        }
    }

    pub fn is_true(&self) -> bool {
        self.number() != 0.0
    }

    fn bits(&self) -> i32 {
        self.number() as i64 as i32
    }

    pub fn unary(&self, operator: Unary) -> Self {
        match (operator, self) {
            (Unary::Negate, Self::Integer(integer)) => Self::Integer(integer.wrapping_neg()),
            (Unary::Negate, _) => Self::Real(-self.number()),
            (Unary::Not, _) => (!self.is_true()).into(),
            (Unary::Complement, _) => Self::Integer(!self.bits()),
        }
    }

    pub fn binary(&self, operator: Operator, right: &Self) -> Self {
        let (a, b) = (self.number(), right.number());
        let (left_bits, right_bits) = (Self::Real(a).bits(), Self::Real(b).bits());
        match operator {
            Operator::Or => (a != 0.0 || b != 0.0).into(),
            Operator::And => (a != 0.0 && b != 0.0).into(),
            Operator::BitOr => Self::Integer(left_bits | right_bits),
            Operator::BitXor => Self::Integer(left_bits ^ right_bits),
            Operator::BitAnd => Self::Integer(left_bits & right_bits),
            Operator::Equal => (a == b).into(),
            Operator::Unequal => (a != b).into(),
            Operator::Less => (a < b).into(),
            Operator::AtMost => (a <= b).into(),
            Operator::Greater => (a > b).into(),
            Operator::AtLeast => (a >= b).into(),
            Operator::Join(between) => Self::Text([&self.text(), between, &right.text()].concat().into()),
            Operator::SameText => self.text().eq_ignore_ascii_case(&right.text()).into(),
            Operator::OtherText => (!self.text().eq_ignore_ascii_case(&right.text())).into(),
            Operator::ShiftLeft => Self::Integer(left_bits.wrapping_shl(right_bits.cast_unsigned())),
            Operator::ShiftRight => Self::Integer(
                left_bits.cast_unsigned().wrapping_shr(right_bits.cast_unsigned()).cast_signed(),
            ),
            Operator::Add => Self::Real(a + b),
            Operator::Subtract => Self::Real(a - b),
            Operator::Multiply => Self::Real(a * b),
            Operator::Divide => Self::Real(a / b),
            Operator::Remainder => Self::Integer(left_bits.checked_rem(right_bits).unwrap_or(0)),
        }
    }
}

/// A number with six significant digits, as C's `%g` writes it.
pub fn print(number: f64) -> String {
    // Most numbers are short as they are, and rounding to a count of digits is slow.
    let shortest = (number == 0.0 || (1e-4..1e6).contains(&number.abs())).then(|| (number + 0.0).to_string());
    if let Some(shortest) = shortest.filter(|shortest| shortest.len() <= "1.23456".len()) {
        return shortest;
    }
    let scientific = format!("{:.5e}", number + 0.0);
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific.to_lowercase() };
    match exponent.parse().unwrap_or(0) {
        -4..6 => real(&scientific).to_string(),
        exponent => format!("{}e{exponent:+03}", real(digits)),
    }
}

/// The whole number that a text starts with, or 0.
pub fn integer(text: &str) -> f64 {
    number::leading_integer(text.trim_start())
        .map_or(0.0, |(whole, _)| whole.clamp(i32::MIN.into(), i32::MAX.into()))
}

/// The real number that a text starts with, if it does.
pub fn leading_real(text: &str) -> Option<f64> {
    number::leading_real(text.trim_start()).map(|(real, _)| real)
}

/// The real number that a text starts with, or 0.
pub fn real(text: &str) -> f64 {
    leading_real(text).unwrap_or(0.0)
}

/// The numbers of a vector. Like `sscanf`, it stops at the first thing that is not part of one.
pub fn reals(text: &str) -> impl Iterator<Item = f64> {
    let mut is_clean = true;
    text.split_whitespace().map_while(move |word| {
        let number = leading_real(word).filter(|_| is_clean);
        is_clean = word.parse::<f64>().is_ok();
        number
    })
}

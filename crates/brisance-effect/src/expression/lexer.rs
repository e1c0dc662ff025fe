//! Text to tokens.

use std::ops::Range;

use super::SyntaxError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f32),
    Color([u8; 4]),
    Word(&'a str),
    Symbol(&'a str),
    End,
}

const PAIRS: [&str; 10] = ["||", "&&", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/="];
const SINGLES: &str = "<>+-*/%!?:;,.=()[]";

/// The tokens of `source`, ending with [`Token::End`].
pub fn tokens(source: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n').trim_start();
            continue;
        }
        let start = source.len() - rest.len();
        let (text, token) = next_token(rest, first);
        let span = start..start + text.len();
        tokens.push((token.map_err(|message| SyntaxError { message, span: span.clone() })?, span));
        rest = rest[text.len()..].trim_start();
    }
    let end = source.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

fn next_token(rest: &str, first: char) -> (&str, Result<Token<'_>, String>) {
    let word_from = |start: usize| {
        let tail = rest[start..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        &rest[..rest.len() - tail.len()]
    };
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        let digits = &rest[..number_length(rest)];
        let unit = word_from(rest.len() - rest[digits.len()..].trim_start_matches(' ').len());
        if let Some(advice) = unit_advice(digits, unit[digits.len()..].trim_start()) {
            return (unit, Err(advice));
        }
        let text = word_from(digits.len());
        let number = text.parse().ok().filter(|number: &f32| number.is_finite());
        (text, number.map(Token::Number).ok_or_else(|| format!("`{text}` is not a number in range")))
    } else if first.is_ascii_alphabetic() || first == '_' {
        let text = word_from(0);
        (text, Ok(Token::Word(text)))
    } else if first == '#' {
        let text = word_from(1);
        let color = color(&text[1..]).map(Token::Color);
        (text, color.ok_or_else(|| format!("`{text}` is not a colour: write `#rrggbb` or `#rrggbbaa`")))
    } else if let Some(pair) = PAIRS.into_iter().find(|pair| rest.starts_with(pair)) {
        (pair, Ok(Token::Symbol(pair)))
    } else {
        let text = &rest[..first.len_utf8()];
        let symbol = SINGLES.contains(first).then_some(Token::Symbol(text));
        (text, symbol.ok_or_else(|| format!("`{}` has no meaning in an expression", first.escape_debug())))
    }
}

/// What to write in place of a number with a unit.
fn unit_advice(digits: &str, unit: &str) -> Option<String> {
    let (factor, rule) = match unit {
        "s" | "sec" | "seconds" => (1.0, "times are in seconds"),
        "ms" => (0.001, "times are in seconds"),
        "deg" | "degrees" => (1.0, "angles are in degrees"),
        "rad" | "radians" => (1f64.to_degrees(), "angles are in degrees"),
        "m" => (1.0, "lengths are in the world's units, usually metres"),
        "cm" => (0.01, "lengths are in the world's units, usually metres"),
        "mm" => (0.001, "lengths are in the world's units, usually metres"),
        "km" => (1000.0, "lengths are in the world's units, usually metres"),
        "Hz" | "hz" | "fps" => (1.0, "rates are per second"),
        _ => return None,
    };
    Some(format!(
        "numbers have no unit, and {rule}: write `{}`",
        (digits.parse::<f64>().ok()? * factor) as f32
    ))
}

fn number_length(text: &str) -> usize {
    let tail = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let tail = tail.strip_prefix(['e', 'E']).and_then(|tail| tail.strip_prefix(['+', '-'])).unwrap_or(tail);
    text.len() - tail.len()
}

fn color(digits: &str) -> Option<[u8; 4]> {
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((value << 8 | 0xff).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}

//! The game's rules for reading a value of any type as the one that a key wants.

use super::plist::{Node, Value};
use crate::lowering::number::{leading_integer, leading_real};

/// What the game makes of a value.
#[derive(Debug, PartialEq)]
pub enum Reading {
    /// The number that was written.
    Exact(f64),
    /// A number that is not, or not all of, what was written.
    Loose(f64),
    /// The key's default.
    Default,
}

pub fn float(node: &Node) -> Reading {
    match &node.value {
        Value::Number(number) if !number.is_nan() => Reading::Exact(*number),
        Value::String(text) => match decimal_prefix(text) {
            // This is how the game tells a zero from a word, and it takes `.0` and `-0` for words.
            (0.0, _) if !text.trim_start().starts_with('0') => Reading::Default,
            (number, true) => Reading::Exact(number),
            (number, false) => Reading::Loose(number),
        },
        _ => Reading::Default,
    }
}

/// A whole number that is not negative.
pub fn count(node: &Node) -> Reading {
    let (whole, is_exact) = match &node.value {
        Value::Number(number) => (number.trunc(), number.fract() == 0.0),
        Value::String(text) => {
            let whole = integer_prefix(text).0;
            (whole, decimal_prefix(text) == (whole, true))
        }
        _ => return Reading::Default,
    };
    if is_exact && whole >= 0.0 { Reading::Exact(whole) } else { Reading::Loose(whole.max(0.0)) }
}

pub fn string(node: &Node) -> Option<String> {
    match &node.value {
        // Every ship that inherits a name goes through it again, and no path is longer.
        Value::String(text) => Some(text[..text.floor_char_boundary(crate::limits::PATH_BYTES)].into()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn is_true(node: &Node) -> bool {
    match &node.value {
        Value::String(text) => {
            ["yes", "true", "on"].iter().any(|word| text.eq_ignore_ascii_case(word))
                || decimal_prefix(text).0 != 0.0
        }
        Value::Number(number) => *number != 0.0,
        _ => false,
    }
}

/// The integer that text starts with, or 0, and whether that is all of it.
pub fn integer_prefix(text: &str) -> (f64, bool) {
    or_zero(leading_integer(text.trim()))
}

/// The decimal number that text starts with, or 0, and whether that is all of it.
pub fn decimal_prefix(text: &str) -> (f64, bool) {
    or_zero(leading_real(text.trim()))
}

fn or_zero(read: Option<(f64, &str)>) -> (f64, bool) {
    read.map_or((0.0, false), |(number, rest)| (number, rest.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::Reading::{Default, Exact, Loose};
    use super::*;
    use crate::Location;

    fn node(value: Value) -> Node {
        Node { value, at: Location::of_file("") }
    }

    fn text(text: &str) -> Node {
        node(Value::String(text.into()))
    }

    #[test]
    fn floats() {
        for (written, number) in [(" 2.5", 2.5), ("1e1", 10.0), ("-.5", -0.5), ("0", 0.0), ("+3.", 3.0)] {
            assert_eq!(float(&text(written)), Exact(number), "{written}");
        }
        for (written, number) in [("2.5x", 2.5), ("1,5", 1.0), ("2e", 2.0), ("2e+", 2.0), ("0x10", 0.0)] {
            assert_eq!(float(&text(written)), Loose(number), "{written}");
        }
        for written in ["abc", "", ".0", "-0", ".", "e5", "inf", "nan", "é"] {
            assert_eq!(float(&text(written)), Default, "{written}");
        }
        assert_eq!(float(&node(Value::Number(f64::NAN))), Default);
        assert_eq!(float(&node(Value::Data)), Default);
    }

    #[test]
    fn counts() {
        assert_eq!([" 7", "7.0"].map(|written| count(&text(written))), [Exact(7.0), Exact(7.0)]);
        for (written, number) in [("7.9", 7.0), ("1e1", 1.0), ("abc", 0.0), ("", 0.0), ("-4", 0.0)] {
            assert_eq!(count(&text(written)), Loose(number), "{written}");
        }
        assert_eq!([7.9, -4.0].map(|number| count(&node(Value::Number(number)))), [Loose(7.0), Loose(0.0)]);
        assert_eq!(count(&node(Value::Array(Vec::new()))), Default);
    }

    #[test]
    fn truths_and_strings() {
        assert!(["yes", "TRUE", "On", "1", "-0.5"].iter().all(|word| is_true(&text(word))));
        assert!(!["no", "0", "", "y"].iter().any(|word| is_true(&text(word))));
        assert_eq!(string(&node(Value::Number(7.0))).as_deref(), Some("7"));
    }
}

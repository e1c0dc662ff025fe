//! Numbers as Ogre reads and writes them.

/// The real number that some text starts with, and the rest of the text.
pub fn real_prefix(text: &str) -> Option<(f32, &str)> {
    crate::lowering::number::leading_real(text)
}

/// The whole number that some text starts with, and the rest. `0x` means hexadecimal, and `0` octal.
pub fn whole_prefix(text: &str) -> Option<(u32, &str)> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let (radix, text) = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(hexadecimal) => (16, hexadecimal),
        None => (if text.starts_with('0') { 8 } else { 10 }, text),
    };
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_digit(radix)).unwrap_or(text.len()));
    (!digits.is_empty()).then(|| (u32::from_str_radix(digits, radix).unwrap_or(u32::MAX), rest))
}

/// Rounds to six significant digits, as Ogre does when it copies a template through text.
pub fn six_digits(value: f32) -> f32 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_prefix_counts() {
        assert_eq!(real_prefix("100f"), Some((100.0, "f")));
        assert_eq!(real_prefix("-.5e1,"), Some((-5.0, ",")));
        assert_eq!(real_prefix("2.e"), Some((2.0, "e")));
        assert_eq!(real_prefix("0-100"), Some((0.0, "-100")));
        assert_eq!([".", "-", "e5", "nan", "inf", "é"].map(real_prefix), [None; 6]);
        assert_eq!(whole_prefix("020"), Some((16, "")));
        assert_eq!(whole_prefix("0x1F"), Some((31, "")));
        assert_eq!(whole_prefix("25.9"), Some((25, ".9")));
        assert_eq!(whole_prefix("99999999999"), Some((u32::MAX, "")));
        assert_eq!(whole_prefix("-3"), None);
    }
}

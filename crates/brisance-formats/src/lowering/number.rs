//! Numbers as C reads them: the longest prefix counts.

fn digits_end(text: &str, start: usize) -> usize {
    start + text[start..].bytes().take_while(u8::is_ascii_digit).count()
}

fn sign_end(text: &str, start: usize) -> usize {
    start + usize::from(text[start..].starts_with(['+', '-']))
}

/// The decimal whole number that some text starts with, and the rest of the text.
pub fn leading_integer(text: &str) -> Option<(f64, &str)> {
    let (digits, rest) = text.split_at(digits_end(text, sign_end(text, 0)));
    Some((digits.parse().ok()?, rest))
}

/// The real number that some text starts with, and the rest of the text.
pub fn leading_real<T: std::str::FromStr>(text: &str) -> Option<(T, &str)> {
    let mut end = digits_end(text, sign_end(text, 0));
    if text[end..].starts_with('.') {
        end = digits_end(text, end + 1);
    }
    if text[end..].starts_with(['e', 'E']) {
        let exponent = sign_end(text, end + 1);
        end = Some(digits_end(text, exponent)).filter(|&after| after > exponent).unwrap_or(end);
    }
    Some((text[..end].parse().ok()?, &text[end..]))
}

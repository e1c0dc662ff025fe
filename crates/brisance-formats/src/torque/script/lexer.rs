//! Text to tokens.

use std::ops::Range;

use memchr::{memchr, memmem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier or a keyword.
    Word,
    Variable,
    Number,
    /// With its quotes.
    Text,
    Symbol,
    UnclosedText,
    UnclosedComment,
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether this is a keyword that starts the declaration of an object.
    pub fn declares(&self) -> bool {
        matches!(self.text, "datablock" | "new" | "singleton")
    }
}

/// The tokens of a text, without comments and without an [`Kind::End`].
pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        start += blank_length(&source[start..]);
        let (kind, length) = next_token(&source[start..])?;
        let token = Token { kind, text: &source[start..start + length], start };
        start += length;
        Some(token)
    })
}

fn blank_length(text: &str) -> usize {
    let (bytes, mut end) = (text.as_bytes(), 0);
    loop {
        end += match &bytes[end..] {
            // Old editors end a file with Ctrl-Z or pad it with zeros.
            [b' ' | b'\t'..=b'\r' | b'\0' | b'\x1a', ..] => 1,
            [b'/', b'/', rest @ ..] => 2 + memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', rest @ ..] => match memmem::find(rest, b"*/") {
                Some(length) => length + 4,
                None => return end,
            },
            // Joined files have byte-order marks in the middle.
            [0x80..=0xff, ..] => match text[end..].chars().next() {
                Some(c) if c.is_whitespace() || c == '\u{feff}' => c.len_utf8(),
                _ => return end,
            },
            _ => return end,
        };
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Where the run of accepted bytes that starts at `from` ends.
fn run(bytes: &[u8], from: usize, accept: impl Fn(u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| accept(byte)).count()
}

fn next_token(text: &str) -> Option<(Kind, usize)> {
    let bytes = text.as_bytes();
    Some(match bytes {
        [] => return None,
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(bytes)),
        [first, ..] if is_word(*first) => {
            let end = run(bytes, 0, is_word);
            let takes_dollar = matches!(&text[..end], "switch" | "foreach") && bytes.get(end) == Some(&b'$');
            (Kind::Word, end + usize::from(takes_dollar))
        }
        [b'$' | b'%', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let end = run(bytes, 1, |byte| is_word(byte) || byte == b':');
            (Kind::Variable, text[..end].trim_end_matches(':').len())
        }
        [b'"' | b'\'', ..] => quoted(bytes),
        [b'/', b'*', ..] => (Kind::UnclosedComment, bytes.len()),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'!', b'$', b'=', ..] | [b'-', b'-', b'>', ..] => {
            (Kind::Symbol, 3)
        }
        [
            b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'^' | b'|' | b'=' | b'!' | b'<' | b'>' | b'$',
            b'=',
            ..,
        ]
        | [b'-', b'>', ..] => (Kind::Symbol, 2),
        [first @ (b'+' | b'-' | b'&' | b'|' | b'<' | b'>' | b':'), second, ..] if first == second => {
            (Kind::Symbol, 2)
        }
        [b'#' | b'$' | b'\\' | b'`', ..] => (Kind::Stray, 1),
        [first, ..] if first.is_ascii_punctuation() => (Kind::Symbol, 1),
        _ => (Kind::Stray, text.ceil_char_boundary(1)),
    })
}

fn number_length(bytes: &[u8]) -> usize {
    let digits = |from| run(bytes, from, |byte| byte.is_ascii_digit());
    if let [b'0', b'x' | b'X', digit, ..] = bytes
        && digit.is_ascii_hexdigit()
    {
        return run(bytes, 2, |byte| byte.is_ascii_hexdigit());
    }
    let mut end = digits(0);
    if let [b'.', b'0'..=b'9', ..] = bytes[end..] {
        end = digits(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}

fn quoted(bytes: &[u8]) -> (Kind, usize) {
    let mut is_escaped = false;
    for (index, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return (Kind::UnclosedText, index),
            _ if byte == bytes[0] && !is_escaped => return (Kind::Text, index + 1),
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    (Kind::UnclosedText, bytes.len())
}

/// What a [`Kind::Text`] token stands for. Colour codes are left out.
pub fn unquote(token: &str) -> String {
    let (mut rest, mut text) = (&token[1..token.len() - 1], String::new());
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let hexadecimal = after.get(1..3).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let (meaning, length) = match (after.as_bytes(), hexadecimal) {
            ([b'n', ..], _) => (Some('\n'), 1),
            ([b'r', ..], _) => (Some('\r'), 1),
            ([b't', ..], _) => (Some('\t'), 1),
            ([b'x', ..], Some(byte)) => (Some(byte.into()), 3),
            ([b'c', b'0'..=b'9' | b'r' | b'p' | b'o', ..], _) => (None, 2),
            _ => (after.chars().next(), after.ceil_char_boundary(1)),
        };
        text.extend(meaning);
        rest = &after[length..];
    }
    text + rest
}

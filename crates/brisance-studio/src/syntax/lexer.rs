//! Text to tokens.

use super::{Kind, Language, Token, parse_hex};

/// The tokens of a text, in order.
pub fn tokens(text: &str, language: Language) -> Vec<Token> {
    let mut lexer = Lexer { text, language, tokens: Vec::new(), at: 0, depth: 0, starts_line: true };
    while let Some(next) = text[lexer.at..].chars().next() {
        if next.is_whitespace() {
            lexer.starts_line |= next == '\n';
            lexer.at += next.len_utf8();
        } else {
            lexer.token(next);
            lexer.starts_line = false;
        }
    }
    lexer.tokens
}

struct Lexer<'a> {
    text: &'a str,
    language: Language,
    tokens: Vec<Token>,
    at: usize,
    /// The square brackets that are open.
    depth: usize,
    starts_line: bool,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, kind: Kind, length: usize) {
        let range = self.at..self.at + length;
        self.at = range.end;
        match self.tokens.last_mut() {
            Some(last) if kind == Kind::Text && last.kind == kind && last.range.end == range.start => {
                last.range.end = range.end;
            }
            _ => self.tokens.push(Token { kind, range }),
        }
    }

    /// The length up to and with `end`, or of all that is left.
    fn through(&self, end: &str) -> usize {
        self.rest().find(end).map_or(self.rest().len(), |at| at + end.len())
    }

    fn line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn token(&mut self, next: char) {
        use Language::*;
        if let Some(length) = self.comment() {
            self.take(Kind::Comment, length);
        } else if self.language == Xml && next == '<' {
            self.take(Kind::Heading, self.through(">"));
        } else if self.language == Native && next == '[' && self.starts_line && self.depth == 0 {
            self.take(Kind::Heading, self.line().split('#').next().unwrap_or_default().trim_end().len());
        } else if next == '"' || (next == '\'' && matches!(self.language, Native | Torque | Plist)) {
            self.string();
        } else if let Some((kind, length)) = self.literal(matches!(self.language, Native | Expression)) {
            self.take(kind, length);
        } else if is_in_word(next) || (next == '.' && self.language == Nebula) {
            self.word();
        } else {
            self.depth = (self.depth + usize::from(next == '[')).saturating_sub(usize::from(next == ']'));
            self.at += next.len_utf8();
        }
    }

    fn comment(&self) -> Option<usize> {
        let (line, block) = match self.language {
            Language::Native | Language::Nebula => (Some("#"), None),
            Language::Expression => (Some("//"), None),
            Language::Xml => (None, Some(("<!--", "-->"))),
            _ => (Some("//"), Some(("/*", "*/"))),
        };
        let line = line.filter(|mark| self.rest().starts_with(mark)).map(|_| self.line().len());
        line.or(block.filter(|(open, _)| self.rest().starts_with(open)).map(|(_, close)| self.through(close)))
    }

    /// A number or a colour. In a formula, `a -1` is a subtraction; in a list it is two items.
    fn literal(&self, is_formula: bool) -> Option<(Kind, usize)> {
        let (before, rest) = (&self.text[..self.at], self.rest());
        if let Some(digits) = rest.strip_prefix('#').filter(|_| is_formula) {
            let length = 1 + digits.find(|c| !is_in_word(c)).unwrap_or(digits.len());
            return parse_hex(&rest[..length]).map(|_| (Kind::Hex, length));
        }
        let digits = |from: usize| from + rest[from..].bytes().take_while(u8::is_ascii_digit).count();
        let sign = usize::from(rest.starts_with('-'));
        let mut end = digits(sign);
        if rest[end..].starts_with('.') {
            end = digits(end + 1);
        }
        if rest[end..].starts_with(['e', 'E']) {
            let from = end + 1 + usize::from(rest[end + 1..].starts_with(['-', '+']));
            end = Some(digits(from)).filter(|&to| to > from).unwrap_or(end);
        }
        rest[..end].parse::<f64>().ok()?;
        let is_operand = |c: char| is_in_word(c) || matches!(c, ')' | ']');
        let is_subtraction =
            sign == 1 && if is_formula { before.trim_end() } else { before }.ends_with(is_operand);
        let is_index = self.language == Language::Torque && before.ends_with('[');
        let after = rest[end..].strip_prefix('f').filter(|_| !is_formula).unwrap_or(&rest[end..]);
        let is_glued = |c: char| is_in_word(c) || c == '.';
        (!(is_subtraction || is_index || before.ends_with(is_glued) || after.starts_with(is_glued)))
            .then_some((Kind::Number, end))
    }

    /// Whether what ends `length` bytes on is assigned to.
    fn is_assigned(&self, length: usize) -> bool {
        let mut after = self.rest()[length..].trim_start_matches([' ', '\t']);
        if self.language == Language::Torque && after.starts_with('[') {
            after = after[1..].trim_start_matches(is_in_word).trim_start_matches([']', ' ', '\t']);
        }
        after.starts_with('=') && !after.starts_with("==")
    }

    fn word(&mut self) {
        let joiners: &[char] = match self.language {
            Language::Native | Language::Plist | Language::Xml => &['.', '-'],
            Language::Ogre | Language::Nebula => &['.', '/'],
            Language::Torque | Language::Expression => &[],
        };
        let length =
            self.rest().find(|c| !is_in_word(c) && !joiners.contains(&c)).unwrap_or(self.rest().len());
        let headings: &[&str] = match self.language {
            Language::Ogre => &[
                "particle_system",
                "emitter",
                "affector",
                "material",
                "technique",
                "pass",
                "texture_unit",
                "abstract",
                "import",
            ],
            Language::Torque => &["datablock", "singleton", "new", "function", "if", "else", "for", "return"],
            Language::Nebula => &["new", "sel"],
            Language::Expression => &["let"],
            _ => &[],
        };
        let is_key = match self.language {
            Language::Ogre | Language::Nebula => self.starts_line,
            Language::Xml => self.text[..self.at].ends_with("<key>"),
            _ => self.is_assigned(length),
        };
        let kind = match is_key {
            _ if headings.contains(&&self.rest()[..length]) => Kind::Heading,
            true => Kind::Key,
            false => Kind::Word,
        };
        self.take(kind, length);
    }

    fn string(&mut self) {
        let is_native = self.language == Language::Native;
        let is_long = is_native && ["\"\"\"", "'''"].iter().any(|quote| self.rest().starts_with(quote));
        let (quote, body) = self.rest().split_at(if is_long { 3 } else { 1 });
        let mut characters = body.char_indices();
        let length = loop {
            match characters.next() {
                Some((_, '\\')) if quote.starts_with('"') => _ = characters.next(),
                Some((at, '\n')) if !is_long => break quote.len() + at,
                Some((at, _)) if body[at..].starts_with(quote) => break 2 * quote.len() + at,
                Some(_) => {}
                None => break self.rest().len(),
            }
        };
        if self.is_assigned(length) {
            return self.take(Kind::Key, length);
        }
        let end = self.at + length;
        while let Some(next) = self.text[self.at..end].chars().next() {
            let (kind, length) = self.literal(is_native).unwrap_or((Kind::Text, next.len_utf8()));
            self.take(kind, length);
        }
    }
}

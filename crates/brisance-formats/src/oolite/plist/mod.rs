//! Property lists in their three forms, as trees that know where each part was written.

mod events;
mod openstep;
mod scanner;

use super::limits;
use crate::{Context, Diagnostic, File, Location, Text};

/// How a binary property list begins.
pub const BINARY_MAGIC: &[u8] = b"bplist00";

/// A file whose root is a dictionary.
#[derive(Debug, Default)]
pub struct Plist {
    /// The root's entries, as far as they could be read.
    pub entries: Vec<Pair>,
    pub faults: Vec<Diagnostic>,
    /// About how many words a binary list stands for.
    expanded: usize,
}

#[derive(Debug)]
pub struct Pair {
    pub key: String,
    pub key_at: Location,
    pub node: Node,
}

#[derive(Debug)]
pub struct Node {
    pub value: Value,
    pub at: Location,
}

#[derive(Debug)]
pub enum Value {
    /// In the order written, repeated keys included.
    Dictionary(Vec<Pair>),
    Array(Vec<Node>),
    String(String),
    /// Booleans too. In OpenStep text, ordinary numbers are strings.
    Number(f64),
    /// Bytes or a date, which no key has a use for.
    Data,
    /// An entry of the root with a syntax error in it.
    Broken,
}

impl Plist {
    /// Reads a file of any form.
    pub fn open(file: &File, context: &mut Context) -> Self {
        // The text is read first even of a binary file, so that it counts towards the limits.
        let plist = context.try_text(file).and_then(|text| match text.as_str().as_bytes() {
            start if start.starts_with(BINARY_MAGIC) => {
                Self::from_binary(file).inspect(|plist| context.count_words(plist.expanded))
            }
            _ => {
                let mut plist = Self::from_text(&text);
                if !is_xml(&text) && file.head(3)? == "\u{feff}".as_bytes() {
                    let message = "the file starts with a byte-order mark";
                    plist.faults.push(mended(text.at(0..0), message, "save it as UTF-8 without one"));
                }
                Ok(plist)
            }
        });
        plist.unwrap_or_else(|error| Self { faults: vec![error.diagnose(file.name())], ..Self::default() })
    }

    pub fn from_binary(file: &File) -> Result<Self, crate::ReadError> {
        Ok(events::read_binary(file.name(), &file.read(crate::limits::SCRIPT_BYTES)?))
    }

    pub fn from_text(text: &Text) -> Self {
        if is_xml(text) { events::read_xml(text) } else { openstep::read(text) }
    }

    pub fn has_errors(&self) -> bool {
        self.faults.iter().any(Diagnostic::is_error)
    }
}

impl Pair {
    /// From the key to the end of the value.
    pub fn extent(&self) -> Location {
        self.key_at.text().at(self.key_at.span().start..self.node.at.span().end)
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.node.value, Value::Broken)
    }

    /// The keys within, if the value is a dictionary.
    pub fn keys(&self) -> Option<&[Pair]> {
        match &self.node.value {
            Value::Dictionary(pairs) => Some(pairs),
            _ => None,
        }
    }
}

/// The value of a key. Of several, the last counts.
pub fn find<'a>(pairs: &'a [Pair], key: &str) -> Option<&'a Node> {
    pairs.iter().rfind(|pair| pair.key == key).map(|pair| &pair.node)
}

impl Node {
    /// The value as a message should name it.
    pub fn describe(&self) -> String {
        match &self.value {
            Value::Dictionary(_) => "a dictionary".into(),
            Value::Array(_) => "an array".into(),
            Value::String(text) if text.is_empty() => "an empty string".into(),
            Value::String(text) => quoted(text),
            Value::Number(number) => format!("`{number}`"),
            Value::Data | Value::Broken => "data".into(),
        }
    }
}

/// The user's words in backticks, cut short if they would swamp a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

fn is_xml(text: &Text) -> bool {
    text.as_str().trim_start().starts_with('<')
}

/// A warning of something that the game refuses, but whose meaning is plain.
fn mended(at: Location, message: &str, remedy: &str) -> Diagnostic {
    Diagnostic::warning("mended", at, message)
        .with_help(format!("{remedy}, or the game ignores the whole file"))
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

fn syntax_error(at: Location, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("syntax", at, message)
}

/// Fails if a value is one too many, or lies too deep.
fn check_limits(values: usize, depth: usize, at: impl FnOnce() -> Location) -> Parsed<()> {
    let message = if values > limits::VALUES {
        format!("the file has more values than the limit of {}", limits::VALUES)
    } else if depth > limits::DEPTH {
        format!("arrays and dictionaries are nested beyond the limit of {}", limits::DEPTH)
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("limit", at(), message).into())
}

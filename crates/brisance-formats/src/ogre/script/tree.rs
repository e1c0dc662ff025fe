//! What a script says, and where.

use std::collections::HashMap;
use std::rc::Rc;

use crate::Location;

/// The class of the blocks that are effects.
pub const SYSTEM: &str = "particle_system";

/// A word, without its quotes.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: Rc<str>,
    pub at: Location,
}

impl Word {
    /// Whether this is the keyword, in any letter case.
    pub fn resembles(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// Whether this is the keyword, exactly.
    pub fn is(&self, keyword: &str) -> bool {
        &*self.text == keyword
    }
}

/// The words' text, with a space between each two.
pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ")
}

/// From the start of one place to the end of another.
pub fn spanning(first: &Location, last: &Location) -> Location {
    first.text().at(first.span().start..last.span().end)
}

/// A name, and the rest of its line.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Word,
    pub values: Vec<Word>,
    /// The values as written, or the name if there were none.
    pub value_at: Location,
}

impl Attribute {
    pub fn new(name: Word, values: Vec<Word>) -> Self {
        let written = values.first().zip(values.last()).map(|(first, last)| spanning(&first.at, &last.at));
        Self { value_at: written.unwrap_or_else(|| name.at.clone()), name, values }
    }

    /// Whether a value was written, even if it was a variable that came to nothing.
    pub fn has_value(&self) -> bool {
        self.value_at != self.name.at
    }
}

/// `class names... : bases... { ... }`
#[derive(Clone, Debug)]
pub struct Block {
    pub class: Word,
    pub names: Vec<Word>,
    pub bases: Vec<Word>,
    pub is_abstract: bool,
    pub variables: HashMap<Rc<str>, Word>,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Block>,
    /// From the first word to the closing brace.
    pub extent: Location,
}

impl Block {
    pub fn name(&self) -> Option<&Word> {
        self.names.first()
    }

    /// Whether this is an emitter or an affector, whose first word is a type rather than a name.
    pub fn is_part(&self) -> bool {
        is_part_class(&self.class)
    }

    pub fn children_of(&self, class: &str) -> impl Iterator<Item = &Block> {
        self.children.iter().filter(move |child| child.class.is(class))
    }

    /// The last attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().rfind(|attribute| attribute.name.is(name))
    }
}

pub fn is_part_class(class: &Word) -> bool {
    class.resembles("emitter") || class.resembles("affector")
}

/// `import target from file`, where the target may be `*`.
#[derive(Debug)]
pub struct Import {
    pub target: Word,
    pub file: Word,
}

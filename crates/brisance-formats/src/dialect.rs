//! What a reader implements.

use crate::{Context, File};

/// A reader of one family of scripts.
pub trait Dialect: Send + Sync {
    /// Its name in lower case, such as `ogre`.
    fn name(&self) -> &'static str;

    /// Whether a file is written in this dialect. Every file of a source is offered, so this should be quick.
    fn recognize(&self, sample: &Sample) -> Confidence;

    /// Reads all of a set's files in this dialect, in the user's order and then by path, and
    /// [adds](Context::add) their effects. It may run once for each root that is tried.
    fn read(&self, files: &[File], context: &mut Context);
}

/// What a dialect sees of a file in order to recognise it.
pub struct Sample<'a> {
    /// The file, for its name.
    pub file: &'a File,
    /// Its first few thousand bytes.
    pub head: &'a [u8],
    /// All of its text, or nothing if it is binary.
    pub text: &'a str,
}

/// How sure a dialect is that a file is its own. The surest reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// It is not.
    No,
    /// The name suggests so, and the content may be damaged.
    ByName,
    /// The content shows it.
    ByContent,
}

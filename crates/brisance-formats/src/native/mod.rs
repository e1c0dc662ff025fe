//! The native format, `*.fx.toml`: the serde form of the model, with several effects to a file.

mod assets;
mod explain;
mod keys;
mod lint;
mod outline;
mod reader;
mod reuse;
#[cfg(feature = "schema")]
pub mod schema;
mod sections;
mod tree;
mod writer;

pub use writer::write;

use crate::{Confidence, Context, Dialect, File, Sample};

/// The version of the format that is read and written.
pub const FORMAT: i64 = 1;

/// How a native file's name ends, after a dot.
pub const EXTENSION: &str = "fx.toml";

/// The key of the version.
const FORMAT_KEY: &str = "format";

/// The key that gives an effect a name other than its table's.
const NAME_KEY: &str = "name";

/// The reader of native files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Native;

impl Dialect for Native {
    fn name(&self) -> &'static str {
        "native"
    }

    fn recognize(&self, sample: &Sample) -> Confidence {
        let mut lines =
            sample.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let version =
            lines.next().and_then(|line| line.strip_prefix(FORMAT_KEY)?.trim_start().strip_prefix('='));
        let has_version =
            version.is_some_and(|number| number.trim_start().starts_with(|c: char| c.is_ascii_digit()));
        if has_version && ["layers", "extends", "include"].iter().any(|key| sample.text.contains(key)) {
            Confidence::ByContent
        } else if sample.file.has_extension(EXTENSION) {
            Confidence::ByName
        } else {
            Confidence::No
        }
    }

    fn read(&self, files: &[File], context: &mut Context) {
        let documents = typed_arena::Arena::new();
        let mut builder = reuse::Builder::new(&documents, context);
        files.iter().for_each(|file| builder.add_effects_of(file));
    }
}

//! Why a library cannot give what was asked of it.

use std::fmt;

use brisance_formats::Diagnostic;

/// Why a library could not be loaded, or has no playable effect by some name.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Errors left no effect at all.
    #[error("no effect could be loaded{}", lines(.errors))]
    Load {
        /// What went wrong.
        errors: Vec<Diagnostic>,
    },
    /// No effect has the name.
    #[error("there is no effect `{name}`{}", .suggestion.as_ref().map_or(String::new(), |near| format!("; did you mean `{near}`?")))]
    Unknown {
        /// What was asked for.
        name: String,
        /// A name like it that does exist.
        suggestion: Option<String>,
    },
    /// Several definitions have the name.
    #[error("`{name}` is defined more than once; call it one of:{}", lines(.candidates))]
    Ambiguous {
        /// What was asked for.
        name: String,
        /// The `FILE:NAME` of each.
        candidates: Vec<String>,
    },
    /// The effect has errors.
    #[error("the effect `{name}` has errors{}", lines(.errors))]
    Invalid {
        /// The effect.
        name: String,
        /// What to mend.
        errors: Vec<Diagnostic>,
    },
}

fn lines(items: &[impl fmt::Display]) -> String {
    items.iter().map(|item| format!("\n  {item}")).collect()
}

/// The same as `Display`, since this is what a person reads when `main` fails or `unwrap` panics.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

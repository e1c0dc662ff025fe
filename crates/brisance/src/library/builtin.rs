//! The effects that come with Brisance.

use brisance_formats::{Source, native};

/// Each is the one effect of the file of its name under `effects/`.
const EFFECTS: &[(&str, &str)] = &[("explosion", include_str!("../../effects/explosion.fx.toml"))];

/// The source of the built-in effect of this name, to load it along with others.
pub fn builtin_source(name: &str) -> Option<Source> {
    #[cfg(feature = "oolite")]
    if let found @ Some(_) = brisance_formats::oolite::builtin_source(name) {
        return found;
    }
    EFFECTS.iter().find(|(known, _)| *known == name).map(source)
}

pub(super) fn sources() -> impl Iterator<Item = Source> {
    EFFECTS.iter().map(source)
}

fn source((name, text): &(&str, &str)) -> Source {
    Source::memory(format!("<builtin>/{name}.{}", native::EXTENSION), text)
}

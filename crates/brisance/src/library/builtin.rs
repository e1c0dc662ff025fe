//! The effects that come with Brisance.

#[cfg(test)]
mod tests;

use brisance_formats::{Source, native};

/// An effect that comes with Brisance.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// What it is called.
    pub name: &'static str,
    /// A native file that holds it alone.
    pub text: &'static str,
}

/// Each name is that of a file under `effects/`, whose first line is a comment that describes it.
macro_rules! builtins {
    ($($name:literal,)*) => {
        &[$(Builtin { name: $name, text: include_str!(concat!("../../effects/", $name, ".fx.toml")) }),*]
    };
}

impl Builtin {
    /// Each of them.
    #[rustfmt::skip]
    pub const ALL: &[Self] = builtins![
        "explosion",
        "fireball",
        "grenade",
        "artillery",
        "mushroom_cloud",
        "space_explosion",
        "shockwave",
        "fire",
        "torch",
        "flamethrower",
        "smoke",
        "steam",
        "dust",
        "sparks",
        "muzzle_flash",
        "bullet_impact",
        "rocket_trail",
        "rain",
        "snow",
        "lightning",
        "tornado",
        "splash",
        "fountain",
        "bubbles",
        "magic",
        "spirit_flame",
        "portal",
        "heal",
        "fireworks",
        "confetti",
        "fireflies",
    ];

    /// The one of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|builtin| builtin.name == name)
    }

    /// What it shows, in one line.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }

    /// Its file, to load along with others.
    pub fn source(&self) -> Source {
        Source::memory(format!("<builtin>/{}.{}", self.name, native::EXTENSION), self.text)
    }
}

/// The source of the built-in effect of this name, to load it along with others.
pub fn builtin_source(name: &str) -> Option<Source> {
    #[cfg(feature = "oolite")]
    if let found @ Some(_) = brisance_formats::oolite::builtin_source(name) {
        return found;
    }
    Builtin::named(name).map(|builtin| builtin.source())
}

pub(super) fn sources() -> impl Iterator<Item = Source> {
    Builtin::ALL.iter().map(Builtin::source)
}

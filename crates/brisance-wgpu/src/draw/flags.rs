//! The numbers that Rust and the shaders share.

macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: u32 = $value;)*
        /// Each with its name.
        pub const ALL: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

shared! {
    /// Entries in a row of the table.
    TABLE_WIDTH = 1024;
    MAX_STAGES = brisance_effect::limits::PASSES as u32;

    // Of a style.
    ALONG = 1;
    ACROSS = 1 << 1;
    HAS_AXIS = 1 << 2;
    TOWARD_EYE = 1 << 3;
    SPINS_QUAD = 1 << 4;
    MIRRORED = 1 << 5;
    RIBBON = 1 << 6;
    RIBBON_HAS_AXIS = 1 << 7;
    RING = 1 << 8;
    REPEATS = 1 << 9;
    FADES_ENDS = 1 << 10;
    /// Its material is one of those that one pipeline draws together.
    SHARED = 1 << 11;

    // Of an image.
    REPEATS_U = 1 << 12;
    REPEATS_V = 1 << 13;
    MIRRORS_U = 1 << 14;
    MIRRORS_V = 1 << 15;
    NEAREST = 1 << 16;
    BLENDS_LEVELS = 1 << 17;

    // Of a coat. They fit among an image's.
    DECODES = 1 << 18;
    ENCODES = 1 << 19;
    /// The blend multiplies the colour by its alpha.
    WEIGHS = 1 << 20;
    COVERS = 1 << 21;
    OPAQUE = 1 << 22;
    LIT = 1 << 23;
}

/// Those of some flags that hold.
pub fn those<const N: usize>(flags: [(u32, bool); N]) -> u32 {
    flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0).sum()
}

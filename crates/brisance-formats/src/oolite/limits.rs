//! Limits on Oolite's files, far above what real ones need.

/// Keys and values in one property list.
pub const VALUES: usize = 1_000_000;
/// Arrays and dictionaries within each other.
pub const DEPTH: usize = 64;
/// Bytes of strings and data that a binary property list may expand to, since it can use each many times.
pub const EXPANDED_BYTES: usize = 64 << 20;
/// The same, as a multiple of its size. Each value counts as 16 bytes.
pub const EXPANSION: usize = 100;
/// Syntax errors after which the rest of a file is given up.
pub const SYNTAX_ERRORS: usize = 50;
/// Explosions in one ship's list.
pub const LIST: usize = 256;
/// Explosions in the lists of all ships together.
pub const TOTAL_LIST: usize = 100_000;
/// The size of a number. A larger one is reduced.
pub const NUMBER: f64 = 1e9;

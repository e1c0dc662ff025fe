//! Limits on Ogre scripts, far above what real ones need.

/// Words in a script.
pub const WORDS: usize = 2_000_000;
/// Blocks within blocks, bases of bases, or variables that name variables.
pub const NESTING: usize = 64;
/// Imports that are followed from one script, directly or not.
pub const IMPORTS: usize = 1000;
/// Words that bases and variables may add to one system or material.
pub const EXPANSION: usize = 200_000;
/// The same, for a whole load.
pub const TOTAL_EXPANSION: usize = 10_000_000;
/// Emitters in a system.
pub const EMITTERS: usize = 512;
/// Affectors in a system.
pub const AFFECTORS: usize = 64;
/// Frames of an animated texture.
pub const TEXTURE_FRAMES: usize = 256;
/// The size of a number. Larger ones are reduced to this, with a warning.
pub const NUMBER: f32 = 1e12;
/// Names that are searched for the one that a misspelt name is near.
pub const SUGGESTIONS: usize = 2000;

//! Limits on TorqueScript, far above what real scripts need.

/// Words and symbols in a script.
pub const TOKENS: usize = 2_000_000;
/// Brackets and blocks within each other in one script.
pub const NESTING: usize = 100;
/// The same while scripts run, counted through the scripts that they run.
pub const RUNNING_DEPTH: usize = 200;
/// Rounds of one loop, with those of the loops within it.
pub const ROUNDS: usize = 100_000;
/// Operations in a whole load. Eight bytes of text count as one.
pub const STEPS: usize = 5_000_000;
/// Bytes in a value.
pub const TEXT_BYTES: usize = 1 << 16;
/// Bytes in the name of an object, a field, a variable or a function.
pub const NAME_BYTES: usize = 1024;
/// Objects in a load.
pub const OBJECTS: usize = 200_000;
/// Parents of parents that are declared after their children.
pub const ANCESTORS: usize = 64;
/// Explosions that start each other, one after another.
pub const GENERATIONS: usize = 16;
/// Explosions and pieces of debris that one explosion may lead to.
pub const OFFSPRING: f32 = 20_000.0;
/// Layers and further emitters that all the effects of a load may have together.
pub const TOTAL_LAYERS: usize = 100_000;
/// Frames of an animated texture.
pub const FRAMES: usize = 1024;
/// The size of a real number. Larger ones are reduced to this, with a warning.
pub const NUMBER: f64 = 1e12;
/// Attributes in the description of an asset or a module. One with more is passed over.
pub const ATTRIBUTES: usize = 1000;

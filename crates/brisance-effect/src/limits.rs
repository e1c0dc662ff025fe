//! Limits on one effect, far above what real ones need.

use std::ops::RangeInclusive;

/// The length of a tick, in seconds.
pub const TICK: RangeInclusive<f64> = 0.0001..=1000.0;
/// Layers in an effect.
pub const LAYERS: usize = 1024;
/// Emitters in an effect.
pub const EMITTERS: usize = 2048;
/// Bytes that emitters take over from their layers' fields, counted as text and once for each emitter.
pub const SHARED_BYTES: usize = 16 << 20;
/// Parameters of an effect, variables of a layer, or state variables of an emitter.
pub const NAMES: usize = 256;
/// Bytes in the name of a layer, which every message about it repeats.
pub const LAYER_NAME: usize = 4096;
/// Cells in a sprite sheet.
pub const SHEET_CELLS: u32 = 1024;
/// Ticks of warm-up.
pub const WARM_UP_TICKS: usize = 100_000;
/// Quads in the ribbon of one particle.
pub const RIBBON_SEGMENTS: u16 = 64;
/// Triangles of a surface.
pub const SURFACE_TRIANGLES: usize = 100_000;
/// Passes of a material, or texture stages of a pass.
pub const PASSES: usize = 16;
/// Terms within each other in an expression.
pub const EXPRESSION_DEPTH: usize = 200;

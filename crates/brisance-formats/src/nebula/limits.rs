//! Limits on Nebula2 scenes, far above what real ones need.

/// Nodes in a scene.
pub const NODES: usize = 100_000;
/// Emitters in a scene.
pub const EMITTERS: usize = 256;
/// Arguments that are read of one command.
pub const ARGUMENTS: usize = 64;
/// Assigns that one path may go through.
pub const ASSIGN_DEPTH: usize = 16;
/// Steps of an emitter's warm-up, each a tenth of a second.
pub const WARM_UP_STEPS: u32 = 6000;
/// Bytes in a mesh.
pub const MESH_BYTES: u64 = 16 << 20;
/// Bytes of meshes and binary scenes in one load.
pub const TOTAL_BYTES: u64 = 256 << 20;
/// Triangles that all the emitters of one load emit from.
pub const TOTAL_TRIANGLES: usize = 2_000_000;

//! Limits of the simulation, far above what real effects need.

/// Operations in all of an effect's kernels.
pub const OPERATIONS: usize = 1_000_000;
/// The same, summed over the effects of one file that a library has checked or compiled. Later ones are refused.
pub const FILE_OPERATIONS: usize = 10_000_000;
/// `let` names in reach at once.
pub const LOCALS: usize = 1024;
/// Generations of particles born from each other within one tick. Later ones are dropped.
pub const GENERATIONS: usize = 64;
/// The default of [`Settings::max_particles`](crate::Settings::max_particles).
pub const PARTICLES: usize = 4_000_000;
/// Births of one source in one tick, where `interval` is random or has an `each_birth`.
pub const INTERVAL_BIRTHS: u32 = 64;
/// Sounds that start in one update. Later ones are dropped.
pub const SOUNDS: usize = 65_536;
/// Sprites and ribbon joints in one frame. Instances beyond it are not shown.
pub const SPRITES: usize = 8_000_000;
/// Particles times ticks of one effect in one update, a warm-up included. Its further ticks are skipped.
pub const PARTICLE_TICKS: usize = 400_000_000;
/// The particles of one layer above which [`Backend::Auto`](crate::Backend::Auto) moves it to the GPU.
pub const GPU_FROM: usize = 16_384;
/// Operations in one kernel of a layer on the GPU. A layer with more stays on the CPU.
pub const GPU_INSTRUCTIONS: usize = 20_000;
/// Effects that are ever added to one world, counting those removed since.
pub const EFFECTS: usize = (1 << 20) - 1;
/// Instances of one effect that are alive at once.
pub const INSTANCES: usize = 1 << 22;
/// Ticks of an instance that a seek or a start age runs. Its clock jumps over the earlier ones.
pub const REPLAY_TICKS: u32 = 100_000;
/// Seconds of an instance that are replayed when its effect is replaced. Its clock jumps over the earlier ones.
pub const RELOAD_SECONDS: f64 = 30.0;

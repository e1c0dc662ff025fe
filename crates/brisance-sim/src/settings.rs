//! Choices that hold for a whole world.

use brisance_kernel::Simd;

use crate::{Backend, HostSpace};

/// How a [`World`](crate::World) works. Neither `threads` nor `simd` changes any result.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How many threads share large passes. At 1, the default, no thread is started.
    pub threads: usize,
    /// The instruction set. Default: the fastest.
    pub simd: Simd,
    /// Whether frames leave out instances that are certainly out of view. Default: yes.
    pub culling: bool,
    /// The most particles alive in the world; further births are dropped.
    pub max_particles: usize,
    /// The most seconds that one update simulates for an instance. Its clock jumps over the rest.
    pub max_catch_up: f64,
    /// Whether effects with `freeze_unseen_after` pause while no frame shows them. Default: no.
    pub freeze_unseen: bool,
    /// The height of the level ground that particles collide with in [`World::update`](crate::World::update).
    /// Default 0; `None` is empty space.
    pub ground: Option<f64>,
    /// Where layers are simulated once the world has a GPU simulator. Without one, all are on the CPU.
    pub backend: Backend,
    /// The host's up axis, handedness and unit. Default: right-handed metres with +Y up.
    pub space: HostSpace,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: 1,
            simd: Simd::auto(),
            culling: true,
            max_particles: crate::limits::PARTICLES,
            max_catch_up: 5.0,
            freeze_unseen: false,
            ground: Some(0.0),
            backend: Backend::Auto,
            space: HostSpace::default(),
        }
    }
}

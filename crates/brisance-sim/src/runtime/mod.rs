//! The running state of one effect, and its ticks.

mod births;
mod clock;
mod inspect;
mod instances;
mod pool;
mod props;
mod scene;
mod system;
mod tick;
mod workers;

pub use inspect::{Particle, StateHasher};
pub use instances::{Instance, Instances};
pub use pool::Page;
pub use props::SoundSink;
pub use scene::Rays;
pub use system::{Counters, System, Update};
pub use workers::{Job, Worker, Workers};

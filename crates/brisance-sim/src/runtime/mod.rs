//! The running state of one effect, and its ticks.

mod births;
mod clock;
mod inspect;
mod instances;
mod memory;
mod options;
mod pool;
mod props;
mod replay;
mod saved;
mod scene;
mod steering;
mod system;
mod thinning;
mod tick;
mod workers;

pub use inspect::{Particle, StateHasher};
pub use instances::{Instances, fetch_ahead};
pub use memory::prefer_huge_pages;
pub use options::Options;
pub use pool::Page;
pub use props::SoundSink;
pub use saved::SavedSystem;
pub use scene::Rays;
pub use system::{Counters, System, Update};
pub use workers::{Job, Worker, Workers};

//! The software renderer of the Brisance particle engine: draws a [`Frame`](brisance_sim::Frame) on the CPU.
//!
//! Sprites are sorted into tiles of the picture. Each tile is then cleared, drawn and resolved in one
//! go, in floating point and within the cache. The pixels do not depend on the number of threads or on
//! the instruction set.

mod bins;
mod blend;
mod combine;
mod error;
mod fill;
mod lanes;
mod outline;
mod painter;
mod pipeline;
mod primitive;
mod renderer;
mod resolve;
mod sampler;
mod scan;
mod scene;
mod sprite;
mod texture;
mod tile;
mod view;

pub use error::{DrawError, MAX_FRAGMENTS, MAX_SIDE, check_size};
pub use renderer::Renderer;
pub use scene::Scene;

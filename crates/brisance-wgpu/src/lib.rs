//! Draws and simulates Brisance's particle effects on the GPU.
//!
//! A [`Renderer`] draws frames into the host's own passes, with a [`View`] for each camera. A [`Stage`] draws
//! whole pictures, as the software renderer does. A [`Simulator`] runs a world's large layers on the GPU.

mod draw;
mod error;
#[cfg(feature = "backends")]
mod gpu;
mod link;
mod records;
mod simulate;
mod stage;

pub use brisance_raster::{Assets, Film, Ground, Light, Scene, ToneMap};
pub use draw::{Attachments, Options, Renderer, Target, View};
pub use error::Error;
#[cfg(feature = "backends")]
pub use gpu::Gpu;
pub use link::Statistics;
pub use records::GpuFrame;
pub use simulate::{GpuSprites, Simulator, SimulatorStatistics};
pub use stage::Stage;
pub use wgpu;

//! Draws and simulates Brisance's particle effects on the GPU.

mod error;
mod records;

pub use error::Error;
pub use records::GpuFrame;
pub use wgpu;

//! The simulation of the Brisance particle engine.

mod camera;
mod frame;
mod record;

pub use camera::{Camera, Projection};
pub use frame::{Batch, Frame, Material, Quad, Style};
pub use record::{Sprite, SpriteRecord};

//! The software renderer of the Brisance particle engine: draws a [`Frame`](brisance_sim::Frame) on the CPU.
//!
//! Sprites and faces are sorted into tiles of the picture. Each tile is then cleared, drawn and resolved in one
//! go, in floating point and within the cache; only bloom and distortion need the whole picture in between.
//! The pixels do not depend on the number of threads or on the instruction set.

mod assets;
mod bins;
mod blend;
mod bloom;
mod canvas;
mod combine;
mod edges;
mod error;
mod fill;
mod film;
mod flipbook;
mod ground;
mod lanes;
mod mesh;
mod order;
mod outline;
mod painter;
mod pipeline;
mod primitive;
mod reading;
mod renderer;
mod resolve;
mod ribbon;
mod rich;
mod sampler;
mod scan;
mod scene;
mod sprite;
mod surroundings;
mod taps;
mod texture;
mod threads;
mod tile;
mod triangle;
mod view;

pub use assets::Assets;
pub use canvas::Light;
pub use error::{DrawError, MAX_CANVAS_PIXELS, MAX_FRAGMENTS, MAX_MESH_SIZE, MAX_SIDE, check_size};
pub use film::{Film, ToneMap};
pub use ground::Ground;
pub use renderer::Renderer;
pub use scene::Scene;
pub use surroundings::MAX_LIGHTS;

/// The steps before any pixel is drawn, for renderers whose pictures are to agree with this one's.
pub mod shared {
    pub use crate::bloom::{Excess, halved, weights};
    pub use crate::film::Developer;
    pub use crate::ground::Floor;
    pub use crate::mesh::{MeshPass, Meshes, Patch, SOLID, mesh_color};
    pub use crate::order::{Order, Run};
    pub use crate::reading::{Over, Reading, image_at, transform_at};
    pub use crate::surroundings::{Lamp, choose_lamps};
    pub use crate::texture::{FULL, Level, Recipe, Texture};
    pub use crate::triangle::Corner;
    pub use crate::view::View;
}

//! The renderer, against values worked out independently of it.

mod geometry;
mod materials;
mod output;
mod stage;
mod textures;

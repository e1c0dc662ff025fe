//! The renderer, against values worked out independently of it.

mod film;
mod geometry;
mod materials;
mod output;
mod rich;
mod stage;
mod textures;

//! The renderer, against values worked out independently of it.

mod film;
mod geometry;
mod ground;
mod materials;
mod meshes;
mod output;
mod ribbons;
mod rich;
mod stage;
mod textures;

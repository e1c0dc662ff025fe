//! The C interface of the Brisance particle engine. `include/brisance.h` is generated from it.
//!
//! Pointers from C arrive as optional references, so that null is a value and the functions are safe Rust.

mod basics;
mod status;
mod table;

mod library;
mod load;

mod world;

mod effects;
mod instances;
mod spawn;
mod time;

mod assets;
mod frame;
mod keeper;
mod material;
mod props;
mod rays;

pub use assets::*;
pub use basics::*;
pub use effects::*;
pub use frame::*;
pub use instances::*;
pub use library::*;
pub use load::*;
pub use material::*;
pub use props::*;
pub use rays::*;
pub use spawn::*;
pub use status::*;
pub use time::*;
pub use world::*;

//! The meaning of expressions: names, types and functions, as nodes of a kernel graph.

mod context;
mod curve;
mod functions;
mod input;
pub mod noise;
mod particle;
pub mod quaternion;
mod scope;
mod terms;
mod value;
mod vector;

pub use context::Context;
pub use input::{Input, Row, Slot, Transient, Uniform};
pub use particle::Particle;
pub use scope::{Definitions, Scope, Seeds, Writable};
pub use value::{Draws, key_of};
pub use vector::Vector;

/// A result whose error is boxed, to keep the frames of deep recursion small.
pub type Lowered<T> = Result<T, Box<brisance_effect::Problem>>;

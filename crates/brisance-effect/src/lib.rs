//! The effect model of the Brisance particle engine: plain data, with units, defaults and validation.
//!
//! An [`Effect`] is a set of [`Layer`]s. A layer says when its particles are born, how they start,
//! how they move and what they show as. Nearly every number is a [`Value`], which may be an
//! [`Expression`]. Lengths are in the host's units, times in seconds and angles in degrees; space is
//! right-handed with +Y up.
//!
//! The serde form of these types is the native `*.fx.toml` format.

mod audio;
mod effect;
pub mod expression;
mod image;
mod layer;
pub mod limits;
mod material;
pub mod model;
mod motion;
mod problem;
mod props;
#[cfg(feature = "schema")]
pub mod schema;
mod serde_support;
mod shape;
mod spawn;
mod sprite;
mod surface;
mod validate;
mod value;

pub use audio::Audio;
pub use effect::{Budget, ColorSpace, DEFAULT_TICK, Effect, Share};
pub use expression::Expression;
pub use image::Image;
pub use indexmap::IndexMap;
pub use layer::{DEFAULT_CAPACITY, Emitter, Inherit, Layer, Space};
pub use material::{
    AlphaTest, Blend, BlendFactor, BlendOperation, BlendRule, ColorSource, Combine, CombineInput,
    CombineOperation, Compare, Cull, CustomBlend, Filter, Lighting, Mipmaps, Pass, TextureStage, UvTransform,
    Wrap,
};
pub use model::{Billboards, Model};
pub use motion::{Attractor, Bounce, Cast, Collide, Motion, Turbulence, Volume, Vortex};
pub use problem::{FieldPath, Problem, nearest_name};
pub use props::{Light, Mesh, Shake, Sound};
pub use shape::{Cone, ConeDensity, Direction, Fill, Shape};
pub use spawn::{Spawn, Spread, Trigger};
pub use sprite::{Facing, Order, Ribbon, Spin, Sprite};
pub use surface::{Surface, SurfacePoints};
pub use value::{Choice, Curve, Envelope, Interpolation, Value, Wave};

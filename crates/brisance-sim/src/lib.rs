//! The simulation of the Brisance particle engine: effects in, frames out.
//!
//! ```
//! use brisance_sim::{Camera, Spawn, World};
//!
//! let sparks = toml::from_str(
//!     r#"
//!     [layers.sparks]
//!     spawn = { burst = 50 }
//!     direction = { cone = 40 }
//!     speed = { min = 4, max = 9 }
//!     motion = [{ gravity = 9.8 }]
//!     sprite = { blend = "add" }
//!     "#,
//! )?;
//! let mut world = World::new();
//! let sparks = world.add(&sparks)?;
//! world.spawn(sparks, Spawn::at([0.0, 1.0, 0.0]));
//!
//! world.update(0.25);
//! assert_eq!(world.frame(&Camera::default()).sprites.len(), 50);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod camera;
mod compile;
mod frame;
mod geometry;
mod handles;
mod language;
pub mod limits;
#[doc(hidden)]
pub mod offload;
mod overrides;
mod props;
mod rays;
mod record;
mod ribbon;
mod runtime;
mod settings;
mod space;
mod spawn;
mod view;
mod world;

pub use brisance_kernel::Simd;
pub use camera::{Camera, Projection};
pub use compile::{CompiledEffect, check, compile};
pub use frame::{Batch, Frame, Material, Quad, Style};
pub use geometry::{Draw, Geometry, Vertex};
pub use handles::{EffectId, InstanceId};
pub use offload::{Backend, LayerPlacement};
pub use overrides::{ALL_LAYERS, Amount, Controls, Override};
pub use props::{CameraOffset, MeshInstance, ModelUse, PointLight, Shake, Sound, WorldLight};
pub use rays::{Ground, Ray, RayCaster, RayHit};
pub use record::{Sprite, SpriteRecord};
pub use ribbon::{RibbonQuad, RibbonStyle};
pub use runtime::{Counters, Particle};
pub use settings::Settings;
pub use space::{HostSpace, UpAxis};
pub use spawn::{ParamValue, Spawn};
pub use view::{Bounds, Filter};
pub use world::{EffectStats, Event, Finished, InvalidEffect, Snapshot, World};

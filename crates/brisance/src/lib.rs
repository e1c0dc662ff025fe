//! A particle and explosion effects engine.
//!
//! Load a [`Library`] of effects, add them to a [`World`], spawn as many instances as you like, and in each
//! frame update the world and draw its [`Frame`], which is plain data for any renderer.
//!
//! ```
//! use brisance::{Camera, Library, Source, Spawn, World};
//!
//! let text = r#"
//!     format = 1
//!
//!     [fireball]
//!     params = { power = 1 }
//!
//!     [fireball.layers.flames]
//!     spawn = { burst = 50 }
//!     direction = { cone = 180 }
//!     speed = "power * rand(1, 3)"
//!     sprite = { texture = "builtin:fire", blend = "add" }
//! "#;
//! // A game would name a folder: `Library::load("assets/effects")?`.
//! let library = Library::load(Source::memory("fireball.fx.toml", text))?;
//!
//! let mut world = World::new();
//! let fireball = world.add(library.get("fireball")?)?;
//! world.spawn(fireball, Spawn::at([0.0, 1.0, 0.0]).param("power", 2.0));
//!
//! world.update(1.0 / 60.0);
//! let frame = world.frame(&Camera::look_at([0.0, 2.0, 10.0], [0.0, 1.0, 0.0]));
//! assert_eq!(frame.sprites.len(), 50);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # While it plays
//!
//! | To | See |
//! |---|---|
//! | move, tint, aim or stop an instance | [`Spawn`], [`World::move_to`], [`World::set_tint`], [`Override`] |
//! | warm up, seek or roll back | [`World::seek`], [`Snapshot`] |
//! | use other axes or another unit | [`HostSpace`] |
//! | bound the cost | [`World::set_quality`], [`World::set_budget`], [`Filter`] |
//! | read your own packs, and reload | [`FileLayer`], [`Library::reload`] |
//! | draw with any renderer | [`Frame::expand`] |
//!
//! ```
//! use brisance::{ALL_LAYERS, Amount, Library, Override, Spawn, World};
//!
//! let mut world = World::new();
//! let torch = world.add(Library::builtin().get("torch")?)?;
//! let carried = world.spawn(torch, Spawn::default().age(2.0).tag(17));
//! world.set_tint(carried, [0.3, 0.6, 1.0, 1.0]);
//! world.set_override(carried, ALL_LAYERS, Override { rate: Some(Amount::Times(2.0)), ..Override::default() });
//! world.move_to(carried, [0.1, 0.0, 0.0]);
//! world.update(1.0 / 60.0);
//!
//! world.stop(carried);
//! while world.is_alive(carried) {
//!     world.update(1.0 / 60.0);
//! }
//! assert_eq!(world.finished()[0].tag, 17);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cargo features
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `gltf` | the reader of glTF and GLB models | on |
//! | `gpu` | drawing and simulation on a wgpu device | off |
//! | `nebula` | the reader of Nebula2's scenes | on |
//! | `ogre` | the reader of Ogre's particle scripts | on |
//! | `oolite` | the reader of Oolite's explosions and packs | on |
//! | `render` | the software renderer, and picture files | on |
//! | `schema` | the JSON Schema of native files, for tools | off |
//! | `torque` | the reader of Torque's datablocks and DTS models | on |

pub mod convert;
mod library;
pub mod models;
#[cfg(feature = "render")]
pub mod render;
pub mod sounds;
mod staging;
pub mod stats;
pub mod textures;
mod workers;

pub use brisance_effect as effect;
pub use brisance_effect::{Audio, Effect, Image, Model};
pub use brisance_formats as formats;
pub use brisance_formats::{Diagnostic, Entry, FileLayer, Location, Severity, Source};
#[cfg(any(feature = "gpu", feature = "render"))]
pub use brisance_raster as raster;
pub use brisance_sim::*;
#[cfg(feature = "gpu")]
pub use brisance_wgpu as gpu;
pub use library::{Builtin, Error, Library, Loader, Reload, builtin_source};
pub use staging::WriteError;

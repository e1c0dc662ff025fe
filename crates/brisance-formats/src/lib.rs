//! Readers of effect scripts and their assets, for the Brisance particle engine.
//!
//! [`load`] turns a set of [`Source`]s into effects, assets and diagnostics. It finds the files, asks each
//! [`Dialect`] which are its own, and lends the dialect a [`Context`] through which to read them. Nothing
//! outside the root and the asset folders can be reached that way, and nothing beyond the [`limits`].

mod allowance;
mod assets;
mod context;
mod diagnostic;
mod dialect;
mod entry;
mod files;
mod image;
pub mod limits;
mod load;
mod lowering;
mod model;
pub mod native;
#[cfg(feature = "nebula")]
pub mod nebula;
#[cfg(feature = "ogre")]
pub mod ogre;
#[cfg(feature = "oolite")]
pub mod oolite;
mod options;
mod sound;
mod text;
#[cfg(feature = "torque")]
pub mod torque;
mod weight;

pub use assets::props::{
    BUILTIN_MODELS, BUILTIN_SOUNDS, CHUNK_MODEL, EXPLOSION_SOUND, GLOW_MODEL, SPHERE_MODEL,
};
pub use assets::{AssetKind, Assets, BUILTIN_PREFIX, texture_stand_in};
pub use context::Context;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use dialect::{Confidence, Dialect, Sample};
pub use entry::Entry;
pub use files::{File, FileLayer, Files, ReadError};
pub use image::{Bitmap, ImageError};
pub use load::{Inventory, Loaded, Source, load};
pub use model::{ModelError, ModelFile, dts};
pub use options::Options;
pub use sound::{Recording, SoundError};
pub use text::{Location, Text};

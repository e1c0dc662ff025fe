//! Readers of effect scripts and their assets, for the Brisance particle engine.
//!
//! [`load`] turns a set of [`Source`]s into effects, assets and diagnostics. It finds the files, asks each
//! [`Dialect`] which are its own, and lends the dialect a [`Context`] through which to read them. Nothing
//! outside the root and the asset folders can be reached that way, and nothing beyond the [`limits`].

mod assets;
mod diagnostic;
mod dialect;
mod entry;
mod files;
mod image;
pub mod limits;
mod load;
mod lowering;
pub mod native;
#[cfg(feature = "ogre")]
pub mod ogre;
mod options;
mod text;

pub use assets::{Assets, BUILTIN_PREFIX, texture_stand_in};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use dialect::{Confidence, Context, Dialect, Sample};
pub use entry::Entry;
pub use files::{File, Files, ReadError};
pub use image::{Bitmap, ImageError};
pub use load::{Loaded, Source, load};
pub use options::Options;
pub use text::{Location, Text};

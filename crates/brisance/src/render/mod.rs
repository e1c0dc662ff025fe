//! Plays effects to pictures: on the CPU, or with the `gpu` feature on a device.
//!
//! A [`Show`] holds the effects. It turns a [`Request`], in which the camera and the times may be left
//! open, into a [`Shot`] in which everything is settled, and then draws that or saves it.
//!
//! ```
//! use brisance::render::{Output, Request, Show};
//! use brisance::{Library, Settings, Spawn};
//!
//! let library = Library::builtin();
//! let mut show = Show::new(&library, Settings::default());
//! show.add("explosion", Spawn::at([0.0; 3]))?;
//! let shot = show.plan(&Request { size: [160, 120], ..Request::default() })?;
//!
//! let folder = tempfile::tempdir()?;
//! show.save(&shot, &Output::new(folder.path().join("explosion.png"))?, |_| ())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bake;
mod error;
mod framing;
pub mod gallery;
#[cfg(feature = "gpu")]
mod gpu;
mod mix;
mod output;
mod request;
mod shot;
mod show;

pub use brisance_raster::{Film, ToneMap};
pub use error::Error;
pub use mix::{MAX_MIX_SECONDS, MAX_MIXED_SECONDS, MIX_RATE, sound_gains};
pub use output::{Format, Output};
pub use request::{Background, DEFAULT_BACKGROUND, Request, View, When};
pub use shot::{Lens, MAX_FRAMES, MAX_PIXELS, MAX_SECONDS, MAX_TOTAL_PIXELS, Shot, Times, Viewpoint};
pub use show::Show;

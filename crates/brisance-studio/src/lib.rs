//! The editor of the Brisance particle engine.
//!
//! A [`Workspace`] holds what is open, its [documents](document) hold the bytes, and a [`Player`](player::Player)
//! plays the selected effect. None of them knows of a window. [`Studio`] shows them, and [`run`] opens it.
//!
//! ```no_run
//! let mut workspace = brisance_studio::Workspace::new(brisance::Library::loader());
//! workspace.open(["assets/effects"])?;
//! brisance_studio::run(workspace)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod app;
mod canvas;
pub mod document;
mod export;
mod framing;
mod job;
pub mod native;
mod orbit;
pub mod player;
#[cfg(feature = "sound")]
mod speaker;
pub mod syntax;
mod ui;
mod window;
pub mod workspace;

pub use app::Studio;
pub use job::Wake;
pub use window::{Error, run};
pub use workspace::Workspace;

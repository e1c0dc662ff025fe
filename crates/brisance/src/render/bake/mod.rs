//! Bakes effects to sprite sheets, for engines that show pictures in place of particles.
//!
//! A [`Show`](super::Show) settles a [`Bake`] into a [`Plan`], and draws any range of its frames as [`Cells`].
//! Those are arranged on a [`Sheet`], which is saved with the JSON that says where each one is.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use brisance::render::bake::{Bake, Layout};
//! use brisance::render::{Request, Show};
//! use brisance::{Library, Settings, Spawn};
//!
//! let library = Library::builtin();
//! let mut show = Show::new(&library, Settings::default());
//! show.add("fire", Spawn::at([0.0; 3]))?;
//!
//! let view = Request { size: [32, 48], ..Request::default() };
//! let plan = show.plan_bake(&view, &Bake { frames: Some(16), looping: true, ..Bake::default() })?;
//! let cells = show.bake(&plan, 0..plan.frames(), || ControlFlow::Continue(()))?;
//!
//! let folder = tempfile::tempdir()?;
//! cells.arrange(&Layout::default())?.save(folder.path().join("fire.png"))?;
//! assert!(folder.path().join("fire.json").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atlas;
mod bleed;
mod cells;
mod join;
mod layout;
mod matte;
mod plan;
mod plate;
mod sheet;
mod shoot;

pub use cells::Cells;
pub use layout::{Arrangement, Layout};
pub use plan::{Alpha, Bake, Plan};
pub use sheet::Sheet;

/// The most frames in a sheet.
pub const MAX_CELLS: u32 = 4096;
/// The most pixels across or down a sheet, which is also the most that GPUs take.
pub const MAX_SHEET_SIDE: u32 = 16_384;
/// The most pixels in a sheet, and in all of its cells before they are trimmed.
pub const MAX_SHEET_PIXELS: u64 = 1 << 27;
/// The most samples across and down a pixel.
pub const MAX_SUPERSAMPLE: u32 = 8;
/// The most clear pixels around a cell.
pub const MAX_PADDING: u32 = 64;

fn area(size: [u32; 2]) -> u64 {
    u64::from(size[0]) * u64::from(size[1])
}

//! Native files as data that can be changed, without disturbing their comments and layout.
//!
//! The inspector changes a copy of the data. An [`Editor`] then finds the smallest edits of the text that
//! say the same, so that all else keeps its bytes.

mod editor;
mod outline;
mod schema;
mod starters;
mod value;

pub use editor::{Editor, Unwritable};
pub use outline::{Outline, Path};
pub use schema::{Form, Schema};
pub use starters::{CURVE_KEYS, NEW_EFFECT, blank, fit_sheet, new_layer, recast, rivals, starter};
pub use value::{number, to_data, written};

//! The panels of the window, and their widgets.

pub mod browser;
mod code;
mod color;
pub mod dialogs;
pub mod editor;
mod inspector;
mod overlay;
mod source;
pub mod theme;
pub mod timeline;
pub mod variation;
pub mod viewport;
mod widgets;

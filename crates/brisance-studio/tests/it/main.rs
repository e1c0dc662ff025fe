//! Tests that need neither a display nor a GPU.

mod documents;
mod editing;
mod files;
mod inspecting;
mod native;
mod playing;
mod syntax;
mod window;

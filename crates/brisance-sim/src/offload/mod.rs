//! What a GPU back end needs of the simulation. It changes with that back end, and is for no one else.
//!
//! Instances, their clocks and their own emitters always run here. A layer's pool may live on a device, for
//! which its effect then keeps a journal of [`Order`]s; the device answers, some frames later, with [`Report`]s.

#![allow(missing_docs, reason = "public only to the GPU back end")]

mod access;
mod journal;
mod placing;
mod view;

pub use access::{Link, RemoteEffect, Report};
pub use journal::{Journal, Order, Remote};
pub use placing::{Backend, LayerPlacement, Placing};
pub use view::{RemoteFrame, RemoteLayer};

pub use crate::compile::program::*;
pub use crate::compile::{ROOT, compile_with_ids};
use crate::language::Uniform;

/// The values that are the same for a whole pass.
pub type Uniforms = [u32; Uniform::COUNT];

/// The uniform that runs from 0 to 1 along each particle's ribbon.
pub const ALONG: usize = Uniform::Along as usize;

/// A request is its instance's slot, its count, and then its captures.
pub const REQUEST_CAPTURES: usize = 2;

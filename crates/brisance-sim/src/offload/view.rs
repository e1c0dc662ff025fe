//! What a frame says of the sprites that only the device has.

use super::Uniforms;
use crate::{Batch, Frame, World};

/// The device's part of the last frame.
#[derive(Clone, Debug, Default)]
pub struct RemoteFrame<'a> {
    /// If not, each layer can be drawn by itself, and `runs` and `batches` are empty.
    pub ordered: bool,
    pub layers: Vec<RemoteLayer<'a>>,
    /// A run is one group of one instance. For each, in drawing order, how many of the CPU's sprites come before it.
    pub runs: &'a [u32],
    /// The batches of the whole frame, in which each of the CPU's sprites and each run counts as one.
    /// Those without a material may also have soft, lit and distorting sprites.
    pub batches: &'a [Batch],
}

/// A layer of sprites on the device.
#[derive(Clone, Debug)]
pub struct RemoteLayer<'a> {
    /// Which effect's: see [`RemoteEffect::stay`](super::RemoteEffect::stay).
    pub stay: u64,
    /// An index into its sprite programs.
    pub sprite: usize,
    pub uniforms: Uniforms,
    pub rows: &'a [Vec<[u32; 4]>],
    /// For each slot, its run; at least [`RemoteLayer::HIDDEN`] if it is not shown.
    pub runs: &'a [u32],
    /// Whether its records are sorted by key, and otherwise whether they run from the last to the first.
    pub keyed: bool,
    pub backwards: bool,
    pub material: u32,
}

impl RemoteLayer<'_> {
    pub const HIDDEN: u32 = 1 << 31;
}

#[doc(hidden)]
impl World {
    /// The frame that was made last, with the device's part of it. The world must not have changed since.
    pub fn last_frame(&self) -> (Frame<'_>, RemoteFrame<'_>) {
        (self.view.last_frame(), self.view.remote_frame(&self.systems))
    }
}

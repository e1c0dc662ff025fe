//! Why a frame is refused.

/// The most pixels across or down a picture.
pub const MAX_SIDE: u32 = 16_384;

/// The most pixels that the bounding rectangles of one frame's sprites and faces may add up to.
pub const MAX_FRAGMENTS: u64 = 1 << 34;

/// The most that the [sizes](brisance_effect::Model::size) of one frame's meshes may add up to.
pub const MAX_MESH_SIZE: usize = 1 << 23;

/// The most pixels in a picture that blooms, is distorted or is kept as light, and so is held whole.
pub const MAX_CANVAS_PIXELS: usize = 1 << 26;

/// A frame that cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawError {
    /// The camera's viewport is empty, or has a side above [`MAX_SIDE`].
    #[error("a picture cannot be {}x{} pixels: each side must be from 1 to {MAX_SIDE}", .0[0], .0[1])]
    Size([u32; 2]),
    /// The frame is past [`MAX_FRAGMENTS`].
    #[error(
        "the sprites and meshes of one frame cover more than the limit of {MAX_FRAGMENTS} pixels in all: \
         draw a smaller picture, or move the camera back"
    )]
    Overdraw,
    /// The picture is past [`MAX_CANVAS_PIXELS`].
    #[error("bloom, distortion and linear output have a limit of {MAX_CANVAS_PIXELS} pixels")]
    Canvas,
    /// The frame is past [`MAX_MESH_SIZE`].
    #[error(
        "the meshes of one frame have more than the limit of {MAX_MESH_SIZE} vertices and triangles in all"
    )]
    Meshes,
}

/// Whether a picture of this width and height can be drawn.
pub fn check_size(size: [u32; 2]) -> Result<(), DrawError> {
    if size.iter().all(|side| (1..=MAX_SIDE).contains(side)) { Ok(()) } else { Err(DrawError::Size(size)) }
}

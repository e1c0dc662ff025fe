//! Why pictures could not be made.

use brisance_raster::DrawError;

use crate::WriteError;

/// Why a [`Show`](super::Show) could not be planned, drawn or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was asked for is impossible, or past a limit. The text says which.
    #[error("{0}")]
    Request(String),
    /// A frame was refused.
    #[error(transparent)]
    Draw(#[from] DrawError),
    /// The GPU failed.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] brisance_wgpu::Error),
    /// A file or folder could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// Sheets could not be read, or are not all the parts of one job. The text says which.
    #[error("{0}")]
    Join(String),
    /// The caller broke off the work.
    #[error("it was cancelled")]
    Cancelled,
}

pub(super) fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Request(message())) }
}

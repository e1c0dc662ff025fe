//! What can go wrong on a GPU.

/// Why the GPU could not do something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No graphics adapter was found, or it gave no device.
    #[error("no GPU can be used: {0}")]
    NoAdapter(String),
    /// The device cannot do something that is needed, such as running compute shaders.
    #[error("this GPU has no {0}")]
    Unsupported(&'static str),
    /// The driver has taken the device away. Everything made on it must be made again on a new one.
    #[error("the GPU device was lost")]
    Lost,
    /// Something is larger than the device's limits allow.
    #[error("{what} needs {needed}, but the device's `{limit}` is {allowed}")]
    Limit {
        /// What was being made.
        what: String,
        /// The field of [`wgpu::Limits`] to raise.
        limit: &'static str,
        /// In that field's unit.
        needed: u64,
        /// That field's value.
        allowed: u64,
    },
    /// The simulator's buffers would pass its [limit](crate::Simulator::set_memory_limit).
    #[error("{what} would take the GPU simulation past its memory limit of {limit} bytes")]
    MemoryLimit {
        /// What was being made.
        what: String,
        /// In bytes.
        limit: u64,
    },
    /// The device refused some work, such as a format that it cannot blend or a shader that is too much for it.
    #[error("the GPU's driver refused: {0}")]
    Refused(String),
    /// The device has no memory left.
    #[error("the GPU is out of memory")]
    OutOfMemory,
    /// The frame is past a limit that holds for every renderer.
    #[error(transparent)]
    Draw(#[from] brisance_raster::DrawError),
    /// What the host passed in does not fit together. The text says how.
    #[error("{0}")]
    Usage(&'static str),
}

impl Error {
    pub(crate) fn check_limit(
        what: &str,
        limit: &'static str,
        needed: u64,
        allowed: u64,
    ) -> Result<(), Self> {
        if needed <= allowed {
            Ok(())
        } else {
            Err(Self::Limit { what: what.into(), limit, needed, allowed })
        }
    }
}

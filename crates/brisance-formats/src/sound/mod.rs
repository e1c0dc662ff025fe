//! Sound files to samples.

mod vorbis;
mod wav;

use std::sync::Arc;

use brisance_effect::Audio;

use crate::{ReadError, limits};

/// A decoded sound file. Clones share the samples.
#[derive(Clone, Debug)]
pub struct Recording {
    /// Of more than two channels, the front left and right.
    pub audio: Arc<Audio>,
    /// The usual extension of the file's format, whatever the file is called.
    pub extension: &'static str,
}

/// Why a file is no sound.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SoundError {
    /// The file cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The content is of no known format.
    #[error("it is not a WAV or Ogg Vorbis sound")]
    Format,
    /// It is too long.
    #[error("its samples exceed the limit of {}", limits::SOUND_SAMPLES)]
    TooLong,
    /// The decoder's complaint.
    #[error("{0}")]
    Damaged(String),
}

fn damaged(error: impl ToString) -> SoundError {
    SoundError::Damaged(error.to_string())
}

impl Recording {
    /// Decodes uncompressed WAV or Ogg Vorbis, told apart by content.
    pub fn decode(bytes: &[u8]) -> Result<Self, SoundError> {
        Self::decode_counting(bytes, &mut 0)
    }

    /// `work` grows by the numbers that are decoded, even on the way to an error.
    pub(crate) fn decode_counting(bytes: &[u8], work: &mut usize) -> Result<Self, SoundError> {
        let (audio, extension) = match bytes.first_chunk() {
            Some(b"RIFF") => (wav::decode(bytes, work)?, "wav"),
            Some(b"OggS") => (vorbis::decode(bytes, work)?, "ogg"),
            _ => return Err(SoundError::Format),
        };
        if audio.rate == 0 || audio.frames() == 0 {
            return Err(damaged("it has no samples"));
        }
        Ok(Self { audio: Arc::new(audio), extension })
    }
}

/// Keeps the first channel, and the one numbered `right` if there are several.
fn front_pair(rate: u32, samples: &[f32], channels: usize, right: usize) -> Audio {
    let kept = if channels > 1 { &[0, right][..] } else { &[0] };
    let samples =
        samples.chunks_exact(channels.max(1)).flat_map(|frame| kept.iter().map(|&channel| frame[channel]));
    let samples = samples.map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) });
    Audio { rate, is_stereo: channels > 1, samples: samples.collect() }
}

//! Uncompressed WAV.
//!
//! `hound` loses its place after a chunk of odd length, and refuses headers that games play. So it is given
//! only the format, tidied, and the samples.

use std::io::Read;

use brisance_effect::Audio;

use super::{SoundError, damaged, front_pair};
use crate::limits;

const EXTENSIBLE: [u8; 2] = [0xfe, 0xff];

pub fn decode(bytes: &[u8], work: &mut usize) -> Result<Audio, SoundError> {
    let (header, data) = essentials(bytes).ok_or_else(|| damaged("its header is cut short or corrupt"))?;
    let reader = hound::WavReader::new(header.as_slice().chain(data)).map_err(damaged)?;
    let (spec, count) = (reader.spec(), reader.len() as usize);
    if count > limits::SOUND_SAMPLES {
        return Err(SoundError::TooLong);
    }
    *work += count.min(data.len());
    let full = 2f32.powi(i32::from(spec.bits_per_sample) - 1);
    let samples: Result<Vec<f32>, _> = match spec.sample_format {
        hound::SampleFormat::Float => reader.into_samples().collect(),
        hound::SampleFormat::Int => {
            reader.into_samples::<i32>().map(|sample| Ok(sample? as f32 / full)).collect()
        }
    };
    Ok(front_pair(spec.sample_rate, &samples.map_err(damaged)?, spec.channels.into(), 1))
}

/// A plain header, and the bytes from the first sample on.
fn essentials(file: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let (mut rest, mut format) = (file.get(8..)?.strip_prefix(b"WAVE")?, None);
    let declared = loop {
        let (name, length) = (rest.split_off(..4)?, u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?));
        if name == b"data" {
            break length;
        }
        let body = rest.split_off(..length as usize)?;
        format = format.or((name == b"fmt ").then_some(body));
        rest = rest.strip_prefix(&[0]).filter(|_| length % 2 == 1).unwrap_or(rest);
    };
    let (format, frame_bytes) = tidied(format?)?;
    // A program that writes to a pipe cannot go back to fill in the length.
    let length = if declared == u32::MAX { rest.len().try_into().ok()? } else { declared };
    let lengths = [format.len() as u32, length - length.checked_rem(frame_bytes)?].map(u32::to_le_bytes);
    Some(([&b"RIFF\0\0\0\0WAVEfmt "[..], &lengths[0], &format, b"data", &lengths[1]].concat(), rest))
}

/// A format chunk without what says nothing about the samples, and the bytes of a frame.
fn tidied(chunk: &[u8]) -> Option<(Vec<u8>, u32)> {
    let mut format = chunk.get(..if chunk.starts_with(&EXTENSIBLE) { 40 } else { 16 })?.to_vec();
    let rate = u32::from_le_bytes(*format[4..].first_chunk()?);
    let frame_bytes = u16::from_le_bytes(*format[12..].first_chunk()?).into();
    format[8..12].copy_from_slice(&rate.checked_mul(frame_bytes)?.to_le_bytes());
    // Valid bits are the high ones of their bytes, where `hound` would take the low ones.
    format.iter_mut().skip(18).take(2).for_each(|byte| *byte = 0);
    Some((format, frame_bytes))
}

//! Ogg Vorbis.
//!
//! `lewton` trusts the counts in a stream's headers. So the comments are never parsed, and the sizes of the
//! codebooks are checked before it sees them.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use brisance_effect::Audio;
use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;

use super::{SoundError, damaged, front_pair};
use crate::limits;

pub fn decode(bytes: &[u8], work: &mut usize) -> Result<Audio, SoundError> {
    // The decoder panics on some streams that contradict themselves.
    catch_unwind(AssertUnwindSafe(|| decode_first_stream(bytes, work)))
        .unwrap_or_else(|_| Err(damaged("its stream is invalid")))
}

fn decode_first_stream(bytes: &[u8], work: &mut usize) -> Result<Audio, SoundError> {
    let mut pages = ogg::PacketReader::new(Cursor::new(bytes));
    let mut header =
        || pages.read_packet_expected().map_err(|_| damaged("its headers are cut short or corrupt"));
    let (first, _comments, setup) = (header()?, header()?, header()?);
    let identity = read_header_ident(&first.data).map_err(|_| SoundError::Format)?;
    let refusal = || {
        damaged(format!(
            "its codebooks are invalid, or exceed the limit of {} numbers",
            limits::CODEBOOK_VALUES
        ))
    };
    *work += codebook_values(&setup.data).ok_or_else(refusal)? as usize;
    let blocks = (identity.blocksize_0, identity.blocksize_1);
    let setup = read_header_setup(&setup.data, identity.audio_channels, blocks).map_err(damaged)?;

    let (channels, mut window, mut samples) =
        (usize::from(identity.audio_channels), PreviousWindowRight::new(), Vec::new());
    while let Some(packet) = pages.read_packet().map_err(damaged)? {
        if packet.stream_serial() == first.stream_serial() && !packet.data.is_empty() {
            let decoded: InterleavedSamples<f32> =
                read_audio_packet_generic(&identity, &setup, &packet.data, &mut window).map_err(damaged)?;
            *work += decoded.samples.len();
            if samples.len() + decoded.samples.len() > limits::SOUND_SAMPLES {
                return Err(SoundError::TooLong);
            }
            samples.extend(decoded.samples);
            if packet.last_in_stream() {
                samples.truncate(
                    usize::try_from(packet.absgp_page()).unwrap_or(usize::MAX).saturating_mul(channels),
                );
                break;
            }
        }
    }
    // Vorbis puts a centre channel between left and right.
    Ok(front_pair(
        identity.audio_sample_rate,
        &samples,
        channels,
        if matches!(channels, 2 | 4) { 1 } else { 2 },
    ))
}

struct Bits<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl Bits<'_> {
    fn take(&mut self, count: u32) -> Option<u64> {
        (0..count).try_fold(0, |value, place| {
            let bit = self.bytes.get((self.position / 8) as usize)? >> (self.position % 8) & 1;
            self.position += 1;
            Some(value | u64::from(bit) << place)
        })
    }
}

/// Walks the codebooks of a setup header, as section 3.2.1 of the Vorbis I specification lays them out.
fn codebook_values(setup: &[u8]) -> Option<u64> {
    let (mut bits, mut room) =
        (Bits { bytes: setup.strip_prefix(b"\x05vorbis")?, position: 0 }, limits::CODEBOOK_VALUES);
    for _ in 0..=bits.take(8)? {
        let (_signature, dimensions, entries) =
            (bits.take(24)?, bits.take(16).filter(|&count| count > 0)?, bits.take(24)?);
        room = room.checked_sub(entries * dimensions)?;
        skip_codeword_lengths(&mut bits, entries)?;
        let fits = |root: &u64| root.checked_pow(dimensions as u32).is_some_and(|power| power <= entries);
        let values = match bits.take(4)? {
            0 => continue,
            1 => (1..).take_while(fits).count() as u64,
            _ => entries * dimensions,
        };
        let (_range, width, _is_cumulative) = (bits.take(64)?, bits.take(4)? + 1, bits.take(1)?);
        bits.position += values * width;
    }
    Some(limits::CODEBOOK_VALUES - room)
}

fn skip_codeword_lengths(bits: &mut Bits, entries: u64) -> Option<()> {
    if bits.take(1)? == 1 {
        let mut rest = entries;
        for _length in bits.take(5)?..32 {
            rest = rest.checked_sub(bits.take(u64::BITS - rest.leading_zeros())?)?;
        }
        return (rest == 0).then_some(());
    }
    let is_sparse = bits.take(1)? == 1;
    for _ in 0..entries {
        if !is_sparse || bits.take(1)? == 1 {
            bits.take(5)?;
        }
    }
    Some(())
}

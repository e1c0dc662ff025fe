//! Sound files.

use std::fs::File;
use std::io::{self, BufWriter};

use brisance_effect::Audio;
use hound::{SampleFormat, WavSpec, WavWriter};

/// Writes 16-bit samples.
pub fn write(file: File, audio: &Audio) -> io::Result<()> {
    let channels = 1 + u16::from(audio.is_stereo);
    let spec =
        WavSpec { channels, sample_rate: audio.rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let written = WavWriter::new(BufWriter::new(file), spec).and_then(|mut writer| {
        audio.samples.iter().try_for_each(|sample| writer.write_sample((sample * 32768.0).round() as i16))?;
        writer.finalize()
    });
    written.map_err(io::Error::other)
}

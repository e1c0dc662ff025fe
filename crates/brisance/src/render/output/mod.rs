//! Picture files. Each frame is written as it is drawn, and the files appear only once all are complete.

mod changes;
mod gif;
mod palette;
mod png;
mod wav;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use brisance_effect::{Audio, Image};

use super::error::require;
use super::{Error, Shot, Show};
use crate::staging::{Staging, WriteError};

/// A GIF counts in hundredths of a second, and viewers slow down any frame shorter than two.
const GIF_MAX_FPS: f64 = 50.0;
/// How many frames a GIF's colours are chosen from.
const PALETTE_FRAMES: u32 = 24;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.png`: a still, or an animated PNG if there are several frames.
    Png,
    /// `.apng`: an animated PNG.
    Apng,
    /// `.gif`: an animation of at most 255 colours.
    Gif,
    /// `.png` with `%d`, `%04d` or `####` in its name: a file for each frame, numbered from 0.
    Sequence,
}

/// Where pictures go, and in what format.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    path: PathBuf,
    format: Format,
    audio: Option<(PathBuf, Audio)>,
}

/// The name of a sequence's files.
struct Pattern<'a> {
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Pattern<'a> {
    fn find(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let printf = name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits = if width.is_empty() { 1 } else { width.strip_prefix('0')?.parse::<u8>().ok()? };
            Some(Self { before: &name[..at], digits: digits.into(), after })
        });
        printf.or_else(|| {
            let (before, marks) = name.split_at(name.find("##")?);
            let after = marks.trim_start_matches('#');
            Some(Self { before, digits: marks.len() - after.len(), after })
        })
    }
}

impl Output {
    /// Takes the format from the path's extension.
    pub fn new(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") if Pattern::find(&path).is_some() => Format::Sequence,
            Some("png") => Format::Png,
            Some("apng") => Format::Apng,
            Some("gif") => Format::Gif,
            _ => {
                return Err(Error::Request(format!(
                    "cannot tell what to write from `{}`: end it in .png, .gif or .apng, \
                     or number a sequence as in frames/%04d.png",
                    path.display()
                )));
            }
        };
        Ok(Self { path, format, audio: None })
    }

    /// Also writes a [mix](Show::mix), as a 16-bit WAV file.
    pub fn with_audio(self, path: impl Into<PathBuf>, audio: Audio) -> Self {
        Self { audio: Some((path.into(), audio)), ..self }
    }

    /// The kind of file.
    pub fn format(&self) -> Format {
        self.format
    }

    /// A frame rate that the format keeps exactly.
    pub fn default_fps(&self) -> f64 {
        if self.format == Format::Gif { 25.0 } else { 30.0 }
    }

    /// Fails if the format cannot play this fast.
    pub fn check_fps(&self, fps: f64) -> Result<(), Error> {
        require(self.format != Format::Gif || fps <= GIF_MAX_FPS, || {
            format!("a GIF plays at most {GIF_MAX_FPS} frames a second; for more, write an .apng")
        })
    }
}

type Sink = BufWriter<File>;

/// Writes the frames of one file.
trait Encoder {
    fn add(&mut self, image: &Image) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub(super) fn save(
    show: &mut Show,
    shot: &Shot,
    output: &Output,
    progress: &mut dyn FnMut(&Image),
) -> Result<(), Error> {
    shot.times.check(shot.size)?;
    output.check_fps(shot.times.fps)?;
    let failure = |error| Error::from(WriteError(output.path.clone(), error));
    let mut staging = staging_beside(&output.path)?;
    let staged_audio = output.audio.as_ref().map(|(path, audio)| stage_audio(path, audio)).transpose()?;
    if let (Format::Sequence, Some(Pattern { before, digits, after })) =
        (output.format, Pattern::find(&output.path))
    {
        let mut number = 0;
        show.play(shot, |image| {
            let mut sink = BufWriter::new(staging.create(format!("{before}{number:0digits$}{after}"))?);
            png::write_still(&mut sink, image, shot).and_then(|()| sink.flush()).map_err(failure)?;
            number += 1;
            progress(image);
            Ok::<_, Error>(())
        })?;
    } else {
        let mut sink = BufWriter::new(staging.create(output.path.file_name().unwrap_or_default())?);
        let mut encoder = if output.format == Format::Gif {
            let mut colors = palette::Survey::new(shot.background);
            let sample = Shot { times: shot.times.thinned(PALETTE_FRAMES), ..*shot };
            show.play_unchecked(&sample, |image| {
                colors.add(image);
                Ok::<_, Error>(())
            })?;
            gif::encoder(&mut sink, shot, colors.palette())
        } else {
            png::encoder(&mut sink, shot, output.format == Format::Apng || shot.times.count() > 1)
        }
        .map_err(failure)?;
        show.play(shot, |image| encoder.add(image).map(|()| progress(image)).map_err(failure))?;
        encoder.finish().and_then(|()| sink.flush()).map_err(failure)?;
    }
    staging.commit()?;
    Ok(staged_audio.map_or(Ok(()), Staging::commit)?)
}

fn staging_beside(path: &Path) -> Result<Staging, WriteError> {
    Staging::new(path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")))
}

fn stage_audio(path: &Path, audio: &Audio) -> Result<Staging, WriteError> {
    let mut staging = staging_beside(path)?;
    let file = staging.create(path.file_name().unwrap_or_default())?;
    wav::write(file, audio).map_err(|error| WriteError(path.into(), error))?;
    Ok(staging)
}

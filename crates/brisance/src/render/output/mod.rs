//! Picture files. Frames are written as they are drawn, and the files appear only once all are complete.

mod changes;
mod exr;
mod gif;
mod mp4;
mod palette;
mod png;
mod save;
mod wav;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use brisance_effect::{Audio, Image};

pub(super) use self::changes::Region;
pub(super) use self::gif::write as write_gif;
pub(super) use self::png::write_still;
pub(super) use self::save::save;
use super::error::require;
use super::{Error, Request, Shot, When};

/// A GIF counts in hundredths of a second, and viewers slow down any frame shorter than two.
const GIF_MAX_FPS: f64 = 50.0;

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
    /// `.exr`: a still in linear light, before tone mapping.
    Exr,
    /// `.exr`, numbered like a [`Sequence`](Self::Sequence).
    ExrSequence,
    /// `.mp4`: a video with the effects' sounds. It needs `ffmpeg` on the path.
    Mp4,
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
            Some("exr") if Pattern::find(&path).is_some() => Format::ExrSequence,
            Some("exr") => Format::Exr,
            Some("mp4") => Format::Mp4,
            _ => {
                return Err(Error::Request(format!(
                    "cannot tell what to write from `{}`: end it in .png, .gif, .apng, .mp4 or .exr, \
                     or number a sequence as in frames/%04d.png",
                    path.display()
                )));
            }
        };
        Ok(Self { path, format, audio: None })
    }

    /// Also writes a [mix](super::Show::mix), as a 16-bit WAV file.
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

    /// Fails if the format cannot hold what is asked for.
    pub fn check(&self, request: &Request) -> Result<(), Error> {
        let fps = if let When::Animation { fps, .. } = request.when { Some(fps) } else { None };
        self.check_holds(fps, request.background.color())
    }

    /// A still has no `fps`.
    fn check_holds(&self, fps: Option<f64>, background: Option<[f32; 3]>) -> Result<(), Error> {
        require(self.format != Format::Gif || fps.is_none_or(|fps| fps <= GIF_MAX_FPS), || {
            format!("a GIF plays at most {GIF_MAX_FPS} frames a second; for more, write an .apng")
        })?;
        require(self.format != Format::Exr || fps.is_none(), || {
            "an .exr holds one frame; for more, number them as in frames/%04d.exr".into()
        })?;
        require(self.format != Format::Mp4 || background.is_some(), || {
            "an .mp4 cannot be transparent; give it a background, or write an .apng or a sequence".into()
        })
    }

    /// The first file that saving a shot would replace, if any.
    pub fn replaces(&self, shot: &Shot) -> Option<PathBuf> {
        let files = if self.pattern().is_some() { shot.times.count() } else { 1 };
        let pictures = (0..files).map(|number| self.path.with_file_name(self.file_name(number)));
        let audio = self.audio.iter().map(|(path, _)| path.clone());
        pictures.chain(audio).find(|path| path.symlink_metadata().is_ok())
    }

    /// The existing files of a sequence that are numbered past a shot's last frame, in order.
    pub fn later_frames(&self, shot: &Shot) -> Vec<PathBuf> {
        let Some(Pattern { before, after, .. }) = self.pattern() else {
            return Vec::new();
        };
        let number = |name: OsString| {
            let number: u32 = name.to_str()?.strip_prefix(before)?.strip_suffix(after)?.parse().ok()?;
            (number >= shot.times.count() && self.file_name(number) == name).then_some(number)
        };
        let entries = folder_of(&self.path).read_dir().into_iter().flatten().flatten();
        let mut numbers: Vec<_> = entries.filter_map(|entry| number(entry.file_name())).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| self.path.with_file_name(self.file_name(number))).collect()
    }

    fn pattern(&self) -> Option<Pattern<'_>> {
        Pattern::find(&self.path).filter(|_| matches!(self.format, Format::Sequence | Format::ExrSequence))
    }

    /// The name of the file that holds a frame.
    fn file_name(&self, number: u32) -> OsString {
        match self.pattern() {
            Some(Pattern { before, digits, after }) => format!("{before}{number:0digits$}{after}").into(),
            None => self.path.file_name().unwrap_or_default().into(),
        }
    }
}

type Sink = BufWriter<File>;

/// Writes the frames of one file.
trait Encoder {
    fn add(&mut self, image: &Image) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

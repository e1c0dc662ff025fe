//! H.264 video, encoded by an `ffmpeg` that the frames are piped to.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use brisance_effect::{Audio, Image};
use tempfile::{NamedTempFile, TempPath};

use super::{Encoder, wav};
use crate::render::Shot;

/// What every player and browser plays, with its colours declared.
const VIDEO: &str = "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p \
    -c:v libx264 -crf 16 -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv \
    -movflags +faststart -f mp4 -y";
/// Seconds over which sound that outlasts the pictures fades out.
const FADE: f64 = 0.05;
/// The most lines of a failing `ffmpeg`'s own that are passed on.
const LOG_LINES: usize = 5;

struct Mp4 {
    ffmpeg: Child,
    /// A file, since a pipe that nobody reads would fill.
    log: File,
    _sound: Option<TempPath>,
    bytes: Vec<u8>,
}

/// Starts writing to `path`.
pub fn encoder(path: &Path, shot: &Shot, sound: Option<&Audio>) -> io::Result<Box<dyn Encoder>> {
    let [width, height] = shot.size.map(|side| side.next_multiple_of(2));
    let (log, fps) = (tempfile::tempfile()?, shot.times.fps);
    let mut command = Command::new("ffmpeg");
    // Without `-xerror`, a disk that fills while the file is being closed can pass for success.
    let input = format!(
        "-v error -xerror -f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {fps} -i pipe:0"
    );
    command.args(input.split_whitespace());
    let sound = sound.map(save).transpose()?;
    if let Some(sound) = &sound {
        let end = f64::from(shot.times.count()) / fps;
        let fade = format!("atrim=end={end},afade=t=out:st={}:d={FADE}", (end - FADE).max(0.0));
        command
            .args(["-f", "wav", "-i"])
            .arg(file_url(sound))
            .args(["-af", &fade, "-c:a", "aac", "-b:a", "192k"]);
    }
    command.args(VIDEO.split_whitespace()).arg(file_url(path));
    let started = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn();
    let ffmpeg = started.map_err(|error| {
        io::Error::other(match error.kind() {
            io::ErrorKind::NotFound => {
                "an .mp4 needs `ffmpeg`, which is not on the path: install it, or write an .apng or a .gif"
                    .into()
            }
            _ => format!("`ffmpeg` could not be started: {error}"),
        })
    })?;
    Ok(Box::new(Mp4 { ffmpeg, log, _sound: sound, bytes: Vec::new() }))
}

fn save(sound: &Audio) -> io::Result<TempPath> {
    let (file, path) = NamedTempFile::new()?.into_parts();
    wav::write(file, sound).map(|()| path)
}

/// Without the prefix, a path could be taken for an option or a protocol.
fn file_url(path: &Path) -> OsString {
    ["file:".as_ref(), path.as_os_str()].into_iter().collect()
}

impl Mp4 {
    /// Ends the input, and tells how `ffmpeg` fared.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut log = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut log)?;
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().take(LOG_LINES).collect();
        Err(io::Error::other(format!("`ffmpeg` failed ({status}): {}", lines.join("; "))))
    }
}

impl Encoder for Mp4 {
    /// The video's sides are even, so an odd picture's last column or row is repeated.
    fn add(&mut self, image: &Image) -> io::Result<()> {
        let rows = image.rgba.chunks(image.width as usize * 4);
        self.bytes.clear();
        for row in rows.clone().chain(rows.rev().take(image.height as usize % 2)) {
            self.bytes.extend_from_slice(row);
            self.bytes.extend_from_slice(&row[row.len() - image.width as usize % 2 * 4..]);
        }
        let pipe = self.ffmpeg.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        // A broken pipe says less than what `ffmpeg` gives as its reason.
        pipe.write_all(&self.bytes).or_else(|error| self.wait().and(Err(error)))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.wait()
    }
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}

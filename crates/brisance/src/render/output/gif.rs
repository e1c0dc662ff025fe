//! GIF. Frames are dithered and compressed a batch at a time, on several threads.

use std::convert::Infallible;
use std::io;

use brisance_effect::Image;
use gif::{DisposalMethod, Frame, Repeat};

use super::changes::Region;
use super::palette::{CLEAR, Palette, Survey};
use super::{Encoder, Sink};
use crate::render::{Error, Shot, Show};
use crate::workers;

/// How many frames the colours are chosen from.
const PALETTE_FRAMES: u32 = 24;
/// The most pixels of finished frames that are held. An animation with no more than this is drawn only once.
const HELD_PIXELS: u64 = 1 << 25;
/// The frames of a longer one that wait for each thread.
const FRAMES_A_THREAD: usize = 4;
/// One in so many rows is compressed on trial.
const TRIAL_STEP: usize = 8;

/// Writes frames that are already drawn: at least one.
pub fn write(sink: &mut Sink, frames: &[Image], shot: &Shot, threads: usize) -> io::Result<()> {
    let mut colors = Survey::new(shot.background);
    frames.iter().step_by(frames.len().div_ceil(PALETTE_FRAMES as usize)).for_each(|frame| colors.add(frame));
    let mut writer = Writer::new(sink, shot, colors.palette(), threads)?;
    frames.chunks(threads * FRAMES_A_THREAD).try_for_each(|batch| writer.add(batch))?;
    writer.finish()
}

/// The colours for a shot that is too long to be held, which need some of its frames to be drawn beforehand.
pub fn survey(show: &mut Show, shot: &Shot) -> Result<Option<Palette>, Error> {
    if shot.times.count() <= most_held(shot) {
        return Ok(None);
    }
    let mut colors = Survey::new(shot.background);
    show.play_unchecked(&Shot { times: shot.times.thinned(PALETTE_FRAMES), ..*shot }, |image| {
        colors.add(image);
        Ok::<_, Error>(())
    })?;
    Ok(Some(colors.palette()))
}

fn most_held(Shot { size: [width, height], .. }: &Shot) -> u32 {
    (HELD_PIXELS / (u64::from(*width) * u64::from(*height))).max(1) as u32
}

/// Takes what [`survey`] gave.
pub fn encoder<'a>(
    sink: &'a mut Sink,
    shot: &Shot,
    palette: Option<Palette>,
    threads: usize,
) -> io::Result<Box<dyn Encoder + 'a>> {
    let Some(palette) = palette else {
        return Ok(Box::new(Held { sink, shot: *shot, threads, frames: Vec::new() }));
    };
    let batch = (threads * FRAMES_A_THREAD).min(most_held(shot) as usize);
    Ok(Box::new(Streamed { writer: Writer::new(sink, shot, palette, threads)?, batch, frames: Vec::new() }))
}

struct Held<'a> {
    sink: &'a mut Sink,
    shot: Shot,
    threads: usize,
    frames: Vec<Image>,
}

impl Encoder for Held<'_> {
    fn add(&mut self, image: &Image) -> io::Result<()> {
        self.frames.push(image.clone());
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        write(self.sink, &self.frames, &self.shot, self.threads)
    }
}

struct Streamed<'a> {
    writer: Writer<'a>,
    batch: usize,
    frames: Vec<Image>,
}

impl Encoder for Streamed<'_> {
    fn add(&mut self, image: &Image) -> io::Result<()> {
        self.frames.push(image.clone());
        if self.frames.len() < self.batch {
            Ok(())
        } else {
            self.writer.add(&std::mem::take(&mut self.frames))
        }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.writer.add(&self.frames)?;
        self.writer.finish()
    }
}

struct Writer<'a> {
    encoder: gif::Encoder<&'a mut Sink>,
    palette: Palette,
    shot: Shot,
    threads: usize,
    written: u32,
    /// The indices of the last frame.
    last: Vec<u8>,
}

impl<'a> Writer<'a> {
    fn new(sink: &'a mut Sink, shot: &Shot, palette: Palette, threads: usize) -> io::Result<Self> {
        const { assert!(brisance_raster::MAX_SIDE <= u16::MAX as u32) };
        let [width, height] = shot.size.map(|side| side as u16);
        let mut encoder =
            gif::Encoder::new(sink, width, height, palette.table()).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, palette, shot: *shot, threads, written: 0, last: Vec::new() })
    }

    fn add(&mut self, images: &[Image]) -> io::Result<()> {
        let (palette, last, shot) = (&self.palette, &self.last, &self.shot);
        let mut indices = each(self.threads, images.len(), |index| palette.dither(&images[index]));
        let frames = each(self.threads, images.len(), |index| {
            let before = index.checked_sub(1).map_or(last, |before| &indices[before]);
            compress(before, &indices[index], shot)
        });
        // Rounding each frame's end, and not its length, keeps the whole on time.
        let hundredths = |frames: u32| (f64::from(frames) * 100.0 / shot.times.fps).round();
        for frame in frames {
            let delay = (hundredths(self.written + 1) - hundredths(self.written)) as u16;
            self.encoder.write_lzw_pre_encoded_frame(&Frame { delay, ..frame }).map_err(io::Error::other)?;
            self.written += 1;
        }
        self.last = indices.pop().unwrap_or_default();
        Ok(())
    }

    fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

fn each<T: Send>(threads: usize, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let Ok(results) =
        workers::share(0..threads.min(count), 0..count, |_, job| Ok::<_, Infallible>(work(job)));
    results
}

/// A frame, given its indices and those of the one before, if any.
fn compress(before: &[u8], indices: &[u8], shot: &Shot) -> Frame<'static> {
    let (width, is_transparent) = (shot.size[0] as usize, shot.background.is_none());
    // A transparent frame is wiped before the next.
    let shown = if is_transparent { &[] } else { before };
    let region = Region::changed(shown, indices, width);
    let whole = region.rows(indices, width).collect::<Vec<_>>().concat();
    let mut patch = Vec::new();
    for (old, new) in region.rows(shown, width).zip(whole.chunks(region.width)) {
        patch.extend(old.iter().zip(new).map(|(old, new)| if old == new { CLEAR } else { *new }));
    }
    // Leaving unchanged pixels clear helps where little moves, and harms where much does.
    let trial = |indices: &[u8]| {
        let rows: Vec<_> = indices.chunks(region.width).step_by(TRIAL_STEP).collect();
        compressed(rows.concat()).buffer.len()
    };
    let is_patch = !patch.is_empty() && trial(&patch) < trial(&whole);
    Frame {
        dispose: if is_transparent { DisposalMethod::Background } else { DisposalMethod::Keep },
        transparent: (is_transparent || is_patch).then_some(CLEAR),
        left: region.left as u16,
        top: region.top as u16,
        width: region.width as u16,
        height: region.height as u16,
        ..compressed(if is_patch { patch } else { whole })
    }
}

fn compressed(indices: Vec<u8>) -> Frame<'static> {
    let mut frame = Frame { buffer: indices.into(), ..Frame::default() };
    frame.make_lzw_pre_encoded();
    frame
}

#[cfg(test)]
mod tests {
    use std::io::{BufWriter, Write};

    use super::*;
    use crate::render::{Lens, Times, Viewpoint};

    #[test]
    fn frames_give_the_same_file_held_or_streamed_and_on_any_threads() {
        let shot = Shot {
            size: [33, 21],
            times: Times { start: 0.0, duration: 1.0, fps: 21.0 },
            viewpoint: Viewpoint { position: [1.0; 3], look_at: [0.0; 3] },
            lens: Lens::default(),
            background: Some([0.0; 3]),
            ambient: 1.0,
            ground: false,
            shake: false,
            film: Default::default(),
        };
        let frame = |time: u32| {
            Image::from_fn(33, 21, |x, y| {
                [(x * 7) as u8, (y * 9) as u8, if x == time { 255 } else { 0 }, 255]
            })
        };
        let frames: Vec<_> = (0..21).map(frame).collect();
        let file = |is_streamed: bool, threads| {
            let (file, mut colors) = (tempfile::NamedTempFile::new().unwrap(), Survey::new(shot.background));
            frames.iter().for_each(|frame| colors.add(frame));
            let mut sink = BufWriter::new(file.reopen().unwrap());
            let mut encoder =
                encoder(&mut sink, &shot, is_streamed.then(|| colors.palette()), threads).unwrap();
            frames.iter().for_each(|frame| encoder.add(frame).unwrap());
            encoder.finish().and_then(|()| sink.flush()).unwrap();
            std::fs::read(file).unwrap()
        };
        let held = file(false, 1);
        assert_eq!(gif::Decoder::new(&held[..]).unwrap().into_iter().flatten().count(), 21);
        assert!(held == file(true, 1) && held == file(true, 3) && held == file(false, 2));
    }
}

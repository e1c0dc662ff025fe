//! GIF.

use std::io;

use brisance_effect::Image;
use gif::{DisposalMethod, Frame, Repeat};

use super::changes::Region;
use super::palette::{CLEAR, Palette};
use super::{Encoder, Sink};
use crate::render::Shot;

struct Gif<'a> {
    encoder: gif::Encoder<&'a mut Sink>,
    palette: Palette,
    fps: f64,
    is_transparent: bool,
    frames: u32,
    /// What the viewer shows before the next frame; empty if that is to be stored whole.
    shown: Vec<u8>,
}

pub fn encoder<'a>(sink: &'a mut Sink, shot: &Shot, palette: Palette) -> io::Result<Box<dyn Encoder + 'a>> {
    let [width, height] = shot.size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(sink, width, height, &palette.table()).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    let (fps, is_transparent) = (shot.times.fps, shot.background.is_none());
    Ok(Box::new(Gif { encoder, palette, fps, is_transparent, frames: 0, shown: Vec::new() }))
}

impl Encoder for Gif<'_> {
    fn add(&mut self, image: &Image) -> io::Result<()> {
        let (indices, width) = (self.palette.dither(image), image.width as usize);
        let region = Region::changed(&self.shown, &indices, width);
        // Rounding each frame's end, and not its length, keeps the whole on time.
        let hundredths = |frames: u32| (f64::from(frames) * 100.0 / self.fps).round();
        let frame = Frame {
            delay: (hundredths(self.frames + 1) - hundredths(self.frames)) as u16,
            dispose: if self.is_transparent { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: self.is_transparent.then_some(CLEAR),
            left: region.left as u16,
            top: region.top as u16,
            width: region.width as u16,
            height: region.height as u16,
            buffer: region.pixels(&indices, width).copied().collect(),
            ..Frame::default()
        };
        let mut smallest = compressed(frame.clone());
        if !self.shown.is_empty() {
            // Leaving unchanged pixels clear helps where little moves, and harms where much does.
            let pairs = region.pixels(&self.shown, width).zip(frame.buffer.iter());
            let buffer = pairs.map(|(old, new)| if old == new { CLEAR } else { *new }).collect();
            let patch = compressed(Frame { buffer, transparent: Some(CLEAR), ..frame.clone() });
            smallest = std::cmp::min_by_key(smallest, patch, |frame| frame.buffer.len());
        }
        self.frames += 1;
        if !self.is_transparent {
            self.shown = indices;
        }
        self.encoder.write_lzw_pre_encoded_frame(&smallest).map_err(io::Error::other)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

fn compressed(mut frame: Frame) -> Frame {
    frame.make_lzw_pre_encoded();
    frame
}

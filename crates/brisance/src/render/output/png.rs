//! PNG, still or animated.

use std::io;

use brisance_effect::Image;

use super::changes::Region;
use super::{Encoder, Sink};
use crate::render::Shot;

struct Png<'a> {
    writer: png::Writer<&'a mut Sink>,
    is_opaque: bool,
    is_animated: bool,
    previous: Vec<[u8; 4]>,
}

pub fn write_still(sink: &mut Sink, image: &Image, shot: &Shot) -> io::Result<()> {
    let mut encoder = encoder(sink, shot, false)?;
    encoder.add(image)?;
    encoder.finish()
}

pub fn encoder<'a>(sink: &'a mut Sink, shot: &Shot, is_animated: bool) -> io::Result<Box<dyn Encoder + 'a>> {
    let color = if shot.background.is_some() { png::ColorType::Rgb } else { png::ColorType::Rgba };
    let mut encoder = png::Encoder::new(sink, shot.size[0], shot.size[1]);
    encoder.set_color(color);
    if is_animated {
        // So many seconds hold a whole number of frames, even at 29.97 a second.
        let seconds = if shot.times.fps <= 65.0 { 1000.0 } else { 50.0 };
        encoder.set_animated(shot.times.count(), 0)?;
        encoder.set_frame_delay(seconds as u16, (shot.times.fps * seconds).round() as u16)?;
    }
    Ok(Box::new(Png {
        writer: encoder.write_header()?,
        is_opaque: shot.background.is_some(),
        is_animated,
        previous: Vec::new(),
    }))
}

impl Encoder for Png<'_> {
    fn add(&mut self, image: &Image) -> io::Result<()> {
        let width = image.width as usize;
        let region = Region::changed(&self.previous, image.pixels(), width);
        if self.is_animated {
            // The size is checked against the position, which is still the last frame's.
            self.writer.reset_frame_position()?;
            self.writer.set_frame_dimension(region.width as u32, region.height as u32)?;
            self.writer.set_frame_position(region.left as u32, region.top as u32)?;
            image.pixels().clone_into(&mut self.previous);
        }
        let mut bytes = Vec::with_capacity(region.width * region.height * 4);
        for row in region.rows(image.pixels(), width) {
            if self.is_opaque {
                bytes.extend(row.iter().flat_map(|&[r, g, b, _]| [r, g, b]));
            } else {
                bytes.extend(row.as_flattened());
            }
        }
        Ok(self.writer.write_image_data(&bytes)?)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(self.writer.finish()?)
    }
}

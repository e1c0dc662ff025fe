//! OpenEXR: linear light in half floats, with premultiplied alpha.

use std::io;

use brisance_raster::Light;
use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage, f16};

use super::Sink;

pub fn write(sink: &mut Sink, light: Light) -> io::Result<()> {
    let size = (light.image.width as usize, light.image.height as usize);
    let channels = SpecificChannels::rgba(|Vec2(x, y)| -> (f16, f16, f16, f16) {
        light.pixel(x, y).map(|value| f16::from_f32(value).min(f16::MAX)).into()
    });
    // Zipped scan lines, which every reader knows.
    let image = Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels);
    image.write().to_buffered(sink).map_err(io::Error::other)
}

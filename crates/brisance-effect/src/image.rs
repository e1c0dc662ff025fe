//! Pixels in memory: what decoders make and renderers read.

/// An image with 8 bits each of red, green, blue and straight alpha.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// `width * height * 4` bytes, row by row from the top left.
    pub rgba: Vec<u8>,
}

impl Image {
    /// An image whose pixel in column x and row y is `pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, rgba: places.flat_map(|(x, y)| pixel(x, y)).collect() }
    }

    /// The pixels, row by row from the top left.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }
}

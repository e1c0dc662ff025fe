//! Image files to pixels.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use brisance_effect::Image;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::allowance::Allowance;
use crate::{Diagnostic, Location, ReadError, limits};

/// What a decoder may take beyond the pixels, as for a compressed colour profile.
const SCRATCH_BYTES: u64 = 16 << 20;

/// A decoded image file. Clones share the pixels.
#[derive(Clone)]
pub struct Bitmap {
    /// The pixels, as stored.
    pub image: Arc<Image>,
    /// Whether the file has colour, rather than only grey.
    pub has_color: bool,
    /// Whether the file has alpha.
    pub has_alpha: bool,
    /// The usual extension of the file's format, whatever the file is called.
    pub extension: &'static str,
}

/// Why a file is no image.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    /// The file cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The image is empty or too large.
    #[error("it is {0} by {1} pixels, and a side must be from 1 to the limit of {side}", side = limits::IMAGE_SIDE)]
    Size(u32, u32),
    /// The content is of no known format.
    #[error("it is not a PNG, JPEG, BMP, TGA, GIF or DDS image")]
    Format,
    /// The decoder's complaint.
    #[error("{0}")]
    Damaged(String),
}

impl ImageError {
    fn damaged(error: impl fmt::Display) -> Self {
        Self::Damaged(error.to_string())
    }

    pub(crate) fn diagnose(&self, name: &str, at: Location) -> Diagnostic {
        Diagnostic::warning("bad-image", at, format!("cannot decode `{name}`: {self}"))
    }
}

impl Bitmap {
    /// Decodes PNG, JPEG, BMP, TGA, GIF or DDS, told apart by content.
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        Self::decode_within(bytes, &Allowance::new("the image", u64::MAX))
    }

    /// The pixels count before they are decoded, since a file may be damaged at its very end.
    pub(crate) fn decode_within(bytes: &[u8], allowance: &Allowance) -> Result<Self, ImageError> {
        if bytes.starts_with(b"DDS ") {
            return Self::decode_dds(bytes, allowance);
        }
        // TGA alone has no signature.
        let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format.unwrap_or(ImageFormat::Tga));
        let refusal = |error| if format.is_some() { ImageError::damaged(error) } else { ImageError::Format };
        reader.limits(at_most(SCRATCH_BYTES));
        let mut decoder = reader.into_decoder().map_err(refusal)?;
        let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
        admit(width, height, allowance)?;
        // A GIF's frame has a size of its own.
        decoder.set_limits(at_most(decoder.total_bytes() + SCRATCH_BYTES)).map_err(refusal)?;
        let rgba = DynamicImage::from_decoder(decoder).map_err(refusal)?.into_rgba8().into_raw();
        let extension = format.unwrap_or(ImageFormat::Tga).extensions_str()[0];
        Ok(Self {
            image: Arc::new(Image { width, height, rgba }),
            has_color: color.has_color(),
            has_alpha: color.has_alpha(),
            extension,
        })
    }

    fn decode_dds(bytes: &[u8], allowance: &Allowance) -> Result<Self, ImageError> {
        use dds::Channels;
        let lenient = dds::header::ParseOptions::new_permissive(Some(bytes.len() as u64));
        let mut decoder =
            dds::Decoder::new_with_options(Cursor::new(bytes), &lenient).map_err(ImageError::damaged)?;
        let (size, channels) = (decoder.main_size(), decoder.native_color().channels);
        let dds::Size { width, height } = size;
        admit(width, height, allowance)?;
        let mut rgba = vec![0; size.pixels() as usize * 4];
        let view =
            dds::ImageViewMut::new(&mut rgba, size, dds::ColorFormat::RGBA_U8).ok_or(ImageError::Format)?;
        decoder.read_surface(view).map_err(ImageError::damaged)?;
        let has_color = matches!(channels, Channels::Rgb | Channels::Rgba);
        let has_alpha = matches!(channels, Channels::Alpha | Channels::Rgba);
        Ok(Self { image: Arc::new(Image { width, height, rgba }), has_color, has_alpha, extension: "dds" })
    }

    /// The pixel in a column and a row from the top left, or the nearest one that exists.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let index = y.min(self.image.height - 1) * self.image.width + x.min(self.image.width - 1);
        self.image.rgba.as_chunks().0[index as usize]
    }
}

fn admit(width: u32, height: u32, allowance: &Allowance) -> Result<(), ImageError> {
    if ![width, height].iter().all(|side| (1..=limits::IMAGE_SIDE).contains(side)) {
        return Err(ImageError::Size(width, height));
    }
    Ok(allowance.take(u64::from(width * height * 4))?)
}

fn at_most(bytes: u64) -> image::Limits {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(bytes);
    limits
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Bitmap({}x{} {})", self.image.width, self.image.height, self.extension)
    }
}

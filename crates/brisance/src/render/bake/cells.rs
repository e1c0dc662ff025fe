//! Finished frames, before they have a place on a sheet.

use std::collections::BTreeMap;

use brisance_effect::Image;

use super::atlas::{Animation, Rect};
use super::{MAX_SHEET_PIXELS, area};
use crate::render::Error;
use crate::render::error::require;

/// Above this, a channel at a cell's edge shows as a straight cut.
const FAINT: u32 = 16;

/// Some or all of an animation's frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    pub(super) animation: Animation,
    /// Where nothing shows, all four bytes are 0.
    pub(super) images: BTreeMap<u32, Image>,
}

impl Cells {
    /// Each frame with its number, in order. The pixels have the plan's kind of alpha.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = (u32, &Image)> {
        self.images.iter().map(|(index, image)| (*index, image))
    }

    /// Whether nothing shows in any of them.
    pub fn is_blank(&self) -> bool {
        self.images.values().all(|image| image.rgba.iter().all(|&byte| byte == 0))
    }

    /// Whether the edge of a cell visibly cuts through something.
    pub fn are_cut(&self) -> bool {
        let shows = |&[r, g, b, opacity]: &[u8; 4]| match self.animation.alpha {
            super::Alpha::Straight => u32::from(opacity) > FAINT,
            super::Alpha::Premultiplied => u32::from(r.max(g).max(b).max(opacity)) > FAINT,
        };
        self.images.values().any(|image| {
            let (pixels, width) = (image.pixels(), image.width as usize);
            let sides = pixels.chunks(width).flat_map(|row| [&row[0], &row[width - 1]]);
            pixels[..width].iter().chain(&pixels[pixels.len() - width..]).chain(sides).any(shows)
        })
    }
}

pub(super) fn check_pixels(frames: u32, size @ [width, height]: [u32; 2]) -> Result<(), Error> {
    require(area(size).saturating_mul(frames.into()) <= MAX_SHEET_PIXELS, || {
        format!(
            "{frames} cells of {width}x{height} are more than the limit of {MAX_SHEET_PIXELS} pixels in a sheet"
        )
    })
}

/// Copies a rectangle of one image to a place in another.
pub(super) fn copy(source: &Image, part: Rect, target: &mut Image, [x, y]: [u32; 2]) {
    let start = |width: u32, x: u32, y: u32| (y as usize * width as usize + x as usize) * 4;
    for row in 0..part.h {
        let bytes = &source.rgba[start(source.width, part.x, part.y + row)..][..part.w as usize * 4];
        target.rgba[start(target.width, x, y + row)..][..bytes.len()].copy_from_slice(bytes);
    }
}

pub(super) fn clear_image(size @ [width, height]: [u32; 2]) -> Image {
    Image { width, height, rgba: vec![0; area(size) as usize * 4] }
}

//! Where cells go on a sheet.

use std::cmp::Reverse;

use brisance_effect::Image;
use guillotiere::{SimpleAtlasAllocator, size2};

use super::atlas::{Rect, Size};
use super::{MAX_PADDING, MAX_SHEET_PIXELS, MAX_SHEET_SIDE, area};
use crate::render::Error;
use crate::render::error::require;
use crate::render::output::Region;

/// How much wider and higher each attempt at packing is than the last.
const GROWTH: f64 = 1.01;
/// The roots of the aspect ratios that are tried. Large cells leave gaps that depend much on it.
const STRETCHES: [f64; 5] = [1.0, 1.05, 0.95, 1.1, 0.9];

/// How a sheet is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Where the cells go.
    pub arrangement: Arrangement,
    /// Clear pixels on every side of each cell, so that filtering does not reach its neighbours.
    pub padding: u32,
}

impl Default for Layout {
    fn default() -> Self {
        Self { arrangement: Arrangement::Grid { columns: None }, padding: 2 }
    }
}

/// Where a sheet's cells go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// In rows, from the top left.
    Grid {
        /// Cells in a row. By default the sheet is about square.
        columns: Option<u32>,
    },
    /// Trimmed to what shows in them, and packed closely. They are never rotated.
    Packed,
}

/// A sheet's size, and for each cell the part that is kept and where that is put.
pub(super) struct Places {
    pub size: [u32; 2],
    pub cells: Vec<(Rect, [u32; 2])>,
}

impl Layout {
    /// Fails if it is impossible, or if a grid of so many cells of this size would be past a limit.
    pub fn check(&self, frames: u32, cell: [u32; 2]) -> Result<(), Error> {
        require(self.padding <= MAX_PADDING, || format!("the padding can be at most {MAX_PADDING} pixels"))?;
        match self.arrangement {
            Arrangement::Grid { columns } => self.grid(frames, cell, columns).map(drop),
            Arrangement::Packed => Ok(()),
        }
    }

    /// There is at least one image, and all have one size.
    pub(super) fn place(&self, images: &[&Image]) -> Result<Places, Error> {
        let (frames, cell @ [w, h]) = (images.len() as u32, [images[0].width, images[0].height]);
        self.check(frames, cell)?;
        match self.arrangement {
            Arrangement::Grid { columns } => {
                let (columns, size) = self.grid(frames, cell, columns)?;
                let [across, down] = self.padded(cell);
                let corner =
                    |index| [index % columns * across, index / columns * down].map(|at| at + self.padding);
                Ok(Places {
                    size,
                    cells: (0..frames).map(|index| (Rect::of(Size { w, h }), corner(index))).collect(),
                })
            }
            Arrangement::Packed => self.pack(&images.iter().copied().map(trimmed).collect::<Vec<_>>()),
        }
    }

    fn padded(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side.saturating_add(2 * self.padding))
    }

    /// The columns, and the sheet's size.
    fn grid(&self, frames: u32, cell: [u32; 2], columns: Option<u32>) -> Result<(u32, [u32; 2]), Error> {
        require(columns != Some(0), || "a grid needs at least one column".into())?;
        let [across, down] = self.padded(cell);
        let size =
            |columns: u32| [columns.saturating_mul(across), frames.div_ceil(columns).saturating_mul(down)];
        // The smallest longer side; then the fewest empty cells; then wide before tall.
        let cost = |&columns: &u32| (size(columns).into_iter().max(), area(size(columns)), Reverse(columns));
        let columns = columns.or_else(|| (1..=frames).min_by_key(cost)).unwrap_or(1);
        check_size(size(columns)).map(|()| (columns, size(columns)))
    }

    fn pack(&self, parts: &[Rect]) -> Result<Places, Error> {
        let sizes: Vec<_> = parts.iter().map(|part| self.padded([part.w, part.h])).collect();
        let mut order: Vec<_> = (0..parts.len()).collect();
        order.sort_by_key(|&index| Reverse([sizes[index][1], sizes[index][0]]));
        let attempt = |[width, height]: [u32; 2]| {
            let mut allocator = SimpleAtlasAllocator::new(size2(width as i32, height as i32));
            let mut places =
                Places { size: [0; 2], cells: parts.iter().map(|&part| (part, [0; 2])).collect() };
            for &index in &order {
                let found =
                    allocator.allocate(size2(sizes[index][0] as i32, sizes[index][1] as i32))?.to_u32();
                places.cells[index].1 = found.min.to_array().map(|at| at + self.padding);
                places.size = [places.size[0].max(found.max.x), places.size[1].max(found.max.y)];
            }
            Some(places)
        };
        let least = [0, 1].map(|axis| sizes.iter().map(|size| size[axis]).max().unwrap_or(1));
        let mut side = (sizes.iter().copied().map(area).sum::<u64>() as f64).sqrt();
        loop {
            let shapes =
                STRETCHES.map(|stretch| [side * stretch, side / stretch].map(|side| side.ceil() as u32));
            let sizes = shapes.map(|[width, height]| [width.max(least[0]), height.max(least[1])]);
            check_size(sizes[0])?;
            let packings = sizes.into_iter().filter(|size| check_size(*size).is_ok()).filter_map(attempt);
            if let Some(places) = packings.min_by_key(|places| area(places.size)) {
                return Ok(places);
            }
            side *= GROWTH;
        }
    }
}

pub(super) fn check_size(size @ [width, height]: [u32; 2]) -> Result<(), Error> {
    require(width.max(height) <= MAX_SHEET_SIDE && area(size) <= MAX_SHEET_PIXELS, || {
        format!(
            "a sheet of {width}x{height} is past the limit of {MAX_SHEET_SIDE} pixels a side, \
             and {MAX_SHEET_PIXELS} in all"
        )
    })
}

/// Around all that shows; at least one pixel, since engines refuse an empty frame.
fn trimmed(image: &Image) -> Rect {
    let blank = vec![[0; 4]; image.pixels().len()];
    let Region { left, top, width, height } = Region::changed(&blank, image.pixels(), image.width as usize);
    Rect { x: left as u32, y: top as u32, w: width as u32, h: height as u32 }
}

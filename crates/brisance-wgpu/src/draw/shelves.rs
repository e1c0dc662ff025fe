//! Finds room for rectangles in pages that can grow, without moving any.

/// Pages grow to this side before there are more of them.
const PREFERRED_SIDE: u32 = 4096;
const FIRST_SIDE: u32 = 512;

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub page: [u32; 2],
    pub layers: u32,
}

impl Size {
    /// The next larger size, with no side above `most`, on the way to having room for a rectangle.
    pub fn grown(self, extent: [u32; 2], most: u32) -> Self {
        let Self { mut page, layers } = self;
        let shorter = usize::from(page[1] < page[0]);
        if extent[0] > page[0] || extent[1] > page[1] {
            page = [0, 1].map(|axis| page[axis].max(extent[axis].next_multiple_of(FIRST_SIDE).min(most)));
        } else if page[shorter] < PREFERRED_SIDE.min(most) {
            page[shorter] = (page[shorter] * 2).min(PREFERRED_SIDE).min(most);
        } else {
            return Self { page, layers: layers * 2 };
        }
        Self { page, layers: layers.max(1) }
    }
}

/// A row that is filled from the left.
struct Shelf {
    free: wgpu::Origin3d,
    height: u32,
}

#[derive(Default)]
pub struct Shelves {
    pub size: Size,
    shelves: Vec<Shelf>,
}

impl Shelves {
    /// The corner and the layer of a rectangle that is now taken.
    pub fn take(&mut self, [width, height]: [u32; 2]) -> Option<wgpu::Origin3d> {
        let Size { page, layers } = self.size;
        let suits =
            |shelf: &Shelf| (height..height * 2).contains(&shelf.height) && shelf.free.x + width <= page[0];
        let index = self.shelves.iter().position(suits).or_else(|| {
            let on_layer = |z| self.shelves.iter().filter(move |shelf| shelf.free.z == z);
            let mut ends = (0..layers).map(|z| wgpu::Origin3d {
                x: 0,
                y: on_layer(z).map(|shelf| shelf.height).sum(),
                z,
            });
            let free = ends.find(|free| width <= page[0] && free.y + height <= page[1])?;
            self.shelves.push(Shelf { free, height });
            Some(self.shelves.len() - 1)
        })?;
        let corner = self.shelves[index].free;
        self.shelves[index].free.x += width;
        Some(corner)
    }
}

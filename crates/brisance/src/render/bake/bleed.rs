//! Colours for the clear pixels of a sheet with straight alpha. A filter mixes them in, so black would show.

use brisance_effect::Image;

use super::atlas::Rect;

/// Colours weighted by their alpha, and the sum of the weights.
#[derive(Clone, Copy, Default)]
struct Sum([u64; 4]);

impl Sum {
    #[inline]
    fn with(Self([red, green, blue, weight]): Self, pixel: &[u8; 4]) -> Self {
        let [r, g, b, a] =
            [u64::from(pixel[0]), u64::from(pixel[1]), u64::from(pixel[2]), u64::from(pixel[3])];
        Self([red + r * a, green + g * a, blue + b * a, weight + a])
    }

    fn clear_pixel(self) -> [u8; 4] {
        let Self([r, g, b, weight]) = self;
        let mean = |sum: u64| ((sum + weight / 2) / weight.max(1)) as u8;
        [mean(r), mean(g), mean(b), 0]
    }
}

/// Colours a rectangle's clear pixels: like their neighbours where those show, for bilinear filtering, and
/// elsewhere like the whole, for mipmaps.
pub fn bleed(sheet: &mut Image, cell: Rect) {
    let [left, top, width, height] = [cell.x, cell.y, cell.w, cell.h].map(|value| value as usize);
    let rows = sheet.rgba.as_chunks_mut::<4>().0.chunks_mut(sheet.width as usize).skip(top).take(height);
    let mut rows: Vec<_> = rows.map(|row| &mut row[left..left + width]).collect();
    let whole = rows.iter().flat_map(|row| row.iter()).fold(Sum::default(), Sum::with).clear_pixel();
    // For each column, and one more at either end, the alphas of three rows together.
    let mut shown = vec![0; width + 2];
    for y in 0..height {
        let near = y.saturating_sub(1)..(y + 2).min(height);
        shown.fill(0);
        for row in &rows[near.clone()] {
            shown[1..].iter_mut().zip(row.iter()).for_each(|(shown, pixel)| *shown |= pixel[3]);
        }
        for x in 0..width {
            if rows[y][x][3] > 0 {
                continue;
            }
            rows[y][x] = if shown[x] | shown[x + 1] | shown[x + 2] == 0 {
                whole
            } else {
                let around =
                    rows[near.clone()].iter().flat_map(|row| &row[x.saturating_sub(1)..(x + 2).min(width)]);
                around.fold(Sum::default(), Sum::with).clear_pixel()
            };
        }
    }
}

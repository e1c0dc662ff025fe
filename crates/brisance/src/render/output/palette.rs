//! One set of colours for a whole animation, and dithering that stays put, so that nothing flickers.

use std::sync::atomic::{AtomicU64, Ordering};

use brisance_effect::Image;
use glam::{Vec3, Vec4};
use quantette::deps::palette::Srgb;
use quantette::{PaletteSize, Pipeline, QuantizeMethod};

/// The index that stands for no colour.
pub const CLEAR: u8 = 255;
/// The most pixels of one frame that have a say in the colours.
const SAMPLE: usize = 12_000;
/// A colour whose squared distance from an entry is no more than this is not worth dithering.
const CLOSE_ENOUGH: f32 = 2.0;
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
const MEMO_BITS: u32 = 17;

/// Collects the colours in use.
pub struct Survey {
    background: [u8; 3],
    colors: Vec<Srgb<u8>>,
}

impl Survey {
    pub fn new(background: Option<[f32; 3]>) -> Self {
        let background = background.unwrap_or_default().map(|channel| (channel * 255.0 + 0.5) as u8);
        Self { background, colors: Vec::new() }
    }

    /// Every frame has about the same say, however little of it the effect takes.
    pub fn add(&mut self, image: &Image) {
        let ([r, g, b], pixels) = (self.background, image.pixels());
        let background = u32::from_be_bytes([0, b, g, r]);
        let is_painted = |pixel: &&[u8; 4]| {
            let word = u32::from_le_bytes(**pixel);
            (word >> 24 > 0) & (word & 0xff_ffff != background)
        };
        let stride = pixels.iter().filter(is_painted).count() / SAMPLE + 1;
        let sample = pixels.iter().filter(is_painted).step_by(stride);
        self.colors.extend(sample.map(|&[r, g, b, _]| Srgb::new(r, g, b)));
    }

    /// The background is kept exactly, and so stays flat.
    pub fn palette(self) -> Palette {
        let size = PaletteSize::from_u8_clamped(CLEAR - 1);
        let quantizer = Pipeline::new().palette_size(size).quantize_method(QuantizeMethod::kmeans());
        let chosen = quantizer.input_slice(&self.colors).map(|input| input.output_srgb8_palette());
        let chosen =
            chosen.iter().flat_map(|colors| colors.iter()).map(|color| [color.red, color.green, color.blue]);
        let mut colors = [self.background; 256];
        colors[1..].iter_mut().zip(chosen).for_each(|(entry, color)| *entry = color);
        Palette::new(colors)
    }
}

fn widen(color: [u8; 3]) -> Vec3 {
    color.map(f32::from).into()
}

/// Two entries that blend to about one colour.
#[derive(Clone, Copy)]
struct Mix {
    nearest: u8,
    other: u8,
    /// The other's share, in sixteenths.
    share: u8,
}

/// Red, green and blue of four colours. They are whole numbers, and small enough for exact products.
#[derive(Clone, Copy)]
struct Four([Vec4; 3]);

impl Four {
    fn less(self, color: Vec3) -> Self {
        Self([self.0[0] - color.x, self.0[1] - color.y, self.0[2] - color.z])
    }

    fn dot(self, color: Vec3) -> Vec4 {
        self.0[0] * color.x + self.0[1] * color.y + self.0[2] * color.z
    }

    fn squared(self) -> Vec4 {
        self.0[0] * self.0[0] + self.0[1] * self.0[1] + self.0[2] * self.0[2]
    }
}

/// Spare entries, [`CLEAR`] among them, repeat the first, and so are never chosen.
pub struct Palette {
    colors: [[u8; 3]; 256],
    fours: [Four; 64],
    /// Recent colours, each with its mix and a 1, by a hash of the colour. All threads share them.
    memo: Vec<AtomicU64>,
}

impl Palette {
    fn new(colors: [[u8; 3]; 256]) -> Self {
        let four = |first: usize| {
            Four(
                [0, 1, 2].map(|channel| [0, 1, 2, 3].map(|at| f32::from(colors[first + at][channel])).into()),
            )
        };
        let memo = (0..1 << MEMO_BITS).map(|_| AtomicU64::new(0)).collect();
        Self { colors, fours: std::array::from_fn(|index| four(index * 4)), memo }
    }

    /// Red, green and blue for all 256 indices.
    pub fn table(&self) -> &[u8] {
        self.colors.as_flattened()
    }

    /// The index of each pixel. Partial opacity is dithered too.
    pub fn dither(&self, image: &Image) -> Vec<u8> {
        let (mut indices, width) = (vec![0; image.pixels().len()], image.width as usize);
        let rows = image.pixels().chunks(width).zip(indices.chunks_mut(width));
        for ((pixels, indices), thresholds) in rows.zip(BAYER.iter().cycle()) {
            // Flat areas repeat with the pattern.
            let mut last = None;
            let ((fours, rest), (outputs, rest_output)) =
                (pixels.as_chunks::<4>(), indices.as_chunks_mut::<4>());
            for (four, output) in fours.iter().zip(outputs) {
                match last {
                    Some((same, indices)) if same == four => *output = indices,
                    _ => self.dither_some(four, thresholds, output),
                }
                last = Some((four, *output));
            }
            self.dither_some(rest, thresholds, rest_output);
        }
        indices
    }

    #[inline]
    fn dither_some(&self, pixels: &[[u8; 4]], thresholds: &[u8; 4], indices: &mut [u8]) {
        for ((&[r, g, b, opacity], &threshold), index) in pixels.iter().zip(thresholds).zip(indices) {
            *index = if opacity < threshold * 16 + 8 {
                CLEAR
            } else {
                let mix = self.recall([r, g, b]);
                std::hint::select_unpredictable(threshold < mix.share, mix.other, mix.nearest)
            };
        }
    }

    #[inline]
    fn recall(&self, color @ [r, g, b]: [u8; 3]) -> Mix {
        let key = u32::from_le_bytes([r, g, b, 1]);
        let slot = &self.memo[(key.wrapping_mul(0x9e37_79b1) >> (32 - MEMO_BITS)) as usize];
        let known = slot.load(Ordering::Relaxed);
        if known as u32 == key {
            let [.., nearest, other, share, _] = known.to_le_bytes();
            return Mix { nearest, other, share };
        }
        let mix = self.mix(color);
        slot.store(u64::from_le_bytes([r, g, b, 1, mix.nearest, mix.other, mix.share, 0]), Ordering::Relaxed);
        mix
    }

    #[inline(never)]
    fn mix(&self, color: [u8; 3]) -> Mix {
        let wanted = widen(color);
        let nearest = self.cheapest(|four| four.less(wanted).squared());
        let base = widen(self.colors[usize::from(nearest)]);
        let error = wanted - base;
        if error.length_squared() <= CLOSE_ENOUGH {
            return Mix { nearest, other: nearest, share: 0 };
        }
        let blend = |four: Four| {
            const ROUNDER: f32 = (1 << 23) as f32;
            let step = four.less(base);
            let (gain, length) = (step.dot(error), step.squared());
            let share = (16.0 * gain.max(Vec4::ZERO) / length.max(Vec4::ONE) + ROUNDER) - ROUNDER;
            // How the squared error changes, plus some of the grain that the pattern adds.
            (share, share * (length * (share + (16.0 - share) / 8.0) - 32.0 * gain))
        };
        let other = self.cheapest(|four| blend(four).1);
        let (shares, _) = blend(self.fours[usize::from(other / 4)]);
        Mix { nearest, other, share: shares[usize::from(other % 4)] as u8 }
    }

    /// The first entry with the least cost.
    #[inline]
    fn cheapest(&self, cost: impl Fn(Four) -> Vec4) -> u8 {
        let costs = self.fours.each_ref().map(|&four| cost(four));
        let least = Vec4::splat(costs.into_iter().fold(Vec4::INFINITY, Vec4::min).min_element());
        let matches = (0..).zip(costs).map(|(index, costs)| (index, costs.cmpeq(least).bitmask()));
        let (index, lanes) = matches.into_iter().find(|&(_, lanes)| lanes != 0).unwrap_or((0, 1));
        index * 4 + lanes.trailing_zeros() as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_colour_is_dithered_to_its_mean_at_any_width() {
        let mut colors = [[0; 3]; 256];
        (colors[77], colors[254]) = ([100, 100, 100], [116, 132, 100]);
        let palette = Palette::new(colors);
        for width in [4, 7, 13] {
            let indices = palette.dither(&Image::from_fn(width, 4, |_, _| [104, 108, 100, 255]));
            for (row, thresholds) in indices.chunks(width as usize).zip(BAYER) {
                let expected = thresholds.map(|threshold| if threshold < 4 { 254 } else { 77 });
                assert!(row.iter().eq(expected.iter().cycle().take(row.len())), "{row:?}");
            }
        }
        assert_eq!(palette.dither(&Image::from_fn(2, 1, |x, _| [0, 0, 0, 255 * x as u8])), [CLEAR, 0]);
    }
}

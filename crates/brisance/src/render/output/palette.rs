//! One set of colours for a whole animation, and dithering that stays put, so that nothing flickers.

use brisance_effect::Image;
use glam::IVec3;
use quantette::deps::palette::Srgb;
use quantette::{PaletteSize, Pipeline, QuantizeMethod};

/// The index that stands for no colour.
pub const CLEAR: u8 = 255;
/// The most pixels of one frame that have a say in the colours.
const SAMPLE: usize = 12_000;
/// A colour whose squared distance from an entry is no more than this is not worth dithering.
const CLOSE_ENOUGH: i32 = 2;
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
        let painted = image.pixels().iter().filter(|pixel| pixel[3] > 0 && pixel[..3] != self.background);
        let stride = painted.clone().count() / SAMPLE + 1;
        self.colors.extend(painted.step_by(stride).map(|&[r, g, b, _]| Srgb::new(r, g, b)));
    }

    /// The background is kept exactly, and so stays flat.
    pub fn palette(self) -> Palette {
        let size = PaletteSize::from_u8_clamped(CLEAR - 1);
        let quantizer = Pipeline::new().palette_size(size).quantize_method(QuantizeMethod::kmeans());
        let chosen = quantizer.input_slice(&self.colors).map(|input| input.output_srgb8_palette());
        let chosen =
            chosen.iter().flat_map(|colors| colors.iter()).map(|color| [color.red, color.green, color.blue]);
        Palette {
            colors: std::iter::once(self.background).chain(chosen).map(widen).collect(),
            memo: vec![None; 1 << MEMO_BITS],
        }
    }
}

fn widen(color: [u8; 3]) -> IVec3 {
    color.map(i32::from).into()
}

/// Two entries that blend to about one colour.
#[derive(Clone, Copy)]
struct Mix {
    color: [u8; 3],
    nearest: u8,
    other: u8,
    /// The other's share, in sixteenths.
    share: u8,
}

pub struct Palette {
    colors: Vec<IVec3>,
    /// Recent mixes, by a hash of their colour.
    memo: Vec<Option<Mix>>,
}

impl Palette {
    /// Red, green and blue for all 256 indices.
    pub fn table(&self) -> Vec<u8> {
        let colors = self.colors.iter().chain(std::iter::repeat(&self.colors[0])).take(256);
        colors.flat_map(|color| color.to_array().map(|channel| channel as u8)).collect()
    }

    /// The index of each pixel. Partial opacity is dithered too.
    pub fn dither(&mut self, image: &Image) -> Vec<u8> {
        let mut indices = Vec::with_capacity(image.pixels().len());
        for (y, row) in image.pixels().chunks(image.width as usize).enumerate() {
            indices.extend(row.iter().enumerate().map(|(x, &[r, g, b, opacity])| {
                let threshold = BAYER[y % 4][x % 4];
                if opacity < threshold * 16 + 8 {
                    return CLEAR;
                }
                let mix = self.recall([r, g, b]);
                if threshold < mix.share { mix.other } else { mix.nearest }
            }));
        }
        indices
    }

    fn recall(&mut self, color: [u8; 3]) -> Mix {
        let slot = (u32::from_le_bytes([color[0], color[1], color[2], 0]).wrapping_mul(0x9e37_79b1)
            >> (32 - MEMO_BITS)) as usize;
        match self.memo[slot] {
            Some(mix) if mix.color == color => mix,
            _ => {
                let mix = self.mix(color);
                *self.memo[slot].insert(mix)
            }
        }
    }

    fn mix(&self, color: [u8; 3]) -> Mix {
        let wanted = widen(color);
        let entries = || (0..=u8::MAX).zip(self.colors.iter().copied());
        let (nearest, base) =
            entries().min_by_key(|(_, entry)| entry.distance_squared(wanted)).unwrap_or_default();
        let error = wanted - base;
        let plain = Mix { color, nearest, other: nearest, share: 0 };
        if error.length_squared() <= CLOSE_ENOUGH {
            return plain;
        }
        let blends = entries().filter(|(_, entry)| (entry - base).dot(error) > 0).map(|(other, entry)| {
            let step = entry - base;
            let share = (16 * step.dot(error) + step.length_squared() / 2) / step.length_squared();
            // What is left of the error, plus some of the grain that the pattern adds.
            let grain = step.length_squared() * share * (16 - share) / 8;
            ((error * 16 - step * share).length_squared() + grain, Mix { other, share: share as u8, ..plain })
        });
        blends.min_by_key(|(cost, _)| *cost).map_or(plain, |(_, mix)| mix)
    }
}

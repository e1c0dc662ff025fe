//! A cell in floating point, while its samples are gathered.

use brisance_effect::{ColorSpace, Image};
use glam::{Vec4, Vec4Swizzles};

use super::Alpha;

/// Between sRGB bytes and the values of a blending space.
pub struct Scale {
    values: [f32; 256],
    /// For linear light, the value at which each byte gives way to the next.
    steps: Option<[f32; 255]>,
}

impl Scale {
    pub fn new(space: ColorSpace) -> Self {
        let is_linear = space == ColorSpace::Linear;
        let value = |byte: f32| if is_linear { ColorSpace::decode_srgb(byte / 255.0) } else { byte / 255.0 };
        Self {
            values: std::array::from_fn(|byte| value(byte as f32)),
            steps: is_linear.then(|| std::array::from_fn(|byte| value(byte as f32 + 0.5))),
        }
    }

    #[inline]
    pub fn value(&self, byte: u8) -> f32 {
        self.values[usize::from(byte)]
    }

    #[inline]
    fn byte(&self, value: f32) -> u8 {
        match &self.steps {
            Some(steps) => steps.partition_point(|&step| step <= value) as u8,
            None => rounded(value),
        }
    }
}

#[inline]
fn rounded(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

/// Premultiplied colours in the engine's blending space, which is where they can be averaged.
pub struct Plate {
    pub width: usize,
    pub pixels: Vec<Vec4>,
}

impl Plate {
    pub fn new(size: [u32; 2]) -> Self {
        Self { width: size[0] as usize, pixels: vec![Vec4::ZERO; super::area(size) as usize] }
    }

    /// Rounds it to bytes, faded out over `feather` pixels at its edges, and leaves it clear.
    pub fn develop(&mut self, scale: &Scale, alpha: Alpha, feather: u32) -> Image {
        let (width, height) = (self.width, self.pixels.len() / self.width);
        let (across, down) = (fades(width, feather), fades(height, feather));
        let mut rgba = vec![0; self.pixels.len() * 4];
        let rows = self.pixels.chunks_mut(width).zip(rgba.as_chunks_mut::<4>().0.chunks_mut(width));
        for ((row, bytes), down) in rows.zip(down) {
            for ((pixel, bytes), across) in row.iter_mut().zip(bytes).zip(&across) {
                let pixel = std::mem::take(pixel) * (across * down);
                let (color, opacity) = match alpha {
                    Alpha::Premultiplied => (pixel.xyz(), rounded(pixel.w)),
                    Alpha::Straight => match rounded(pixel.max_element()) {
                        0 => continue,
                        opacity => (pixel.xyz() / pixel.max_element(), opacity),
                    },
                };
                *bytes = [scale.byte(color.x), scale.byte(color.y), scale.byte(color.z), opacity];
            }
        }
        Image { width: width as u32, height: height as u32, rgba }
    }
}

/// What is kept of each of a row of pixels.
fn fades(length: usize, feather: u32) -> Vec<f32> {
    let fade = |at: usize| {
        let inside = ((at.min(length - 1 - at) as f32 + 0.5) / feather as f32).min(1.0);
        inside * inside * (3.0 - 2.0 * inside)
    };
    (0..length).map(fade).collect()
}

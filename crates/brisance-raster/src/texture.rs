//! Images laid out for sampling.

use std::collections::HashMap;
use std::sync::Arc;

use brisance_effect::{ColorSpace, Image, Wrap};

use crate::Assets;

/// What a channel holds for 1.
pub const FULL: f32 = 65_535.0;
/// Levels with a longer side are left out, to bound memory.
const MAX_SIDE: usize = 4096;

type Texel = [u16; 4];

/// All that is worked into a texture's texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// What a border holds.
    pub border: Texel,
    /// How many times colours are decoded from sRGB.
    pub decodings: u8,
}

pub fn to_channel(value: f32) -> u16 {
    (value * FULL + 0.5) as u16
}

/// One mipmap level. It has a frame of what lies beyond its edges, one texel thick before and two
/// after, so that the four texels around any point are two adjacent pairs.
pub struct Level {
    /// Without the frame.
    pub size: [f32; 2],
    /// Words in a row.
    pub stride: usize,
    /// Two to a texel: red and green, then blue and alpha, each with the first in the low half.
    pub words: Vec<u32>,
}

/// An image with all its mipmap levels.
pub struct Texture {
    /// The largest first.
    pub levels: Vec<Level>,
}

impl Texture {
    /// There is none if the image is empty, or has the wrong number of pixels.
    pub fn new(image: &Image, recipe: Recipe) -> Option<Self> {
        let count = image.pixels().len() as u64;
        if count == 0 || count != u64::from(image.width) * u64::from(image.height) {
            return None;
        }
        let decode = |value, _| ColorSpace::decode_srgb(value);
        let table: [u16; 256] =
            std::array::from_fn(|byte| to_channel((0..recipe.decodings).fold(byte as f32 / 255.0, decode)));
        let mut size = [image.width as usize, image.height as usize];
        let pixels = image.pixels();
        let original = |index: usize| {
            let [r, g, b, a] = pixels[index].map(usize::from);
            [table[r], table[g], table[b], a as u16 * 257]
        };
        let mut levels = Vec::new();
        let mut smaller: Option<Vec<Texel>> = None;
        loop {
            let texel = |x: usize, y: usize| {
                let index = y * size[0] + x;
                smaller.as_ref().map_or_else(|| original(index), |texels| texels[index])
            };
            if size[0].max(size[1]) <= MAX_SIDE {
                levels.push(Level::new(size, texel, recipe));
            }
            if size == [1, 1] {
                return Some(Self { levels });
            }
            let half = size.map(|side| (side / 2).max(1));
            (smaller, size) = (Some(shrink(size, half, texel)), half);
        }
    }
}

/// Averages the two or three texels each way that make up each texel of the next level.
fn shrink(from: [usize; 2], to: [usize; 2], texel: impl Fn(usize, usize) -> Texel) -> Vec<Texel> {
    let [columns, rows] = [0, 1].map(|axis| {
        let start = |place: usize| place * from[axis] / to[axis];
        (0..to[axis]).map(|place| start(place)..start(place + 1)).collect::<Vec<_>>()
    });
    let mut texels = Vec::with_capacity(to[0] * to[1]);
    for rows in &rows {
        texels.extend(columns.iter().map(|columns| {
            let count = (columns.len() * rows.len()) as u32;
            let mut sums = [count / 2; 4];
            for y in rows.clone() {
                for x in columns.clone() {
                    sums.iter_mut().zip(texel(x, y)).for_each(|(sum, channel)| *sum += u32::from(channel));
                }
            }
            // Division by a constant is far quicker.
            sums.map(|sum| if count == 4 { sum / 4 } else { sum / count } as u16)
        }));
    }
    texels
}

impl Level {
    fn new(size: [usize; 2], texel: impl Fn(usize, usize) -> Texel, recipe: Recipe) -> Self {
        let [columns, rows] = [0, 1].map(|axis| {
            let side = size[axis] as isize;
            let source = |place: isize| match recipe.wrap[axis] {
                Wrap::Clamp | Wrap::Mirror => Some(place.clamp(0, side - 1) as usize),
                Wrap::Repeat => Some(place.rem_euclid(side) as usize),
                Wrap::Border => (0..side).contains(&place).then_some(place as usize),
            };
            (-1..side + 2).map(source).collect::<Vec<_>>()
        });
        let mut words = Vec::with_capacity(columns.len() * rows.len() * 2);
        for row in &rows {
            for column in &columns {
                let [r, g, b, a] =
                    column.zip(*row).map_or(recipe.border, |(x, y)| texel(x, y)).map(u32::from);
                words.extend([r | g << 16, b | a << 16]);
            }
        }
        Self { size: size.map(|side| side as f32), stride: columns.len() * 2, words }
    }
}

/// An image, and the textures made from it.
struct Entry {
    image: Option<Arc<Image>>,
    textures: Vec<(Recipe, Arc<Texture>)>,
}

/// The textures made so far, by the name of their image.
#[derive(Default)]
pub struct TextureCache(HashMap<String, Entry>);

impl TextureCache {
    /// There is none if the image is missing or has the wrong number of pixels.
    pub fn get(&mut self, name: &str, recipe: Recipe, assets: &dyn Assets) -> Option<Arc<Texture>> {
        if !self.0.contains_key(name) {
            self.0.insert(name.into(), Entry { image: assets.texture(name), textures: Vec::new() });
        }
        let Entry { image, textures } = self.0.get_mut(name)?;
        if let Some((_, texture)) = textures.iter().find(|(made, _)| *made == recipe) {
            return Some(texture.clone());
        }
        let texture = Arc::new(Texture::new(image.as_ref()?, recipe)?);
        textures.push((recipe, texture.clone()));
        Some(texture)
    }
}

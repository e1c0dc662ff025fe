//! Drawing one tile, from clearing it to its finished pixels.

use brisance_effect::ColorSpace;
use brisance_sim::{Frame, Quad, SpriteRecord};
use fearless_simd::Simd;
use glam::Vec2;

use crate::bins::Bins;
use crate::fill::Filler;
use crate::pipeline::Pipelines;
use crate::resolve::{MATTE_GREY, Pixels, develop, pack};
use crate::tile::Tile;
use crate::view::View;
use crate::{Scene, sprite};

/// How many sprites go through each step of setting up together, so that their cache misses and divisions overlap.
const FETCH: usize = 32;

/// What all the tiles of a frame share.
pub struct Job<'a> {
    pub frame: &'a Frame<'a>,
    pub scene: &'a Scene,
    pub view: &'a View,
    pub pipelines: &'a Pipelines,
    /// In drawing order.
    pub bins: &'a [Bins],
}

/// One thread's working memory.
pub struct Painter {
    tile: Box<Tile>,
    over_grey: Box<Tile>,
    pixels: Box<Pixels>,
}

impl Painter {
    pub fn new() -> Self {
        Self { tile: Tile::new(), over_grey: Tile::new(), pixels: Box::new([[0; 4]; _]) }
    }

    /// The pixels of the tile with this number, whose top left corner is at `origin`.
    #[inline(always)]
    pub fn paint<S: Simd>(&mut self, simd: S, job: &Job, number: usize, origin: Vec2) -> &Pixels {
        let background = job.scene.background;
        if job.bins.iter().all(|bins| bins.tiles[number].is_empty()) {
            let color = background.map_or([0.0; 4], |[r, g, b]| [r, g, b, 1.0]);
            self.pixels.fill(color.map(|channel| (channel * 255.0 + 0.5) as u8));
            return &self.pixels;
        }
        let layers =
            [(&mut self.tile, background.unwrap_or_default()), (&mut self.over_grey, [MATTE_GREY; 3])];
        for (tile, background) in layers.into_iter().take(if background.is_some() { 1 } else { 2 }) {
            tile.origin = origin;
            draw(simd, job, number, tile, background.map(|channel| channel.clamp(0.0, 1.0)));
        }
        pack(
            simd,
            &self.tile.colors,
            background.is_none().then_some(&self.over_grey.colors),
            &mut self.pixels,
        );
        &self.pixels
    }
}

/// Leaves sRGB values in the tile.
#[inline(always)]
fn draw<S: Simd>(simd: S, job: &Job, number: usize, tile: &mut Tile, background: [f32; 3]) {
    let Job { frame, scene, view, pipelines, bins } = *job;
    tile.clear(scene.convert([background[0], background[1], background[2], 1.0], ColorSpace::Stored));
    let mut filler = Filler::new(simd, scene.ceiling());
    let mut records = [SpriteRecord::default(); FETCH];
    let mut sprites = [records[0].unpack(); FETCH];
    let mut quads = [Quad { corners: [[0.0; 3]; 4], uvs: [[0.0; 2]; 4] }; FETCH];
    let mut primitives = [None; FETCH];
    for draws in bins.iter().flat_map(|bins| bins.tiles[number].chunks(FETCH)) {
        for (record, draw) in records.iter_mut().zip(draws) {
            *record = frame.sprites[draw.sprite as usize];
        }
        for (sprite, record) in sprites.iter_mut().zip(&records[..draws.len()]) {
            *sprite = record.unpack();
        }
        for (quad, sprite) in quads.iter_mut().zip(&sprites[..draws.len()]) {
            *quad = frame.quad(sprite);
        }
        for (primitive, quad) in primitives.iter_mut().zip(&quads[..draws.len()]) {
            *primitive = sprite::primitive(quad, view, tile.origin, scene.smooth_thin);
        }
        for ((draw, sprite), primitive) in draws.iter().zip(&sprites).zip(&primitives) {
            if let Some(primitive) = primitive {
                let pipeline = &pipelines.passes[draw.pipeline as usize];
                filler.fill(tile, primitive, pipeline, pipeline.base_color(sprite.color, scene));
            }
        }
    }
    if scene.color_space == ColorSpace::Linear {
        develop(simd, &mut tile.colors, background);
    }
}

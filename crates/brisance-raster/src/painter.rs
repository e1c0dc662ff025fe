//! Drawing one tile, from clearing it to its finished pixels.

use brisance_effect::ColorSpace;
use brisance_sim::{Frame, Quad, SpriteRecord};
use fearless_simd::Simd;
use glam::Vec2;

use crate::bins::{Bins, Draw, Kind};
use crate::fill::Filler;
use crate::lanes::Colors;
use crate::mesh::Meshes;
use crate::pipeline::Pipelines;
use crate::resolve::{MATTE_GREY, Pixels, develop, pack};
use crate::surroundings::{Lamp, Surroundings};
use crate::tile::Tile;
use crate::triangle::Triangle;
use crate::view::View;
use crate::{Scene, ribbon, sprite};

/// How many sprites go through each step of setting up together, so that their cache misses and divisions overlap.
const FETCH: usize = 32;

/// What there is to draw.
#[derive(Clone, Copy)]
pub struct Stock<'a> {
    pub frame: &'a Frame<'a>,
    pub scene: &'a Scene,
    pub view: &'a View,
    pub pipelines: &'a Pipelines,
    pub meshes: &'a Meshes,
    pub lamps: &'a [Lamp],
}

/// What all the tiles of a frame share.
pub struct Job<'a> {
    pub stock: Stock<'a>,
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
        let Scene { background, ground, .. } = *job.stock.scene;
        if ground.is_none() && job.bins.iter().all(|bins| bins.tiles[number].is_empty()) {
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
    let Stock { frame, scene, view, lamps, .. } = job.stock;
    tile.clear(scene.convert([background[0], background[1], background[2], 1.0], ColorSpace::Stored));
    let ground_level = scene.ground.and_then(|ground| ground.level(&frame.camera));
    let around = Surroundings::new(view, lamps, ground_level, tile.origin);
    if let Some(ground) = &scene.ground {
        ground.draw(simd, tile, &around, scene, &frame.camera);
    }
    let mut filler = Filler::new(simd, &around, scene.ceiling());
    for draws in job.bins.iter().flat_map(|bins| bins.tiles[number].chunk_by(|a, b| a.kind == b.kind)) {
        if draws[0].kind == Kind::Sprite {
            draw_sprites(simd, &job.stock, draws, tile, &mut filler);
            continue;
        }
        for draw in draws {
            let pipeline = &job.stock.pipelines.passes[draw.pipeline as usize];
            for triangle in triangles(&job.stock, draw, &around, tile.origin).iter().flatten() {
                filler.fill(tile, &triangle.primitive, pipeline, &triangle.shading, 0.0);
            }
        }
    }
    if scene.ceiling() > 1.0 {
        develop(simd, &mut tile.colors, scene.color_space, background);
    }
}

#[inline(always)]
fn draw_sprites<S: Simd>(simd: S, stock: &Stock, draws: &[Draw], tile: &mut Tile, filler: &mut Filler<S>) {
    let Stock { frame, scene, view, pipelines, .. } = *stock;
    let mut records = [SpriteRecord::default(); FETCH];
    let mut sprites = [records[0].unpack(); FETCH];
    let mut quads = [Quad { corners: [[0.0; 3]; 4], uvs: [[0.0; 2]; 4] }; FETCH];
    let mut primitives = [None; FETCH];
    for draws in draws.chunks(FETCH) {
        for (record, draw) in records.iter_mut().zip(draws) {
            *record = frame.sprites[draw.index as usize];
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
        for (((draw, sprite), quad), primitive) in draws.iter().zip(&sprites).zip(&quads).zip(&primitives) {
            if let Some(primitive) = primitive {
                let pipeline = &pipelines.passes[draw.pipeline as usize];
                let color = Colors::splat(simd, pipeline.base_color(sprite.color, scene));
                let softness = if scene.ground.is_some() { sprite::softness(quad) } else { 0.0 };
                filler.fill(tile, primitive, pipeline, &color, softness);
            }
        }
    }
}

/// Sets a face or a ribbon's quad up for the tile at `origin`.
fn triangles<'a>(
    stock: &Stock<'a>,
    draw: &Draw,
    around: &'a Surroundings,
    origin: Vec2,
) -> [Option<Triangle<'a>>; 2] {
    let Stock { frame, scene, view, pipelines, meshes, .. } = *stock;
    let (index, pipeline) = (draw.index as usize, &pipelines.passes[draw.pipeline as usize]);
    if draw.kind == Kind::Ribbon {
        let quad = frame.ribbon_quad(index);
        return quad.map_or([None, None], |quad| ribbon::triangles(&quad, pipeline, scene, view, origin));
    }
    let mut face = Triangle::new(meshes.corners(index), view, origin);
    if let (Some(face), Some(lighting)) = (&mut face, pipeline.lighting(scene)) {
        face.light(meshes.normals(index), lighting, scene, around);
    }
    [face, None]
}

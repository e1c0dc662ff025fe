//! Drawing one tile, from clearing it to its finished pixels.

use brisance_sim::{Frame, Quad, SpriteRecord};
use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

use crate::bins::{Bins, Draw, Kind};
use crate::fill::Filler;
use crate::film::Developer;
use crate::lanes::Colors;
use crate::mesh::Meshes;
use crate::pipeline::Pipelines;
use crate::resolve::{Pixels, pack};
use crate::surroundings::{Lamp, Surroundings};
use crate::threads::Place;
use crate::tile::Tile;
use crate::triangle::{Corner, Triangle};
use crate::view::View;
use crate::{Scene, edges, ribbon, rich, sprite};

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

impl Stock<'_> {
    /// Whether some pixels may be sampled several times.
    pub fn smooths_edges(&self) -> bool {
        self.scene.smooth_edges && !self.meshes.solid.is_empty()
    }
}

/// What all the tiles of a frame share.
pub struct Job<'a> {
    pub stock: Stock<'a>,
    /// In drawing order.
    pub bins: &'a [Bins],
    /// For the background; or, in a transparent picture, for black and for grey.
    pub developers: &'a [Developer],
    /// Whether any of its materials distorts.
    pub bends: bool,
    pub level: Level,
}

/// One thread's working memory.
pub struct Painter {
    /// One for each of a job's developers.
    pub tiles: [Box<Tile>; 2],
    /// For the further samples around edges.
    spare: Box<Tile>,
    pixels: Box<Pixels>,
}

impl Painter {
    pub fn new() -> Self {
        Self { tiles: [Tile::new(), Tile::new()], spare: Tile::new(), pixels: Box::new([[0; 4]; _]) }
    }

    /// The pixels of a tile that depends on no other.
    pub fn paint(&mut self, job: &Job, place: Place) -> &Pixels {
        let Scene { background, ground, .. } = *job.stock.scene;
        if ground.is_none() && job.bins.iter().all(|bins| bins.tiles[place.number].is_empty()) {
            let [r, g, b] = job.developers[0].shown;
            self.pixels
                .fill([r, g, b, background.is_some().into()].map(|channel| (channel * 255.0 + 0.5) as u8));
            return &self.pixels;
        }
        self.draw(job, place);
        let is_light = !job.developers[0].changes_nothing();
        for (tile, developer) in self.tiles.iter_mut().zip(job.developers).filter(|_| is_light) {
            developer.expose(&mut tile.colors);
        }
        self.finish(job, is_light)
    }

    /// Leaves colours of the scene's space in its tiles.
    pub fn draw(&mut self, job: &Job, place: Place) {
        let origin = Vec2::new(place.left as f32, place.top as f32);
        let edges = edges::window(job, place.number, origin);
        for (tile, developer) in self.tiles.iter_mut().zip(job.developers) {
            tile.origin = origin;
            sample(job, place.number, developer, tile);
            let Some(window) = edges else { continue };
            (self.spare.origin, self.spare.window) = (origin, window);
            for (count, offset) in (1..).zip(edges::OFFSETS) {
                self.spare.solid_offset = offset;
                sample(job, place.number, developer, &mut self.spare);
                edges::average(tile, count, &self.spare);
            }
        }
    }

    /// The pixels of what its tiles hold: exposed light, or else sRGB values.
    pub fn finish(&mut self, job: &Job, is_light: bool) -> &Pixels {
        for (tile, developer) in self.tiles.iter_mut().zip(job.developers).filter(|_| is_light) {
            dispatch!(job.level, simd => developer.develop(simd, &mut tile.colors));
        }
        let over_grey = job.developers.get(1).map(|grey| (&self.tiles[1].colors, grey.shown[0]));
        dispatch!(job.level, simd => pack(simd, &self.tiles[0].colors, over_grey, &mut self.pixels));
        &self.pixels
    }
}

/// Draws a tile's window with one sample in each pixel.
fn sample(job: &Job, number: usize, developer: &Developer, tile: &mut Tile) {
    tile.clear(developer.clear);
    dispatch!(job.level, simd => draw(simd, job, number, tile));
}

#[inline(always)]
fn draw<S: Simd>(simd: S, job: &Job, number: usize, tile: &mut Tile) {
    let Stock { frame, scene, view, lamps, .. } = job.stock;
    let ground_level = scene.ground.and_then(|ground| ground.level(&frame.camera));
    let around = Surroundings::new(view, lamps, ground_level, tile.origin);
    if let Some(ground) = &scene.ground {
        ground.draw(simd, tile, &around, scene, &frame.camera);
    }
    let mut filler = Filler::new(simd, &around, scene.ceiling());
    for draws in job.bins.iter().flat_map(|bins| bins.tiles[number].chunk_by(|a, b| a.kind == b.kind)) {
        match draws[0].kind {
            Kind::Sprite => draw_sprites(simd, &job.stock, draws, tile, &mut filler),
            Kind::Rich => rich::draw(simd, &job.stock, draws, tile, &mut filler),
            Kind::Ribbon | Kind::Face => {
                for draw in draws {
                    let pipeline = &job.stock.pipelines.passes[draw.pipeline as usize];
                    for triangle in triangles(&job.stock, draw, &around, tile).iter().flatten() {
                        filler.fill(tile, &triangle.primitive, pipeline, &triangle.shading, 0.0);
                    }
                }
            }
        }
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

/// Sets a face or a ribbon's quad up for a tile.
fn triangles<'a>(
    stock: &Stock<'a>,
    draw: &Draw,
    around: &'a Surroundings,
    &Tile { origin, solid_offset, .. }: &Tile,
) -> [Option<Triangle<'a>>; 2] {
    let Stock { frame, scene, view, pipelines, meshes, .. } = *stock;
    let (index, pipeline) = (draw.index as usize, &pipelines.passes[draw.pipeline as usize]);
    if draw.kind == Kind::Ribbon {
        let quad = frame.ribbon_quad(index);
        return quad.map_or([None, None], |quad| ribbon::triangles(&quad, pipeline, scene, view, origin));
    }
    let mut corners = meshes.corners(index);
    for Corner { point, .. } in corners.iter_mut().filter(|_| pipeline.depth_write) {
        *point -= (solid_offset * point.w).extend(0.0).extend(0.0);
    }
    let mut face = Triangle::new(corners, view, origin);
    if let (Some(face), Some(lighting)) = (&mut face, pipeline.lighting_in_scene) {
        face.light(meshes.normals(index), lighting, scene, around);
    }
    [face, None]
}

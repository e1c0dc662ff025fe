//! The renderer: shares a frame's work among its threads.

use brisance_effect::Image;
use brisance_sim::Frame;
use fearless_simd::Level;

use crate::bins::Bins;
use crate::canvas::Canvas;
use crate::film::Developer;
use crate::mesh::Meshes;
use crate::order::Order;
use crate::painter::{Job, Painter, Stock};
use crate::pipeline::{Builder, Pipelines};
use crate::surroundings::choose_lamps;
use crate::texture::TextureCache;
use crate::threads::{Strips, Threads};
use crate::tile::TILE;
use crate::view::View;
use crate::{Assets, DrawError, Light, MAX_CANVAS_PIXELS, MAX_FRAGMENTS, Scene, check_size, edges};

/// Draws frames on the CPU. It keeps its textures and working memory from one frame to the next.
pub struct Renderer {
    level: Level,
    threads: Threads,
    textures: TextureCache,
    meshes: Meshes,
    order: Order,
    /// One of each for every thread.
    bins: Vec<Bins>,
    painters: Vec<Painter>,
    canvas: Canvas,
    image: Image,
}

impl Renderer {
    /// A renderer that works on the caller's thread.
    pub fn new() -> Self {
        Self::with_threads(1)
    }

    /// A renderer with this many threads of its own, or with none if that is 1 or they cannot be started.
    pub fn with_threads(threads: usize) -> Self {
        let threads = Threads::new(threads);
        let workers = 0..threads.count();
        Self {
            level: Level::new(),
            threads,
            canvas: Canvas::default(),
            textures: TextureCache::default(),
            meshes: Meshes::default(),
            order: Order::default(),
            bins: workers.clone().map(|_| Bins::default()).collect(),
            painters: workers.map(|_| Painter::new()).collect(),
            image: Image::default(),
        }
    }

    /// Uses only the instructions that every processor of this architecture has. The pixels are the same.
    pub fn without_dispatch(self) -> Self {
        Self { level: Level::baseline(), ..self }
    }

    /// Drops the textures, so that changed images are read again.
    pub fn forget_textures(&mut self) {
        self.textures = TextureCache::default();
    }

    /// Draws a frame at the size of its camera's viewport.
    pub fn draw(&mut self, frame: &Frame, scene: &Scene, assets: &dyn Assets) -> Result<&Image, DrawError> {
        self.render(frame, scene, assets, false)?;
        Ok(&self.image)
    }

    /// The same, as amounts of light. The scene's tone map plays no part.
    pub fn draw_light(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        assets: &dyn Assets,
    ) -> Result<Light<'_>, DrawError> {
        let scene = scene.untoned();
        self.render(frame, &scene, assets, true)?;
        Ok(self.canvas.light(&self.image, &scene))
    }

    fn render(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        assets: &dyn Assets,
        keeps_light: bool,
    ) -> Result<(), DrawError> {
        check_size(frame.camera.viewport)?;
        let view = View::new(frame);
        self.meshes.set(frame, &view, scene, assets)?;
        let mut builder = Builder { scene, time: frame.time, cache: &mut self.textures, assets };
        let pipelines = Pipelines::new(frame, &self.meshes, &mut builder);
        let runs = self.order.of(frame, &view, &self.meshes);
        let mut lamps = Vec::new();
        choose_lamps(frame, scene, &view, &mut lamps);
        let stock =
            Stock { frame, scene, view: &view, pipelines: &pipelines, meshes: &self.meshes, lamps: &lamps };
        let share = runs.iter().map(|run| run.items().len()).sum::<usize>().div_ceil(self.bins.len());
        self.threads.each(&mut self.bins, |index, bins| {
            bins.sort(&stock, runs, index * share..(index + 1) * share);
        });
        let samples = if stock.smooths_edges() { 1 + edges::OFFSETS.len() as u64 } else { 1 };
        if self.bins.iter().map(|bins| bins.fragments).sum::<u64>() * samples > MAX_FRAGMENTS {
            return Err(DrawError::Overdraw);
        }

        let [width, height] = frame.camera.viewport.map(|side| side as usize);
        let bends = pipelines.passes.iter().any(|pass| pass.distortion.is_some());
        let developers: Vec<_> = Developer::all(scene).collect();
        let job = Job { stock, bins: &self.bins, developers: &developers, bends, level: self.level };
        let needs_canvas = keeps_light || bends || scene.film.bloom_in(scene.color_space) > 0.0;
        if needs_canvas {
            if width * height > MAX_CANVAS_PIXELS {
                return Err(DrawError::Canvas);
            }
            self.canvas.draw(&self.threads, &mut self.painters, &job);
        }
        [self.image.width, self.image.height] = frame.camera.viewport;
        self.image.rgba.resize(width * height * 4, 0);
        let strips = Strips::new(self.image.rgba.as_chunks_mut::<4>().0, width);
        self.threads.each_tile(&mut self.painters, [width, height], |painter, place| {
            let pixels = if needs_canvas {
                self.canvas.load(painter, place);
                painter.finish(&job, true)
            } else {
                painter.paint(&job, place)
            };
            strips.write(place, |y, row| row.copy_from_slice(&pixels[y * TILE..][..row.len()]));
        });
        Ok(())
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

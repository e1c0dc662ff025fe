//! The renderer: shares a frame's work among its threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use brisance_effect::Image;
use brisance_sim::Frame;
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::bins::Bins;
use crate::mesh::Meshes;
use crate::painter::{Job, Painter, Stock};
use crate::pipeline::{Builder, Pipelines};
use crate::surroundings::lamps;
use crate::texture::TextureCache;
use crate::tile::TILE;
use crate::view::View;
use crate::{Assets, DrawError, MAX_FRAGMENTS, Scene, check_size, order};

/// Draws frames on the CPU. It keeps its textures and working memory from one frame to the next.
pub struct Renderer {
    level: Level,
    pool: Option<ThreadPool>,
    textures: TextureCache,
    meshes: Meshes,
    /// One of each for every thread.
    bins: Vec<Bins>,
    painters: Vec<Painter>,
    image: Image,
}

impl Renderer {
    /// A renderer that works on the caller's thread.
    pub fn new() -> Self {
        Self::with_threads(1)
    }

    /// A renderer with this many threads of its own, or with none if that is 1 or they cannot be started.
    pub fn with_threads(threads: usize) -> Self {
        let pool =
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten();
        let workers = 0..pool.as_ref().map_or(1, ThreadPool::current_num_threads);
        Self {
            level: Level::new(),
            pool,
            textures: TextureCache::default(),
            meshes: Meshes::default(),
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
        check_size(frame.camera.viewport)?;
        let view = View::new(&frame.camera);
        let mut builder = Builder::new(scene, frame.time, &mut self.textures, assets);
        let mut pipelines = Pipelines::new(frame, &mut builder);
        self.meshes.set(frame, &view, assets, &mut builder, &mut pipelines)?;
        pipelines.finish();
        let (lamps, runs) = (lamps(frame, scene, &view), order::runs(frame, &view, &self.meshes));
        let stock =
            Stock { frame, scene, view: &view, pipelines: &pipelines, meshes: &self.meshes, lamps: &lamps };
        let share = runs.iter().map(|run| run.items().len()).sum::<usize>().div_ceil(self.bins.len());
        on_each_thread(self.pool.as_ref(), &mut self.bins, |index, bins| {
            bins.sort(&stock, &runs, index * share..(index + 1) * share);
        });
        if self.bins.iter().map(|bins| bins.fragments).sum::<u64>() > MAX_FRAGMENTS {
            return Err(DrawError::Overdraw);
        }

        [self.image.width, self.image.height] = frame.camera.viewport;
        let [width, height] = frame.camera.viewport.map(|side| side as usize);
        self.image.rgba.resize(width * height * 4, 0);
        let strips: Vec<_> =
            self.image.rgba.as_chunks_mut::<4>().0.chunks_mut(width * TILE).map(Mutex::new).collect();
        let job = Job { stock, bins: &self.bins };
        let (columns, next_tile, level) = (width.div_ceil(TILE), AtomicUsize::new(0), self.level);
        on_each_thread(self.pool.as_ref(), &mut self.painters, |_, painter| {
            loop {
                let number = next_tile.fetch_add(1, Ordering::Relaxed);
                let Some(strip) = strips.get(number / columns) else { return };
                let (left, top) = (number % columns * TILE, number / columns * TILE);
                let origin = Vec2::new(left as f32, top as f32);
                let pixels = dispatch!(level, simd => painter.paint(simd, &job, number, origin));
                let visible = TILE.min(width - left);
                let mut strip = strip.lock().unwrap_or_else(PoisonError::into_inner);
                for (row, painted) in strip.chunks_mut(width).zip(pixels.chunks(TILE)) {
                    row[left..left + visible].copy_from_slice(&painted[..visible]);
                }
            }
        });
        Ok(&self.image)
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

fn on_each_thread<T: Send>(pool: Option<&ThreadPool>, states: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    let work = |(index, state)| work(index, state);
    match pool {
        Some(pool) => pool.install(|| states.par_iter_mut().enumerate().for_each(work)),
        None => states.iter_mut().enumerate().for_each(work),
    }
}

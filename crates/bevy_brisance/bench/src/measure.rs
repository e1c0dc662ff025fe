//! How an engine is timed, and how two results are compared.

use std::time::Instant;

use anyhow::Result;
use bevy::color::Srgba;
use brisance::Image;

use crate::rig::Rig;
use crate::scene::{Scene, Span, WARM_UP_FRAMES};

/// An engine that is playing a scene.
pub trait Engine {
    /// Starts this frame's instances, lets one tick pass, and submits all the work.
    fn frame(&mut self, is_drawn: bool) -> Result<()>;

    /// Draws the particles as they are, and counts them.
    fn draw_and_count(&mut self) -> Result<u64>;
}

pub struct Measurement {
    pub median_ms: f64,
    pub particles: u64,
    pub picture: Image,
}

/// Enough for an engine to make its pipelines and buffers.
const DRAWN_WARM_UP_FRAMES: usize = 8;

pub fn measure(engine: &mut impl Engine, scene: &Scene, rig: &Rig, frames: usize) -> Result<Measurement> {
    for left in (0..WARM_UP_FRAMES).rev() {
        engine.frame(scene.is_drawn && left < DRAWN_WARM_UP_FRAMES)?;
        rig.drain()?;
    }
    let mut times = Vec::new();
    for _ in 0..frames {
        let start = Instant::now();
        engine.frame(scene.is_drawn)?;
        rig.drain()?;
        times.push(match scene.span {
            Span::Frame => start.elapsed().as_secs_f64() * 1e3,
            Span::Simulation | Span::Draw => rig.ms_between_timestamps()?,
        });
    }
    times.sort_by(f64::total_cmp);
    Ok(Measurement {
        median_ms: times[frames / 2],
        particles: engine.draw_and_count()?,
        picture: rig.picture()?,
    })
}

/// The share of two pictures' light that lies in different places: 0 if alike, 1 if disjoint or dark.
///
/// The engines draw different random numbers, so light is summed over large cells.
pub fn difference(a: &Image, b: &Image) -> f64 {
    let [a, b] = [a, b].map(light_in_cells);
    let apart: f64 = a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum();
    let total: f64 = a.iter().chain(&b).sum();
    if total > 0.0 { apart / total } else { 1.0 }
}

fn light_in_cells(picture: &Image) -> Vec<f64> {
    const COLUMNS: usize = 8;
    const ROWS: usize = 6;
    let light: [f64; 256] = std::array::from_fn(|value| Srgba::gamma_function(value as f32 / 255.0).into());
    let [width, height] = [picture.width, picture.height].map(|side| side as usize);
    let mut cells = vec![0.0; COLUMNS * ROWS * 3];
    for (index, pixel) in picture.rgba.chunks(4).enumerate() {
        let cell = index / width * ROWS / height * COLUMNS + index % width * COLUMNS / width;
        for channel in 0..3 {
            cells[cell * 3 + channel] += light[usize::from(pixel[channel])];
        }
    }
    cells
}

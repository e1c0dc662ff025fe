//! A whole picture in floating point, for what moves light from one tile to another.

use brisance_effect::{ColorSpace, Image};
use glam::{Vec2, Vec3, Vec3A};

use crate::Scene;
use crate::bloom::Bloom;
use crate::film::Developer;
use crate::painter::{Job, Painter};
use crate::threads::{Place, Strips, Threads};
use crate::tile::{STRIDE, TILE};

#[derive(Default)]
pub struct Canvas {
    width: usize,
    /// Exposed light over the background, and in a transparent picture over grey too.
    layers: [Vec<Vec3>; 2],
    /// How many pixels to the right and below each pixel is fetched from. Empty if nothing bends.
    shifts: Vec<Vec2>,
    spare: Vec<Vec3>,
    bloom: Bloom,
}

impl Canvas {
    /// Draws a frame, bends it and lets it bloom.
    pub fn draw(&mut self, threads: &Threads, painters: &mut [Painter], job: &Job) {
        let [width, height] = job.stock.frame.camera.viewport.map(|side| side as usize);
        let count = |is_used| if is_used { width * height } else { 0 };
        self.width = width;
        self.layers[0].resize(count(true), Vec3::ZERO);
        self.layers[1].resize(count(job.developers.len() > 1), Vec3::ZERO);
        self.shifts.clear();
        self.shifts.resize(count(job.bends), Vec2::ZERO);

        let layers = self.layers.each_mut().map(|layer| Strips::new(layer, width));
        let shifts = Strips::new(&mut self.shifts, width);
        threads.each_tile(painters, [width, height], |painter, place| {
            painter.draw(job, place);
            for ((tile, developer), layer) in painter.tiles.iter_mut().zip(job.developers).zip(&layers) {
                developer.expose(&mut tile.colors);
                layer.write(place, |y, row| {
                    let [r, g, b, _] =
                        tile.colors.0.each_ref().map(|channel| &channel[y * STRIDE..][..row.len()]);
                    row.iter_mut().enumerate().for_each(|(x, light)| *light = Vec3::new(r[x], g[x], b[x]));
                });
            }
            if let Some([right, down]) = painter.tiles[0].shifts.as_deref() {
                shifts.write(place, |y, row| {
                    row.iter_mut()
                        .zip(y * STRIDE..)
                        .for_each(|(shift, at)| *shift = Vec2::new(right[at], down[at]));
                });
            }
        });

        for layer in self.layers.iter_mut().filter(|layer| job.bends && !layer.is_empty()) {
            self.spare.clone_from(layer);
            threads.each_row(layer, width, |y, row| bend(&self.spare, &self.shifts[y * width..], y, row));
        }
        let share = job.stock.scene.film.bloom_in(job.stock.scene.color_space);
        if share > 0.0 {
            self.bloom.apply(
                threads,
                self.layers.each_mut().map(|layer| &mut layer[..]),
                width,
                &job.developers[0],
                share,
            );
        }
    }

    /// Puts one tile's light back into a painter.
    pub fn load(&self, painter: &mut Painter, place: Place) {
        for (tile, layer) in painter.tiles.iter_mut().zip(&self.layers) {
            let [r, g, b, _] = &mut tile.colors.0;
            for (y, row) in layer.chunks(self.width).skip(place.top).take(TILE).enumerate() {
                for (light, at) in row[place.left..].iter().take(TILE).zip(y * STRIDE..) {
                    (r[at], g[at], b[at]) = (*light).into();
                }
            }
        }
    }

    pub fn light<'a>(&'a self, image: &'a Image, scene: &Scene) -> Light<'a> {
        Light::new(image, self.layers.each_ref().map(|layer| &layer[..]), scene)
    }
}

/// Fetches a row's pixels from where their shifts point. Beyond the picture its edge repeats.
fn bend(source: &[Vec3], shifts: &[Vec2], y: usize, row: &mut [Vec3]) {
    let (width, height) = (row.len(), source.len() / row.len());
    let last = Vec2::new(width as f32, height as f32) - 1.0;
    for (x, (light, &shift)) in row.iter_mut().zip(shifts).enumerate() {
        if shift != Vec2::ZERO && shift.is_finite() {
            let point = (Vec2::new(x as f32, y as f32) + shift).clamp(Vec2::ZERO, last);
            let (left, top) = (point.x as usize, point.y as usize);
            let across = |y: usize| {
                let [before, after] =
                    [left, (left + 1).min(width - 1)].map(|x| Vec3A::from(source[y * width + x]));
                before + (after - before) * (point.x - left as f32)
            };
            let (above, below) = (across(top), across((top + 1).min(height - 1)));
            *light = (above + (below - above) * (point.y - top as f32)).into();
        }
    }
}

/// A picture as amounts of light: after exposure and bloom, and before tone mapping.
#[derive(Clone, Copy)]
pub struct Light<'a> {
    /// The same picture as a display shows it.
    pub image: &'a Image,
    layers: [&'a [Vec3]; 2],
    /// Of the grey behind a transparent picture.
    matte: Option<Developer>,
}

impl<'a> Light<'a> {
    /// From the exposed light of an [untoned](Scene::untoned) scene, row by row, over each of its
    /// [backgrounds](Developer::all).
    pub fn new(image: &'a Image, layers: [&'a [Vec3]; 2], scene: &Scene) -> Self {
        Self { image, layers, matte: Developer::all(scene).nth(1) }
    }

    /// The red, green, blue and alpha of a pixel within the picture, counted from the top left.
    ///
    /// Alpha is premultiplied, so light that is only added has none.
    pub fn pixel(&self, x: usize, y: usize) -> [f32; 4] {
        let ([picture, over_grey], at) = (self.layers, y * self.image.width as usize + x);
        let alpha = self.matte.map_or(1.0, |Developer { space, gain, clear, .. }| {
            let drawn = |light: Vec3| match space {
                ColorSpace::Linear => light / gain,
                ColorSpace::Stored => (light / gain).map(ColorSpace::encode_srgb),
            };
            let shown = drawn(over_grey[at]) - drawn(picture[at]);
            (1.0 - shown.element_sum() / (3.0 * clear[0])).clamp(0.0, 1.0)
        });
        picture[at].extend(alpha).into()
    }
}

//! Leaves out of a trial picture the sprites that would cost more than they tell.

use brisance_sim::{Batch, Frame, Sprite, SpriteRecord};
use glam::{Vec2, Vec3};

/// The most sprites whose area is measured.
const SAMPLE: usize = 2000;

/// Some of a frame's sprites, picked evenly.
pub struct Thinned {
    pub batches: Vec<Batch>,
    pub sprites: Vec<SpriteRecord>,
    /// About how many times over they fill the picture.
    pub layers: f64,
}

/// Keeps about `most_sprites` at most, and only so many as fill the picture `most_layers` times over.
pub fn thin_out(frame: &Frame, most_sprites: usize, most_layers: f64) -> Thinned {
    let step = frame.sprites.len() / SAMPLE + 1;
    let shares = frame.sprites.iter().step_by(step).map(|record| share(frame, &record.unpack()));
    let layers = shares.map(f64::from).sum::<f64>() * step as f64;
    let stride = (frame.sprites.len() / most_sprites).max((layers / most_layers) as usize) + 1;
    let (mut batches, mut sprites) = (frame.batches.to_vec(), Vec::new());
    for batch in &mut batches {
        let (start, first) = (sprites.len(), batch.sprites.start.next_multiple_of(stride));
        sprites.extend((first..batch.sprites.end).step_by(stride).map(|index| frame.sprites[index]));
        batch.sprites = start..sprites.len();
    }
    Thinned { batches, sprites, layers: layers / stride as f64 }
}

/// About how much of the picture a sprite covers, if it faces the eye.
fn share(frame: &Frame, sprite: &Sprite) -> f32 {
    let (camera, position) = (&frame.camera, Vec3::from(sprite.position));
    let is_ribbon = frame.styles[usize::from(sprite.style)].ribbon.is_some();
    let size = if is_ribbon { Vec2::splat(sprite.size[0]) } else { sprite.size.into() };
    let [x, y, depth] = [camera.right(), camera.up, camera.forward].map(|axis| position.dot(axis.into()));
    let (fixed, slope) = camera.half_height();
    let half_view = Vec2::new(camera.aspect(), 1.0) * (fixed + slope * depth);
    let middle = Vec2::new(x, y);
    let seen = (middle + size / 2.0).min(half_view) - (middle - size / 2.0).max(-half_view);
    let share = (seen / (2.0 * half_view)).element_product();
    if seen.min_element() > 0.0 && share.is_finite() { share } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Camera, Library, Projection, Source, Spawn, World};

    #[test]
    fn sprites_are_thinned_by_the_area_that_they_cover() {
        // The view is 10 by 10.
        for (size, offset, kept) in [(1, 0, 3000), (5, 0, 250), (500, 0, 64), (5, 50, 3000)] {
            let text = format!(
                "format = 1\n[e.layers.a]\nspawn.burst = 3000\nsprite = {{}}\nsize = {size}\noffset = [{offset}, 0, 0]"
            );
            let library = Library::load(Source::memory("e.fx.toml", text)).unwrap();
            let mut world = World::with_settings(crate::Settings { culling: false, ..Default::default() });
            let effect = world.add(library.get("e").unwrap()).unwrap();
            world.spawn(effect, Spawn::at([0.0; 3]));
            world.update(0.1);
            let camera = Camera {
                projection: Projection::Orthographic { height: 10.0 },
                viewport: [64, 64],
                ..Camera::look_at([0.0, 0.0, 10.0], [0.0; 3])
            };
            let thinned = thin_out(&world.frame(&camera), usize::MAX, 64.0);
            assert_eq!(thinned.sprites.len(), kept, "at size {size}");
        }
    }
}

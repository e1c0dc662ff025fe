//! The frames that both renderers draw.

use std::sync::Arc;

use brisance_effect::{ColorSpace, Image, Model};
use brisance_raster::{Assets, Film, Scene, ToneMap};
use brisance_sim::{Camera, Projection, Spawn, World};

pub const SIZE: [u32; 2] = [1920, 1080];

/// Turned, tinted and textured sprites, scattered over the picture in no order.
#[derive(Clone, Copy)]
pub struct Case {
    pub count: u32,
    /// The least and the greatest side, in pixels.
    pub sides: [u32; 2],
    pub blend: &'static str,
    pub space: ColorSpace,
}

pub fn cases() -> impl Iterator<Item = Case> {
    use ColorSpace::{Linear, Stored};
    let sizes = [(200_000, [2, 8]), (20_000, [16, 48]), (1000, [128, 256]), (100, [512, 768])];
    sizes.into_iter().flat_map(|(count, sides)| {
        let looks = [("add", Stored), ("alpha", Stored), ("alpha", Linear)];
        looks.map(|(blend, space)| Case { count, sides, blend, space })
    })
}

impl Case {
    /// The sprites lie at depths from 540 to 1080. At the nearest, a unit is a pixel.
    pub fn world(self) -> (World, Camera) {
        let Self { count, sides: [least, most], blend, .. } = self;
        let space = self.space_name();
        // Added light must not burn the whole picture out, or there would be nothing to compare.
        let alpha = if blend == "add" { 0.15 } else { 0.7 };
        let text = format!(
            r#"
            color_space = "{space}"
            [layers.sprites]
            spawn.burst = {count}
            lifetime = 10
            offset = "let far = 1 + index / {count}; [rand(-960, 960), rand(-540, 540), -540] * far"
            size = "rand({least}, {most}) * position.z / -540"
            rotation = "rand(0, 360)"
            color = "[rand(0.3, 1), rand(0.3, 1), rand(0.3, 1), {alpha}]"
            sprite = {{ texture = "pattern", blend = "{blend}" }}
            "#
        );
        let mut world = World::new();
        let effect = world.add(&toml::from_str(&text).expect("it is well formed")).expect("it is valid");
        world.spawn(effect, Spawn::default().seed(1));
        world.update(0.1);
        let projection = Projection::Perspective { fov: 90.0 };
        (world, Camera { viewport: SIZE, projection, ..Camera::look_at([0.0; 3], [0.0, 0.0, -1.0]) })
    }

    pub fn space_name(self) -> &'static str {
        if self.space == ColorSpace::Linear { "linear" } else { "stored" }
    }

    /// What a GPU does with an 8-bit target and nothing more.
    pub fn scene(self) -> Scene {
        let film = Film { tone_map: Some(ToneMap::Clip), ..Film::CRISP };
        Scene { color_space: self.space, film, smooth_thin: false, ..Scene::default() }
    }
}

/// One texture, of which no texel is clear, so that no fragment can be skipped.
pub struct Pattern(Arc<Image>);

impl Pattern {
    pub fn new() -> Self {
        Self(Arc::new(Image::from_fn(256, 256, |x, y| {
            let rim = (x.abs_diff(128).pow(2) + y.abs_diff(128).pow(2)).isqrt();
            [x as u8 | 64, y as u8 | 64, (x ^ y) as u8, 255 - rim as u8]
        })))
    }
}

impl Assets for Pattern {
    fn texture(&self, _: &str) -> Option<Arc<Image>> {
        Some(self.0.clone())
    }

    fn model(&self, _: &str) -> Option<Arc<Model>> {
        None
    }
}

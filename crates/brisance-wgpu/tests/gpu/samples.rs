//! Sketches, and parts for them, that several tests draw.

use std::sync::Arc;

use brisance::effect::{
    Blend, BlendFactor, BlendOperation, BlendRule, ColorSource, ColorSpace, Cull, Lighting, Mipmaps, Pass,
    TextureStage,
};
use brisance::{Camera, Image, Model, PointLight};

use crate::sketch::{Stage as Sketch, pass, texture};

pub const LIT: Lighting = Lighting {
    ambient: ColorSource::Share(0.5),
    diffuse: ColorSource::Particle,
    emissive: ColorSource::Fixed([0.1, 0.0, 0.2, 1.0]),
};

/// In perspective from above a floor's height, with three images.
pub fn sketch(space: ColorSpace) -> Sketch {
    let mut sketch = Sketch::new(160, 128);
    sketch.camera = Camera { viewport: [160, 128], ..Camera::look_at([0.0, 3.0, 0.0], [0.0, 2.5, -10.0]) };
    (sketch.color_space, sketch.scene.color_space) = (space, space);
    (sketch.scene.background, sketch.time) = (Some([0.2, 0.4, 0.6]), 1.3);
    let wave = |at: u32, period: f32| (127.5 + 127.0 * (at as f32 / period).sin()) as u8;
    let waves = Image::from_fn(64, 64, |x, y| {
        [wave(x, 5.0), wave(y, 7.0), wave(x + y, 9.0), wave(x + 2 * y, 11.0) | 64]
    });
    let odd = Image::from_fn(37, 21, |x, y| {
        [x as u8 * 7, 255 - y as u8 * 12, wave(x * y, 90.0), 255 - x as u8 * 5]
    });
    let checks =
        Image::from_fn(128, 128, |x, y| if (x / 4 + y / 4) % 2 == 0 { [255; 4] } else { [40, 90, 20, 200] });
    sketch.images.extend(
        [("waves", waves), ("odd", odd), ("checks", checks)].map(|(name, image)| (name, Arc::new(image))),
    );
    sketch
}

pub fn by_color() -> Blend {
    let (source, destination) = (BlendFactor::SourceColor, BlendFactor::OneMinusSourceColor);
    Blend::from_rule(BlendRule { source, destination, operation: BlendOperation::Add })
}

pub fn textured(blend: Blend, name: &str) -> Pass {
    Pass { textures: vec![texture(name)], ..pass(blend) }
}

/// For quads that lean away: where one mipmap level gives way to the next across them is each renderer's choice.
pub fn unmipped(name: &str) -> Pass {
    Pass { textures: vec![TextureStage { mipmaps: Mipmaps::None, ..texture(name) }], ..pass(Blend::Alpha) }
}

/// Evenly spread from 0 to 1, and different for each `axis`.
pub fn spread(index: usize, axis: usize) -> f32 {
    ((index + 1) as f32 * [0.618_034, 0.754_878, 0.569_84, 0.414_214, 0.732_051, 0.236_068][axis]).fract()
}

/// Adds sprites of the newest style in all places, turns, colours and cells, up to about this size.
pub fn scatter(sketch: &mut Sketch, count: usize, size: f32) {
    for _ in 0..count {
        let index = sketch.sprites.len();
        let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(|axis| spread(index, axis));
        let position = [a * 11.0 - 5.5, b * 8.0 - 4.5, -8.0 - 4.0 * c];
        let record = sketch.sprite(
            position,
            [size * (0.4 + d), size * (0.4 + e)],
            [0.2 + 0.8 * f, 1.0 - 0.6 * a, 0.3 + 0.7 * d, 0.4 + 0.6 * e],
        );
        record.rotation = (f * 65535.0) as u16;
        record.axis_and_cell =
            (d * 2046.0) as u32 | ((c * 2046.0) as u32) << 11 | (index as u32 * 37 % 1024) << 22;
    }
}

pub fn rock() -> Model {
    Model::clone(&brisance::models::builtin("builtin:chunk").unwrap())
}

/// Solid and translucent meshes, lights, and sprites that are plain, soft, lit and distorting.
pub fn everything(space: ColorSpace) -> Sketch {
    let mut sketch = sketch(space);
    for (x, alpha) in [(-3.0, 1.0), (0.5, 1.0), (3.5, 0.6)] {
        sketch.mesh(rock(), [x, -0.5, -10.0], [0.9, 0.7, 0.5, alpha]).scale = [4.0; 3];
    }
    for (position, color) in [([-2.0, 1.0, -7.5], [3.0, 1.0, 0.2]), ([4.0, -2.0, -9.0], [0.0, 0.5, 2.0])] {
        sketch.lights.push(PointLight { position, color, radius: 5.0, color_space: ColorSpace::Linear });
    }
    let smoke = textured(Blend::Alpha, "waves");
    for pass in [
        textured(Blend::Add, "odd"),
        Pass { soft: 1.5, ..smoke.clone() },
        Pass { distortion: Some(0.3), ..smoke.clone() },
        Pass { lighting: Some(LIT), ..smoke.clone() },
        Pass { soft: 0.5, lighting: Some(LIT), cull: Cull::Back, ..smoke },
    ] {
        sketch.material([pass]);
        scatter(&mut sketch, 4, 2.5);
    }
    sketch
}

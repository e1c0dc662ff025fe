//! Roughly the bytes that an effect takes. Inheritance lets a few words ask for very many.

use brisance_effect::{Effect, Emitter, Layer, Surface, TextureStage, Value};

/// What the formulas of a usual layer, and of a usual emitter, take once they are parsed.
const LAYER_FORMULAS: usize = 2048;
const EMITTER_FORMULAS: usize = 1024;
/// A parsed formula, for each byte of its text.
pub const PARSED_BYTE: usize = 16;
const CURVE_KEY: usize = size_of::<(f32, Value)>() + size_of::<[f32; 4]>();

/// Gives back the room that lists had for more. Layers and emitters are large, and a game has thousands.
pub fn trim(effect: &mut Effect) {
    effect.layers.shrink_to_fit();
    for layer in effect.layers.values_mut() {
        layer.emitters.shrink_to_fit();
        layer.motion.shrink_to_fit();
    }
}

pub fn of_effect(effect: &Effect) -> usize {
    effect.layers.values().map(of_layer).chain(effect.surfaces.values().map(of_surface)).sum()
}

pub fn of_layer(layer: &Layer) -> usize {
    let stages = layer.sprite.iter().flat_map(|sprite| &sprite.passes).flat_map(|pass| &pass.textures);
    let of_stage = |stage: &TextureStage| {
        size_of::<TextureStage>()
            + stage.images.iter().map(|name| size_of::<String>() + name.len()).sum::<usize>()
    };
    // A colour may follow a row of an image.
    let color = match &layer.color {
        Some(Value::Curve(curve)) => curve.keys.len() * CURVE_KEY,
        Some(Value::Expression(formula)) => formula.source().len() * PARSED_BYTE,
        _ => 0,
    };
    let emitters = layer.emitters.len() * (size_of::<Emitter>() + EMITTER_FORMULAS);
    size_of::<Layer>()
        + LAYER_FORMULAS
        + size_of_val(&layer.motion[..])
        + color
        + emitters
        + stages.map(of_stage).sum::<usize>()
}

pub fn of_surface(Surface { positions, normals, triangles }: &Surface) -> usize {
    size_of_val(&positions[..]) + size_of_val(&normals[..]) + size_of_val(&triangles[..])
}

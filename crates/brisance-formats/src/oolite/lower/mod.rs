//! Explosions as layers. Every quantity is a closed function of a sprite's age.

mod builtin;
mod cloud;

use brisance_effect::{
    Blend, ColorSpace, Cone, ConeDensity, DEFAULT_TICK, Direction, Effect, IndexMap, Layer, Spawn, Sprite,
    Value,
};

use crate::lowering::text::formula;
pub use builtin::Builtin;
pub use cloud::{Sizing, cloud};

/// In metres: that of a small ship.
const DEFAULT_RADIUS: f32 = 40.0;

/// An effect of layers that start together.
pub fn effect(layers: IndexMap<String, Layer>, sizing: Sizing, tick: Option<f64>) -> Effect {
    let mut params = named([("radius", DEFAULT_RADIUS.into()), ("ship_velocity", [0.0; 3].into())]);
    if sizing == Sizing::ByRadiusOrDamage {
        params.insert("damage_radius".into(), 0.0.into());
    }
    Effect {
        tick: tick.unwrap_or(DEFAULT_TICK),
        color_space: ColorSpace::Stored,
        hdr: true,
        params,
        define: named([("drift", formula("ship_velocity + effect.velocity"))]),
        layers,
        ..Effect::default()
    }
}

/// Sprites that are born at once, and fly apart.
fn burst(count: Value, seconds: f32, texture: String) -> Layer {
    Layer {
        spawn: Some(Spawn { burst: Some(count), ..Spawn::default() }),
        lifetime: Some(seconds.into()),
        direction: Some(Direction::Cone(Cone { axis: None, angle: 180.0.into(), even: ConeDensity::Area })),
        // Their roll follows the world rather than the camera.
        sprite: Some(Sprite { up: Some([0.0, 1.0, 0.0]), ..additive(texture) }),
        ..Layer::default()
    }
}

/// The game takes a grey texture for alpha. That needs no rule here: added light is colour times alpha either way.
fn additive(texture: String) -> Sprite {
    Sprite { texture: Some(texture), blend: Blend::Add, ..Sprite::default() }
}

/// A colour of unit length, whose channels each stray a little from those of `base`.
fn varied(base: &str) -> String {
    format!("normalize({base} * rand([0.95, 0.95, 0.95], 1.05))")
}

fn named<const N: usize>(values: [(&str, Value); N]) -> IndexMap<String, Value> {
    values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

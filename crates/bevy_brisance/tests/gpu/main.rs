//! Pictures drawn by Bevy. An app takes seconds to make its pipelines, so each test looks at several things.

mod fidelity;
#[path = "../../examples/offscreen/mod.rs"]
mod offscreen;
mod passes;

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy_brisance::brisance::{Library, Source};
use bevy_brisance::prelude::*;
use offscreen::{Offscreen, pixel};

const SIDE: u32 = 128;
/// Colours come out as they went in.
const PLAIN: (Tonemapping, DebandDither) = (Tonemapping::None, DebandDither::Disabled);

impl Offscreen {
    /// An effect of one layer with these keys.
    fn effect(&mut self, layer: &str) -> Handle<EffectAsset> {
        let library =
            Library::load(Source::memory("a.fx.toml", format!("format = 1\n[a.layers.a]\n{layer}")));
        self.app.world_mut().add_asset(EffectAsset::new(&library.unwrap(), "a").unwrap())
    }

    /// One lasting square of a flat colour.
    fn square(&mut self, color: [f32; 4], size: f32, sprite: &str) -> EffectPlayer {
        let layer = format!(
            "spawn.burst = 1\nlifetime = 1000\nsize = {size}\ncolor = {color:?}\nsprite = {{ {sprite} }}"
        );
        EffectPlayer::new(self.effect(&layer)).with_start_age(0.1)
    }

    fn despawn(&mut self, entities: impl IntoIterator<Item = Entity>) {
        entities.into_iter().for_each(|entity| _ = self.app.world_mut().despawn(entity));
    }
}

#[track_caller]
fn assert_pixel(picture: &brisance::Image, [x, y]: [u32; 2], light: [f32; 3], what: &str) {
    let expected = Srgba::from(LinearRgba::from_f32_array_no_alpha(light)).to_u8_array_no_alpha();
    let found = pixel(picture, x, y);
    let is_near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 3);
    assert!(is_near, "{what}: pixel {x}, {y} is {found:?}, not {expected:?}");
}

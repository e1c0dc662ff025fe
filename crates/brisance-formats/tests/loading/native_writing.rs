use brisance_effect::{Effect, Layer, Sprite, Value};
use brisance_formats::native;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::load_text;

const TIDY: &str = r##"format = 1

[blast]
tick = 0.016
color_space = "stored"
params = { power = 1, tint = [1, 0.5, -0.0] }

[blast.layers.flames]
spawn.state = { owed = 0 }
spawn.count = """
  owed += 10 * dt;
  floor(owed)
"""
lifetime = { min = 0.43, max = 0.8 }
direction = { cone = 76 }
motion = [
  { drag = 0.9 },
  { script = """
    let pull = 1e-7;
    velocity.y -= pull
  """ },
]
color = { over_life = [[0, "#ffffe64d"], [0.3, "#ffbd4db8"], [1, "#ff380000"]] }

[[blast.layers.flames.sprite.passes]]
blend = { color = { source = "one", destination = "source_color" } }

[[blast.layers.flames.sprite.passes.textures]]
images = ["builtin:fire", "builtin:smoke"]
wrap = ["repeat", "mirror"]
color = { operation = { multiply_by = 2 }, a = "texture", b = { fixed = [1, 1, 0.1, 1] } }

["Examples/Empty"]
"##;

fn read(text: &str) -> Vec<(String, Effect)> {
    let loaded = load_text(text);
    assert_eq!(loaded.diagnostics, [], "{text}");
    loaded.entries.into_iter().map(|entry| (entry.name, entry.effect.unwrap())).collect()
}

fn write(effects: &[(String, Effect)]) -> String {
    native::write(effects.iter().map(|(name, effect)| (name.as_str(), effect)))
}

fn with_layer(name: &str, layer: Layer) -> Effect {
    let layer = Layer {
        spawn: Some(brisance_effect::Spawn { burst: Some(1.0.into()), ..Default::default() }),
        ..layer
    };
    Effect { layers: [(name.into(), layer)].into(), ..Effect::default() }
}

#[test]
fn a_tidy_file_is_written_back_as_it_was() {
    assert_eq!(write(&read(TIDY)), TIDY);
}

#[test]
fn an_effect_may_be_called_format() {
    let effects = ["format", "format_"].map(|name| (name.to_owned(), Effect::default()));
    assert_eq!(read(&write(&effects)), effects);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn numbers_keep_their_bits(mut numbers in prop::collection::vec(any::<f32>(), 200), tick: f64) {
        // The first is the rare number whose shortest text changes when it is read by way of an f64.
        numbers.extend([7.038_531e-26, -0.0, 16_777_218.0, 1e15, f32::MAX, f32::INFINITY]);
        let layer = Layer { size: Some(Value::Vector(numbers.clone())), ..Layer::default() };
        let (_, back) = read(&write(&[("a".into(), Effect { tick, ..with_layer("a", layer) })])).remove(0);
        let bits = |numbers: &[f32]| numbers.iter().map(|number| number.to_bits()).collect::<Vec<_>>();
        prop_assert_eq!(bits(back.layers[0].size.as_ref().unwrap().as_constant().unwrap()), bits(&numbers));
        prop_assert_eq!(back.tick, tick);
    }

    #[test]
    fn names_stay_text(characters in prop::collection::vec(prop::sample::select(&b"a1+\"'\\\n\r\t\0\x1b .[]#="[..]), 0..8)) {
        let name = String::from_utf8(characters).unwrap();
        let sprite = Some(Sprite { group: Some(name.clone()), ..Sprite::default() });
        let effects = [(name.clone(), with_layer(&name, Layer { sprite, budget: Some(name.clone()), ..Layer::default() }))];
        prop_assert_eq!(read(&write(&effects)), effects);
    }
}

use brisance::formats::native;
use brisance::{Builtin, Library, Source};
use serde_json::Value;

use super::*;

/// What the schema finds wrong with native text.
fn validator() -> impl Fn(&str) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:brisance:fx", schema()).unwrap();
    let index = compiler.compile("urn:brisance:fx", &mut schemas).unwrap();
    move |text| {
        schemas.validate(&toml::from_str::<Value>(text).unwrap(), index).map_err(|error| format!("{error:#}"))
    }
}

/// The manual's examples of native files.
fn examples() -> Vec<String> {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let text: String = pages.map(|path| read(&path).unwrap()).collect();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("toml\n"));
    let blocks = blocks.filter(|block| !block.contains("[dependencies]"));
    blocks
        .map(|block| if block.contains("format = 1") { block.into() } else { format!("format = 1\n{block}") })
        .collect()
}

#[test]
fn the_generated_files_are_up_to_date() {
    for (path, text) in generated().unwrap() {
        assert!(read(&path).unwrap() == text, "run `cargo xtask docs` to update {}", path.display());
    }
}

#[test]
fn built_in_effects_and_the_manuals_examples_fit_the_schema() {
    let (validate, examples) = (validator(), examples());
    assert!(examples.len() > 10);
    for text in Builtin::ALL.iter().map(|builtin| builtin.text).chain(examples.iter().map(String::as_str)) {
        validate(text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"));
    }
}

#[test]
fn converted_effects_fit_the_schema() {
    let ogre = "material Glass { technique { pass {
          scene_blend src_colour one_minus_src_alpha
          alpha_rejection greater 40
          texture_unit {
            texture flare.png
            scroll_anim 0.5 0
            colour_op_ex modulate_x2 src_texture src_current
          }
        } } }
        particle_system Torch {
          material Glass
          emitter Box { emission_rate 20 }
          emitter Ring { duration 1 }
          affector ColourFader { alpha -1 }
          affector DeflectorPlane { bounce 0.5 }
        }";
    let whole = "format = 1\n[show.include]\ntorch = { effect = 'Torch', delay = 1 }
        blast = { effect = 'builtin:explosion', offset = [1, 0, 0], params.power = 2 }";
    let sources = [Source::memory("torch.particle", ogre), Source::memory("show.fx.toml", whole)];
    let validate = validator();
    for library in [Library::loader().sources(sources).load().unwrap(), Library::builtin()] {
        for entry in library.entries() {
            let text = native::write([(entry.name.as_str(), library.get(&entry.name).unwrap())]);
            validate(&text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"));
        }
    }
}

#[test]
fn the_schema_refuses_typical_mistakes() {
    let validate = validator();
    let layer = |line: &str| validate(&format!("format = 1\n[a.layers.b]\n{line}"));
    let change = |line: &str| validate(&format!("format = 1\n[a]\nextends = 'c'\n[a.layers.b]\n{line}"));
    for line in [
        "colour = 1",
        "sprite.blend = 'additive'",
        "sprite.sheet = 4",
        "direction = 30",
        "motion = { gravity = 9.8 }",
        "motion = [{ gravity = 1, drag = 1 }]",
        "size = [[0, 1], [1, 2]]",
        "size = { over_speed = [[0, 1]], smooth = true }",
        "capacity = -1",
        "spawn.on = 'birth'",
    ] {
        assert!(layer(line).is_err() && change(line).is_err(), "{line}");
    }
    for line in
        ["size.min = 1", "light.intensity = 2", "motion.0.drag = 1", "size = { min = 1, max = 2, steps = 3 }"]
    {
        assert!(layer(line).is_err() && change(line).is_ok(), "{line}");
    }
    for file in ["[a.layers.b]", "format = 2", "format = 1\nsize = 1", "format = 1\na.include.b.delay = 1"] {
        assert!(validate(file).is_err(), "{file}");
    }
}

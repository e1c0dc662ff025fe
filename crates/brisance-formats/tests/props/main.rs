//! Tests of models and sounds, on files that the tests build.

mod dts;
mod dts_writer;
#[cfg(feature = "gltf")]
mod gltf;
mod sounds;

use std::sync::Arc;

use brisance_effect::Model;
use brisance_effect::model::{Placement, Pose};
use brisance_formats::{CHUNK_MODEL, Loaded, Options, Source, load};

/// A TGA image of one grey pixel.
const IMAGE: &[u8] = &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 90, 90, 90];

/// Loads some files, with an effect whose one layer has this line.
fn load_with(line: &str, files: &[(&str, &[u8])]) -> Loaded {
    let effect = Source::memory("a.fx.toml", format!("format = 1\n[a.layers.a]\nspawn.burst = 1\n{line}\n"));
    let files = files.iter().map(|(name, bytes)| Source::memory(*name, bytes));
    load(&files.chain([effect]).collect::<Vec<_>>(), &Options::default())
}

/// With an effect that shows the first file.
fn load_model(files: &[(&str, &[u8])]) -> Loaded {
    load_with(&format!("mesh.model = '{}'", files[0].0), files)
}

#[track_caller]
fn model(files: &[(&str, &[u8])]) -> Arc<Model> {
    let loaded = load_model(files);
    let found = loaded.assets.model(files[0].0);
    found.unwrap_or_else(|| panic!("{:?}", loaded.diagnostics)).0.model.clone()
}

/// The complaint about a model, which must name its file and leave a stand-in.
#[track_caller]
fn refusal(files: &[(&str, &[u8])]) -> String {
    let loaded = load_model(files);
    let shown = &loaded.entries[0].effect.as_ref().unwrap().layers[0].mesh.as_ref().unwrap().model;
    let warning = loaded.diagnostics.iter().find(|found| found.code == "bad-model").expect("a complaint");
    assert!(warning.message.contains(files[0].0) && warning.location.as_str().contains(files[0].0));
    assert!(shown == CHUNK_MODEL && loaded.assets.has_stand_in(&loaded.entries[0]));
    warning.message.clone()
}

/// Whether a file decodes. If so, it must pose at any time.
fn survives(name: &str, bytes: &[u8]) -> bool {
    let loaded = load_model(&[(name, bytes)]);
    let Some((file, _)) = loaded.assets.model(name) else {
        assert!(loaded.diagnostics.iter().any(|found| found.message.contains(name)));
        return false;
    };
    for time in [-1.0, 0.0, 0.3, 1e30, f32::NAN] {
        posed(&file.model, time);
    }
    true
}

/// Some seconds into the first animation.
fn posed(model: &Model, time: f32) -> Pose {
    let mut pose = Pose::default();
    model.pose(&Placement { animation: Some(0), time, ..Placement::default() }, &mut pose);
    pose
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?} is not {expected:?}");
}

#[test]
fn what_is_no_model_gets_its_cause_and_a_stand_in() {
    let collada = "\u{feff}<?xml version=\"1.0\"?>\r\n<COLLADA version=\"1.4.1\"></COLLADA>";
    assert!(refusal(&[("a.dae", collada.as_bytes())]).contains("export it as glTF"));
    assert!(refusal(&[("a.obj", b"v 0 0 0")]).contains("not a DTS, glTF or GLB"));
    assert!(refusal(&[("a.dts", &[28, 0, 0, 0])]).contains("DTS version 28"));
    let codes = |line| load_with(line, &[]).diagnostics.iter().map(|found| found.code).collect::<Vec<_>>();
    assert_eq!(codes("mesh.model = 'gone.glb'"), ["missing-model"]);
    assert_eq!(codes("sound.file = 'gone.ogg'"), ["missing-sound"]);
    assert_eq!(codes("mesh.model = 'builtin:smoke'"), ["unknown-builtin"]);
    assert!(codes("mesh.model = 'builtin:sphere'\nsound.file = 'builtin:explosion'").is_empty());
}

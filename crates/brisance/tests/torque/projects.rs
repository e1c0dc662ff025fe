//! Names and paths across the files of a game.

use std::path::Path;

use brisance::convert::Conversion;

use super::*;

fn game(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn textures(library: &Library, name: &str) -> Vec<String> {
    let mut textures = Vec::new();
    library.get(name).unwrap().clone().visit_textures(|texture| textures.push(texture.clone()));
    textures
}

fn lifetime(library: &Library, name: &str) -> f32 {
    Scene::new(library, name, Spawn::default()).at(112)[0].lifetime
}

#[test]
fn a_lone_script_finds_what_it_takes_from_the_rest_of_its_game() {
    let folder = game(&[
        (
            "game/core/art/defaults.cs",
            r#"datablock ParticleData(Base) { textureName = "core/art/Puff"; sizes[0] = 60; };
            datablock ParticleEmitterData(Unlisted) { particles = Base; blendStyle = NORMAL; misspelt = 1; };"#,
        ),
        ("game/core/art/puff.png", ""),
        ("game/scripts/constants.cs", "$Fx::Life[2] = 700;"),
        (
            "game/scripts/server/weapons/gun.cs",
            "datablock ParticleData(P : Base) { lifetimeMS = $Fx::Life[2]; };
            datablock ParticleEmitterData(E) { particles = P; };",
        ),
    ]);
    let library = Library::load(folder.path().join("game/scripts/server/weapons/gun.cs")).unwrap();
    assert_eq!(names(&library), ["E"]);
    assert_eq!(library.found_roots(), [folder.path().join("game")]);
    assert!(Path::new(&textures(&library, "E")[0]).ends_with("game/core/art/puff.png"));
    assert_eq!(lifetime(&library, "E"), 0.7);
    // The game is for Torque 3D, which clamps the size, although this file does not show it.
    assert_eq!(Vec::from_iter(library.reader_diagnostics().iter().map(|found| found.code)), ["clamped"]);
}

#[test]
fn a_name_in_two_files_gives_two_effects_that_keep_to_their_own() {
    let library = load_files(&[
        ("red.cs", &pair("lifetimeMS = 300;", "")),
        ("blue.cs", &pair("lifetimeMS = 400;", "")),
    ]);
    assert_eq!(names(&library), ["red.cs:E", "blue.cs:E"]);
    assert_eq!([lifetime(&library, "red.cs:E"), lifetime(&library, "blue.cs:E")], [0.3, 0.4]);
}

#[test]
fn exec_joins_files_and_runs_each_once() {
    let library = load_files(&[
        ("mod/a.cs", &pair("lifetimeMS = $Life;", "")),
        ("mod/b.cs", "datablock ParticleData(P) { lifetimeMS = P.lifetimeMS * 2; };"),
        ("mod/main.cs", "$Life = 300; exec(\"./a.cs\"); if (true) exec(\"mod/b\");"),
        ("mod/other.cs", "exec(\"~/a.cs\"); datablock ExplosionData(X) { emitter[0] = E; };"),
    ]);
    assert_eq!((names(&library), codes(&library)), (vec!["E", "X"], vec![]));
    assert_eq!([lifetime(&library, "E"), lifetime(&library, "X")], [0.6, 0.6]);
}

#[test]
fn a_folder_needs_no_start_up_script() {
    let library = load_files(&[
        ("a.cs", "datablock ParticleEmitterData(Child : E) {}; P.lifetimeMS = $Life;"),
        ("b.cs", &pair("", "")),
        ("c.cs", "$Life = 250;"),
    ]);
    assert_eq!((lifetime(&library, "Child"), codes(&library)), (0.25, vec![]));
}

#[test]
fn every_form_of_path_is_followed() {
    for (written, file) in [
        ("./puff", "game/mod/fx/puff.png"),
        ("../art/puff.jpg", "game/mod/art/puff.jpg"),
        ("~/data/puff", "game/mod/data/puff.dds"),
        ("common/impact.red", "game/common/impact.red.png"),
        ("COMMON\\\\Puff.PNG", "game/common/puff.png"),
        ("special/flare", "game/textures/special/flare.png"),
        ("Effects:puff_image", "game/data/effects/images/round.png"),
    ] {
        let library = load_files(&[
            ("game/mod/fx/puff.cs", &pair(&format!("textureName = \"{written}\";"), "")),
            ("game/data/effects/effects.module", r#"<ModuleDefinition ModuleId="Effects"/>"#),
            (
                "game/data/effects/images/p.asset.taml",
                r#"<ImageAsset AssetName="puff_image" imageFile="@assetFile=round.png"/>"#,
            ),
            ("game/elsewhere/puff.png", ""),
            (file, ""),
        ]);
        assert_eq!(textures(&library, "E"), [file]);
    }
}

#[test]
fn an_add_on_finds_the_files_that_it_names_through_its_own_folder() {
    let script = pair("textureName = \"Add-Ons/Weapon_Gun/flash\";", "");
    let folder = game(&[("Weapon_Gun/server.cs", &script), ("Weapon_Gun/flash.png", "")]);
    let library = Library::load(folder.path().join("Weapon_Gun")).unwrap();
    assert!(textures(&library, "E")[0].ends_with("Weapon_Gun/flash.png"));
}

#[test]
fn nothing_outside_the_root_can_be_named() {
    let script = "exec(\"../secret.cs\");".to_owned() + &pair("textureName = \"../secret\";", "");
    let folder =
        game(&[("mod/a.cs", &script), ("secret.cs", "datablock ExplosionData(X) {};"), ("secret.png", "")]);
    let library = Library::load(folder.path().join("mod")).unwrap();
    assert_eq!((names(&library), codes(&library)), (vec!["E"], vec!["missing-script", "missing-texture"]));
}

#[test]
fn converted_effects_play_bit_for_bit_the_same() {
    let script = include_str!("../../../../bench/explosion.cs");
    let library = load_files(&[("explosion.cs", script)]);
    let folder = tempfile::tempdir().unwrap();
    Conversion::new(&library, library.entries()).write(folder.path().join("native")).unwrap();
    let converted = Library::load(folder.path().join("native")).unwrap();
    for name in names(&library) {
        let [before, after] = [&library, &converted].map(|library| {
            let mut scene = Scene::new(library, name, Spawn::default().seed(7));
            assert!(!scene.at(800).is_empty(), "{name}");
            scene.world.state_hash()
        });
        assert_eq!(before, after, "{name}");
    }
}

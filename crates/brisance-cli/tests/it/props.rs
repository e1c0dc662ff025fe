//! Meshes, lights, sounds and shakes, from files to pictures and sound.

use std::fs;

use brisance::formats::Recording;
use serde_json::json;

use crate::{Project, image};

const FIXED: &str = "--size 96x72 --camera 0,0,10 --look-at 0,0,0 --background 0,0,0";

fn project(layers: &str) -> Project {
    Project::with(&[(
        "fx/a.fx.toml",
        &format!("format = 1\n[a]\ncolor_space = 'stored'\n[a.layers]\n{layers}"),
    )])
}

impl Project {
    fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    /// The columns and rows of the pixels that are not black.
    fn lit_pixels(&self, path: &str) -> Vec<[usize; 2]> {
        let picture = self.png(path).remove(0).0;
        (0..picture.len()).filter(|&at| picture[at][..3] != [0; 3]).map(|at| [at % 96, at / 96]).collect()
    }

    /// A tenth of a second at 0.5, with 8,000 samples a second.
    fn put_sound(&self, path: &str) {
        let header = b"RIFF\x44\x03\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x20\x03\0\0";
        self.put(path, [&header[..], &[192; 800]].concat());
    }

    /// An unlit triangle whose buffer is beside it, and whose texture is in another folder.
    fn put_model(&self, folder: &str, grey: u8) {
        let gltf = json!({
            "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "extensions": { "KHR_materials_unlit": {} } }],
            "textures": [{ "source": 0 }], "images": [{ "uri": "../art/skin.tga" }],
            "accessors": [{ "bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3 }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "rock.bin", "byteLength": 36 }],
        });
        self.put(&format!("{folder}/meshes/rock.gltf"), gltf.to_string());
        self.put(
            &format!("{folder}/meshes/rock.bin"),
            [0f32, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_le_bytes).concat(),
        );
        self.put(&format!("{folder}/art/skin.tga"), image(grey));
    }
}

#[test]
fn converted_models_and_sounds_give_the_same_pixels_and_samples() {
    let project = project(
        "one = { spawn.burst = 1, mesh.model = 'one/meshes/rock.gltf', sound.file = 'one/boom.snd' }
         two = { spawn.burst = 1, offset = [-3, 0, 0], mesh.model = 'two/meshes/rock.gltf' }
         gone = { spawn.burst = 1, offset = [0, -2, 0], mesh = { model = 'gone.dts', scale = 4 }, sound.file = 'notes.txt' }",
    );
    project.put_model("fx/one", 100);
    project.put_model("fx/two", 200);
    project.put_sound("fx/one/boom.snd");
    project.put("fx/notes.txt", "private");
    project.run("convert fx -o out --strict", 1);
    for _ in 0..2 {
        project.run("convert fx -o out", 0).says("gone.dts").says("notes.txt");
    }
    let listed = |folder: &str| project.path(folder).read_dir().unwrap().count();
    assert_eq!([listed("out/models"), listed("out/models/rock-2/meshes"), listed("out/sounds")], [2, 2, 1]);
    project.run("check out --strict", 0);
    for source in ["fx", "out"] {
        project.run(&format!("render {source} {FIXED} --at 0.5 -o {source}.png --audio {source}.wav"), 0);
    }
    assert!(
        project.bytes("fx.png") == project.bytes("out.png")
            && project.bytes("fx.wav") == project.bytes("out.wav")
    );
    let picture = project.png("out.png").remove(0).0;
    assert_eq!([picture[32 * 96 + 51][0], picture[32 * 96 + 25][0]], [100, 200]);
}

#[test]
fn sounds_are_mixed_at_their_times_volumes_pitches_and_distances() {
    let project = project(
        "first = { spawn.burst = 1, sound = { file = 'a.wav', volume = 0.5 } }
         slow = { spawn = { burst = 1, delay = 0.5 }, sound = { file = 'a.wav', pitch = 0.5 } }
         far = { spawn = { burst = 1, delay = 1 }, sound = { file = 'a.wav', range = [5, 25] } }
         right = { spawn = { burst = 1, delay = 1.25 }, offset = [3, 0, 10], sound = { file = 'a.wav', range = [5, 25] } }
         beyond = { spawn = { burst = 1, delay = 1.5 }, sound = { file = 'a.wav', range = [1, 9] } }
         hum = { spawn = { burst = 1, delay = 2 }, lifetime = 0.5, sound = { file = 'a.wav', looping = true } }
         last = { spawn = { burst = 1, delay = 2.9 }, sound = { file = 'a.wav', pitch = 0.25 } }",
    );
    project.put_sound("fx/a.wav");
    let mix = |times: &str| {
        project.run(&format!("render fx {FIXED} {times} --fps 1 -o a.gif --audio a.wav"), 0);
        Recording::decode(&project.bytes("a.wav")).unwrap().audio
    };
    let audio = mix("--duration 3");
    // Straight to the right, the ears get √2 times the cosine and the sine of 76.5 degrees.
    let expected = [
        (0.05, [0.25; 2]),
        (0.15, [0.0; 2]),
        (0.47, [0.0; 2]),
        (0.53, [0.5; 2]),
        (0.68, [0.5; 2]),
        (0.73, [0.0; 2]),
    ];
    let placed = [
        (1.05, [0.375; 2]),
        (1.3, [0.165, 0.6876]),
        (1.55, [0.0; 2]),
        (2.45, [0.5; 2]),
        (2.55, [0.0; 2]),
        (3.25, [0.5; 2]),
    ];
    for (time, levels) in expected.into_iter().chain(placed) {
        let found = audio.frame((time * 48_000.0) as usize);
        assert!((0..2).all(|ear| (found[ear] - levels[ear]).abs() < 1e-3), "{found:?} at {time}");
    }
    assert!((audio.seconds() - 3.3).abs() < 0.02);
    let late = mix("--start 0.6 --duration 0.3");
    assert_eq!((late.frames(), late.frame(0), late.frame(6000)), (14_400, [0.5; 2], [0.0; 2]));
    project.run("render fx -o a.gif --audio a.mp3", 2).says(".wav");
}

#[test]
fn a_shake_moves_the_camera_unless_it_is_held() {
    let project = project(
        "ball = { spawn.burst = 1, mesh.model = 'builtin:sphere' }
         jolt = { spawn.burst = 1, offset = [0, 0, 10], shake = { amplitude = [2, 0, 0], frequency = 1, phase = 0, radius = 5 } }",
    );
    let middle = |options: &str| {
        project.run(&format!("render fx {FIXED} --ortho --at 0.25 -o a.png {options}"), 0);
        let lit = project.lit_pixels("a.png");
        lit.iter().map(|[x, _]| *x as f32 + 0.5).sum::<f32>() / lit.len() as f32
    };
    // A unit is 36 / (10 tan 22.5) = 8.69 pixels.
    assert!((middle("--no-shake") - 48.0).abs() < 0.2 && (middle("") - (48.0 - 17.38)).abs() < 0.2);
}

#[test]
fn debris_meets_the_ground_whether_or_not_it_is_drawn() {
    let project = project(
        "ball = { spawn.burst = 1, lifetime = 9, offset = [0, 1, 0], motion = [{ gravity = 10 }, { collide = {} }], mesh.model = 'builtin:sphere' }",
    );
    let lowest = |options: &str| {
        project.run(&format!("render fx {FIXED} --ortho --at 8 -o a.png {options}"), 0);
        project.lit_pixels("a.png").last().map(|[_, row]| *row)
    };
    let (usual, lowered) = (lowest("").unwrap(), lowest("--ground-level -2").unwrap());
    assert!(usual.abs_diff(44) <= 1 && (lowered - usual).abs_diff(17) <= 1, "{usual} {lowered}");
    assert_eq!(lowest("--ground-level none"), None);
    project.run("render fx --ground --ground-level none -o a.png", 2);
}

#[test]
fn framing_finds_a_lone_mesh_and_a_lone_light() {
    for look in [
        "mesh = { model = 'builtin:chunk', scale = 500 }",
        "mesh = { model = 'builtin:glow', scale = 0.02 }",
        "light.radius = 300",
    ] {
        let project = project(&format!(
            "a = {{ spawn = {{ burst = 1, delay = 2 }}, lifetime = 1.5, offset = [900, 0, 0], {look} }}"
        ));
        project
            .run("render fx --size 96x72 --fps 2 --background none -o a.apng", 0)
            .says("--start 2 ")
            .says("--duration 1.5");
        project.run("render fx --size 96x72 --background none -o a.png", 0);
        let lit = project.lit_pixels("a.png");
        let is_on_edge = |&&[x, y]: &&[usize; 2]| x % 95 == 0 || y % 71 == 0;
        assert!(
            lit.len() > 96 * 72 / 6 && lit.iter().filter(is_on_edge).count() < 100,
            "{look}: {}",
            lit.len()
        );
    }
}

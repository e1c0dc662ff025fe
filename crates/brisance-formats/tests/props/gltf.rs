//! glTF and GLB models.

use std::fs;

use brisance_effect::{Blend, Cull, Filter, Wrap};
use brisance_formats::{Options, Source, load};
use glam::Vec3;
use serde_json::{Value, json};

use crate::{IMAGE, assert_near, load_model, model, posed, refusal, survives};

/// A triangle whose first corner is at (1, 0, 0), on a child of a node at (0, 5, 0).
struct Asset {
    json: Value,
    buffer: Vec<u8>,
}

impl Asset {
    fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "accessors": [], "bufferViews": [], "buffers": [{ "byteLength": 0 }],
            "scenes": [{ "nodes": [1] }],
            "nodes": [{ "mesh": 0 }, { "children": [0], "translation": [0, 5, 0] }, { "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        });
        let mut asset = Self { json, buffer: Vec::new() };
        asset.floats("VEC3", &[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3]]);
        asset
    }

    fn push(&mut self, table: &str, item: Value) -> usize {
        let table = self.json[table].as_array_mut().unwrap();
        table.push(item);
        table.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "type": kind, "componentType": component, "count": count }),
        )
    }

    fn floats<const N: usize>(&mut self, kind: &str, items: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = items.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.accessor(kind, 5126, items.len(), &bytes)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// With keys at 0 and 2 seconds.
    fn animate(&mut self, path: &str, interpolation: &str, output: usize) {
        let sampler = json!({ "input": self.floats("SCALAR", &[[0.0], [2.0]]), "output": output, "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": path } });
        self.json["animations"] = json!([{ "samplers": [sampler], "channels": [channel] }]);
    }

    fn text(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string().into()
    }

    fn glb(&self) -> Vec<u8> {
        let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
        let chunks =
            [chunk(b"JSON", self.json.to_string().as_bytes()), chunk(b"BIN\0", &self.buffer)].concat();
        [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
    }

    #[track_caller]
    fn first_corner(&self, time: f32) -> [f32; 3] {
        posed(&model(&[("a.glb", &self.glb())]), time).vertices[0].position
    }
}

fn skinned() -> Asset {
    let mut asset = Asset::new();
    let joints = asset.accessor("VEC4", 5121, 3, &[0, 1, 9, 9].repeat(3));
    let weights = asset.accessor("VEC4", 5121, 3, &[51, 204, 0, 0].repeat(3));
    asset.json["accessors"][weights]["normalized"] = true.into();
    let matrices = [Vec3::ZERO, Vec3::Z].map(|shift| glam::Mat4::from_translation(shift).to_cols_array());
    asset.json["skins"] =
        json!([{ "joints": [1, 2], "inverseBindMatrices": asset.floats("MAT4", &matrices) }]);
    asset.primitive()["attributes"] = json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
    asset.json["nodes"][0]["skin"] = 0.into();
    asset.json["nodes"][2]["scale"] = json!([10, 10, 10]);
    asset
}

/// Its one morph is sparse, and moves the first corner by 4 along z.
fn morph(mut asset: Asset) -> Asset {
    let indices = json!({ "bufferView": asset.view(&[0]), "componentType": 5121 });
    let values = json!({ "bufferView": asset.view(&[0.0, 0.0, 4f32].map(f32::to_le_bytes).concat()) });
    let sparse = json!({ "count": 1, "indices": indices, "values": values });
    let target = asset
        .push("accessors", json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse }));
    asset.primitive()["targets"] = json!([{}, { "POSITION": target }]);
    let weights = asset.floats("SCALAR", &[[1.0], [0.0], [0.0], [1.0]]);
    asset.animate("weights", "LINEAR", weights);
    asset
}

fn texture(mut asset: Asset, material: Value) -> Asset {
    asset.json["images"] = json!([{ "bufferView": asset.view(IMAGE) }]);
    asset.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33648 }]);
    asset.json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    asset.json["materials"] = json!([material]);
    asset.primitive()["material"] = 0.into();
    asset.primitive()["attributes"]["TEXCOORD_0"] = asset.floats("VEC2", &[[1.0, 0.0]; 3]).into();
    asset
}

#[test]
fn text_binary_and_inline_files_agree_and_show_only_the_scene() {
    let asset = Asset::new();
    let binary = model(&[("a.model", &asset.glb())]);
    let text = ["\u{feff}\r\n".as_bytes(), &asset.text("../data/my%20mesh.bin")].concat();
    assert_eq!(model(&[("m/a.gltf", &text), ("data/My Mesh.bin", &asset.buffer)]), binary);
    let inline = "data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAA";
    assert_eq!(model(&[("a.gltf", &asset.text(inline))]), binary);
    let pose = posed(&binary, 0.0);
    assert_eq!((pose.vertices[0].position, &pose.triangles[..]), ([1.0, 5.0, 0.0], &[[0, 1, 2]][..]));
}

#[test]
fn a_mirroring_matrix_keeps_the_front_and_strides_are_followed() {
    let mut asset = Asset::new();
    asset.json["nodes"][0]["matrix"] = json!([-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1]);
    let normals = asset.accessor("VEC3", 5120, 3, &[127, 127, 0, 99].repeat(3)[..11]);
    asset.json["bufferViews"][1]["byteStride"] = 4.into();
    asset.primitive()["attributes"]["NORMAL"] = normals.into();
    asset.primitive()["indices"] = asset.accessor("SCALAR", 5123, 3, &[1, 0, 2, 0, 0, 0]).into();
    let pose = posed(&model(&[("a.glb", &asset.glb())]), 0.0);
    assert_eq!((pose.vertices[0].position, pose.triangles[0]), ([-2.0, 5.0, 3.0], [1, 0, 2]));
    assert_near(pose.vertices[2].normal, [-0.4472, 0.8944, 0.0]);
}

#[test]
fn keys_step_turn_evenly_or_follow_a_spline() {
    let mut asset = Asset::new();
    let turns = asset.floats("VEC4", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.75f32.sqrt(), 0.5]]);
    asset.animate("rotation", "LINEAR", turns);
    assert_near(asset.first_corner(0.5), [0.866, 5.5, 0.0]);
    asset.animate("rotation", "STEP", turns);
    assert_near(asset.first_corner(1.9), [1.0, 5.0, 0.0]);
    assert_near(asset.first_corner(7.0), [-0.5, 5.866, 0.0]);
    // The spline through z = t³ + t, with the slopes 1 and 13.
    let keys = asset.floats("VEC3", &[99.0, 0.0, 1.0, 13.0, 10.0, 99.0].map(|z| [0.0, 0.0, z]));
    asset.animate("translation", "CUBICSPLINE", keys);
    assert_near(asset.first_corner(0.5), [1.0, 5.0, 0.625]);
    assert_eq!(model(&[("a.glb", &asset.glb())]).animation("0").unwrap().seconds, 2.0);
}

#[test]
fn morphs_and_skins_move_vertices() {
    assert_near(morph(Asset::new()).first_corner(0.5), [1.0, 5.0, 1.0]);
    // A fifth of (1, 5, 0) and four fifths of (10, 0, 10).
    assert_near(skinned().first_corner(0.0), [8.2, 1.0, 8.0]);
}

#[test]
fn materials_have_textures_transparency_and_glow() {
    let transform = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 1], "rotation": 90f32.to_radians() } });
    let base = json!({ "baseColorFactor": [1, 0.5, 0, 0.25], "baseColorTexture": { "index": 0, "extensions": transform } });
    let material = json!({ "pbrMetallicRoughness": base, "alphaMode": "BLEND", "doubleSided": true, "emissiveFactor": [0, 0, 1] });
    let loaded = load_model(&[("a.glb", &texture(Asset::new(), material).glb())]);
    let file = loaded.assets.model("a.glb").unwrap().0;
    let [surface, glow] = &file.model.data().materials[..] else { panic!() };
    assert!(!surface.pass.depth_write && surface.pass.lighting.is_some() && surface.pass.cull == Cull::None);
    assert_eq!(
        (surface.color, glow.color, glow.pass.blend),
        ([1.0, 0.5, 0.0, 0.25], [0.0, 0.0, 1.0, 0.25], Blend::Add)
    );
    let stage = &surface.pass.textures[0];
    assert_eq!((stage.wrap, stage.filter), ([Wrap::Mirror, Wrap::Repeat], Filter::Nearest));
    assert_eq!(loaded.assets.image(&stage.images[0]).unwrap().unwrap().pixel(0, 0), [90, 90, 90, 255]);
    assert!(file.textures[0].is_embedded());
    assert_near(posed(&file.model, 0.0).vertices[0].uv, [0.5, -2.0]);
}

#[test]
fn buffers_come_only_from_bin_files_under_the_root() {
    let (asset, folder) = (Asset::new(), tempfile::tempdir().unwrap());
    let (root, outside) = (folder.path().join("root"), folder.path().join("outside.bin"));
    fs::create_dir(&root).unwrap();
    fs::write(root.join("a.fx.toml"), "format = 1\n[a.layers.a]\nmesh.model = 'a.gltf'").unwrap();
    for path in [&outside, &root.join("notes.txt"), &root.join("inside.bin")] {
        fs::write(path, &asset.buffer).unwrap();
    }
    let is_refused = |uri: &str| {
        fs::write(root.join("a.gltf"), asset.text(uri)).unwrap();
        load(&[Source::from(&root)], &Options::default())
            .diagnostics
            .iter()
            .any(|found| found.code == "bad-model")
    };
    assert!(!is_refused("inside.bin"));
    for uri in [
        "../outside.bin",
        "%2e%2e/outside.bin",
        outside.to_str().unwrap(),
        &format!("file://{}", outside.display()),
        "notes.txt",
    ] {
        assert!(is_refused(uri), "{uri}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let complaint = |change: fn(&mut Value)| {
        let mut asset = Asset::new();
        change(&mut asset.json);
        refusal(&[("a.glb", &asset.glb())])
    };
    assert!(
        complaint(|json| json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]))
            .contains("draco")
    );
    assert!(complaint(|json| json["nodes"][0]["children"] = json!([1])).contains("its own ancestor"));
    assert!(complaint(|json| json["accessors"][0]["count"] = 4.into()).contains("beyond the end"));
    let endless = |json: &mut Value| {
        json["accessors"][0] = json!({ "type": "VEC3", "componentType": 5126, "count": 1u64 << 40 })
    };
    assert!(complaint(endless).contains("limit"));
}

/// The JSON pointers to all numbers.
fn numbers(value: &Value, pointer: String) -> Vec<String> {
    match value {
        Value::Array(items) => {
            (0..).zip(items).flat_map(|(key, item)| numbers(item, format!("{pointer}/{key}"))).collect()
        }
        Value::Object(items) => {
            items.iter().flat_map(|(key, item)| numbers(item, format!("{pointer}/{key}"))).collect()
        }
        _ => Vec::from_iter(value.is_number().then_some(pointer)),
    }
}

#[test]
fn no_prefix_or_wrong_number_panics() {
    let material =
        json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 }, "alphaMode": "MASK" });
    let asset = texture(morph(skinned()), material);
    let mut bytes = asset.glb();
    assert!(survives("a.glb", &bytes));
    for length in 0..bytes.len() {
        refusal(&[("cut.glb", &bytes[..length])]);
    }
    let text = asset.json.to_string();
    for length in 0..text.len() {
        refusal(&[("cut.gltf", &text.as_bytes()[..length])]);
    }
    bytes[8..12].fill(0);
    refusal(&[("short.glb", &bytes)]);
    for pointer in numbers(&asset.json, String::new()) {
        for number in [0, 1, 2, 7, 5120, u32::MAX.into(), u64::MAX] {
            let mut wrong = Asset { json: asset.json.clone(), buffer: asset.buffer.clone() };
            *wrong.json.pointer_mut(&pointer).unwrap() = number.into();
            survives("a.glb", &wrong.glb());
        }
    }
}

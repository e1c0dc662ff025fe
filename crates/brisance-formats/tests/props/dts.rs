//! DTS shapes. Expected positions are worked out by hand, in the file's axes.

use std::sync::Arc;

use brisance_effect::model::{Placement, Pose};
use brisance_effect::{Billboards, Blend, BlendFactor, Cull, Mipmaps, Model, Wrap};
use brisance_formats::dts;
use glam::Vec3;

use crate::dts_writer::*;
use crate::{IMAGE, assert_near, load_model, load_with, model, posed, refusal, survives};

/// The file holds conjugates, so this is a quarter turn about +Z that takes +X to +Y.
const QUARTER_ABOUT_Z: [i16; 4] = [0, 0, -23170, 23170];
const BLEND: u32 = 8;
const CYCLIC: u32 = 16;

/// Clockwise from above, with its first corner at (1, 0, 0).
fn triangle() -> Mesh {
    Mesh {
        frames: vec![vec![[1.0, 0.0, 0.0], [0.0; 3], [0.0, 1.0, 0.0]]],
        uv_frames: vec![vec![[0.25, 0.5]; 3]],
        primitives: vec![[0, 3, TRIANGLES | NO_MATERIAL]],
        indices: vec![0, 1, 2],
        ..Mesh::default()
    }
}

fn shape(mesh: Mesh) -> Shape {
    Shape {
        nodes: vec![(-1, [0.0; 3], UNTURNED)],
        objects: vec![(0, vec![mesh])],
        details: vec![(1.0, 0)],
        ..Shape::default()
    }
}

fn sequence(flags: u32, keys: i32, sets: [u32; 7]) -> Option<Sequence> {
    Some(Sequence { flags, keys, seconds: 2.0, tool_start: 0.0, sets })
}

#[track_caller]
fn lower(shape: &Shape, version: u16) -> Arc<Model> {
    model(&[("a.dts", &shape.write(version).0)])
}

/// A vertex, back in the file's axes.
fn vertex(pose: &Pose, index: usize) -> [f32; 3] {
    let [x, y, z] = pose.vertices[index].position;
    [x, -z, y]
}

fn skin() -> Mesh {
    let shifted = |x| [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0, 0.0, 1.0];
    let weights = vec![(0, 0, 0.25), (0, 1, 0.75), (1, 0, 1.0), (2, 1, 1.0)];
    Mesh { kind: Kind::Skin(vec![(0, shifted(0.0)), (1, shifted(1.0))], weights), ..triangle() }
}

/// A shape with every kind of mesh.
fn everything() -> Shape {
    let of_kind = |kind| Mesh { kind, ..triangle() };
    let meshes = [
        triangle(),
        Mesh { parent: Some(0), ..triangle() },
        of_kind(Kind::Null),
        of_kind(Kind::Decal),
        skin(),
    ];
    let sorted = Mesh { primitives: vec![[0, 3, TRIANGLES]], ..of_kind(Kind::Sorted(vec![[0, 1, -1, -1]])) };
    Shape {
        nodes: vec![(1, [1.0, 0.0, 0.0], UNTURNED), (-1, [0.0, 0.0, 5.0], QUARTER_ABOUT_Z)],
        objects: meshes.into_iter().chain([sorted]).map(|mesh| (0, vec![mesh])).collect(),
        translations: vec![[1.0, 0.0, 0.0], [3.0, 0.0, 0.0]],
        rotations: vec![UNTURNED; 2],
        states: vec![(1.0, 0, 0), (0.5, 0, 0)],
        sequence: sequence(0, 2, [1, 1, 0, 1, 1, 0, 0]),
        has_image_list: true,
        materials: vec![("folder\\skin.red", 0x6f)],
        ..shape(triangle())
    }
}

#[test]
fn every_version_gives_the_same_model() {
    let newest = lower(&everything(), 26);
    for version in 19..=26 {
        let bytes = everything().write(version).0;
        let summary = dts::Shape::read(&bytes).unwrap().summary();
        assert_eq!(
            (summary.version, summary.counts, summary.positions, summary.triangles),
            (version, [2, 6, 6, 1], 12, 4)
        );
        assert_eq!(summary.stored_bounds, [[-1.0, -2.0, -3.0], [4.0, 5.0, 6.0]]);
        assert_eq!(model(&[("a.dts", &[&bytes[..], b"trailing"].concat())]), newest, "version {version}");
    }
    // Halfway, the child is 2 along its parent's x, which is +Y. The second mesh shares the first's vertices.
    let pose = posed(&newest, 1.0);
    assert_near(vertex(&pose, 0), [0.0, 3.0, 5.0]);
    assert_near(vertex(&pose, 3 + 2), [-1.0, 2.0, 5.0]);
    assert_eq!([0, 3].map(|index| pose.vertices[index].color[3]), [0.75, 1.0]);
    assert_eq!(newest.animation("aMBIENT").unwrap().seconds, 2.0);
}

#[test]
fn every_prefix_and_every_corrupted_count_is_refused() {
    for version in 19..=26 {
        let (bytes, counts) = Shape { loose_skins: vec![skin()], ..everything() }.write(version);
        for length in 0..bytes.len() {
            refusal(&[("cut.dts", &bytes[..length])]);
        }
        for (place, count) in
            counts.iter().flat_map(|&place| [-1, i32::MAX, 1 << 30, 400_000].map(|count| (place, count)))
        {
            let mut corrupt = bytes.clone();
            corrupt[place..place + 4].copy_from_slice(&count.to_le_bytes());
            refusal(&[("corrupt.dts", &corrupt)]);
        }
    }
}

#[test]
fn no_wrong_word_panics() {
    for version in [19, 24, 26] {
        let bytes = everything().write(version).0;
        let mut decoded = 0;
        for (place, value) in
            (0..bytes.len() - 3).step_by(2).flat_map(|place| [-1, 0, 2, i32::MAX].map(|value| (place, value)))
        {
            let mut corrupt = bytes.clone();
            corrupt[place..place + 4].copy_from_slice(&value.to_le_bytes());
            decoded += usize::from(survives("a.dts", &corrupt));
        }
        assert!((100..2 * bytes.len()).contains(&decoded));
    }
}

#[test]
fn loops_and_multiplying_counts_are_refused() {
    let complaint = |shape: Shape| refusal(&[("a.dts", &shape.write(26).0)]);
    let nodes = vec![(1, [0.0; 3], UNTURNED), (0, [0.0; 3], UNTURNED)];
    assert!(complaint(Shape { nodes, ..shape(triangle()) }).contains("its own ancestor"));
    assert!(
        complaint(shape(Mesh { kind: Kind::Sorted(vec![[0, 1, 0, -1]]), ..triangle() })).contains("loop")
    );
    assert!(complaint(shape(Mesh { indices: vec![0, 1, 3], ..triangle() })).contains("vertex 3"));
    assert!(
        complaint(shape(Mesh { primitives: vec![[0, 1 << 30, UNINDEXED_FAN]], ..triangle() }))
            .contains("limit")
    );
}

#[test]
fn fronts_become_anticlockwise_in_lists_strips_and_fans() {
    let frames = vec![vec![[0.0; 3], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, 0.0, 0.0]]];
    let primitives = [[0, 3, TRIANGLES], [3, 6, STRIP], [0, 4, UNINDEXED_FAN]]
        .map(|[a, b, word]| [a, b, word | NO_MATERIAL]);
    let mesh = Mesh {
        frames,
        primitives: primitives.into(),
        indices: vec![0, 1, 2, 0, 1, 3, 2, 2, 2],
        ..triangle()
    };
    let pose = posed(&lower(&shape(mesh), 24), 0.0);
    assert_eq!(pose.triangles.len(), 1 + 2 + 2);
    for triangle in &pose.triangles {
        let [a, b, c] = triangle.map(|index| Vec3::from(pose.vertices[index as usize].position));
        assert_eq!((b - a).cross(c - a), Vec3::Y);
    }
    assert_eq!((pose.vertices[0].normal, pose.vertices[0].uv), ([0.0, 1.0, 0.0], [0.25, 0.5]));
}

#[test]
fn the_largest_drawable_detail_is_taken_and_clusters_are_followed() {
    let at_height = |z| Mesh { frames: vec![vec![[0.0, 0.0, z]; 3]], ..triangle() };
    let details = vec![(2.0, 0), (-1.0, 0), (64.0, 0), (500.0, -1)];
    let objects = vec![(0, [1.0, 2.0, 3.0, 4.0].map(at_height).into()), (0, vec![triangle()])];
    let pose = posed(&lower(&Shape { details, objects, ..shape(triangle()) }, 24), 0.0);
    assert_eq!((pose.vertices.len(), vertex(&pose, 0)[2]), (3, 3.0));

    let primitives = [0, 1, 2].map(|start| [start, 3, TRIANGLES | NO_MATERIAL]).into();
    let kind = Kind::Sorted(vec![[2, 3, 2, 1], [1, 2, -1, -1], [0, 1, -1, -1]]);
    let sorted = Mesh { kind, primitives, indices: vec![0, 1, 2, 0, 1], ..triangle() };
    assert_eq!(posed(&lower(&shape(sorted), 24), 0.0).triangles, [[2, 1, 0], [0, 2, 1]]);
}

#[test]
fn keys_hold_at_the_end_or_cycle_back_to_the_first() {
    let moving = |flags| Shape {
        translations: vec![[0.0; 3], [0.0, 4.0, 0.0], [0.0, 4.0, 8.0], [0.0, 0.0, 8.0]],
        sequence: sequence(flags, 4, [0, 1, 0, 0, 0, 0, 0]),
        ..shape(triangle())
    };
    let at = |flags, time| vertex(&posed(&lower(&moving(flags), 24), time), 1);
    assert_near(at(0, 1.0), [0.0, 4.0, 4.0]);
    assert_near(at(0, 9.0), [0.0, 0.0, 8.0]);
    assert_near(at(CYCLIC, 1.0), [0.0, 4.0, 8.0]);
    assert_near(at(CYCLIC, 3.875), [0.0, 0.0, 2.0]);
}

#[test]
fn rotations_take_the_shorter_way_and_blends_add_to_the_rest_pose() {
    let turning = |flags| Shape {
        nodes: vec![(-1, [0.0, 0.0, 1.0], QUARTER_ABOUT_Z)],
        rotations: vec![UNTURNED, QUARTER_ABOUT_Z.map(|part| -part)],
        translations: vec![[2.0, 0.0, 0.0]; 2],
        sequence: sequence(flags, 2, [1, 1, 0, 0, 0, 0, 0]),
        ..shape(triangle())
    };
    // A quarter of the way, the normalised mix is at 2 atan(0.25 sin 45 / (0.75 + 0.25 cos 45)) = 21.598 degrees.
    assert_near(vertex(&posed(&lower(&turning(0), 24), 0.5), 0), [2.9298, 0.3681, 0.0]);
    for version in [21, 24] {
        assert_near(vertex(&posed(&lower(&turning(BLEND), version), 2.0), 0), [-1.0, 2.0, 1.0]);
    }
}

#[test]
fn scales_are_uniform_aligned_or_along_any_axes() {
    let eighth_about_z = [0, 0, -12539, 30273];
    let scaled = |flags| Shape {
        uniform_scales: vec![1.0, 3.0],
        aligned_scales: vec![[2.0, 3.0, 4.0]; 2],
        arbitrary_scales: vec![([3.0, 1.0, 1.0], eighth_about_z); 2],
        sequence: sequence(flags, 2, [0, 0, 1, 0, 0, 0, 0]),
        ..shape(Mesh { frames: vec![vec![[1.0, 2.0, 1.0]; 3]], ..triangle() })
    };
    let at = |flags| vertex(&posed(&lower(&scaled(flags), 24), 1.0), 0);
    assert_near(at(1), [2.0, 4.0, 2.0]);
    assert_near(at(2), [2.0, 6.0, 4.0]);
    // (1.5, 1.5) lies along the stretched diagonal, and (-0.5, 0.5) across it.
    assert_near(at(4), [4.0, 5.0, 1.0]);
}

#[test]
fn frames_take_the_nearer_key_and_visibility_fades_or_switches() {
    let frames = vec![vec![[1.0, 0.0, 0.0]; 3], vec![[7.0, 0.0, 0.0]; 3]];
    let flipping = Mesh { frames, uv_frames: vec![vec![[0.0; 2]; 3], vec![[0.5; 2]; 3]], ..triangle() };
    let animated = Shape {
        objects: vec![(0, vec![flipping.clone()]), (0, vec![triangle()]), (0, vec![flipping])],
        // Each object ignores the fields whose sets it is not in.
        states: vec![(0.0, 0, 1), (0.0, 1, 0), (1.0, 1, 1), (0.0, 1, 1)],
        sequence: sequence(0, 2, [0, 0, 0, 0, 0b100, 0b001, 0b001]),
        ..shape(triangle())
    };
    let [early, late] = [0.99, 1.01].map(|time| posed(&lower(&animated, 24), time));
    assert_eq!((vertex(&early, 0)[0], early.vertices[0].uv), (1.0, [0.5; 2]));
    assert_eq!((vertex(&late, 0)[0], late.vertices[0].uv), (7.0, [0.0; 2]));
    assert_eq!((early.vertices[6].color[3], vertex(&early, 6)[0], late.vertices.len()), (1.0, 1.0, 6));
}

#[test]
fn skins_follow_their_bones_in_old_files_and_new() {
    let nodes = vec![(-1, [0.0; 3], UNTURNED), (-1, [0.0, 0.0, 4.0], QUARTER_ABOUT_Z)];
    let new = lower(&Shape { nodes: nodes.clone(), ..shape(skin()) }, 24);
    let old = lower(&Shape { nodes, objects: vec![], loose_skins: vec![skin()], ..shape(skin()) }, 22);
    for model in [new, old] {
        // The bones take the first corner to (1, 0, 2) and to (0, 2, 6).
        assert_near(vertex(&posed(&model, 0.0), 0), [0.25, 1.5, 5.0]);
    }
}

#[test]
fn billboards_keep_their_place_and_scale_and_turn_to_the_viewer() {
    let corner = |flags: u32, billboards| {
        let frames = vec![vec![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]];
        let shape = Shape {
            nodes: vec![(-1, [0.0; 3], QUARTER_ABOUT_Z)],
            ..shape(Mesh { flags, frames, ..triangle() })
        };
        let (position, forward, up) = ([4.0, -3.0, 0.0], [0.8, -0.6, 0.0], [0.6, 0.8, 0.0]);
        let mut pose = Pose::default();
        lower(&shape, 24).pose(
            &Placement { position, forward, up, scale: [2.0; 3], billboards, ..Placement::default() },
            &mut pose,
        );
        let offsets = pose
            .vertices
            .iter()
            .flat_map(|vertex| ((Vec3::from(vertex.position) - Vec3::from(position)) / 2.0).to_array());
        <[f32; 9]>::try_from(offsets.collect::<Vec<_>>()).unwrap()
    };
    assert_near(corner(1 << 31, Billboards::Screen), [0.0, 0.0, 1.0, 0.8, -0.6, 0.0, 0.6, 0.8, 0.0]);
    assert_near(corner(1 << 31, Billboards::Viewer), [0.0, 0.0, -1.0, -0.8, 0.6, 0.0, 0.6, 0.8, 0.0]);
    assert_near(
        corner(1 << 31 | 1 << 29, Billboards::Viewer),
        [0.0, 0.0, -1.0, -1.0, 0.0, 0.0, 0.0, 1.0, 0.0],
    );
}

#[test]
fn materials_follow_their_flags_and_find_textures_upwards() {
    let primitives = (0..5).map(|material| [0, 3, TRIANGLES | material]).collect();
    let materials = vec![
        ("c:\\art\\Hull.red", 0x81),
        ("glow", 0x12c),
        ("glow.png", 0x14),
        ("gone", 0),
        ("smoke2", 4),
        ("unused", 0),
    ];
    let bytes = Shape { materials, ..shape(Mesh { primitives, ..triangle() }) }.write(24).0;
    let loaded = load_model(&[
        ("art/a/a.dts", &bytes),
        ("art/a/hull.red.TGA", IMAGE),
        ("art/glow.tga", IMAGE),
        ("glow.tga", IMAGE),
    ]);
    let file = loaded.assets.model("art/a/a.dts").unwrap().0;
    let [hull, added, subtracted, grey, smoke] =
        [0, 1, 2, 3, 4].map(|index| &file.model.data().materials[index].pass);
    assert!(hull.depth_write && hull.lighting.is_some() && hull.cull == Cull::Back);
    assert_eq!(
        (hull.textures[0].wrap, hull.textures[0].mipmaps),
        ([Wrap::Repeat, Wrap::Clamp], Mipmaps::None)
    );
    assert!(!added.depth_write && added.lighting.is_none() && added.blend == Blend::Add);
    assert_eq!(added.textures[0].wrap, [Wrap::Border; 2]);
    assert_eq!(subtracted.blend.color_rule().destination, BlendFactor::OneMinusSourceColor);
    let images = [hull, added, subtracted, smoke].map(|pass| pass.textures[0].images[0].as_str());
    assert_eq!(images, ["art/a/hull.red.TGA", "art/glow.tga", "art/glow.tga", "builtin:smoke"]);
    assert!(grey.textures.is_empty() && loaded.assets.image("art/glow.tga").unwrap().is_ok());
    assert_eq!(Vec::from_iter(&file.missing_textures), ["gone", "smoke2"]);
    assert_eq!(loaded.diagnostics.iter().filter(|found| found.code == "missing-texture").count(), 2);
}

#[test]
fn image_lists_change_the_texture_in_thirtieths_of_a_second() {
    let shown = |list: Option<&str>, set: u32, time: f32| {
        let sequence =
            sequence(0, 2, [0, 0, 0, set, 0, 0, 0]).map(|sequence| Sequence { tool_start: 0.1, ..sequence });
        let mesh = Mesh { primitives: vec![[0, 3, TRIANGLES]], ..triangle() };
        let bytes =
            Shape { sequence, has_image_list: true, materials: vec![("own", 4)], ..shape(mesh) }.write(24).0;
        let mut files =
            vec![("a.dts", &bytes[..]), ("own.tga", IMAGE), ("f 1.tga", IMAGE), ("f2.tga", IMAGE)];
        files.extend(list.map(|list| ("Frames.IFL", list.as_bytes())));
        let model = model(&files);
        model.data().materials[posed(&model, time).runs[0].material].pass.textures[0].images[0].clone()
    };
    // The frames end at 0.2, 0.233 and 0.5 seconds.
    let list = Some("\u{feff}f 1.png 6\r\n\r\nf2.old.png 0\r\nown\t8\r\n");
    for (time, image) in
        [(0.09, "f 1.tga"), (0.12, "f2.tga"), (0.39, "own.tga"), (0.41, "f 1.tga"), (1.62, "f2.tga")]
    {
        assert_eq!(shown(list, 1, time), image, "at {time}");
    }
    assert_eq!([shown(list, 0, 0.12), shown(None, 1, 0.12)], ["f 1.tga", "own.tga"]);
}

#[test]
fn a_misspelt_animation_is_pointed_out() {
    let loaded = load_with(
        "mesh = { model = 'a.dts', animation = 'ambeint' }",
        &[("a.dts", &everything().write(24).0)],
    );
    let entry = &loaded.entries[0];
    let [warning] = &loaded.assets.check_animations(entry.effect.as_ref().unwrap(), entry)[..] else {
        panic!()
    };
    assert_eq!(warning.location.as_str(), "'ambeint'");
    assert!(warning.help.as_ref().unwrap().contains("`Ambient`"));
}

//! Meshes, and the light on them.

use brisance_effect::model::{Faces, Material, ModelData, Part, VertexFrame};
use brisance_effect::{Blend, ColorSpace, Cull, Model, Pass};
use brisance_raster::{DrawError, MAX_MESH_SIZE, Renderer};
use brisance_sim::{PointLight, Projection};

use crate::stage::{Stage, assert_rgb, pass, pixel};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const WHITE: [f32; 4] = [1.0; 4];

fn unlit(blend: Blend, depth_write: bool) -> Material {
    Material { pass: Pass { depth_write, cull: Cull::Back, ..pass(blend) }, color: WHITE }
}

/// A square of side 80 that faces +Z, with its right edge `tilt` nearer and its left as much farther.
fn square(material: Material, tilt: f32, colors: Vec<[f32; 4]>) -> Model {
    let positions =
        vec![[-40.0, -40.0, -tilt], [40.0, -40.0, tilt], [40.0, 40.0, tilt], [-40.0, 40.0, -tilt]];
    let faces = [Faces { material: 0, triangles: vec![[0, 1, 2], [0, 2, 3]] }].into();
    let parts = vec![Part {
        vertex_frames: vec![VertexFrame { positions, normals: Vec::new(), faces }],
        colors,
        ..Part::default()
    }];
    let materials = vec![material];
    Model::new(ModelData { color_space: ColorSpace::Stored, parts, materials, ..ModelData::default() })
        .unwrap()
}

fn flat(material: Material) -> Model {
    square(material, 0.0, Vec::new())
}

#[test]
fn two_triangles_cover_each_pixel_once_and_only_from_the_front() {
    let mut stage = Stage::new(100, 100);
    stage.mesh(flat(unlit(Blend::Add, false)), [0.0, 0.0, -50.0], [1.0, 1.0, 1.0, 0.4]);
    let covered = |stage: &Stage| stage.draw().pixels().iter().filter(|pixel| pixel[0] == 102).count();
    assert_eq!(covered(&stage), 80 * 80);
    stage.meshes[0].scale = [-0.5, 1.0, 1.0];
    assert_eq!(covered(&stage), 40 * 80);
    stage.meshes[0].orientation = [0.0, 1.0, 0.0, 0.0];
    assert_eq!(covered(&stage), 0);
}

#[test]
fn a_solid_mesh_cuts_through_a_sprite() {
    let mut stage = Stage::new(80, 80);
    stage.cover(pass(Blend::Alpha), [0.0, 0.0, 1.0, 0.5]);
    stage.mesh(square(unlit(Blend::Alpha, true), 5.0, Vec::new()), [0.0, 0.0, -10.0], RED);
    let image = stage.draw();
    assert_rgb(pixel(&image, 39, 7), [0.5, 0.0, 0.5]);
    assert_rgb(pixel(&image, 40, 7), [1.0, 0.0, 0.0]);
}

#[test]
fn translucent_and_fading_meshes_fall_between_sprites_by_depth() {
    let mut stage = Stage::new(8, 8);
    stage.material([pass(Blend::Alpha)]);
    stage.sprite([0.0, 0.0, -40.0], [8.0; 2], [0.0, 1.0, 0.0, 0.5]);
    stage.sprite([0.0, 0.0, -20.0], [8.0; 2], [0.0, 0.0, 1.0, 0.5]);
    stage.mesh(flat(unlit(Blend::Alpha, true)), [0.0, 0.0, -10.0], [0.0, 0.0, 0.0, 0.25]);
    stage.mesh(flat(unlit(Blend::Alpha, false)), [0.0, 0.0, -30.0], [1.0, 0.0, 0.0, 0.5]);
    assert_rgb(stage.first_pixel(), [0.25, 0.125, 0.5].map(|channel| channel * 0.75));
    stage.meshes[1].position[2] = -50.0;
    assert_rgb(stage.first_pixel(), [0.125, 0.25, 0.5].map(|channel| channel * 0.75));
}

#[test]
fn vertex_colours_are_interpolated_in_perspective_even_past_the_eye() {
    let mut stage = Stage::new(100, 100);
    stage.camera.projection = Projection::Perspective { fov: 90.0 };
    let black = [0.0, 0.0, 0.0, 1.0];
    stage.mesh(
        square(unlit(Blend::Alpha, true), 30.0, vec![black, RED, RED, black]),
        [0.0, 0.0, -20.0],
        WHITE,
    );
    let image = stage.draw();
    for column in [20, 50, 95] {
        // The ray x = slope * depth meets depth = 20 - 0.75 x.
        let slope = (column as f32 + 0.5 - 50.0) / 50.0;
        let x = 20.0 * slope / (1.0 + 0.75 * slope);
        assert_rgb(pixel(&image, column, 50), [(x + 40.0) / 80.0, 0.0, 0.0]);
    }
}

#[test]
fn light_is_ambient_and_key_and_each_point_light_in_reach() {
    let mut stage = Stage::new(80, 80);
    (stage.scene.ambient, stage.scene.key_direction) = ([0.5, 0.0, 0.0], [0.6, 0.0, 0.8]);
    stage.mesh(flat(Material::solid([0.5, 0.5, 1.0, 1.0])), [0.0, 0.0, -50.0], WHITE);
    let lamp = |color| PointLight {
        position: [0.5, -0.5, -38.0],
        color,
        radius: 30.0,
        color_space: ColorSpace::Stored,
    };
    stage.lights = vec![lamp([0.0, 1.0, 0.0]), lamp([0.0, 0.5, 0.25])];
    let image = stage.draw();
    let day = 0.5 * 0.5 * (0.4 + 0.6 * 0.8);
    for (aside, distance) in [(0, 12.0f32), (16, 20.0), (35, 37.0)] {
        let light = (1.0 - (distance / 30.0).powi(2)).max(0.0).powi(2) * (1.0 + 12.0 / distance) / 2.0;
        assert_rgb(pixel(&image, 40 + aside, 40), [day, 0.5 * 1.5 * light, 0.25 * light]);
    }
    assert_eq!(stage.draw_on(&mut Renderer::with_threads(3).without_dispatch()).unwrap(), &image);

    // The back of a two-sided face is lit as a front.
    let mut two_sided = Material::solid([0.5, 0.5, 1.0, 1.0]);
    two_sided.pass.cull = Cull::None;
    stage.meshes.clear();
    stage.mesh(flat(two_sided), [0.0, 0.0, -50.0], WHITE).orientation = [0.0, 1.0, 0.0, 0.0];
    assert_eq!(pixel(&stage.draw(), 56, 40), pixel(&image, 56, 40));
}

#[test]
fn impossible_meshes_draw_nothing_and_too_many_are_refused() {
    let mut stage = Stage::new(8, 8);
    let large = Part {
        vertex_frames: vec![VertexFrame { positions: vec![[0.0; 3]; 1 << 16], ..Default::default() }],
        visibility: 0.0,
        ..Part::default()
    };
    let instance = *stage.mesh(
        Model::new(ModelData { parts: vec![large], ..Default::default() }).unwrap(),
        [0.0; 3],
        WHITE,
    );
    for value in [f32::NAN, f32::INFINITY, 0.0] {
        stage.mesh(flat(Material::solid(WHITE)), [0.0, 0.0, -9.0], WHITE).scale = [value; 3];
    }
    assert_rgb(stage.first_pixel(), [0.0; 3]);
    stage.meshes = vec![instance; MAX_MESH_SIZE >> 16];
    assert_eq!(stage.draw_on(&mut Renderer::new()), Err(DrawError::Meshes));
}

#[test]
fn smoothed_edges_show_how_much_of_each_pixel_is_covered() {
    // Its edges run through both tiles, in front of a sprite, and it fills 0.4 of its first column and 0.6 of its last.
    let mut stage = Stage::new(100, 100);
    stage.cover(pass(Blend::Alpha), [0.0, 0.0, 1.0, 1.0]);
    stage.mesh(flat(unlit(Blend::Alpha, true)), [-6.4, 0.0, -5.0], RED);
    stage.scene.smooth_edges = true;
    let image = stage.draw();
    for (x, red) in [(2, 0.0), (3, 0.4), (4, 1.0), (63, 1.0), (64, 1.0), (82, 1.0), (83, 0.6), (84, 0.0)] {
        assert_rgb(pixel(&image, x, 70), [red, 0.0, 1.0 - red]);
    }

    stage.meshes[0].orientation = [0.0, 0.0, 0.28, 0.96];
    stage.meshes[0].scale = [0.5; 3];
    stage.meshes[0].position[0] = 9.0;
    let image = stage.draw();
    let area = image.pixels().iter().map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>();
    assert!((area - 1600.0).abs() < 2.0, "{area}");
    assert!(image.pixels().iter().filter(|pixel| (1..255).contains(&pixel[0])).count() > 100);
    assert_eq!(stage.draw_on(&mut Renderer::with_threads(3).without_dispatch()), Ok(&image));
}

#[test]
fn smoothing_changes_nothing_beside_a_mesh() {
    let mut stage = Stage::new(64, 64);
    stage.material([pass(Blend::Alpha)]);
    stage.sprite([0.3, 0.3, -10.0], [9.0; 2], WHITE);
    // The sprite's edges lie between two meshes, whose own edges lie between pixels.
    for x in [-20.0, 20.0] {
        stage.mesh(flat(unlit(Blend::Alpha, true)), [x, 0.0, -5.0], RED).scale = [0.25; 3];
    }
    let plain = stage.draw();
    stage.scene.smooth_edges = true;
    assert!(stage.draw() == plain);
}

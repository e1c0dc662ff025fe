//! Frames as triangles.

use brisance_sim::{Camera, Geometry};
use glam::Vec3;

use crate::{Scene, assert_near};

const LOOKS: &str = "
    layers.a = { spawn.burst = 9, shape.sphere = 2, rotation = 'rand(0, 360)', sprite = { sheet = [2, 3], frame = 'rand(0, 6)' } }
    layers.b = { spawn.burst = 5, direction.cone = 90, speed = 3, color = [1, 0.5, 0], sprite = { blend = 'add', stretch = 1 } }
    layers.c = { spawn.rate = 60, speed = 2, sprite = { blend = 'multiply', ribbon = {} } }
    [layers.d]
    spawn.burst = 4
    vars.n = 'index'
    sprite = { frame = 'n / 2', passes = [{ textures = [{ images = ['x', 'y'], by_frame = true }] }] }";

#[test]
fn triangles_are_the_frames_quads_with_a_draw_for_each_material_and_image() {
    let (mut scene, mut geometry) = (Scene::new(LOOKS), Geometry::default());
    scene.run(4);
    let frame = scene.world.frame(&Camera::default());
    frame.expand(&mut geometry);
    let quads = frame.sprites.iter().enumerate().filter_map(|(index, record)| {
        match frame.styles[usize::from(record.style)].ribbon {
            Some(_) => frame.ribbon_quad(index).map(|ribbon| (ribbon.quad, ribbon.colors)),
            None => Some((frame.quad(&record.unpack()), [record.unpack().color; 4])),
        }
    });
    let expected = quads.flat_map(|(quad, colors)| {
        (0..4).flat_map(move |at| [&quad.corners[at][..], &quad.uvs[at], &colors[at]].concat())
    });
    let found = geometry
        .vertices()
        .iter()
        .flat_map(|vertex| [&vertex.position[..], &vertex.uv, &vertex.color].concat());
    assert_near(&found.collect::<Vec<_>>(), &expected.map(f64::from).collect::<Vec<_>>(), 1e-5);
    for draw in geometry.draws() {
        let indices = &geometry.indices()[draw.indices.start as usize..draw.indices.end as usize];
        assert!(indices.iter().all(|&index| geometry.vertices()[index as usize].material == draw.material));
    }

    let draws: Vec<_> =
        geometry.draws().iter().map(|draw| (draw.indices.len() / 6, draw.material, draw.image)).collect();
    assert_eq!(draws, [(9, 0, 0), (5, 1, 0), (3, 2, 0), (2, 3, 0), (2, 3, 1)]);
    for triangle in geometry.indices()[..6].chunks(3) {
        let [a, b, c] =
            [0, 1, 2].map(|corner| Vec3::from(geometry.vertices()[triangle[corner] as usize].position));
        assert!((b - a).cross(c - a).z > 0.0);
    }

    scene.world.kill(scene.instance);
    scene.world.frame(&Camera::default()).expand(&mut geometry);
    assert!(geometry.vertices().is_empty() && geometry.indices().is_empty() && geometry.draws().is_empty());
}

#[test]
fn an_enormous_pivot_or_up_leaves_corners_finite() {
    let text = "[layers.a]\nspawn.burst = 1\nspace = 'local'\nsize = 1e30\nsprite = { pivot = [0, -3e38], up = [0, 3e38, 3e38] }";
    let mut world = brisance_sim::World::new();
    let effect = world.add(&crate::effect(text)).unwrap();
    world.spawn(effect, brisance_sim::Spawn::default().normal([1.0, 1.0, 0.0]));
    world.update(0.1);
    let frame = world.frame(&Camera::default());
    let corners = frame.quad(&frame.sprites[0].unpack()).corners;
    assert!(corners.as_flattened().iter().all(|coordinate| coordinate.is_finite()), "{corners:?}");
}

//! Strips through particles, and strips of one particle.

use brisance_sim::{Camera, RibbonQuad, Spawn};

use crate::{Scene, assert_near};

fn quads(scene: &mut Scene) -> Vec<RibbonQuad> {
    let frame = scene.world.frame(&Camera::default());
    (0..frame.sprites.len()).filter_map(|index| frame.ribbon_quad(index)).collect()
}

fn outline(ribbon: &RibbonQuad) -> Vec<f32> {
    ribbon.quad.corners.iter().flat_map(|&[x, y, _]| [x, y]).collect()
}

#[test]
fn one_strip_runs_through_each_instance() {
    let text = "[layers.a]\nspawn = { rate = 60 }\noffset = '[0, -serial, 0]'\nsize = 2\nsprite = { blend = 'add', ribbon.fade_ends = true }";
    let mut scene = Scene::new(text);
    scene.world.spawn(scene.effect, Spawn::at([4.0, 0.0, 0.0]));
    scene.run(3);
    let quads = quads(&mut scene);
    assert_eq!(quads.len(), 4);
    assert_near(&outline(&quads[0]), &[3.0, 0.0, 5.0, 0.0, 5.0, -1.0, 3.0, -1.0], 1e-6);
    assert_near(&outline(&quads[3]), &[-1.0, -1.0, 1.0, -1.0, 1.0, -2.0, -1.0, -2.0], 1e-6);
    assert_eq!(quads[0].quad.uvs, [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    assert_eq!(
        [0, 1].map(|at| quads[at].colors.map(|color| color[3])),
        [[0.0, 0.0, 1.0, 1.0], [1.0, 1.0, 0.0, 0.0]]
    );
}

#[test]
fn each_parent_has_its_own_strip() {
    let text = "[layers.rocket]\nspawn = { burst = 30 }\noffset = '[index * 10, 0, 0]'\nspeed = 6
                [layers.trail]\nspawn = { from = 'rocket', rate = 60 }\nsprite.ribbon = {}";
    let mut scene = Scene::new(text);
    scene.run(40);
    let quads = quads(&mut scene);
    assert_eq!(quads.len(), 30 * 39);
    for corners in quads.iter().map(|ribbon| ribbon.quad.corners) {
        assert_near(&[corners[3][0] - corners[0][0], corners[3][1] - corners[0][1]], &[0.0, 0.1], 1e-5);
    }
}

#[test]
fn a_particle_may_be_a_strip_in_any_order() {
    for order in ["oldest_first", "newest_first", "depth"] {
        let text = format!(
            "[layers.a]\nspawn = {{ burst = 300 }}\noffset = '[0, 0, -rand()]'\nsprite = {{ order = '{order}', offset = '[along * 4, 0, 0]', \
             size = '2 - along * 2', axis = [-1, 0, 0], sheet = [1, 2], frame = 1, ribbon = {{ segments = 2, tint = '[1, 1, 1, along]' }} }}"
        );
        let mut scene = Scene::new(&text);
        scene.world.spawn(scene.effect, Spawn::default());
        scene.run(1);
        let quads = quads(&mut scene);
        assert_eq!(quads.len(), 1200);
        assert!(quads.iter().all(|ribbon| ribbon.quad.corners[0][2] == ribbon.quad.corners[3][2]));
        if order != "newest_first" {
            assert_near(&outline(&quads[1]), &[2.0, -0.5, 2.0, 0.5, 4.0, 0.0, 4.0, 0.0], 1e-6);
            assert_eq!((quads[1].quad.uvs[0], quads[1].colors[0][3]), ([0.0, 0.75], 0.5));
        }
    }
}

#[test]
fn a_ring_is_closed_and_keeps_its_thickness() {
    for (facing, level_axis) in [("facing = 'across', axis = [0, 1, 0]", 1), ("facing = 'camera'", 2)] {
        let mut scene = Scene::new(&format!(
            "[layers.a]\nspawn = {{ burst = 1 }}\nsize = 8\nsprite = {{ {facing}, ribbon.ring = 1 }}"
        ));
        scene.run(1);
        let quads = quads(&mut scene);
        assert_eq!((quads.len(), quads[0].quad.corners[1]), (48, quads[47].quad.corners[2]));
        for corners in quads.iter().map(|ribbon| ribbon.quad.corners.map(|[x, y, z]| [x, y, z + 10.0])) {
            assert_near(
                &corners.map(|[x, y, z]| (x * x + y * y + z * z).sqrt()),
                &[3.0, 4.0, 4.0, 3.0],
                1e-3,
            );
            assert_near(&corners.map(|corner| corner[level_axis]), &[0.0; 4], 1e-3);
        }
    }
}

//! Where particles start, against each figure's moments.

use crate::{Scene, assert_near, layer, mean};

#[test]
fn shapes_and_cones_are_filled_evenly() {
    let start = |fields: &str| {
        Scene::new(&layer(&format!("spawn = {{ burst = 20000, spread = 'none' }}\n{fields}"))).run(1)
    };
    let spread = |fields: &str| {
        let particles = start(fields);
        [0, 1, 2].map(|axis| mean(&particles, |particle| particle.position[axis].powi(2)))
    };
    assert_near(&spread("shape = { box = [2, 4, 0] }"), &[1.0 / 3.0, 4.0 / 3.0, 0.0], 0.02);
    assert_near(&spread("shape = { sphere = [1, 2, 1] }"), &[0.2, 0.8, 0.2], 0.02);
    assert_near(&spread("shape = { disc = 2 }\noffset = [0, 3, 0]"), &[1.0, 9.0, 1.0], 0.02);

    let heading = |cone: &str| {
        let particles = start(&format!("speed = 1\ndirection = {cone}"));
        assert!(particles.iter().all(|p| (p.velocity.iter().map(|v| v * v).sum::<f32>() - 1.0).abs() < 1e-5));
        [0, 1, 2].map(|axis| mean(&particles, |particle| particle.velocity[axis].into()))
    };
    assert_near(&heading("{ cone = 60 }"), &[0.0, 0.75, 0.0], 0.01);
    assert_near(&heading("{ cone = 360 }"), &[0.0; 3], 0.01);
    assert_near(
        &heading("{ cone = 90, axis = [0, 0, -4], even = 'angle' }"),
        &[0.0, 0.0, -2.0 / std::f64::consts::PI],
        0.01,
    );
}

#[test]
fn surfaces_are_sampled_as_asked() {
    let start = |points: &str| {
        let surface = "surfaces.s = { positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [-3, 0, 0]], triangles = [[0, 1, 2], [0, 2, 3]] }";
        let fields = format!(
            "spawn = {{ burst = 20000, spread = 'none' }}\nshape = {{ surface = 's', points = '{points}' }}\ndirection = 'normal'\nspeed = 1"
        );
        let particles = Scene::new(&format!("{surface}\n{}", layer(&fields))).run(1);
        assert!(particles.iter().all(|particle| particle.velocity == [0.0, 0.0, 1.0]));
        [0, 1].map(|axis| mean(&particles, |particle| particle.position[axis]))
    };
    assert_near(&start("area"), &[-2.0 / 3.0, 1.0 / 3.0], 0.02);
    assert_near(&start("triangles"), &[-1.0 / 3.0, 1.0 / 3.0], 0.02);
    assert_near(&start("corners"), &[-1.0 / 3.0, 1.0 / 3.0], 0.03);
    assert_near(&start("corners_but_last"), &[0.2, 0.4], 0.02);
}

/// The means of x², y and y², and of the normal's outward part.
fn moments(header: &str, shape: &str) -> [f64; 4] {
    let fields = format!(
        "spawn = {{ burst = 40000, spread = 'none' }}\nshape = {shape}\ndirection = 'normal'\nspeed = 1"
    );
    let particles = Scene::new(&format!("{header}\n{}", layer(&fields))).run(1);
    [
        mean(&particles, |p| p.position[0].powi(2)),
        mean(&particles, |p| p.position[1]),
        mean(&particles, |p| p.position[1].powi(2)),
        mean(&particles, |p| (0..3).map(|axis| p.position[axis] * f64::from(p.velocity[axis])).sum()),
    ]
}

#[test]
fn volumes_and_surfaces() {
    let cases = [
        ("{ line = [2, 4, 0] }", [1.0 / 3.0, 0.0, 4.0 / 3.0, 0.0]),
        ("{ sphere = 1, fill = 'surface' }", [1.0 / 3.0, 0.0, 1.0 / 3.0, 1.0]),
        // The faces across x, y and z take 1/7, 2/7 and 4/7 of the area.
        ("{ box = [4, 2, 1], fill = 'surface' }", [12.0 / 7.0, 0.0, 11.0 / 21.0, 6.0 / 7.0]),
        ("{ disc = 1, fill = 'surface' }", [0.5, 0.0, 0.0, 1.0]),
        ("{ ring = [1, 2] }", [1.25, 0.0, 0.0, 14.0 / 9.0]),
        ("{ cylinder = [1, 2] }", [0.25, 0.0, 1.0 / 3.0, 2.0 / 3.0]),
        ("{ cylinder = [1, 2], fill = 'surface' }", [0.5, 0.0, 1.0 / 3.0, 1.0]),
        ("{ cone = [1, 1] }", [0.15, 0.75, 0.6, -0.25 / 2f64.sqrt()]),
        ("{ cone = [1, 1], fill = 'surface' }", [0.25, 2.0 / 3.0, 0.5, 0.0]),
        ("{ torus = [1, 0.8] }", [0.74, 0.0, 0.16, 0.8]),
        ("{ torus = [1, 0.8], fill = 'surface' }", [0.98, 0.0, 0.32, 1.2]),
    ];
    for (shape, expected) in cases {
        assert_near(&moments("", shape), &expected, 0.02);
    }
    let tetrahedron = "surfaces.s = { positions = [[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]], triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] }";
    assert_near(&moments(tetrahedron, "{ surface = 's', fill = 'volume' }")[..3], &[0.4, 0.5, 0.4], 0.02);
}

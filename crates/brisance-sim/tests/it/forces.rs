//! Turbulence, vortices, speed limits, obstacles and kill volumes.

use crate::{Scene, assert_near, layer, mean};

#[test]
fn turbulence_has_its_strength_and_no_divergence() {
    let spread = "spawn = { burst = 30000 }\nshape = { box = 100 }";
    let pushed = Scene::new(&layer(&format!(
        "{spread}\nmotion = [{{ turbulence = {{ strength = 180, scale = 2 }} }}]"
    )))
    .run(1);
    assert_near(
        &[mean(&pushed, |p| p.velocity.iter().map(|&v| f64::from(v * v)).sum()).sqrt()],
        &[3.0],
        0.06,
    );
    assert_near(&[0, 1, 2].map(|axis| mean(&pushed, |p| p.velocity[axis].into())), &[0.0; 3], 0.06);

    let slope = |axis, step| format!("(curl_noise(p + {step}) - curl_noise(p - {step})).{axis} / 0.02");
    let [x, y, z] = [("x", "[0.01, 0, 0]"), ("y", "[0, 0.01, 0]"), ("z", "[0, 0, 0.01]")]
        .map(|(axis, step)| slope(axis, step));
    let color = format!(
        "let p = floor(position) + rand([-0.4, -0.4, -0.4], 0.4); [abs({x} + {y} + {z}), abs({x}), noise(p), noise(p + 0.001)]"
    );
    let sampled = Scene::new(&layer(&format!("{spread}\ncolor = '{color}'"))).run(1);
    assert!(mean(&sampled, |p| p.color[0].into()) < 0.002 * mean(&sampled, |p| p.color[1].into()));
    assert!(sampled.iter().all(|p| p.color[2].abs() <= 1.0 && (p.color[2] - p.color[3]).abs() < 0.01));
    assert!(mean(&sampled, |p| p.color[2].abs().into()) > 0.25);
}

#[test]
fn a_vortex_turns_and_pulls_and_a_limit_caps_the_speed() {
    let after = |motion: &str| {
        Scene::new(&layer(&format!("spawn = {{ burst = 1 }}\noffset = [2, 5, 0]\nmotion = [{motion}]")))
            .run(1)[0]
            .velocity
    };
    let vortex = "{ vortex = { strength = 480, pull = 360, radius = 4 } }";
    assert_near(&after(vortex), &[-3.0, 0.0, -4.0], 1e-5);
    assert_near(&after(&format!("{vortex}, {{ speed_limit = 1 }}")), &[-0.6, 0.0, -0.8], 1e-6);
    assert_near(&after(&format!("{vortex}, {{ speed_limit = 6 }}")), &[-3.0, 0.0, -4.0], 1e-5);
}

#[test]
fn even_fast_particles_bounce_off_solids() {
    for solid in ["sphere = 0.1", "box = [0.2, 3, 3]"] {
        let text = layer(&format!(
            "spawn = {{ burst = 1 }}\ndirection = [1, 0, 0]\nspeed = 100\nmotion = [{{ bounce = {{ point = [4, 0, 0], {solid}, elasticity = 0.25 }} }}]"
        ));
        assert_near(&Scene::new(&text).run(9)[0].velocity, &[-25.0, 0.0, 0.0], 1e-4);
        let beside = text.replace("[4, 0, 0]", "[4, 2, 0]");
        assert_near(&Scene::new(&beside).run(9)[0].velocity, &[100.0, 0.0, 0.0], 0.0);
    }
}

#[test]
fn containers_hold_their_particles() {
    let reach = |solid: &str, measure: fn([f64; 3]) -> f64| {
        let mut scene = Scene::new(&layer(&format!(
            "spawn = {{ burst = 500 }}\nlifetime = 9\ndirection = {{ cone = 180 }}\nspeed = 3\nmotion = [{{ bounce = {{ {solid}, inside = true, elasticity = 1 }} }}]"
        )));
        let farthest = (0..200)
            .flat_map(|_| scene.run(1))
            .map(|particle| measure(particle.position))
            .fold(0.0, f64::max);
        assert_near(
            &[farthest, mean(&scene.run(0), |p| p.velocity.iter().map(|&v| f64::from(v * v)).sum())],
            &[1.0, 9.0],
            0.01,
        );
    };
    reach("sphere = 1", |[x, y, z]| (x * x + y * y + z * z).sqrt());
    reach("box = [2, 4, 1]", |[x, y, z]| x.abs().max(y.abs() / 2.0).max(z.abs() * 2.0));
}

#[test]
fn kill_volumes() {
    let left = |step: &str| {
        let particles = Scene::new(&layer(&format!(
            "spawn = {{ burst = 10 }}\noffset = '[index, 0, 0]'\nmotion = [{step}]"
        )))
        .run(2);
        particles.iter().map(|particle| particle.position[0] as u8).collect::<Vec<_>>()
    };
    assert_eq!(left("{ kill_inside = { point = [4, 0, 0], sphere = 2.5 } }"), [0, 1, 7, 8, 9]);
    assert_eq!(left("{ kill_outside = { point = [8, 0, 0], box = [3, 1, 1] } }"), [7, 8, 9]);
}

#[test]
fn curl_noise_points_every_way_along_an_axis() {
    let particles =
        Scene::new(&layer("spawn = { burst = 500 }\nvars.k = 'index'\ncolor = 'abs(curl_noise(k))'")).run(1);
    assert!([0, 1, 2].iter().all(|&axis| mean(&particles, |particle| particle.color[axis].into()) > 0.25));
}

//! Forces, lifetimes and awkward numbers.

use brisance_sim::{Camera, Settings, Spawn};

use crate::{Scene, assert_near, layer};

fn one(fields: &str) -> String {
    layer(&format!("spawn = {{ burst = 1 }}\n{fields}"))
}

#[test]
fn gravity_is_semi_implicit_and_drag_exponential() {
    let falling =
        &Scene::new(&one("speed = 10\nmotion = [{ gravity = 9 }, { accelerate = [2, 0, 0] }]")).run(60)[0];
    assert_near(&falling.velocity, &[2.0, 1.0, 0.0], 1e-4);
    assert_near(&falling.position, &[61.0 / 60.0, 10.0 - 4.5 * 61.0 / 60.0, 0.0], 1e-4);
    let slowed = &Scene::new(&one("speed = 10\nmotion = [{ drag = 2 }]")).run(60)[0];
    assert_near(&slowed.velocity, &[0.0, 10.0 * (-2f64).exp(), 0.0], 1e-4);
}

#[test]
fn an_attractor_fades_with_distance_and_may_stand_in_the_world() {
    let pull = |attractor: &str| {
        let text = one(&format!("motion = [{{ attractor = {attractor} }}]"));
        Scene::with(&text, Spawn::at([10.0, 0.0, 0.0]), Settings::default()).run(1)[0].velocity
    };
    assert_near(&pull("{ position = [0, 3, 4], strength = 60 }"), &[0.0, 0.6, 0.8], 1e-6);
    assert_near(&pull("{ strength = 60, radius = 40, world = true }"), &[-0.75, 0.0, 0.0], 1e-6);
}

#[test]
fn a_bounce_scales_both_parts_and_rest_is_no_collision() {
    let text = one(
        "offset = [0, 1, 0]\ndirection = [3, -4, 0]\nspeed = 5\nmotion = [{ bounce = { elasticity = 0.25, friction = 0.5 } }]",
    );
    assert_near(&Scene::new(&text).run(30)[0].velocity, &[1.5, 1.0, 0.0], 1e-5);

    let dropped = one("lifetime = 99\noffset = [0, 1, 0]\nmotion = [{ gravity = 10 }, { bounce = {} }]");
    let mut scene =
        Scene::new(&format!("{dropped}\n[layers.hits]\nspawn = {{ from = 'a', on = 'collision' }}"));
    assert!((4..=9).contains(&scene.births(180).iter().sum::<u64>()));
    assert_eq!(scene.births(120).iter().sum::<u64>(), 0);
    assert_near(&scene.run(0)[0].position, &[0.0; 3], 1e-6);
}

#[test]
fn particles_live_exactly_their_lifetime_or_until_killed() {
    for (fields, last_tick) in [
        ("lifetime = 1", 60),
        ("lifetime = 100", 6000),
        ("lifetime = 0", 1),
        ("speed = 6\nmotion = [{ kill = 'position.y > 0.95' }]", 10),
    ] {
        let mut scene = Scene::new(&one(fields));
        assert_eq!((scene.run(last_tick).len(), scene.run(1).len()), (1, 0), "{fields}");
    }
}

#[test]
fn a_script_may_place_the_particle() {
    let text =
        one("travel = [0, 0, 0]\nmotion = [{ script = 'position.xz = [cos(age * 180), sin(age * 180)]' }]");
    let particle = &Scene::with(&text, Spawn::at([5.0, 6.0, 7.0]), Settings::default()).run(30)[0];
    assert_near(&particle.position, &[5.0, 6.0, 8.0], 1e-6);
}

#[test]
fn zero_vectors_leave_everything_finite() {
    let cases = [
        "speed = 0",
        "direction = [0, 0, 1]\nspeed = 3",
        "direction = [0, 0, 0]\nspeed = 3",
        "direction = { axis = [0, 0, 0], cone = 30 }\nspeed = 3",
        "motion = [{ attractor = { strength = 5 } }, { bounce = { normal = [0, 0, 0] } }]",
        "size = 0\nlifetime = 0\ncolor = '[life, 1 / 0, sqrt(-1), log(0)]'",
        "speed = 3e38\nmotion = [{ script = 'velocity = velocity * 3e38 - velocity * 2e38' }]\nsize = 'speed'",
    ];
    for (fields, facing) in
        cases.into_iter().flat_map(|case| ["camera", "along", "across"].map(|facing| (case, facing)))
    {
        let text = format!(
            "[layers.a]\nspawn = {{ rate = 120 }}\nsprite = {{ facing = '{facing}', toward_eye = true }}\n{fields}"
        );
        let mut scene = Scene::new(&text);
        scene.run(3);
        let frame = scene.world.frame(&Camera::default());
        assert!(!frame.sprites.is_empty());
        for sprite in frame.sprites.iter().map(|record| record.unpack()) {
            let quad = frame.quad(&sprite);
            assert!(quad.corners.as_flattened().iter().chain(&sprite.color).all(|x| x.is_finite()), "{text}");
        }
    }
}

#[test]
fn no_time_changes_nothing() {
    let mut scene = Scene::new(crate::BUSY);
    scene.world.update(0.1234);
    let before = (scene.world.state_hash(), scene.run(0));
    [0.0, -1.0, f64::NAN, f64::INFINITY].into_iter().for_each(|seconds| scene.world.update(seconds));
    scene.world.set_time_scale(scene.instance, 0.0);
    let particles = scene.run(10);
    assert!((scene.world.state_hash(), particles) == before);
}

#[test]
fn without_interpolation_frames_show_the_last_whole_tick() {
    let mut scene = Scene::new(&format!("tick = 0.1\ninterpolate = false\n{}", one("speed = 10")));
    assert!(scene.run(5).is_empty());
    assert_near(&scene.run(1)[0].position, &[0.0, 1.0, 0.0], 1e-6);
    assert_near(&scene.run(5)[0].position, &[0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn a_layers_time_may_follow_the_effects_state() {
    let text = one("speed = 1\ntime_scale = 'pace'\ndefine.pace = 'ticks > 30 ? 0.5 : 2'\nlifetime = 9");
    let mut scene = Scene::new(&format!("state.ticks = 0\neach_tick = 'ticks += 1'\n{text}"));
    scene.run(59);
    scene.world.update(crate::TICK / 2.0);
    let particle = &scene.run(0)[0];
    assert_near(&[particle.age.into(), particle.position[1]], &[1.0 + 29.5 / 120.0; 2], 1e-5);
}

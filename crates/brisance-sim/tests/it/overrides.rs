//! Tints, scales and overrides of single instances.

use brisance_sim::{ALL_LAYERS, Amount, Camera, Controls, Override, Settings, Spawn};

use crate::{BUSY, Scene, TICK, assert_near, layer, mean};

fn overridden(fields: &str, with: Override) -> Scene {
    Scene::with(&layer(fields), Spawn::default().seed(1).layer("a", with), Settings::default())
}

#[test]
fn speed_and_lifetime_are_replaced_or_multiplied() {
    let fields = "spawn.burst = 200\nspeed = 2\nlifetime = 3";
    let range = |amount| {
        let with = Override { speed: Some(amount), lifetime: Some(amount), ..Override::default() };
        let particles = overridden(fields, with).run(1);
        let ends = |of: fn(&brisance_sim::Particle) -> f32| {
            [particles.iter().map(of).fold(f32::MAX, f32::min), particles.iter().map(of).fold(0.0, f32::max)]
        };
        [ends(|particle| particle.velocity[1]), ends(|particle| particle.lifetime)].concat()
    };
    assert_eq!(range(Amount::Fixed(5.0)), [5.0; 4]);
    assert_eq!(range(Amount::Times(2.0)), [4.0, 4.0, 6.0, 6.0]);
    assert_near(&range(Amount::Between(7.0, 8.0)), &[7.0, 8.0, 7.0, 8.0], 0.03);
    assert_eq!(range(Amount::Fixed(f32::NAN)), [2.0, 2.0, 3.0, 3.0]);
}

#[test]
fn a_direction_keeps_the_spread_unless_one_is_given() {
    let least_cosine = |direction: &str, axis: [f32; 3], spread| {
        let with = Override { direction: Some(axis.map(|part| part * 3.0)), spread, ..Override::default() };
        let particles = overridden(&format!("spawn.burst = 900\nspeed = 1\n{direction}"), with).run(1);
        let cosine = |velocity: [f32; 3]| glam::Vec3::from(velocity).dot(axis.into());
        particles.iter().map(|particle| cosine(particle.velocity)).fold(1.0, f32::min)
    };
    for axis in [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.6, 0.8]] {
        let found = [
            least_cosine("", axis, None),
            least_cosine("direction = [0, 0, 1]", axis, None),
            least_cosine("direction = { cone = 60, axis = [0, 0, 1] }", axis, None),
            least_cosine("direction = '[rand(-1, 1), 1, 0]'", axis, None),
            least_cosine("direction = { cone = 5 }", axis, Some(90.0)),
        ];
        assert_near(&found, &[1.0, 1.0, 0.5, 0.707, 0.0], 0.02);
    }
}

#[test]
fn a_rate_applies_to_every_kind_of_timing() {
    let born = |spawn: &str, rate| {
        let mut scene =
            overridden(&format!("spawn = {spawn}"), Override { rate: Some(rate), ..Override::default() });
        scene.births(120).iter().sum::<u64>() as f64
    };
    for spawn in [
        "{ rate = 60 }",
        "{ interval = 0.016667 }",
        "{ interval = 'rand(0.016, 0.0173)' }",
        "{ count = '1' }",
    ] {
        assert_near(&[born(spawn, 500.0.into()), born(spawn, Amount::Times(0.25))], &[1000.0, 30.0], 1.5);
    }
    assert_near(&[born("{ rate = 0, duration = 1 }", 50.0.into())], &[50.0], 1.0);
    assert_eq!(
        [born("{ burst = 10 }", Amount::Times(2.5)), born("{ burst = 10 }", 500.0.into())],
        [25.0, 10.0]
    );
}

#[test]
fn a_layer_is_switched_off_and_on_in_one_instance() {
    let stepped = "state.x = 0\neach_tick = 'x += sin(time) * cos(x) + jitter(0, 1)'";
    let mut scene = Scene::new(&format!("{stepped}\n{}", layer("spawn.rate = 60\nlifetime = 10")));
    let other = scene.world.spawn(scene.effect, Spawn::default());
    scene.run(10);
    assert!(scene.world.set_override(scene.instance, "a", Override::OFF));
    assert!(!scene.world.set_override(scene.instance, "b", Override::OFF));
    assert_eq!((scene.run(10).len(), scene.world.particles(other).len()), (10, 20));
    scene.world.set_override(scene.instance, ALL_LAYERS, Override::default());
    assert_eq!(scene.run(10).len(), 20);
}

#[test]
fn taking_controls_in_mid_flight_changes_no_particle() {
    let still = layer("spawn.rate = 500\nlifetime = 0.7\nshape.sphere = 1");
    for text in [BUSY, &still] {
        let (mut plain, mut controlled) = (Scene::new(text), Scene::new(text));
        assert_eq!(plain.run(30), controlled.run(30));
        controlled.world.prepare(controlled.effect, Controls::ALL);
        assert_eq!(plain.run(30), controlled.run(30));
        assert_eq!(plain.sprites(&Camera::default()), controlled.sprites(&Camera::default()));
    }
}

#[test]
fn a_tint_and_a_colour_keep_the_fade() {
    let colors = |blend: &str, tint: [f32; 4], color| {
        let mut scene = Scene::new(&format!(
            "[layers.a]\nspawn.burst = 1\ncolor = [0.5, 0.25, 0, 0.5]\nsprite.blend = '{blend}'\nlight.radius = 1"
        ));
        scene.run(1);
        scene.world.set_tint(scene.instance, tint);
        scene.world.set_override(scene.instance, "a", Override { color, ..Override::default() });
        (scene.sprites(&Camera::default())[0].color, scene.world.lights()[0].color)
    };
    let (tint, blue) = ([1.0, 2.0, 1.0, 0.5], Some([0.0, 0.0, 1.0, 1.0]));
    assert_eq!(colors("alpha", tint, None), ([0.5, 0.5, 0.0, 0.25], [0.125, 0.125, 0.0]));
    assert_eq!(colors("add_color", tint, None).0, [0.25, 0.25, 0.0, 0.25]);
    assert_eq!(colors("alpha", [1.0; 4], blue).0, [0.0, 0.0, 1.0, 0.5]);
    assert_eq!(colors("add", [1.0; 4], blue), ([0.0, 0.0, 0.5, 0.5], [0.0, 0.0, 0.25]));
}

#[test]
fn a_hidden_layer_still_bears_children() {
    let text = layer("spawn.burst = 3\n[layers.b]\nspawn = { from = 'a', burst = 1 }\nsprite = {}");
    let hidden = Spawn::default().layer("a", Override { hidden: true, ..Override::default() });
    let mut scene = Scene::with(&text, hidden, Settings::default());
    assert_eq!(scene.run(2).len(), 6);
    let widths: Vec<_> = scene.sprites(&Camera::default()).iter().map(|sprite| sprite.size[0]).collect();
    assert_eq!(widths, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn a_new_scale_acts_about_where_the_instance_now_is() {
    let mut scene = Scene::new(&layer("spawn.burst = 1\nlifetime = 9\noffset = [0, 1, 0]"));
    scene.run(1);
    scene.world.move_to(scene.instance, [4.0, 0.0, 0.0]);
    scene.world.update(TICK);
    scene.world.set_scale(scene.instance, 3.0);
    let particles = scene.run(2);
    assert_near(&particles[0].position, &[-8.0, 3.0, 0.0], 1e-5);
    assert_eq!(mean(&particles, |particle| particle.size[0].into()), 3.0);
}

//! Starting, moving and ending instances.

use brisance_sim::{Camera, Event, Settings, Spawn};

use crate::{Scene, TICK, assert_near, layer};

#[test]
fn a_one_shot_can_be_fired_at_any_time() {
    let text = layer("spawn = { burst = 20 }\nlifetime = 0.4\nspeed = { min = 1, max = 2 }");
    let text = format!("{text}\n[layers.after]\nspawn = {{ from = 'a', on = 'death' }}\nlifetime = 0.1");
    let (mut scene, mut alone) = (Scene::new(&text), Scene::new(&text));
    let (mut fired, mut finished) = (vec![(scene.instance, 0)], Vec::new());
    for tick in 0..120 {
        let shots = match tick {
            18 => 1,
            20 => 2,
            _ => usize::from(tick == 32),
        };
        fired.extend((0..shots).map(|_| (scene.world.spawn(scene.effect, Spawn::default()), tick)));
        assert_eq!(scene.run(1), alone.run(1));
        for &(instance, _) in fired.iter().filter(|shot| shot.1 == tick) {
            assert_eq!(scene.world.particles(instance).len(), 20);
        }
        finished.extend(scene.world.events().iter().map(|&event| (event, tick)));
    }
    // The parents die in their 25th tick, and their children 7 ticks later.
    assert_eq!(finished.len(), 5);
    assert!(fired.iter().all(|&(instance, tick)| finished.contains(&(Event::Finished(instance), tick + 31))));
}

#[test]
fn stop_drains_kill_removes_and_dead_handles_do_nothing() {
    let mut scene = Scene::new(&layer("spawn = { rate = 60 }\nlifetime = 0.5"));
    scene.run(10);
    scene.world.stop(scene.instance);
    assert_eq!(scene.run(10).len(), 10);
    scene.run(30);
    assert!(!scene.world.is_alive(scene.instance));

    let dead = scene.instance;
    scene.instance = scene.world.spawn(scene.effect, Spawn::default());
    scene.world.kill(dead);
    scene.world.stop(dead);
    scene.world.teleport(dead, [9.0; 3]);
    scene.world.set_time_scale(dead, 0.0);
    assert_eq!(scene.run(5).iter().filter(|particle| particle.position == [0.0; 3]).count(), 5);
    assert!(scene.world.particles(dead).is_empty() && scene.world.bounds(dead).is_none());

    scene.world.kill(scene.instance);
    assert_eq!(scene.world.particle_count(), 0);
    assert!(scene.sprites(&Camera::default()).is_empty());
    scene.run(1);
    assert!(scene.world.events().is_empty());
}

#[test]
fn a_fast_emitter_leaves_an_even_trail_but_a_jump_leaves_none() {
    let mut scene = Scene::new(&layer(
        "spawn = { rate = 600 }\nlifetime = 9\nvars = { v = 'parent.velocity.x' }\nrotation = 'v'",
    ));
    for frame in 1..=30 {
        scene.world.move_to(scene.instance, [f64::from(frame) * 10.0, 0.0, 0.0]);
        scene.world.update(2.0 * TICK);
    }
    scene.world.teleport(scene.instance, [1300.0, 0.0, 0.0]);
    let particles = scene.run(1);
    let along: Vec<_> = particles.iter().map(|particle| particle.position[0]).collect();
    assert_near(
        &along,
        &(1..=610).map(|i| if i <= 600 { f64::from(i) * 0.5 } else { 1300.0 }).collect::<Vec<_>>(),
        1e-3,
    );
    assert_near(&[particles[599].rotation, particles[600].rotation], &[300.0, 0.0], 1e-3);
}

#[test]
fn smoke_is_as_precise_far_away_late_and_across_a_shift() {
    let smoke = layer("spawn = { rate = 10 }\nlifetime = 4\ndirection = [1, 0, 0]\nspeed = 0.05");
    let seen = |start: f64, end: f64, wait: f64, shift: f64| {
        let mut scene = Scene::with(&smoke, Spawn::at([start; 3]), Settings::default());
        scene.world.teleport(scene.instance, [end; 3]);
        scene.world.update(wait);
        scene.run(150);
        scene.world.shift_origin([shift; 3]);
        scene.run(150);
        scene.world.update(TICK * 0.5);
        let at = end + shift;
        let sprites = scene.sprites(&Camera::look_at([at, at, at + 5.0], [at; 3]));
        // Births fall at another phase after the wait, so positions are compared by age.
        let drift = |(sprite, particle): (&brisance_sim::Sprite, brisance_sim::Particle)| {
            [
                f64::from(sprite.position[0]) - 0.05 * f64::from(particle.age),
                sprite.position[1].into(),
                sprite.position[2].into(),
            ]
        };
        assert!(sprites.len() >= 39);
        sprites
            .iter()
            .zip(scene.run(0))
            .map(drift)
            .for_each(|error| assert_near(&error, &[0.0, 0.0, -5.0], 1e-5));
    };
    seen(0.0, 0.0, 0.0, 0.0);
    seen(1e6, 1e6, 0.0, 0.0);
    seen(0.0, 1e6, 0.0, 0.0);
    seen(0.0, 0.0, 30.0 * 86400.0, 0.0);
    seen(1e6, 1e6, 0.0, -1e6 + 0.3);
}

const QUARTER_TURN_ABOUT_Z: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

#[test]
fn rotation_turns_emitters_and_scale_enlarges_everything() {
    let text =
        layer("spawn = { burst = 1 }\noffset = [1, 0, 0]\nspeed = 2\nsize = 0.5\nmotion = [{ gravity = 6 }]");
    let mut scene =
        Scene::with(&text, Spawn::default().rotation(QUARTER_TURN_ABOUT_Z).scale(3.0), Settings::default());
    let particle = scene.run(60).remove(0);
    assert_near(&particle.position, &[-6.0, 3.0 * (1.0 - 3.05), 0.0], 1e-4);
    let sprite = scene.sprites(&Camera::look_at([0.0, 0.0, 50.0], [0.0; 3]))[0];
    assert_near(&sprite.position, &[-6.0, -6.15, -50.0], 1e-4);
    assert_eq!((sprite.size, particle.size), ([1.5; 2], [1.5; 2]));
}

#[test]
fn local_particles_follow_their_instance_and_their_children_do_not() {
    let text = "[layers.a]\nspace = 'local'\nspawn = { burst = 1 }\noffset = [1, 0, 0]\nsprite = { facing = 'across', axis = [1, 0, 0] }
                [layers.b]\nspawn = { from = 'a', at_life = 0.5 }\nsprite = {}";
    let mut scene = Scene::new(text);
    scene.run(10);
    scene.world.move_to(scene.instance, [100.0, 0.0, 0.0]);
    scene.world.set_rotation(scene.instance, QUARTER_TURN_ABOUT_Z);
    scene.run(20);
    scene.world.move_to(scene.instance, [100.0, 0.0, 2.0]);
    let particles = scene.run(0);
    assert_near(&particles[0].position, &[100.0, 1.0, 2.0], 1e-5);
    assert_near(&particles[1].position, &[100.0, 1.0, 0.0], 1e-5);
    let frame = scene.world.frame(&Camera::look_at([100.0, 9.0, 9.0], [100.0, 0.0, 0.0]));
    assert_near(&frame.styles[usize::from(frame.sprites[0].style)].axis.unwrap(), &[0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn parameters_belong_to_each_instance() {
    let text = format!(
        "params = {{ power = 1, tint = [1, 1, 1] }}\n{}",
        layer("spawn = { burst = 1 }\nspeed = 'power'\ncolor = 'tint'")
    );
    let mut scene = Scene::new(&text);
    let other = scene.world.spawn(scene.effect, Spawn::default().param("power", 4.0).param("unknown", 1.0));
    scene.world.set_param(other, "tint", [0.5, f32::NAN, 0.0]);
    let (own, others) = (scene.run(1).remove(0), scene.world.particles(other).remove(0));
    assert_eq!((own.velocity[1], own.color), (1.0, [1.0; 4]));
    assert_eq!((others.velocity[1], others.color), (4.0, [0.5, 1.0, 0.0, 1.0]));
}

#[test]
fn unseen_instances_freeze_only_where_the_host_allows() {
    let text = format!("freeze_unseen_after = 0.49\n{}", layer("spawn = { rate = 60 }\nlifetime = 9"));
    assert_eq!(Scene::new(&text).run(60).len(), 60);
    let mut scene =
        Scene::with(&text, Spawn::default(), Settings { freeze_unseen: true, ..Settings::default() });
    assert_eq!(scene.run(60).len(), 30);
    scene.world.frame(&Camera::default());
    assert_eq!(scene.run(5).len(), 35);
}

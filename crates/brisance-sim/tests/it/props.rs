//! Meshes, lights, sounds and shakes.

use std::f64::consts::FRAC_1_SQRT_2;

use brisance_sim::{Camera, Settings, Spawn};

use crate::{Scene, assert_near};

#[test]
fn a_mesh_and_a_light_follow_their_particle_between_ticks() {
    let text = "[layers.a]\nspace = 'local'\nspawn = { burst = 1 }\nspeed = 4\ncolor = [1, 0.5, 0, 0.5]
        mesh = { model = 'rock', animation = 'idle', scale = [1, 2, 3], orientation = 'turn([0, 0, 3], 90)' }
        light = { radius = { over_life = [[0, 6], [1, 2]] }, intensity = 4 }";
    let mut scene = Scene::with(
        text,
        Spawn::at([1.0, 0.0, 0.0]).normal([-2.0, 0.0, 0.0]).scale(2.0),
        Settings::default(),
    );
    scene.world.update(0.255);
    let frame = scene.world.frame(&Camera::default());
    let ([mesh], [light]) = (frame.meshes, frame.lights) else { panic!("one of each") };
    let model = &frame.models[mesh.model as usize];
    assert_eq!((model.name.as_str(), model.animation.as_deref()), ("rock", Some("idle")));
    assert_near(&mesh.position, &[1.0 - 2.04, 0.0, -10.0], 1e-5);
    assert_near(&mesh.orientation, &[0.0, 0.0, 1.0, 0.0], 1e-6);
    assert_near(&[mesh.animation_time, light.radius], &[0.255, 2.0 * 4.98], 1e-5);
    assert_eq!((mesh.scale, light.position, light.color), ([2.0, 4.0, 6.0], mesh.position, [2.0, 1.0, 0.0]));
    assert!(frame.sprites.is_empty());
}

#[test]
fn each_birth_sounds_once_at_its_own_time() {
    let text =
        "[layers.a]\nspawn = { rate = 400, delay = 0.5, duration = 1 }\noffset = [0, 2, 0]\nlifetime = 3
        vars.n = 'serial'
        sound = { file = 'pop', volume = 'n', range = [1, 30], looping = true }";
    for frame in [0.004, 0.7] {
        let (mut scene, mut heard) = (Scene::new(text), Vec::new());
        while scene.world.time() < 2.0 {
            scene.world.update(frame);
            heard.extend_from_slice(scene.world.sounds());
        }
        assert!((399..=400).contains(&heard.len()));
        for (serial, sound) in (0..).zip(&heard) {
            // A tick runs up to its own length ahead of a fast host, and its sounds start at once.
            assert_near(
                &[sound.time],
                &[0.5 + f64::from(serial + 1) / 400.0],
                if frame < 0.01 { 1.0 / 60.0 } else { 1e-4 },
            );
            assert_eq!(
                (sound.volume, sound.position, sound.instance),
                (serial as f32, [0.0, 2.0, 0.0], scene.instance)
            );
            assert_eq!((&*sound.file, sound.range, sound.looping), ("pop", Some([1.0, 30.0]), Some(3.0)));
        }
    }
}

#[test]
fn a_shake_moves_and_turns_near_cameras() {
    let text = "[layers.a]\nspawn = { burst = 1 }
        shake = { amplitude = [0, 9, 0], frequency = 10, phase = 0, radius = 10, turn = 45 }";
    let mut scene = Scene::new(text);
    scene.world.update(0.025);
    let [near, far] = [2.0, 10.0].map(|distance| Camera::look_at([distance, 0.0, 0.0], [0.0; 3]));
    let shaken = near.shaken(scene.world.shakes());
    assert_near(&shaken.position, &[2.0, 1.0, 0.0], 1e-5);
    assert_near(&shaken.forward, &[-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2], 1e-5);
    assert_eq!(far.shaken(scene.world.shakes()), far);
    scene.run(60);
    assert!(scene.world.shakes().is_empty());
}

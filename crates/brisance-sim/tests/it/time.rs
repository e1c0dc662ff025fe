//! Start ages, time scales and seeking.

use brisance_sim::{Event, Finished, Settings, Spawn};

use crate::{BUSY, Scene, TICK, assert_near, layer};

fn hash_after(text: &str, ticks: usize) -> u64 {
    let mut scene = Scene::new(text);
    scene.run(ticks);
    scene.world.state_hash()
}

const NOISY: &str = "spawn.rate = 6\nlifetime = 20\nspeed = 'rand()'\nsound.file = 'bang'";

#[test]
fn a_start_age_is_played_in_full_and_in_silence() {
    let text = format!("warm_up = 0.5\n{}", layer(NOISY));
    let mut scene = Scene::with(&text, Spawn::default().seed(1).age(9.0), Settings::default());
    scene.world.update(0.0);
    assert_eq!((scene.world.state_hash(), scene.world.sounds().len()), (hash_after(&text, 540), 0));
    assert_near(&[scene.world.age(scene.instance).unwrap()], &[9.0], 1e-9);
    scene.world.update(1.0);
    assert_eq!(scene.world.sounds().len(), 6);
}

#[test]
fn a_negative_age_is_a_delay() {
    let text = format!("warm_up = 0.5\n{}", layer(NOISY));
    let mut scene = Scene::with(&text, Spawn::default().seed(1).age(-0.51), Settings::default());
    assert!(scene.run(30).is_empty());
    scene.run(30);
    assert_eq!(scene.world.state_hash(), hash_after(&text, 30));
}

#[test]
fn time_scales_multiply_and_a_pause_keeps_them() {
    let mut scene =
        Scene::with(&layer(NOISY), Spawn::default().group(7).time_scale(3.0), Settings::default());
    let other = scene.world.spawn(scene.effect, Spawn::default());
    scene.world.set_group_time_scale(7, 0.5);
    scene.world.set_world_time_scale(0.25);
    let later = scene.world.spawn(scene.effect, Spawn::default().group(7));
    for paused in [false, true, false] {
        scene.world.set_paused(scene.instance, paused);
        scene.world.update(2.0);
    }
    let ages = [scene.instance, other, later].map(|id| scene.world.age(id).unwrap());
    assert_near(&[&ages[..], &[scene.world.time()]].concat(), &[1.5, 1.5, 0.75, 1.5], 1e-9);
}

#[test]
fn seeking_either_way_gives_the_state_of_playing_there() {
    let stateful = format!(
        "warm_up = 0.2\nstate.x = 1\neach_tick = 'x += jitter(0, 1)'\n{}",
        layer("spawn.rate = 50\nspeed = 'x'")
    );
    for text in [BUSY, &stateful] {
        let mut scene = Scene::new(text);
        scene.world.set_paused(scene.instance, true);
        for ticks in [40, 400, 7, 8, 0, 90] {
            scene.world.seek(ticks as f64 * TICK);
            let mut played = Scene::new(text);
            played.world.update(0.0);
            played.run(ticks);
            assert_eq!(scene.world.state_hash(), played.world.state_hash(), "at tick {ticks}");
        }
    }
}

#[test]
fn one_instance_is_sought_beside_others_and_remembers_its_stop() {
    let mut scene = Scene::new(&layer(NOISY));
    let other = scene.world.spawn(scene.effect, Spawn::default());
    scene.run(60);
    scene.world.stop(scene.instance);
    let (before, untouched) = (scene.run(60), scene.world.particles(other));
    scene.world.seek_instance(scene.instance, 0.5);
    assert_near(&[scene.world.particles(scene.instance).len() as f64], &[3.0], 1.0);
    scene.world.seek_instance(scene.instance, 2.0);
    assert_eq!(
        (scene.world.particles(scene.instance), scene.world.particles(other)),
        (before, untouched.clone())
    );
    scene.world.restart(scene.instance);
    assert_eq!(scene.run(120).len(), untouched.len());
}

#[test]
fn a_kept_instance_finishes_once_and_comes_back() {
    let mut scene =
        Scene::with(&layer("spawn.burst = 5"), Spawn::default().keep().tag(42), Settings::default());
    let finished = [Finished { instance: scene.instance, tag: 42 }];
    scene.world.warm_up(3.0);
    assert!(scene.world.is_alive(scene.instance) && scene.world.is_finished(scene.instance));
    scene.world.update(1.0);
    assert_eq!(
        (scene.world.finished(), scene.world.events()),
        (&finished[..], &[Event::Finished(scene.instance)][..])
    );
    scene.world.update(1.0);
    assert_eq!(scene.world.events(), []);
    scene.world.seek(0.5);
    assert_eq!((scene.world.particle_count(), scene.world.is_finished(scene.instance)), (5, false));
}

#[test]
fn absurd_times_take_bounded_work() {
    let mut scene = Scene::with(&layer("spawn.rate = 6"), Spawn::default().age(1e300), Settings::default());
    scene.world.update(TICK);
    [f64::NAN, f64::INFINITY, 1e18, -1e18].into_iter().for_each(|time| scene.world.seek(time));
    scene.world.seek_instance(scene.instance, 2.0);
    scene.world.restart(scene.instance);
    assert_near(&[scene.run(120).len() as f64], &[6.0], 1.0);
}

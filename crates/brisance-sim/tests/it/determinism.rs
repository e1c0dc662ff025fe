//! One seed, one result.

use brisance_sim::{Camera, Settings, Simd, Spawn};

use crate::{BUSY, Scene, TICK, layer};

fn frames(seconds: f64, lengths: &[f64]) -> Vec<f64> {
    let mut left = seconds;
    let next = |&length: &f64| {
        let length = length.min(left);
        left -= length;
        (length > 0.0).then_some(length)
    };
    lengths.iter().cycle().map_while(next).collect()
}

#[test]
fn bouncing_sparks_do_not_depend_on_the_frame_rate() {
    let sparks = layer(
        "spawn = { burst = 100 }\nlifetime = 9\noffset = [0, 2, 0]\ndirection = { cone = 60 }\nspeed = { min = 2, max = 8 }
         motion = [{ gravity = 9.8 }, { drag = 0.3 }, { bounce = { elasticity = 0.7 } }]",
    );
    let results =
        [&[1.0 / 30.0][..], &[TICK], &[1.0 / 240.0], &[0.003, 0.041, 0.0171, 0.0005, 0.25]].map(|lengths| {
            let mut scene = Scene::new(&sparks);
            frames(3.0, lengths).into_iter().for_each(|length| scene.world.update(length));
            (scene.world.state_hash(), scene.run(0))
        });
    assert_eq!(results[0].1.len(), 100);
    assert!(results.iter().all(|result| *result == results[0]));

    let mut scene = Scene::new(&sparks);
    let mut last = [f64::NAN; 3];
    for _ in 0..720 {
        scene.world.update(1.0 / 240.0);
        let particles = scene.run(0);
        assert_ne!(particles[0].position, last);
        assert!(particles.iter().all(|particle| particle.position[1] > -1e-5), "drawn below the plane");
        last = particles[0].position;
    }
}

/// Eight instances that start between each other's ticks, some of them on slow clocks.
fn crowd(settings: Settings, lengths: &[f64]) -> (u64, Vec<brisance_sim::SpriteRecord>) {
    let mut scene = Scene::with(BUSY, Spawn::default().seed(1), settings);
    for index in 1..8 {
        frames(0.0137, lengths).into_iter().for_each(|length| scene.world.update(length));
        let instance =
            scene.world.spawn(scene.effect, Spawn::at([f64::from(index), 0.0, 0.0]).seed(index as u64 + 1));
        scene.world.set_time_scale(instance, if index % 3 == 0 { 0.7 } else { 1.0 });
    }
    frames(1.3, lengths).into_iter().for_each(|length| scene.world.update(length));
    assert!(scene.world.particle_count() > 24_000, "enough pages for several threads");
    (
        scene.world.state_hash(),
        scene.world.frame(&Camera::look_at([3.0, 4.0, 30.0], [0.0; 3])).sprites.to_vec(),
    )
}

#[test]
fn threads_instruction_sets_and_frame_rates_agree_to_the_bit() {
    let expected = crowd(Settings::default(), &[TICK]);
    for simd in Simd::available() {
        assert!(crowd(Settings { simd, ..Settings::default() }, &[TICK]) == expected, "{}", simd.name());
    }
    for threads in [2, 3] {
        assert!(crowd(Settings { threads, ..Settings::default() }, &[TICK]) == expected, "{threads} threads");
    }
    assert_eq!(crowd(Settings::default(), &[0.1, 0.004]).0, expected.0);
}

/// Every platform must give this. It changes only with a deliberate change to the simulation.
#[test]
fn the_hash_is_pinned() {
    let mut scene = Scene::new(BUSY);
    scene.run(90);
    assert_eq!(scene.world.state_hash(), 58_421_818_003_653_947);
}

#[test]
fn seeds_differ_and_neighbours_do_not_matter() {
    let alone = Scene::new(BUSY).run(40);
    assert_ne!(Scene::with(BUSY, Spawn::default().seed(2), Settings::default()).run(40), alone);

    let mut scene = Scene::new(BUSY);
    let mut others = Vec::new();
    for tick in 0..40 {
        others.push(scene.world.spawn(scene.effect, Spawn::default()));
        scene.world.kill(others[tick / 2]);
        scene.run(1);
    }
    assert!(scene.run(0) == alone);
}

/// One instance in twelve is ahead of the others, so that it often ticks alone.
#[test]
fn ticking_alone_changes_nothing() {
    let hash = |lengths: &[f64]| {
        let mut scene = Scene::new(&BUSY.replace("rate = 3000", "rate = 300"));
        scene.world.update(TICK / 2.0);
        (1..12).for_each(|_| _ = scene.world.spawn(scene.effect, Spawn::default()));
        frames(1.0, lengths).into_iter().for_each(|length| scene.world.update(length));
        scene.world.state_hash()
    };
    assert_eq!(hash(&[TICK / 4.0]), hash(&[TICK]));
}

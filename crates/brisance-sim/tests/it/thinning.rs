//! The quality scale and the world's budget.

use brisance_sim::{Spawn, World};

use crate::{BUSY, Scene, TICK, assert_near, effect, layer};

#[test]
fn quality_thins_each_chain_once_and_spares_lone_particles() {
    let mut scene = Scene::new(
        "layers.flash = { spawn.burst = 1, lifetime = 9, sprite = {} }
        layers.trail = { spawn = { from = 'flash', rate = 600 }, sprite = {} }
        layers.flames = { spawn.burst = 400, lifetime = 9, sprite = {} }
        layers.smoke = { spawn = { from = 'flames', at_life = 0.1 }, lifetime = 9, sprite = {} }
        layers.drip = { spawn.rate = 40, lifetime = 9, sprite = {} }
        layers.capped = { spawn.rate = 6000, capacity = 200, sprite = {} }
        layers.lamps = { spawn.burst = 8, lifetime = 9, light.radius = 1 }
        layers.strip = { spawn.rate = 60, sprite.ribbon = {} }",
    );
    scene.world.set_quality(0.25);
    scene.run(180);
    let counts: Vec<_> = scene.world.layer_counts(scene.effect).map(|(_, count)| count as f64).collect();
    assert_near(&counts, &[1.0, 150.0, 100.0, 100.0, 30.0, 50.0, 8.0, 60.0], 2.0);
    assert_eq!((counts[0], counts[6]), (1.0, 8.0));

    scene.world.set_quality(1.0);
    scene.run(240);
    let counts: Vec<_> = scene.world.layer_counts(scene.effect).map(|(_, count)| count as f64).collect();
    assert_near(&[counts[1], counts[5]], &[600.0, 200.0], 3.0);
}

#[test]
fn a_thinned_trail_stays_evenly_spaced() {
    let mut scene = Scene::new(&layer("spawn.rate = 2400"));
    scene.world.set_quality(0.25);
    for step in 1..=5 {
        scene.world.move_to(scene.instance, [f64::from(step) * 10.0, 0.0, 0.0]);
        scene.world.update(TICK);
    }
    let particles = scene.run(0);
    let gaps: Vec<_> = particles.windows(2).map(|pair| pair[1].position[0] - pair[0].position[0]).collect();
    assert_near(&gaps, &[1.0; 49], 0.05);
}

#[test]
fn a_budget_that_is_not_reached_changes_nothing() {
    let (mut free, mut rationed) = (Scene::new(BUSY), Scene::new(BUSY));
    rationed.world.set_budget(Some(50_000));
    assert_eq!(free.run(90), rationed.run(90));
}

#[test]
fn a_budget_holds_and_favours_the_near_and_the_important() {
    let mut world = World::new();
    let [fire, blast] =
        ["spawn.rate = 1000", "spawn.burst = 900"].map(|spawn| world.add(&effect(&layer(spawn))).unwrap());
    world.set_viewer(Some([0.0; 3]));
    world.set_budget(Some(1000));
    let at = |metres: f64| Spawn::at([metres, 0.0, 0.0]);
    let fires = [at(9.0), at(99.0), at(99.0).importance(5.0)].map(|spawn| world.spawn(fire, spawn));
    let run = |world: &mut World, ticks| {
        for _ in 0..ticks {
            world.update(TICK);
            assert!(world.particle_count() <= 1000);
        }
        fires.map(|id| world.particles(id).len() as f64)
    };
    assert_near(&run(&mut world, 300), &[950.0 * 10.0 / 16.0, 950.0 / 16.0, 950.0 * 5.0 / 16.0], 25.0);

    let near = world.spawn(blast, at(0.0).importance(100.0));
    run(&mut world, 1);
    assert_eq!(world.particles(near).len(), 900);
    run(&mut world, 200);
    world.set_budget(None);
    (0..200).for_each(|_| world.update(TICK));
    assert_near(&[world.particle_count() as f64], &[3000.0], 10.0);
}

#[test]
fn instances_that_lose_everything_to_the_budget_still_finish() {
    let mut scene = Scene::new(&layer("spawn.burst = 100"));
    (0..499).for_each(|_| _ = scene.world.spawn(scene.effect, Spawn::default()));
    scene.world.set_budget(Some(200));
    scene.world.update(TICK);
    assert_near(&[scene.world.particle_count() as f64], &[199.5], 0.5);
    let finished = (0..70).map(|_| {
        scene.world.update(TICK);
        scene.world.finished().len()
    });
    assert_eq!(finished.sum::<usize>(), 500);
}

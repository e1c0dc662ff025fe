//! Handles, and effects that are replaced or removed.

use brisance_sim::{Camera, Controls, EffectId, InstanceId, Override, Settings, Spawn, World};
use proptest::prelude::*;

use crate::{Scene, TICK, effect, layer};

fn command(world: &mut World, id: InstanceId) {
    world.move_to(id, [9.0; 3]);
    world.teleport(id, [8.0; 3]);
    world.set_rotation(id, [1.0, 0.0, 0.0, 0.0]);
    world.set_scale(id, 3.0);
    world.set_velocity(id, [1.0; 3]);
    world.set_param(id, "power", 9.0);
    world.set_tint(id, [0.0; 4]);
    world.set_override(id, "*", Override::OFF);
    world.set_time_scale(id, 4.0);
    world.set_paused(id, true);
    world.set_group(id, 1);
    world.set_mask(id, 0);
    world.set_cull_distance(id, 0.0);
    world.set_importance(id, 0.0);
    world.seek_instance(id, 0.1);
    world.restart(id);
    world.stop(id);
    world.kill(id);
    assert!(world.particles(id).is_empty() && world.is_finished(id));
    assert_eq!((world.age(id), world.position(id), world.bounds(id)), (None, None, None));
}

const RIBBON: &str = "params.power = 1
[layers.a]
spawn.rate = 120
lifetime = { min = 0.4, max = 0.5 }
direction.cone = 30
speed = 'power * rand(1, 2)'
sprite.ribbon = {}";

#[test]
fn a_ribbon_is_untouched_by_a_thousand_frames_of_churn() {
    let [mut alone, mut crowded] =
        [(); 2].map(|()| Scene::with(RIBBON, Spawn::default().seed(5).mask(1), Settings::default()));
    let (mut others, mut dead) = (std::collections::VecDeque::with_capacity(64), InstanceId::NONE);
    let mut frame = |number: u32| {
        let world = &mut crowded.world;
        others.extend(
            [0, 1].map(|_| world.spawn(crowded.effect, Spawn::at([number.into(), 0.0, 0.0]).mask(2))),
        );
        command(world, dead);
        while others.len() > 40 {
            dead = others.pop_front().unwrap();
            world.kill(dead);
        }
        let filter = brisance_sim::Filter { mask: 1, ..Default::default() };
        let [expected, found] = [&mut alone.world, world].map(|world| {
            world.update(TICK);
            world.frame_with(&Camera::default(), &filter).sprites
        });
        assert_eq!(found, expected);
    };
    (0..600).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (600..1000).for_each(&mut frame)).count_total, 0);
    assert_eq!(crowded.world.particles(crowded.instance), alone.world.particles(alone.instance));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_number_is_a_harmless_handle(bits in prop_oneof![any::<u64>(), (0..4u64, 1..4u64).prop_map(|(a, b)| a << 44 | b)]) {
        let mut scene = Scene::new(RIBBON);
        scene.run(3);
        let (world, id) = (&mut scene.world, InstanceId::from_bits(bits));
        let (hash, effect) = (world.state_hash(), EffectId::from_bits((bits >> 32) as u32 & !1));
        command(world, id);
        world.prepare(effect, Controls::ALL);
        world.remove(effect);
        prop_assert_eq!((world.spawn(effect, Spawn::default()), world.stats(effect)), (InstanceId::NONE, None));
        prop_assert_eq!((id.to_bits(), world.state_hash()), (bits, hash));
    }
}

#[test]
fn handles_survive_being_numbers() {
    let scene = Scene::new(RIBBON);
    assert_eq!(InstanceId::from_bits(scene.instance.to_bits()), scene.instance);
    assert_eq!(EffectId::from_bits(scene.effect.to_bits()), scene.effect);
    assert_eq!(
        (InstanceId::NONE.to_bits(), InstanceId::from_bits(0), EffectId::NONE.to_bits()),
        (0, InstanceId::NONE, 0)
    );
}

#[test]
fn a_tag_outlasts_its_instance_by_one_update() {
    let mut scene = Scene::with(&layer("spawn.burst = 1"), Spawn::default().tag(7), Settings::default());
    scene.world.update(2.0);
    scene.world.spawn(scene.effect, Spawn::default().tag(8));
    assert_eq!(scene.world.tag(scene.instance), Some(7));
    scene.world.update(TICK);
    assert_eq!(scene.world.tag(scene.instance), None);
}

#[test]
fn a_replaced_effect_plays_as_if_it_had_been_there_from_the_start() {
    let before = format!("params = {{ gone = 0, given = 1, left = 1 }}\n{}", layer("spawn.rate = 10"));
    let after = "tick = 0.01\nparams = { left = 5, new = 2, given = 7 }
        [layers.first]\nspawn.burst = 2\nlifetime = 9\nmesh.model = 'rock'
        [layers.a]\nspawn.rate = 40\nspeed = 'rand() + left + new'\nsize = 'given'\nsprite.blend = 'add'";
    let spawn = Spawn::at([1.0, 2.0, 3.0]).param("given", 1.0).tint([0.5; 4]).scale(2.0);
    let spawn = spawn.layer("a", Override { lifetime: Some(3.0.into()), ..Override::default() });
    let [mut reloaded, mut fresh] = [&*before, after].map(|text| {
        let mut scene = Scene::with(text, spawn.clone(), Settings::default());
        scene.run(60);
        scene.world.stop(scene.instance);
        scene.run(30);
        scene
    });
    assert!(reloaded.world.replace(reloaded.effect, &effect(&layer("speed = 'nonsense'"))).is_err());
    for _ in 0..3 {
        reloaded.world.replace(reloaded.effect, &effect(after)).unwrap();
    }
    assert_eq!((reloaded.world.state_hash(), reloaded.world.models().len()), (fresh.world.state_hash(), 1));
    assert_eq!(reloaded.sprites(&Camera::default()).len(), fresh.run(0).len());
    assert_eq!(reloaded.run(6).len(), fresh.run(6).len());
}

#[test]
fn statistics_follow_an_effect_until_it_is_removed() {
    let mut scene = Scene::new(&layer("spawn.burst = 30\ncapacity = 20\n[layers.b]\nspawn.burst = 1"));
    let (world, other) = (&mut scene.world, effect(&layer("spawn.burst = 2")));
    let other = world.add(&other).unwrap();
    world.spawn(other, Spawn::default());
    world.spawn(scene.effect, Spawn::at([0.0, 0.0, 900.0]));
    world.update(TICK);
    world.frame(&Camera::default());
    let stats = world.stats(scene.effect).unwrap();
    assert_eq!((stats.instances, stats.particles, stats.born, stats.dropped), (2, 42, 42, 20));
    assert_eq!((stats.shown_instances, stats.shown_sprites), (1, 20));
    world.kill(scene.instance);
    assert_eq!(world.layer_counts(scene.effect).collect::<Vec<_>>(), [("a", 20), ("b", 1)]);

    world.remove(scene.effect);
    world.update(TICK);
    assert_eq!((world.frame(&Camera::default()).sprites.len(), world.particle_count()), (2, 2));
    assert_eq!(
        (world.spawn(scene.effect, Spawn::default()), world.contains(scene.effect)),
        (InstanceId::NONE, false)
    );
}

#[test]
fn a_matrix_places_turns_and_scales() {
    let (turn, at) = (glam::Quat::from_rotation_z(1.0), glam::Vec3::new(1.0, 2.0, 3.0));
    let matrix = glam::Mat4::from_scale_rotation_translation(glam::Vec3::splat(2.0), turn, at);
    let spawn = Spawn::from_matrix(matrix.to_cols_array_2d());
    let position = Scene::with(&layer("spawn.burst = 1\noffset = [1, 2, 3]"), spawn, Settings::default())
        .run(1)[0]
        .position;
    crate::assert_near(&position, &matrix.transform_point3(at).as_dvec3().to_array(), 1e-5);
}

#[test]
fn removing_an_effect_leaves_later_ones_their_handles_and_snapshots() {
    let mut world = World::new();
    let [first, second, third] = [1, 2, 4].map(|count| {
        let effect = world.add(&effect(&layer(&format!("spawn.burst = {count}\nlight.radius = 1")))).unwrap();
        world.spawn(effect, Spawn::default())
    });
    world.update(TICK);
    let snapshot = world.snapshot();
    world.remove(first.effect());
    world.kill(second);
    let fourth = world.add(&effect(&layer("spawn.burst = 8"))).unwrap();
    assert!(world.effects().eq([second.effect(), third.effect(), fourth]));
    assert!(world.lights().iter().map(|light| light.instance).eq([third; 4]));

    world.restore(&snapshot);
    assert_eq!([first, second, third].map(|id| world.particles(id).len()), [0, 2, 4]);
    assert_eq!(world.frame(&Camera::default()).sprites.len(), 6);
    assert_eq!(world.stats(third.effect()).unwrap().shown_sprites, 4);
}

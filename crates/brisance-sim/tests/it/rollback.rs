//! Snapshots.

use brisance_sim::{
    Camera, EffectId, HostSpace, InstanceId, Override, Settings, Snapshot, Spawn, UpAxis, World,
};

use crate::{BUSY, Scene, TICK, effect, layer};

/// Calls of most kinds, which depend only on the frame's number. Returns all that they let a host see.
fn play(world: &mut World, effects: [EffectId; 2], frames: std::ops::Range<u32>) -> Vec<u64> {
    let mut seen = Vec::new();
    for frame in frames {
        let effect = effects[usize::from(frame % 9 != 0)];
        let new = world.spawn(effect, Spawn::at([f64::from(frame), 1.0, 0.0]).group(frame % 3).age(0.1));
        let old = world.instances(effects[frame as usize % 2]).next().unwrap_or(InstanceId::NONE);
        match frame % 16 {
            1 | 4 => world.kill(old),
            3 => world.move_to(old, [100.0 * f64::from(frame), 0.0, 0.0]),
            5 => world.stop(old),
            6 => world.set_group_time_scale(1, f64::from(frame % 5) / 2.0),
            7 if frame > 30 => {
                _ = world.set_override(new, "*", Override { speed: Some(3.0.into()), ..Override::default() })
            }
            9 => world.set_budget((frame % 32 == 9).then_some(2000)),
            11 => world.set_wind([frame as f32, 0.0, 0.0]),
            13 => world.set_quality(30.0 / frame as f32),
            _ => {}
        }
        world.update(TICK * 1.3);
        seen.extend([
            new.to_bits(),
            world.state_hash(),
            world.frame(&Camera::default()).sprites.len() as u64,
        ]);
        seen.extend(world.finished().iter().map(|finished| finished.instance.to_bits()));
    }
    seen
}

fn two_effects() -> (World, [EffectId; 2]) {
    let (mut world, puff) = (World::new(), layer("spawn.burst = 30\nlifetime = 0.3\nadd_velocity = 'wind'"));
    let effects = [BUSY, &puff].map(|text| world.add(&effect(text)).unwrap());
    (world, effects)
}

#[test]
fn the_same_calls_after_a_restore_give_the_same_hashes_and_handles() {
    let (mut world, effects) = two_effects();
    let mut snapshot = Snapshot::default();
    for start in [0, 27, 54] {
        world.snapshot_into(&mut snapshot);
        let hash = world.state_hash();
        let first = play(&mut world, effects, start..start + 27);
        world.restore(&snapshot);
        assert_eq!((world.state_hash(), world.particle_count()), (hash, snapshot.particle_count()));
        play(&mut world, effects, 100..105);
        world.restore(&snapshot);
        assert_eq!(play(&mut world, effects, start..start + 27), first);

        let (mut other, _) = two_effects();
        other.restore(&snapshot);
        assert_eq!(play(&mut other, effects, start..start + 27), first);
    }
}

#[test]
fn a_sound_is_heard_once_unless_the_past_has_changed() {
    let mut scene = Scene::new(&layer("spawn = { burst = 1, every = 0.25 }\nsound.file = 'tick'"));
    let bang = scene.world.add(&effect(&layer("spawn.burst = 1\nsound.file = 'bang'"))).unwrap();
    let (world, mut start) = (&mut scene.world, Snapshot::default());
    world.snapshot_into(&mut start);
    let heard = |world: &mut World, seconds: f64| {
        world.update(seconds);
        world.sounds().iter().map(|sound| &*sound.file).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(heard(world, 0.6), "tick tick tick");
    for expected in ["bang", ""] {
        world.restore(&start);
        assert_eq!(world.sounds(), []);
        world.spawn(bang, Spawn::default());
        assert_eq!(heard(world, 0.3), expected);
    }
    assert_eq!(heard(world, 0.6), "tick");
    world.restore(&start);
    world.forget_sounds();
    assert_eq!(heard(world, 0.3), "tick tick");
}

#[test]
fn effects_stay_as_they_now_are() {
    let burst = |count: usize| effect(&layer(&format!("spawn.burst = {count}")));
    let mut world = World::new();
    let [replaced, removed] = [1, 20].map(|count| world.add(&burst(count)).unwrap());
    [replaced, removed].into_iter().for_each(|effect| _ = world.spawn(effect, Spawn::default()));
    world.update(0.1);
    let snapshot = world.snapshot();
    world.replace(replaced, &burst(3)).unwrap();
    world.remove(removed);
    let added = world.add(&burst(400)).unwrap();
    world.spawn(added, Spawn::default());
    world.restore(&snapshot);
    world.update(0.1);
    assert_eq!(
        (world.frame(&Camera::default()).sprites.len(), world.effects().collect()),
        (3, vec![replaced, added])
    );
    world.restore(&Snapshot::default());
    assert_eq!(world.particle_count(), 0);
}

#[test]
fn a_snapshot_fits_a_world_in_another_space() {
    let text = layer("spawn.burst = 1\noffset = [0, 2, 0]");
    let mut scene = Scene::new(&text);
    scene.run(1);
    let space = HostSpace { up: UpAxis::Z, ..HostSpace::default() };
    let mut other = Scene::with(&text, Spawn::default(), Settings { space, ..Settings::default() });
    other.world.restore(&scene.world.snapshot());
    assert_eq!(other.sprites(&space.look_at([0.0, -9.0, 0.0], [0.0; 3]))[0].position, [0.0, 9.0, 2.0]);
}

#[test]
fn rolling_back_every_frame_allocates_nothing() {
    let (mut scene, mut snapshot) = (Scene::new(BUSY), Snapshot::default());
    let mut frame = || {
        scene.world.snapshot_into(&mut snapshot);
        scene.world.update(2.0 * TICK);
        scene.world.restore(&snapshot);
        scene.world.update(TICK);
    };
    (0..600).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(|| (0..100).for_each(|_| frame())).count_total, 0);
}

//! Overrides, seeks, snapshots and reloads of effects that are on the GPU.

use brisance::offload::compile_with_ids;
use brisance::{Amount, Backend, Controls, Override, Spawn};

use super::effect;
use super::twins::Twins;
use crate::gpu;

const FAMILY: &str = r#"
    [layers.a]
    spawn = { rate = 300 }
    lifetime = 0.5
    direction = { cone = 20 }
    speed = 2
    sprite = {}

    [layers.b]
    spawn = { from = "a", rate = 12 }
    lifetime = 0.2
    sprite = {}
"#;

#[track_caller]
fn assert_alike(twins: &mut Twins) {
    let verdict = twins.compare();
    assert!(verdict.from_gpu > 100 && verdict.agreeing == verdict.compared, "{verdict:?}");
}

#[test]
fn tints_overrides_and_scales_act_there() {
    let gpu = gpu();
    for prepared in [Controls::default(), Controls::ALL] {
        let mut twins = Twins::new(&gpu, Backend::Gpu);
        let effect = twins.add(&effect(FAMILY));
        twins.both(|world| world.prepare(effect, prepared));
        let [aimed, busy, barren] = [0, 1, 2].map(|seed| twins.spawn(effect, Spawn::default().seed(seed)));
        twins.run(10);
        let none = Override::default();
        twins.both(|world| {
            world.set_override(
                aimed,
                "*",
                Override { direction: Some([1.0, 0.0, 0.0]), speed: Some(5.0.into()), ..none },
            );
            world.set_override(busy, "b", Override { rate: Some(Amount::Times(8.0)), ..none });
            world.set_override(barren, "b", Override::OFF);
            world.set_tint(aimed, [0.5, 1.0, 0.25, 0.5]);
            world.set_scale(busy, 3.0);
        });
        twins.run(10);
        assert_alike(&mut twins);
    }
}

#[test]
fn seeking_restoring_and_replacing_replay_them() {
    let gpu = gpu();
    let mut twins = Twins::new(&gpu, Backend::Gpu);
    let family = twins.add(&effect(FAMILY));
    let [first, _] = [0, 1].map(|seed| twins.spawn(family, Spawn::default().seed(seed)));
    twins.run(40);
    twins.both(|world| world.seek_instance(first, 0.25));
    twins.run(2);
    assert_alike(&mut twins);

    twins.run(2);
    let snapshots = twins.worlds.each_mut().map(|world| world.snapshot());
    assert_eq!(snapshots.each_ref().map(|snapshot| snapshot.is_exact()), [true, false]);
    twins.run(10);
    twins.worlds.iter_mut().zip(&snapshots).for_each(|(world, snapshot)| world.restore(snapshot));
    twins.run(2);
    assert_alike(&mut twins);

    twins.run(2);
    let faster = compile_with_ids(&effect(&FAMILY.replace("speed = 2", "speed = 9"))).unwrap();
    twins.both(|world| world.replace_compiled(family, &faster));
    twins.run(2);
    assert_alike(&mut twins);

    twins.run(2);
    twins.both(|world| world.remove(family));
    twins.run(2);
    assert!(!twins.worlds[1].has_gpu_particles());
}

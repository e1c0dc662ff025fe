//! Masks, distances and ranges of depth.

use brisance_sim::{Camera, Filter, Settings, Spawn, World};

use crate::{Scene, TICK, layer};

const ALL_LOOKS: &str = "spawn.rate = 60\nlifetime = 9\nmesh.model = 'rock'\nlight.radius = 1";

fn counts(world: &mut World, filter: Filter) -> [usize; 3] {
    let frame = world.frame_with(&Camera::default(), &filter);
    [frame.sprites.len(), frame.meshes.len(), frame.lights.len()]
}

#[test]
fn masks_and_depths_choose_instances() {
    let mut scene = Scene::with(&layer(ALL_LOOKS), Spawn::default().mask(0b01), Settings::default());
    scene.world.update(TICK);
    scene.world.spawn(scene.effect, Spawn::at([0.0, 0.0, -10.0]).mask(0b110));
    scene.world.update(TICK);
    let world = &mut scene.world;
    let by_mask = [u32::MAX, 1, 2, 8].map(|mask| counts(world, Filter { mask, ..Filter::default() }));
    assert_eq!(by_mask, [[3; 3], [2; 3], [1; 3], [0; 3]]);
    let by_depth =
        [0.0..20.0, 20.0..99.0].map(|depths| counts(world, Filter { depths, ..Filter::default() }));
    assert_eq!(by_depth, [[2, 2, 3], [1, 1, 3]]);
    world.set_mask(scene.instance, 0);
    assert_eq!((counts(world, Filter::default()), world.lights().len()), ([1; 3], 1));
}

#[test]
fn an_instance_beyond_its_distance_is_unseen_and_runs_on() {
    let text = format!("freeze_unseen_after = 0.1\n{}", layer(ALL_LOOKS));
    let mut scene = Scene::with(
        &text,
        Spawn::default().cull_distance(9.9),
        Settings { freeze_unseen: true, ..Settings::default() },
    );
    for _ in 0..30 {
        scene.run(1);
        assert_eq!(counts(&mut scene.world, Filter::default()), [0; 3]);
    }
    scene.world.set_cull_distance(scene.instance, 10.1);
    assert_eq!(counts(&mut scene.world, Filter::default()), [30; 3]);
}

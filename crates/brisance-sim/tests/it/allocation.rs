//! Steady frames allocate nothing.

use brisance_sim::{Camera, Spawn};

use crate::{BUSY, Scene, TICK, layer};

fn allocations_once_warm(mut frame: impl FnMut()) -> u64 {
    (0..600).for_each(|_| frame());
    allocation_counter::measure(|| (0..300).for_each(|_| frame())).count_total
}

#[test]
fn updating_culling_and_sorting() {
    let mut scene = Scene::new(BUSY);
    scene.world.spawn(scene.effect, Spawn::at([4.0, 0.0, 0.0]));
    scene.world.spawn(scene.effect, Spawn::at([0.0, 0.0, 500.0]));
    let frame = || {
        scene.world.update(TICK * 0.9);
        assert!(scene.world.frame(&Camera::default()).sprites.len() < scene.world.particle_count());
    };
    assert_eq!(allocations_once_warm(frame), 0);
}

#[test]
fn starting_finishing_and_killing_instances() {
    let burst = layer("spawn = { burst = 40 }\nlifetime = { min = 0.3, max = 0.6 }\nspeed = \"power\"");
    let mut scene = Scene::new(&format!("params.power = 1\n{burst}"));
    let frame = || {
        scene.world.kill(scene.instance);
        for _ in 0..10 {
            scene.instance = scene.world.spawn(scene.effect, Spawn::default().param("power", 2.0));
        }
        scene.world.update(TICK);
        assert!(!scene.world.frame(&Camera::default()).sprites.is_empty());
    };
    assert_eq!(allocations_once_warm(frame), 0);
}

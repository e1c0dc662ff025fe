//! Steady frames allocate nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use brisance_sim::{Camera, Spawn};

use crate::{BUSY, Scene, TICK, layer};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the trait's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the trait's contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_once_warm(mut frame: impl FnMut()) -> usize {
    (0..600).for_each(|_| frame());
    let before = ALLOCATIONS.get();
    (0..300).for_each(|_| frame());
    ALLOCATIONS.get() - before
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

//! Hundreds of ships can explode in one frame without a spike.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use brisance::{Camera, Spawn, World};

use crate::ships;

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

#[test]
fn five_hundred_ships_explode_in_one_frame() {
    const SHIPS: usize = 500;
    let mut world = World::new();
    let effect = world.add(ships("{ s = {}; }").get("s").unwrap()).unwrap();
    let camera = Camera::look_at([0.0, 0.0, 5000.0], [0.0; 3]);
    let mut allocations_of_a_battle = || {
        let before = ALLOCATIONS.get();
        for ship in 0..SHIPS {
            world
                .spawn(effect, Spawn::at([ship as f64, 0.0, 0.0]).param("radius", 20.0 + ship as f32 / 10.0));
        }
        for frame in 0..100 {
            world.update(1.0 / 60.0);
            let sprites = world.frame(&camera).sprites.len();
            assert!(frame > 0 || sprites == SHIPS * 26);
        }
        assert_eq!(world.particle_count(), 0);
        ALLOCATIONS.get() - before
    };
    // The first battle only grows the pools, by pages of sprites. Compiling would take thousands.
    let first = allocations_of_a_battle();
    assert!(first < SHIPS, "{first}");
    assert_eq!([allocations_of_a_battle(), allocations_of_a_battle()], [0, 0]);
}

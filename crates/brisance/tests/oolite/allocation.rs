//! Hundreds of ships can explode in one frame without a spike.

use brisance::{Camera, Spawn, World};

use crate::ships;

#[test]
fn five_hundred_ships_explode_in_one_frame() {
    const SHIPS: usize = 500;
    let mut world = World::new();
    let effect = world.add(ships("{ s = {}; }").get("s").unwrap()).unwrap();
    let camera = Camera::look_at([0.0, 0.0, 5000.0], [0.0; 3]);
    let mut battle = || {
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
    };
    let mut allocations_of_a_battle = || allocation_counter::measure(&mut battle).count_total as usize;
    // The first battle only grows the pools, by pages of sprites. Compiling would take thousands.
    let first = allocations_of_a_battle();
    assert!((1..SHIPS).contains(&first), "{first}");
    assert_eq!([allocations_of_a_battle(), allocations_of_a_battle()], [0, 0]);
}

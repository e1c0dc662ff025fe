//! The C functions, called as C calls them. `interface.cpp` covers the rest, from C++.

use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use brisance_c::*;

fn get<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> Status) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut out)), Status::Ok);
    // SAFETY: a call that succeeds has written its answer.
    unsafe { out.assume_init() }
}

const SMOKE: &str = "format = 1
[smoke.layers.a]
spawn.rate = 30
lifetime = 4
direction = [1, 0, 0]
speed = 0.05
sprite = {}";

fn smoke() -> *mut Library {
    let file = MemoryFile { name: c"smoke.fx.toml".into(), bytes: SMOKE.as_ptr().cast(), size: SMOKE.len() };
    // SAFETY: a load of zeros has no pointers, and then gets a list of one.
    get(|out| unsafe {
        let load = Load { memory: &file, memory_count: 1, files: null(), ..std::mem::zeroed() };
        brisance_library_load_with(Some(&load), out)
    })
}

fn smoking(position: Point) -> (*mut World, Instance) {
    let (library, world) = (smoke(), get(|out| brisance_world_create(None, out)));
    let effect = get(|out| brisance_world_add_effect(world, library, c"smoke".into(), out));
    assert_eq!(brisance_library_destroy(library), Status::Ok);
    // SAFETY: the spawn has no lists.
    (
        world,
        get(|out| unsafe { brisance_world_spawn(world, effect, Some(&brisance_spawn_at(position)), out) }),
    )
}

/// The corners of drifting smoke that has been played for a while first, as a camera beside it sees them.
fn corners(mut x: f64, idle_seconds: f64, shift: f64) -> Vec<[f32; 3]> {
    let (world, _) = smoking([x, 0.0, 0.0].into());
    brisance_world_update(world, idle_seconds);
    for step in 0..700 {
        if step == 600 {
            brisance_world_shift_origin(world, [shift, 0.0, 0.0].into());
            x += shift;
        }
        brisance_world_update(world, 1.0 / 70.0);
    }
    let camera = get(|out| brisance_camera_look_at(world, [x, 1.0, 5.0].into(), [x, 0.0, 0.0].into(), out));
    let frame = get(|out| brisance_world_frame_vertices(world, Some(&camera), None, out));
    // SAFETY: the list lasts until the world's next frame.
    let vertices = unsafe { std::slice::from_raw_parts(frame.vertices, frame.vertex_count) };
    let corners = vertices.iter().map(|vertex| vertex.position.into()).collect();
    brisance_world_destroy(world);
    corners
}

#[test]
fn smoke_is_within_a_millimetre_far_away_late_and_after_a_shift() {
    let (expected, month) = (corners(0.0, 0.0, 0.0), 30.0 * 86400.0);
    let drift = expected[0][0] - expected[expected.len() - 4][0];
    assert!((drift - 0.2).abs() < 0.005, "{drift}");
    for found in
        [corners(1e6, 0.0, 0.0), corners(0.0, month, 0.0), corners(1e6, month, -1e6), corners(0.0, 0.0, 1e6)]
    {
        // Whether the very oldest is still there depends on where a tick falls.
        assert!(found.len().abs_diff(expected.len()) <= 4);
        let pairs = found.iter().rev().flatten().zip(expected.iter().rev().flatten());
        assert!(pairs.map(|(found, expected)| (found - expected).abs()).all(|error| error < 1e-3));
    }
}

#[test]
fn null_pointers_and_dead_handles_are_errors() {
    let (world, instance) = smoking(Point::default());
    assert_eq!(brisance_world_time(world, None), Status::NullPointer);
    assert_eq!(brisance_world_update(null_mut(), 1.0), Status::NullPointer);
    assert_eq!(brisance_library_destroy(world.cast()), Status::DeadHandle);
    assert_eq!([(); 2].map(|()| brisance_instance_kill(world, instance)), [Status::Ok, Status::DeadHandle]);
    assert_eq!([(); 2].map(|()| brisance_world_destroy(world)), [Status::Ok, Status::DeadHandle]);
    assert_eq!(brisance_world_update(world, 1.0), Status::DeadHandle);
    // SAFETY: it is a string, and no call has failed since.
    let message = unsafe { std::ffi::CStr::from_ptr(brisance_last_error()) };
    assert_eq!(message, c"the world has been destroyed, or is none");
}

#[test]
fn a_handle_stays_dead_when_its_place_is_used_again() {
    let create = || get(|out| brisance_snapshot_create(out));
    let (dead, kept) = (create(), create());
    brisance_snapshot_destroy(dead);
    for _ in 0..40_000 {
        let new = create();
        assert_eq!(
            [dead, new].map(|handle| brisance_snapshot_destroy(handle)),
            [Status::DeadHandle, Status::Ok]
        );
    }
    assert_eq!(brisance_snapshot_destroy(kept), Status::Ok);
}

#[test]
fn what_is_removed_reloaded_or_destroyed_is_freed() {
    let (lasting, library) = (smoking(Point::default()).0, smoke());
    let round = || {
        let (passing, snapshot) = (smoking(Point::default()).0, get(|out| brisance_snapshot_create(out)));
        for world in [lasting, passing] {
            let effect = get(|out| brisance_world_add_effect(world, library, c"smoke".into(), out));
            // SAFETY: the spawn has no lists.
            get(|out| unsafe {
                brisance_world_spawn(world, effect, Some(&brisance_spawn_at(Point::default())), out)
            });
            assert_eq!(brisance_world_update(world, 1.0), Status::Ok);
            let camera =
                get(|out| brisance_camera_look_at(world, [0.0, 0.0, 5.0].into(), Point::default(), out));
            assert!(
                get(|out| brisance_world_frame_vertices(world, Some(&camera), None, out)).vertex_count > 0
            );
            get(|out| brisance_effect_layer(world, effect, 0, out));
            get(|out| brisance_library_reload(library, out));
            get(|out| brisance_library_entries(library, out));
            assert_eq!(brisance_world_snapshot(world, snapshot), Status::Ok);
            assert_eq!(brisance_world_remove_effect(world, effect), Status::Ok);
        }
        assert_eq!([brisance_world_destroy(passing), brisance_snapshot_destroy(snapshot)], [Status::Ok; 2]);
    };
    (0..20).for_each(|_| round());
    assert_eq!(allocation_counter::measure(|| (0..50).for_each(|_| round())).bytes_current, 0);
}

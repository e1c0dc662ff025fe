//! Letting time pass, and going back.

use std::mem::MaybeUninit;

use crate::status::{answer, call};
use crate::table::{Handle, Table, insert, remove, with};
use crate::world::{ask_world, tell_world};
use crate::{Status, World};

/// Lets time pass, and runs the ticks that have fallen due.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_update(world: *mut World, seconds: f64) -> Status {
    tell_world(world, |world| world.update(seconds))
}

/// The world's clock, in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_time(world: *mut World, out: Option<&mut MaybeUninit<f64>>) -> Status {
    ask_world(world, out, |state| Ok(state.world.time()))
}

/// Multiplies the time of every update. 0 pauses the world.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_set_time_scale(world: *mut World, scale: f64) -> Status {
    tell_world(world, |world| world.set_world_time_scale(scale))
}

/// Multiplies the time of a group's instances, present and future.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_set_group_time_scale(world: *mut World, group: u32, scale: f64) -> Status {
    tell_world(world, |world| world.set_group_time_scale(group, scale))
}

/// Lets time pass at once and without sound, however long it is.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_warm_up(world: *mut World, seconds: f64) -> Status {
    tell_world(world, |world| world.warm_up(seconds))
}

/// Takes the world to a time, at once and without sound. Going back replays each instance from its start.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_seek(world: *mut World, time: f64) -> Status {
    tell_world(world, |world| world.seek(time))
}

/// The state of a world at one moment.
pub struct Snapshot(());

impl Handle for Snapshot {
    type State = brisance::Snapshot;
    const NOUN: &'static str = "snapshot";

    fn table() -> &'static Table<brisance::Snapshot> {
        static TABLE: Table<brisance::Snapshot> = Table::new();
        &TABLE
    }
}

/// Makes a snapshot of nothing, to save into.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_snapshot_create(out: Option<&mut MaybeUninit<*mut Snapshot>>) -> Status {
    call(|| answer(out, || insert(brisance::Snapshot::default())))
}

/// Frees a snapshot. Null is accepted.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_snapshot_destroy(snapshot: *mut Snapshot) -> Status {
    call(|| remove(snapshot))
}

/// Saves the world's state in a snapshot, whose memory is reused.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_snapshot(world: *mut World, snapshot: *mut Snapshot) -> Status {
    with_both(world, snapshot, brisance::World::snapshot_into)
}

/// Puts the world back as it was, handles included. Sounds that have been heard are not started again.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_restore(world: *mut World, snapshot: *mut Snapshot) -> Status {
    with_both(world, snapshot, |world, snapshot| world.restore(snapshot))
}

/// Lets sounds be started again after a restore, as a replay wants.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_forget_sounds(world: *mut World) -> Status {
    tell_world(world, brisance::World::forget_sounds)
}

fn with_both(
    world: *mut World,
    snapshot: *mut Snapshot,
    act: fn(&mut brisance::World, &mut brisance::Snapshot),
) -> Status {
    call(|| {
        with(world, |state| {
            with(snapshot, |snapshot| {
                act(&mut state.world, snapshot);
                Ok(())
            })
        })
    })
}

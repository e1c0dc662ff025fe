//! Making a world, and what holds for all of it.

use std::mem::MaybeUninit;

use brisance::{HostSpace, UpAxis};

use crate::frame::FrameLists;
use crate::keeper::Keeper;
use crate::props::PropLists;
use crate::rays::RayLists;
use crate::status::{Outcome, answer, call};
use crate::table::{Handle, Table, insert, remove, with};
use crate::{Material, Point, Status, Vector};

/// Effects, their instances and their particles.
pub struct World(());

#[derive(Default)]
pub(crate) struct WorldState {
    pub world: brisance::World,
    pub keeper: Keeper,
    pub materials: Vec<Material>,
    pub frame: FrameLists,
    pub props: PropLists,
    pub rays: RayLists,
}

// SAFETY: the world is `Send`, and the pointers lead only into this state's own plain data.
unsafe impl Send for WorldState where brisance::World: Send {}

impl Handle for World {
    type State = WorldState;
    const NOUN: &'static str = "world";

    fn table() -> &'static Table<WorldState> {
        static TABLE: Table<WorldState> = Table::new();
        &TABLE
    }
}

#[inline]
pub(crate) fn tell_world(world: *mut World, act: impl FnOnce(&mut brisance::World)) -> Status {
    call(|| {
        with(world, |state| {
            act(&mut state.world);
            Ok(())
        })
    })
}

#[inline]
pub(crate) fn ask_world<T>(
    world: *mut World,
    out: Option<&mut MaybeUninit<T>>,
    get: impl FnOnce(&mut WorldState) -> Outcome<T>,
) -> Status {
    call(|| with(world, |state| answer(out, || get(state))))
}

/// How a world works. Start from brisance_default_settings.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Settings {
    /// Whether the host's up is +Z rather than +Y.
    pub z_up: bool,
    /// Whether its axes are left-handed.
    pub left_handed: bool,
    /// 100 for centimetres. All that goes in or comes out is in the host's axes and unit, but for effects' parameters.
    pub units_per_metre: f32,
    /// How many threads share large passes, up to 256. At 1 no thread is started.
    pub threads: u32,
    /// The most particles alive; further births are dropped.
    pub max_particles: usize,
    /// The most seconds that one update simulates for an instance. Its clock jumps over the rest.
    pub max_catch_up: f64,
    /// Whether frames leave out instances that are certainly out of view.
    pub culling: bool,
    /// Whether effects that have a timeout pause while no frame shows them.
    pub freeze_unseen: bool,
    /// Whether there is a level plane for particles to hit, in updates without a ray caster.
    pub has_ground: bool,
    /// Its height.
    pub ground: f64,
}

/// Right-handed metres with +Y up, one thread, culling, and ground at 0.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_default_settings() -> Settings {
    let settings = brisance::Settings::default();
    Settings {
        z_up: settings.space.up == UpAxis::Z,
        left_handed: settings.space.left_handed,
        units_per_metre: settings.space.units_per_metre,
        threads: settings.threads as u32,
        max_particles: settings.max_particles,
        max_catch_up: settings.max_catch_up,
        culling: settings.culling,
        freeze_unseen: settings.freeze_unseen,
        has_ground: settings.ground.is_some(),
        ground: settings.ground.unwrap_or_default(),
    }
}

impl Settings {
    fn checked(self) -> Outcome<brisance::Settings> {
        let Self {
            left_handed,
            units_per_metre,
            threads,
            max_particles,
            max_catch_up,
            culling,
            freeze_unseen,
            ..
        } = self;
        if !(units_per_metre.is_normal() && units_per_metre > 0.0 && (1..=256).contains(&threads)) {
            return Err(Status::InvalidArgument.because(
                "`units_per_metre` must be positive and `threads` from 1 to 256: start from brisance_default_settings()",
            ));
        }
        Ok(brisance::Settings {
            space: HostSpace {
                up: if self.z_up { UpAxis::Z } else { UpAxis::Y },
                left_handed,
                units_per_metre,
            },
            threads: threads as usize,
            max_particles,
            max_catch_up,
            culling,
            freeze_unseen,
            ground: self.has_ground.then_some(self.ground),
            ..Default::default()
        })
    }
}

/// Makes an empty world. `settings` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_create(
    settings: Option<&Settings>,
    out: Option<&mut MaybeUninit<*mut World>>,
) -> Status {
    call(|| {
        let settings = settings.copied().unwrap_or_else(|| brisance_default_settings()).checked()?;
        answer(out, || {
            insert(WorldState { world: brisance::World::with_settings(settings), ..Default::default() })
        })
    })
}

/// Frees a world, and all that its calls have pointed to. Null is accepted.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_destroy(world: *mut World) -> Status {
    call(|| remove(world))
}

/// Sets the velocity of the air.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_set_wind(world: *mut World, velocity: Vector) -> Status {
    tell_world(world, |world| world.set_wind(velocity))
}

/// Says where the player is, for the budget and for effects that rest when far away. Null is nowhere, as at first.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_set_viewer(world: *mut World, position: Option<&Point>) -> Status {
    tell_world(world, |world| world.set_viewer(position.map(|&position| position.into())))
}

/// Moves the level plane that particles hit, or takes it away.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_set_ground(world: *mut World, has_ground: bool, height: f64) -> Status {
    tell_world(world, |world| world.set_ground(has_ground.then_some(height)))
}

/// Adds `offset` to the position of every instance and particle, for hosts that move their origin.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_shift_origin(world: *mut World, offset: Point) -> Status {
    tell_world(world, |world| world.shift_origin(offset))
}

/// Keeps only this share of births, from 0 to 1. Lone flashes, lights, sounds and ribbons stay.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_set_quality(world: *mut World, quality: f32) -> Status {
    tell_world(world, |world| world.set_quality(quality))
}

/// Thins instances so that at most this many particles are alive, sparing the near and the important. 0 is no budget.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_set_budget(world: *mut World, particles: usize) -> Status {
    tell_world(world, |world| world.set_budget(Some(particles).filter(|&particles| particles > 0)))
}

/// How many particles are alive, shown or not.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_particle_count(
    world: *mut World,
    out: Option<&mut MaybeUninit<usize>>,
) -> Status {
    ask_world(world, out, |state| Ok(state.world.particle_count()))
}

/// A hash of every instance's exact state. The same calls give the same hash on any machine.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_state_hash(world: *mut World, out: Option<&mut MaybeUninit<u64>>) -> Status {
    ask_world(world, out, |state| Ok(state.world.state_hash()))
}

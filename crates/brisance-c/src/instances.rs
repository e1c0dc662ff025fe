//! Changing and asking about a running instance.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use brisance::InstanceId;

use crate::basics::refill;
use crate::effects::live_effect;
use crate::status::{Outcome, call, given};
use crate::table::with;
use crate::world::ask_world;
use crate::{Camera, Color, Effect, Instance, Override, Param, Point, Quaternion, Status, Vector, World};

#[inline]
fn live(world: &brisance::World, instance: Instance) -> Outcome<InstanceId> {
    let dead = || Status::DeadHandle.because("the instance has ended, or is not of this world");
    Some(InstanceId::from_bits(instance)).filter(|&id| world.is_alive(id)).ok_or_else(dead)
}

#[inline]
fn tell(world: *mut World, instance: Instance, act: impl FnOnce(&mut brisance::World, InstanceId)) -> Status {
    call(|| with(world, |state| live(&state.world, instance).map(|id| act(&mut state.world, id))))
}

/// Has the instance travel to a point during the next update, emitting along the way.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_move_to(
    world: *mut World,
    instance: Instance,
    position: Point,
) -> Status {
    tell(world, instance, |world, id| world.move_to(id, position))
}

/// Puts the instance at a point at once, with no trail and no velocity from the jump.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_teleport(
    world: *mut World,
    instance: Instance,
    position: Point,
) -> Status {
    tell(world, instance, |world, id| world.teleport(id, position))
}

/// Turns the instance.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_rotation(
    world: *mut World,
    instance: Instance,
    rotation: Quaternion,
) -> Status {
    tell(world, instance, |world, id| world.set_rotation(id, rotation))
}

/// Enlarges the instance and its living particles about its position.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_scale(world: *mut World, instance: Instance, scale: f32) -> Status {
    tell(world, instance, |world, id| world.set_scale(id, scale))
}

/// Changes the velocity that its particles inherit, besides that of its movement.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_velocity(
    world: *mut World,
    instance: Instance,
    velocity: Vector,
) -> Status {
    tell(world, instance, |world, id| world.set_velocity(id, velocity))
}

/// Multiplies the colours of its sprites, meshes and lights. Alpha fades it under any blend.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_tint(world: *mut World, instance: Instance, tint: Color) -> Status {
    tell(world, instance, |world, id| world.set_tint(id, tint))
}

/// Speeds its clock up or slows it down.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_time_scale(
    world: *mut World,
    instance: Instance,
    scale: f64,
) -> Status {
    tell(world, instance, |world, id| world.set_time_scale(id, scale))
}

/// Stops its clock, or lets it run on.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_paused(
    world: *mut World,
    instance: Instance,
    paused: bool,
) -> Status {
    tell(world, instance, |world, id| world.set_paused(id, paused))
}

/// Moves it to another group, whose time scale it follows.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_group(world: *mut World, instance: Instance, group: u32) -> Status {
    tell(world, instance, |world, id| world.set_group(id, group))
}

/// It is shown in frames whose filter's mask shares a bit with this. 0 hides it.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_mask(world: *mut World, instance: Instance, mask: u32) -> Status {
    tell(world, instance, |world, id| world.set_mask(id, mask))
}

/// Beyond this distance from the camera it is not drawn. Its clock runs on.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_cull_distance(
    world: *mut World,
    instance: Instance,
    distance: f32,
) -> Status {
    tell(world, instance, |world, id| world.set_cull_distance(id, distance))
}

/// Its weight in the world's budget.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_importance(
    world: *mut World,
    instance: Instance,
    importance: f32,
) -> Status {
    tell(world, instance, |world, id| world.set_importance(id, importance))
}

/// Takes it to an age at once, forwards or backwards, without sound.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_seek(world: *mut World, instance: Instance, age: f64) -> Status {
    tell(world, instance, |world, id| world.seek_instance(id, age))
}

/// Starts it again with the same seed, and undoes a stop.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_restart(world: *mut World, instance: Instance) -> Status {
    tell(world, instance, |world, id| world.restart(id))
}

/// Ends its emission. Its particles and their children live on, and then it finishes.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_stop(world: *mut World, instance: Instance) -> Status {
    tell(world, instance, |world, id| world.stop(id))
}

/// Removes it and its particles at once.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_kill(world: *mut World, instance: Instance) -> Status {
    tell(world, instance, |world, id| world.kill(id))
}

/// Changes a parameter.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_param(
    world: *mut World,
    instance: Instance,
    param: Option<&Param>,
) -> Status {
    call(|| {
        with(world, |state| {
            let id = live(&state.world, instance)?;
            let (name, value) = given(param, "param")?
                .checked(live_effect(&state.world, id.effect().to_bits())?.1.effect())?;
            state.world.set_param(id, name, value);
            Ok(())
        })
    })
}

/// Changes a layer, in place of any earlier override of it.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_set_override(
    world: *mut World,
    instance: Instance,
    changes: Option<&Override>,
) -> Status {
    call(|| {
        with(world, |state| {
            let id = live(&state.world, instance)?;
            let (layer, changes) = given(changes, "changes")?
                .checked(live_effect(&state.world, id.effect().to_bits())?.1.effect())?;
            state.world.set_override(id, layer, changes);
            Ok(())
        })
    })
}

/// Whether there is such a world, and the instance in it has neither finished nor been killed.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_is_alive(world: *mut World, instance: Instance) -> bool {
    let mut is_alive = false;
    crate::world::tell_world(world, |world| is_alive = world.is_alive(InstanceId::from_bits(instance)));
    is_alive
}

/// An instance as it is now.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct InstanceInfo {
    /// The effect that it plays.
    pub effect: Effect,
    /// The host's number for it.
    pub tag: u64,
    /// Seconds on its own clock.
    pub age: f64,
    /// Where the host last put it.
    pub position: Point,
    /// Whether it has played out, and is alive only because it is kept.
    pub is_finished: bool,
}

/// An instance as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_info(
    world: *mut World,
    instance: Instance,
    out: Option<&mut MaybeUninit<InstanceInfo>>,
) -> Status {
    ask_world(world, out, |state| {
        let (world, id) = (&state.world, live(&state.world, instance)?);
        Ok(InstanceInfo {
            effect: id.effect().to_bits(),
            tag: world.tag(id).unwrap_or_default(),
            age: world.age(id).unwrap_or_default(),
            position: world.position(id).unwrap_or_default().into(),
            is_finished: world.is_finished(id),
        })
    })
}

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Bounds {
    /// Whether there is nothing to hold.
    pub is_empty: bool,
    /// The corner with the least coordinates.
    pub min: Point,
    /// The corner with the greatest.
    pub max: Point,
}

impl Bounds {
    fn new(bounds: Option<brisance::Bounds>) -> Self {
        let empty = Self { is_empty: true, ..Self::default() };
        bounds.map_or(empty, |bounds| Self {
            is_empty: false,
            min: bounds.min.into(),
            max: bounds.max.into(),
        })
    }
}

/// A box that certainly holds the instance's sprites. It is cheap but loose, and may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_bounds(
    world: *mut World,
    instance: Instance,
    out: Option<&mut MaybeUninit<Bounds>>,
) -> Status {
    ask_world(world, out, |state| Ok(Bounds::new(state.world.bounds(live(&state.world, instance)?))))
}

/// The smallest box that holds the instance's quads as a camera sees them. It costs as much as a frame, and like one it
/// ends the last frame's lists.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_exact_bounds(
    world: *mut World,
    instance: Instance,
    camera: Option<&Camera>,
    out: Option<&mut MaybeUninit<Bounds>>,
) -> Status {
    ask_world(world, out, |state| {
        let (id, camera) = (live(&state.world, instance)?, given(camera, "camera")?.checked()?);
        Ok(Bounds::new(state.world.exact_bounds(id, &camera)))
    })
}

/// A particle of a layer that has a sprite, at full precision.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Particle {
    /// The name of its layer.
    pub layer: *const c_char,
    /// In world coordinates.
    pub position: Point,
    /// In units a second.
    pub velocity: Vector,
    /// With straight alpha.
    pub color: Color,
    /// Width and height.
    pub size: [f32; 2],
    /// Degrees anticlockwise.
    pub rotation: f32,
    /// Seconds since its birth.
    pub age: f32,
    /// Seconds that it will have lived.
    pub lifetime: f32,
}

/// Particles, layer by layer and oldest first.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Particles {
    /// Each of them.
    pub items: *const Particle,
    /// How many.
    pub count: usize,
}

/// An instance's particles, for tools and tests. The list lasts until this is next called for the world.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_instance_particles(
    world: *mut World,
    instance: Instance,
    out: Option<&mut MaybeUninit<Particles>>,
) -> Status {
    ask_world(world, out, |state| {
        let particles =
            state.world.particles(live(&state.world, instance)?).into_iter().map(|particle| Particle {
                layer: state.keeper.text(&particle.layer),
                position: particle.position.into(),
                velocity: particle.velocity.into(),
                color: particle.color.into(),
                size: particle.size,
                rotation: particle.rotation,
                age: particle.age,
                lifetime: particle.lifetime,
            });
        let (items, count) = refill(&mut state.props.particles, particles);
        Ok(Particles { items, count })
    })
}

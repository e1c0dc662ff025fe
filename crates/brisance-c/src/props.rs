//! What an update asks of the host: events, sounds, lights and shakes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use brisance::effect::ColorSpace;

use crate::basics::refill;
use crate::status::{call, given};
use crate::table::with;
use crate::world::{WorldState, ask_world};
use crate::{Camera, Instance, Particle, Point, Status, Vector, World};

#[derive(Default)]
pub(crate) struct PropLists {
    finished: Vec<Finished>,
    sounds: Vec<Sound>,
    shakes: Vec<Shake>,
    lights: Vec<WorldLight>,
    pub instances: Vec<Instance>,
    pub particles: Vec<Particle>,
}

/// An instance that has stopped emitting, and whose last particle has died. Killed ones do not report.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Finished {
    /// Unless it is kept, it is dead.
    pub instance: Instance,
    /// The host's number for it.
    pub tag: u64,
}

/// A sound that has just started.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sound {
    /// The instance that made it.
    pub instance: Instance,
    /// The host's number for that instance.
    pub tag: u64,
    /// Its name, for brisance_library_sound. It lasts as long as the world.
    pub file: *const c_char,
    /// Where it is.
    pub position: Point,
    /// When it started, on the world's clock.
    pub time: f64,
    /// A factor on its amplitude.
    pub volume: f32,
    /// A factor on its speed.
    pub pitch: f32,
    /// The distance up to which it is heard in full, and that from which it is silent. They may be infinite.
    pub range: [f32; 2],
    /// For how many seconds it repeats. 0 if it plays once.
    pub loop_seconds: f32,
}

/// What happened in the last update.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Events {
    /// The instances that finished.
    pub finished: *const Finished,
    /// How many.
    pub finished_count: usize,
    /// The sounds that started.
    pub sounds: *const Sound,
    /// How many.
    pub sound_count: usize,
}

/// What happened in the last update. The lists last until this is next called for the world.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_events(world: *mut World, out: Option<&mut MaybeUninit<Events>>) -> Status {
    ask_world(world, out, |WorldState { world, props, keeper, .. }| {
        let finished = world
            .finished()
            .iter()
            .map(|ended| Finished { instance: ended.instance.to_bits(), tag: ended.tag });
        let sounds = world.sounds().iter().map(|sound| Sound {
            instance: sound.instance.to_bits(),
            tag: world.tag(sound.instance).unwrap_or_default(),
            file: keeper.text(&sound.file),
            position: sound.position.into(),
            time: sound.time,
            volume: sound.volume,
            pitch: sound.pitch,
            range: sound.range.unwrap_or([f32::INFINITY; 2]),
            loop_seconds: sound.looping.unwrap_or_default(),
        });
        let (finished, finished_count) = refill(&mut props.finished, finished);
        let (sounds, sound_count) = refill(&mut props.sounds, sounds);
        Ok(Events { finished, finished_count, sounds, sound_count })
    })
}

/// A light that fades to nothing at its radius, for hosts that keep lights in their scene.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WorldLight {
    /// The instance that it belongs to.
    pub instance: Instance,
    /// Where it is.
    pub position: Point,
    /// Red, green and blue, times its intensity.
    pub color: [f32; 3],
    /// How far it reaches.
    pub radius: f32,
    /// Whether its colour is linear light. Otherwise it is as a picture stores it.
    pub is_linear: bool,
}

/// Some lights.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WorldLights {
    /// Each of them.
    pub items: *const WorldLight,
    /// How many.
    pub count: usize,
}

/// Every light as it is now, without making a frame. The list lasts until this is next called for the world.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_lights(
    world: *mut World,
    out: Option<&mut MaybeUninit<WorldLights>>,
) -> Status {
    ask_world(world, out, |WorldState { world, props, .. }| {
        let lights = world.lights().iter().map(|light| WorldLight {
            instance: light.instance.to_bits(),
            position: light.position.into(),
            color: light.color,
            radius: light.radius,
            is_linear: light.color_space == ColorSpace::Linear,
        });
        let (items, count) = refill(&mut props.lights, lights);
        Ok(WorldLights { items, count })
    })
}

/// A source of camera shake, at this moment.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Shake {
    /// Where it is.
    pub position: Point,
    /// How a camera at the source moves along its own right, up and back.
    pub offset: Vector,
    /// How far it is felt.
    pub radius: f32,
    /// Degrees that the camera turns about an axis for each unit that it moves along it.
    pub turn: f32,
}

/// Some shakes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Shakes {
    /// Each of them.
    pub items: *const Shake,
    /// How many.
    pub count: usize,
}

/// Every source of shake as it is now. The list lasts until this is next called for the world.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_shakes(world: *mut World, out: Option<&mut MaybeUninit<Shakes>>) -> Status {
    ask_world(world, out, |WorldState { world, props, .. }| {
        let shakes = world.shakes().iter().map(|&brisance::Shake { position, offset, radius, turn }| Shake {
            position: position.into(),
            offset: offset.into(),
            radius,
            turn,
        });
        let (items, count) = refill(&mut props.shakes, shakes);
        Ok(Shakes { items, count })
    })
}

/// Moves and turns a camera as the world's shakes do.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_world_shake_camera(world: *mut World, camera: Option<&mut Camera>) -> Status {
    call(|| {
        with(world, |state| {
            let camera = given(camera, "camera")?;
            *camera = camera.checked()?.shaken(state.world.shakes()).into();
            Ok(())
        })
    })
}

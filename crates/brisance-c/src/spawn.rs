//! Starting an instance.

use std::mem::MaybeUninit;

use brisance::{ALL_LAYERS, InstanceId};

use crate::basics::{choice, list};
use crate::effects::live_effect;
use crate::status::{Outcome, given};
use crate::world::ask_world;
use crate::{Color, Effect, Point, Quaternion, Status, Text, Vector, World};

/// An instance in a world. 0 is none. Once it has ended, calls with it fail and do nothing.
pub type Instance = u64;

/// What an amount does to a layer's own number.
#[repr(C)]
pub enum AmountKind {
    /// Nothing.
    Own,
    /// Replaces it by `value`.
    Fixed,
    /// Replaces it by a random one from `value` to `most`.
    Between,
    /// Multiplies it by `value`.
    Times,
}

/// A number in place of a layer's own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Amount {
    /// A BrisanceAmountKind.
    pub kind: u32,
    /// The number, the least, or the factor.
    pub value: f32,
    /// The greatest.
    pub most: f32,
}

impl Amount {
    fn checked(self) -> Outcome<Option<brisance::Amount>> {
        use brisance::Amount::{Between, Fixed, Times};
        let Self { kind, value, most } = self;
        choice(kind, &[None, Some(Fixed(value)), Some(Between(value, most)), Some(Times(value))], "kind")
    }
}

/// Changes to one layer of one instance. Whatever is left 0 stays as the effect has it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Override {
    /// The layer's name. Null or "*" is every layer that has a sprite or a mesh.
    pub layer: Text,
    /// Stops its births.
    pub off: bool,
    /// Leaves it unseen, though it is simulated as ever.
    pub hidden: bool,
    /// The axis of launch, in the instance's axes. A cone keeps its angle.
    pub direction: Vector,
    /// Whether `spread` is given.
    pub has_spread: bool,
    /// In place of the layer's own pattern, an even cone of so many degrees about `direction`, or else about up.
    pub spread: f32,
    /// The speed of launch, in units a second.
    pub speed: Amount,
    /// Seconds that a particle lives.
    pub lifetime: Amount,
    /// Births a second of each emitter that flows. A factor also multiplies bursts.
    pub rate: Amount,
    /// Whether `color` is given.
    pub has_color: bool,
    /// In place of the layer's hue. Its fade is kept.
    pub color: Color,
}

impl Override {
    /// The name of its layer, which the effect has, and its changes.
    pub(crate) fn checked(&self, effect: &brisance::Effect) -> Outcome<(&str, brisance::Override)> {
        let layer = self.layer.optional("layer")?.unwrap_or(ALL_LAYERS);
        if layer != ALL_LAYERS {
            known("layer", layer, effect.layers.keys())?;
        }
        let changes = brisance::Override {
            off: self.off,
            hidden: self.hidden,
            direction: (self.direction != Vector::default()).then(|| self.direction.into()),
            spread: self.has_spread.then_some(self.spread),
            speed: self.speed.checked()?,
            lifetime: self.lifetime.checked()?,
            rate: self.rate.checked()?,
            color: self.has_color.then(|| self.color.into()),
        };
        Ok((layer, changes))
    }
}

fn known<'a>(noun: &str, name: &str, names: impl Iterator<Item = &'a String> + Clone) -> Outcome {
    if names.clone().any(|known| known == name) {
        return Ok(());
    }
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    let names = if names.is_empty() { "none".into() } else { names.join(", ") };
    Err(Status::NotFound.because(format_args!("the effect has no {noun} `{name}`; it has {names}")))
}

/// A value for one of an effect's parameters.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Param {
    /// The parameter's name.
    pub name: Text,
    /// Its components.
    pub values: [f32; 4],
    /// How many are given, up to 4. At 0 or 1, the first is used for all.
    pub count: u32,
}

impl Param {
    /// Its name, which the effect has, and its value.
    pub(crate) fn checked(&self, effect: &brisance::Effect) -> Outcome<(&str, &[f32])> {
        let name = self.name.needed("name")?;
        known("parameter", name, effect.params.keys())?;
        Ok((name, &self.values[..choice(self.count, &[1, 1, 2, 3, 4], "count")?]))
    }
}

/// Where and how to start an instance. Start from brisance_spawn_at.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Spawn {
    /// Where.
    pub position: Point,
    /// Turns the emitters. Forces keep the world's axes.
    pub rotation: Quaternion,
    /// Unless it is 0, turns the emitters so that their up lies along it, in place of `rotation`.
    pub normal: Vector,
    /// The velocity of what exploded, for particles to inherit. It does not move the instance.
    pub velocity: Vector,
    /// Enlarges sizes, distances, speeds and forces, but not times.
    pub scale: f32,
    /// Multiplies the colours of its sprites, meshes and lights.
    pub tint: Color,
    /// Whether `seed` is given. Otherwise each instance of a world gets its own, the same ones in every run.
    pub has_seed: bool,
    /// Fixes every random number of the instance.
    pub seed: u64,
    /// Starts it as if it had been playing for so many seconds. A negative age is a delay.
    pub age: f64,
    /// A number of the host's own.
    pub tag: u64,
    /// How fast its clock runs.
    pub time_scale: f64,
    /// The group whose time scale it also follows.
    pub group: u32,
    /// It is shown in frames whose filter's mask shares a bit with this.
    pub mask: u32,
    /// Beyond this distance from the camera it is not drawn.
    pub cull_distance: f32,
    /// Its weight in the world's budget.
    pub importance: f32,
    /// Keeps it after it has finished, until it is killed, so that it can be restarted or sought.
    pub keep: bool,
    /// Values for parameters.
    pub params: *const Param,
    /// How many.
    pub param_count: usize,
    /// Changes to layers.
    pub overrides: *const Override,
    /// How many.
    pub override_count: usize,
}

/// Upright at a point, and otherwise as the effect has it.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_spawn_at(position: Point) -> Spawn {
    Spawn {
        position,
        rotation: [0.0, 0.0, 0.0, 1.0].into(),
        normal: Vector::default(),
        velocity: Vector::default(),
        scale: 1.0,
        tint: [1.0; 4].into(),
        has_seed: false,
        seed: 0,
        age: 0.0,
        tag: 0,
        time_scale: 1.0,
        group: 0,
        mask: u32::MAX,
        cull_distance: f32::INFINITY,
        importance: 1.0,
        keep: false,
        params: std::ptr::null(),
        param_count: 0,
        overrides: std::ptr::null(),
        override_count: 0,
    }
}

impl Spawn {
    /// # Safety
    /// Its lists are null, or as long as it says.
    unsafe fn checked(&self, effect: &brisance::Effect) -> Outcome<brisance::Spawn> {
        if self.scale == 0.0 {
            return Err(Status::InvalidArgument.because("`scale` is 0: start from brisance_spawn_at()"));
        }
        let mut spawn = brisance::Spawn::at(self.position)
            .velocity(self.velocity)
            .scale(self.scale)
            .tint(self.tint)
            .age(self.age)
            .tag(self.tag)
            .time_scale(self.time_scale)
            .group(self.group)
            .mask(self.mask)
            .cull_distance(self.cull_distance)
            .importance(self.importance);
        spawn = if self.normal == Vector::default() {
            spawn.rotation(self.rotation)
        } else {
            spawn.normal(self.normal)
        };
        spawn = if self.has_seed { spawn.seed(self.seed) } else { spawn };
        spawn = if self.keep { spawn.keep() } else { spawn };
        // SAFETY: the caller promises that each list is null or as long as its count.
        let (params, overrides) = unsafe {
            (
                list(self.params, self.param_count, "params")?,
                list(self.overrides, self.override_count, "overrides")?,
            )
        };
        for param in params {
            let (name, value) = param.checked(effect)?;
            spawn = spawn.param(name, value);
        }
        for changes in overrides {
            let (layer, changes) = changes.checked(effect)?;
            spawn = spawn.layer(layer, changes);
        }
        Ok(spawn)
    }
}

/// Starts an instance. Its first particles are born in the next update. `out` may be null.
///
/// # Safety
/// The lists in `spawn` are null, or as long as it says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_world_spawn(
    world: *mut World,
    effect: Effect,
    spawn: Option<&Spawn>,
    out: Option<&mut MaybeUninit<Instance>>,
) -> Status {
    ask_world(world, Some(out.unwrap_or(&mut MaybeUninit::uninit())), |state| {
        let (id, compiled) = live_effect(&state.world, effect)?;
        // SAFETY: the caller makes the same promise about the lists as `checked` asks for.
        let spawn = unsafe { given(spawn, "spawn")?.checked(compiled.effect()) }?;
        match state.world.spawn(id, spawn) {
            InstanceId::NONE => Err(Status::Exhausted.because("the effect has too many instances")),
            instance => Ok(instance.to_bits()),
        }
    })
}

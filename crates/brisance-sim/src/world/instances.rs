//! Starting, changing and ending instances.

use brisance_kernel::StandardFloats;

use super::World;
use crate::language::Row;
use crate::limits::INSTANCES;
use crate::overrides::tint_row;
use crate::runtime::{Options, System};
use crate::spawn::{unit_quaternion, usable_scale, usable_time_scale};
use crate::{Controls, EffectId, InstanceId, Override, ParamValue, Spawn};

impl World {
    /// Starts an instance. Its first particles are born in the next update.
    ///
    /// It gives [`InstanceId::NONE`] if the world has no such effect, or past the [limit](INSTANCES).
    pub fn spawn(&mut self, effect: EffectId, spawn: Spawn) -> InstanceId {
        let (_floats, serial) = (StandardFloats::enter(), self.conditions.spawned);
        let time_scale = self.time_scale_of(&spawn.options);
        self.prepare(effect, spawn.controls());
        let Some(system) = self.system_mut(effect).filter(|system| system.instances.used.len() < INSTANCES)
        else {
            return InstanceId::NONE;
        };
        let slot = system.spawn(&spawn, serial);
        system.instances.slots[slot].time_scale = time_scale;
        let id = system.instances.handle(effect.0, slot);
        self.conditions.spawned += 1;
        id
    }

    /// The index of a living instance's system.
    #[inline]
    pub(super) fn home(&self, id: InstanceId) -> Option<usize> {
        let index = self.index_of(id.effect())?;
        let instance = self.systems[index].instances.slots.get(id.slot as usize)?;
        (instance.alive && instance.generation == id.generation).then_some(index)
    }

    pub(super) fn system_of(&self, id: InstanceId) -> Option<&System> {
        self.home(id).map(|index| &self.systems[index])
    }

    fn options(&self, id: InstanceId) -> Option<&Options> {
        self.system_of(id).map(|system| &system.instances.options[id.slot as usize])
    }

    pub(super) fn change(&mut self, id: InstanceId, change: impl FnOnce(&mut System, usize)) {
        if let Some(index) = self.home(id) {
            let (_floats, system) = (StandardFloats::enter(), &mut self.systems[index]);
            change(system, id.slot as usize);
            system.revision += 1;
        }
    }

    fn choose(&mut self, id: InstanceId, choose: impl FnOnce(&mut Options)) {
        let Some(mut options) = self.options(id).copied() else { return };
        choose(&mut options);
        let time_scale = self.time_scale_of(&options);
        self.change(id, |system, slot| {
            system.instances.set_options(slot, options);
            system.instances.slots[slot].time_scale = time_scale;
        });
    }

    /// Whether the instance has neither finished nor been killed. A [kept](Spawn::keep) one lives until it is killed.
    pub fn is_alive(&self, id: InstanceId) -> bool {
        self.home(id).is_some()
    }

    /// Whether the instance is dead, or has played out and is only kept.
    pub fn is_finished(&self, id: InstanceId) -> bool {
        self.options(id).is_none_or(|options| options.is_finished)
    }

    /// The host's [number](Spawn::tag) for an instance that is alive, or finished in the last update.
    pub fn tag(&self, id: InstanceId) -> Option<u64> {
        let finished =
            || self.finished().iter().find(|finished| finished.instance == id).map(|finished| finished.tag);
        self.options(id).map(|options| options.tag).or_else(finished)
    }

    /// Seconds on the instance's own clock.
    pub fn age(&self, id: InstanceId) -> Option<f64> {
        self.system_of(id).map(|system| system.age(id.slot as usize))
    }

    /// Where the instance was last put.
    pub fn position(&self, id: InstanceId) -> Option<[f64; 3]> {
        Some(self.settings.space.point_out(self.system_of(id)?.instances.slots[id.slot as usize].position))
    }

    /// Has the instance travel to a point during the next update, emitting along the way.
    pub fn move_to(&mut self, id: InstanceId, position: impl Into<[f64; 3]>) {
        self.place(id, position.into(), false);
    }

    /// Puts the instance at a point at once, with no trail and no velocity from the jump.
    pub fn teleport(&mut self, id: InstanceId, position: impl Into<[f64; 3]>) {
        self.place(id, position.into(), true);
    }

    fn place(&mut self, id: InstanceId, position: [f64; 3], jump: bool) {
        let position = self.settings.space.point_in(position);
        if position.is_finite() {
            self.change(id, |system, slot| system.instances.place(slot, position, jump));
        }
    }

    /// Turns the instance to a quaternion (x, y, z, w).
    pub fn set_rotation(&mut self, id: InstanceId, quaternion: impl Into<[f32; 4]>) {
        let quaternion = self.settings.space.rotation_in(quaternion.into());
        self.change(id, |system, slot| system.instances.rotate(slot, unit_quaternion(quaternion)));
    }

    /// Changes the instance's [scale](Spawn::scale). Its living particles grow or shrink about its position.
    pub fn set_scale(&mut self, id: InstanceId, scale: f32) {
        self.change(id, |system, slot| system.instances.resize(slot, usable_scale(scale)));
    }

    /// Changes the [velocity](Spawn::velocity) that its particles inherit, besides that of its movement.
    pub fn set_velocity(&mut self, id: InstanceId, velocity: impl Into<[f32; 3]>) {
        let velocity = self.settings.space.vector_in(velocity.into());
        self.change(id, |system, slot| system.instances.set_velocity(slot, velocity.into()));
    }

    /// Changes a parameter. An effect that has none of this name ignores it.
    pub fn set_param(&mut self, id: InstanceId, name: &str, value: impl Into<ParamValue>) {
        self.change(id, |system, slot| {
            if let Some(index) = system.programs.params.get_index_of(name) {
                let row = system.instances.row(Row::Param(index), slot).map(f32::from_bits);
                system.instances.give_param(slot, index, value.into().over(row));
            }
        });
    }

    /// Multiplies the colours of the instance's sprites, meshes and lights, each in its layer's colour space.
    /// Alpha fades it, even under a blend that ignores alpha.
    pub fn set_tint(&mut self, id: InstanceId, rgba: impl Into<[f32; 4]>) {
        let rgba = rgba.into();
        self.prepare(id.effect(), Controls { tint: rgba != [1.0; 4] && self.is_alive(id), overrides: false });
        self.change(id, |system, slot| system.instances.tint(&system.programs, slot, tint_row(rgba)));
    }

    /// Changes one of the instance's layers, or [all](crate::ALL_LAYERS), in place of any earlier override.
    /// Returns whether there is such an instance, with such a layer.
    pub fn set_override(&mut self, id: InstanceId, layer: &str, with: Override) -> bool {
        let is_known =
            self.system_of(id).is_some_and(|system| system.programs.layers(layer).next().is_some());
        self.prepare(
            id.effect(),
            Controls { tint: false, overrides: is_known && with != Override::default() },
        );
        self.change(id, |system, slot| system.instances.steer(&system.programs, slot, layer, &with));
        is_known
    }

    /// Speeds the instance's clock up or slows it down; 0 stops it. Its ticks keep their length.
    pub fn set_time_scale(&mut self, id: InstanceId, scale: impl Into<f64>) {
        self.choose(id, |options| options.time_scale = usable_time_scale(scale.into()));
    }

    /// Stops the instance's clock, or lets it run on at its time scale.
    pub fn set_paused(&mut self, id: InstanceId, paused: bool) {
        self.choose(id, |options| options.is_paused = paused);
    }

    /// Moves the instance to another [group](World::set_group_time_scale).
    pub fn set_group(&mut self, id: InstanceId, group: u32) {
        self.choose(id, |options| options.group = group);
    }

    /// Shows the instance only in frames whose [mask](crate::Filter::mask) shares a bit with this one, so 0
    /// hides it. At first all bits are set.
    pub fn set_mask(&mut self, id: InstanceId, mask: u32) {
        self.choose(id, |options| options.mask = mask);
    }

    /// Leaves the instance out of frames whose camera is farther from its position than this. Its clock runs on.
    pub fn set_cull_distance(&mut self, id: InstanceId, distance: f32) {
        self.choose(id, |options| options.cull_distance = distance);
    }

    /// The instance's weight in the [budget](World::set_budget). At first 1.
    pub fn set_importance(&mut self, id: InstanceId, importance: f32) {
        self.choose(id, |options| options.importance = importance);
    }

    /// Ends the instance's own emission. Its particles and their children live on, and then it finishes.
    pub fn stop(&mut self, id: InstanceId) {
        self.change(id, |system, slot| {
            let instance = &mut system.instances.slots[slot];
            instance.emits_until = instance.emits_until.min(instance.clock.ticks);
        });
    }

    /// Removes the instance and its particles at once.
    pub fn kill(&mut self, id: InstanceId) {
        self.change(id, System::kill);
    }
}

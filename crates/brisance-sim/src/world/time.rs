//! Time scales, and jumps in time.

use brisance_kernel::StandardFloats;

use super::World;
use crate::runtime::Options;
use crate::spawn::usable_time_scale;
use crate::{InstanceId, RayCaster};

fn group_time_scale(groups: &[(u32, f64)], group: u32) -> f64 {
    groups.binary_search_by_key(&group, |known| known.0).map_or(1.0, |at| groups[at].1)
}

impl World {
    /// Multiplies the time of every update; 0 pauses the world.
    pub fn set_world_time_scale(&mut self, scale: impl Into<f64>) {
        self.conditions.time_scale = usable_time_scale(scale.into());
    }

    /// Multiplies the time of a [group](crate::Spawn::group)'s instances, present and future.
    pub fn set_group_time_scale(&mut self, group: u32, scale: impl Into<f64>) {
        let scale = usable_time_scale(scale.into());
        match self.groups.binary_search_by_key(&group, |known| known.0) {
            Ok(at) => self.groups[at].1 = scale,
            Err(at) => self.groups.insert(at, (group, scale)),
        }
        for system in &mut self.systems {
            let instances = system.instances.slots.iter_mut().zip(&system.instances.options);
            for (instance, options) in instances.filter(|(_, options)| options.group == group) {
                instance.time_scale = options.pace(scale);
            }
        }
    }

    pub(super) fn time_scale_of(&self, options: &Options) -> f64 {
        options.pace(group_time_scale(&self.groups, options.group))
    }

    /// Lets time pass at once and without sound, beyond [`max_catch_up`](crate::Settings::max_catch_up), so that
    /// a level starts with its fires burning. It is a [seek](World::seek) forwards.
    pub fn warm_up(&mut self, seconds: f64) {
        self.shift_time(seconds.max(0.0), &mut self.ground());
    }

    /// Takes the world to a time, at once and without sound. Each instance's age changes by the same amount
    /// times its time scale, even if it is paused.
    ///
    /// Going back replays each living instance from its start, where it now stands and with its present
    /// parameters. Only [kept](crate::Spawn::keep) ones come back once they have finished. To go back
    /// exactly, and at a fixed cost, [restore](World::restore) a snapshot.
    pub fn seek(&mut self, time: f64) {
        self.shift_time(time - self.time(), &mut self.ground());
    }

    /// Like [`World::seek`], with the host's scene in place of the ground.
    pub fn seek_with(&mut self, time: f64, caster: &mut dyn RayCaster) {
        self.in_scene(caster, |world, caster| world.shift_time(time - world.time(), caster));
    }

    fn shift_time(&mut self, seconds: f64, caster: &mut dyn RayCaster) {
        if !seconds.is_finite() {
            return;
        }
        let _floats = StandardFloats::enter();
        for system in &mut self.systems {
            system.seek(self.workers.simd(), |options, _| {
                Some(seconds * options.time_scale * group_time_scale(&self.groups, options.group))
            });
        }
        if seconds < 0.0 {
            self.forget_sounds();
        }
        self.conditions.time += seconds;
        self.catch_up(f64::INFINITY, caster);
    }

    /// Takes one instance to an age, like [`World::seek`]. A negative one has it wait.
    pub fn seek_instance(&mut self, id: InstanceId, age: f64) {
        if let Some(change) = self.age(id).map(|now| age - now).filter(|change| change.is_finite()) {
            let simd = self.workers.simd();
            self.change(id, |system, own| system.seek(simd, |_, slot| (slot == own).then_some(change)));
            self.catch_up(f64::INFINITY, &mut self.ground());
        }
    }

    /// Starts the instance again, as if it had just been spawned with the same seed. This undoes a stop.
    pub fn restart(&mut self, id: InstanceId) {
        let simd = self.workers.simd();
        self.change(id, |system, slot| {
            system.rewind(simd, &[(slot, None)]);
            system.instances.slots[slot].emits_until = u64::MAX;
        });
    }

    /// Runs the head starts that instances have been given.
    pub(super) fn catch_up(&mut self, most_seconds: f64, caster: &mut dyn RayCaster) {
        let (_floats, heard) = (StandardFloats::enter(), self.sounds.len());
        self.run(0.0, most_seconds, caster);
        self.sounds.truncate(heard);
    }
}

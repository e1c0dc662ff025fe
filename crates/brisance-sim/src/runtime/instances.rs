//! The instances of one effect, and the rows through which kernels see them.

use brisance_kernel::fetch;
use glam::{DVec3, Quat, Vec3};

use super::Options;
use super::clock::{Clock, Due};
use crate::compile::program::Programs;
use crate::handles::PART_MASK;
use crate::language::{Row, Uniform};
use crate::overrides::tint_row;
use crate::{InstanceId, Spawn};

/// How far an instance may stray from its anchor before the anchor follows it. Within this, a float
/// resolves under a hundredth of a millimetre.
const REBASE_BEYOND: f32 = 64.0;

/// Each pass over thousands of these reads one cache line of each, so the fields keep this order.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Instance {
    // What every update reads.
    pub clock: Clock,
    pub due: Due,
    /// Its own, times its group's, or 0 while it is paused.
    pub time_scale: f64,
    /// The last tick in which it emits.
    pub emits_until: u64,
    /// Seconds since a frame last showed it, if its effect can freeze.
    pub unseen: f32,
    pub alive: bool,
    /// Whether its warm-up or a head start is still to run.
    pub cold: bool,
    /// Whether its `Origin` and `Path` rows may be out of date.
    pub moving: bool,

    // What every frame reads.
    pub rotation: Quat,
    /// What its particles' positions are measured from.
    pub anchor: DVec3,
    /// Where the host has put it.
    pub position: DVec3,

    /// Where it was at the last update, and where at its last tick.
    pub updated_at: DVec3,
    pub ticked_at: DVec3,
    /// Its place in the world's order of spawning.
    pub serial: u64,
    /// Changes when the instance ends, so that old handles miss.
    pub generation: u32,
    pub scale: f32,
}

/// Starts fetching a field of the instance that a pass over the `used` slots will soon reach from number `at`.
#[inline(always)]
pub fn fetch_ahead<T>(slots: &[Instance], used: &[u32], at: usize, field: impl Fn(&Instance) -> &T) {
    const AHEAD: usize = 12;
    if let Some(&slot) = used.get(at + AHEAD) {
        fetch(std::slice::from_ref(field(&slots[slot as usize])));
    }
}

impl Instance {
    /// A point as this instance's particles store it.
    fn stored(&self, point: DVec3) -> Vec3 {
        (point - self.anchor).as_vec3() / self.scale
    }
}

/// Instances keep their slots, which their particles name.
#[derive(Clone, Debug, Default)]
pub struct Instances {
    pub slots: Vec<Instance>,
    pub options: Vec<Options>,
    /// Whether any has had a mask or a cull distance.
    pub is_selective: bool,
    /// The slots in use, in order of spawning. Ended ones stay until [`Instances::sweep`].
    pub used: Vec<u32>,
    free: Vec<u32>,
    /// For each [`Row`], its values for each slot.
    pub rows: Vec<Vec<[u32; 4]>>,
    /// What is the same for all of them.
    pub uniforms: [u32; Uniform::COUNT],
    /// How many of the used slots have a scale other than 1.
    pub scaled: usize,
}

impl Instances {
    pub fn new(programs: &Programs) -> Self {
        Self { rows: vec![Vec::new(); programs.row_count()], ..Self::default() }
    }

    /// Becomes a copy, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { slots, options, is_selective, used, free, rows, uniforms, scaled } = other;
        self.slots.clone_from(slots);
        self.options.clone_from(options);
        self.used.clone_from(used);
        self.free.clone_from(free);
        self.rows.clone_from(rows);
        (self.is_selective, self.uniforms, self.scaled) = (*is_selective, *uniforms, *scaled);
    }

    pub fn bytes(&self) -> usize {
        self.slots.len() * (size_of::<(Instance, Options)>() + self.rows.len() * size_of::<[u32; 4]>())
    }

    /// The slots of those that are alive, in order of spawning.
    pub fn living(&self) -> impl Iterator<Item = usize> {
        self.used.iter().map(|&slot| slot as usize).filter(|&slot| self.slots[slot].alive)
    }

    pub fn handle(&self, effect: u32, slot: usize) -> InstanceId {
        InstanceId { effect, slot: slot as u32, generation: self.slots[slot].generation }
    }

    pub fn set_options(&mut self, slot: usize, options: Options) {
        self.is_selective |= options.mask != u32::MAX || options.cull_distance < f32::INFINITY;
        self.options[slot] = options;
    }

    #[inline]
    pub fn row(&mut self, row: Row, slot: usize) -> &mut [u32; 4] {
        &mut self.rows[row.index()][slot]
    }

    /// Sets a row's first three values.
    pub fn set_vector(&mut self, row: Row, slot: usize, vector: Vec3) {
        self.row(row, slot)[..3].copy_from_slice(&vector.to_array().map(f32::to_bits));
    }

    pub fn add(&mut self, programs: &Programs, spawn: &Spawn, serial: u64) -> usize {
        let slot = self.free.pop().map_or_else(|| self.grow(), |slot| slot as usize);
        let (generation, space) = (self.slots[slot].generation, &programs.variant.space);
        self.slots[slot] = Instance {
            generation,
            alive: true,
            serial,
            emits_until: u64::MAX,
            scale: spawn.scale,
            position: space.point_in(spawn.position),
            ..Instance::default()
        };
        self.set_options(slot, spawn.options);
        self.rows.iter_mut().for_each(|row| row[slot] = [0; 4]);
        self.row(Row::Origin, slot)[3] = spawn.seed_bits(serial);
        self.row(Row::Anchor, slot)[3] = spawn.scale.to_bits();
        self.rotate(slot, spawn.rotation_in(space));
        self.set_velocity(slot, space.vector_in(spawn.velocity).into());
        for (index, (name, default)) in programs.params.iter().enumerate() {
            match spawn.param_over(name, *default) {
                Some(value) => self.give_param(slot, index, value),
                None => *self.row(Row::Param(index), slot) = default.map(f32::to_bits),
            }
        }
        self.tint(programs, slot, tint_row(spawn.tint.unwrap_or([1.0; 4])));
        spawn.overrides.iter().for_each(|(layer, with)| self.steer(programs, slot, layer, with));
        self.start(programs, slot);
        self.scaled += usize::from(spawn.scale != 1.0);
        self.used.push(slot as u32);
        slot
    }

    /// Sets all that running changes as it is before the first tick, where the instance now stands.
    pub fn start(&mut self, programs: &Programs, slot: usize) {
        let (instance, options) = (&mut self.slots[slot], &mut self.options[slot]);
        let (position, cold) = (instance.position, programs.warm_up > 0 || options.head_start.is_some());
        (instance.anchor, instance.updated_at, instance.ticked_at) = (position, position, position);
        (instance.clock, instance.due, instance.cold, instance.moving) =
            (Clock::default(), Due::default(), cold, false);
        (options.quiet_until, options.is_finished) = (0, false);
        self.set_vector(Row::Anchor, slot, position.as_vec3());
        [Row::Origin, Row::Path, Row::Drawn]
            .into_iter()
            .for_each(|row| self.set_vector(row, slot, Vec3::ZERO));
        for (index, start) in (programs.params.len()..).zip(&programs.state) {
            *self.row(Row::Param(index), slot) = start.map(f32::to_bits);
        }
    }

    pub fn set_velocity(&mut self, slot: usize, velocity: Vec3) {
        self.set_vector(Row::Velocity, slot, velocity / self.slots[slot].scale);
    }

    /// Changes an instance's scale. Its anchor moves so that no particle need be touched.
    pub fn resize(&mut self, slot: usize, scale: f32) {
        let instance = &mut self.slots[slot];
        let before = std::mem::replace(&mut instance.scale, scale);
        let growth = f64::from(scale) / f64::from(before);
        instance.anchor = instance.position + (instance.anchor - instance.position) * growth;
        instance.moving = true;
        self.scaled = self.scaled + usize::from(scale != 1.0) - usize::from(before != 1.0);
        *self.row(Row::Anchor, slot) =
            self.slots[slot].anchor.as_vec3().extend(scale).to_array().map(f32::to_bits);
        let velocity = self.row(Row::Velocity, slot).map(f32::from_bits);
        self.set_velocity(slot, Vec3::from_slice(&velocity) * before);
    }

    fn grow(&mut self) -> usize {
        self.slots.push(Instance::default());
        self.options.push(Options::default());
        self.rows.iter_mut().for_each(|row| row.push([0; 4]));
        self.free.reserve(self.slots.len());
        self.slots.len() - 1
    }

    /// `rotation` is a unit quaternion.
    pub fn rotate(&mut self, slot: usize, rotation: [f32; 4]) {
        self.slots[slot].rotation = Quat::from_array(rotation);
        *self.row(Row::Rotation, slot) = rotation.map(f32::to_bits);
        // Written out, since a host can switch the maths library to fused or reordered arithmetic.
        let ([x, y, z, w], twice) = (rotation, |a: f32, b: f32| 2.0 * (a + b));
        let axes = [
            [1.0 - twice(y * y, z * z), twice(x * y, w * z), twice(x * z, -w * y)],
            [twice(x * y, -w * z), 1.0 - twice(x * x, z * z), twice(y * z, w * x)],
            [twice(x * z, w * y), twice(y * z, -w * x), 1.0 - twice(x * x, y * y)],
        ];
        (0..3).for_each(|axis| self.set_vector(Row::Axis(axis), slot, axes[axis].into()));
    }

    /// Puts an instance somewhere. Unless it jumps, it travels there during the next update.
    pub fn place(&mut self, slot: usize, position: DVec3, jump: bool) {
        let instance = &mut self.slots[slot];
        (instance.position, instance.moving) = (position, true);
        if jump {
            (instance.updated_at, instance.ticked_at) = (position, position);
        }
        let drawn = instance.stored(position);
        self.set_vector(Row::Drawn, slot, drawn);
    }

    /// Brings a moving instance to the end of tick `index` of this update.
    ///
    /// If its anchor had to follow, returns what to subtract from its particles' positions.
    pub fn travel(&mut self, slot: usize, index: u32) -> Option<Vec3> {
        let instance = &mut self.slots[slot];
        let fraction = instance.due.fraction(index);
        let reached = match fraction < 1.0 {
            true => instance.updated_at + (instance.position - instance.updated_at) * fraction,
            false => instance.position,
        };
        let path = (reached - instance.ticked_at).as_vec3() / instance.scale;
        instance.ticked_at = reached;
        instance.moving = path != Vec3::ZERO || reached != instance.position;
        if !instance.moving {
            instance.updated_at = reached;
        }
        let shift =
            Some(instance.stored(reached)).filter(|origin| origin.abs().max_element() > REBASE_BEYOND);
        if shift.is_some() {
            instance.anchor = reached;
        }
        let (origin, drawn) = (instance.stored(reached), instance.stored(instance.position));
        let anchor = instance.anchor.as_vec3();
        for (row, vector) in
            [(Row::Origin, origin), (Row::Path, path), (Row::Drawn, drawn), (Row::Anchor, anchor)]
        {
            self.set_vector(row, slot, vector);
        }
        shift
    }

    /// Moves every instance and its particles at once.
    pub fn shift(&mut self, by: DVec3) {
        for slot in 0..self.slots.len() {
            let Instance { anchor, position, updated_at, ticked_at, .. } = &mut self.slots[slot];
            [anchor, position, updated_at, ticked_at].into_iter().for_each(|point| *point += by);
            self.set_vector(Row::Anchor, slot, self.slots[slot].anchor.as_vec3());
        }
    }

    /// Invalidates an instance's handles.
    pub fn end(&mut self, slot: usize) {
        let instance = &mut self.slots[slot];
        instance.alive = false;
        instance.generation = (instance.generation + 1) & PART_MASK;
    }

    /// Frees the slots of ended instances, whose particles must be gone.
    pub fn sweep(&mut self) {
        self.used.retain(|&slot| {
            let instance = &self.slots[slot as usize];
            if !instance.alive {
                self.scaled -= usize::from(instance.scale != 1.0);
                self.free.push(slot);
            }
            instance.alive
        });
    }
}

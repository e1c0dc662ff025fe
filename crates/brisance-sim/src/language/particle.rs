//! A particle as formulas.

use std::collections::BTreeMap;

use brisance_effect::Space;
use brisance_kernel::Num;
use indexmap::IndexMap;

use super::{Context, Input, Slot, Vector};

/// The state of a particle at some point in a kernel.
#[derive(Clone, Debug)]
pub struct Particle<'g> {
    pub space: Space,
    pub seed: Num<'g>,
    pub strand: Num<'g>,
    /// In ticks.
    pub age: Num<'g>,
    pub lifetime: Num<'g>,
    /// As stored: from the anchor in world space, from the instance in local space.
    pub position: Vector<'g>,
    pub velocity: Vector<'g>,
    /// A mask.
    pub collided: Num<'g>,
    pub vars: IndexMap<String, Vector<'g>>,
}

impl<'g> Particle<'g> {
    pub const NAMES: [&'static str; 8] =
        ["age", "lifetime", "life", "position", "world_position", "velocity", "speed", "collided"];

    /// A particle whose every slot is an input. `widths` are those of its variables.
    pub fn from_inputs(
        cx: &Context<'g>,
        input: fn(Slot) -> Input,
        space: Space,
        widths: &IndexMap<String, usize>,
    ) -> Self {
        let read = |slot| cx.input(input(slot));
        let var = |(index, (name, &width)): (usize, (&String, _))| {
            (name.clone(), Vector::from_fn(width, |component| read(Slot::Var(index, component))))
        };
        Self {
            space,
            seed: read(Slot::Seed),
            strand: read(Slot::Strand),
            age: read(Slot::Age),
            lifetime: read(Slot::Lifetime),
            position: Vector::from_fn(3, |axis| read(Slot::Position(axis))),
            velocity: Vector::from_fn(3, |axis| read(Slot::Velocity(axis))),
            collided: cx.graph.truth(false),
            vars: widths.iter().enumerate().map(var).collect(),
        }
    }

    /// The inverse of [`Particle::from_inputs`].
    pub fn slots(&self) -> BTreeMap<Slot, Num<'g>> {
        let mut slots = BTreeMap::from([
            (Slot::Seed, self.seed),
            (Slot::Strand, self.strand),
            (Slot::Age, self.age),
            (Slot::Lifetime, self.lifetime),
        ]);
        for axis in 0..3 {
            slots.extend([
                (Slot::Position(axis), self.position[axis]),
                (Slot::Velocity(axis), self.velocity[axis]),
            ]);
        }
        for (index, var) in self.vars.values().enumerate() {
            slots.extend(
                var.iter().enumerate().map(|(component, &value)| (Slot::Var(index, component), value)),
            );
        }
        slots
    }

    /// The same particle as a layer in another space sees it.
    pub fn seen_from(mut self, cx: &Context<'g>, space: Space) -> Self {
        self.position = cx.carry(self.position, self.space, space);
        self.velocity = cx.turn(self.velocity, self.space, space);
        Self { space, ..self }
    }

    pub fn life(&self, cx: &Context<'g>) -> Num<'g> {
        self.age * cx.tick / self.lifetime
    }

    pub(super) fn read(&self, cx: &Context<'g>, name: &str) -> Option<Vector<'g>> {
        Some(match name {
            "age" => (self.age * cx.tick).into(),
            "lifetime" => self.lifetime.into(),
            "life" => self.life(cx).into(),
            "position" => self.position - cx.origin(self.space),
            "world_position" => cx.world_position(self.position, self.space),
            "velocity" => self.velocity,
            "speed" => self.velocity.length().into(),
            "collided" => self.collided.indicator().into(),
            _ => *self.vars.get(name)?,
        })
    }

    /// `value` has the width that reading the name gives.
    pub(super) fn write(&mut self, cx: &Context<'g>, name: &str, value: Vector<'g>) {
        match name {
            "age" => self.age = value[0] / cx.tick,
            "lifetime" => self.lifetime = value[0],
            "position" => {
                let origin = cx.origin(self.space);
                for axis in 0..3 {
                    if value[axis] != self.position[axis] - origin[axis] {
                        self.position[axis] = value[axis] + origin[axis];
                    }
                }
            }
            "velocity" => self.velocity = value,
            "collided" => self.collided = value[0].is_nonzero(),
            _ => self.vars[name] = value,
        }
    }
}

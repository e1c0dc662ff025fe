//! What all of an effect's formulas share.

use std::cell::{Cell, RefCell};

use brisance_effect::{ColorSpace, Effect, FieldPath, Layer, Problem, Space};
use brisance_kernel::{Graph, Num};
use indexmap::IndexSet;

use super::{Input, Lowered, Row, Uniform, Vector};
use crate::compile::Variant;
use crate::limits::OPERATIONS;

/// An effect that is being compiled.
pub struct Context<'g> {
    pub graph: &'g Graph,
    pub effect: &'g Effect,
    pub variant: Variant,
    /// The tick, in seconds.
    pub tick: f32,
    inputs: RefCell<IndexSet<Input, foldhash::fast::RandomState>>,
    /// How deeply terms, and the fields that they name, are nested just now.
    pub(super) depth: Cell<usize>,
    /// How much has been lowered, in terms.
    work: Cell<usize>,
}

impl<'g> Context<'g> {
    pub(super) const GLOBALS: [&'static str; 13] = [
        "wind",
        "effect.rotation",
        "effect.viewer",
        "effect.watched",
        "pi",
        "tick",
        "time",
        "effect.position",
        "effect.velocity",
        "effect.scale",
        "effect.right",
        "effect.up",
        "effect.back",
    ];

    pub fn new(graph: &'g Graph, effect: &'g Effect, variant: Variant) -> Self {
        let tick = effect.tick as f32;
        Self {
            graph,
            effect,
            variant,
            tick,
            inputs: RefCell::default(),
            depth: Cell::new(0),
            work: Cell::new(0),
        }
    }

    /// Counts work towards the limit that keeps compiling quick, whatever the file.
    pub fn spend(&self, work: usize, path: &FieldPath) -> Lowered<()> {
        self.work.set(self.work.get() + work);
        // Other variants add a little to an effect that has been accepted.
        if self.operations() > OPERATIONS && self.variant == Variant::default() {
            let message = format!("the effect exceeds the limit of {OPERATIONS} operations");
            return Err(Box::new(Problem::new(path.clone(), message)));
        }
        Ok(())
    }

    /// How much of that limit has been used.
    pub fn operations(&self) -> usize {
        self.work.get().max(self.graph.size())
    }

    /// What colours mean in a layer, or outside any.
    pub fn color_space(&self, layer: Option<&Layer>) -> ColorSpace {
        layer.and_then(|layer| layer.color_space).unwrap_or(self.effect.color_space)
    }

    pub fn number(&self, value: f32) -> Num<'g> {
        self.graph.number(value)
    }

    pub fn vector(&self, components: &[f32]) -> Vector<'g> {
        Vector::from_fn(components.len(), |index| self.number(components[index]))
    }

    pub fn input(&self, input: Input) -> Num<'g> {
        self.graph.input(self.inputs.borrow_mut().insert_full(input).0 as u32)
    }

    /// What one of the graph's input numbers stands for.
    pub fn input_of(&self, id: u32) -> Input {
        self.inputs.borrow()[id as usize]
    }

    pub fn instance(&self, row: Row, component: usize) -> Num<'g> {
        self.input(Input::Instance(row, component))
    }

    pub fn instance_vector(&self, row: Row) -> Vector<'g> {
        Vector::from_fn(3, |axis| self.instance(row, axis))
    }

    pub fn uniform(&self, first: Uniform, width: usize) -> Vector<'g> {
        Vector::from_fn(width, |index| self.input(Input::Uniform(first as usize + index)))
    }

    /// Turns a vector from one space's axes to another's.
    pub fn turn(&self, vector: Vector<'g>, from: Space, to: Space) -> Vector<'g> {
        let axis = |index| self.instance_vector(Row::Axis(index));
        match (from, to) {
            (Space::Local, Space::World) => axis(0) * vector[0] + axis(1) * vector[1] + axis(2) * vector[2],
            (Space::World, Space::Local) => Vector::from_fn(3, |index| axis(index).dot(vector)),
            _ => vector,
        }
    }

    /// Where the instance is, in the coordinates that a space's particles are stored in.
    pub fn origin(&self, space: Space) -> Vector<'g> {
        match space {
            Space::World => self.instance_vector(Row::Origin),
            Space::Local => self.vector(&[0.0; 3]),
        }
    }

    /// Takes a stored position from one space to another.
    pub fn carry(&self, point: Vector<'g>, from: Space, to: Space) -> Vector<'g> {
        if from == to { point } else { self.turn(point - self.origin(from), from, to) + self.origin(to) }
    }

    pub fn scale(&self) -> Num<'g> {
        self.instance(Row::Anchor, 3)
    }

    /// A stored position in the world's own coordinates.
    pub fn world_position(&self, point: Vector<'g>, space: Space) -> Vector<'g> {
        self.carry(point, space, Space::World) * self.scale() + self.instance_vector(Row::Anchor)
    }

    /// The stored position of a point in the world's own coordinates.
    pub fn stored_position(&self, point: Vector<'g>, space: Space) -> Vector<'g> {
        self.carry((point - self.instance_vector(Row::Anchor)) / self.scale(), Space::World, space)
    }

    pub fn instance_velocity(&self) -> Vector<'g> {
        self.instance_vector(Row::Path) / self.number(self.tick) + self.instance_vector(Row::Velocity)
    }

    pub fn instance_rotation(&self) -> Vector<'g> {
        Vector::from_fn(4, |component| self.instance(Row::Rotation, component))
    }

    /// Whether any formula has named this row.
    pub fn mentions(&self, row: Row) -> bool {
        (0..4).any(|component| self.inputs.borrow().contains(&Input::Instance(row, component)))
    }

    /// A name that means the same everywhere.
    pub(super) fn global(&self, name: &str) -> Option<Vector<'g>> {
        Some(match name {
            "pi" => self.number(std::f32::consts::PI).into(),
            "tick" => self.number(self.tick).into(),
            "time" => self.instance(Row::Clock, 1).into(),
            "effect.position" => self.world_position(self.origin(Space::World), Space::World),
            "effect.velocity" => self.instance_velocity(),
            "wind" => self.uniform(Uniform::Wind, 3) / self.scale(),
            "effect.rotation" => self.instance_rotation(),
            "effect.viewer" => self.instance_vector(Row::Viewer),
            "effect.watched" => self.instance(Row::Viewer, 3).into(),
            "effect.scale" => self.scale().into(),
            "effect.right" => self.instance_vector(Row::Axis(0)),
            "effect.up" => self.instance_vector(Row::Axis(1)),
            "effect.back" => self.instance_vector(Row::Axis(2)),
            _ => {
                let (index, (_, default)) = self
                    .effect
                    .params
                    .iter()
                    .chain(&self.effect.state)
                    .enumerate()
                    .find(|(_, (own, _))| *own == name)?;
                Vector::from_fn(default.as_constant()?.len(), |component| {
                    self.instance(Row::Param(index), component)
                })
            }
        })
    }
}

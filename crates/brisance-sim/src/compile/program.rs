//! A compiled effect: kernels, and where their inputs and outputs lie.

#![allow(missing_docs, reason = "public only to the GPU back end")]

use std::sync::Arc;

use brisance_effect::{Budget, ColorSpace, IndexMap, Order};
use brisance_kernel::{Kernel, Place};

use super::brood::Brood;
use super::steering::ControlRows;
use super::variant::Variant;
use crate::language::Slot;
use crate::{Material, Style};

#[derive(Debug)]
pub struct Programs {
    pub(crate) variant: Variant,
    /// See [`OPERATIONS`](crate::limits::OPERATIONS).
    pub operations: usize,
    pub tick: f64,
    pub interpolate: bool,
    pub freeze_unseen_after: Option<f32>,
    /// Each parameter's default.
    pub params: IndexMap<String, [f32; 4]>,
    /// Each state variable's starting value, and the kernel that steps them all.
    pub state: Vec<[f32; 4]>,
    pub each_tick: Option<Program>,
    /// In ticks.
    pub warm_up: u32,
    pub default_wind: [f32; 3],
    pub reads_viewer: bool,
    pub props: Vec<PropProgram>,
    pub budgets: Vec<BudgetPrograms>,
    /// The root, then a pool for each layer.
    pub pools: Vec<PoolPrograms>,
    pub emitters: Vec<EmitterPrograms>,
    pub root_birth: StepProgram,
    /// One for each layer with a sprite. An index into this is also the style's, within the effect.
    pub sprites: Vec<SpritePrograms>,
    pub groups: Vec<Group>,
}

impl Programs {
    pub(crate) fn control_rows(&self) -> ControlRows {
        ControlRows { first: self.params.len() + self.state.len() }
    }
}

#[derive(Debug)]
pub struct BudgetPrograms {
    pub budget: Budget,
    /// The pools whose particles use it up.
    pub users: Vec<usize>,
    /// The emitters whose births it cuts.
    pub emitters: Vec<usize>,
}

/// The column that holds each particle's instance.
pub const OWNER: usize = 0;

#[derive(Debug)]
pub struct PoolPrograms {
    pub name: Arc<str>,
    pub capacity: u32,
    pub budget: Option<usize>,
    pub carrier: bool,
    /// Whether it has a sprite or a mesh, and whether the quality and the world's budget may cut its births.
    pub is_visible: bool,
    pub thins: bool,
    pub columns: usize,
    /// What each column after the owner's holds, in order, and the bits of the slots that are constant.
    pub(crate) slots: Vec<Slot>,
    pub(crate) folded: Vec<(Slot, u32)>,
    /// The column of the seed, if anything reads it after the birth.
    pub seed: Option<usize>,
    /// The columns that are measured from the anchor, with their axes.
    pub anchored: Vec<(usize, usize)>,
    /// For particles that all take the tick, when no instance is scaled.
    pub update: StepProgram,
    /// For any other tick.
    pub general_update: StepProgram,
    pub cast: Option<CastProgram>,
}

/// Gives each particle's ray: its start from the anchor, then its reach.
#[derive(Debug)]
pub struct CastProgram {
    pub program: Program,
    pub filter: Option<String>,
    /// The columns that take a hit, each with its index in (normal, fraction).
    pub answers: Vec<(usize, usize)>,
}

/// A look other than a sprite, with what all of its particles share.
#[derive(Clone, Debug)]
pub enum Prop {
    Mesh { model: String, animation: Option<String>, billboards: brisance_effect::Billboards },
    Light,
    Shake,
    Sound { file: Arc<str>, range: Option<[f32; 2]>, looping: bool },
}

#[derive(Debug)]
pub struct PropProgram {
    pub pool: usize,
    pub prop: Prop,
    pub color_space: ColorSpace,
    pub program: Program,
}

#[derive(Debug)]
pub struct EmitterPrograms {
    pub pool: usize,
    /// The pool whose particles carry it.
    pub source: usize,
    /// How many of the source's values a request holds.
    pub captures: usize,
    /// Which of them is the time between its births.
    pub gap: Option<usize>,
    pub birth: StepProgram,
    /// `None` if the instance carries it.
    pub brood: Option<Brood>,
}

/// A kernel, and the instance rows to fetch before it runs.
#[derive(Debug)]
pub struct Program {
    pub kernel: Kernel,
    pub rows: Vec<RowInput>,
    /// The columns that it reads.
    pub reads: Vec<usize>,
    /// How many registers its inputs and outputs span.
    pub registers: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct RowInput {
    pub row: usize,
    /// The first of its four.
    pub register: usize,
    /// All ones for each of its values that the kernel reads.
    pub read: [u32; 4],
}

/// The register that an update leaves its mask of deaths in.
pub const DIED: usize = 0;

#[derive(Debug)]
pub struct StepProgram {
    pub program: Program,
    pub requests: Vec<RequestOutput>,
    /// In a birth, the first of the input registers: the index, the count, then the captures.
    pub birth_inputs: usize,
}

/// Where a step leaves a carried emitter's request.
#[derive(Debug)]
pub struct RequestOutput {
    pub emitter: usize,
    /// The register of the count.
    pub asked: usize,
    /// A column or a register for each.
    pub captures: Vec<Place>,
}

/// The register that a view leaves its sorting key in, after the record's eight.
pub const KEY: usize = 8;

#[derive(Debug)]
pub struct SpritePrograms {
    pub pool: usize,
    pub material: Arc<Material>,
    /// Its `material` is the world's to number.
    pub style: Style,
    pub turns_with_instance: bool,
    /// Whether its group is sorted by key.
    pub keyed: bool,
    /// How many records each particle has.
    pub records: usize,
    /// For when no instance is scaled, and for when one is.
    pub view: [Program; 2],
    /// For when none is scaled, and none is between two ticks.
    pub view_on_tick: Program,
    pub extent: Program,
    pub inspect: Program,
}

/// Layers whose sprites are ordered together.
#[derive(Debug)]
pub struct Group {
    /// Indices into [`Programs::sprites`].
    pub sprites: Vec<usize>,
    pub order: Order,
    pub joints: Joints,
}

/// Which of a group's records are joined into ribbons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joints {
    None,
    /// Each particle has this many.
    Each(usize),
    /// Particles with the same key.
    Particles,
}

impl Group {
    /// Whether the pools' own order, forwards or backwards, is not enough.
    pub fn is_keyed(&self) -> bool {
        self.sprites.len() > 1
            || self.joints == Joints::Particles
            || matches!(self.order, Order::Depth | Order::Distance)
    }
}

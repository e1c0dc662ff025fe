//! Turns formulas into kernels, by giving every input and output its place.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use brisance_effect::{DEFAULT_CAPACITY, IndexMap, Layer, Motion, Space, Value};
use brisance_kernel::{Kernel, Num, Place};
use glam::Vec3;
use indexmap::IndexSet;

use super::brood::Brood;
use super::formulas::{Formulas, Look, PoolFormulas};
use super::plan::{Plan, ROOT};
use super::program::*;
use super::step::Step;
use super::storage::Storage;
use crate::language::{Context, Input, Row, Slot, Transient};
use crate::{Material, RibbonStyle, Style};

/// Keeps the corners of even the largest sprite finite.
const FARTHEST_PIVOT: f32 = 1e9;

struct Linker<'a, 'g> {
    cx: &'a Context<'g>,
    plan: &'a Plan<'g>,
    storage: Storage,
    /// For each pool, the column of each stored slot.
    columns: Vec<BTreeMap<Slot, usize>>,
}

/// Which step of a pool a kernel takes.
#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Update,
    GeneralUpdate,
    /// With what it reads of its source.
    Birth(&'a BTreeSet<Slot>),
}

pub fn link<'g>(
    cx: &Context<'g>,
    plan: &Plan<'g>,
    formulas: Formulas<'g>,
    mut broods: Vec<Option<Brood>>,
    operations: usize,
) -> Programs {
    let (effect, storage) = (cx.effect, Storage::new(cx, plan, &formulas));
    let columns =
        storage.columns.iter().map(|slots| slots.iter().copied().zip(OWNER + 1..).collect()).collect();
    let linker = Linker { cx, plan, storage, columns };
    let (mut pools, mut emitters, mut sprites) = (Vec::new(), Vec::new(), Vec::new());
    let mut props = Vec::new();
    for (index, pool) in formulas.pools.iter().enumerate() {
        props.extend(pool.props.iter().map(|look| PropProgram {
            color_space: cx.color_space(plan.pools[index].layer),
            pool: index,
            prop: look.prop.clone(),
            program: linker.reader(index, &look.outputs),
        }));
        pools.push(linker.pool(index, pool));
        for (&emitter, birth) in plan.pools[index].own.iter().zip(&pool.births) {
            let captures = &linker.storage.captures[emitter];
            let birth = linker.step(index, birth, Kind::Birth(captures));
            emitters.push(EmitterPrograms {
                pool: index,
                source: plan.emitters[emitter].source,
                captures: captures.len(),
                gap: captures.iter().position(|&slot| slot == Slot::Request(emitter, Transient::Gap)),
                birth,
                brood: broods[emitter].take(),
            });
        }
        if let (Some(look), Some(layer)) = (&pool.look, plan.pools[index].layer) {
            let keyed = formulas
                .groups
                .iter()
                .any(|group| group.is_keyed() && group.sprites.contains(&sprites.len()));
            sprites.extend(linker.sprite(index, layer, look, keyed));
        }
    }
    let budget = |(index, &budget)| {
        let on_it = |pool: &usize| pools[*pool].budget == Some(index);
        BudgetPrograms {
            budget,
            users: (0..pools.len()).filter(on_it).filter(|&pool| !pools[pool].carrier).collect(),
            emitters: (0..pools.len()).filter(on_it).flat_map(|pool| plan.pools[pool].own.clone()).collect(),
        }
    };
    let padded = |numbers: &[f32]| std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0));
    let constants = |table: &IndexMap<String, Value>| -> IndexMap<_, _> {
        table
            .iter()
            .map(|(name, value)| (name.clone(), padded(value.as_constant().unwrap_or_default())))
            .collect()
    };
    Programs {
        variant: cx.variant,
        operations,
        tick: effect.tick,
        interpolate: effect.interpolate,
        freeze_unseen_after: effect.freeze_unseen_after,
        params: constants(&effect.params),
        state: constants(&effect.state).into_values().collect(),
        each_tick: (!formulas.state.is_empty()).then(|| linker.reader(ROOT, &formulas.state)),
        warm_up: (f64::from(effect.warm_up) / effect.tick - f64::from(super::TICK_SLACK)).ceil() as u32,
        default_wind: effect.default_wind.unwrap_or_default(),

        reads_viewer: cx.mentions(Row::Viewer),
        props,
        budgets: effect.budgets.values().enumerate().map(budget).collect(),
        root_birth: linker.step(ROOT, &formulas.pools[ROOT].births[0], Kind::Birth(&BTreeSet::new())),
        pools,
        emitters,
        sprites,
        groups: formulas.groups,
    }
}

impl<'g> Linker<'_, 'g> {
    fn pool(&self, index: usize, PoolFormulas { update, folded, .. }: &PoolFormulas<'g>) -> PoolPrograms {
        let (plan, columns) = (&self.plan.pools[index], &self.columns[index]);
        let positions = (0..3).filter_map(|axis| Some((*columns.get(&Slot::Position(axis))?, axis)));
        let is_visible = plan.layer.is_some_and(|layer| layer.sprite.is_some() || layer.mesh.is_some());
        let ribbon = plan.layer.and_then(|layer| layer.sprite.as_ref()?.ribbon.as_ref());
        PoolPrograms {
            is_visible,
            thins: is_visible && ribbon.is_none_or(|ribbon| ribbon.resolved_segments().is_some()),
            slots: columns.keys().copied().collect(),
            folded: folded.clone(),
            name: plan.path.0.last().map_or("", String::as_str).into(),
            capacity: plan.layer.and_then(|layer| layer.capacity).unwrap_or(DEFAULT_CAPACITY),
            budget: plan.layer.and_then(|layer| self.cx.effect.budgets.get_index_of(layer.budget.as_ref()?)),
            carrier: plan.layer.is_some_and(|layer| layer.carrier),
            columns: columns.len() + 1,
            seed: columns.get(&Slot::Seed).copied(),
            anchored: positions.filter(|_| plan.space == Space::World).collect(),
            update: self.step(index, update, Kind::Update),
            general_update: self.step(index, update, Kind::GeneralUpdate),
            cast: (!update.ray.is_empty()).then(|| CastProgram {
                program: self.reader(index, &update.ray),
                filter: plan.layer.iter().flat_map(|layer| &layer.motion).find_map(|step| match step {
                    Motion::Cast(cast) => cast.filter.clone(),
                    Motion::Collide(collide) => collide.filter.clone(),
                    _ => None,
                }),
                answers: (0..4)
                    .filter_map(|answer| Some((*columns.get(&Slot::Hit(answer))?, answer)))
                    .collect(),
            }),
        }
    }

    /// Simplifies formulas for instances whose scale is 1.
    fn unscale(&self, roots: &mut [Num<'g>]) {
        let cx = self.cx;
        cx.graph.substitute(roots, |id| (cx.graph.input(id) == cx.scale()).then(|| cx.number(1.0)));
    }

    /// A program that leaves `roots` in the first registers.
    fn reader(&self, pool: usize, roots: &[Num<'g>]) -> Program {
        let outputs: Vec<_> = (0..).map(Place::Register).zip(roots.iter().copied()).collect();
        self.program(pool, &outputs, roots.len(), None)
    }

    fn step(&self, pool: usize, step: &Step<'g>, kind: Kind) -> StepProgram {
        let cx = self.cx;
        let ticking =
            if kind == Kind::GeneralUpdate { cx.instance(Row::Clock, 0) } else { cx.graph.truth(true) };
        let column = |(&slot, &column): (&Slot, &usize)| {
            (Place::Column(column), ticking.select(step.slots[&slot], cx.input(Input::State(slot))))
        };
        let mut outputs: Vec<_> = self.columns[pool].iter().map(column).collect();
        let (mut registers, mut requests) = (IndexSet::from([step.died & ticking]), Vec::new());
        // Emitters capture many of the same values.
        let mut register_of = |value| registers.insert_full(value).0;
        for &emitter in &self.plan.pools[pool].carried {
            // The root's birth asks for nothing, and nor does an emitter that is known to be idle.
            let asked = step.slots.get(&Slot::Request(emitter, Transient::Asked));
            if let Some(&asked) = asked.filter(|asked| asked.constant_bits() != Some(0)) {
                let first = register_of(asked & ticking);
                let place = |slot: &Slot| {
                    self.columns[pool]
                        .get(slot)
                        .copied()
                        .map_or_else(|| Place::Register(register_of(step.slots[slot])), Place::Column)
                };
                requests.push(RequestOutput {
                    emitter,
                    asked: first,
                    captures: self.storage.captures[emitter].iter().map(place).collect(),
                });
            }
        }
        let birth_inputs = registers.len();
        outputs.extend((DIED..).map(Place::Register).zip(registers));
        if kind == Kind::Update {
            let mut roots: Vec<_> = outputs.iter().map(|&(_, root)| root).collect();
            self.unscale(&mut roots);
            outputs.iter_mut().zip(roots).for_each(|(output, root)| output.1 = root);
        }
        let captures = if let Kind::Birth(captures) = kind { Some(captures) } else { None };
        StepProgram { program: self.program(pool, &outputs, birth_inputs, captures), requests, birth_inputs }
    }

    fn sprite(&self, pool: usize, layer: &Layer, look: &Look<'g>, keyed: bool) -> Option<SpritePrograms> {
        let (cx, sprite) = (self.cx, layer.sprite.as_ref()?);
        let program = |roots: &[Num<'g>]| self.reader(pool, roots);
        let record = &look.sprite.record[..if keyed { KEY + 1 } else { KEY }];
        let mut unscaled = record.to_vec();
        let (mut on_tick, backs) = (record.to_vec(), [look.back, cx.instance(Row::View, 3)]);
        cx.graph.replace(&mut on_tick, |part| backs.contains(&part).then(|| cx.number(0.0)));
        [&mut unscaled, &mut on_tick].into_iter().for_each(|record| self.unscale(record));
        let (mut passes, unit) = (sprite.resolved_passes(), cx.variant.space.units_per_metre);
        for pass in &mut passes {
            (pass.soft, pass.distortion) =
                (pass.soft * unit, pass.distortion.map(|distance| distance * unit));
        }
        Some(SpritePrograms {
            pool,
            material: Arc::new(Material { passes, color_space: cx.color_space(Some(layer)) }),
            style: Style {
                material: 0,
                facing: sprite.resolved_facing(),
                mirror: sprite.mirror,
                frame_steps: super::look::frame_steps(sprite),
                axis: look.sprite.fixed_axis,
                up: sprite.up.map(|up| Vec3::from(up).as_dvec3().normalize_or_zero().as_vec3().into()),
                toward_eye: sprite.toward_eye,
                pivot: sprite.pivot.unwrap_or([0.5; 2]).map(|at| at.clamp(-FARTHEST_PIVOT, FARTHEST_PIVOT)),
                spin: sprite.spin,
                sheet: sprite.sheet.unwrap_or([1; 2]),
                ribbon: sprite.ribbon.as_ref().map(|ribbon| RibbonStyle {
                    has_axis: sprite.axis.is_some(),
                    ring: ribbon.ring.is_some(),
                    repeats: ribbon.v.is_none() && ribbon.resolved_segments().is_none(),
                    fade_ends: ribbon.fade_ends,
                }),
            },
            turns_with_instance: look.sprite.turns_with_instance,
            keyed,
            records: sprite
                .ribbon
                .as_ref()
                .and_then(|ribbon| ribbon.resolved_segments())
                .map_or(1, |count| usize::from(count) + 1),
            view: [program(&unscaled), program(record)],
            view_on_tick: program(&on_tick),
            extent: program(&look.sprite.extent),
            inspect: program(&look.inspection),
        })
    }

    /// Input registers start at `first`: a birth's index, count and `captures`, then instance rows.
    fn program(
        &self,
        pool: usize,
        outputs: &[(Place, Num)],
        first: usize,
        captures: Option<&BTreeSet<Slot>>,
    ) -> Program {
        let mut registers = first + captures.map_or(0, |captures| 2 + captures.len());
        let (mut rows, mut reads) = (Vec::<RowInput>::new(), Vec::new());
        let kernel = Kernel::compile(self.cx.graph, outputs, |id| match self.cx.input_of(id) {
            Input::State(slot) => {
                reads.push(self.columns[pool][&slot]);
                Place::Column(self.columns[pool][&slot])
            }
            Input::Index => Place::Register(first),
            Input::Count => Place::Register(first + 1),
            Input::Parent(slot) => {
                Place::Register(first + 2 + captures.map_or(0, |all| all.range(..slot).count()))
            }
            Input::Uniform(index) => Place::Uniform(index),
            Input::Instance(row, component) => {
                let at = rows.iter().position(|known| known.row == row.index()).unwrap_or_else(|| {
                    rows.push(RowInput { row: row.index(), register: registers, read: [0; 4] });
                    registers += 4;
                    rows.len() - 1
                });
                rows[at].read[component] = u32::MAX;
                Place::Register(rows[at].register + component)
            }
        });
        Program { kernel, rows, reads, registers }
    }
}

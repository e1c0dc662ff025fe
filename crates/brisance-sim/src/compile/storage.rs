//! Decides what is stored: only slots that vary and that something reads later.

use std::collections::{BTreeMap, BTreeSet};

use brisance_kernel::Num;

use super::formulas::{Formulas, PoolFormulas};
use super::plan::Plan;
use super::step::Step;
use crate::language::{Context, Input, Slot, Transient};

pub struct Storage {
    /// For each pool, the slots that become columns.
    pub columns: Vec<BTreeSet<Slot>>,
    /// For each emitter, the source's slots that its births read.
    pub captures: Vec<BTreeSet<Slot>>,
}

/// Puts their values in place of the slots that every birth sets alike and no update changes.
pub fn fold_constant_slots<'g>(cx: &Context<'g>, pool: &mut PoolFormulas<'g>) {
    let Some((first, others)) = pool.births.split_first() else { return };
    let shared = |slot: &Slot, value: &Num<'g>| {
        value.constant_bits().is_some() && others.iter().all(|birth| birth.slots[slot] == *value)
    };
    let stored = first
        .slots
        .iter()
        .filter(|(slot, value)| !matches!(slot, Slot::Request(..) | Slot::Hit(_)) && shared(slot, value));
    let mut constants: BTreeMap<_, _> = stored.map(|(&slot, &value)| (slot, value)).collect();
    let substitute = |roots: &mut [Num<'g>], constants: &BTreeMap<Slot, Num<'g>>| {
        cx.graph.substitute(roots, |id| match cx.input_of(id) {
            Input::State(slot) => constants.get(&slot).copied(),
            _ => None,
        });
    };
    // Assume that all stay constant, and drop those that do not until the assumption holds.
    // Folding is optional, so a chain that takes implausibly long to settle is simply stored.
    for round in 0.. {
        let mut updated: Vec<_> = constants.keys().map(|slot| pool.update.slots[slot]).collect();
        substitute(&mut updated, &constants);
        let (assumed, mut updated) = (constants.len(), updated.into_iter());
        constants.retain(|_, value| updated.next() == Some(*value) && round < 8);
        if constants.len() == assumed {
            break;
        }
    }
    pool.folded =
        constants.iter().filter_map(|(&slot, value)| Some((slot, value.constant_bits()?))).collect();
    let mut roots: Vec<_> = pool.state_readers().map(|root| *root).collect();
    substitute(&mut roots, &constants);
    pool.state_readers().zip(roots).for_each(|(root, folded)| *root = folded);
}

/// Puts their values in place of what a pool's births read of their sources, where every request would hold the same.
pub fn fold_constant_captures<'g>(
    cx: &Context<'g>,
    plan: &Plan,
    pools: &mut [PoolFormulas<'g>],
    pool: usize,
) {
    for (own, &emitter) in plan.pools[pool].own.iter().enumerate() {
        let source = &pools[plan.emitters[emitter].source];
        let asks = |step: &&Step| step.slots.contains_key(&Slot::Request(emitter, Transient::Asked));
        let steps = source.births.iter().chain(std::slice::from_ref(&source.update)).filter(asks);
        let constant = |slot: Slot| {
            let mut values = steps.clone().map(|step| step.slots.get(&slot).copied());
            let first = values.next()??;
            // Thinning stretches the gap.
            let is_fixed = first.constant()? == 0.0 || slot != Slot::Request(emitter, Transient::Gap);
            (is_fixed && values.all(|value| value == Some(first))).then_some(first)
        };
        let mut roots: Vec<_> = pools[pool].births[own].slots.values().copied().collect();
        cx.graph.substitute(&mut roots, |id| match cx.input_of(id) {
            Input::Parent(slot) => constant(slot),
            _ => None,
        });
        pools[pool].births[own].slots.values_mut().zip(roots).for_each(|(root, folded)| *root = folded);
    }
}

impl Storage {
    pub fn new<'g>(cx: &Context<'g>, plan: &Plan, formulas: &Formulas<'g>) -> Self {
        let mut storage = Self {
            columns: vec![BTreeSet::new(); plan.pools.len()],
            captures: vec![BTreeSet::new(); plan.emitters.len()],
        };
        let mut stale: BTreeSet<_> = (0..plan.pools.len()).collect();
        while let Some(index) = stale.pop_last() {
            let (pool, formulas) = (&plan.pools[index], &formulas.pools[index]);
            let mut roots = storage.outputs(plan, index, &formulas.update);
            roots.extend(formulas.outward());
            for id in cx.graph.inputs_of(&roots) {
                if let Input::State(slot) = cx.input_of(id)
                    && storage.columns[index].insert(slot)
                {
                    stale.insert(index);
                }
            }
            for (&emitter, birth) in pool.own.iter().zip(&formulas.births) {
                for id in cx.graph.inputs_of(&storage.outputs(plan, index, birth)) {
                    if let Input::Parent(slot) = cx.input_of(id)
                        && storage.captures[emitter].insert(slot)
                    {
                        stale.insert(plan.emitters[emitter].source);
                    }
                }
            }
        }
        storage
    }

    /// The slots of an emitter's request, in order.
    pub fn request(&self, emitter: usize) -> impl Iterator<Item = Slot> {
        std::iter::once(Slot::Request(emitter, Transient::Asked))
            .chain(self.captures[emitter].iter().copied())
    }

    fn outputs<'g>(&self, plan: &Plan, pool: usize, step: &Step<'g>) -> Vec<Num<'g>> {
        let requests = plan.pools[pool].carried.iter().flat_map(|&emitter| self.request(emitter));
        let slots = self.columns[pool].iter().copied().chain(requests);
        slots.filter_map(|slot| step.slots.get(&slot).copied()).chain([step.died]).collect()
    }
}

//! From an effect to kernels.
//!
//! Every step of every layer is first written as formulas over all that a particle could know. Then
//! what nothing reads is dropped, and the rest is given columns and registers.

mod birth;
mod brood;
mod collision;
mod forces;
mod formulas;
mod link;
mod look;
mod motion;
mod plan;
pub mod program;
mod props;
mod shape;
mod steering;
mod step;
mod storage;
mod surface;
mod timing;
mod variant;

use brisance_effect::{Effect, Problem};
use brisance_kernel::{Graph, StandardFloats};

pub use motion::TICK_SLACK;
pub use plan::ROOT;
use program::Programs;
pub use variant::{CompiledEffect, Variant};

use crate::language::{Context, Input, Slot};

/// Checks an effect, down to the names and types in its expressions, and prepares its kernels.
pub fn compile(effect: &Effect) -> Result<CompiledEffect, Vec<Problem>> {
    compile_keeping(effect, None)
}

/// Like [`compile`], but every sprite keeps its seed, by which it can be found in another world.
pub fn compile_with_ids(effect: &Effect) -> Result<CompiledEffect, Vec<Problem>> {
    compile_keeping(effect, Some(Slot::Seed))
}

/// The checks of [`compile`], without the kernels, which take most of its time and all of its memory.
///
/// Returns the problems, and how many [operations](crate::limits::OPERATIONS) it took to find them.
pub fn check(effect: &Effect) -> (Vec<Problem>, usize) {
    let plan = match valid_plan(effect) {
        Ok(plan) => plan,
        Err(problems) => return (problems, 0),
    };
    let (_floats, graph) = (StandardFloats::enter(), Graph::new());
    let cx = Context::new(&graph, effect, Variant::default());
    (formulas::Formulas::new(&cx, &plan).err().unwrap_or_default(), cx.operations())
}

fn valid_plan(effect: &Effect) -> Result<plan::Plan<'_>, Vec<Problem>> {
    let none = |problems: Vec<Problem>| if problems.is_empty() { Ok(()) } else { Err(problems) };
    none(effect.validate())?;
    let plan = plan::Plan::new(effect);
    none(plan.clashes(effect)).map(|()| plan)
}

fn compile_keeping(effect: &Effect, kept: Option<Slot>) -> Result<CompiledEffect, Vec<Problem>> {
    let plain = programs(effect, valid_plan(effect)?, kept, Variant::default())?;
    Ok(CompiledEffect::new(effect.clone(), kept, plain))
}

fn programs(
    effect: &Effect,
    plan: plan::Plan,
    kept: Option<Slot>,
    variant: Variant,
) -> Result<Programs, Vec<Problem>> {
    let _floats = StandardFloats::enter();
    let graph = Graph::new();
    let cx = Context::new(&graph, effect, variant);
    let mut formulas = formulas::Formulas::new(&cx, &plan)?;
    let operations = cx.operations();
    for look in formulas.pools.iter_mut().flat_map(|pool| &mut pool.look) {
        look.inspection.extend(kept.map(|slot| cx.input(Input::State(slot))));
    }
    let broods = brood::broods(&cx, &plan, &formulas);
    for pool in 0..formulas.pools.len() {
        storage::fold_constant_captures(&cx, &plan, &mut formulas.pools, pool);
        storage::fold_constant_slots(&cx, &mut formulas.pools[pool]);
    }
    Ok(link::link(&cx, &plan, formulas, broods, operations))
}

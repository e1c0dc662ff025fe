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

fn compile_keeping(effect: &Effect, kept: Option<Slot>) -> Result<CompiledEffect, Vec<Problem>> {
    let none = |problems: Vec<Problem>| if problems.is_empty() { Ok(()) } else { Err(problems) };
    none(effect.validate())?;
    let plan = plan::Plan::new(effect);
    none(plan.clashes(effect))?;
    Ok(CompiledEffect::new(effect.clone(), kept, programs(effect, plan, kept, Variant::default())?))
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
    for look in formulas.pools.iter_mut().flat_map(|pool| &mut pool.look) {
        look.inspection.extend(kept.map(|slot| cx.input(Input::State(slot))));
    }
    let broods = brood::broods(&cx, &plan, &formulas);
    formulas.pools.iter_mut().for_each(|pool| storage::fold_constant_slots(&cx, pool));
    Ok(link::link(&cx, &plan, formulas, broods))
}

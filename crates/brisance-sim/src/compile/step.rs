//! Whole steps of a pool's particles: an update or a birth, with the emitters that they carry.

use std::collections::BTreeMap;
use std::rc::Rc;

use brisance_effect::FieldPath;
use brisance_kernel::{Num, hash};

use super::birth::newborn;
use super::collision::Hit;
use super::look::look_scope;
use super::motion::{Advanced, advance};
use super::plan::{Plan, ROOT};
use super::timing::{Begin, Timing};
use crate::language::{Context, Input, Lowered, Particle, Row, Scope, Seeds, Slot, Writable, key_of};

/// Everything that is known of a particle after a step.
pub struct Step<'g> {
    pub slots: BTreeMap<Slot, Num<'g>>,
    /// A mask.
    pub died: Num<'g>,
    /// See [`Advanced::ray`].
    pub ray: Vec<Num<'g>>,
}

/// Tells an emitter's random numbers from those of the others on the same source.
pub fn emitter_key(plan: &Plan, emitter: usize) -> u32 {
    let pool = &plan.pools[plan.emitters[emitter].pool];
    hash(key_of(&pool.path), (emitter - pool.own[0]) as u32)
}

/// What `parent.NAME` means for the emitters on a pool's particle.
pub fn source_scope<'g>(
    cx: &'g Context<'g>,
    plan: &'g Plan<'g>,
    pool: usize,
    particle: Particle<'g>,
) -> Rc<Scope<'g>> {
    let seed = particle.seed;
    Rc::new(match plan.pools[pool].layer {
        Some(layer) => look_scope(cx, layer, &plan.pools[pool].path, particle),
        None => {
            let scope = Scope::of_particle(cx, particle);
            // An instance may outlive a float's count of ticks.
            scope.seeds.set(Seeds::new(seed, cx.instance(Row::Clock, 2)));
            scope
        }
    })
}

pub fn update<'g>(cx: &'g Context<'g>, plan: &'g Plan<'g>, pool: usize) -> Lowered<Step<'g>> {
    let particle = plan.particle(cx, pool, Input::State);
    let Some(layer) = plan.pools[pool].layer else { return update_root(cx, plan, particle) };
    let advanced = advance(
        &plan.pools[pool].adopt(Scope::of_particle(cx, particle)),
        layer,
        &plan.pools[pool].path,
        cx.number(1.0),
        Hit::from_columns(cx),
    )?;
    with_emitters(cx, plan, pool, advanced, Begin::FromColumns)
}

/// The root particle ends when the instance is stopped, or when none of its emitters has more to do.
fn update_root<'g>(cx: &'g Context<'g>, plan: &'g Plan<'g>, particle: Particle<'g>) -> Lowered<Step<'g>> {
    let (path, stopped) = (cx.instance_vector(Row::Path), !cx.instance(Row::Clock, 3));
    let advanced =
        Advanced { ticks: cx.number(1.0), seconds: cx.number(cx.tick), path, ..Advanced::still(particle) };
    let (mut slots, mut all_done) = (BTreeMap::new(), cx.graph.truth(true));
    for mut timing in timings(cx, plan, ROOT, &advanced.particle, Begin::FromColumns)? {
        timing.step(&advanced, stopped)?;
        all_done = all_done & timing.done();
        slots.extend(timing.slots);
    }
    Ok(Step { slots, died: stopped | all_done, ray: Vec::new() })
}

/// The root particle is made before its instance's first tick, so its emitters only start.
pub fn root_birth<'g>(cx: &'g Context<'g>, plan: &'g Plan<'g>) -> Lowered<Step<'g>> {
    let timings = timings(cx, plan, ROOT, &plan.particle(cx, ROOT, Input::State), Begin::Afresh)?;
    Ok(Step {
        slots: timings.into_iter().flat_map(|timing| timing.slots).collect(),
        died: cx.graph.truth(false),
        ray: Vec::new(),
    })
}

pub fn birth<'g>(cx: &'g Context<'g>, plan: &'g Plan<'g>, emitter: usize) -> Lowered<Step<'g>> {
    with_emitters(cx, plan, plan.emitters[emitter].pool, newborn(cx, plan, emitter)?, Begin::Afresh)
}

fn with_emitters<'g>(
    cx: &'g Context<'g>,
    plan: &'g Plan<'g>,
    pool: usize,
    advanced: Advanced<'g>,
    begin: Begin,
) -> Lowered<Step<'g>> {
    let mut slots = advanced.particle.slots();
    slots.extend(Hit::miss(cx).slots());
    for mut timing in timings(cx, plan, pool, &advanced.particle, begin)? {
        timing.step(&advanced, cx.graph.truth(false))?;
        slots.extend(timing.slots);
    }
    Ok(Step { slots, died: advanced.died, ray: advanced.ray })
}

fn timings<'g>(
    cx: &'g Context<'g>,
    plan: &'g Plan<'g>,
    pool: usize,
    particle: &Particle<'g>,
    begin: Begin,
) -> Lowered<Vec<Timing<'g, 'g>>> {
    let timing = |&index: &usize| {
        let emitter = &plan.emitters[index];
        let parent =
            source_scope(cx, plan, pool, particle.clone().seen_from(cx, plan.pools[emitter.pool].space));
        Timing::new(plan, index, parent, begin)
    };
    plan.pools[pool].carried.iter().map(timing).collect()
}

/// The effect's state after its `each_tick`: four values for each variable. Empty without a script.
pub fn effect_state<'g>(cx: &'g Context<'g>) -> Lowered<Vec<Num<'g>>> {
    let Some(script) = &cx.effect.each_tick else { return Ok(Vec::new()) };
    let scope = Scope::new(cx, Seeds::new(cx.instance(Row::Origin, 3), cx.instance(Row::Clock, 2)));
    scope.bind("dt", cx.number(cx.tick));
    scope.writable.replace(Writable(cx.effect.state.keys().cloned().collect()));
    scope.script(script, &FieldPath::default().join("each_tick"))?;
    let padded = |name: &String| {
        scope.get(name).map(|value| [0, 1, 2, 3].map(|at| value.get(at).map_or(cx.number(0.0), |&own| own)))
    };
    Ok(cx.effect.state.keys().map(padded).collect::<Lowered<Vec<_>>>()?.concat())
}

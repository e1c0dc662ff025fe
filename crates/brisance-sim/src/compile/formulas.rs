//! All of an effect's formulas, before anything is known of what must be stored.

use brisance_effect::{IndexMap, Problem};
use brisance_kernel::Num;

use super::look::{self, SpriteLook};
use super::plan::{Plan, ROOT};
use super::program::{Group, Joints};
use super::props::{PropLook, props};
use super::steering::Steering;
use super::step::{self, Step};
use crate::language::{Context, Lowered, Row, Slot, Uniform};

pub struct Formulas<'g> {
    pub pools: Vec<PoolFormulas<'g>>,
    pub groups: Vec<Group>,
    /// See [`step::effect_state`].
    pub state: Vec<Num<'g>>,
}

pub struct PoolFormulas<'g> {
    pub update: Step<'g>,
    /// One for each of its emitters; the root has one of its own.
    pub births: Vec<Step<'g>>,
    pub look: Option<Look<'g>>,
    pub props: Vec<PropLook<'g>>,
    /// The bits of the slots that are constant, and so not stored.
    pub folded: Vec<(Slot, u32)>,
}

pub struct Look<'g> {
    pub sprite: SpriteLook<'g>,
    pub inspection: Vec<Num<'g>>,
    /// How many of its own ticks the sprite looks back.
    pub back: Num<'g>,
}

impl<'g> PoolFormulas<'g> {
    /// The formulas whose results leave the pool, whatever is stored.
    pub fn outward(&self) -> impl Iterator<Item = Num<'g>> {
        let looks = self
            .look
            .iter()
            .flat_map(|look| look.sprite.record.iter().chain(&look.sprite.extent).chain(&look.inspection));
        looks.chain(self.props.iter().flat_map(|prop| &prop.outputs)).chain(&self.update.ray).copied()
    }

    /// Every formula that reads the pool's columns.
    pub fn state_readers(&mut self) -> impl Iterator<Item = &mut Num<'g>> {
        let looks = self.look.iter_mut().flat_map(|look| {
            look.sprite
                .record
                .iter_mut()
                .chain(&mut look.sprite.extent)
                .chain(&mut look.inspection)
                .chain([&mut look.back])
        });
        self.update
            .slots
            .values_mut()
            .chain([&mut self.update.died])
            .chain(&mut self.update.ray)
            .chain(looks)
            .chain(self.props.iter_mut().flat_map(|prop| &mut prop.outputs))
    }
}

impl<'g> Formulas<'g> {
    pub fn new(cx: &'g Context<'g>, plan: &'g Plan<'g>) -> Result<Self, Vec<Problem>> {
        settle_widths(cx, plan);
        let groups = groups(plan);
        let mut problems = Vec::new();
        let mut style = 0;
        let mut pools = Vec::new();
        for (index, pool) in plan.pools.iter().enumerate() {
            let births: Vec<_> = match index {
                ROOT => vec![step::root_birth(cx, plan)],
                _ => pool.own.iter().map(|&emitter| step::birth(cx, plan, emitter)).collect(),
            };
            let births: Vec<_> = births.into_iter().map(|birth| noted(birth, &mut problems)).collect();
            // A variable that could not be lowered has no width, and would only cause false reports.
            let Some(births) = births.into_iter().collect() else { continue };
            let update = noted(step::update(cx, plan, index), &mut problems);
            let look = noted(pool_look(cx, plan, index, style, &groups), &mut problems);
            style += usize::from(pool.layer.is_some_and(|layer| layer.sprite.is_some()));
            pools.extend(update.zip(look).map(|(update, (look, props))| PoolFormulas {
                update,
                births,
                look,
                props,
                folded: Vec::new(),
            }));
        }
        let state = noted(step::effect_state(cx), &mut problems).unwrap_or_default();
        if problems.is_empty() { Ok(Self { pools, groups, state }) } else { Err(problems) }
    }
}

/// Keeps the value, or notes the problem once.
fn noted<T>(result: Lowered<T>, problems: &mut Vec<Problem>) -> Option<T> {
    const MOST_REPORTED: usize = 20;
    let note = |problem: Box<Problem>| {
        if problems.len() < MOST_REPORTED && !problems.contains(&problem) {
            problems.push(*problem);
        }
    };
    result.map_err(note).ok()
}

/// A variable is as wide as its value at birth, which may depend on its parent's variables.
fn settle_widths<'g>(cx: &'g Context<'g>, plan: &'g Plan<'g>) {
    let with_vars =
        || (0..plan.emitters.len()).filter(|&emitter| !plan.emitters[emitter].fields.vars.is_empty());
    let inherits = with_vars().any(|emitter| plan.emitters[emitter].source != ROOT);
    loop {
        // Faults are found again, and reported, once the widths are right.
        with_vars().for_each(|emitter| drop(super::birth::newborn(cx, plan, emitter)));
        if !(plan.widened.take() && inherits) {
            break;
        }
    }
}

fn groups(plan: &Plan) -> Vec<Group> {
    let sprites = plan.pools.iter().filter_map(|pool| pool.layer?.sprite.as_ref());
    let mut groups = IndexMap::<Result<&String, usize>, Group>::new();
    for (index, sprite) in sprites.enumerate() {
        let joints = match sprite.ribbon.as_ref().map(|ribbon| ribbon.resolved_segments()) {
            None => Joints::None,
            Some(None) => Joints::Particles,
            Some(Some(segments)) => Joints::Each(usize::from(segments) + 1),
        };
        let group = groups.entry(sprite.group.as_ref().ok_or(index));
        group.or_insert(Group { sprites: Vec::new(), order: sprite.order, joints }).sprites.push(index);
    }
    groups.into_values().collect()
}

fn pool_look<'g>(
    cx: &'g Context<'g>,
    plan: &'g Plan<'g>,
    pool: usize,
    style: usize,
    groups: &[Group],
) -> Lowered<(Option<Look<'g>>, Vec<PropLook<'g>>)> {
    let Some(layer) = plan.pools[pool].layer else { return Ok((None, Vec::new())) };
    let (path, at): (_, &dyn Fn(_) -> Lowered<_>) =
        (&plan.pools[pool].path, &|back| Ok(look::looking_back(cx, plan, pool, back)?.0));
    let back = if cx.effect.interpolate { cx.instance(Row::View, 3) } else { cx.number(0.0) };
    let steering = Steering::new(cx, pool);
    let inspection =
        look::inspection(&at(cx.uniform(Uniform::LookBack, 1)[0])?, steering, layer.sprite.as_ref())?;
    let group = groups.iter().find(|group| group.sprites.contains(&style));
    let look = layer.sprite.as_ref().zip(group).map(|(sprite, group)| -> Lowered<_> {
        let (scope, back) = look::looking_back(cx, plan, pool, back)?;
        let sprite = look::sprite(&scope, sprite, &path.join("sprite"), style as u32, group.order, steering)?;
        Ok(Look { sprite, inspection, back })
    });
    Ok((look.transpose()?, props(layer, path, steering, || at(back), || at(cx.number(0.0)))?))
}

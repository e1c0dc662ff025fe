//! How a particle starts.

use std::rc::Rc;

use brisance_effect::{Direction, Problem, Space, Spread};
use brisance_kernel::Num;
use indexmap::IndexMap;

use super::collision::Hit;
use super::motion::{Advanced, advance};
use super::plan::{EmitterPlan, Plan};
use super::shape::{direction_in, point_in};
use super::steering::Steering;
use super::step::{emitter_key, source_scope};
use super::timing::{Begin, Timing};
use crate::language::{
    Context, Definitions, Input, Lowered, Particle, Scope, Seeds, Slot, Transient, Vector, Writable,
};

const FIELDS: [&str; 8] =
    ["normal", "lifetime", "offset", "direction", "speed", "position", "world_position", "velocity"];

/// The birth fields of an emitter.
struct Fields<'g> {
    emitter: &'g EmitterPlan,
    space: Space,
    /// Where the source was at the birth, as this layer stores positions.
    source: Vector<'g>,
}

/// A newborn of an emitter, at the end of the tick of its birth.
pub fn newborn<'g>(cx: &'g Context<'g>, plan: &'g Plan<'g>, index: usize) -> Lowered<Advanced<'g>> {
    let emitter = &plan.emitters[index];
    let pool = &plan.pools[emitter.pool];
    let (scope, stored_source, lag) = birth_scope(cx, plan, index)?;

    // Each variable is tried before any fault is reported, since the fault may come of a width not yet known.
    let names: Vec<_> = pool.widths.borrow().keys().cloned().collect();
    let vars: Vec<_> = names.into_iter().map(|name| variable(&scope, plan, emitter, name)).collect();
    let position = stored_source + in_layer_axes(&scope, emitter, pool.space, scope.get("offset")?);
    scope.particle.replace(Some(Particle {
        space: pool.space,
        seed: scope.seeds.get().fixed,
        // Without its top bits, an integer is a finite float.
        strand: plan.particle(cx, emitter.source, Input::Parent).seed.hash(emitter_key(plan, index)) >> 2,
        age: cx.number(0.0),
        lifetime: scope.get("lifetime")?[0],
        position,
        velocity: scope.get("velocity")?,
        collided: cx.graph.truth(false),
        vars: vars.into_iter().collect::<Lowered<IndexMap<_, _>>>()?,
    }));
    if let Some(start) = &emitter.fields.start {
        let writable = ["position", "velocity", "age", "lifetime"].map(String::from).into_iter();
        scope.writable.replace(Writable(writable.chain(pool.widths.borrow().keys().cloned()).collect()));
        scope.script(start, &emitter.table(|own| own.start.is_some()).join("start"))?;
    }
    match (emitter.spawn.spread, pool.layer) {
        (Spread::Time, Some(layer)) => {
            let advanced = advance(
                &pool.adopt(Scope::of_particle(cx, scope.particle())),
                layer,
                &pool.path,
                lag / cx.tick,
                Hit::miss(cx),
            )?;
            // It is shown once, and ends in its next tick if the cause still holds.
            Ok(Advanced { died: cx.graph.truth(false), ..advanced })
        }
        _ => Ok(Advanced::still(scope.particle())),
    }
}

/// The names of an emitter's birth fields, where the source was at the birth, and the seconds since.
fn birth_scope<'g>(
    cx: &'g Context<'g>,
    plan: &'g Plan<'g>,
    index: usize,
) -> Lowered<(Scope<'g>, Vector<'g>, Num<'g>)> {
    let emitter = &plan.emitters[index];
    let (space, key) = (plan.pools[emitter.pool].space, emitter_key(plan, index));
    let request = |what| cx.input(Input::Parent(Slot::Request(index, what)));
    let number = cx.input(Input::Index).to_float();
    let unspent = match emitter.spawn.spread {
        Spread::None => cx.number(0.0),
        _ => 1.0 - (number * request(Transient::Gap) + request(Transient::Lead)).saturate(),
    };
    let mut parent = plan.particle(cx, emitter.source, Input::Parent);
    parent.position = parent.position - Vector::from_fn(3, |axis| request(Transient::Path(axis))) * unspent;
    // The instance is the origin of local space wherever on its path it is.
    let source = match (emitter.source, space) {
        (super::plan::ROOT, Space::Local) => cx.origin(space),
        _ if emitter.fields.inherit.as_ref().is_some_and(|inherit| inherit.position == Some(false)) => {
            cx.origin(space)
        }
        _ => cx.carry(parent.position, parent.space, space),
    };
    let serial = request(Transient::Serial).int_add(cx.input(Input::Index));
    let seed = parent.seed.hash(key).hash(serial.hash(key));
    let parent = source_scope(cx, plan, emitter.source, parent.seen_from(cx, space));

    let names = FIELDS.into_iter().chain(emitter.fields.vars.keys().map(String::as_str));
    let scope = plan.pools[emitter.pool]
        .adopt(Scope::new(cx, Seeds::new(seed, cx.graph.bits(u32::MAX))))
        .with_parent(parent.clone())
        .with_definitions(names, Rc::new(Fields { emitter, space, source }));
    let lag = unspent * request(Transient::Span);
    scope.bind("index", number);
    scope.bind("count", cx.input(Input::Count).to_float());
    scope.bind("serial", serial.to_float());
    scope.bind("lag", lag);
    Timing::new(plan, index, parent, Begin::Afresh)?
        .state_at_birth()?
        .into_iter()
        .for_each(|(name, value)| scope.bind(name, value));
    Ok((scope, source, lag))
}

/// A variable at birth, as wide as the layer keeps it. It is 0 where this emitter does not set it.
fn variable<'g>(
    scope: &Scope<'g>,
    plan: &Plan,
    emitter: &EmitterPlan,
    name: String,
) -> Lowered<(String, Vector<'g>)> {
    let value =
        if emitter.fields.vars.contains_key(&name) { scope.get(&name)? } else { scope.cx.number(0.0).into() };
    let width = &mut plan.pools[emitter.pool].widths.borrow_mut()[&name];
    if value.len() > *width {
        *width = value.len();
        plan.widened.set(true);
    }
    let mismatch = format!(
        "this is {} here, but {} in another emitter",
        Vector::describe(value.len()),
        Vector::describe(*width)
    );
    let value = value.widened(*width).ok_or_else(|| Problem::new(emitter.var_path(&name), mismatch))?;
    Ok((name, value))
}

/// Turns a vector from the emitter's axes to those of the layer's space.
fn in_layer_axes<'g>(
    scope: &Scope<'g>,
    emitter: &EmitterPlan,
    space: Space,
    vector: Vector<'g>,
) -> Vector<'g> {
    let axes = if emitter.fields.world_axes == Some(true) { Space::World } else { Space::Local };
    scope.cx.turn(vector, axes, space)
}

impl<'g> Definitions<'g> for Fields<'g> {
    fn define(&self, scope: &Scope<'g>, name: &str) -> Lowered<Vector<'g>> {
        let (emitter, fields, cx) = (self.emitter, &self.emitter.fields, scope.cx);
        macro_rules! path {
            ($field:ident) => {
                &emitter.table(|own| own.$field.is_some()).join(stringify!($field))
            };
        }
        let turned = |vector| in_layer_axes(scope, emitter, self.space, vector);
        let steering = Steering::new(cx, emitter.pool);
        Ok(match name {
            "lifetime" => {
                steering.lifetime(scope, scope.number_or(&fields.lifetime, path!(lifetime), 1.0)?).into()
            }
            "speed" => steering.speed(scope, scope.number_or(&fields.speed, path!(speed), 0.0)?).into(),
            "offset" => {
                point_in(scope, &fields.shape, path!(shape))?.position
                    + scope.vector_or(&fields.offset, path!(offset), [0.0; 3])?
            }
            "normal" => point_in(scope, &fields.shape, path!(shape))?.normal,
            "direction" => {
                let own = match &fields.direction {
                    Some(Direction::Cone(cone)) => direction_in(scope, cone, path!(direction))?,
                    Some(Direction::Along(vector)) => {
                        scope.shaped(vector, path!(direction), &[3])?.normalize()
                    }
                    None => cx.vector(&[0.0, 1.0, 0.0]),
                };
                steering.direction(scope, fields.direction.as_ref(), path!(direction), own)?
            }
            "position" => self.source + turned(scope.get("offset")?) - cx.origin(self.space),
            "world_position" => cx.world_position(self.source + turned(scope.get("offset")?), self.space),
            "velocity" => {
                let added = scope.vector_or(&fields.add_velocity, path!(add_velocity), [0.0; 3])?;
                let share = fields.inherit.as_ref().and_then(|inherit| inherit.velocity.clone());
                let inherited = scope.get("parent.velocity")?
                    * scope.number_or(&share, &path!(inherit).join("velocity"), 0.0)?;
                turned(scope.get("direction")? * scope.get("speed")?) + added + inherited
            }
            _ => scope.value(&fields.vars[name], &emitter.var_path(name))?,
        })
    }
}

//! Making an effect play as if its instance had started later, or stood elsewhere.

use brisance_effect::{Effect, Emitter, Expression, Layer, Motion, Space, Spawn, Value};
use indexmap::IndexMap;

use super::formulas::{Formulas, Rewritten, Substitute, parse};
use super::rename::Words;

/// When a part starts, in ticks of the whole effect.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// The ticks that run before its first.
    pub wait: u32,
    /// The warm-up of the whole, and its own.
    pub whole_warm_up: u32,
    pub warm_up: u32,
}

/// The emitters whose fields an expression may be read in.
struct Readers(Vec<Reader>);

#[derive(Clone, Copy)]
struct Reader {
    space: Space,
    has_parent: bool,
    starts_at_instance: bool,
    world_axes: bool,
}

impl Reader {
    fn new(space: Space, emitter: &Emitter) -> Self {
        let has_parent = emitter.spawn.as_ref().is_some_and(|spawn| spawn.from.is_some());
        let leaves_parent = emitter.inherit.as_ref().is_some_and(|inherit| inherit.position == Some(false));
        let world_axes = emitter.world_axes == Some(true);
        Self { space, has_parent, starts_at_instance: !has_parent || leaves_parent, world_axes }
    }
}

/// What to take from a name so that a reader sees what it would see in an instance of its own.
type Correction<'a> = &'a dyn Fn(&str, Reader) -> Option<String>;

impl Readers {
    fn correct(&self, formulas: &mut dyn Formulas, correction: Correction) -> Rewritten {
        formulas.substitute(&|name| {
            let mut amounts = self.0.iter().map(|&reader| correction(name, reader));
            let amount = amounts.next().flatten();
            if amounts.any(|other| other != amount) {
                return Err(format!("it has a `define` that reads `{name}` for emitters that differ"));
            }
            amount.map(|amount| parse(&amount).map(Substitute::Less)).transpose()
        })
    }
}

/// Corrects all expressions, and then lets `change` have each emitter.
fn rewrite(
    effect: &mut Effect,
    correction: Correction,
    mut change: impl FnMut(&mut Emitter, Reader) -> Rewritten,
) -> Rewritten {
    let mut all = Readers(Vec::new());
    for layer in effect.layers.values_mut() {
        let mut emitters = take_emitters(layer);
        let readers = Readers(emitters.iter().map(|emitter| Reader::new(layer.space, emitter)).collect());
        readers.correct(layer, correction)?;
        for (emitter, &reader) in emitters.iter_mut().zip(&readers.0) {
            Readers(vec![reader]).correct(emitter, correction)?;
            change(emitter, reader)?;
        }
        layer.set_emitters(emitters);
        all.0.extend(readers.0);
    }
    all.correct(&mut effect.define, correction)?;
    all.correct(&mut effect.each_tick, correction)
}

/// Leaves a layer that has emitters without any field of birth.
fn take_emitters(layer: &mut Layer) -> Vec<Emitter> {
    let emitters = layer.resolved_emitters();
    if !emitters.is_empty() {
        (layer.spawn, layer.lifetime, layer.shape, layer.offset, layer.direction, layer.speed) =
            Default::default();
        (layer.world_axes, layer.add_velocity, layer.inherit, layer.vars, layer.start) = Default::default();
        layer.emitters.clear();
    }
    emitters
}

/// Holds an effect back.
pub(super) fn delay(effect: &mut Effect, start: Start, words: &mut Words) -> Rewritten {
    if start.wait == 0 {
        return Ok(());
    }
    let tick = effect.tick;
    let seconds = |ticks: f64| (ticks * tick) as f32 + 0.0;
    let [wait, whole_warm_up, warm_up] = [start.wait, start.whole_warm_up, start.warm_up].map(f64::from);
    let time =
        parse(&format!("max(time - {}, {})", seconds(wait - whole_warm_up + warm_up), seconds(-warm_up)))?;
    effect.substitute(&|name| Ok((name == "time").then(|| Substitute::With(time.clone()))))?;

    let started = format!("time > {}", seconds(wait + 0.5 - whole_warm_up));
    let mut gate = Gate { started, words };
    let correction = |name: &str, reader: Reader| {
        (name == "parent.age" && !reader.has_parent).then(|| seconds(wait).to_string())
    };
    rewrite(effect, &correction, |emitter, reader| match &mut emitter.spawn {
        Some(spawn) if !reader.has_parent => gate.spawn(spawn, seconds(wait)),
        _ => Ok(()),
    })?;
    gate.script(&mut effect.each_tick, &effect.state, false)
}

/// Keeps things from happening until a condition holds.
struct Gate<'a> {
    started: String,
    words: &'a mut Words,
}

impl Gate<'_> {
    fn spawn(&mut self, spawn: &mut Spawn, seconds: f32) -> Rewritten {
        for condition in [&mut spawn.when, &mut spawn.until].into_iter().flatten() {
            *condition = parse(&format!("{} && {condition}", self.started))?.into();
        }
        if spawn.count.is_none() && !spawn.is_triggered() {
            spawn.delay = Some(match spawn.delay.take().unwrap_or(0.0.into()) {
                Value::Number(own) => (own.max(0.0) + seconds).into(),
                own => parse(&format!("max({own}, 0) + {seconds}"))?.into(),
            });
        }
        self.script(&mut spawn.each_tick, &spawn.state, false)?;
        self.script(&mut spawn.count, &spawn.state, true)
    }

    /// Scripts cannot be skipped, so this one is run and then undone.
    fn script(
        &mut self,
        script: &mut Option<Expression>,
        state: &IndexMap<String, Value>,
        counts: bool,
    ) -> Rewritten {
        let Some(script) = script else { return Ok(()) };
        let (started, mut keep, mut restore) = (&self.started, String::new(), String::new());
        for name in state.keys() {
            let old = self.words.fresh(&format!("old_{name}"));
            keep += &format!("let {old} = {name};");
            restore += &format!("{name} = {started} ? {name} : {old};");
        }
        let (result, body) = (self.words.fresh("result"), script.term());
        *script = parse(&match counts {
            true => format!("{keep} let {result} = ({body}); {restore} {started} ? {result} : 0"),
            false => format!("{keep} let {result} = ({body}; 0); {restore}"),
        })?;
        Ok(())
    }
}

/// Moves an effect by a vector in its instance's axes.
pub(super) fn offset(effect: &mut Effect, by: [f32; 3]) -> Rewritten {
    if by == [0.0; 3] {
        return Ok(());
    }
    let local = Value::from(by).to_string();
    let turned = format!("turned({local}, effect.rotation)");
    let origin = |space| if space == Space::Local { &local } else { &turned };
    let birth = |reader: Reader| if reader.world_axes { &turned } else { &local };
    let correction = |name: &str, reader: Reader| match name {
        "position" => Some(origin(reader.space).clone()),
        "parent.position" if reader.has_parent => Some(origin(reader.space).clone()),
        "offset" if reader.starts_at_instance => Some(birth(reader).clone()),
        "effect.viewer" => Some(turned.clone()),
        "effect.position" => Some(format!("-{turned} * effect.scale")),
        "parent.world_position" if !reader.has_parent => Some(format!("-{turned} * effect.scale")),
        _ => None,
    };
    rewrite(effect, &correction, |emitter, reader| match reader.starts_at_instance {
        true => add(&mut emitter.offset, birth(reader)),
        false => Ok(()),
    })?;
    for layer in effect.layers.values_mut() {
        layer.motion.iter_mut().filter_map(centre).try_for_each(|point| add(point, origin(layer.space)))?;
    }
    Ok(())
}

/// The point of a step of motion that is measured from the instance.
fn centre(step: &mut Motion) -> Option<&mut Option<Value>> {
    let (point, world) = match step {
        Motion::Attractor(attractor) => (&mut attractor.position, attractor.world),
        Motion::Vortex(vortex) => (&mut vortex.position, vortex.world),
        Motion::Bounce(obstacle) => (&mut obstacle.point, obstacle.world),
        Motion::KillInside(volume) | Motion::KillOutside(volume) => (&mut volume.point, volume.world),
        _ => return None,
    };
    (!world).then_some(point)
}

fn add(point: &mut Option<Value>, amount: &str) -> Rewritten {
    let sum = point.as_ref().map_or(amount.into(), |point| format!("{point} + {amount}"));
    *point = Some(parse(&sum)?.into());
    Ok(())
}

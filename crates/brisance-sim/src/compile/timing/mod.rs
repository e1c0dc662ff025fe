//! How many births an emitter asks for in a step of its source.

mod interval;
mod steered;

use std::collections::BTreeMap;
use std::rc::Rc;

use brisance_effect::{FieldPath, Spawn, Trigger, Value};
use brisance_kernel::Num;

use super::motion::{Advanced, TICK_SLACK};
use super::plan::Plan;
use super::steering::Steering;
use super::step::emitter_key;
use crate::language::{Draws, Input, Lowered, Scope, Seeds, Slot, Transient, Vector, Writable};

/// The most births of one source in one tick, which keeps sums of counts from overflowing.
pub const MOST_ASKED: f32 = 1e9;

/// The state that emitters keep besides the user's, which is numbered after it.
#[derive(Clone, Copy)]
enum Kept {
    Serial,
    /// Masks.
    Done,
    On,
    Starting,
    /// Ticks left in this phase.
    Timer,
    /// The fraction of a birth carried over or, with an `interval`, the ticks until the next.
    Owed,
    /// Cycles begun, and the ticks that this one emits for.
    Cycles,
    Duration,
    /// The fraction of a birth carried over under an overridden rate, where `Owed` has another use.
    Spare,
    UserState,
}

/// Where an emitter keeps what it carries over. Its births are at their most while that is from 0 to 1.
pub fn owed_slot(emitter: usize) -> Slot {
    Slot::Emitter(emitter, Kept::Owed as usize, 0)
}

/// Whether an emitter starts now, or carries on from stored state.
#[derive(Clone, Copy, PartialEq)]
pub enum Begin {
    Afresh,
    FromColumns,
}

/// One emitter on one source, within one kernel.
pub struct Timing<'a, 'g> {
    emitter: usize,
    spawn: &'a Spawn,
    path: FieldPath,
    scope: Scope<'g>,
    steering: Steering<'g>,
    /// Whether it is known to start at once, and so is never off before it is done unless it repeats.
    never_waits: bool,
    pub slots: BTreeMap<Slot, Num<'g>>,
}

/// The births of a step, and how they are spaced: see [`Transient`].
struct Births<'g> {
    count: Num<'g>,
    lead: Num<'g>,
    gap: Num<'g>,
}

impl<'a, 'g> Timing<'a, 'g> {
    /// `parent` is the scope of the source.
    pub fn new(plan: &'g Plan<'g>, emitter: usize, parent: Rc<Scope<'g>>, begin: Begin) -> Lowered<Self>
    where
        'g: 'a,
    {
        let (own, key, Seeds { fixed, fresh }) =
            (&plan.emitters[emitter], emitter_key(plan, emitter), parent.seeds.get());
        let seeds = Seeds { fixed: fixed.hash(key), fresh: fresh.hash(key) };
        let scope = plan.pools[own.pool].adopt(Scope::new(parent.cx, seeds).with_parent(parent));
        let steering = Steering::new(scope.cx, own.pool);
        let mut timing = Self {
            emitter,
            spawn: &own.spawn,
            path: own.spawn_path(),
            scope,
            steering,
            never_waits: false,
            slots: BTreeMap::new(),
        };
        timing.scope.cx.spend(100, &timing.path)?;
        timing.start()?;
        if begin == Begin::FromColumns {
            timing.load(Input::State);
        }
        Ok(timing)
    }

    /// Replaces all state by inputs.
    fn load(&mut self, input: fn(Slot) -> Input) {
        let cx = self.scope.cx;
        self.slots.iter_mut().for_each(|(&slot, value)| *value = cx.input(input(slot)));
    }

    fn user_slot(&self, index: usize, component: usize) -> Slot {
        Slot::Emitter(self.emitter, Kept::UserState as usize + index, component)
    }

    fn user_state(&self) -> Vec<(&'a str, Vector<'g>)> {
        let read = |(index, name): (usize, &'a String)| {
            let components = self.slots.range(self.user_slot(index, 0)..self.user_slot(index + 1, 0));
            let components: Vec<_> = components.map(|(_, &value)| value).collect();
            (name.as_str(), Vector::from_fn(components.len(), |component| components[component]))
        };
        self.spawn.state.keys().enumerate().map(read).collect()
    }

    fn keep_user_state(&mut self, index: usize, value: Vector<'g>) {
        for (component, &value) in value.iter().enumerate() {
            self.slots.insert(self.user_slot(index, component), value);
        }
    }

    /// Keeps what scripts have assigned to the user's state.
    fn keep_bound_state(&mut self) -> Lowered<()> {
        for (index, name) in self.spawn.state.keys().enumerate() {
            self.keep_user_state(index, self.scope.get(name)?);
        }
        Ok(())
    }

    /// Lowers a field that may assign the user's state.
    fn assigning<T>(&self, lower: impl FnOnce() -> T) -> T {
        self.scope.writable.replace(Writable(self.spawn.state.keys().cloned().collect()));
        let lowered = lower();
        self.scope.writable.take();
        lowered
    }

    /// Lowers a field whose every random number comes from `seed`.
    fn with_seed<T>(&self, seed: Num<'g>, lower: impl FnOnce() -> T) -> T {
        let own = self.scope.seeds.replace(Seeds { fixed: seed, fresh: seed });
        let lowered = lower();
        self.scope.seeds.set(own);
        lowered
    }

    /// Ends the emitter where its `until` holds.
    fn end_if_due(&mut self) -> Lowered<()> {
        let ends = self.number(&self.spawn.until, "until", 0.0)?.is_nonzero();
        self.keep(Kept::Done, self.done() | ends);
        [Kept::On, Kept::Starting].into_iter().for_each(|kept| self.keep(kept, self.kept(kept) & !ends));
        Ok(())
    }

    fn kept(&self, kept: Kept) -> Num<'g> {
        self.slots[&Slot::Emitter(self.emitter, kept as usize, 0)]
    }

    fn keep(&mut self, kept: Kept, value: Num<'g>) {
        self.slots.insert(Slot::Emitter(self.emitter, kept as usize, 0), value);
    }

    /// The mask of emitters that will never ask for anything again.
    pub fn done(&self) -> Num<'g> {
        self.kept(Kept::Done)
    }

    fn number(&self, value: &Option<Value>, key: &str, default: f32) -> Lowered<Num<'g>> {
        self.scope.number_or(value, &self.path.join(key), default)
    }

    /// A field whose random numbers are drawn again each time that it takes effect.
    fn redrawn(&self, value: &Option<Value>, key: &str, default: f32) -> Lowered<Num<'g>> {
        self.with_seed(self.scope.seeds.get().fresh, || self.number(value, key, default))
    }

    fn whole_ticks(&self, seconds: Num<'g>) -> Num<'g> {
        (seconds / self.scope.cx.tick - TICK_SLACK).ceil()
    }

    fn start(&mut self) -> Lowered<()> {
        let (spawn, cx) = (self.spawn, self.scope.cx);
        self.scope.bind("dt", cx.number(0.0));
        self.scope.bind("serial", cx.number(0.0));
        for (index, (name, value)) in spawn.state.iter().enumerate() {
            let value = self.scope.value(value, &self.path.join("state").join(name))?;
            self.scope.bind(name, value);
            self.keep_user_state(index, value);
        }
        let present = match spawn.chance {
            Some(_) => {
                Draws::new(&self.scope, &self.path).unit().less(self.number(&spawn.chance, "chance", 1.0)?)
            }
            None => cx.graph.truth(true),
        };
        let delay = self.whole_ticks(self.number(&spawn.delay, "delay", 0.0)?);
        let duration = self.whole_ticks(self.number(&spawn.duration, "duration", 0.0)?).max(1.0);
        let waits = delay.greater(0.0);
        self.never_waits = waits.constant_bits() == Some(0);
        self.keep(Kept::Serial, cx.graph.bits(0));
        if cx.variant.controls.overrides {
            self.keep(Kept::Spare, cx.number(0.0));
        }
        self.keep(Kept::Done, !present);
        self.keep(Kept::On, present & !waits);
        self.keep(Kept::Starting, present & !waits);
        self.keep(Kept::Cycles, (!waits).indicator());
        self.keep(Kept::Duration, duration);
        self.keep(Kept::Timer, waits.select(delay, duration));
        self.keep(
            Kept::Owed,
            if spawn.interval.is_some() { self.interval(u32::MAX)? } else { cx.number(0.0) },
        );
        Ok(())
    }

    /// Steps the state, and adds the request's slots. Nothing is asked where `silenced` holds.
    pub fn step(&mut self, source: &Advanced<'g>, silenced: Num<'g>) -> Lowered<()> {
        self.scope.bind("dt", source.seconds);
        self.user_state().into_iter().for_each(|(name, value)| self.scope.bind(name, value));
        let serial = self.kept(Kept::Serial);
        self.scope.bind("serial", serial.to_float());
        if let Some(script) = &self.spawn.each_tick {
            self.assigning(|| self.scope.script(script, &self.path.join("each_tick")))?;
        }
        if self.spawn.count.is_none() {
            self.end_if_due()?;
        }
        let (births, silenced) = if self.spawn.is_triggered() {
            (self.triggered(source)?, silenced)
        } else if self.spawn.count.is_some() {
            (self.scripted(source)?, silenced | source.died)
        } else {
            (self.scheduled(source)?, silenced | source.died)
        };
        let silenced = self.steering.is_off().map_or(silenced, |is_off| silenced | is_off);
        let wanted = births.count.clamp(0.0, MOST_ASKED);
        let asked = silenced.select(0.0, wanted).to_int();
        self.keep_bound_state()?;
        self.note_walk_start();
        self.walk(asked.to_float(), serial)?;
        self.keep(Kept::Serial, serial.int_add(asked));
        let path = (0..3).map(|axis| (Transient::Path(axis), source.path[axis]));
        let request = [
            (Transient::Asked, asked),
            (Transient::Wanted, wanted),
            (Transient::Serial, serial),
            (Transient::Lead, births.lead),
            (Transient::Gap, births.gap),
            (Transient::Span, source.seconds),
        ];
        self.slots.extend(
            request.into_iter().chain(path).map(|(what, value)| (Slot::Request(self.emitter, what), value)),
        );
        Ok(())
    }

    fn scheduled(&mut self, source: &Advanced<'g>) -> Lowered<Births<'g>> {
        let (spawn, on, owed) = (self.spawn, self.kept(Kept::On), self.kept(Kept::Owed));
        let burst = self
            .kept(Kept::Starting)
            .select(self.steered_burst(self.redrawn(&spawn.burst, "burst", 0.0)?.max(0.0).floor()), 0.0);
        let births = if spawn.interval.is_some() {
            let own = self.at_intervals(on.select(source.ticks, 0.0), burst)?;
            self.steered_intervals(own, on.select(source.ticks, 0.0), burst)?
        } else {
            let flow = |value, key| self.number(value, key, 0.0).map(|flow| flow.clamp(0.0, f32::MAX));
            let by_distance = flow(&spawn.per_distance, "per_distance")? * source.path.length();
            let own = flow(&spawn.rate, "rate")? * source.seconds + by_distance;
            let earned = on.select(
                if spawn.is_continuous() { self.steered_flow(own, source.seconds) } else { own },
                0.0,
            );
            let (total, gap) = ((owed + earned).min(MOST_ASKED), 1.0 / earned);
            self.keep(Kept::Owed, total.fract());
            // The burst's births come out at or before the start of the step, where they are clamped.
            Births { count: burst + total.floor(), lead: (1.0 - owed - burst) * gap, gap }
        };

        self.switch(source.ticks)?;
        Ok(births)
    }

    /// Counts down the delay, the duration or the pause, and goes on to the next when it has run out.
    fn switch(&mut self, ticks: Num<'g>) -> Lowered<()> {
        let (spawn, graph) = (self.spawn, self.scope.cx.graph);
        let [on, done] = [Kept::On, Kept::Done].map(|kept| self.kept(kept));
        let pause = match spawn.every {
            Some(_) => {
                self.whole_ticks(self.redrawn(&spawn.every, "every", 0.0)?) - self.kept(Kept::Duration)
            }
            None => self.whole_ticks(self.redrawn(&spawn.pause, "pause", 0.0)?).max(1.0),
        };
        let duration = self.whole_ticks(self.redrawn(&spawn.duration, "duration", 0.0)?).max(1.0);
        let last = match spawn.cycles {
            Some(_) => self.kept(Kept::Cycles).at_least(self.number(&spawn.cycles, "cycles", 1.0)?),
            None => graph.truth(!spawn.repeats()),
        };
        // Most emitters can never take some of these turns. Saying so lets their state and its upkeep be dropped.
        let (once, endless) = (last == graph.truth(true), spawn.is_continuous() && spawn.duration.is_none());
        let timer = self.kept(Kept::Timer) - ticks;
        let runs_out = timer.at_most(0.0);
        let stops = on & runs_out & !graph.truth(endless);
        let wakes = runs_out & !(on | done) & !graph.truth(self.never_waits && (once || endless));
        // A cycle that fills its whole period runs straight into the next.
        let starts = wakes | (stops & pause.at_most(0.0) & !last);
        let timer = if once { timer } else { stops.select(pause, timer) };
        self.keep(Kept::Timer, if endless { timer } else { starts.select(duration, timer) });
        self.keep(Kept::Duration, starts.select(duration, self.kept(Kept::Duration)));
        self.keep(Kept::Cycles, self.kept(Kept::Cycles) + starts.indicator());
        self.keep(Kept::On, starts | (on & !stops));
        self.keep(Kept::Starting, starts);
        self.keep(Kept::Done, done | (stops & last));
        Ok(())
    }

    fn triggered(&mut self, source: &Advanced<'g>) -> Lowered<Births<'g>> {
        let (spawn, cx, done) = (self.spawn, self.scope.cx, self.done());
        let event = match (spawn.on, &spawn.at_life) {
            (Some(Trigger::Death), _) => source.died,
            (Some(Trigger::Collision), _) => source.particle.collided,
            (None, Some(_)) => {
                let due = self.number(&spawn.at_life, "at_life", 1.0)? * source.particle.lifetime;
                ((source.particle.age + TICK_SLACK) * cx.tick).at_least(due)
            }
            (None, None) => self.number(&spawn.when, "when", 0.0)?.is_nonzero(),
        };
        if spawn.on.is_none() {
            self.keep(Kept::Done, done | event);
        }
        let count =
            (event & !done).select(self.steered_burst(self.redrawn(&spawn.burst, "burst", 1.0)?), 0.0);
        Ok(Births { count, lead: cx.number(1.0), gap: cx.number(0.0) })
    }

    fn scripted(&mut self, source: &Advanced<'g>) -> Lowered<Births<'g>> {
        let (spawn, done) = (self.spawn, self.done());
        let count =
            self.assigning(|| self.number(&spawn.count.clone().map(Value::from), "count", 0.0))?.floor();
        let count = self.steered_count(count, source.seconds);
        self.end_if_due()?;
        Ok(Births { count: done.select(0.0, count), lead: 1.0 / count, gap: 1.0 / count })
    }
}

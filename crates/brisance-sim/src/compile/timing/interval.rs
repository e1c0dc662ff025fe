//! Emitters that wait a drawn time before each birth, and state that is stepped birth by birth.
//!
//! Kernels have no loops, so both are unrolled for the most births that a tick can hold.

use brisance_kernel::{Kernel, Num, Place, UNBOUNDED};

use super::{Births, Kept, Timing};
use crate::compile::TICK_SLACK;
use crate::language::{Input, Lowered, Seeds, Slot, Transient, Vector};
use crate::limits::INTERVAL_BIRTHS;

impl<'a, 'g> Timing<'a, 'g> {
    /// The interval in ticks. Each `draw` of a tick gets other random numbers.
    pub(super) fn interval(&self, draw: u32) -> Lowered<Num<'g>> {
        let seed = self.scope.seeds.get().fresh.hash(draw);
        let seconds = self.with_seed(seed, || self.number(&self.spawn.interval, "interval", 0.0))?;
        Ok((seconds / self.scope.cx.tick).max(2.0 * TICK_SLACK))
    }

    fn most_births(&self) -> Lowered<u32> {
        let mut range = Vec::new();
        Kernel::compile(self.scope.cx.graph, &[(Place::Register(0), self.interval(0)?)], |_| {
            Place::Uniform(0)
        })
        .bound(|_| UNBOUNDED, &mut range);
        Ok((((1.0 + 2.0 * TICK_SLACK) / range[0][0]) as u32 + 1).min(INTERVAL_BIRTHS))
    }

    /// The births within `ticks` of emission, after `burst` at its start.
    pub(super) fn at_intervals(&mut self, ticks: Num<'g>, burst: Num<'g>) -> Lowered<Births<'g>> {
        let (first, end, interval) = (self.kept(Kept::Owed), ticks + TICK_SLACK, self.interval(0)?);
        let runs = ticks.greater(0.0);
        let (count, spacing, next) = if interval == self.interval(1)? {
            let count = runs.select((((end - first) / interval).floor() + 1.0).max(0.0), 0.0);
            (count, interval, count * interval + first)
        } else {
            let (mut count, mut last, mut next) = (self.scope.cx.number(0.0), first, first);
            for draw in 0..self.most_births()? {
                let born = runs & next.at_most(end);
                (count, last) = (count + born.indicator(), born.select(next, last));
                next = born.select(next + self.interval(draw)?, next);
            }
            // The first and the last birth are at their moments, and the others evenly between.
            (count, count.greater(1.0).select((last - first) / (count - 1.0), ticks), next)
        };
        self.keep(Kept::Owed, (next - ticks).max(0.0));
        Ok(Births { count: burst + count, lead: (first - burst * spacing) / ticks, gap: spacing / ticks })
    }

    /// Runs `each_birth` for the first `births` of a tick, the first of which has the number `serial`.
    pub(super) fn walk(&mut self, births: Num<'g>, serial: Num<'g>) -> Lowered<()> {
        let Some(script) = &self.spawn.each_birth else { return Ok(()) };
        let Seeds { fixed, .. } = self.scope.seeds.get();
        for birth in 0..self.most_births()? {
            let before = self.user_state();
            let run = || self.scope.script(script, &self.path.join("each_birth"));
            let seed = fixed.hash(serial.int_add(birth).hash(1));
            self.with_seed(seed, || self.assigning(run))?;
            for (name, before) in before {
                self.scope.bind(name, self.scope.get(name)?.when(births.greater(birth as f32), before));
            }
            self.keep_bound_state()?;
        }
        Ok(())
    }

    /// Notes the state before this tick's walk, from which each birth retraces its own part.
    pub(super) fn note_walk_start(&mut self) {
        for (index, (_, value)) in self.user_state().into_iter().enumerate() {
            let slot = |component| Slot::Request(self.emitter, Transient::WalkStart(index, component));
            self.slots.extend(value.iter().enumerate().map(|(component, &value)| (slot(component), value)));
        }
    }

    /// The user's state as a newborn sees it.
    pub fn state_at_birth(mut self) -> Lowered<Vec<(&'a str, Vector<'g>)>> {
        let (cx, emitter) = (self.scope.cx, self.emitter);
        let request = |what| cx.input(Input::Parent(Slot::Request(emitter, what)));
        self.load(Input::Parent);
        if self.spawn.each_birth.is_some() {
            for (index, (name, value)) in self.user_state().into_iter().enumerate() {
                self.scope
                    .bind(name, Vector::from_fn(value.len(), |at| request(Transient::WalkStart(index, at))));
            }
            self.keep_bound_state()?;
            self.scope.bind("dt", request(Transient::Span));
            self.scope.bind("serial", request(Transient::Serial).to_float());
            self.walk(cx.input(Input::Index).to_float() + 1.0, request(Transient::Serial))?;
        }
        Ok(self.user_state())
    }
}

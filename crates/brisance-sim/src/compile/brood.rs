//! How many births one particle can ask for, so that a GPU can be given room for them beforehand.

use brisance_kernel::{Interval, Kernel, Place, UNBOUNDED};

use super::formulas::Formulas;
use super::plan::{Plan, ROOT};
use super::timing::{MOST_ASKED, owed_slot};
use crate::language::{Context, Input, Row, Slot, Transient};

/// A bound on the count of an emitter that particles carry.
#[derive(Debug)]
pub struct Brood {
    /// Whether a source asks in one tick of its life at most.
    pub once: bool,
    kernel: Kernel,
    inputs: Vec<Known>,
}

#[derive(Clone, Copy, Debug)]
enum Known {
    Row(usize, usize),
    Within(Interval),
}

/// One for each emitter; `None` for those of the instance itself. Slots must not have been folded yet, since a
/// burst at birth would then be gone from the update.
pub fn broods<'g>(cx: &Context<'g>, plan: &Plan<'g>, formulas: &Formulas<'g>) -> Vec<Option<Brood>> {
    let brood = |(index, emitter): (usize, &super::plan::EmitterPlan)| {
        let wanted =
            formulas.pools[emitter.source].update.slots.get(&Slot::Request(index, Transient::Wanted));
        let (wanted, mut inputs) = (*wanted.filter(|_| emitter.source != ROOT)?, Vec::new());
        let kernel = Kernel::compile(cx.graph, &[(Place::Register(0), wanted)], |id| {
            inputs.push(match cx.input_of(id) {
                Input::State(slot) if slot == owed_slot(index) => Known::Within([0.0, 1.0]),
                Input::Instance(Row::Clock | Row::Origin | Row::View, _) => Known::Within(UNBOUNDED),
                Input::Instance(row, component) => Known::Row(row.index(), component),
                _ => Known::Within(UNBOUNDED),
            });
            Place::Uniform(inputs.len() - 1)
        });
        let spawn = &emitter.spawn;
        let recurs = spawn.is_continuous()
            || spawn.repeats()
            || spawn.count.is_some()
            || spawn.on == Some(brisance_effect::Trigger::Collision);
        Some(Brood { once: !recurs, kernel, inputs })
    };
    plan.emitters.iter().enumerate().map(brood).collect()
}

impl Brood {
    /// The most that one source asks for in a tick, given the range of each value of the instances' rows.
    pub fn most(&self, row: impl Fn(usize, usize) -> Interval, scratch: &mut Vec<Interval>) -> Option<u32> {
        let input = |place| match place {
            Place::Uniform(index) => match self.inputs[index] {
                Known::Row(index, component) => row(index, component),
                Known::Within(interval) => interval,
            },
            _ => UNBOUNDED,
        };
        self.kernel.bound(input, scratch);
        (scratch[0][1] < MOST_ASKED).then_some(scratch[0][1] as u32)
    }
}

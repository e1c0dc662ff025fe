//! An effect's kernels in each form that has been wanted.

use std::sync::{Arc, Mutex, PoisonError};

use brisance_effect::Effect;

use super::plan::Plan;
use super::program::Programs;
use crate::language::Slot;
use crate::{Controls, HostSpace};

/// What kernels do beyond what their effect says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Variant {
    pub controls: Controls,
    /// That of the records that views write.
    pub space: HostSpace,
}

/// An effect that is ready to play. Copies share their kernels.
#[derive(Clone, Debug)]
pub struct CompiledEffect(Arc<Variants>);

#[derive(Debug)]
struct Variants {
    effect: Effect,
    /// A slot that sprites store whether or not they need it.
    kept: Option<Slot>,
    plain: Arc<Programs>,
    others: Mutex<Vec<Arc<Programs>>>,
}

impl CompiledEffect {
    pub(super) fn new(effect: Effect, kept: Option<Slot>, plain: Programs) -> Self {
        Self(Arc::new(Variants { effect, kept, plain: Arc::new(plain), others: Mutex::default() }))
    }

    /// What it was compiled from.
    pub fn effect(&self) -> &Effect {
        &self.0.effect
    }

    /// How many [operations](crate::limits::OPERATIONS) it took to compile.
    pub fn operations(&self) -> usize {
        self.0.plain.operations
    }

    /// Whether one is a copy of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Compiles the kernels that a world in this space needs for these controls, so that it will not have to.
    /// It may be called on any thread.
    pub fn prepare(&self, controls: Controls, space: HostSpace) {
        for tint in [false, controls.tint] {
            for overrides in [false, controls.overrides] {
                self.programs(Variant { controls: Controls { tint, overrides }, space: space.checked() });
            }
        }
    }

    pub(crate) fn programs(&self, variant: Variant) -> Arc<Programs> {
        let Variants { effect, kept, plain, others } = &*self.0;
        let others = || others.lock().unwrap_or_else(PoisonError::into_inner);
        let known = [plain].into_iter().chain(&*others()).find(|known| known.variant == variant).cloned();
        known.unwrap_or_else(|| {
            let programs = super::programs(effect, Plan::new(effect), *kept, variant);
            let programs = Arc::new(programs.expect("a variant has no faults of its own"));
            others().push(programs.clone());
            programs
        })
    }
}

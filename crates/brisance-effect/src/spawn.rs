//! When particles are born.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::serde_support::is_default;
use crate::{Expression, Value};

/// An emitter's source and timing.
///
/// The source is the instance or, with `from`, each particle of another layer. Timing takes one of
/// three forms:
///
/// - **Scheduled:** wait for `delay`, fire `burst`, emit at `rate` or `interval` for `duration`, and
///   after `pause` start again from the burst. Each phase lasts a whole number of ticks, rounded up.
/// - **Triggered:** fire `burst` (default 1) `on` an event of the parent, `at_life`, or `when`.
/// - **Scripted:** `count` gives each tick's births, and keeps what it needs in `state`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Spawn {
    /// The layer whose particles each carry a copy of this emitter. Default: the instance carries it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The event of the parent that fires the burst.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<Trigger>,
    /// The fraction of the parent's life at which the burst fires.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_life: Option<Value>,
    /// A condition: the burst fires in the first tick in which it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<Value>,
    /// The probability that a source has this emitter at all. Default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<Value>,
    /// Seconds before the first birth. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<Value>,
    /// How many particles are born at once, rounded down. Default: 0, but 1 for a trigger.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub burst: Option<Value>,
    /// How many particles are born each second. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<Value>,
    /// In place of `rate`: the seconds before each birth, the first included, drawn afresh for each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Value>,
    /// Particles for each unit that the source travels, on top of any `rate`. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_distance: Option<Value>,
    /// Seconds of emission, drawn for each cycle. Default: endless, or one tick for a lone `burst`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<Value>,
    /// Seconds between cycles, drawn for each. Default: there is one cycle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause: Option<Value>,
    /// In place of `pause`: the seconds from the start of one cycle to the start of the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<Value>,
    /// How many cycles there are, with `pause` or `every`. Default: no end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycles: Option<Value>,
    /// Named numbers or vectors that the emitter keeps, with their starting values.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub state: IndexMap<String, Value>,
    /// A script that steps `state` in every tick, before that tick's births are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each_tick: Option<Expression>,
    /// A script that steps `state` for each birth of an `interval`. A birth sees the state after its own step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each_birth: Option<Expression>,
    /// A script that steps `state` in every tick and ends with the number of births.
    ///
    /// On a parent particle it also runs in the tick of the parent's birth, with `dt` the parent's age.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Expression>,
    /// A condition that ends the emitter for good. It is tested after `count` if there is one, and
    /// otherwise before the tick's births.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Value>,
    /// How the births of one tick are spread over it.
    #[serde(skip_serializing_if = "is_default")]
    pub spread: Spread,
}

impl Spawn {
    /// Whether the emitter has more than one cycle.
    pub fn repeats(&self) -> bool {
        self.pause.is_some() || self.every.is_some()
    }

    /// Whether the emitter has a `rate`, a `per_distance` or an `interval`.
    pub fn is_continuous(&self) -> bool {
        self.rate.is_some() || self.per_distance.is_some() || self.interval.is_some()
    }

    /// Whether the emitter waits for an event or a condition.
    pub fn is_triggered(&self) -> bool {
        self.on.is_some() || self.at_life.is_some() || self.when.is_some()
    }
}

/// An event in a parent particle's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// Its life ends, by age or by `kill`.
    Death,
    /// It bounces; this may happen many times.
    Collision,
}

/// Where within a tick births happen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Spread {
    /// Each at its own moment: on the source's path, then aged and moved to the end of the tick.
    #[default]
    Time,
    /// On the source's path, but at age 0 and unmoved.
    Path,
    /// All at the end of the tick.
    None,
}

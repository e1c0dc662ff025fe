//! The clocks of a scene's emitters, which count ticks so that no rounding builds up.
//!
//! An effect has one warm-up. Each of its ticks stands for one of the engine's long steps, and an emitter
//! stands still until only its own steps are left.

use brisance_effect::{Effect, IndexMap, Value};

use super::draft::{Draft, product};
use super::unused_name;
use crate::lowering::text::{expression, number, sum};
use crate::nebula::commands::Key;
use crate::nebula::limits;
use crate::nebula::scene::Node;

/// The length of a step of warm-up, in seconds.
const WARM_UP_STEP: f32 = 0.1;

/// What the emitters keep in the effect's state, where their particles can read it.
#[derive(Default)]
pub struct Clocks {
    warm_up_steps: u32,
    state: IndexMap<String, Value>,
    define: IndexMap<String, Value>,
    script: Vec<String>,
    /// The name that holds each formula, since most emitters of a scene keep the same pace.
    paces: IndexMap<String, String>,
}

/// The steps of warm-up that an emitter asks for.
pub fn warm_up_steps(node: &Node) -> u32 {
    (node.number(Key::WarmUp) / WARM_UP_STEP) as u32
}

/// An emitter's cycle: a delay, and then emission.
pub struct Cycle {
    delay: f32,
    duration: f32,
    pub loops: bool,
}

impl Cycle {
    pub fn of(node: &Node) -> Self {
        Self {
            delay: node.number(Key::StartDelay),
            duration: node.number(Key::Duration),
            loops: node.flag(Key::Loop),
        }
    }

    pub fn phase(&self, clock: &str) -> String {
        format!("({}) / {}", sum(-self.delay, [(1.0, &*format!("{clock} * tick"))]), number(self.duration))
    }

    /// A factor that is 1 once the delay has passed.
    pub fn has_begun(&self, clock: &str) -> String {
        if self.delay > 0.0 { format!("({})", has_reached(clock, self.delay)) } else { "1".into() }
    }

    pub fn is_over(&self, clock: &str) -> String {
        has_reached(clock, self.delay + self.duration)
    }
}

/// The slack keeps rounding from adding a tick.
fn has_reached(clock: &str, seconds: f32) -> String {
    format!("({clock} + 0.001) * tick >= {}", number(seconds))
}

impl Clocks {
    pub fn new<'a>(emitters: impl Iterator<Item = &'a Node>) -> Self {
        let longest = emitters.map(warm_up_steps).max().unwrap_or(0);
        Self { warm_up_steps: longest.min(limits::WARM_UP_STEPS), ..Self::default() }
    }

    /// A factor that is 1 once the warm-up and this many more ticks have passed.
    pub fn has_started(&self, late_ticks: i32) -> String {
        match (self.warm_up_steps, late_ticks) {
            (0, 0) => "1".into(),
            _ => format!("(time > {} * tick)", number(late_ticks as f32 + 0.5)),
        }
    }

    /// The name of the ticks' worth of time that passes for a second-generation emitter in this tick.
    pub fn pace(&mut self, draft: &Draft) -> String {
        let (near, steps) = (draft.is_near(), warm_up_steps(draft.node).min(self.warm_up_steps));
        let (started, own_turn) = (self.has_started(0), self.has_started(-(steps as i32)));
        let pace = match steps {
            0 => product(&[&started, &near]),
            _ if steps == self.warm_up_steps => format!("{started} ? {near} : {WARM_UP_STEP} / tick"),
            _ => format!("{started} ? {near} : {own_turn} * {WARM_UP_STEP} / tick"),
        };
        if let Some(name) = self.paces.get(&pace) {
            return name.clone();
        }
        let name = self.keep("pace");
        self.script.push(format!("{name} = {pace}"));
        self.paces.insert(pace, name.clone());
        name
    }

    /// The ticks' worth of time that passes for that emitter's particles.
    pub fn time_scale(&mut self, draft: &Draft, pace: &str) -> String {
        let (curve, cycle) = (draft.curve(Key::TimeManipulator), Cycle::of(draft.node));
        if let Some(speed) = curve.constant() {
            return product(&[pace, &number(speed.abs()).to_string()]);
        }
        let (clock, scale) = (self.keep("clock"), self.keep("time_scale"));
        let speed = unused_name("time_speed", &self.define);
        self.define.insert(speed.clone(), curve.value(Some(&cycle.phase(&clock))));
        let step = format!("{clock} += {pace}; {scale} = {pace} * abs({speed})");
        self.script.push(match cycle.loops {
            true => format!("let over = {}; {step}; {clock} = over ? 0 : {clock}", cycle.is_over(&clock)),
            false => step,
        });
        scale
    }

    fn keep(&mut self, stem: &str) -> String {
        let name = unused_name(stem, &self.state);
        self.state.insert(name.clone(), 0.0.into());
        name
    }

    pub fn finish(self, effect: &mut Effect) {
        effect.warm_up = (f64::from(self.warm_up_steps) * effect.tick) as f32;
        effect.each_tick = (!self.script.is_empty()).then(|| expression(&self.script.join(";")));
        (effect.state, effect.define) = (self.state, self.define);
    }
}

//! When an explosion detonates and when it is removed.
//!
//! The game ages an explosion every 32 ms, at the start of a frame. So it detonates, and is removed, at the
//! start of the tick that ends on such a beat.

use brisance_effect::{IndexMap, Value};

use super::write::{formula, number, rounded, seconds_around, sum};
use crate::torque::data::Block;

/// In milliseconds.
const BEAT: f32 = 32.0;
/// Seconds by which a life is short of a beat, so that it ends in that beat's tick.
const JUST_BEFORE: f32 = 0.0001;

/// Seconds that are the same for all explosions of a layer, or that each keeps in a variable.
#[derive(Clone, Copy)]
enum Time {
    Fixed(f32),
    Kept(&'static str),
}

impl Time {
    /// `owner` is what goes before a variable's name.
    fn plus(self, seconds: f32, owner: &str) -> Value {
        match self {
            Self::Fixed(time) => number(rounded(time + seconds)),
            Self::Kept(name) => formula(&sum(rounded(seconds), [(1.0, &*format!("{owner}{name}"))])),
        }
    }
}

pub struct Timeline {
    /// The variables of the explosion's own particle.
    pub vars: IndexMap<String, Value>,
    /// The age at which it detonates, unless it does so at once.
    fuse: Option<Time>,
    end: Time,
    /// The milliseconds of the shape's animation, which replace the end from the detonation on.
    animation: Option<f32>,
    /// Seconds by which the particle is older than the explosion, since a beat created it in mid-tick.
    lead: f32,
    tick: f32,
    pub is_dud: bool,
}

fn beats_within(milliseconds: f32) -> f32 {
    (milliseconds / BEAT).ceil().max(1.0) * BEAT / 1000.0
}

impl Timeline {
    pub fn new(explosion: &Block, animation: Option<f32>, is_late: bool, tick: f32) -> Self {
        let mut vars = IndexMap::new();
        let mut keep = |name: &'static str, value| {
            vars.insert(name.into(), value);
            Time::Kept(name)
        };
        let (life, life_variance) =
            (explosion.number("lifetimeMS"), explosion.number("lifetimeVariance").abs());
        let end = match life_variance {
            0.0 => Time::Fixed(life / 1000.0),
            _ => keep("end", seconds_around(life, life_variance)),
        };
        let (delay, variance) = (explosion.number("delayMS"), explosion.number("delayVariance").abs());
        let beat_after = |delay: f32| ((delay / BEAT).floor() + 1.0) * BEAT;
        let fuse = (delay > 0.0).then(|| match variance {
            0.0 => Time::Fixed(beat_after(delay) / 1000.0),
            _ => keep("fuse", formula(&format!("ceil({} / 0.032) * 0.032", seconds_around(delay, variance)))),
        });
        let is_dud = fuse.is_some() && beat_after(delay - variance) >= life + life_variance;
        Self { vars, fuse, end, animation, lead: if is_late { tick } else { 0.0 }, tick, is_dud }
    }

    /// Whether what it starts is created in mid-tick.
    pub fn starts_others_late(&self) -> bool {
        self.fuse.is_some() || self.lead > 0.0
    }

    /// The `delay` of the emitters that it carries.
    pub fn delay(&self) -> Option<Value> {
        self.fuse.map(|fuse| fuse.plus(self.lead - self.tick, "parent."))
    }

    /// The lifetime of its particle.
    pub fn lifetime(&self) -> Value {
        let rest = self.lead - JUST_BEFORE;
        let plain = match self.end {
            Time::Fixed(end) => number(rounded(beats_within(rounded(end * 1000.0)) + rest)),
            Time::Kept(end) => formula(&sum(rounded(rest), [(0.032, &*format!("ceil({end} / 0.032)"))])),
        };
        let Some(animation) = self.animation.filter(|_| !self.is_dud) else { return plain };
        let animated = self.fuse.unwrap_or(Time::Fixed(0.0)).plus(beats_within(animation) + rest, "");
        match (self.fuse, self.end) {
            (Some(fuse), end) if !self.vars.is_empty() => {
                formula(&format!("{} < {} ? {animated} : {plain}", fuse.plus(0.0, ""), end.plus(0.0, "")))
            }
            _ => animated,
        }
    }

    /// The variables that a child needs in order to use [`Timeline::progress`].
    pub fn inherited_vars(&self) -> IndexMap<String, Value> {
        self.vars.keys().map(|name| (name.clone(), formula(&format!("parent.{name}")))).collect()
    }

    /// The explosion's age over its end, for a child that was born with it.
    pub fn progress(&self) -> String {
        let age = format!("({})", sum(-self.lead, [(1.0, "age")]));
        let plain = format!("{age} / {}", self.end.plus(0.0, ""));
        match (self.animation.map(|animation| number(animation / 1000.0)), self.fuse) {
            (None, _) => plain,
            (Some(animation), None) => format!("{age} / {animation}"),
            (Some(animation), Some(fuse)) => {
                format!("{age} < {0} ? {plain} : ({age} - {0}) / {animation}", fuse.plus(0.0, ""))
            }
        }
    }

    /// For a shape that is born at the detonation: its lifetime, and its age over the end.
    pub fn shape_life(&self) -> (Value, String) {
        match self.animation {
            Some(animation) => {
                let life = number(rounded(beats_within(animation) - JUST_BEFORE));
                (life, format!("age / {}", number(animation / 1000.0)))
            }
            None => (formula("parent.lifetime - parent.age + lag"), "life".into()),
        }
    }
}

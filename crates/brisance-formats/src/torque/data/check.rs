//! What the engine clamps at the end of a declaration. What it would refuse is repaired instead.

use super::Notes;
use super::block::Block;
use super::field::{Class, Field, applying};
use crate::Diagnostic;
use crate::torque::Profile;

#[derive(Clone, Copy)]
pub enum Rule {
    Min(f64),
    Max(f64),
    /// At most another field.
    AtMost(&'static str),
    AtMostSizeOf(&'static str),
    /// At most another field less 1, unless that field is 0.
    Below(&'static str),
    /// Between the first two numbers, or else the third.
    OrElse(f64, f64, f64),
    /// From 0 to another field, or else 0.
    UpTo(&'static str),
    /// At most another field and at most this in size, or else that field less 1.
    JustUnder(&'static str, f64),
}

impl Rule {
    fn other(self) -> Option<&'static str> {
        match self {
            Self::AtMost(name) | Self::AtMostSizeOf(name) | Self::Below(name) => Some(name),
            Self::UpTo(name) | Self::JustUnder(name, _) => Some(name),
            Self::Min(_) | Self::Max(_) | Self::OrElse(..) => None,
        }
    }

    fn apply(self, value: f64, other: f64) -> f64 {
        match self {
            Self::Min(least) => value.max(least),
            Self::Max(most) => value.min(most),
            Self::AtMost(_) => value.min(other),
            Self::AtMostSizeOf(_) => value.min(other.abs()),
            Self::Below(_) if other > 0.0 => value.min(other - 1.0),
            Self::OrElse(least, most, fallback) if !(least..=most).contains(&value) => fallback,
            Self::UpTo(_) if !(0.0..=other).contains(&value) => 0.0,
            Self::JustUnder(_, size) if value > other || value.abs() > size => other - 1.0,
            _ => value,
        }
    }

    fn fault(self, other: f64) -> String {
        match self {
            Self::Min(least) => format!("below the least of {least}"),
            Self::Max(most) => format!("above the most of {most}"),
            Self::AtMost(name) | Self::AtMostSizeOf(name) => format!("above `{name}` ({other})"),
            Self::Below(name) => format!("not below `{name}` ({other})"),
            Self::OrElse(least, most, _) => format!("outside {least} to {most}"),
            Self::UpTo(name) => format!("outside 0 to `{name}` ({other})"),
            Self::JustUnder(name, size) => format!("outside -{size} to `{name}` ({other})"),
        }
    }
}

pub fn check(block: &mut Block, notes: &mut Notes) {
    for field in block.class.fields() {
        for rule in applying(field.rules, block.profile) {
            (0..field.length(block.profile)).for_each(|index| enforce(block, field, index, *rule, notes));
        }
    }
    match block.class {
        Class::Particle => {
            order_spins(block, notes);
            order_times(block, notes);
            check_tiles(block, notes);
        }
        Class::Emitter if block.first_particles.is_none() => {
            block.first_particles = block.origin("particles", 0).cloned();
        }
        _ => {}
    }
}

fn enforce(block: &mut Block, field: &Field, index: usize, rule: Rule, notes: &mut Notes) {
    let other = rule.other().map_or(0.0, |name| block.numbers(name, 0)[0]);
    let before = block.numbers_of(field, index);
    let mut after = before;
    after[..field.kind.width()].iter_mut().for_each(|number| *number = rule.apply(*number, other));
    if after == before {
        return;
    }
    let slot = block.slot(field, index);
    (slot.numbers, slot.is_repaired) = (after, true);
    let mut warning = block.changed("clamped", (field, index), before, &rule.fault(other));
    let is_written = block.origin(field.name, index).is_some();
    let cause = rule.other().and_then(|name| block.slots.get((name, 0)));
    if let Some(origin) = cause.and_then(|cause| cause.origin.as_ref())
        && (!is_written || !block.definition.contains(&warning.location))
    {
        warning.location = origin.at.clone();
    }
    // A default that gives way to a valid value is no fault of the author's.
    if is_written || cause.is_some_and(|cause| cause.is_repaired) {
        notes.push(warning);
    }
}

fn order_spins(block: &mut Block, notes: &mut Notes) {
    let (min, max) = (block.field("spinRandomMin"), block.field("spinRandomMax"));
    let (low, high) = (block.slot(min, 0).clone(), block.slot(max, 0).clone());
    if low.numbers[0] > high.numbers[0] {
        let at = low.origin.as_ref().or(high.origin.as_ref()).map(|origin| origin.at.clone());
        let (from, to) = (high.numbers[0], low.numbers[0]);
        let message = format!(
            "{} is {to}, above `spinRandomMax` ({from}); the spin plays as {from} to {to}",
            block.label(min, 0)
        );
        let warning = Diagnostic::warning("clamped", at.unwrap_or_else(|| block.header()), message);
        notes.push(warning.with_help("swap them: Torque refuses this datablock"));
        (*block.slot(min, 0), *block.slot(max, 0)) = (high, low);
    }
}

fn order_times(block: &mut Block, notes: &mut Notes) {
    let (times, length) = (block.field("times"), block.length("times"));
    let last_set = match block.profile {
        Profile::T3d4 => (2..length).rfind(|&key| block.slots.get(("times", key)).is_some()).unwrap_or(1),
        _ => length - 1,
    };
    for key in 0..=last_set {
        let before = block.numbers("times", key);
        let (time, fault) = match key {
            0 => (0.0, "but the first key is at the start"),
            _ => (before[0].max(block.numbers("times", key - 1)[0]), "before the key above it"),
        };
        if time != before[0] {
            block.slot(times, key).numbers[0] = time;
            // An inherited key that a child's own have overtaken is not used.
            if block.origin("times", key).is_some_and(|origin| block.definition.contains(&origin.at)) {
                notes.push(block.changed("clamped", (times, key), before, fault));
            }
        }
    }
    for field in ["times", "colors", "sizes"].map(|name| block.field(name)) {
        for key in last_set + 1..length {
            block.slot(field, key).numbers = block.numbers(field.name, last_set);
        }
    }
}

fn check_tiles(block: &mut Block, notes: &mut Notes) {
    if !block.profile.is_3d() || !block.flag("animateTexture") {
        return;
    }
    let [columns, rows, ..] = block.numbers("animTexTiling", 0).map(f64::trunc);
    let fault = match block.text("animTexFrames", 0) {
        _ if columns < 1.0 || rows < 1.0 => "but `animTexTiling` gives no tiles",
        _ if columns * rows > 256.0 => "but `animTexTiling` gives more than 256 tiles",
        None => "but `animTexFrames` names no frames",
        Some(frames) if frames.text.len() > 255 => "but `animTexFrames` has more than 255 characters",
        Some(_) => return,
    };
    let field = block.field("animateTexture");
    let before = std::mem::take(&mut block.slot(field, 0).numbers);
    notes
        .push(block.changed("clamped", (field, 0), before, fault).with_help("Torque refuses this datablock"));
}

//! Warnings about settings that do not do what their author is likely to have meant.

use brisance_effect::DEFAULT_CAPACITY;
use brisance_effect::limits::{RIBBON_SEGMENTS, SHEET_CELLS};

use super::clock::warm_up_steps;
use super::{first, second};
use crate::Context;
use crate::nebula::commands::{Class, Key};
use crate::nebula::curve::Curve;
use crate::nebula::limits::WARM_UP_STEPS;
use crate::nebula::scene::Node;

pub fn check(node: &Node, context: &mut Context) {
    let room = if node.class == Class::First { first::room(node) } else { second::room(node) };
    if let Some((key, cause)) = why_silent(node, room) {
        let message = format!("`{}` never emits: {cause}", node.name);
        context.report(node.place(key).warning("never-emits", message));
    } else {
        check_lifetime(node, context);
    }
    if node.class == Class::Second {
        check_colors(node, context);
    }
    for (key, amount, limit, things) in [
        (Key::Frequency, room as u32, DEFAULT_CAPACITY, "particles"),
        (Key::WarmUp, warm_up_steps(node), WARM_UP_STEPS, "steps of warm-up"),
        (Key::Tiles, node.number(Key::Tiles) as u32, SHEET_CELLS, "tiles"),
        (Key::StretchDetail, node.number(Key::StretchDetail) as u32, RIBBON_SEGMENTS.into(), "segments"),
    ] {
        if amount > limit {
            context.report(
                node.place(key)
                    .warning("limit", format!("{amount} {things} are cut to the limit of {limit}")),
            );
        }
    }
}

fn why_silent(node: &Node, room: f32) -> Option<(Key, &'static str)> {
    let curve = |key| Curve::of(node, key);
    let is_still = node.class == Class::Second && curve(Key::TimeManipulator).constant() == Some(0.0);
    let causes = [
        (Key::Duration, node.number(Key::Duration) <= 0.0, "its duration is not above 0"),
        (Key::Frequency, curve(Key::Frequency).ceiling() <= 0.0, "`setemissionfrequency` is never above 0"),
        (Key::TimeManipulator, is_still, "its time stands still until `settimemanipulator` is above 0"),
        (Key::Lifetime, room < 1.0, "frequency times lifetime leaves no room for one particle"),
    ];
    causes.into_iter().find(|(_, holds, _)| *holds).map(|(key, _, cause)| (key, cause))
}

fn check_lifetime(node: &Node, context: &mut Context) {
    let [frequencies, lifetimes] = [Key::Frequency, Key::Lifetime].map(|key| Curve::of(node, key).table());
    if frequencies.zip(lifetimes).any(|(frequency, lifetime)| frequency > 0.0 && lifetime <= 0.0) {
        let outcome = match node.class {
            Class::First => "particles born below 0 are dropped",
            _ => "exactly 0 counts as 1 second, and less as one tick",
        };
        let warning =
            node.place(Key::Lifetime).warning("bad-lifetime", format!("the lifetime reaches 0: {outcome}"));
        context.report(
            warning.with_help("keep every key above 0, and the wave's amplitude below the lowest key"),
        );
    }
}

/// The second generation stores colours as bytes.
fn check_colors(node: &Node, context: &mut Context) {
    let alpha = [Curve::of(node, Key::Alpha)];
    for (key, curves) in [(Key::Color, &Curve::channels(node)[..]), (Key::Alpha, &alpha)] {
        if curves
            .iter()
            .flat_map(|curve| curve.table())
            .any(|value| !(-1.0..256.0).contains(&(value * 255.0)))
        {
            let message = "this curve leaves 0 to 1, and is clamped where Nebula2 wraps it round";
            context.report(node.place(key).warning("clamped", message));
        }
    }
}

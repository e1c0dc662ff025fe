//! The cloud that every entry of `explosions.plist` describes.
//!
//! The entry's numbers keep their names in `define`, so that a converted file is tuned as its original was.

use brisance_effect::Layer;

use super::{burst, formula, named, varied};
use crate::oolite::cloud::{Cloud, Colors};

/// What a cloud's size follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizing {
    /// The exploding ship's radius.
    ByRadius,
    /// That, or the reach of a weapon's blast if there is one.
    ByRadiusOrDamage,
}

pub fn cloud(cloud: &Cloud, sizing: Sizing, texture: String) -> Layer {
    let Cloud { size, spread, growth_rate, alpha, brightness, .. } = *cloud;
    let count = if cloud.duration > 0.0 { cloud.count as f32 } else { 0.0 };
    let blast = match sizing {
        Sizing::ByRadius => format!("{size} * radius"),
        Sizing::ByRadiusOrDamage => {
            format!("damage_radius > 0 ? 3 * min(damage_radius, 6400) : {size} * radius")
        }
    };
    let mut define = named([
        ("blast", formula(&blast)),
        ("spread", spread.into()),
        ("growth_rate", growth_rate.into()),
        ("alpha", alpha.into()),
        ("brightness", brightness.into()),
    ]);
    if cloud.colors != Colors::White {
        define.insert("fade_rate".into(), formula(&format!("brightness * {count} / 25")));
    }
    // A quad whose width is negative is only turned over.
    let may_turn_over = size.min(spread).min(growth_rate) < 0.0;
    let mut layer = Layer {
        speed: Some(formula("blast * spread * (0.8 + 0.2 * (rand() + rand()))")),
        add_velocity: Some(formula("drift * min(1, 1000 / length(drift))")),
        vars: named([
            ("width", formula("2 * speed")),
            ("growth", formula("2 * growth_rate * blast")),
            ("tint", formula(&starting_color(cloud.colors))),
        ]),
        define,
        size: Some(formula(if may_turn_over { "abs(width + growth * age)" } else { "width + growth * age" })),
        color: Some(formula(&fading_color(cloud.colors))),
        ..burst(count.into(), cloud.duration.max(0.0), texture)
    };
    // Renderers stop alpha at 1. The game does not, and so adds more light.
    if let Some(sprite) = layer.sprite.as_mut().filter(|_| alpha > 1.0) {
        sprite.color = Some(formula("[color.rgb * max(color.a, 1), min(color.a, 1)]"));
    }
    layer
}

fn starting_color(colors: Colors) -> String {
    match colors {
        Colors::Ordered([first, second, third]) => format!(
            "let {first} = rand(); let {second} = min(rand(), {first}); let {third} = min(rand(), {second});
            brightness * [r, g, b]"
        ),
        Colors::White => "brightness * rand()".into(),
        Colors::Unrecognized => format!("brightness * {}", varied("1")),
    }
}

/// One channel falls at a time, from the weakest, each twice as fast as the last. What one would have gone
/// below 0 is what the next has lost.
fn fading_color(colors: Colors) -> String {
    const ALPHA: &str = "alpha * (1 - life)";
    let [first, second, third] = match colors {
        Colors::Ordered(order) => order,
        Colors::Unrecognized => ['r', 'g', 'b'],
        Colors::White => return format!("[tint, tint, tint, {ALPHA}]"),
    };
    format!(
        "let {third} = tint.{third} - 0.5 * fade_rate * age;
        let {second} = tint.{second} + 2 * min({third}, 0);
        let {first} = tint.{first} + 2 * min({second}, 0);
        [max([r, g, b], 0), {ALPHA}]"
    )
}

//! The three explosions that are part of the game's program, and that no pack can redefine.

use brisance_effect::{Layer, Spawn, Sprite};

use super::{additive, burst, formula, named, varied};
use crate::oolite::Detail;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    FastSpark,
    SlowCloud,
    Flash,
}

impl Builtin {
    pub const ALL: [Self; 3] = [Self::FastSpark, Self::SlowCloud, Self::Flash];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|builtin| builtin.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::FastSpark => "oolite-builtin-fastspark",
            Self::SlowCloud => "oolite-builtin-slowcloud",
            Self::Flash => "oolite-builtin-flash",
        }
    }

    /// The name of its texture in the game.
    pub fn texture(self) -> &'static str {
        match self {
            Self::FastSpark | Self::SlowCloud => "oolite-particle-blur.png",
            Self::Flash => "oolite-particle-flash.png",
        }
    }

    pub fn layer(self, detail: Detail, texture: String) -> Layer {
        match self {
            Self::FastSpark => fast_spark(texture),
            Self::SlowCloud => slow_cloud(texture),
            Self::Flash => flash(detail, texture),
        }
    }
}

fn fast_spark(texture: String) -> Layer {
    // The game sets two bits of the count: `n | 12`.
    let count = formula("let n = floor(0.4 * radius); min(n - n % 16 + 12 + n % 4, 64)");
    let mut layer = Layer {
        speed: Some(formula("100 + 150 * (rand() + rand())")),
        add_velocity: Some(formula("drift")),
        vars: named([
            ("width", formula("6400 / speed")),
            ("tint", formula(&varied("[min(1, 2 - 6 * hue), min(1, 6 * hue), 0]"))),
            // The game divides by zero for spark 48, which is never seen. Those after it never fade.
            ("fade_rate", formula("index == 48 ? 1e9 : 1 / (1.5 - index / 32)")),
        ]),
        size: Some(formula("width")),
        color: Some(formula("[tint, saturate(1 - fade_rate * age)]")),
        ..burst(count, 1.5, texture)
    };
    layer.spawn.get_or_insert_default().state = named([("hue", formula("0.12 + 0.08 * rand()"))]);
    layer
}

fn slow_cloud(texture: String) -> Layer {
    // As above: `n | 3`.
    let count = formula("let n = floor(0.2 * radius); min(n - n % 4 + 3, 16)");
    Layer {
        speed: Some(formula("(1 + radius / 2) * (1 + 1.5 * (rand() + rand()))")),
        add_velocity: Some(formula("0.85 * drift")),
        vars: named([
            ("width", formula("4 * radius")),
            ("tint", formula(&varied("[1, 1, 0.5]"))),
            ("fade_rate", formula("1 / (0.5 + index / (count - 1))")),
        ]),
        size: Some(formula("width * (1 + age)")),
        color: Some(formula("[tint, saturate(1 - fade_rate * age)]")),
        ..burst(count, 1.0, texture)
    }
}

fn flash(detail: Detail, texture: String) -> Layer {
    let reach = if detail == Detail::Minimum { 12 } else { 36 };
    Layer {
        spawn: Some(Spawn { burst: Some(1.0.into()), ..Spawn::default() }),
        lifetime: Some(0.4.into()),
        add_velocity: Some(formula("drift")),
        vars: named([(
            "seen_within",
            formula(&format!("effect.scale * 1024 * sqrt({reach} * pow(radius / 2, sqrt(2)))")),
        )]),
        size: Some(formula("2 * (radius + max(150 * radius, 600) * age)")),
        color: Some(formula("[1, 1, 1, curve(age, 0, 0, 0.2668, 0.5, 0.4, 0)]")),
        glare: true,
        sprite: Some(Sprite {
            offset: Some(formula("-camera.forward * size / 4")),
            color: Some(formula(
                "let far = camera.distance / seen_within; [color.rgb, color.a * max(1 - far * far, 0)]",
            )),
            ..additive(texture)
        }),
        ..Layer::default()
    }
}

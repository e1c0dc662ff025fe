//! An entry of `explosions.plist`: the nine keys of a cloud, with the values that the game would use.

use super::coerce::{self, Reading};
use super::plist::{self, Node, Pair, quoted};
use super::{Detail, limits};
use crate::{Context, Diagnostic, Location};

pub const KEYS: [&str; 9] =
    ["alpha", "brightness", "color_order", "count", "duration", "growth_rate", "size", "spread", "texture"];

/// The entry that a ship without a list plays, and that a mine's or a missile's blast does.
pub const DEFAULT_NAME: &str = "oolite-default-ship-explosion";
/// All that the game sets in that entry.
pub const DEFAULT_SECONDS: f32 = 1.5;
pub const DEFAULT_TEXTURE: &str = "oolite-particle-cloud2.png";

#[derive(Clone, Debug)]
pub struct Cloud {
    /// After the cap.
    pub count: u32,
    pub size: f32,
    pub spread: f32,
    pub growth_rate: f32,
    pub duration: f32,
    pub alpha: f32,
    /// At least 1.
    pub brightness: f32,
    pub colors: Colors,
    /// The file's name and where it was written, unless it is the default.
    pub texture: Option<(String, Location)>,
}

/// What `color_order` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colors {
    /// The letters of the channels, strongest first.
    Ordered([char; 3]),
    White,
    /// Any other word gives a dull grey, which fades as `rgb` does.
    Unrecognized,
}

const ORDERS: [&str; 7] = ["rgb", "rbg", "grb", "gbr", "brg", "bgr", "white"];

impl Cloud {
    /// The cloud of an entry without keys.
    pub fn new(detail: Detail) -> Self {
        Self {
            count: detail.most_sprites().min(25),
            size: 2.5,
            spread: 1.0,
            growth_rate: 1.5,
            duration: 0.9,
            alpha: 0.85,
            brightness: 1.0,
            colors: Colors::Ordered(['r', 'g', 'b']),
            texture: None,
        }
    }

    /// What the game itself defines as [`DEFAULT_NAME`].
    pub fn of_the_game(detail: Detail) -> Self {
        Self { duration: DEFAULT_SECONDS, ..Self::new(detail) }
    }

    pub fn read(entry: &Pair, detail: Detail, context: &mut Context) -> Self {
        let mut keys = Keys { entry, context };
        keys.check_names();
        let default = Self::new(detail);
        let cloud = Self {
            count: keys.count(default.count, detail),
            size: keys.float("size", default.size),
            spread: keys.float("spread", default.spread),
            growth_rate: keys.float("growth_rate", default.growth_rate),
            duration: keys.float("duration", default.duration),
            alpha: keys.float("alpha", default.alpha),
            brightness: keys.float("brightness", default.brightness),
            colors: keys.colors().unwrap_or(default.colors),
            texture: keys.string("texture", DEFAULT_TEXTURE),
        };
        if cloud.brightness < 1.0 {
            keys.warn_of(
                "brightness",
                "clamped",
                "a `brightness` below 1 counts as 1",
                "lower `alpha` to dim the cloud",
            );
        }
        if cloud.duration <= 0.0 {
            keys.warn_of(
                "duration",
                "emits-nothing",
                "the cloud ends before it is seen",
                "make `duration` more than 0",
            );
        }
        Self { brightness: cloud.brightness.max(1.0), ..cloud }
    }
}

struct Keys<'a> {
    entry: &'a Pair,
    context: &'a mut Context,
}

impl<'a> Keys<'a> {
    fn get(&self, key: &str) -> Option<&'a Node> {
        plist::find(self.entry.keys()?, key)
    }

    fn report(&mut self, mut warning: Diagnostic) {
        // A binary file has no lines that would tell which entry is meant.
        if warning.location.text().as_str().is_empty() {
            warning.message = format!("in {}, {}", quoted(&self.entry.key), warning.message);
        }
        self.context.report(warning);
    }

    fn warn_of(&mut self, key: &str, code: &'static str, message: &str, help: &str) {
        if let Some(node) = self.get(key) {
            self.report(Diagnostic::warning(code, node.at.clone(), message).with_help(help));
        }
    }

    fn misread(&mut self, key: &str, node: &Node, outcome: &str) {
        let message = format!("`{key}` is {}, which the game reads as {outcome}", node.describe());
        self.report(Diagnostic::warning("bad-value", node.at.clone(), message));
    }

    fn check_names(&mut self) {
        let Some(pairs) = self.entry.keys() else {
            let message =
                format!("{} is not a dictionary, so every key has its default", quoted(&self.entry.key));
            return self.report(Diagnostic::warning("bad-value", self.entry.node.at.clone(), message));
        };
        for pair in pairs.iter().filter(|pair| !KEYS.contains(&&*pair.key)).take(crate::limits::DIAGNOSTICS) {
            let message = format!("an explosion has no key {}, so it is ignored", quoted(&pair.key));
            let warning = Diagnostic::warning("unknown-key", pair.key_at.clone(), message);
            self.report(
                warning.with_help(format!("the keys are {}", KEYS.join(", "))).suggesting(&pair.key, KEYS),
            );
        }
    }

    fn number(&mut self, key: &str, default: f64, coerce: fn(&Node) -> Reading) -> f64 {
        let Some(node) = self.get(key) else { return default };
        match coerce(node) {
            Reading::Exact(number) => number,
            Reading::Loose(number) => {
                self.misread(key, node, &(number as f32).to_string());
                number
            }
            Reading::Default => {
                self.misread(key, node, &format!("the default, {}", default as f32));
                default
            }
        }
    }

    fn float(&mut self, key: &str, default: f32) -> f32 {
        let number = self.number(key, default.into(), coerce::float);
        if number.abs() > limits::NUMBER {
            let message = format!("`{key}` is reduced to the limit of {:e}", limits::NUMBER);
            self.warn_of(key, "limit", &message, "write a smaller number");
        }
        // Adding zero turns −0 into 0.
        number.clamp(-limits::NUMBER, limits::NUMBER) as f32 + 0.0
    }

    fn count(&mut self, default: u32, detail: Detail) -> u32 {
        let (count, most) = (self.number("count", default.into(), coerce::count), detail.most_sprites());
        if count > most.into() {
            let (code, help) = match detail {
                Detail::Unlimited => ("limit", "write a smaller number"),
                _ => (
                    "clamped",
                    "the game does the same at this detail level; `--oolite-detail unlimited` does not",
                ),
            };
            self.warn_of("count", code, &format!("a `count` of {count} is cut to the limit of {most}"), help);
        }
        most.min(count as u32)
    }

    fn string(&mut self, key: &str, default: &str) -> Option<(String, Location)> {
        let node = self.get(key)?;
        let string = coerce::string(node);
        if string.is_none() {
            self.misread(key, node, &format!("the default, `{default}`"));
        }
        Some((string?, node.at.clone()))
    }

    fn colors(&mut self) -> Option<Colors> {
        let (order, at) = self.string("color_order", ORDERS[0])?;
        if !ORDERS.contains(&&*order) {
            let message = format!("{} is not a colour order, and gives a dull grey", quoted(&order));
            let help = format!("write one of {}, in lower case", ORDERS.join(", "));
            self.report(Diagnostic::warning("bad-value", at, message).with_help(help));
            return Some(Colors::Unrecognized);
        }
        Some(order.chars().collect::<Vec<_>>().try_into().map_or(Colors::White, Colors::Ordered))
    }
}

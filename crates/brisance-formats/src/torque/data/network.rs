//! The precision that a datablock loses on its way to the client, where effects play.

use super::Notes;
use super::block::Block;
use super::field::{Class, applying};

/// How a number is sent. What does not fit its bits wraps round.
#[derive(Clone, Copy)]
pub enum Net {
    /// In this many bits, as a fraction of a maximum.
    Fraction(u32, f32),
    /// Times a factor, as a whole number of this many bits.
    Scaled(f32, u32),
    /// The same, keeping the sign.
    Magnitude(f32, u32),
    /// A whole number of this many bits, kept as written where it would become 0.
    Period(u32),
    /// A key's time in 8 bits. One above 1 ends the keys, and is kept.
    Time,
    Gravity,
    Spin,
    /// Milliseconds as whole ticks of the game.
    Ticks,
}

impl Net {
    /// What arrives, and whether it wrapped.
    fn receive(self, value: f64, is_3d: bool) -> (f64, bool) {
        let x = value as f32;
        let cut = |scaled: f32, bits: u32| {
            let whole = scaled as i64;
            let kept = whole.rem_euclid(1 << bits);
            (kept as f32, kept != whole)
        };
        let (received, wrapped) = match self {
            Self::Fraction(bits, most) => {
                let steps = ((1 << bits) - 1) as f32;
                let (kept, wrapped) = cut(x / most * steps, bits);
                (kept * most / steps, wrapped)
            }
            Self::Scaled(factor, bits) => {
                let (kept, wrapped) = cut(x * factor, bits);
                (kept / factor, wrapped)
            }
            Self::Magnitude(factor, bits) => {
                let (size, wrapped) = Self::Scaled(factor, bits).receive(value.abs(), is_3d);
                return (size.copysign(value), wrapped);
            }
            Self::Period(bits) => Some(cut(x, bits)).filter(|(kept, _)| *kept != 0.0).unwrap_or((x, false)),
            Self::Time if x > 1.0 => (x, false),
            Self::Time => return Self::Fraction(8, 1.0).receive(value.max(0.0), is_3d),
            Self::Gravity if is_3d && x == 0.0 => (0.0, false),
            Self::Gravity => {
                let (kept, wrapped) = cut((x / 10.0 + 1.0) / 2.0 * 4095.0, 12);
                return (f64::from(kept) * 20.0 / 4095.0 - 10.0, wrapped);
            }
            Self::Spin => {
                let (kept, wrapped) = cut(x + 1000.0, 11);
                (kept - 1000.0, wrapped)
            }
            Self::Ticks => {
                let (kept, wrapped) = cut((value / 32.0).floor() as f32, 16);
                (kept * 32.0, wrapped)
            }
        };
        (received.into(), wrapped)
    }
}

/// Replaces a block's values by those that a client receives.
pub fn send(block: &mut Block, notes: &mut Notes) {
    // A particle's keys after the first that ends its life are not sent.
    let keys = (block.class == Class::Particle).then(|| {
        let length = block.length("times");
        (0..length).find(|&key| block.number_at("times", key) >= 1.0).map_or(length, |last| last + 1)
    });
    for field in block.class.fields() {
        let Some(net) = applying(field.net, block.profile).next() else { continue };
        for index in 0..field.length(block.profile) {
            if keys.is_some_and(|keys| index >= keys) {
                block.slots.remove((field.name, index));
                continue;
            }
            let (before, is_3d) = (block.numbers_of(field, index), block.profile.is_3d());
            let (mut after, mut has_wrapped) = (before, false);
            for number in &mut after[..field.kind.width()] {
                let (received, wrapped) = net.receive(*number, is_3d);
                (*number, has_wrapped) = (received, has_wrapped || wrapped);
            }
            if after != before {
                block.slot(field, index).numbers = after;
            }
            if has_wrapped && block.origin(field.name, index).is_some() {
                let warning = block.changed("wrapped", (field, index), before, "which Torque wraps round");
                notes.push(warning.with_help("write a value in range; `--torque-exact` plays it as written"));
            }
        }
    }
}

//! Colours in a text.

use std::ops::Range;

use super::{Kind, Language, Token, decimal};
use crate::document::Splice;

/// The components of `#rrggbb` or `#rrggbbaa`, in sRGB from 0 to 1.
pub fn parse_hex(text: &str) -> Option<Vec<f32>> {
    let digits = text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
    let (pairs, _) = digits.as_bytes().as_chunks();
    let digit = |byte: u8| char::from(byte).to_digit(16);
    pairs.iter().map(|&[high, low]| Some((digit(high)? * 16 + digit(low)?) as f32 / 255.0)).collect()
}

/// The inverse of [`parse_hex`].
pub fn to_hex(components: &[f32]) -> String {
    components.iter().fold("#".into(), |text, part| text + &format!("{:02x}", (part * 255.0).round() as u8))
}

/// A colour that is written out.
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    /// Its three or four numbers, or its one hexadecimal word.
    pub parts: Vec<Range<usize>>,
    /// Red, green, blue and perhaps alpha.
    pub components: Vec<f32>,
}

impl Swatch {
    /// Whether it is written as `#rrggbb`, and so is sRGB whatever the effect's colours mean.
    pub fn is_hex(&self) -> bool {
        self.parts.len() == 1
    }

    /// The edits that give it other components, last first. Those that stay are not touched.
    pub fn change_to(&self, components: &[f32]) -> Vec<Splice> {
        if self.is_hex() {
            return vec![Splice::new(self.parts[0].clone(), to_hex(components))];
        }
        let parts = self.parts.iter().zip(self.components.iter().zip(components)).rev();
        let changed = parts.filter(|(_, (old, new))| (*old - *new).abs() >= 5e-4);
        changed.map(|(range, (_, &new))| Splice::new(range.clone(), decimal(new.into(), 3))).collect()
    }
}

fn names_a_color(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["color", "colour", "rgb", "tint", "ambient", "diffuse", "emissive", "specular"]
        .iter()
        .any(|word| key.contains(word))
}

/// The colours among a text's tokens. `is_color` tells whether the text starts out as the value of one.
pub fn swatches(text: &str, tokens: &[Token], language: Language, mut is_color: bool) -> Vec<Swatch> {
    const WITHIN_A_VALUE: [&str; 9] =
        ["min", "max", "choice", "gradient", "keys", "over", "over_life", "over_time", "over_speed"];
    let is_formula = matches!(language, Language::Native | Language::Expression);
    let are_listed = |a: &Token, b: &Token| {
        let between = text[a.range.end..b.range.start].trim_matches([' ', '\t']);
        (a.kind, b.kind) == (Kind::Number, Kind::Number) && matches!(between, "" | ",")
    };
    let tokens: Vec<_> = tokens.iter().filter(|token| token.kind != Kind::Text).collect();
    let mut found = Vec::new();
    for run in tokens.chunk_by(|a, b| are_listed(a, b)) {
        let first = &run[0].range;
        match run[0].kind {
            Kind::Heading => is_color = false,
            Kind::Key if !WITHIN_A_VALUE.contains(&&text[first.clone()]) => {
                is_color = names_a_color(&text[first.clone()]);
            }
            Kind::Hex => found.extend(
                parse_hex(&text[first.clone()])
                    .map(|components| Swatch { parts: vec![first.clone()], components }),
            ),
            Kind::Number if is_color && (!is_formula || text[..first.start].trim_end().ends_with('[')) => {
                // The last number of `[1, 0.5, 0, 0.9 * life]` is a factor, and no component.
                let after = text[run[run.len() - 1].range.end..].trim_start();
                let run = &run[..run.len() - usize::from(is_formula && !after.starts_with([']', ',']))];
                let colors = match run.len() {
                    3 | 4 => run.chunks_exact(run.len()),
                    // Nebula2's four colours, and then two positions.
                    14 if language == Language::Nebula => run.chunks_exact(3),
                    _ => continue,
                };
                found.extend(colors.map(|numbers| {
                    let parts: Vec<_> = numbers.iter().map(|number| number.range.clone()).collect();
                    let components =
                        parts.iter().map(|part| text[part.clone()].parse().unwrap_or(0.0)).collect();
                    Swatch { parts, components }
                }));
            }
            _ => {}
        }
    }
    found
}

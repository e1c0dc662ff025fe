//! The built-in textures, which effects name as `builtin:NAME`.
//!
//! | Name | Shows |
//! |---|---|
//! | `smoke`, `fire`, `spark`, `flare` | what they say. They fade to black as well as to clear, so they suit blends that ignore alpha, and stand in for missing files |
//! | `puffs` | a 4 by 4 sheet of billows, lit from above |
//! | `flames` | a 4 by 4 sheet of the fire within each of those billows |
//! | `haze`, `ripple` | directions for `distortion`: a patch of eddies, and one wave across a ring or a ribbon |
//! | `ring` | a shock front: sharp outside, trailing off within |
//! | `disc` | a soft round glow |
//! | `tongue`, `wisp` | 6 by 6 animations: a flame that licks up and burns out, and thin smoke that comes apart |
//! | `spray` | a 2 by 2 sheet of jets of earth or water, thrown up from the bottom edge |
//! | `dot`, `star`, `burst` | a solid spot, a glint with four points, and a spiky flash |
//! | `bubble`, `spiral`, `runes` | a soap bubble, a whirlpool and a magic circle |
//! | `beam`, `strands` | for ribbons, along which they repeat: a bright core in a glow, and wispy streaks |
//! | `blur`, `flash`, `cloud`, `grit` | faint glows for adding up, half as wide as their image: smooth, rayed, mottled and grainy |
//! | `shards`, `rays` | splinters and thin streaks that fly apart |

mod billow;
mod figures;
mod glows;
mod haze;
pub(crate) mod noise;
mod shapes;
mod sheets;

use std::sync::{Arc, OnceLock};

use brisance_effect::Image;
use glam::{Vec2, Vec4};

type Generator = fn() -> Image;

const TEXTURES: [(&str, Generator); 27] = [
    ("builtin:smoke", shapes::smoke),
    ("builtin:fire", shapes::fire),
    ("builtin:spark", shapes::spark),
    ("builtin:flare", shapes::flare),
    ("builtin:puffs", billow::puffs),
    ("builtin:flames", billow::flames),
    ("builtin:haze", haze::haze),
    ("builtin:ripple", haze::ripple),
    ("builtin:ring", shapes::ring),
    ("builtin:disc", shapes::disc),
    ("builtin:tongue", sheets::tongue),
    ("builtin:wisp", sheets::wisp),
    ("builtin:spray", sheets::spray),
    ("builtin:star", figures::star),
    ("builtin:burst", figures::burst),
    ("builtin:bubble", figures::bubble),
    ("builtin:spiral", figures::spiral),
    ("builtin:runes", figures::runes),
    ("builtin:beam", figures::beam),
    ("builtin:strands", figures::strands),
    ("builtin:dot", figures::dot),
    ("builtin:blur", glows::blur),
    ("builtin:flash", glows::flash),
    ("builtin:cloud", glows::cloud),
    ("builtin:grit", glows::grit),
    ("builtin:shards", glows::shards),
    ("builtin:rays", glows::rays),
];

/// The names of all built-in textures, with their prefix.
pub fn names() -> impl Iterator<Item = &'static str> {
    TEXTURES.iter().map(|(name, _)| *name)
}

/// The built-in texture with this name, such as `builtin:smoke`. Each is generated once, when first asked for.
pub fn builtin(name: &str) -> Option<Arc<Image>> {
    static GENERATED: [OnceLock<Arc<Image>>; TEXTURES.len()] = [const { OnceLock::new() }; _];
    let index = names().position(|known| known == name)?;
    Some(GENERATED[index].get_or_init(|| Arc::new(TEXTURES[index].1())).clone())
}

/// Generates a texture on several threads, if it is one that takes long enough to gain by them.
#[cfg(feature = "render")]
pub(crate) fn prepare(name: &str, threads: usize) {
    if matches!(name, "builtin:puffs" | "builtin:flames") {
        billow::sheets(threads);
    }
}

/// Where a pixel's centre lies in a square that runs from −1 to 1, with y up.
fn place(x: u32, y: u32, side: u32) -> Vec2 {
    let coordinate = |pixel: u32| (2 * pixel + 1) as f32 / side as f32 - 1.0;
    Vec2::new(coordinate(x), -coordinate(y))
}

fn to_bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pixels on the edges of each of a texture's cells.
    fn edges(image: &Image, cells: u32) -> impl Iterator<Item = [u8; 4]> {
        let side = image.width / cells;
        let is_edge = move |place: u32| place.is_multiple_of(side) || (place + 1).is_multiple_of(side);
        (0..)
            .zip(image.pixels())
            .filter(move |(at, _)| is_edge(at % image.width) || is_edge(at / image.width))
            .map(|(_, pixel)| *pixel)
    }

    #[test]
    fn every_texture_shows_something_and_hides_its_edges() {
        // These run on from one quad of a strip to the next.
        let strips = ["builtin:ripple", "builtin:beam", "builtin:strands"];
        for name in names().filter(|name| !strips.contains(name)) {
            let image = builtin(name).unwrap();
            let cells = match name {
                "builtin:tongue" | "builtin:wisp" => 6,
                "builtin:puffs" | "builtin:flames" => 4,
                "builtin:spray" => 2,
                _ => 1,
            };
            assert!(image.pixels().iter().any(|pixel| pixel[3] > 180 && pixel[0] > 150), "{name}");
            assert!(edges(&image, cells).all(|pixel| pixel[3] == 0), "{name}");
        }
        assert!(builtin("smoke").is_none());
    }

    #[test]
    fn strips_have_clear_sides_and_no_seam() {
        for name in ["builtin:beam", "builtin:strands"] {
            let image = builtin(name).unwrap();
            let rows: Vec<_> = image.pixels().chunks(image.width as usize).collect();
            assert!(rows.iter().all(|row| row[0][3] == 0 && row[row.len() - 1][3] == 0), "{name}");
            let steps =
                rows[0].iter().zip(rows[rows.len() - 1]).map(|(top, bottom)| top[3].abs_diff(bottom[3]));
            assert!(steps.max().unwrap() < 16, "{name}");
        }
    }

    #[test]
    fn stand_ins_hide_their_edges_without_alpha() {
        for name in ["builtin:smoke", "builtin:fire", "builtin:spark", "builtin:flare"] {
            assert!(edges(&builtin(name).unwrap(), 1).all(|pixel| pixel == [0; 4]), "{name}");
        }
    }
}

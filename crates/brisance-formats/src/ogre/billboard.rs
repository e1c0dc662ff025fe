//! What a system's attributes say to the `billboard` renderer.

use brisance_effect::{Spin, limits};
use glam::Vec3;

use super::Attributes;

/// The attributes that a `renderer` line resets.
pub const ATTRIBUTES: [&str; 10] = [
    "billboard_type",
    "billboard_origin",
    "billboard_rotation_type",
    "common_direction",
    "common_up_vector",
    "accurate_facing",
    "point_rendering",
    "texture_sheet_size",
    "stacks",
    "slices",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BillboardType {
    Point,
    OrientedCommon,
    OrientedSelf,
    PerpendicularCommon,
    PerpendicularSelf,
}

#[derive(PartialEq)]
pub struct Billboard {
    pub kind: BillboardType,
    /// The point of the image that lies on the particle.
    pub origin: [f32; 2],
    pub spin: Spin,
    pub direction: Vec3,
    pub up: Vec3,
    pub accurate_facing: bool,
    pub points: bool,
    /// Columns and rows.
    pub sheet: [u16; 2],
    /// Whether the sheet plays backwards over a particle's life, as Ogre-Next's do.
    pub plays_sheet: bool,
}

pub const CENTER: [f32; 2] = [0.5; 2];

impl Billboard {
    pub fn read(attributes: &mut Attributes) -> Self {
        use BillboardType::*;
        const TYPES: [(&str, BillboardType); 5] = [
            ("point", Point),
            ("oriented_common", OrientedCommon),
            ("oriented_self", OrientedSelf),
            ("perpendicular_common", PerpendicularCommon),
            ("perpendicular_self", PerpendicularSelf),
        ];
        const ORIGINS: [(&str, [f32; 2]); 9] = [
            ("top_left", [0.0, 0.0]),
            ("top_center", [0.5, 0.0]),
            ("top_right", [1.0, 0.0]),
            ("center_left", [0.0, 0.5]),
            ("center", CENTER),
            ("center_right", [1.0, 0.5]),
            ("bottom_left", [0.0, 1.0]),
            ("bottom_center", [0.5, 1.0]),
            ("bottom_right", [1.0, 1.0]),
        ];
        const SPINS: [(&str, Spin); 2] = [("texcoord", Spin::Texture), ("vertex", Spin::Quad)];

        let (sheet, plays_sheet) = sheet(attributes);
        let billboard = Self {
            kind: attributes.choice("billboard_type", &TYPES).unwrap_or(Point),
            origin: attributes.choice("billboard_origin", &ORIGINS).unwrap_or(CENTER),
            spin: attributes.choice("billboard_rotation_type", &SPINS).unwrap_or(Spin::Texture),
            direction: attributes.vector("common_direction").map_or(Vec3::Z, Vec3::from),
            up: attributes.vector("common_up_vector").map_or(Vec3::Y, Vec3::from),
            accurate_facing: attributes.flag("accurate_facing").unwrap_or(false),
            points: attributes.flag("point_rendering").unwrap_or(false),
            sheet,
            plays_sheet,
        };
        if billboard.stretch().contains(&0.0) {
            let message = "the quads have no area, and so are invisible";
            let help =
                "`common_direction` must not be zero, nor parallel to `common_up_vector` (default `0 1 0`)";
            attributes.warn(&["common_direction", "common_up_vector"], "invisible", message, help);
        }
        billboard
    }

    /// What the common vectors multiply width and height by, since Ogre does not normalise them.
    pub fn stretch(&self) -> [f32; 2] {
        let (length, side) = (self.direction.length(), self.up.cross(self.direction).length());
        match self.kind {
            BillboardType::OrientedCommon => [1.0, length],
            BillboardType::PerpendicularCommon => [side, side * length],
            _ => [1.0; 2],
        }
    }
}

fn sheet(attributes: &mut Attributes) -> ([u16; 2], bool) {
    let [rows, columns] = attributes.vector("texture_sheet_size").unwrap_or([1.0; 2]).map(|n| n as u32 % 256);
    let played = ["slices", "stacks"].map(|name| attributes.whole(name).unwrap_or(1));
    let plays = played.iter().any(|count| *count > 1);
    let [columns, rows] = if plays { played } else { [columns, rows] }.map(|count| count.max(1));
    if columns.saturating_mul(rows) > limits::SHEET_CELLS {
        let message =
            format!("the sheet has more cells than the limit of {}, and is ignored", limits::SHEET_CELLS);
        attributes.warn(
            &["texture_sheet_size", "slices", "stacks"],
            "limit",
            message,
            "use fewer rows or columns",
        );
        return ([1; 2], false);
    }
    ([columns as u16, rows as u16], plays)
}

//! Sprites as records, and what they refer to.

use std::mem::MaybeUninit;

use brisance::effect;

use crate::status::{answer, call, given};
use crate::{Color, Status, Vector};

/// One sprite in 32 bytes. brisance_sprite_unpack gives plain numbers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SpriteRecord {
    /// Where its pivot is, measured from the camera along the world's axes.
    pub position: Vector,
    /// Width and height, as unsigned floats with 6 bits of exponent (bias 31) and 10 of fraction.
    pub size: [u16; 2],
    /// Red, green, blue and straight alpha, as IEEE half floats, in its material's colour space.
    pub color: [u16; 4],
    /// Anticlockwise, in 65536ths of a turn.
    pub rotation: u16,
    /// An index into the frame's styles.
    pub style: u16,
    /// Bits 0 to 10 and 11 to 21: the unit axis, octahedral about Z, each `round(x * 1023) + 1023`; the first is 2047
    /// if there is no axis. Bits 22 to 31: the sheet's cell.
    pub axis_and_cell: u32,
}

const _: () = assert!(size_of::<SpriteRecord>() == size_of::<brisance::SpriteRecord>());

/// A record as plain numbers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sprite {
    /// Where its pivot is, measured from the camera.
    pub position: Vector,
    /// Width and height.
    pub size: [f32; 2],
    /// With straight alpha.
    pub color: Color,
    /// Degrees anticlockwise.
    pub rotation: f32,
    /// The unit axis, or 0, for styles that face along or across one.
    pub axis: Vector,
    /// The sheet's cell, in its style's `frame_steps`.
    pub cell: u16,
    /// An index into the frame's styles.
    pub style: u16,
}

/// Decodes a record.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_sprite_unpack(
    record: Option<&SpriteRecord>,
    out: Option<&mut MaybeUninit<Sprite>>,
) -> Status {
    call(|| {
        let &SpriteRecord { position, size, color, rotation, style, axis_and_cell } =
            given(record, "record")?;
        let record =
            brisance::SpriteRecord { position: position.into(), size, color, rotation, style, axis_and_cell };
        let brisance::Sprite { size, color, rotation, axis, cell, .. } = record.unpack();
        answer(out, || {
            Ok(Sprite { position, size, color: color.into(), rotation, axis: axis.into(), cell, style })
        })
    })
}

/// A run of sprites.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Batch {
    /// Where it starts in the frame's sprites.
    pub first_sprite: u32,
    /// How many it has.
    pub sprite_count: u32,
    /// The material of all of them, each of whose passes draws the whole run in turn. It is -1 if they mix materials,
    /// which are then all common.
    pub material: i32,
}

impl From<&brisance::Batch> for Batch {
    fn from(brisance::Batch { sprites, material }: &brisance::Batch) -> Self {
        let material = material.map_or(-1, |material| material as i32);
        Self { first_sprite: sprites.start as u32, sprite_count: sprites.len() as u32, material }
    }
}

/// How quads are turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Facing {
    /// To the camera.
    Camera,
    /// With their height along the axis, and otherwise to the camera.
    Along,
    /// With the axis as their normal.
    Across,
}

/// What the sprites of a layer share.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Style {
    /// An index into the frame's materials.
    pub material: u32,
    /// How quads are turned.
    pub facing: Facing,
    /// Unless it is 0, the unit axis of every sprite, in place of the records' own.
    pub axis: Vector,
    /// Unless it is 0, the vector that sets the roll, in place of the camera's up or, across an axis, +Y.
    pub up: Vector,
    /// The point of the image that lies at the record's position.
    pub pivot: [f32; 2],
    /// The texture's columns and rows.
    pub sheet: [u16; 2],
    /// How many steps of a record's cell make one frame. Above 1, the rest is the next frame's weight.
    pub frame_steps: u16,
    /// Whether quads turn to the eye rather than to the camera's plane.
    pub toward_eye: bool,
    /// Whether the rotation turns the image within the quad, rather than the quad.
    pub spins_texture: bool,
    /// Whether the image's left and right are exchanged.
    pub mirror: bool,
    /// Whether the records are joints. A joint's second size is the image's v, and its rotation is 1 if it starts a
    /// strip and 0 if it continues the record before it.
    pub is_ribbon: bool,
    /// Whether the direction at a joint is the axis, rather than its neighbours' line.
    pub ribbon_has_axis: bool,
    /// Whether the record's axis is the joint's own line across the strip.
    pub ribbon_is_ring: bool,
    /// Whether each quad shows the whole image, rather than the part between its joints' v.
    pub ribbon_repeats: bool,
    /// Whether a strip's first and last joints are transparent.
    pub ribbon_fades_ends: bool,
}

impl From<&brisance::Style> for Style {
    fn from(style: &brisance::Style) -> Self {
        Self {
            material: style.material,
            facing: match style.facing {
                effect::Facing::Camera => Facing::Camera,
                effect::Facing::Along => Facing::Along,
                effect::Facing::Across => Facing::Across,
            },
            axis: style.axis.unwrap_or_default().into(),
            up: style.up.unwrap_or_default().into(),
            pivot: style.pivot,
            sheet: style.sheet,
            frame_steps: style.frame_steps,
            toward_eye: style.toward_eye,
            spins_texture: style.spin != effect::Spin::Quad,
            mirror: style.mirror,
            is_ribbon: style.ribbon.is_some(),
            ribbon_has_axis: style.ribbon.is_some_and(|ribbon| ribbon.has_axis),
            ribbon_is_ring: style.ribbon.is_some_and(|ribbon| ribbon.ring),
            ribbon_repeats: style.ribbon.is_some_and(|ribbon| ribbon.repeats),
            ribbon_fades_ends: style.ribbon.is_some_and(|ribbon| ribbon.fade_ends),
        }
    }
}

//! The 32 bytes that describe one sprite, and their encoding in kernels.

use brisance_kernel::Num;
use bytemuck::{Pod, Zeroable};

use crate::language::Vector;

/// One sprite, packed for upload. [`SpriteRecord::unpack`] gives plain numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteRecord {
    /// Where its pivot is, measured from the camera along the world's axes.
    pub position: [f32; 3],
    /// Width and height, as unsigned floats with 6 bits of exponent (bias 31) and 10 of fraction.
    pub size: [u16; 2],
    /// Red, green, blue and straight alpha, as IEEE half floats, in its material's colour space.
    pub color: [u16; 4],
    /// Anticlockwise, in 65536ths of a turn.
    pub rotation: u16,
    /// An index into the frame's styles.
    pub style: u16,
    /// Bits 0 to 10 and 11 to 21: the unit axis, octahedral about Z, each `round(x * 1023) + 1023`;
    /// the first is 2047 if there is no axis.
    /// Bits 22 to 31: the sheet's cell.
    pub axis_and_cell: u32,
}

/// A [`SpriteRecord`] as plain numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// Where its pivot is, measured from the camera along the world's axes.
    pub position: [f32; 3],
    /// Width and height.
    pub size: [f32; 2],
    /// Red, green, blue and straight alpha.
    pub color: [f32; 4],
    /// Degrees anticlockwise, from 0 to 360.
    pub rotation: f32,
    /// The unit axis, or zero, for styles that face along or across one.
    pub axis: [f32; 3],
    /// The sheet's cell, in its style's `frame_steps`.
    pub cell: u16,
    /// An index into the frame's styles.
    pub style: u16,
}

/// What to subtract from an f32's bits so that its exponent has the bias of a packed size or colour.
const SIZE_BIAS: u32 = (127 - 31) << 23;
const COLOR_BIAS: u32 = (127 - 15) << 23;
const AXIS_STEPS: f32 = 1023.0;
/// The bits of the greatest finite IEEE half.
const LARGEST_HALF: u16 = 0x7bff;

#[inline]
fn widen(packed: u16, bias: u32) -> f32 {
    // The second is right for a subnormal, and is the lesser for just those. That needs no branch.
    let normal = f32::from_bits((u32::from(packed) << 13) + bias);
    let subnormal = 2.0 * (normal - f32::from_bits(bias));
    if subnormal < normal { subnormal } else { normal }
}

impl SpriteRecord {
    #[inline]
    pub(crate) fn axis(&self) -> [f32; 3] {
        let [x, y] = [0, 11].map(|shift| (self.axis_and_cell >> shift & 0x7ff) as f32 / AXIS_STEPS - 1.0);
        let z = 1.0 - x.abs() - y.abs();
        let fold = (-z).max(0.0);
        let axis = glam::Vec3::new(x - fold.copysign(x), y - fold.copysign(y), z);
        if self.axis_and_cell & 0x7ff == 0x7ff { [0.0; 3] } else { axis.normalize().into() }
    }

    /// Decodes the record.
    #[inline]
    pub fn unpack(&self) -> Sprite {
        Sprite {
            position: self.position,
            size: self.size.map(|packed| widen(packed, SIZE_BIAS)),
            color: self.color.map(|packed| widen(packed, COLOR_BIAS)),
            rotation: f32::from(self.rotation) * (360.0 / 65536.0),
            axis: self.axis(),
            cell: (self.axis_and_cell >> 22) as u16,
            style: self.style,
        }
    }
}

/// The formulas of a record's fields.
pub(crate) struct Unpacked<'g> {
    pub position: Vector<'g>,
    pub size: Vector<'g>,
    pub color: Vector<'g>,
    pub rotation: Num<'g>,
    /// An integer.
    pub style: Num<'g>,
    /// Of any length.
    pub axis: Option<Vector<'g>>,
    pub cell: Num<'g>,
}

impl<'g> Unpacked<'g> {
    /// The record's words, as a little-endian processor lays them out.
    pub fn pack(&self) -> [Num<'g>; 8] {
        let size = self.size[0].pack_halves(self.size[1], f32::from_bits(SIZE_BIAS), u16::MAX);
        let cell = rounded(self.cell) << 22;
        let axis_and_cell = self.axis.map_or(cell, |axis| axis[0].pack_direction(axis[1], axis[2]) | cell);
        let halves =
            |low: Num<'g>, high: Num<'g>| low.pack_halves(high, f32::from_bits(COLOR_BIAS), LARGEST_HALF);
        let (Self { position, color, .. }, rotation) = (self, self.rotation.pack_angle(360.0, self.style));
        [
            position[0],
            position[1],
            position[2],
            size,
            halves(color[0], color[1]),
            halves(color[2], color[3]),
            rotation,
            axis_and_cell,
        ]
    }
}

/// A float whose low 22 bits are `value`, rounded. That is cheaper than a conversion, which must saturate.
fn rounded(value: Num) -> Num {
    value + (3 << 22) as f32
}

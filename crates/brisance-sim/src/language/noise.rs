//! Smooth random fields.

use brisance_kernel::Num;

use super::Vector;

/// The lattice cell around a point.
struct Cell<'g> {
    /// A seed for each corner; bit `i` of the index is its side along axis `i`.
    corners: [Num<'g>; 8],
    /// How far across the cell the point is, eased, and the slope of that.
    weights: Vector<'g>,
    slopes: Vector<'g>,
}

impl<'g> Cell<'g> {
    fn new(point: Vector<'g>, seed: Num<'g>) -> Self {
        let (low, within) = (point.map(Num::floor), point.map(Num::fract));
        let side = |axis: usize, step: u32| {
            low[axis].to_int().int_add(step).hash(0x9e37_79b9u32.wrapping_mul(axis as u32 + 1))
        };
        let corners = std::array::from_fn(|corner| {
            let [x, y, z] = [0, 1, 2].map(|axis| side(axis, (corner as u32 >> axis) & 1));
            x.int_add(seed).int_add(y).int_add(z)
        });
        Self {
            corners,
            weights: within.map(|t| t * t * (t * -2.0 + 3.0)),
            slopes: within.map(|t| (1.0 - t) * t * 6.0),
        }
    }

    /// The value of one of several independent fields, from 0 to 1, or its slope `along` an axis.
    fn field(&self, key: u32, along: Option<usize>) -> Num<'g> {
        let mut values = self.corners.map(|corner| corner.random(key)).to_vec();
        for axis in 0..3 {
            let reduce = |pair: &[Num<'g>]| {
                if along == Some(axis) { pair[1] - pair[0] } else { pair[0].mix(pair[1], self.weights[axis]) }
            };
            values = values.chunks(2).map(reduce).collect();
        }
        along.map_or(values[0], |axis| values[0] * self.slopes[axis])
    }
}

const FIELDS: [u32; 3] = [0x68e3_1da4, 0xb529_7a4d, 0x1b56_c4e9];

/// Value noise from −1 to 1, with features about 1 apart.
pub fn noise<'g>(point: Vector<'g>, seed: Num<'g>) -> Num<'g> {
    (Cell::new(point, seed).field(FIELDS[0], None) * 2.0 - 1.0).clamp(-1.0, 1.0)
}

/// The curl of three such fields, after Bridson, Hourihan and Nordenstam (2007). It has no divergence,
/// and its length has a root mean square of 1.
pub fn curl<'g>(point: Vector<'g>, seed: Num<'g>) -> Vector<'g> {
    // Six slopes, each with the variance 1/6 (a difference) · 6/5 (the easing's slope) · (26/35)² (two blends).
    const RMS: f32 = 0.813_760_3;
    // Slopes vanish on the lattice's planes, so those are kept away from round coordinates.
    let cell = Cell::new(Vector::from_fn(3, |axis| point[axis] + 0.5), seed);
    Vector::from_fn(3, |axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        (cell.field(FIELDS[last], Some(next)) - cell.field(FIELDS[next], Some(last))) * (1.0 / RMS)
    })
}

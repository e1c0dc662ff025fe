//! Smooth random fields.

use brisance_kernel::Num;

use super::Vector;

/// A corner's value is a signed integer, so it lies within this of zero.
const RANGE: f32 = (1u32 << 31) as f32;

/// The lattice cell around a point.
struct Cell<'g> {
    /// Random bits for each corner; bit `i` of the index is its side along axis `i`.
    corners: [Num<'g>; 8],
    /// How far across the cell the point is, and the same eased.
    within: Vector<'g>,
    weights: Vector<'g>,
}

impl<'g> Cell<'g> {
    fn new(point: Vector<'g>, seed: Num<'g>) -> Self {
        let (low, within) = (point.map(Num::floor), point.map(Num::fract));
        let side = |axis: usize, step: u32| {
            low[axis].to_int().int_add(step).hash(0x9e37_79b9u32.wrapping_mul(axis as u32 + 1))
        };
        let corners = std::array::from_fn(|corner| {
            let [x, y, z] = [0, 1, 2].map(|axis| side(axis, (corner as u32 >> axis) & 1));
            x.int_add(seed).int_add(y).hash(z)
        });
        Self { corners, within, weights: within.map(|t| t * t * (t * -2.0 + 3.0)) }
    }

    /// Each axis has a field, which takes ten of the corners' bits. This blends that field along its axis,
    /// leaving a square whose first side lies along the next axis.
    fn square(&self, axis: usize) -> [[Num<'g>; 2]; 2] {
        [0, 1].map(|last| {
            [0, 1].map(|next| {
                let corner = next << ((axis + 1) % 3) | last << ((axis + 2) % 3);
                self.corners[corner].mix_bits(
                    self.corners[corner | 1 << axis],
                    10 * axis as u8,
                    self.weights[axis],
                )
            })
        })
    }

    /// How the field of `axis` changes with the weights of the next axis and of the last.
    fn rises(&self, axis: usize) -> [Num<'g>; 2] {
        let [near, far] = self.square(axis);
        let (along_next, along_last) = (near[1] - near[0], far[0] - near[0]);
        let twist = far[1] - far[0] - along_next;
        [twist * self.weights[(axis + 2) % 3] + along_next, twist * self.weights[(axis + 1) % 3] + along_last]
    }
}

/// Value noise from −1 to 1, with features about 1 apart.
pub fn noise<'g>(point: Vector<'g>, seed: Num<'g>) -> Num<'g> {
    let cell = Cell::new(point, seed);
    let [near, far] = cell.square(0).map(|[low, high]| low.mix(high, cell.weights[1]));
    (near.mix(far, cell.weights[2]) * (1.0 / RANGE)).clamp(-1.0, 1.0)
}

/// The curl of three such fields, after Bridson, Hourihan and Nordenstam (2007). It has no divergence,
/// and its length has a root mean square of 1.
pub fn curl<'g>(point: Vector<'g>, seed: Num<'g>) -> Vector<'g> {
    // For fields of unit width: six slopes, each with the variance
    // 1/6 (a difference) · 6/5 (the easing's slope) · (26/35)² (two blends).
    const RMS: f32 = 0.813_760_3;
    // Slopes vanish on the lattice's planes, so those are kept away from round coordinates.
    let cell = Cell::new(Vector::from_fn(3, |axis| point[axis] + 0.5), seed);
    let slopes = cell.within.map(|t| (1.0 - t) * t * (6.0 / (2.0 * RANGE * RMS)));
    let rises = [0, 1, 2].map(|axis| cell.rises(axis));
    Vector::from_fn(3, |axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        rises[last][1] * slopes[next] - rises[next][0] * slopes[last]
    })
}

//! Rotations as vectors of four: x, y, z and w.

use brisance_kernel::Num;

use super::Vector;

fn parts(quaternion: Vector) -> (Vector, Num) {
    (Vector::from_fn(3, |axis| quaternion[axis]), quaternion[3])
}

fn joined<'g>(vector: Vector<'g>, w: Num<'g>) -> Vector<'g> {
    [vector[0], vector[1], vector[2], w].into()
}

/// A right-handed turn about an axis of any length. A zero axis gives no turn.
pub fn turn<'g>(axis: Vector<'g>, degrees: Num<'g>) -> Vector<'g> {
    let (sin, cos) = (degrees / 720.0).sin_cos_turns();
    joined(axis.normalize() * sin, axis.length().greater(0.0).select(cos, 1.0))
}

/// `first`, and then `second`.
pub fn compose<'g>(second: Vector<'g>, first: Vector<'g>) -> Vector<'g> {
    let ((a, a_w), (b, b_w)) = (parts(second), parts(first));
    joined(b * a_w + a * b_w + a.cross(b), a_w * b_w - a.dot(b))
}

pub fn turned<'g>(vector: Vector<'g>, quaternion: Vector<'g>) -> Vector<'g> {
    let (axis, w) = parts(quaternion);
    let twice = axis.cross(vector) + axis.cross(vector);
    vector + twice * w + axis.cross(twice)
}

/// The rotation that takes +X and +Y to these orthonormal axes.
pub fn basis<'g>(x: Vector<'g>, y: Vector<'g>) -> Vector<'g> {
    let z = x.cross(y);
    // Each candidate is the quaternion times one of its own components; the largest is the best conditioned.
    let candidates: [Vector; 4] = [
        [1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]].into(),
        [x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]].into(),
        [z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]].into(),
        [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]].into(),
    ];
    let better = |(best, size): (Vector<'g>, Num<'g>), index: usize| {
        let own = candidates[index][index];
        (candidates[index].when(own.greater(size), best), own.max(size))
    };
    (1..4).fold((candidates[0], candidates[0][0]), better).0.normalize()
}

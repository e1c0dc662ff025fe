//! Random points of triangle meshes.

use brisance_effect::{Surface, SurfacePoints};
use brisance_kernel::Num;

use super::shape::Point;
use crate::language::{Draws, Scope, Vector};

pub fn point_on<'g>(
    scope: &Scope<'g>,
    surface: &Surface,
    points: SurfacePoints,
    draws: &mut Draws<'g>,
) -> Point<'g> {
    let (graph, count) = (scope.cx.graph, surface.triangles.len());
    let corners = || surface.triangles.as_flattened().iter().map(|&vertex| vertex as usize).enumerate();
    let positions: Vec<_> = corners().map(|(_, vertex)| surface.positions[vertex]).collect();
    let faces: Vec<_> = positions.as_chunks().0.iter().map(|&triangle| face(triangle)).collect();
    let normal = |(corner, vertex): (usize, usize)| {
        surface.normals.get(vertex).map_or(faces[corner / 3].0, |&own| own)
    };
    let normals: Vec<_> = corners().map(normal).collect();
    let at_corner = |values: &[[f32; 3]], corner: Num<'g>| {
        Vector::from_fn(3, |axis| {
            corner.lookup(graph.table(&values.iter().map(|v| v[axis]).collect::<Vec<_>>()))
        })
    };
    let triangle = match points {
        SurfacePoints::Corners | SurfacePoints::CornersButLast => {
            let corner =
                below(count * 3 - usize::from(points == SurfacePoints::CornersButLast), draws).to_int();
            return Point { position: at_corner(&positions, corner), normal: at_corner(&normals, corner) };
        }
        SurfacePoints::Triangles => below(count, draws),
        SurfacePoints::Area => weighted(faces.iter().map(|face| face.1).collect(), draws),
    };
    let (across, along) = (draws.unit().sqrt(), draws.unit());
    let blend = |values: &[[f32; 3]]| {
        let [a, b, c] = [0.0, 1.0, 2.0].map(|corner| at_corner(values, (triangle * 3.0 + corner).to_int()));
        a + ((b - a) + (c - b) * along) * across
    };
    Point { position: blend(&positions), normal: blend(&normals) }
}

/// A triangle's unit normal, and twice its area.
fn face(corners: [[f32; 3]; 3]) -> ([f32; 3], f64) {
    let [a, b] = [1, 2]
        .map(|corner| [0, 1, 2].map(|axis| f64::from(corners[corner][axis]) - f64::from(corners[0][axis])));
    let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]);
    let length = cross.iter().map(|part| part * part).sum::<f64>().sqrt();
    (cross.map(|part| if length > 0.0 { (part / length) as f32 } else { 0.0 }), length)
}

/// Vose's alias method: entry `i` stands for itself with the first table's probability, else for the second's entry.
fn alias_tables(mut weights: Vec<f64>) -> (Vec<f32>, Vec<f32>) {
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    let (mut keep, mut alias) = (vec![1.0; weights.len()], vec![0.0; weights.len()]);
    let (mut light, mut heavy): (Vec<_>, Vec<_>) =
        (0..weights.len()).partition(|&entry| weights[entry] < mean);
    while let (Some(short), Some(&donor)) = (light.pop(), heavy.last()) {
        (keep[short], alias[short]) = ((weights[short] / mean) as f32, donor as f32);
        weights[donor] -= mean - weights[short];
        if weights[donor] < mean {
            light.extend(heavy.pop());
        }
    }
    (keep, alias)
}

/// A point of the volume that a closed surface encloses; `None` if there is none.
///
/// The volume is cut into upright columns on a grid, exact in height. One is drawn by its length.
pub fn point_within<'g>(scope: &Scope<'g>, surface: &Surface, draws: &mut Draws<'g>) -> Option<Vector<'g>> {
    const GRID: usize = 48;
    let extreme = |pick: fn(f32, f32) -> f32, axis: usize| {
        surface.positions.iter().map(|position| position[axis]).reduce(pick)
    };
    let low = [extreme(f32::min, 0)?, extreme(f32::min, 2)?];
    let cell =
        [extreme(f32::max, 0)? - low[0], extreme(f32::max, 2)? - low[1]].map(|extent| extent / GRID as f32);
    let mut crossings = vec![Vec::new(); GRID * GRID];
    for triangle in &surface.triangles {
        // In cells, and shifted a little so that no column runs exactly along an edge of a regular mesh.
        let corners = triangle.map(|vertex| {
            let [x, y, z] = surface.positions[vertex as usize];
            [
                f64::from((x - low[0]) / cell[0]) - 0.500_37,
                y.into(),
                f64::from((z - low[1]) / cell[1]) - 0.499_71,
            ]
        });
        let spanned = |axis: usize| {
            let [a, b, c] = corners.map(|corner| corner[axis]);
            a.min(b).min(c).ceil() as usize..=(a.max(b).max(c) as usize).min(GRID - 1)
        };
        for (x, z) in spanned(0).flat_map(|x| spanned(2).map(move |z| (x, z))) {
            let [a, b, c] = corners.map(|corner| [corner[0] - x as f64, corner[2] - z as f64]);
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| from[0] * to[1] - from[1] * to[0]);
            let (sum, column) = (weights.iter().sum::<f64>(), &mut crossings[z * GRID + x]);
            if weights.iter().all(|weight| weight * sum > 0.0) && column.len() < GRID {
                column.push(((0..3).map(|at| weights[at] * corners[at][1]).sum::<f64>() / sum) as f32);
            }
        }
    }
    let mut columns = Vec::new();
    for (index, heights) in crossings.iter_mut().enumerate() {
        heights.sort_by(f32::total_cmp);
        let [x, z] = [low[0] + (index % GRID) as f32 * cell[0], low[1] + (index / GRID) as f32 * cell[1]];
        columns.extend(
            heights
                .chunks_exact(2)
                .filter(|ends| ends[0] < ends[1])
                .map(|ends| [x, ends[0], z, ends[1] - ends[0]]),
        );
    }
    let chosen = (!columns.is_empty())
        .then(|| weighted(columns.iter().map(|column| column[3].into()).collect(), draws).to_int())?;
    let part = |at: usize| {
        chosen.lookup(scope.cx.graph.table(&columns.iter().map(|column| column[at]).collect::<Vec<_>>()))
    };
    let extents = [scope.cx.number(cell[0]), part(3), scope.cx.number(cell[1])];
    Some(Vector::from_fn(3, |axis| draws.unit() * extents[axis] + part(axis)))
}

fn below<'g>(count: usize, draws: &mut Draws<'g>) -> Num<'g> {
    (draws.unit() * count as f32).floor().min(count as f32 - 1.0)
}

/// An index, drawn in proportion to its weight.
fn weighted<'g>(weights: Vec<f64>, draws: &mut Draws<'g>) -> Num<'g> {
    let (column, (keep, alias)) = (below(weights.len(), draws), alias_tables(weights));
    let entry = |table: &[f32]| column.to_int().lookup(column.graph().table(table));
    draws.unit().less(entry(&keep)).select(column, entry(&alias))
}

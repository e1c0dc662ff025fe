//! Random points of shapes, and random directions.

use brisance_effect::{Cone, ConeDensity, FieldPath, Shape, Surface, SurfacePoints};
use brisance_kernel::Num;

use crate::language::{Draws, Lowered, Scope, Vector};

/// A point of a shape, and the way that the shape faces there.
pub struct Point<'g> {
    pub position: Vector<'g>,
    pub normal: Vector<'g>,
}

pub fn point_in<'g>(scope: &Scope<'g>, shape: &Option<Shape>, path: &FieldPath) -> Lowered<Point<'g>> {
    let (cx, mut draws) = (scope.cx, Draws::new(scope, path));
    let level = |position| Ok(Point { position, normal: cx.vector(&[0.0, 1.0, 0.0]) });
    let Some(shape) = shape else { return level(cx.vector(&[0.0; 3])) };
    if let Some(extents) = &shape.cuboid {
        return level(draws.in_box() * (scope.shaped(extents, &path.join("box"), &[1, 3])? * cx.number(0.5)));
    }
    if let Some(radii) = &shape.sphere {
        let position = draws.in_sphere() * scope.shaped(radii, &path.join("sphere"), &[1, 3])?;
        return Ok(Point { position, normal: position.normalize() });
    }
    if let Some(surface) = shape.surface.as_ref().map(|name| &cx.effect.surfaces[name]) {
        cx.spend(surface.triangles.len() / 8, path)?;
        return Ok(point_on(scope, surface, shape.points, &mut draws));
    }
    let point = draws.in_disc() * scope.number_or(&shape.disc, &path.join("disc"), 0.0)?;
    level([point[0], cx.number(0.0), point[1]].into())
}

fn point_on<'g>(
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
    let mut below = |count: usize| (draws.unit() * count as f32).floor().min(count as f32 - 1.0);
    let triangle = match points {
        SurfacePoints::Corners | SurfacePoints::CornersButLast => {
            let corner = below(count * 3 - usize::from(points == SurfacePoints::CornersButLast)).to_int();
            return Point { position: at_corner(&positions, corner), normal: at_corner(&normals, corner) };
        }
        SurfacePoints::Triangles => below(count),
        SurfacePoints::Area => {
            let (column, (keep, alias)) =
                (below(count), alias_tables(faces.iter().map(|face| face.1).collect()));
            let entry = |table: &[f32]| column.to_int().lookup(graph.table(table));
            draws.unit().less(entry(&keep)).select(column, entry(&alias))
        }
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

pub fn direction_in<'g>(scope: &Scope<'g>, cone: &Cone, path: &FieldPath) -> Lowered<Vector<'g>> {
    let axis = scope.vector_or(&cone.axis, &path.join("axis"), [0.0, 1.0, 0.0])?.normalize();
    let turns = scope.number(&cone.angle, &path.join("cone"))? / 360.0;
    let mut draws = Draws::new(scope, path);
    let (sin, cos) = match cone.even {
        ConeDensity::Angle => (turns * draws.unit()).sin_cos_turns(),
        ConeDensity::Area => {
            // 1 − cos is kept as such, since narrow cones would vanish in the subtraction.
            let half_sin = (turns.abs().min(0.5) * 0.5).sin_cos_turns().0;
            let drop = draws.unit() * (half_sin * half_sin * 2.0);
            ((drop * (2.0 - drop)).sqrt(), 1.0 - drop)
        }
    };
    let (side, around) = (axis.perpendicular(), draws.on_circle(sin));
    Ok(axis * cos + side * around[0] + axis.cross(side) * around[1])
}

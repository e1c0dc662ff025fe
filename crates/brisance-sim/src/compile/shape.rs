//! Random points of shapes, and random directions.

use brisance_effect::{Cone, ConeDensity, FieldPath, Fill, Problem, Shape, Value};
use brisance_kernel::Num;

use super::surface;
use crate::language::{Draws, Lowered, Scope, Vector};

/// A point of a shape, and the way that the shape faces there: outwards, or +Y for a flat or straight one.
pub struct Point<'g> {
    pub position: Vector<'g>,
    pub normal: Vector<'g>,
}

pub fn point_in<'g>(scope: &Scope<'g>, shape: &Option<Shape>, path: &FieldPath) -> Lowered<Point<'g>> {
    let (cx, mut draws) = (scope.cx, Draws::new(scope, path));
    let (up, zero) = (cx.vector(&[0.0, 1.0, 0.0]), cx.number(0.0));
    let Some(shape) = shape else { return Ok(Point { position: up * zero, normal: up }) };
    let skin = shape.fill == Some(Fill::Surface);
    let read = |value: &Option<Value>, key, widths| {
        value.as_ref().map(|value| scope.shaped(value, &path.join(key), widths)).transpose()
    };
    // Round shapes take a level direction, and a share of their radius.
    let around = |draws: &mut Draws<'g>| {
        let direction = draws.on_circle(cx.number(1.0));
        (
            Vector::from([direction[0], zero, direction[1]]),
            if skin { cx.number(1.0) } else { draws.unit().sqrt() },
        )
    };
    let (position, normal) = if let Some(line) = read(&shape.line, "line", &[3][..])? {
        (line * (draws.unit() - 0.5), up)
    } else if let Some(extents) = read(&shape.cuboid, "box", &[1, 3])? {
        let inside = draws.in_box();
        let (point, normal) = if skin { on_face(inside, extents, draws.unit()) } else { (inside, up) };
        (point * (extents * cx.number(0.5)), normal)
    } else if let Some(radii) = read(&shape.sphere, "sphere", &[1, 3])? {
        let position = if skin { draws.on_sphere() } else { draws.in_sphere() } * radii;
        (position, position.normalize())
    } else if let Some(radius) = read(&shape.disc, "disc", &[1])? {
        let (outward, share) = around(&mut draws);
        (outward * (radius * share), if skin { outward } else { up })
    } else if let Some(radii) = read(&shape.ring, "ring", &[1, 2])? {
        let ((outward, share), squares) = (around(&mut draws), radii * radii);
        (outward * squares[0].mix(squares[1], share * share).sqrt(), outward)
    } else if let Some(size) = read(&shape.cylinder, "cylinder", &[2])? {
        let (outward, share) = around(&mut draws);
        (outward * (size[0] * share) + up * (size[1] * (draws.unit() - 0.5)), outward)
    } else if let Some(size) = read(&shape.cone, "cone", &[2])? {
        let (outward, share) = around(&mut draws);
        // The side's rings grow with the height, and the solid's slices with its square.
        let height = draws.unit().max(draws.unit()).max(if skin { zero } else { draws.unit() });
        (
            (outward * (size[0] * share) + up * size[1]) * height,
            (outward * size[1] - up * size[0]).normalize(),
        )
    } else if let Some(radii) = read(&shape.torus, "torus", &[2])? {
        let ((outward, share), tube) = (around(&mut draws), draws.on_circle(cx.number(1.0)));
        // The outer half is larger than the inner: a point moves to its mirror image in proportion.
        let kept = (draws.unit() * (radii[0] * 2.0)).less(radii[0] + tube[0] * share * radii[1]);
        let normal = outward * kept.select(tube[0], -tube[0]) + up * tube[1];
        (outward * radii[0] + normal * (share * radii[1]), normal)
    } else if let Some(mesh) = shape.surface.as_ref().map(|name| &cx.effect.surfaces[name]) {
        cx.spend(mesh.triangles.len() / 8, path)?;
        if shape.fill != Some(Fill::Volume) {
            return Ok(surface::point_on(scope, mesh, shape.points, &mut draws));
        }
        cx.spend(mesh.triangles.len(), path)?;
        let hollow = || Problem::new(path.join("fill"), "the surface encloses no volume");
        (surface::point_within(scope, mesh, &mut draws).ok_or_else(hollow)?, up)
    } else {
        (up * zero, up)
    };
    Ok(Point { position, normal })
}

/// Pushes a point of the box from −1 to 1 onto a face, chosen by area. Returns it with that face's normal.
fn on_face<'g>(point: Vector<'g>, extents: Vector<'g>, draw: Num<'g>) -> (Vector<'g>, Vector<'g>) {
    let areas = Vector::from_fn(3, |axis| (extents[(axis + 1) % 3] * extents[(axis + 2) % 3]).abs());
    let place = draw * (areas[0] + areas[1] + areas[2]);
    let (first, early) = (place.less(areas[0]), place.less(areas[0] + areas[1]));
    let chosen = [first, early & !first, !early];
    let normal = Vector::from_fn(3, |axis| chosen[axis].select(point[axis].less(0.0).select(-1.0, 1.0), 0.0));
    (Vector::from_fn(3, |axis| chosen[axis].select(normal[axis], point[axis])), normal)
}

pub fn direction_in<'g>(scope: &Scope<'g>, cone: &Cone, path: &FieldPath) -> Lowered<Vector<'g>> {
    let axis = scope.vector_or(&cone.axis, &path.join("axis"), [0.0, 1.0, 0.0])?.normalize();
    direction_about(scope, cone, path, axis)
}

/// A direction in a cone, about a unit axis in place of its own.
pub fn direction_about<'g>(
    scope: &Scope<'g>,
    cone: &Cone,
    path: &FieldPath,
    axis: Vector<'g>,
) -> Lowered<Vector<'g>> {
    let turns = scope.number(&cone.angle, &path.join("cone"))? / 360.0;
    let mut draws = Draws::new(scope, path);
    let tilt = match cone.even {
        ConeDensity::Angle => (turns * draws.unit()).sin_cos_turns(),
        ConeDensity::Area => even_tilt(turns, &mut draws),
    };
    Ok(around(axis, tilt, &mut draws))
}

/// The sine and cosine of a tilt of up to `turns` that covers the sphere evenly.
pub fn even_tilt<'g>(turns: Num<'g>, draws: &mut Draws<'g>) -> (Num<'g>, Num<'g>) {
    // 1 − cos is kept as such, since narrow cones would vanish in the subtraction.
    let half_sin = (turns.abs().min(0.5) * 0.5).sin_cos_turns().0;
    let drop = draws.unit() * (half_sin * half_sin * 2.0);
    ((drop * (2.0 - drop)).sqrt(), 1.0 - drop)
}

/// A unit axis, tilted to a random side.
pub fn around<'g>(axis: Vector<'g>, (sin, cos): (Num<'g>, Num<'g>), draws: &mut Draws<'g>) -> Vector<'g> {
    let (side, around) = (axis.perpendicular(), draws.on_circle(sin));
    axis * cos + side * around[0] + axis.cross(side) * around[1]
}

//! Where an emitter's particles appear, and how they are launched.

use brisance_effect::{Cone, ConeDensity, Direction, Emitter, Shape, Value};
use glam::Vec3;

use super::text::{compact, expression, formula, number, sum, vector};
use super::timing::Clock;
use crate::ogre::Version;
use crate::ogre::emitter::{EmitterSettings, Volume};
use crate::ogre::number::six_digits;

/// The cosine below which two unit vectors count as perpendicular.
const SQUARE: f32 = 1e-4;

/// The emitter in the model's terms. `from` is the layer of its carriers, if it is emitted.
pub fn lower(settings: &EmitterSettings, from: Option<String>, clock: Clock) -> Emitter {
    let carried = from.is_some();
    let (shape, offset) = place(settings, if carried { Vec3::ZERO } else { settings.position });
    let aimed = settings.direction != Vec3::ZERO || settings.reference.is_some();
    let moves = aimed && settings.speed.constant() != Some(0.0);
    Emitter {
        spawn: Some(clock.spawn(settings, from)),
        lifetime: Some(clock.lifetime(settings.lifetime)),
        shape,
        offset,
        direction: moves.then(|| direction(settings, carried, clock.version)).flatten(),
        speed: moves.then(|| settings.speed.value()),
        start: (moves && clock.most_births(settings) > 1.0)
            .then(|| expression("position += velocity * (index / count * tick)")),
        ..Emitter::default()
    }
}

fn rounded(direction: Vec3) -> Value {
    vector(direction.to_array().map(six_digits))
}

fn place(settings: &EmitterSettings, centre: Vec3) -> (Option<Shape>, Option<Value>) {
    let (depthwise, up) = (settings.direction, settings.up);
    let half = settings.extent / 2.0;
    let axes = [up.cross(depthwise) * half.x, up * half.y, depthwise * half.z];
    let offset = (centre != Vec3::ZERO).then(|| vector(centre.to_array()));
    if axes == [Vec3::ZERO; 3] {
        return (None, offset);
    }

    let wall = |inner: f32| Value::range(number(inner), 1.0);
    let (draws, point) = match (&settings.volume, aligned_radii(axes)) {
        (Volume::Point | Volume::Custom(_), _) => return (None, offset),
        (Volume::Box, Some(radii)) => {
            return (Some(Shape { cuboid: Some(rounded(radii * 2.0)), ..Shape::default() }), offset);
        }
        (Volume::Ellipsoid, Some(radii)) => {
            let sphere = Some(compact(&radii.to_array().map(six_digits)));
            return (Some(Shape { sphere, ..Shape::default() }), offset);
        }
        (Volume::Box, None) => ("let p = in_box();".to_owned(), ["p.x", "p.y", "p.z"]),
        (Volume::Ellipsoid, None) => ("let p = in_sphere();".to_owned(), ["p.x", "p.y", "p.z"]),
        (Volume::Cylinder, _) => ("let p = in_disc(); let z = rand(-1, 1);".to_owned(), ["p.x", "p.y", "z"]),
        (Volume::Ring { inner }, _) => {
            let [x, y] = inner.map(wall);
            let ring = format!("let x = {x} * sin(around); let y = {y} * cos(around);");
            (format!("let around = rand(0, 360); {ring} let z = rand(-1, 1);"), ["x", "y", "z"])
        }
        (Volume::HollowEllipsoid { inner }, _) => {
            let [x, y, z] = inner.map(wall);
            let draws = format!(
                "let around = rand(0, 360); let down = rand(0, 180); let x = {x} * cos(around) * sin(down);
                 let y = {y} * sin(around) * sin(down); let z = {z} * cos(down);"
            );
            (draws, ["x", "y", "z"])
        }
    };
    let [x, y, z] =
        [0, 1, 2].map(|axis| sum(centre[axis], axes.iter().map(|side| six_digits(side[axis])).zip(point)));
    (None, Some(formula(&format!("{draws} [{x}, {y}, {z}]"))))
}

/// The half extents along X, Y and Z, if each side runs along an axis of its own.
fn aligned_radii(sides: [Vec3; 3]) -> Option<Vec3> {
    let axes = sides.map(|side| side.cmpne(Vec3::ZERO).bitmask());
    let separate =
        axes.iter().map(|axes| axes.count_ones()).sum::<u32>() == (axes[0] | axes[1] | axes[2]).count_ones();
    let aligned = separate && axes.iter().all(|axes| axes.count_ones() <= 1);
    aligned.then(|| sides[0].abs() + sides[1].abs() + sides[2].abs())
}

/// `None` stands for the model's default, straight up.
fn direction(settings: &EmitterSettings, carried: bool, version: Version) -> Option<Direction> {
    let axis = match settings.reference {
        Some(reference) => {
            let point = if carried { "parent.position + offset" } else { "offset" };
            Some(formula(&format!("{point} - {}", vector(reference.to_array()))))
        }
        None => (settings.direction != Vec3::Y).then(|| rounded(settings.direction)),
    };
    let (angle, even) = match version {
        Version::Classic => (settings.angle.abs(), ConeDensity::Angle),
        Version::V14 => {
            // Only the cosine of a negative angle counts.
            let turned = settings.angle.min(180.0).abs() % 360.0;
            (turned.min(360.0 - turned), ConeDensity::Area)
        }
    };
    if angle == 0.0 {
        return axis.map(Direction::Along);
    }
    let angle = number(angle);
    if settings.reference.is_some() || settings.up.dot(settings.direction).abs() < SQUARE {
        return Some(Direction::Cone(Cone { axis, angle, even }));
    }

    // A slanted `up` is used as it stands, which narrows the cone.
    let (axis, up) = (rounded(settings.direction), rounded(settings.up));
    let deviation = match even {
        ConeDensity::Angle => format!("rand(0, {angle})"),
        ConeDensity::Area => format!("acos(rand(cos({angle}), 1))"),
    };
    Some(Direction::Along(formula(&format!(
        "rotate({axis}, rotate({up}, {axis}, rand(0, 360)), {deviation})"
    ))))
}

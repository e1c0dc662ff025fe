//! What a particle shows as.

use std::rc::Rc;

use brisance_effect::limits::SHEET_CELLS;
use brisance_effect::{Facing, FieldPath, Layer, Order, Space, Sprite, Value};
use brisance_kernel::Num;

use super::collision::Hit;
use super::motion::{time_scale, travel};
use super::plan::{Plan, inherited};
use super::steering::Steering;
use crate::language::{Context, Definitions, Input, Lowered, Particle, Row, Scope, Uniform, Vector};
use crate::record::Unpacked;

/// Keeps positions finite, so that renderers need not check.
const FARTHEST: f32 = 1e18;

struct Looks<'g> {
    layer: &'g Layer,
    path: &'g FieldPath,
}

impl<'g> Definitions<'g> for Looks<'g> {
    fn define(&self, scope: &Scope<'g>, name: &str) -> Lowered<Vector<'g>> {
        let (value, default, widths): (_, _, &[usize]) = match name {
            "size" => (&self.layer.size, Value::Number(1.0), &[1, 2]),
            "color" => (&self.layer.color, Value::from([1.0; 4]), &[3, 4]),
            _ => (&self.layer.rotation, Value::Number(0.0), &[1]),
        };
        // A size written as one number reads as one, so that a child can use its parent's anywhere.
        let value = value.as_ref().unwrap_or(&default);
        let shaped = scope.shaped(value, &self.path.join(name), widths)?;
        let shaped = scope.particle().vars.get(&inherited(name)).map_or(shaped, |&parents| shaped * parents);
        Ok(if name == "size" && shaped[0] == shaped[1] { shaped[0].into() } else { shaped })
    }
}

/// A particle's names, with `size`, `color` and `rotation`.
pub fn look_scope<'g>(
    cx: &'g Context<'g>,
    layer: &'g Layer,
    path: &'g FieldPath,
    particle: Particle<'g>,
) -> Scope<'g> {
    Scope::of_particle(cx, particle)
        .in_layer(layer, path)
        .with_definitions(["size", "color", "rotation"], Rc::new(Looks { layer, path }))
}

/// The scope of a pool's particle as it was `back` ticks before its last, and how many of its own ticks that is.
///
/// A newborn is held at its birth.
pub fn looking_back<'g>(
    cx: &'g Context<'g>,
    plan: &'g Plan<'g>,
    pool: usize,
    back: Num<'g>,
) -> Lowered<(Scope<'g>, Num<'g>)> {
    let (layer, path) = (plan.pools[pool].layer.expect("the root has no look"), &plan.pools[pool].path);
    let mut particle = plan.particle(cx, pool, Input::State);
    let moving = Scope::of_particle(cx, particle.clone()).in_layer(layer, path);
    let scale = time_scale(&moving, layer, path)?;
    // What the last tick's ray hit is not kept.
    Hit::miss(cx).bind(&moving);
    moving.bind("dt", scale * cx.tick);
    let own_back = if back.constant() == Some(0.0) { back } else { particle.age.clamp(0.0, back * scale) };
    particle.position = particle.position - travel(&moving, layer, path)? * (own_back * cx.tick);
    particle.age = particle.age - own_back;
    let scope = look_scope(cx, layer, path, particle);
    scope.seeds.set(moving.seeds.get());
    scope.bind("time", cx.instance(Row::Clock, 1) - back * cx.tick);
    Ok((scope, own_back))
}

/// Where the scope's particle is drawn: from the anchor, in the world's axes, before scaling.
pub fn drawn_position<'g>(scope: &Scope<'g>) -> Vector<'g> {
    let (cx, particle) = (scope.cx, scope.particle());
    match particle.space {
        Space::World => particle.position,
        Space::Local => {
            cx.turn(particle.position, Space::Local, Space::World) + cx.instance_vector(Row::Drawn)
        }
    }
}

/// Position (from the anchor), velocity, colour, size, rotation, age and lifetime, as the host sees them.
pub fn inspection<'g>(
    scope: &Scope<'g>,
    steering: Steering<'g>,
    sprite: Option<&Sprite>,
) -> Lowered<Vec<Num<'g>>> {
    let (cx, particle) = (scope.cx, scope.particle());
    let size = scope.get("size")?;
    let parts = [
        drawn_position(scope) * cx.scale(),
        cx.turn(particle.velocity, particle.space, Space::World) * cx.scale(),
        steering.color(scope.get("color")?, sprite, false),
        Vector::from([size.at(0), size.at(1)]).map(|side| side.max(0.0)) * cx.scale(),
        scope.get("rotation")?,
        scope.get("age")?,
        scope.get("lifetime")?,
    ];
    Ok(parts.iter().flat_map(|part| part.iter().copied()).collect())
}

/// How many steps of a record's cell make one frame. Blending uses the values that the sheet leaves free.
pub fn frame_steps(sprite: &Sprite) -> u16 {
    if sprite.frame_blend { (SHEET_CELLS as usize / sprite.frame_count()) as u16 } else { 1 }
}

/// The formulas of a layer's sprites.
pub struct SpriteLook<'g> {
    /// The eight words of the record, then a float that rises in drawing order.
    pub record: Vec<Num<'g>>,
    /// The position from the anchor, then the width and height.
    pub extent: Vec<Num<'g>>,
    /// The axis, if all of the layer's sprites share it.
    pub fixed_axis: Option<[f32; 3]>,
    /// Whether each rotated instance needs styles of its own.
    pub turns_with_instance: bool,
}

/// `style` counts from the effect's first; `order` is that of the sprite's group.
pub fn sprite<'g>(
    scope: &Scope<'g>,
    sprite: &Sprite,
    path: &FieldPath,
    style: u32,
    order: Order,
    steering: Steering<'g>,
) -> Lowered<SpriteLook<'g>> {
    let (cx, particle) = (scope.cx, scope.particle());
    // These are lowered before the camera's names exist, since children and statistics read them too.
    let (own_size, own_color, own_rotation) =
        (scope.get("size")?, scope.get("color")?, scope.get("rotation")?);
    bind_camera(scope);
    let ribbon = sprite.ribbon.as_ref();
    if ribbon.is_some_and(|ribbon| ribbon.resolved_segments().is_some()) {
        scope.bind("along", cx.uniform(Uniform::Along, 1));
    }
    let field = |value: &Option<Value>, key, widths, default: Vector<'g>| {
        value.as_ref().map_or(Ok(default), |value| scope.shaped(value, &path.join(key), widths))
    };
    let mut position =
        drawn_position(scope) + scope.vector_or(&sprite.offset, &path.join("offset"), [0.0; 3])?;
    let size = field(&sprite.size, "size", &[1, 2][..], own_size)?;
    let stretch = scope.number_or(&sprite.stretch, &path.join("stretch"), 0.0)? * particle.velocity.length();
    let mut size = Vector::from([size.at(0), size.at(1) + stretch]);
    let color = steering.color(field(&sprite.color, "color", &[3, 4], own_color)?, Some(sprite), false);

    let mut axis = field(&sprite.axis, "axis", &[3], particle.velocity)?;
    if let Some(thickness) = ribbon.and_then(|ribbon| ribbon.ring.as_ref()) {
        let normal = if sprite.facing == Facing::Across {
            axis
        } else {
            cx.turn(cx.uniform(Uniform::Forward, 3), Space::World, particle.space)
        };
        let (sin, cos) = cx.uniform(Uniform::Along, 1)[0].sin_cos_turns();
        axis = normal.perpendicular() * cos + normal.normalize().cross(normal.perpendicular()) * sin;
        let radius = size[0].max(0.0) * 0.5;
        size[0] = scope.number(thickness, &path.join("ribbon").join("ring"))?.clamp(0.0, radius);
        position = position
            + cx.turn(axis, particle.space, Space::World).map(|part| part.clamp(-1.0, 1.0))
                * (radius - size[0] * 0.5);
    }
    let size = size * cx.scale();
    let has_axis = if let Some(ribbon) = ribbon {
        sprite.axis.is_some() || ribbon.ring.is_some()
    } else {
        sprite.resolved_facing() != Facing::Camera
    };
    let fixed_axis = axis.normalize().constant().filter(|_| has_axis);
    let own_axis = (has_axis && fixed_axis.is_none()).then(|| cx.turn(axis, particle.space, Space::World));
    let turns_with_instance = particle.space == Space::Local
        && (fixed_axis.is_some() || sprite.up.is_some() || sprite.resolved_facing() == Facing::Across);
    let first_style =
        if turns_with_instance { cx.instance(Row::Drawn, 3) } else { cx.uniform(Uniform::Style, 1)[0] };

    let cells = (sprite.frame_count() * usize::from(frame_steps(sprite))) as f32;
    let frame =
        (scope.number_or(&sprite.frame, &path.join("frame"), 0.0)? * f32::from(frame_steps(sprite))).floor();
    let seen = from_camera(cx, position).map(|coordinate| coordinate.clamp(-FARTHEST, FARTHEST));
    let host = cx.variant.space;
    let host_axes = |vector: Vector<'g>| Vector::from(host.axes_out([vector[0], vector[1], vector[2]]));
    let host_length =
        |length: Num<'g>| if host.units_per_metre == 1.0 { length } else { length * host.units_per_metre };
    let mut record = Unpacked {
        position: host_axes(seen.map(host_length)),
        size: size.map(|side| steering.shown(host_length(side))),
        color,
        rotation: field(&sprite.rotation, "rotation", &[1], own_rotation)?[0],
        style: first_style.int_add(style),
        axis: own_axis.map(host_axes),
        cell: frame.modulo(cx.number(cells)).clamp(0.0, cells - 1.0),
    };
    if let Some(ribbon) = ribbon {
        let (path, along) = (path.join("ribbon"), cx.uniform(Uniform::Along, 1)[0]);
        record.size[1] = ribbon.v.as_ref().map_or(Ok(along), |v| scope.number(v, &path.join("v")))?;
        record.color = color
            * scope.shaped(ribbon.tint.as_ref().unwrap_or(&1.0.into()), &path.join("tint"), &[1, 3, 4])?;
        record.rotation = cx.number(0.0);
    }
    let key = match order {
        _ if ribbon.is_some_and(|ribbon| ribbon.resolved_segments().is_none()) => particle.strand,
        Order::OldestFirst => -particle.age,
        Order::NewestFirst => particle.age,
        Order::Depth => seen.dot(-cx.uniform(Uniform::Forward, 3)),
        Order::Distance => -seen.dot(seen),
    };
    Ok(SpriteLook {
        record: record.pack().into_iter().chain([key]).collect(),
        extent: (position * cx.scale()).iter().chain(size.iter()).copied().collect(),
        fixed_axis,
        turns_with_instance,
    })
}

fn from_camera<'g>(cx: &Context<'g>, position: Vector<'g>) -> Vector<'g> {
    position * cx.scale() + cx.instance_vector(Row::View)
}

pub fn bind_camera(scope: &Scope) {
    let (cx, offset) = (scope.cx, from_camera(scope.cx, drawn_position(scope)));
    let (forward, pixel) = (cx.uniform(Uniform::Forward, 3), cx.uniform(Uniform::Pixel, 2));
    let depth = offset.dot(forward);
    scope.bind("camera.offset", offset);
    scope.bind("camera.distance", offset.length());
    scope.bind("camera.depth", depth);
    scope.bind("camera.forward", forward);
    scope.bind("camera.right", cx.uniform(Uniform::Right, 3));
    scope.bind("camera.up", cx.uniform(Uniform::Up, 3));
    scope.bind("camera.viewport", cx.uniform(Uniform::Viewport, 2));
    scope.bind("camera.pixel", (depth * pixel[1] + pixel[0]) / cx.scale());
}

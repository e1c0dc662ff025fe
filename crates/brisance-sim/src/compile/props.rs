//! The formulas of meshes, lights, sounds and shakes.
//!
//! Each starts with the position from the anchor. `props.rs` in the runtime reads them in this order.

use brisance_effect::{FieldPath, Layer, Light, Mesh, Shake, Sound, Space, Value};
use brisance_kernel::Num;

use super::look::{bind_camera, drawn_position};
use super::program::Prop;
use super::steering::Steering;
use crate::language::{Draws, Lowered, Scope, Vector, quaternion};

pub struct PropLook<'g> {
    pub prop: Prop,
    pub outputs: Vec<Num<'g>>,
}

/// `drawn` makes the scope of a particle as a frame shows it, and `newborn` that of one at its birth.
pub fn props<'g>(
    layer: &Layer,
    path: &FieldPath,
    steering: Steering<'g>,
    drawn: impl Fn() -> Lowered<Scope<'g>>,
    newborn: impl Fn() -> Lowered<Scope<'g>>,
) -> Lowered<Vec<PropLook<'g>>> {
    let mut looks = Vec::new();
    let mut add = |prop, scope: Scope<'g>, parts: &dyn Fn(&Scope<'g>) -> Lowered<Vec<Vector<'g>>>| {
        let parts = std::iter::once(drawn_position(&scope) * scope.cx.scale()).chain(parts(&scope)?);
        let finite = |part: Vector<'g>| part.iter().map(|value| value.clamp(-1e18, 1e18)).collect::<Vec<_>>();
        looks.push(PropLook { prop, outputs: parts.flat_map(finite).collect() });
        Lowered::Ok(())
    };
    if let Some(look) = &layer.mesh {
        let prop = Prop::Mesh {
            model: look.model.clone(),
            animation: look.animation.clone(),
            billboards: look.billboards,
        };
        add(prop, drawn()?, &|scope| mesh(scope, look, &path.join("mesh"), steering))?;
    }
    if let Some(look) = &layer.light {
        add(Prop::Light, drawn()?, &|scope| light(scope, look, &path.join("light"), steering))?;
    }
    if let Some(look) = &layer.shake {
        add(Prop::Shake, drawn()?, &|scope| shake(scope, look, &path.join("shake")))?;
    }
    if let Some(look) = &layer.sound {
        let prop = Prop::Sound { file: look.file.as_str().into(), range: look.range, looping: look.looping };
        add(prop, newborn()?, &|scope| sound(scope, look, &path.join("sound")))?;
    }
    Ok(looks)
}

/// A field that is a number for all axes, or one for each.
fn per_axis<'g>(
    scope: &Scope<'g>,
    value: Option<&Value>,
    path: &FieldPath,
    default: f32,
) -> Lowered<Vector<'g>> {
    scope.shaped(value.unwrap_or(&default.into()), path, &[1, 3])
}

fn mesh<'g>(
    scope: &Scope<'g>,
    mesh: &Mesh,
    path: &FieldPath,
    steering: Steering<'g>,
) -> Lowered<Vec<Vector<'g>>> {
    let (cx, color, unturned) =
        (scope.cx, steering.color(scope.get("color")?, None, false), Value::from([0.0, 0.0, 0.0, 1.0]));
    bind_camera(scope);
    let written =
        scope.shaped(mesh.orientation.as_ref().unwrap_or(&unturned), &path.join("orientation"), &[4])?;
    let own = written.normalize().when(written.length().greater(0.0), scope.value(&unturned, path)?);
    let orientation = match scope.particle().space {
        Space::World => own,
        Space::Local => quaternion::compose(cx.instance_rotation(), own),
    };
    let time = match &mesh.animation_time {
        Some(time) => scope.number(time, &path.join("animation_time"))?.into(),
        None => scope.get("age")?,
    };
    Ok(vec![
        orientation,
        (per_axis(scope, mesh.scale.as_ref(), &path.join("scale"), 1.0)? * cx.scale())
            .map(|side| steering.shown(side)),
        color,
        time,
    ])
}

fn light<'g>(
    scope: &Scope<'g>,
    light: &Light,
    path: &FieldPath,
    steering: Steering<'g>,
) -> Lowered<Vec<Vector<'g>>> {
    let color = steering.color(scope.get("color")?, None, true);
    let strength =
        scope.number_or(&light.intensity, &path.join("intensity"), 1.0)? * steering.shown(color[3]);
    let radius = scope.number(&light.radius, &path.join("radius"))?.max(0.0) * scope.cx.scale();
    Ok(vec![Vector::from_fn(3, |channel| (color[channel] * strength).max(0.0)), radius.into()])
}

fn shake<'g>(scope: &Scope<'g>, shake: &Shake, path: &FieldPath) -> Lowered<Vec<Vector<'g>>> {
    let (scale, mut draws) = (scope.cx.scale(), Draws::new(scope, path));
    let phase = match &shake.phase {
        Some(phase) => scope.shaped(phase, &path.join("phase"), &[1, 3])?,
        None => Vector::from_fn(3, |_| draws.unit()),
    };
    let cycles = (phase + scope.get("age")?)
        * per_axis(scope, shake.frequency.as_ref(), &path.join("frequency"), 10.0)?;
    let amplitude = per_axis(scope, Some(&shake.amplitude), &path.join("amplitude"), 0.0)?;
    Ok(vec![
        amplitude * cycles.map(|cycles| cycles.sin_cos_turns().0) * scale,
        (scope.number(&shake.radius, &path.join("radius"))? * scale).into(),
        (scope.number_or(&shake.turn, &path.join("turn"), 0.0)? / scale).into(),
    ])
}

fn sound<'g>(scope: &Scope<'g>, sound: &Sound, path: &FieldPath) -> Lowered<Vec<Vector<'g>>> {
    let factor =
        |value, key| scope.number_or(value, &path.join(key), 1.0).map(|factor| factor.max(0.0).into());
    Ok(vec![
        factor(&sound.volume, "volume")?,
        factor(&sound.pitch, "pitch")?,
        scope.get("age")?,
        scope.get("lifetime")?,
    ])
}

//! Accelerations that depend on where a particle is.

use brisance_effect::{Attractor, FieldPath, Turbulence, Value, Vortex};
use brisance_kernel::Num;

use crate::language::{Lowered, Row, Scope, Vector, noise};

/// From the particle to a point that is measured from the instance or, if `world`, from the world's origin.
pub fn towards<'g>(
    scope: &Scope<'g>,
    point: &Option<Value>,
    path: &FieldPath,
    world: bool,
) -> Lowered<Vector<'g>> {
    let (cx, particle, point) = (scope.cx, scope.particle(), scope.vector_or(point, path, [0.0; 3])?);
    let point =
        if world { cx.stored_position(point, particle.space) } else { point + cx.origin(particle.space) };
    Ok(point - particle.position)
}

/// What an offset of this length is multiplied by to become a unit vector that fades out at `radius`.
fn falloff<'g>(
    scope: &Scope<'g>,
    distance: Num<'g>,
    radius: &Option<Value>,
    path: &FieldPath,
) -> Lowered<Num<'g>> {
    Ok((1.0 - distance / scope.number_or(radius, &path.join("radius"), 0.0)?).max(0.0) / distance)
}

pub fn attractor<'g>(scope: &Scope<'g>, attractor: &Attractor, path: &FieldPath) -> Lowered<Vector<'g>> {
    let offset = towards(scope, &attractor.position, &path.join("position"), attractor.world)?;
    let strength = scope.number(&attractor.strength, &path.join("strength"))?;
    Ok(offset * (strength * falloff(scope, offset.length(), &attractor.radius, path)?))
}

pub fn vortex<'g>(scope: &Scope<'g>, vortex: &Vortex, path: &FieldPath) -> Lowered<Vector<'g>> {
    let axis = scope.vector_or(&vortex.axis, &path.join("axis"), [0.0, 1.0, 0.0])?.normalize();
    let offset = towards(scope, &vortex.position, &path.join("position"), vortex.world)?;
    let inward = offset - axis * offset.dot(axis);
    let around = inward.cross(axis) * scope.number(&vortex.strength, &path.join("strength"))?;
    let pull = inward * scope.number_or(&vortex.pull, &path.join("pull"), 0.0)?;
    Ok((around + pull) * falloff(scope, inward.length(), &vortex.radius, path)?)
}

pub fn turbulence<'g>(scope: &Scope<'g>, turbulence: &Turbulence, path: &FieldPath) -> Lowered<Vector<'g>> {
    let cx = scope.cx;
    let frequency = 1.0 / scope.number_or(&turbulence.scale, &path.join("scale"), 1.0)?;
    let drift = scope.number_or(&turbulence.change, &path.join("change"), 0.3)? * cx.instance(Row::Clock, 1);
    // The field drifts across the lattice at a slant.
    let point = scope.particle().position * frequency + cx.vector(&[0.48, -0.8, 0.36]) * drift;
    let octave = |index: u8| {
        let finer = f32::from(1u8 << index);
        noise::curl(point * cx.number(finer), cx.instance(Row::Origin, 3).int_add(u32::from(index)))
            / cx.number(finer)
    };
    let sum = (1..turbulence.octaves.unwrap_or(1)).fold(octave(0), |sum, index| sum + octave(index));
    Ok(sum * scope.number(&turbulence.strength, &path.join("strength"))?)
}

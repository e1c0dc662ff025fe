//! Ageing, forces and movement.

use brisance_effect::{FieldPath, Layer, Motion};
use brisance_kernel::Num;

use super::collision::{self, Hit};
use super::forces;
use crate::language::{Lowered, Particle, Scope, Seeds, Vector, Writable};

/// A particle within a thousandth of a tick of its lifetime is still alive, whatever the rounding.
pub const TICK_SLACK: f32 = 0.001;

/// A particle after a step, and what happened in it.
pub struct Advanced<'g> {
    pub particle: Particle<'g>,
    /// The length of the step, in ticks and in seconds.
    pub ticks: Num<'g>,
    pub seconds: Num<'g>,
    /// How far it moved.
    pub path: Vector<'g>,
    /// A mask.
    pub died: Num<'g>,
    /// The ray that it asks the scene about: see [`collision::ray`]. Empty if there is none.
    pub ray: Vec<Num<'g>>,
}

impl<'g> Advanced<'g> {
    /// A step in which no time passes.
    pub fn still(particle: Particle<'g>) -> Self {
        let graph = particle.seed.graph();
        let zero = graph.number(0.0);
        Self {
            particle,
            ticks: zero,
            seconds: zero,
            path: [zero; 3].into(),
            died: graph.truth(false),
            ray: Vec::new(),
        }
    }
}

/// The factor on the time that the scope's particle lives by.
pub fn time_scale<'g>(scope: &Scope<'g>, layer: &Layer, path: &FieldPath) -> Lowered<Num<'g>> {
    Ok(scope.number_or(&layer.time_scale, &path.join("time_scale"), 1.0)?.max(0.0))
}

/// Takes the scope's particle `ticks` of its instance's time further. `hit` is the answer to its ray.
pub fn advance<'g>(
    scope: &Scope<'g>,
    layer: &Layer,
    path: &FieldPath,
    ticks: Num<'g>,
    hit: Hit<'g>,
) -> Lowered<Advanced<'g>> {
    let (ticks, mut ray) = (ticks * time_scale(scope, layer, path)?, Vec::new());
    let (cx, before) = (scope.cx, scope.particle());
    let (age, dt) = (before.age + ticks, ticks * cx.tick);
    scope.particle.replace(Some(Particle { age, ..before.clone() }));
    scope.seeds.set(Seeds::new(before.seed, age));
    scope.bind("dt", dt);
    let writable =
        ["position", "velocity", "collided"].map(String::from).into_iter().chain(before.vars.keys().cloned());
    scope.writable.replace(Writable(writable.collect()));

    // Written so that a lifetime that is not a number ends the particle.
    let mut died = !((age - TICK_SLACK) * cx.tick).at_most(before.lifetime);
    for (index, motion) in layer.motion.iter().enumerate() {
        let path = path.join("motion").join(index);
        let mut particle = scope.particle();
        let mut push = |acceleration: Vector<'g>| particle.velocity = particle.velocity + acceleration * dt;
        match motion {
            Motion::Gravity(pull) => {
                push(cx.vector(&[0.0, -1.0, 0.0]) * scope.number(pull, &path.join("gravity"))?)
            }
            Motion::Accelerate(by) => push(scope.shaped(by, &path.join("accelerate"), &[3])?),
            Motion::Attractor(force) => push(forces::attractor(scope, force, &path.join("attractor"))?),
            Motion::Vortex(force) => push(forces::vortex(scope, force, &path.join("vortex"))?),
            Motion::Turbulence(force) => push(forces::turbulence(scope, force, &path.join("turbulence"))?),
            Motion::SpeedLimit(limit) => {
                let limit = scope.number(limit, &path.join("speed_limit"))?.max(0.0);
                particle.velocity = particle.velocity * (limit / particle.velocity.length()).min(1.0);
            }
            Motion::KillInside(volume) => {
                died = died | collision::contains(scope, volume, &path.join("kill_inside"))?
            }
            Motion::KillOutside(volume) => {
                died = died | !collision::contains(scope, volume, &path.join("kill_outside"))?
            }
            Motion::Drag(drag) => {
                particle.velocity = particle.velocity * (-scope.number(drag, &path.join("drag"))? * dt).exp();
            }
            Motion::Bounce(obstacle) => {
                collision::bounce(scope, obstacle, &path.join("bounce"), before.velocity, dt)?;
                continue;
            }
            Motion::Collide(collide) => {
                let reach = particle.velocity * (dt + collision::SKIN / particle.velocity.length());
                ray = collision::ray(scope, reach, died);
                collision::collide(scope, collide, &path.join("collide"), before.velocity, reach, hit)?;
                continue;
            }
            Motion::Cast(cast) => {
                ray = collision::ray(
                    scope,
                    scope.shaped(&cast.ray, &path.join("cast").join("ray"), &[3])?,
                    died,
                );
                hit.bind(scope);
            }
            Motion::Kill(condition) => {
                died = died | scope.number(condition, &path.join("kill"))?.is_nonzero()
            }
            Motion::Script(script) => {
                scope.script(script, &path.join("script"))?;
                continue;
            }
        }
        scope.particle.replace(Some(particle));
    }
    scope.writable.take();
    let moved = travel(scope, layer, path)? * dt;
    let mut particle = scope.particle();
    particle.position = particle.position + moved;
    Ok(Advanced { path: particle.position - before.position, particle, ticks, seconds: dt, died, ray })
}

/// The velocity with which the scope's particle moves.
pub fn travel<'g>(scope: &Scope<'g>, layer: &Layer, path: &FieldPath) -> Lowered<Vector<'g>> {
    match &layer.travel {
        Some(travel) => scope.shaped(travel, &path.join("travel"), &[3]),
        None => Ok(scope.particle().velocity),
    }
}

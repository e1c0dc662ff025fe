//! Bouncing, and rays into the scene.

use brisance_effect::{Bounce, Collide, FieldPath, Space, Value};
use brisance_kernel::Num;

use super::motion::towards;
use crate::language::{Context, Input, Lowered, Particle, Scope, Slot, Vector};

/// The hit fraction of a ray that hit nothing.
pub const MISS: f32 = 2.0;

/// How far from a surface of the scene a particle is kept, so that its next ray starts outside.
pub const SKIN: f32 = 0.001;

/// What the step's ray hit.
#[derive(Clone, Copy)]
pub struct Hit<'g> {
    fraction: Num<'g>,
    /// In the world's axes.
    normal: Vector<'g>,
}

impl<'g> Hit<'g> {
    pub fn miss(cx: &Context<'g>) -> Self {
        Self { fraction: cx.number(MISS), normal: cx.vector(&[0.0; 3]) }
    }

    /// The runtime writes the answers to these columns just before an update.
    pub fn from_columns(cx: &Context<'g>) -> Self {
        let column = |index| cx.input(Input::State(Slot::Hit(index)));
        Self { fraction: column(3), normal: Vector::from_fn(3, column) }
    }

    pub fn slots(self) -> impl Iterator<Item = (Slot, Num<'g>)> {
        (0..).map(Slot::Hit).zip([self.normal[0], self.normal[1], self.normal[2], self.fraction])
    }

    fn happened(self) -> Num<'g> {
        self.fraction.at_most(1.0)
    }

    pub fn bind(self, scope: &Scope<'g>) {
        scope.bind("hit", self.happened().indicator());
        scope.bind("hit_fraction", self.fraction.min(1.0));
        scope.bind("hit_normal", scope.cx.turn(self.normal, Space::World, scope.particle().space));
    }
}

/// A ray of the scope's particle as the host is asked it: its start from the anchor, then its reach.
pub fn ray<'g>(scope: &Scope<'g>, reach: Vector<'g>, died: Num<'g>) -> Vec<Num<'g>> {
    let (cx, particle) = (scope.cx, scope.particle());
    let wanted = (!died & cx.instance(crate::language::Row::Clock, 0)).indicator();
    let start = cx.carry(particle.position, particle.space, Space::World) * cx.scale();
    let reach = cx.turn(reach, particle.space, Space::World) * (cx.scale() * wanted);
    start.iter().chain(reach.iter()).copied().collect()
}

/// A surface that a particle may be about to pass.
struct Contact<'g> {
    /// A mask.
    touches: Num<'g>,
    normal: Vector<'g>,
    /// How far along the normal the particle must move to lie on it.
    depth: Num<'g>,
    /// A slower impact does not count as a collision.
    gentlest: Num<'g>,
}

pub fn bounce<'g>(
    scope: &Scope<'g>,
    plane: &Bounce,
    path: &FieldPath,
    earlier_velocity: Vector<'g>,
    dt: Num<'g>,
) -> Lowered<Particle<'g>> {
    let particle = scope.particle();
    let normal = scope.vector_or(&plane.normal, &path.join("normal"), [0.0, 1.0, 0.0])?.normalize();
    let normal =
        scope.cx.turn(normal, if plane.world { Space::World } else { particle.space }, particle.space);
    let depth = towards(scope, &plane.point, &path.join("point"), plane.world)?.dot(normal);
    let touches = (particle.velocity.dot(normal) * dt).less(depth);
    let contact = Contact { touches, normal, depth, gentlest: scope.cx.number(0.0) };
    contact.rebound(scope, [&plane.elasticity, &plane.friction], path, earlier_velocity)
}

/// `reach` is the ray that gave `hit`.
pub fn collide<'g>(
    scope: &Scope<'g>,
    collide: &Collide,
    path: &FieldPath,
    earlier_velocity: Vector<'g>,
    reach: Vector<'g>,
    hit: Hit<'g>,
) -> Lowered<Particle<'g>> {
    let normal = scope.cx.turn(hit.normal, Space::World, scope.particle().space);
    let (depth, gentlest) =
        (reach.dot(normal) * hit.fraction + SKIN, scope.cx.number(2.0 * SKIN / scope.cx.tick));
    let contact = Contact { touches: hit.happened(), normal, depth, gentlest };
    contact.rebound(scope, [&collide.elasticity, &collide.friction], path, earlier_velocity)
}

impl<'g> Contact<'g> {
    /// The particle starts the step's move from the surface, so that no frame, even between ticks,
    /// shows it behind.
    fn rebound(
        self,
        scope: &Scope<'g>,
        [elasticity, friction]: [&Option<Value>; 2],
        path: &FieldPath,
        earlier_velocity: Vector<'g>,
    ) -> Lowered<Particle<'g>> {
        let (Self { touches, normal, depth, gentlest }, mut particle) = (self, scope.particle());
        let elasticity = scope.number_or(elasticity, &path.join("elasticity"), 0.5)?;
        let friction = scope.number_or(friction, &path.join("friction"), 0.0)?;
        let approach = particle.velocity.dot(normal);
        // What this tick's forces added is not given back, or particles would hop for ever instead of resting.
        let impact = approach.max(earlier_velocity.dot(normal)).min(0.0);
        let rebound =
            (particle.velocity - normal * approach) * (1.0 - friction) - normal * (impact * elasticity);
        particle.position = (particle.position + normal * depth).when(touches, particle.position);
        particle.velocity = rebound.when(touches & approach.less(0.0), particle.velocity);
        particle.collided = particle.collided | (touches & impact.less(-gentlest));
        Ok(particle)
    }
}

//! Bouncing, and rays into the scene.

use brisance_effect::{Bounce, Collide, FieldPath, Space, Value, Volume};
use brisance_kernel::Num;

use super::forces::towards;
use crate::language::{Context, Input, Lowered, Scope, Slot, Vector};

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

/// A sphere or a box around the origin.
enum Solid<'g> {
    Sphere(Num<'g>),
    /// Half its extents.
    Box(Vector<'g>),
}

impl<'g> Solid<'g> {
    fn new(
        scope: &Scope<'g>,
        sphere: &Option<Value>,
        cuboid: &Option<Value>,
        path: &FieldPath,
    ) -> Lowered<Option<Self>> {
        Ok(match (sphere, cuboid) {
            (Some(radius), _) => Some(Self::Sphere(scope.number(radius, &path.join("sphere"))?)),
            (_, Some(extents)) => {
                Some(Self::Box(scope.shaped(extents, &path.join("box"), &[1, 3])?.map(|side| side * 0.5)))
            }
            _ => None,
        })
    }

    /// How far outside the nearest side a point is, and that side's outward normal.
    fn side(&self, point: Vector<'g>) -> (Num<'g>, Vector<'g>) {
        match *self {
            Self::Sphere(radius) => (point.length() - radius, point.normalize()),
            Self::Box(half) => {
                let beyond = point.map(Num::abs) - half;
                let most = beyond[0].max(beyond[1]).max(beyond[2]);
                let [first, second] = [0, 1].map(|axis| beyond[axis].equals(most));
                let chosen = [first, second & !first, !(first | second)];
                (
                    most,
                    Vector::from_fn(3, |axis| {
                        chosen[axis].select(point[axis].less(0.0).select(-1.0, 1.0), 0.0)
                    }),
                )
            }
        }
    }

    /// The mask of moves that enter it at any point, so that a fast particle cannot skip through.
    fn meets(&self, from: Vector<'g>, step: Vector<'g>) -> Num<'g> {
        match *self {
            Self::Sphere(radius) => {
                (from - step * (from.dot(step) / step.dot(step)).clamp(-1.0, 0.0)).length().less(radius)
            }
            Self::Box(half) => {
                let (mut enters, mut leaves) = (from[0].graph().number(0.0), from[0].graph().number(1.0));
                for axis in 0..3 {
                    let speed = step[axis].abs().max(1e-20);
                    let ahead = step[axis].less(0.0).select(from[axis], -from[axis]);
                    (enters, leaves) =
                        (enters.max((ahead - half[axis]) / speed), leaves.min((ahead + half[axis]) / speed));
                }
                enters.less(leaves)
            }
        }
    }
}

/// The mask of particles that are in a volume.
pub fn contains<'g>(scope: &Scope<'g>, volume: &Volume, path: &FieldPath) -> Lowered<Num<'g>> {
    let point = -towards(scope, &volume.point, &path.join("point"), volume.world)?;
    let solid = Solid::new(scope, &volume.sphere, &volume.cuboid, path)?;
    Ok(solid.map_or(scope.cx.graph.truth(false), |solid| solid.side(point).0.at_most(0.0)))
}

pub fn bounce<'g>(
    scope: &Scope<'g>,
    obstacle: &Bounce,
    path: &FieldPath,
    earlier_velocity: Vector<'g>,
    dt: Num<'g>,
) -> Lowered<()> {
    let (cx, space) = (scope.cx, scope.particle().space);
    let centre = || towards(scope, &obstacle.point, &path.join("point"), obstacle.world);
    let step = || scope.particle().velocity * dt;
    let meet = |touches, normal, depth| {
        let contact = Contact { touches, normal, depth, gentlest: cx.number(0.0) };
        contact.rebound(scope, [&obstacle.elasticity, &obstacle.friction], path, earlier_velocity)
    };
    let plane = |normal: Vector<'g>, depth: Num<'g>| meet(step().dot(normal).less(depth), normal, depth);
    match Solid::new(scope, &obstacle.sphere, &obstacle.cuboid, path)? {
        None => {
            let normal =
                scope.vector_or(&obstacle.normal, &path.join("normal"), [0.0, 1.0, 0.0])?.normalize();
            let normal = cx.turn(normal, if obstacle.world { Space::World } else { space }, space);
            plane(normal, centre()?.dot(normal))
        }
        Some(solid) if !obstacle.inside => {
            let (beyond, normal) = solid.side(-centre()?);
            meet(solid.meets(-centre()?, step()), normal, -beyond)
        }
        // In a corner, a particle may meet a wall of each pair in one step.
        Some(Solid::Box(half)) => (0..3).try_for_each(|axis| {
            let offset = centre()?[axis];
            let inward = step()[axis].greater(offset).select(-1.0, 1.0);
            plane(
                Vector::from_fn(3, |at| if at == axis { inward } else { cx.number(0.0) }),
                offset * inward - half[axis],
            )
        }),
        Some(Solid::Sphere(radius)) => {
            let normal = (centre()? - step()).normalize();
            plane(normal, centre()?.dot(normal) - radius)
        }
    }
}

/// `reach` is the ray that gave `hit`.
pub fn collide<'g>(
    scope: &Scope<'g>,
    collide: &Collide,
    path: &FieldPath,
    earlier_velocity: Vector<'g>,
    reach: Vector<'g>,
    hit: Hit<'g>,
) -> Lowered<()> {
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
    ) -> Lowered<()> {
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
        scope.particle.replace(Some(particle));
        Ok(())
    }
}

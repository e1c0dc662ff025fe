//! The affectors that move particles.

use brisance_effect::{Motion, Space};
use glam::Vec3;

use super::text::{along, compact, expression, number, vector};
use crate::ogre::affector::{Affector, Deflector, Randomiser};

/// Turns affectors into steps of motion, in script order.
pub struct Mover {
    space: Space,
    /// Whether a particle may be at rest when the next affector reaches it.
    may_rest: bool,
}

impl Mover {
    pub fn new(space: Space, affectors: &[Affector], born_at_rest: bool) -> Self {
        let stops = |affector: &Affector| {
            matches!(affector, Affector::AverageForce(_) | Affector::Deflector(_) | Affector::Custom(_))
        };
        Self { space, may_rest: born_at_rest || affectors.iter().any(stops) }
    }

    pub fn lower(&mut self, affector: &Affector) -> Option<Motion> {
        let script = match affector {
            Affector::Force(force) if *force != Vec3::ZERO => {
                self.may_rest = false;
                return Some(Motion::Accelerate(vector(force.to_array())));
            }
            Affector::AverageForce(target) => {
                self.may_rest = true;
                format!("velocity = (velocity + {}) * 0.5", vector(target.to_array()))
            }
            Affector::Deflector(plane) if plane.normal != Vec3::ZERO => {
                self.may_rest |= plane.bounce == 0.0;
                self.deflect(plane)
            }
            Affector::Randomiser(random) if random.randomness != 0.0 && random.scope > 0.0 => {
                self.shake(random)
            }
            Affector::Custom(_) => {
                self.may_rest = true;
                return None;
            }
            _ => return None,
        };
        Some(Motion::Script(expression(&script)))
    }

    /// The normal's length counts, and the particle is backed up along the path it came by.
    fn deflect(&self, &Deflector { point, normal, bounce }: &Deflector) -> String {
        let position = if self.space == Space::Local { "position" } else { "world_position" };
        let height = along(normal, position, -normal.dot(point) / normal.length());
        let approach = along(normal, "velocity", 0.0);
        let reflected = if normal.cmpne(Vec3::ZERO).bitmask().count_ones() == 1 {
            format!("velocity * {}", vector(((1.0 - 2.0 * normal * normal) * bounce).to_array()))
        } else {
            format!("(velocity - {} * ({approach})) * {}", vector((2.0 * normal).to_array()), number(bounce))
        };
        format!(
            "let height = {height};
             let rise = ({approach}) * dt;
             let hit = height > 0 && height + rise <= 0;
             position -= velocity * (hit ? (height / rise * {} + {}) * dt : 0);
             velocity = hit ? {reflected} : velocity",
            number(1.0 + bounce),
            number(bounce),
        )
    }

    fn shake(&self, &Randomiser { randomness, scope, keep_speed }: &Randomiser) -> String {
        let (low, high) = (vector([-randomness; 3]), compact(&[randomness]));
        let chosen = (scope < 1.0).then(|| format!("jitter() < {}", number(scope)));
        let moving = (self.may_rest && !keep_speed).then(|| "dot(velocity, velocity) >= 1e-12".to_owned());
        let conditions: Vec<String> = chosen.into_iter().chain(moving).collect();
        let step = if conditions.is_empty() {
            "dt".into()
        } else {
            format!("({} ? dt : 0)", conditions.join(" && "))
        };
        let kick = format!("jitter({low}, {high}) * {step}");
        if keep_speed {
            format!("velocity = normalize(velocity + {kick}) * length(velocity)")
        } else {
            format!("velocity += {kick}")
        }
    }
}

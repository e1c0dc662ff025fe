//! Where an emitter puts a newborn and how it throws it, whatever the particle's type.

use brisance_effect::{Direction, Emitter, Spawn, Value};
use glam::Vec3;

use super::drive::Owner;
use super::write::{around, between, formula, number, rounded, scaled, total, unless, upright, vector};
use crate::torque::Profile;
use crate::torque::data::Block;

/// How an owner holds its emitter.
#[derive(Clone, Copy)]
pub enum Frame {
    Upright,
    /// With these for Torque's X and Z.
    Turned(Vec3, Vec3),
    /// Against the owner's velocity.
    Trailing,
}

impl Frame {
    /// Turned as a mission's objects are: clockwise, about an axis in Torque's space.
    pub fn turned(axis: Vec3, degrees: f32) -> Self {
        let Some(axis) = upright(axis).try_normalize().filter(|_| degrees != 0.0) else {
            return Self::Upright;
        };
        let (sin, cos) = libm::sincosf(-degrees.to_radians());
        let turn = |v: Vec3| v * cos + axis.cross(v) * sin + axis * (axis.dot(v) * (1.0 - cos));
        Self::Turned(turn(Vec3::X), turn(Vec3::Y))
    }

    pub fn axis(self) -> Vec3 {
        if let Self::Turned(_, axis) = self { axis } else { Vec3::Y }
    }

    /// Statements that name the `axis` of ejection, and the `hinge` about which directions tilt from it.
    fn bindings(self, profile: Profile) -> String {
        const SQUARE: &str = "normalize(cross(axis, abs(axis.y) < 0.9 ? [0, 1, 0] : [0, 0, -1]))";
        let written = |v: Vec3| vector(v.to_array()).to_string();
        let (axis, hinge) = match self {
            Self::Trailing => {
                ("parent.speed > 0 ? -normalize(parent.velocity) : [0, 1, 0]".into(), SQUARE.into())
            }
            Self::Turned(right, axis) if profile == Profile::Tse => (written(axis), written(right)),
            _ => (written(self.axis()), SQUARE.into()),
        };
        format!("let axis = {axis}; let hinge = {hinge};")
    }

    /// The direction at the angles `tilt` and `turn`.
    fn direction(self, profile: Profile) -> String {
        match (self, profile) {
            (Self::Upright, Profile::Tse) => {
                "[sin(tilt) * sin(turn), cos(tilt), -sin(tilt) * cos(turn)]".into()
            }
            (Self::Upright, _) => "[-sin(tilt) * sin(turn), cos(tilt), sin(tilt) * cos(turn)]".into(),
            _ => format!(
                "{} axis * cos(tilt) + (hinge * sin(turn) - cross(hinge, axis) * cos(turn)) * sin(tilt)",
                self.bindings(profile)
            ),
        }
    }

    /// An enhanced emitter's vector and its variance, whose Y is along the axis of ejection.
    fn vector(self, emitter: &Block, name: &'static str, variance: &'static str) -> Option<String> {
        let (middle, variance) = (emitter.vector(name), emitter.vector(variance).abs());
        if middle == Vec3::ZERO && variance == Vec3::ZERO {
            return None;
        }
        let drawn = |middle: Vec3| {
            let [low, high] =
                [middle - variance, middle + variance].map(|end| vector(end.to_array().map(rounded)));
            Value::range(low, high).to_string()
        };
        // Explosions and nodes exchange two axes, which mirrors; debris has a right-handed frame.
        let third = match self {
            Self::Upright => return Some(drawn(middle * Vec3::new(1.0, 1.0, -1.0))),
            Self::Turned(..) => "cross(axis, hinge)",
            Self::Trailing => "cross(hinge, axis)",
        };
        let bindings = self.bindings(emitter.profile);
        Some(format!("({bindings} let v = {}; hinge * v.x + axis * v.y + {third} * v.z)", drawn(middle)))
    }
}

/// A birth, and the formulas that a type of particle needs in order to complete it.
#[derive(Clone)]
pub struct Launch {
    /// Without `add_velocity`.
    pub emitter: Emitter,
    /// A velocity in the world's axes that every particle gets.
    pub added: Option<String>,
    /// The owner's velocity.
    pub inherited: Option<String>,
    /// The direction of launch in the world's axes.
    pub heading: String,
    /// Seconds by which the newborn is moved without ageing.
    pub spare: Option<String>,
    /// Its age at birth.
    pub head_start: Option<String>,
}

/// The statements that draw `tilt` and `turn`. `clock` is the seconds that the emitter has been driven.
fn angles(emitter: &Block, clock: Option<&str>) -> String {
    let tilt = between(emitter.number("thetaMin"), emitter.number("thetaMax"));
    let turning = clock.and_then(|clock| scaled(emitter.number("phiReferenceVel"), clock));
    let drawn = unless(0.0, between(0.0, emitter.number("phiVariance"))).map(|turn| turn.to_string());
    format!("let tilt = {tilt}; let turn = {};", total([turning, drawn]).unwrap_or_else(|| "0".into()))
}

impl Launch {
    pub fn driven(emitter: &Block, owner: &Owner, spawn: Spawn, clock: &str, walks: bool) -> Self {
        let angles =
            if walks { "let tilt = theta; let turn = phi;".into() } else { angles(emitter, Some(clock)) };
        let direction = format!("{angles} {}", owner.frame.direction(emitter.profile));
        let place = (owner.place != Vec3::ZERO).then(|| vector(owner.place.to_array()).to_string());
        Self::new(emitter, owner, spawn, &direction, place)
    }

    /// An explosion's births in a half box, each thrown along the line from the middle.
    pub fn scattered(emitter: &Block, owner: &Owner, spawn: Spawn, radius: f32) -> Self {
        if radius == 0.0 {
            return Self::new(emitter, owner, spawn, "[0, 1, 0]", None);
        }
        let direction = format!(
            "{} rotate(rotate(normalize(spot), [0, 1, 0], -tilt), normalize(spot), -turn)",
            angles(emitter, None)
        );
        let mut launch = Self::new(emitter, owner, spawn, &direction, Some("spot".into()));
        launch
            .emitter
            .vars
            .insert("spot".into(), Value::range(vector([-radius, 0.0, -radius]), vector([radius; 3])));
        launch
    }

    fn new(emitter: &Block, owner: &Owner, spawn: Spawn, direction: &str, place: Option<String>) -> Self {
        let sign = if emitter.flag("ejectionInvert") { -1.0 } else { 1.0 };
        let speed = unless(
            0.0,
            around(sign * emitter.number("ejectionVelocity"), emitter.number("velocityVariance")),
        );
        let distance = match (emitter.number("ejectionOffset"), emitter.number("ejectionOffsetVariance")) {
            (offset, 0.0) => around(offset, emitter.number("offsetVariance")),
            (offset, further) => between(offset, rounded(offset + further)),
        };
        let outward = (distance != number(0.0)).then(|| format!("direction * {distance}"));
        let is_directed = speed.is_some() || outward.is_some() || emitter.flag("orientParticles");
        let scatter = owner.frame.vector(emitter, "ejectionOffset3D", "offsetVariance3D");
        let in_world =
            |v: &str| if owner.world_axes { v.into() } else { format!("turned({v}, effect.rotation)") };
        Self {
            emitter: Emitter {
                spawn: Some(spawn),
                offset: total([place, outward, scatter]).map(|offset| formula(&offset)),
                direction: is_directed.then(|| Direction::Along(formula(direction))),
                speed,
                world_axes: owner.world_axes.then_some(true),
                ..Emitter::default()
            },
            added: owner
                .frame
                .vector(emitter, "ejectionVelocity3D", "velocityVariance3D")
                .map(|v| in_world(&v)),
            inherited: owner.velocity.clone(),
            heading: in_world("direction"),
            spare: None,
            head_start: None,
        }
    }

    /// A birth where a particle is, at rest unless it inherits.
    pub fn from_particle(spawn: Spawn) -> Self {
        Self {
            emitter: Emitter { spawn: Some(spawn), ..Emitter::default() },
            added: None,
            inherited: None,
            heading: "parent.heading".into(),
            spare: None,
            head_start: None,
        }
    }
}

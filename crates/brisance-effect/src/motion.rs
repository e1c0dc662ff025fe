//! What acts on particles in every tick.

use serde::{Deserialize, Serialize};

use crate::serde_support::is_default;
use crate::{Expression, Value};

/// One step of a layer's motion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    /// A downward acceleration, in units a second squared. A negative one lifts.
    Gravity(Value),
    /// An acceleration vector, in units a second squared.
    Accelerate(Value),
    /// Air resistance: each second multiplies the velocity by `exp(-drag)`.
    Drag(Value),
    /// A pull towards a point.
    Attractor(Attractor),
    /// A swirling push that neither gathers particles nor thins them out.
    Turbulence(Turbulence),
    /// A push around an axis.
    Vortex(Vortex),
    /// The greatest speed, in units a second.
    SpeedLimit(Value),
    /// A plane, a sphere or a box that particles bounce off.
    Bounce(Bounce),
    /// Bounces off the scene: the world's ground, or whatever the host's rays hit.
    Collide(Collide),
    /// Asks the scene what lies ahead, and gives later steps `hit`, `hit_fraction` and `hit_normal`.
    Cast(Cast),
    /// A condition that ends the particle.
    Kill(Value),
    /// Ends the particles that are in a volume.
    KillInside(Volume),
    /// Ends the particles that are not in a volume.
    KillOutside(Volume),
    /// Assignments to `position`, `velocity`, `collided` and the layer's `vars`.
    Script(Expression),
}

/// A pull towards a point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Attractor {
    /// The centre, measured from the instance. Default: the instance itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Value>,
    /// The acceleration, in units a second squared. A negative one repels.
    pub strength: Value,
    /// The distance at which the pull has faded to nothing. Default: it never fades.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<Value>,
    /// Whether `position` is measured from the world's origin instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub world: bool,
}

/// An obstacle: a plane, unless it names a `sphere` or a `box`. Particles on its wrong side are put on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Bounce {
    /// A point on the plane, or the sphere's or box's centre, measured from the instance. Default: the instance itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Value>,
    /// The side of the plane on which particles stay. Default +Y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<Value>,
    /// A sphere with this radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sphere: Option<Value>,
    /// A box with these full extents.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub cuboid: Option<Value>,
    /// Whether particles are kept in the sphere or box, rather than out of it.
    #[serde(skip_serializing_if = "is_default")]
    pub inside: bool,
    /// The share of the speed along the normal that a bounce keeps. Default 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elasticity: Option<Value>,
    /// The share of the speed along the surface that a bounce loses. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub friction: Option<Value>,
    /// Whether `point` is measured from the world's origin instead.
    #[serde(skip_serializing_if = "is_default")]
    pub world: bool,
}

/// Bouncing off the scene. A layer has at most one `collide` or `cast`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Collide {
    /// The share of the speed along the normal that a bounce keeps. Default 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elasticity: Option<Value>,
    /// The share of the speed along the surface that a bounce loses. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub friction: Option<Value>,
    /// A word that tells the host what else the rays should hit, such as `water`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
}

/// A ray from the particle into the scene. It never hits in the tick of the particle's birth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cast {
    /// The vector from the particle to the ray's end. The zero vector casts nothing.
    pub ray: Value,
    /// A word that tells the host what else the ray should hit, such as `water`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
}

/// A sphere or a box; it names exactly one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Volume {
    /// The centre, measured from the instance. Default: the instance itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Value>,
    /// A sphere with this radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sphere: Option<Value>,
    /// A box with these full extents.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub cuboid: Option<Value>,
    /// Whether `point` is measured from the world's origin instead.
    #[serde(skip_serializing_if = "is_default")]
    pub world: bool,
}

/// An acceleration by curl noise. All layers of an instance with the same `scale` feel the same eddies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Turbulence {
    /// The typical acceleration, in units a second squared.
    pub strength: Value,
    /// The size of an eddy, in units. Default 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<Value>,
    /// How many eddies drift past a point in a second. Default 0.3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Value>,
    /// How many sizes of eddy there are, each half the last: from 1 to 4. Default 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub octaves: Option<u8>,
}

/// An acceleration around a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Vortex {
    /// The acceleration around the axis, right-handed, in units a second squared.
    pub strength: Value,
    /// The acceleration towards the axis. Default 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pull: Option<Value>,
    /// The direction of the axis. Default +Y.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub axis: Option<Value>,
    /// A point of the axis, measured from the instance. Default: the instance itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Value>,
    /// The distance from the axis at which both have faded to nothing. Default: they never fade.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<Value>,
    /// Whether `position` is measured from the world's origin instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub world: bool,
}

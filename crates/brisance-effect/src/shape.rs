//! Where particles start, and in which direction.

use serde::{Deserialize, Serialize};

use crate::serde_support::{ShortOrTable, is_default};
use crate::{SurfacePoints, Value};

/// A figure around the emitter, filled evenly. It names exactly one kind; round ones stand about +Y.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    /// A box with these full extents.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub cuboid: Option<Value>,
    /// A ball with this radius, or an ellipsoid with three.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sphere: Option<Value>,
    /// A level disc with this radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disc: Option<Value>,
    /// A line, centred on the emitter, with this vector from end to end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Value>,
    /// A level ring: its inner and its outer radius, or one number for a circle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ring: Option<Value>,
    /// A cylinder, centred on the emitter: its radius and its height.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cylinder: Option<Value>,
    /// A cone that opens upwards from its tip at the emitter: its radius and its height.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cone: Option<Value>,
    /// A level torus: the radius of its middle circle, and that of its tube.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub torus: Option<Value>,
    /// The name of one of the effect's `surfaces`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surface: Option<String>,
    /// Which part is used. To be filled, a `surface` must be closed. Default: the volume, but a `surface`'s
    /// skin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Fill>,
    /// Which points of the `surface` are used.
    #[serde(skip_serializing_if = "is_default")]
    pub points: SurfacePoints,
}

/// The direction in which particles are launched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, from = "ShortOrTable<Value, Cone>")]
pub enum Direction {
    /// Along a vector, which is normalised. The zero vector gives no velocity.
    Along(Value),
    /// At random within a cone.
    Cone(Cone),
}

impl From<ShortOrTable<Value, Cone>> for Direction {
    fn from(written: ShortOrTable<Value, Cone>) -> Self {
        match written {
            ShortOrTable::Short(vector) => Self::Along(vector),
            ShortOrTable::Table(cone) => Self::Cone(cone),
        }
    }
}

/// Random directions around an axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cone {
    /// The direction of the middle of the cone. Default +Y.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub axis: Option<Value>,
    /// The widest deviation from the axis, in degrees; 180 is every direction.
    #[serde(rename = "cone")]
    pub angle: Value,
    /// What is evenly distributed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub even: ConeDensity,
}

/// How directions fill a cone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ConeDensity {
    /// Evenly over the sphere's surface. Angles above 180 count as 180.
    #[default]
    Area,
    /// Evenly in deviation, and so dense near the axis. Angles above 180 wrap round.
    Angle,
}

/// Which part of a shape is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Fill {
    /// All of it.
    Volume,
    /// Only its skin: a disc's or a ring's outer rim, or the side of a cylinder or a cone without the ends.
    Surface,
}

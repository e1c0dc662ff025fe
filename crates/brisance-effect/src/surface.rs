//! Triangle meshes that particles are born on.

use serde::{Deserialize, Serialize};

/// Triangles to emit from, in the emitter's axes. They are not drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Surface {
    /// The vertices.
    pub positions: Vec<[f32; 3]>,
    /// A normal for each vertex, of any length. Default: each triangle's own, anticlockwise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub normals: Vec<[f32; 3]>,
    /// The numbers of each triangle's vertices, from 0.
    pub triangles: Vec<[u32; 3]>,
}

/// Which points of a surface are equally likely.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SurfacePoints {
    /// All of its area.
    #[default]
    Area,
    /// Each triangle, whatever its size, and then each point of it.
    Triangles,
    /// Each corner of each triangle, so that shared vertices weigh more.
    Corners,
    /// The same, but never the last corner of the last triangle.
    CornersButLast,
}

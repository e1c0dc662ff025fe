//! Triangle meshes that particles are born on.

use serde::{Deserialize, Serialize};

/// Triangles to emit from, in the emitter's axes. They are not drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Surface {
    /// The vertices.
    pub positions: Vec<[f32; 3]>,
    /// One for each vertex, of any length. Default: each triangle's own unit normal, anticlockwise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub normals: Vec<[f32; 3]>,
    /// Indices into the vertices.
    pub triangles: Vec<[u32; 3]>,
}

/// Which points of a [`Surface`] are equally likely.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

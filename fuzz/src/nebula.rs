//! A Nebula2 project of one scene and one mesh.

use brisance_formats::Options;

/// A mesh of one triangle.
pub const TRIANGLE: &[u8] = b"type n3d2\nnumgroups 1\nnumvertices 3\nvertexwidth 6\nnumtris 1\n\
    vertexcomps coord normal\ng 0 3 0 1\nv 0 0 0 0 1 0\nv 1 0 0 0 1 0\nv 0 0 1 1 1 0\nt 0 1 2\n";

/// Loads a scene, which can name the mesh as `meshes:point.n3d2`.
pub fn read(scene: &[u8], mesh: &[u8]) {
    let others = [("meshes/point.n3d2", mesh), ("textures/dot.dds", crate::IMAGE)];
    crate::read("nebula", Options::default(), &[("gfxlib/a.n2", scene)], &others);
}

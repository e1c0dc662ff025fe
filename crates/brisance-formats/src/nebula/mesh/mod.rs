//! The meshes that emitters stand on, in text (n3d2) and binary (nvx2) form.

mod n3d2;
mod nvx2;

use std::ops::Range;

use glam::Vec3;

/// A mesh whose indices are all in range, and whose numbers are all finite.
#[derive(Default)]
pub struct Mesh {
    positions: Vec<Vec3>,
    /// One for each position, or none.
    normals: Vec<Vec3>,
    triangles: Vec<[usize; 3]>,
    /// The triangles of each group.
    groups: Vec<Range<usize>>,
}

/// A corner of a triangle.
#[derive(Clone, Copy, PartialEq)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
}

impl Mesh {
    /// The error says what is wrong with the file.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let mesh = match bytes.strip_prefix(nvx2::MAGIC) {
            Some(_) => nvx2::decode(bytes)?,
            None => n3d2::decode(bytes)?,
        };
        let vertices = mesh.positions.len();
        if let Some(index) = mesh.triangles.as_flattened().iter().find(|&&index| index >= vertices) {
            return Err(format!("a triangle uses vertex {index}, but there are only {vertices}"));
        }
        if let Some(group) = mesh.groups.iter().position(|group| group.end > mesh.triangles.len()) {
            return Err(format!("group {group} reaches past its {} triangles", mesh.triangles.len()));
        }
        match mesh.positions.iter().chain(&mesh.normals).all(|vector| vector.is_finite()) {
            true => Ok(mesh),
            false => Err("a vertex is not finite".into()),
        }
    }

    pub fn group_count(&self) -> usize {
        self.groups.len()
    }

    pub fn has_normals(&self) -> bool {
        !self.normals.is_empty()
    }

    /// A group's triangles. In a mesh without normals, each has its own.
    pub fn group(&self, index: usize) -> Option<impl ExactSizeIterator<Item = [Corner; 3]>> {
        Some(self.triangles[self.groups.get(index)?.clone()].iter().map(|indices| {
            let [a, b, c] = indices.map(|index| self.positions[index].as_dvec3());
            let flat = (b - a).cross(c - a).normalize_or(glam::DVec3::Y).as_vec3();
            indices.map(|index| Corner {
                position: self.positions[index],
                normal: self.normals.get(index).copied().unwrap_or(flat),
            })
        }))
    }

    /// A group also names vertices and edges, but only its triangles matter.
    fn add_group(&mut self, first: usize, count: usize) {
        self.groups.push(first..first.saturating_add(count));
    }
}

//! The binary form: a header, then arrays of groups, vertices, triangles and edges.

use glam::{DVec3, Vec3};

use super::Mesh;
use crate::nebula::bytes::Bytes;

pub const MAGIC: &[u8] = b"2XVN";

/// The words of a vertex that each bit of the mask stands for. Two layouts share the magic number.
const CLASSIC: &[usize] = &[3, 3, 2, 2, 2, 2, 4, 3, 3, 4, 4, 4];
const LATE: &[usize] = &[3, 3, 1, 2, 1, 2, 1, 2, 1, 2, 1, 4, 1, 3, 1, 3, 1, 4, 1, 4, 1];

const POSITION: usize = 1;
const NORMAL: usize = 1 << 1;
const LATE_PACKED_NORMAL: usize = 1 << 2;

pub fn decode(content: &[u8]) -> Result<Mesh, String> {
    let mut bytes = Bytes::new(content);
    let mut section = |what: &str, count: usize, size: usize| {
        let section = count.checked_mul(size).and_then(|length| bytes.take(length));
        let section =
            section.ok_or_else(|| format!("it ends within its {what}, after {} bytes", content.len()))?;
        Ok::<_, String>(section.chunks_exact(size))
    };
    let header = section("header", 1, MAGIC.len() + 24)?.next().unwrap_or_default();
    let [groups, vertices, width, triangles, edges, mask] = integers(&header[MAGIC.len()..]);
    let is_classic = width_of(mask, CLASSIC) == Some(width);
    if !is_classic && width_of(mask, LATE) != Some(width) {
        return Err(format!("the components {mask:#x} do not make vertices of {width} words"));
    }
    if mask & POSITION == 0 {
        return Err("its vertices have no positions".into());
    }

    let mut mesh = Mesh::default();
    for [_, _, first, count, _, _] in section("groups", groups, 24)?.map(integers) {
        mesh.add_group(first, count);
    }
    for vertex in section("vertices", vertices, width * 4)? {
        let (words, _) = vertex.as_chunks::<4>();
        let vector = |first: usize| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(words[first + axis])));
        mesh.positions.push(vector(0));
        if mask & NORMAL != 0 {
            mesh.normals.push(vector(3));
        } else if !is_classic && mask & LATE_PACKED_NORMAL != 0 {
            let packed = DVec3::from([0, 1, 2].map(|axis| f64::from(words[3][axis])));
            mesh.normals.push((packed * 2.0 / 255.0 - 1.0).normalize().as_vec3());
        }
    }
    for triangle in section("triangles", triangles, 6)? {
        let (indices, _) = triangle.as_chunks();
        mesh.triangles.push([0, 1, 2].map(|corner| u16::from_le_bytes(indices[corner]).into()));
    }
    section("edges", edges, 8).map(|_| mesh)
}

/// Six counts. A negative one reads as too large for any file.
fn integers(bytes: &[u8]) -> [usize; 6] {
    std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]) as usize)
}

/// The words of a vertex, unless the mask has a bit that the layout lacks.
fn width_of(mask: usize, layout: &[usize]) -> Option<usize> {
    let present = layout.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
    (mask >> layout.len() == 0).then(|| present.map(|(_, words)| words).sum())
}

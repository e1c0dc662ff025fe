//! Meshes to parts.

use std::ops::Range;
use std::sync::Arc;

use brisance_effect::model::{self, Bone, Faces, Facing, Part, VertexFrame, Weight};
use glam::{Mat4, Vec4};

use super::lower::Lowering;
use super::mesh::{Mesh, Skin, Sorted};
use super::stream::{Words, float, index, item, link, slice};
use super::vector;
use crate::model::{ModelError, Result};

const BILLBOARD: u32 = 1 << 31;
const UPRIGHT: u32 = 1 << 29;

impl Lowering<'_, '_> {
    pub fn part(&mut self, mesh: &Mesh) -> Result<Part> {
        self.import.spend_records(1)?;
        self.import.spend(mesh.colors.len())?;
        let facing = if mesh.flags & UPRIGHT == 0 { Facing::Freely } else { Facing::Upright };
        let mut part = Part {
            colors: mesh.colors.iter().map(|[color]| color.map(|byte| f32::from(byte) / 255.0)).collect(),
            facing: (mesh.flags & BILLBOARD != 0).then_some(facing),
            skin: mesh.skin.as_ref().map(|skin| self.skin(skin)).transpose()?,
            ..Part::default()
        };
        match &mesh.sorted {
            Some(sorted) => self.sorted_frames(mesh, sorted, &mut part)?,
            None => self.even_frames(mesh, &mut part)?,
        }
        Ok(part)
    }

    fn even_frames(&mut self, mesh: &Mesh, part: &mut Part) -> Result<()> {
        let faces = self.faces(mesh, std::iter::once(0..mesh.primitive_count()))?;
        let (positions, normals, frames) = match &mesh.skin {
            Some(skin) => (skin.positions, skin.normals, 1),
            None => (mesh.positions, mesh.normals, mesh.vertex_frames),
        };
        let stride = |frames, all: usize| if frames > 1 { mesh.vertices_per_frame } else { all }.max(1);
        let vertices = stride(frames, positions.len());
        for (positions, normals) in positions.chunks_exact(vertices).zip(normals.chunks(vertices)) {
            part.vertex_frames.push(self.vertex_frame(positions, normals, faces.clone())?);
        }
        for uvs in mesh.uvs.chunks(stride(mesh.uv_frames, mesh.uvs.len())) {
            part.uv_frames.push(self.uv_frame(uvs)?);
        }
        Ok(())
    }

    fn sorted_frames(&mut self, mesh: &Mesh, sorted: &Sorted, part: &mut Part) -> Result<()> {
        let ranges = sorted.first_vertices.iter().zip(sorted.vertex_counts);
        for (&[start], (&[first], &[count])) in sorted.start_clusters.iter().zip(ranges) {
            let primitives = seen_from_the_front(sorted, link(start))?;
            self.import.spend(primitives.len())?;
            let faces = self.faces(mesh, primitives)?;
            let of_frame = |all| slice(all, index(first), index(count), "vertices");
            part.vertex_frames.push(self.vertex_frame(
                of_frame(mesh.positions)?,
                of_frame(mesh.normals)?,
                faces,
            )?);
        }
        let most = part.vertex_frames.iter().map(|frame| frame.positions.len()).max().unwrap_or(0);
        for &[first] in sorted.first_uvs {
            let uvs = mesh.uvs.get(index(first)..).unwrap_or_default();
            part.uv_frames.push(self.uv_frame(&uvs[..most.min(uvs.len())])?);
        }
        Ok(())
    }

    fn vertex_frame(
        &mut self,
        positions: Words<3>,
        normals: Words<3>,
        faces: Arc<[Faces]>,
    ) -> Result<VertexFrame> {
        self.import.spend_records(1)?;
        self.import.spend(positions.len() + normals.len())?;
        let [positions, normals] = [positions, normals].map(|vectors| vectors.iter().map(vector).collect());
        Ok(VertexFrame { positions, normals, faces })
    }

    fn uv_frame(&mut self, uvs: Words<2>) -> Result<Vec<[f32; 2]>> {
        self.import.spend_records(1)?;
        self.import.spend(uvs.len())?;
        Ok(uvs.iter().map(|uv| uv.map(float)).collect())
    }

    fn faces(
        &mut self,
        mesh: &Mesh,
        primitives: impl IntoIterator<Item = Range<usize>>,
    ) -> Result<Arc<[Faces]>> {
        let mut all = Vec::<Faces>::new();
        for number in primitives.into_iter().flatten() {
            if number >= mesh.primitive_count() {
                return Err(ModelError::damaged("it refers to primitives that it does not have"));
            }
            let primitive = mesh.primitive(number);
            self.import.spend(primitive.length.max(4))?;
            let material = self.material(primitive.material)?;
            let corners = mesh.corners(&primitive)?;
            let triangles = primitive.topology.triangles(&corners).map(|[a, b, c]| [a, c, b]);
            match all.last_mut() {
                Some(last) if last.material == material => last.triangles.extend(triangles),
                _ => all.push(Faces { material, triangles: triangles.collect() }),
            }
        }
        Ok(all.into())
    }

    fn skin(&mut self, skin: &Skin) -> Result<model::Skin> {
        self.import.spend_records(skin.nodes.len())?;
        self.import.spend(skin.weights.len())?;
        let to_y_up = Mat4::from_cols(Vec4::X, Vec4::NEG_Z, Vec4::Y, Vec4::W);
        let bones = skin.nodes.iter().zip(skin.inverse_binds).map(|(&[node], rows)| {
            let matrix = Mat4::from_cols_array(&rows.map(float)).transpose();
            Bone {
                node: index(node),
                inverse_bind: (to_y_up * matrix * to_y_up.transpose()).to_cols_array_2d(),
            }
        });
        let weights = skin.vertices.iter().zip(skin.bones).zip(skin.weights).map(
            |((&[vertex], &[bone]), &[weight])| Weight {
                vertex: u32::from_le_bytes(vertex),
                bone: u32::from_le_bytes(bone),
                weight: float(weight),
            },
        );
        Ok(model::Skin { bones: bones.collect(), weights: weights.collect() })
    }
}

/// The primitives of a sorted mesh, in the order for a viewer who is in front of all its planes.
fn seen_from_the_front(sorted: &Sorted, mut next: Option<usize>) -> Result<Vec<Range<usize>>> {
    let mut primitives = Vec::new();
    while let Some(cluster) = next {
        let &[first, end, .., front, _] = item(sorted.clusters, cluster, "a cluster")?;
        if primitives.len() == sorted.clusters.len() {
            return Err(ModelError::damaged("the clusters of one of its meshes form a loop"));
        }
        primitives.push(index(first)..index(end));
        next = link(front);
    }
    Ok(primitives)
}

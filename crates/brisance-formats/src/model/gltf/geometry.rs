//! Meshes to parts.

use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Accessor, Index};
use brisance_effect::model::{Bone, Faces, Morph, Part, Skin, VertexFrame, Weight};
use glam::{Mat4, Vec2};

use super::{Lowering, get, known};
use crate::model::{Result, Topology};

impl Lowering<'_, '_> {
    /// Adds a part for each primitive of a node's mesh. Points and lines are left out.
    pub fn mesh(&mut self, number: usize) -> Result<()> {
        let (node, first) = (&self.root.nodes[number], self.data.parts.len());
        let Some(mesh) = node.mesh else { return Ok(()) };
        let mesh = get(&self.root.meshes, mesh, "mesh")?;
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        for primitive in &mesh.primitives {
            self.import.spend_records(1)?;
            let topology = match known(&primitive.mode, "kind of primitive")? {
                Mode::Triangles => Topology::Triangles,
                Mode::TriangleStrip => Topology::Strip,
                Mode::TriangleFan => Topology::Fan,
                Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => continue,
            };
            let (set, transform) = self.uv_source(primitive.material)?;
            let uvs = self.attribute(primitive, Semantic::TexCoords(set))?;
            let part = Part {
                node: Some(number),
                vertex_frames: vec![self.vertices(primitive, topology)?],
                uv_frames: vec![
                    uvs.into_iter().map(|uv| transform.transform_point2(Vec2::from(uv)).into()).collect(),
                ],
                colors: self.attribute(primitive, Semantic::Colors(0))?,
                morphs: self.morphs(primitive, weights)?,
                skin: node.skin.map(|skin| self.skin(skin, primitive)).transpose()?.flatten(),
                ..Part::default()
            };
            self.data.parts.push(part);
        }
        self.parts_of.insert(number, first..self.data.parts.len());
        Ok(())
    }

    fn optional<const N: usize>(&mut self, accessor: Option<Index<Accessor>>) -> Result<Vec<[f32; N]>> {
        accessor.map_or(Ok(Vec::new()), |accessor| self.elements(accessor))
    }

    fn attribute<const N: usize>(
        &mut self,
        primitive: &Primitive,
        semantic: Semantic,
    ) -> Result<Vec<[f32; N]>> {
        self.optional(primitive.attributes.get(&Checked::Valid(semantic)).copied())
    }

    fn vertices(&mut self, primitive: &Primitive, topology: Topology) -> Result<VertexFrame> {
        let positions = self.attribute(primitive, Semantic::Positions)?;
        let corners: Vec<_> = match primitive.indices {
            Some(indices) => self.scalars(indices)?.into_iter().map(|index| index as u32).collect(),
            None => (0..positions.len() as u32).collect(),
        };
        let triangles: Vec<_> = topology.triangles(&corners).collect();
        let faces = self
            .material(primitive.material)?
            .map(|material| Faces { material, triangles: triangles.clone() });
        Ok(VertexFrame {
            positions,
            normals: self.attribute(primitive, Semantic::Normals)?,
            faces: faces.collect(),
        })
    }

    fn morphs(&mut self, primitive: &Primitive, weights: &[f32]) -> Result<Vec<Morph>> {
        let targets = primitive.targets.as_deref().unwrap_or_default();
        self.import.spend_records(targets.len())?;
        let weights = weights.iter().copied().chain(std::iter::repeat(0.0));
        let morph = |(target, weight): (&json::mesh::MorphTarget, f32)| {
            Ok(Morph {
                weight,
                positions: self.optional(target.positions)?,
                normals: self.optional(target.normals)?,
            })
        };
        targets.iter().zip(weights).map(morph).collect()
    }

    /// There is none if the primitive has no weights.
    fn skin(&mut self, skin: Index<json::Skin>, primitive: &Primitive) -> Result<Option<Skin>> {
        let skin = get(&self.root.skins, skin, "skin")?;
        self.import.spend(skin.joints.len() * 4)?;
        let matrices = self.optional::<16>(skin.inverse_bind_matrices)?;
        let matrices = matrices.iter().map(Mat4::from_cols_array).chain(std::iter::repeat(Mat4::IDENTITY));
        let bones = skin.joints.iter().zip(matrices);
        let bones =
            bones.map(|(node, matrix)| Bone { node: node.value(), inverse_bind: matrix.to_cols_array_2d() });
        let mut weights = Vec::new();
        for set in
            (0..).take_while(|&set| primitive.attributes.contains_key(&Checked::Valid(Semantic::Joints(set))))
        {
            let joints = self.attribute::<4>(primitive, Semantic::Joints(set))?;
            let shares = self.attribute::<4>(primitive, Semantic::Weights(set))?;
            for (vertex, (joints, shares)) in (0..).zip(joints.into_iter().zip(shares)) {
                let pulls = joints.into_iter().zip(shares).filter(|&(_, weight)| weight != 0.0);
                weights.extend(pulls.map(|(bone, weight)| Weight { vertex, bone: bone as u32, weight }));
            }
        }
        Ok((!weights.is_empty()).then(|| Skin { bones: bones.collect(), weights }))
    }
}

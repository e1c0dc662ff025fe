//! A frame's meshes, posed and projected.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use brisance_effect::model::Pose;
use brisance_effect::{Blend, ColorSpace, Cull, Model, Pass};
use brisance_sim::Frame;
use glam::{Vec2, Vec3, Vec4};

use crate::primitive::Basis;
use crate::triangle::Corner;
use crate::view::View;
use crate::{Assets, DrawError, MAX_MESH_SIZE, Scene};

/// Faces with less alpha than this are sorted, and hide nothing.
pub const SOLID: f32 = 0.998;

struct Vertex {
    corner: Corner,
    position: Vec3,
    normal: Vec3,
}

#[derive(Clone, Copy)]
struct Face {
    /// Clockwise from the front.
    vertices: [u32; 3],
    /// For vertices that have none.
    normal: Vec3,
    tint: u32,
}

/// Faces that are drawn together.
pub struct Patch {
    /// Their numbers.
    pub faces: Range<usize>,
    /// An index into [`Meshes::passes`].
    pub pass: u32,
    /// Of its middle.
    pub depth: f32,
}

/// A material of a model, as some faces use it.
pub struct MeshPass {
    model: Arc<Model>,
    material: usize,
    /// Whether the faces write depths, whatever the material says.
    pub is_solid: bool,
}

impl MeshPass {
    /// The material's pass, and the space of its colours.
    pub fn pass(&self) -> (&Pass, ColorSpace) {
        (&self.model.data().materials[self.material].pass, self.model.data().color_space)
    }
}

/// The faces of a frame's meshes that are not culled.
#[derive(Default)]
pub struct Meshes {
    /// What they are drawn with.
    pub passes: Vec<MeshPass>,
    /// What hides things behind it, in the frame's order.
    pub solid: Vec<Patch>,
    /// The rest, from far to near.
    pub translucent: Vec<Patch>,
    vertices: Vec<Vertex>,
    faces: Vec<Face>,
    tints: Vec<Vec4>,
    pose: Pose,
    models: HashMap<u32, Option<Arc<Model>>>,
    /// By model, material and solidity.
    pass_of: HashMap<(u32, usize, bool), u32>,
}

impl Meshes {
    /// Replaces the contents with a frame's meshes.
    pub fn set(
        &mut self,
        frame: &Frame,
        view: &View,
        scene: &Scene,
        assets: &dyn Assets,
    ) -> Result<(), DrawError> {
        self.clear();
        let mut size = 0;
        for instance in frame.meshes {
            let used = &frame.models[instance.model as usize];
            let Some(model) =
                self.models.entry(instance.model).or_insert_with(|| assets.model(&used.name)).clone()
            else {
                continue;
            };
            size += model.size();
            if size > MAX_MESH_SIZE {
                return Err(DrawError::Meshes);
            }
            model.pose(&frame.placement(instance, &model), &mut self.pose);
            let tint = mesh_color(scene, instance.color, used.color_space);
            self.add_pose(&model, instance.model, tint, view, scene);
        }
        self.translucent.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        Ok(())
    }

    fn clear(&mut self) {
        self.solid.clear();
        self.translucent.clear();
        self.vertices.clear();
        self.faces.clear();
        self.tints.clear();
        self.passes.clear();
        self.pass_of.clear();
        self.models.clear();
    }

    fn add_pose(&mut self, model: &Arc<Model>, number: u32, tint: Vec4, view: &View, scene: &Scene) {
        let (space, first_vertex) = (model.data().color_space, self.vertices.len() as u32);
        self.vertices.extend(self.pose.vertices.iter().map(|vertex| Vertex {
            corner: Corner {
                point: view.project(vertex.position),
                uv: vertex.uv,
                color: mesh_color(scene, vertex.color, space),
            },
            position: vertex.position.into(),
            normal: vertex.normal.into(),
        }));
        for index in 0..self.pose.runs.len() {
            let run = self.pose.runs[index].clone();
            let material = &model.data().materials[run.material];
            let tint = tint * mesh_color(scene, material.color, space);
            self.tints.push(tint);
            let faces = self.add_faces(run.triangles, first_vertex, material.pass.cull, view);
            let corners = || {
                self.faces[faces.clone()]
                    .iter()
                    .flat_map(|face| face.vertices)
                    .map(|vertex| self.vertices[vertex as usize].corner)
            };
            let is_solid =
                material.pass.depth_write && corners().all(|corner| corner.color.w * tint.w >= SOLID);
            let [near, far] = corners().fold([f32::MAX, f32::MIN], |[near, far], corner| {
                [near.min(corner.point.z), far.max(corner.point.z)]
            });
            if faces.is_empty() {
                continue;
            }
            let pass = *self.pass_of.entry((number, run.material, is_solid)).or_insert_with(|| {
                self.passes.push(MeshPass { model: model.clone(), material: run.material, is_solid });
                self.passes.len() as u32 - 1
            });
            if !is_solid && !matches!(material.pass.blend, Blend::Add | Blend::AddColor) {
                let depth = |face: &Face| {
                    face.vertices
                        .iter()
                        .map(|&vertex| self.vertices[vertex as usize].corner.point.z)
                        .sum::<f32>()
                };
                self.faces[faces.clone()].sort_by(|a, b| depth(b).total_cmp(&depth(a)));
            }
            let patches = if is_solid { &mut self.solid } else { &mut self.translucent };
            patches.push(Patch { faces, pass, depth: near.midpoint(far) });
        }
    }

    /// Adds those of some of the pose's triangles that are not culled, with the newest tint.
    fn add_faces(
        &mut self,
        triangles: Range<usize>,
        first_vertex: u32,
        cull: Cull,
        view: &View,
    ) -> Range<usize> {
        let start = self.faces.len();
        for &[a, b, c] in &self.pose.triangles[triangles] {
            let vertices = [a, c, b].map(|vertex| first_vertex + vertex);
            let basis =
                Basis::new(vertices.map(|vertex| self.vertices[vertex as usize].corner.point), Vec2::ZERO);
            if basis.is_some_and(|basis| cull != if basis.clockwise { Cull::Front } else { Cull::Back }) {
                let [a, b, c] =
                    [a, b, c].map(|vertex| Vec3::from(self.pose.vertices[vertex as usize].position));
                let normal = (b - a).cross(c - a).normalize_or_zero() * view.chirality;
                self.faces.push(Face { vertices, normal, tint: self.tints.len() as u32 - 1 });
            }
        }
        start..self.faces.len()
    }

    /// A face's corners, clockwise from its front.
    #[inline]
    pub fn corners(&self, face: usize) -> [Corner; 3] {
        let Face { vertices, tint, .. } = self.faces[face];
        vertices.map(|vertex| {
            let corner = self.vertices[vertex as usize].corner;
            Corner { color: corner.color * self.tints[tint as usize], ..corner }
        })
    }

    /// Where those corners are, measured from the camera.
    #[inline]
    pub fn positions(&self, face: usize) -> [Vec3; 3] {
        self.faces[face].vertices.map(|vertex| self.vertices[vertex as usize].position)
    }

    /// The normals at those corners.
    #[inline]
    pub fn normals(&self, face: usize) -> [Vec3; 3] {
        let Face { vertices, normal: flat, .. } = self.faces[face];
        vertices
            .map(|vertex| self.vertices[vertex as usize].normal)
            .map(|own| if own == Vec3::ZERO { flat } else { own })
    }
}

/// A colour of a mesh, in the scene's space. White, which most vertices are, needs no converting.
pub fn mesh_color(scene: &Scene, color: [f32; 4], from: ColorSpace) -> Vec4 {
    let color = Vec4::from(color).max(Vec4::ZERO).min(Vec3::splat(f32::MAX).extend(1.0));
    if color.truncate() == Vec3::ONE { color } else { scene.convert(color.into(), from).into() }
}

//! Solid meshes that do not change shape, such as debris. Their triangles stay on the device, and only where
//! each copy lies is uploaded. All others are posed on the CPU.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use brisance_effect::model::{Placement, Pose};
use brisance_effect::{ColorSpace, Model};
use brisance_raster::shared::{SOLID, mesh_color};
use brisance_raster::{Assets, Scene};
use brisance_sim::{Frame, MeshInstance, ModelUse};
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::list::FaceVertex;
use crate::Error;
use crate::link::Link;

/// Where one copy of a model lies, and its colour in the target's space.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    position: [f32; 3],
    orientation: [f32; 4],
    scale: [f32; 3],
    tint: [f32; 4],
}

/// A model at rest.
pub struct Body {
    pub vertices: wgpu::Buffer,
    /// A material, and its vertices: as they are wound, and the other way for copies that are mirrored.
    pub runs: Vec<(usize, [Range<u32>; 2])>,
    least_alpha: f32,
}

impl Body {
    /// There is none if any of it is translucent, or turns to the viewer.
    fn new(link: &mut Link, model: &Model, scene: &Scene) -> Result<Option<Self>, Error> {
        let (data, mut pose) = (model.data(), Pose::default());
        model.pose(&Placement::default(), &mut pose);
        let is_solid = pose.runs.iter().all(|run| data.materials[run.material].pass.depth_write);
        if !is_solid || pose.triangles.is_empty() || data.parts.iter().any(|part| part.facing.is_some()) {
            return Ok(None);
        }
        let size = (pose.triangles.len() * 6 * size_of::<FaceVertex>()) as u64;
        let buffer = link.buffer("a model", size, wgpu::BufferUsages::VERTEX)?;
        let (mut vertices, mut runs) = (Vec::new(), Vec::new());
        for run in &pose.runs {
            let tint = mesh_color(scene, data.materials[run.material].color, data.color_space);
            let windings = [[0, 1, 2], [0, 2, 1]].map(|winding| {
                let start = vertices.len() as u32;
                for triangle in &pose.triangles[run.triangles.clone()] {
                    let corners = triangle.map(|vertex| pose.vertices[vertex as usize]);
                    let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
                    vertices.extend(winding.map(|at| corners[at]).map(|corner| FaceVertex {
                        position: corner.position,
                        normal: if corner.normal == [0.0; 3] {
                            (b - a).cross(c - a).normalize_or_zero().into()
                        } else {
                            corner.normal
                        },
                        uv: corner.uv,
                        color: (mesh_color(scene, corner.color, data.color_space) * tint).into(),
                    }));
                }
                start..vertices.len() as u32
            });
            runs.push((run.material, windings));
        }
        link.write(&buffer, 0, bytemuck::cast_slice(&vertices));
        let least_alpha = vertices.iter().map(|vertex| vertex.color[3]).fold(1.0, f32::min);
        Ok(Some(Self { vertices: buffer, runs, least_alpha }))
    }
}

/// A model and its body.
pub type Rigid = (Arc<Model>, Arc<Body>);

struct Entry {
    /// It keeps another model from taking the same address.
    model: Weak<Model>,
    body: Option<Arc<Body>>,
}

#[derive(Default)]
pub struct Rigids {
    /// By the model's address, and the space of the colours.
    entries: HashMap<(usize, ColorSpace), Entry>,
    /// For each of the frame's models, once it has been looked up.
    used: Vec<Option<Option<Rigid>>>,
    /// A model, whether the copy is mirrored, and its index among the frame's meshes. Sorted.
    picked: Vec<(u32, bool, usize)>,
    /// In that order.
    pub instances: Vec<Instance>,
    /// The frame's other meshes.
    pub rest: Vec<MeshInstance>,
}

impl Rigids {
    /// Uploads a model, if it is rigid as it is used and that was not done before.
    pub fn get(
        &mut self,
        link: &mut Link,
        used: &ModelUse,
        scene: &Scene,
        assets: &dyn Assets,
    ) -> Result<Option<Rigid>, Error> {
        let is_still =
            |model: &Arc<Model>| used.animation.as_ref().is_none_or(|name| model.animation(name).is_none());
        let Some(model) = assets.model(&used.name).filter(is_still) else { return Ok(None) };
        let key = (Arc::as_ptr(&model).addr(), scene.color_space);
        if !self.entries.contains_key(&key) {
            self.entries.retain(|_, entry| entry.model.strong_count() > 0);
            let body = Body::new(link, &model, scene)?.map(Arc::new);
            self.entries.insert(key, Entry { model: Arc::downgrade(&model), body });
        }
        Ok(self.entries[&key].body.clone().map(|body| (model, body)))
    }

    /// Parts a frame's meshes into copies and the rest.
    pub fn pick(
        &mut self,
        link: &mut Link,
        frame: &Frame,
        scene: &Scene,
        assets: &dyn Assets,
    ) -> Result<(), Error> {
        self.used.clear();
        self.used.resize(frame.models.len(), None);
        self.picked.clear();
        self.rest.clear();
        for (index, mesh) in frame.meshes.iter().enumerate() {
            let model = mesh.model as usize;
            if self.used[model].is_none() {
                self.used[model] = Some(self.get(link, &frame.models[model], scene, assets)?);
            }
            if matches!(&self.used[model], Some(Some((_, body))) if body.least_alpha * mesh.color[3].min(1.0) >= SOLID)
            {
                let is_mirrored = (Vec3::from(mesh.scale).element_product() < 0.0) != frame.space.left_handed;
                self.picked.push((mesh.model, is_mirrored, index));
            } else {
                self.rest.push(*mesh);
            }
        }
        self.picked.sort_unstable();
        self.instances.clear();
        self.instances.extend(self.picked.iter().map(|&(model, _, index)| {
            let MeshInstance { position, orientation, scale, color, .. } = frame.meshes[index];
            let orientation = Vec4::from(orientation).normalize_or(Vec4::W).into();
            Instance {
                position,
                orientation,
                scale,
                tint: mesh_color(scene, color, frame.models[model as usize].color_space).into(),
            }
        }));
        Ok(())
    }

    /// The instances that can be drawn together, with whether they are mirrored.
    pub fn groups(&self) -> impl Iterator<Item = (&Rigid, bool, Range<u32>)> {
        let mut end = 0;
        self.picked.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter_map(move |group| {
            let ((model, is_mirrored, _), start) = (group[0], end);
            end += group.len() as u32;
            Some((self.used[model as usize].as_ref()?.as_ref()?, is_mirrored, start..end))
        })
    }
}

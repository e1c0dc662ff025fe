//! From a model, a place and a time to triangles.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use super::animation::rotation;
use super::{Animation, Facing, Model, ModelData, Part, Property, Skin, VertexFrame};

/// How the billboards of a model turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Billboards {
    /// Like the camera: +X is to the right of the screen, +Y up it and +Z out of it.
    #[default]
    Screen,
    /// With -Z pointing at the viewer, and +X level.
    Viewer,
}

/// Where and when a model is shown. The viewer is at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Of the model's origin, from the viewer.
    pub position: [f32; 3],
    /// A quaternion.
    pub orientation: [f32; 4],
    /// Along the model's axes.
    pub scale: [f32; 3],
    /// The [index](Model::animation_index) of what plays. Without a valid one the model is at rest.
    pub animation: Option<usize>,
    /// Seconds into the animation.
    pub time: f32,
    /// The unit direction of the view.
    pub forward: [f32; 3],
    /// The unit direction that is up the screen.
    pub up: [f32; 3],
    /// How billboards turn.
    pub billboards: Billboards,
    /// The unit direction that is up in the world.
    pub zenith: [f32; 3],
    /// Whether the world is left-handed. A model then looks as it was made if `scale` mirrors it.
    pub left_handed: bool,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            orientation: Quat::IDENTITY.into(),
            scale: [1.0; 3],
            animation: None,
            time: 0.0,
            forward: Vec3::NEG_Z.into(),
            up: Vec3::Y.into(),
            billboards: Billboards::default(),
            zenith: Vec3::Y.into(),
            left_handed: false,
        }
    }
}

/// A corner of posed triangles, in the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Vertex {
    /// From the viewer.
    pub position: [f32; 3],
    /// Of unit length, or zero if the model gives none.
    pub normal: [f32; 3],
    /// Texture coordinates.
    pub uv: [f32; 2],
    /// The vertex's colour, with its part's visibility in alpha.
    pub color: [f32; 4],
}

/// Triangles of a [`Pose`] that have one material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// One of the model's.
    pub material: usize,
    /// Some of the pose's.
    pub triangles: Range<usize>,
}

/// A model's triangles, ready to draw. Posing into the same one again reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// Of the visible parts.
    pub vertices: Vec<Vertex>,
    /// Anticlockwise from the front, even where the model is mirrored.
    pub triangles: Vec<[u32; 3]>,
    /// In the model's order.
    pub runs: Vec<Run>,
    state: State,
    skin_sums: Vec<[Vec3A; 2]>,
}

/// All that an animation can change.
#[derive(Clone, Debug, Default)]
struct State {
    /// Translation, rotation, scale and scale axes.
    locals: Vec<[Vec4; 4]>,
    nodes: Vec<Affine3A>,
    parts: Vec<PartState>,
    morph_weights: Vec<f32>,
    materials: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct PartState {
    visibility: f32,
    vertex_frame: usize,
    uv_frame: usize,
    first_morph: usize,
}

impl Model {
    /// Replaces `pose` with this model's triangles at a place and a time.
    pub fn pose(&self, placement: &Placement, pose: &mut Pose) {
        let Placement { scale, orientation, position, .. } = *placement;
        let root =
            Affine3A::from_scale_rotation_translation(scale.into(), rotation(orientation), position.into());
        pose.state.rest(&self.data);
        if let Some(animation) = placement.animation.and_then(|index| self.data.animations.get(index)) {
            pose.state.animate(animation, placement.time);
        }
        pose.state.place_nodes(self, root);
        pose.vertices.clear();
        pose.triangles.clear();
        pose.runs.clear();
        for (index, part) in self.data.parts.iter().enumerate() {
            let state = pose.state.parts[index];
            let Some(frame) = nth_or_last(&part.vertex_frames, state.vertex_frame) else { continue };
            if state.visibility > 0.0 {
                let first = pose.vertices.len();
                pose.add_vertices(part, frame, state);
                let mut transform = part.node.map_or(root, |node| pose.state.nodes[node]);
                if let Some(facing) = part.facing {
                    transform = billboard(transform, facing, placement);
                }
                match &part.skin {
                    Some(skin) => pose.skin(skin, first),
                    None => move_vertices(&mut pose.vertices[first..], transform),
                }
                let is_mirrored = (transform.matrix3.determinant() < 0.0) != placement.left_handed;
                pose.add_faces(frame, first as u32, is_mirrored);
            }
        }
    }
}

impl State {
    fn rest(&mut self, data: &ModelData) {
        let vector = |xyz: [f32; 3]| Vec3::from(xyz).extend(0.0);
        self.locals.clear();
        self.locals.extend(
            data.nodes
                .iter()
                .map(|node| [vector(node.translation), node.rotation.into(), vector(node.scale), Vec4::W]),
        );
        self.parts.clear();
        self.morph_weights.clear();
        for &Part { visibility, vertex_frame, uv_frame, ref morphs, .. } in &data.parts {
            self.parts.push(PartState {
                visibility,
                vertex_frame,
                uv_frame,
                first_morph: self.morph_weights.len(),
            });
            self.morph_weights.extend(morphs.iter().map(|morph| morph.weight));
        }
        self.materials.clear();
        self.materials.extend(0..data.materials.len());
    }

    fn animate(&mut self, animation: &Animation, seconds: f32) {
        let time = animation.position(seconds);
        for track in &animation.tracks {
            let (target, value) = (track.target, track.sample(time));
            match track.property {
                Property::Translation => self.locals[target][0] = value,
                Property::Rotation => self.locals[target][1] = value,
                Property::Scale => self.locals[target][2] = value,
                Property::ScaleAxes => self.locals[target][3] = value,
                Property::Visibility => self.parts[target].visibility = value.x,
                Property::VertexFrame => self.parts[target].vertex_frame = value.x as usize,
                Property::UvFrame => self.parts[target].uv_frame = value.x as usize,
                Property::Morph(morph) => {
                    self.morph_weights[self.parts[target].first_morph + morph] = value.x
                }
                Property::Material => {
                    self.materials[target] = (value.x as usize).min(self.materials.len() - 1)
                }
            }
        }
    }

    fn place_nodes(&mut self, model: &Model, root: Affine3A) {
        self.nodes.resize(self.locals.len(), root);
        for &index in &model.parents_first {
            let [translation, turn, scale, axes] = self.locals[index];
            let axes = Mat3A::from_quat(rotation(axes));
            let stretch = axes * Mat3A::from_diagonal(scale.truncate()) * axes.transpose();
            let local = Affine3A {
                matrix3: Mat3A::from_quat(rotation(turn)) * stretch,
                translation: Vec3A::from_vec4(translation),
            };
            self.nodes[index] =
                model.data.nodes[index].parent.map_or(root, |parent| self.nodes[parent]) * local;
        }
    }
}

impl Pose {
    /// Adds a part's vertices, in its own frame.
    fn add_vertices(&mut self, part: &Part, frame: &VertexFrame, state: PartState) {
        let uvs = nth_or_last(&part.uv_frames, state.uv_frame).map_or(&[][..], Vec::as_slice);
        let first = self.vertices.len();
        self.vertices.extend(frame.positions.iter().enumerate().map(|(index, &position)| {
            let [red, green, blue, alpha] = part.colors.get(index).copied().unwrap_or([1.0; 4]);
            Vertex {
                position,
                normal: frame.normals.get(index).copied().unwrap_or_default(),
                uv: uvs.get(index).copied().unwrap_or_default(),
                color: [red, green, blue, alpha * state.visibility],
            }
        }));
        for (morph, &weight) in part.morphs.iter().zip(&self.state.morph_weights[state.first_morph..]) {
            let add =
                |to: &mut [f32; 3], change| *to = (Vec3::from(*to) + Vec3::from(change) * weight).into();
            let vertices = &mut self.vertices[first..];
            vertices.iter_mut().zip(&morph.positions).for_each(|(vertex, &by)| add(&mut vertex.position, by));
            vertices.iter_mut().zip(&morph.normals).for_each(|(vertex, &by)| add(&mut vertex.normal, by));
        }
    }

    fn skin(&mut self, skin: &Skin, first: usize) {
        let vertices = &mut self.vertices[first..];
        self.skin_sums.clear();
        self.skin_sums.resize(vertices.len(), [Vec3A::ZERO; 2]);
        for weight in &skin.weights {
            let (bone, vertex) = (&skin.bones[weight.bone as usize], weight.vertex as usize);
            let bind = Affine3A::from_mat4(Mat4::from_cols_array_2d(&bone.inverse_bind));
            let transform = self.state.nodes[bone.node] * bind;
            let [position, normal] = &mut self.skin_sums[vertex];
            *position += transform.transform_point3a(vertices[vertex].position.into()) * weight.weight;
            *normal += normal_matrix(transform) * Vec3A::from(vertices[vertex].normal) * weight.weight;
        }
        for (vertex, [position, normal]) in vertices.iter_mut().zip(&self.skin_sums) {
            (vertex.position, vertex.normal) = (position.to_array(), normal.normalize_or_zero().into());
        }
    }

    fn add_faces(&mut self, frame: &VertexFrame, first: u32, is_mirrored: bool) {
        for faces in frame.faces.iter() {
            let start = self.triangles.len();
            let wound =
                faces.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
            self.triangles.extend(wound.map(|[a, b, c]| [first + a, first + b, first + c]));
            let material = self.state.materials[faces.material];
            self.runs.push(Run { material, triangles: start..self.triangles.len() });
        }
    }
}

fn nth_or_last<T>(items: &[T], index: usize) -> Option<&T> {
    items.get(index).or(items.last())
}

fn move_vertices(vertices: &mut [Vertex], transform: Affine3A) {
    let normals = normal_matrix(transform);
    for vertex in vertices {
        vertex.position = transform.transform_point3a(vertex.position.into()).into();
        vertex.normal = (normals * Vec3A::from(vertex.normal)).normalize_or_zero().into();
    }
}

/// The inverse transpose times a positive factor, which exists even for a model that is squashed flat.
fn normal_matrix(transform: Affine3A) -> Mat3A {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    let sign = if transform.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign
}

fn billboard(node: Affine3A, facing: Facing, placement: &Placement) -> Affine3A {
    let (zenith, hand) = (Vec3A::from(placement.zenith), if placement.left_handed { -1.0 } else { 1.0 });
    let (back, up) = match placement.billboards {
        Billboards::Screen => (-Vec3A::from(placement.forward), placement.up.into()),
        Billboards::Viewer => (node.translation, zenith),
    };
    let (back, up) =
        if facing == Facing::Upright { (back - zenith * back.dot(zenith), zenith) } else { (back, up) };
    let level = Vec3A::X.cross(zenith) * hand;
    let back = back.normalize_or(level);
    let right = (up.cross(back) * hand).normalize_or(level);
    let Mat3A { x_axis, y_axis, z_axis } = node.matrix3;
    let matrix3 = Mat3A::from_cols(
        right * x_axis.length(),
        back.cross(right) * (hand * y_axis.length()),
        back * z_axis.length(),
    );
    Affine3A { matrix3, ..node }
}

/// See [`Model::size`].
pub(super) fn work(data: &ModelData) -> usize {
    let of_part = |part: &Part| {
        let vertices = part.vertex_frames.iter().map(|frame| frame.positions.len()).max().unwrap_or(0);
        let distinct = part.vertex_frames.chunk_by(|a, b| std::sync::Arc::ptr_eq(&a.faces, &b.faces));
        let faces = distinct.map(|alike| alike[0].faces.iter().map(|faces| 1 + faces.triangles.len()).sum());
        let morphs: usize =
            part.morphs.iter().map(|morph| 1 + morph.positions.len().max(morph.normals.len())).sum();
        let weights = part.skin.as_ref().map_or(0, |skin| skin.weights.len());
        1 + vertices + faces.max().unwrap_or(0) + morphs + weights
    };
    let tracks = data.animations.iter().map(|animation| animation.tracks.len()).max().unwrap_or(0);
    1 + data.animations.len()
        + data.nodes.len()
        + data.materials.len()
        + tracks
        + data.parts.iter().map(of_part).sum::<usize>()
}

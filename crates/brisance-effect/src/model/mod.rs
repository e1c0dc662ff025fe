//! Models in memory: what decoders make and renderers [pose](Model::pose).
//!
//! Space is right-handed with +Y up, the front of a triangle is the side from which its corners run
//! anticlockwise, and texture coordinates start at the top left. Quaternions are (x, y, z, w).

mod animation;
mod check;
mod pose;

use std::sync::Arc;

use crate::{Blend, ColorSource, ColorSpace, Cull, Lighting, Pass};
pub use animation::{Animation, Interpolation, Property, Repeat, Track};
pub use check::InvalidModel;
pub use pose::{Billboards, Placement, Pose, Run, Vertex};

/// A model whose indices are all known to be in range.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    data: ModelData,
    /// The nodes' indices, each after its parent's.
    parents_first: Vec<usize>,
    size: usize,
}

impl Model {
    /// Checks that every index is in range, and that no node is its own ancestor.
    pub fn new(data: ModelData) -> Result<Self, InvalidModel> {
        check::indices(&data)?;
        Ok(Self { parents_first: check::parents_first(&data.nodes)?, size: pose::work(&data), data })
    }

    /// What it is made of.
    pub fn data(&self) -> &ModelData {
        &self.data
    }

    /// The animation with a name, in any letter case.
    pub fn animation(&self, name: &str) -> Option<&Animation> {
        self.animation_index(name).map(|index| &self.data.animations[index])
    }

    /// Where the animation with a name, in any letter case, is among [`ModelData::animations`].
    pub fn animation_index(&self, name: &str) -> Option<usize> {
        self.data.animations.iter().position(|animation| animation.name.eq_ignore_ascii_case(name))
    }

    /// A measure of the work and memory that one pose takes: its nodes, tracks, vertices and triangles.
    pub fn size(&self) -> usize {
        self.size
    }
}

/// What a [`Model`] is made of.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelData {
    /// What the colours of its materials and vertices mean.
    pub color_space: ColorSpace,
    /// Its skeleton, in any order.
    pub nodes: Vec<Node>,
    /// What is drawn, in order.
    pub parts: Vec<Part>,
    /// What faces are drawn with.
    pub materials: Vec<Material>,
    /// How it can move.
    pub animations: Vec<Animation>,
}

/// A frame of reference: scaled, then turned, then moved within its parent's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// Without one, the model's own frame is the parent.
    pub parent: Option<usize>,
    /// At rest.
    pub translation: [f32; 3],
    /// At rest.
    pub rotation: [f32; 4],
    /// At rest.
    pub scale: [f32; 3],
}

impl Default for Node {
    fn default() -> Self {
        Self { parent: None, translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

/// How some faces are drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Its particle colour is the product of the particle's, the vertex's and `color`. Faces that write
    /// depth are drawn before all that do not.
    pub pass: Pass,
    /// A factor on red, green, blue and alpha.
    pub color: [f32; 4],
}

impl Material {
    /// Reflects ambient and direct light in the particle's colour.
    pub const MATTE: Lighting = Lighting {
        ambient: ColorSource::Particle,
        diffuse: ColorSource::Particle,
        emissive: ColorSource::Fixed([0.0; 4]),
    };

    /// A lit, one-sided material that hides what is behind it, until the particle's alpha fades it.
    pub fn solid(color: [f32; 4]) -> Self {
        let lighting = Some(Self::MATTE);
        let pass =
            Pass { blend: Blend::Alpha, lighting, depth_write: true, cull: Cull::Back, ..Pass::default() };
        Self { pass, color }
    }
}

/// A mesh on a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Without one it is in the model's own frame.
    pub node: Option<usize>,
    /// Alternatives, of which one is shown.
    pub vertex_frames: Vec<VertexFrame>,
    /// Alternatives, each with texture coordinates for the vertices. Those left out are (0, 0).
    pub uv_frames: Vec<Vec<[f32; 2]>>,
    /// For the vertices. Those left out are white.
    pub colors: Vec<[f32; 4]>,
    /// Changes that are added to the vertices.
    pub morphs: Vec<Morph>,
    /// Moves the vertices in place of `node`.
    pub skin: Option<Skin>,
    /// Whether it turns to the viewer.
    pub facing: Option<Facing>,
    /// At rest: a factor on alpha. At 0 it is not drawn.
    pub visibility: f32,
    /// At rest. Past the end, the last is meant.
    pub vertex_frame: usize,
    /// At rest. Past the end, the last is meant.
    pub uv_frame: usize,
}

impl Default for Part {
    fn default() -> Self {
        Self {
            node: None,
            vertex_frames: Vec::new(),
            uv_frames: Vec::new(),
            colors: Vec::new(),
            morphs: Vec::new(),
            skin: None,
            facing: None,
            visibility: 1.0,
            vertex_frame: 0,
            uv_frame: 0,
        }
    }
}

/// Vertices, and the triangles between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VertexFrame {
    /// One for each vertex.
    pub positions: Vec<[f32; 3]>,
    /// For the vertices. Those left out are zero, and their triangles are shaded flat.
    pub normals: Vec<[f32; 3]>,
    /// Frames often share them.
    pub faces: Arc<[Faces]>,
}

/// Triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faces {
    /// One of the model's.
    pub material: usize,
    /// The numbers of their corners' vertices.
    pub triangles: Vec<[u32; 3]>,
}

/// A change of shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Morph {
    /// At rest: how much of it is added.
    pub weight: f32,
    /// For the vertices. Those left out are zero.
    pub positions: Vec<[f32; 3]>,
    /// For the vertices. Those left out are zero.
    pub normals: Vec<[f32; 3]>,
}

/// Vertices that follow several nodes: each goes to the sum of `weight * node * inverse_bind * position`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// What pulls.
    pub bones: Vec<Bone>,
    /// In any order.
    pub weights: Vec<Weight>,
}

/// A node that moves a skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone {
    /// One of the model's.
    pub node: usize,
    /// The columns of a matrix from the mesh's frame to the node's.
    pub inverse_bind: [[f32; 4]; 4],
}

/// How much a bone pulls a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weight {
    /// One of the part's.
    pub vertex: u32,
    /// One of the skin's.
    pub bone: u32,
    /// Those of a vertex add up to 1.
    pub weight: f32,
}

/// How a billboard turns. It keeps its node's position and scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// About any axis.
    Freely,
    /// Only about the world's up.
    Upright,
}

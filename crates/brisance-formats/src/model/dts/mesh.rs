//! A mesh as the file has it.

use super::stream::{Buffers, Word, Words, index, item, link, slice};
use crate::model::{ModelError, Result, Topology};

const STANDARD: usize = 0;
pub const SKIN: usize = 1;
const DECAL: usize = 2;
const SORTED: usize = 3;
const NULL: usize = 4;

#[derive(Default)]
pub struct Mesh<'a> {
    pub vertex_frames: usize,
    pub uv_frames: usize,
    pub vertices_per_frame: usize,
    pub flags: u32,
    pub positions: Words<'a, 3>,
    pub normals: Words<'a, 3>,
    pub uvs: Words<'a, 2>,
    second_uvs: Words<'a, 2>,
    pub colors: Words<'a, 1>,
    pub skin: Option<Skin<'a>>,
    pub sorted: Option<Sorted<'a>>,
    /// The bytes of each index, and of a primitive's start and length.
    index_width: usize,
    indices: &'a [u8],
    /// Start, length and material, from version 26.
    wide_primitives: Words<'a, 3>,
    narrow_primitives: (&'a [[[u8; 2]; 2]], &'a [Word]),
}

#[derive(Clone, Copy, Default)]
pub struct Skin<'a> {
    pub positions: Words<'a, 3>,
    pub normals: Words<'a, 3>,
    /// Row by row.
    pub inverse_binds: Words<'a, 16>,
    pub vertices: Words<'a, 1>,
    pub bones: Words<'a, 1>,
    pub weights: Words<'a, 1>,
    pub nodes: Words<'a, 1>,
}

pub struct Sorted<'a> {
    /// First primitive, end primitive, a plane, and the clusters that follow from its front and from its back.
    pub clusters: Words<'a, 8>,
    /// These three by vertex frame.
    pub start_clusters: Words<'a, 1>,
    pub first_vertices: Words<'a, 1>,
    pub vertex_counts: Words<'a, 1>,
    /// By UV frame.
    pub first_uvs: Words<'a, 1>,
}

pub struct Primitive {
    pub topology: Topology,
    pub material: Option<usize>,
    pub length: usize,
    start: usize,
    is_indexed: bool,
}

/// Items that are stored here, or else are the first of the parent's.
fn shared<'a, const N: usize>(
    buffers: &mut Buffers<'a>,
    count: usize,
    inherited: Option<Words<'a, N>>,
) -> Result<Words<'a, N>> {
    inherited.map_or_else(|| buffers.words.array(count), |all| slice(all, 0, count, "shared vertices"))
}

fn shared_list<'a, const N: usize>(
    buffers: &mut Buffers<'a>,
    inherited: Option<Words<'a, N>>,
) -> Result<Words<'a, N>> {
    let count = buffers.words.count()?;
    shared(buffers, count, inherited)
}

fn normals<'a>(
    buffers: &mut Buffers<'a>,
    count: usize,
    inherited: Option<Words<'a, 3>>,
) -> Result<Words<'a, 3>> {
    if buffers.version >= 22 && inherited.is_none() {
        buffers.bytes.bytes(count)?;
    }
    shared(buffers, count, inherited)
}

impl<'a> Mesh<'a> {
    /// Reads what follows a mesh's type. Some types have nothing to draw.
    pub fn read(
        buffers: &mut Buffers<'a>,
        kind: usize,
        earlier: &[Option<Box<Self>>],
    ) -> Result<Option<Box<Self>>> {
        match kind {
            STANDARD | SKIN | SORTED => {}
            DECAL => return skip_decal(buffers).map(|()| None),
            NULL => return Ok(None),
            _ => return Err(ModelError::damaged(format!("one of its meshes is of the unknown type {kind}"))),
        }
        buffers.guard()?;
        let [vertex_frames, uv_frames, parent, ..] = buffers.words.record::<13>()?;
        let empty = Self::default();
        let parent = link(parent).map(|parent| item(earlier, parent, "a parent mesh")).transpose()?;
        let parent = parent.map(|parent| parent.as_deref().unwrap_or(&empty));
        let mut mesh =
            Self { vertex_frames: index(vertex_frames), uv_frames: index(uv_frames), ..Self::default() };
        mesh.read_vertices(buffers, parent)?;
        mesh.read_primitives(buffers)?;
        if kind == SKIN {
            mesh.skin = Some(Skin::read(buffers, parent.map(|parent| parent.skin.unwrap_or_default()))?);
        } else if kind == SORTED {
            mesh.sorted = Some(Sorted::read(buffers)?);
        }
        Ok(Some(Box::new(mesh)))
    }

    fn read_vertices(&mut self, buffers: &mut Buffers<'a>, parent: Option<&Self>) -> Result<()> {
        self.positions = shared_list(buffers, parent.map(|parent| parent.positions))?;
        self.uvs = shared_list(buffers, parent.map(|parent| parent.uvs))?;
        if buffers.version >= 26 {
            self.second_uvs = shared_list(buffers, parent.map(|parent| parent.second_uvs))?;
            self.colors = shared_list(buffers, parent.map(|parent| parent.colors))?;
        }
        self.normals = normals(buffers, self.positions.len(), parent.map(|parent| parent.normals))?;
        Ok(())
    }

    fn read_primitives(&mut self, buffers: &mut Buffers<'a>) -> Result<()> {
        if buffers.version >= 26 {
            self.wide_primitives = buffers.words.list()?;
            (self.index_width, self.indices) = (4, buffers.words.list::<1>()?.as_flattened().as_flattened());
        } else {
            let materials = buffers.words.list::<1>()?.as_flattened();
            self.narrow_primitives = (buffers.halves.array(materials.len())?, materials);
            (self.index_width, self.indices) = (2, buffers.half_list()?);
        }
        buffers.half_list()?;
        let [vertices_per_frame, flags] = buffers.section(1)?[0];
        (self.vertices_per_frame, self.flags) = (index(vertices_per_frame), u32::from_le_bytes(flags));
        Ok(())
    }

    pub fn primitive_count(&self) -> usize {
        self.wide_primitives.len() + self.narrow_primitives.1.len()
    }

    pub fn primitive(&self, number: usize) -> Primitive {
        let [start, length, word] = self.wide_primitives.get(number).copied().unwrap_or_else(|| {
            let [[a, b], [c, d]] = self.narrow_primitives.0[number];
            [[a, b, 0, 0], [c, d, 0, 0], self.narrow_primitives.1[number]]
        });
        let word = u32::from_le_bytes(word);
        Primitive {
            topology: [Topology::Triangles, Topology::Strip, Topology::Fan, Topology::Triangles]
                [word as usize >> 30],
            material: (word & 1 << 28 == 0).then_some(word as usize & 0x0fff_ffff),
            start: index(start),
            length: index(length),
            is_indexed: word & 1 << 29 != 0,
        }
    }

    /// The numbers of a primitive's vertices.
    pub fn corners(&self, primitive: &Primitive) -> Result<Vec<u32>> {
        let Primitive { start, length, .. } = *primitive;
        if !primitive.is_indexed {
            return Ok((0..length as u32).map(|corner| corner.saturating_add(start as u32)).collect());
        }
        let width = self.index_width;
        let bytes =
            slice(self.indices, start.saturating_mul(width), length.saturating_mul(width), "indices")?;
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | u32::from(byte));
        Ok(bytes.chunks(width).map(number).collect())
    }
}

impl<'a> Skin<'a> {
    fn read(buffers: &mut Buffers<'a>, parent: Option<Self>) -> Result<Self> {
        let positions = shared_list(buffers, parent.map(|parent| parent.positions))?;
        let normals = normals(buffers, positions.len(), parent.map(|parent| parent.normals))?;
        let inverse_binds = shared_list(buffers, parent.map(|parent| parent.inverse_binds))?;
        let vertices = shared_list(buffers, parent.map(|parent| parent.vertices))?;
        let bones = shared(buffers, vertices.len(), parent.map(|parent| parent.bones))?;
        let weights = shared(buffers, vertices.len(), parent.map(|parent| parent.weights))?;
        let nodes = shared_list(buffers, parent.map(|parent| parent.nodes))?;
        buffers.guard()?;
        Ok(Self { positions, normals, inverse_binds, vertices, bones, weights, nodes })
    }
}

impl<'a> Sorted<'a> {
    fn read(buffers: &mut Buffers<'a>) -> Result<Self> {
        let words = &mut buffers.words;
        let sorted = Self {
            clusters: words.list()?,
            start_clusters: words.list()?,
            first_vertices: words.list()?,
            vertex_counts: words.list()?,
            first_uvs: words.list()?,
        };
        buffers.section::<1>(1)?;
        Ok(sorted)
    }
}

fn skip_decal(buffers: &mut Buffers) -> Result<()> {
    if buffers.version < 20 {
        buffers.guard()?;
        buffers.words.words(15)?;
    }
    buffers.halves.array::<2, 2>(buffers.words.list::<1>()?.len())?;
    buffers.half_list()?;
    if buffers.version < 20 {
        buffers.section::<3>(1)?;
    }
    buffers.words.list::<9>()?;
    buffers.section::<1>(1).map(drop)
}

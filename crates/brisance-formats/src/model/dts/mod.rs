//! DTS shapes, versions 19 to 26.
//!
//! A [`Shape`] is what the file says, in its own axes (+Z up) and with clockwise fronts. Its most detailed
//! level is then lowered to a model.

mod animate;
mod geometry;
mod lower;
mod material;
mod mesh;
mod sequence;
mod stream;

use std::ops::RangeInclusive;

use brisance_effect::model::ModelData;

use super::{Import, ModelError, Result};
use mesh::Mesh;
use sequence::Sequence;
use stream::{Buffers, Rotations, Stream, Word, Words, float, index};

const VERSIONS: RangeInclusive<u16> = 19..=26;

pub(super) fn import(bytes: &[u8], import: &mut Import) -> Result<ModelData> {
    lower::lower(&Shape::read(bytes)?, import)
}

/// The tables of a shape file.
#[derive(Default)]
pub struct Shape<'a> {
    version: u16,
    bounds: [[f32; 3]; 2],
    /// Name, parent.
    nodes: Words<'a, 5>,
    /// Name, mesh count, first mesh, node.
    objects: Words<'a, 6>,
    /// Name, material.
    image_lists: Words<'a, 5>,
    /// By subshape.
    first_objects: &'a [Word],
    object_counts: &'a [Word],
    rest_rotations: Rotations<'a>,
    rest_translations: Words<'a, 3>,
    keys: Keys<'a>,
    /// Visibility, vertex frame, UV frame.
    object_states: Words<'a, 3>,
    details: Vec<Detail>,
    meshes: Vec<Option<Box<Mesh<'a>>>>,
    /// Before version 23, skins belong to no object.
    loose_skins: Vec<Option<Box<Mesh<'a>>>>,
    names: Vec<&'a [u8]>,
    sequences: Vec<Sequence<'a>>,
    /// Name and flags.
    materials: Vec<(&'a [u8], u32)>,
}

#[derive(Default)]
struct Keys<'a> {
    translations: Words<'a, 3>,
    rotations: Rotations<'a>,
    uniform_scales: &'a [Word],
    aligned_scales: Words<'a, 3>,
    arbitrary_scales: Words<'a, 3>,
    scale_axes: Rotations<'a>,
}

struct Detail {
    subshape: Option<usize>,
    mesh_slot: usize,
    size: f32,
    /// The first, and how many.
    loose_skins: [usize; 2],
}

/// What a shape file holds, over all of its levels of detail.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// Of the format.
    pub version: u16,
    /// How many nodes, objects, meshes and levels of detail there are.
    pub counts: [usize; 4],
    /// In all meshes.
    pub positions: usize,
    /// In all meshes, including those without an area.
    pub triangles: usize,
    /// The least and the greatest corner that the exporter wrote, in the file's axes.
    pub stored_bounds: [[f32; 3]; 2],
    /// Their names and flags.
    pub materials: Vec<(String, u32)>,
}

/// The lengths of the tables.
#[derive(Default)]
struct Counts {
    nodes: usize,
    objects: usize,
    decals: usize,
    subshapes: usize,
    image_lists: usize,
    /// Rotation, translation, and uniform, aligned and arbitrary scale.
    keys: [usize; 5],
    ground_frames: usize,
    object_states: usize,
    decal_states: usize,
    triggers: usize,
    details: usize,
    meshes: usize,
    loose_skins: usize,
    names: usize,
}

impl Counts {
    fn read(buffers: &mut Buffers) -> Result<Self> {
        let (version, words) = (buffers.version, &mut buffers.words);
        let [nodes, objects, decals, subshapes, image_lists] = words.record()?.map(index);
        let mut counts = Self { nodes, objects, decals, subshapes, image_lists, ..Self::default() };
        if version < 22 {
            counts.keys[..2].fill(words.count()?.wrapping_sub(nodes));
        } else {
            counts.keys = words.record()?.map(index);
        }
        if version >= 24 {
            counts.ground_frames = words.count()?;
        }
        [counts.object_states, counts.decal_states, counts.triggers] = words.record()?.map(index);
        (counts.details, counts.meshes) = (words.record_count()?, words.record_count()?);
        if version < 23 {
            counts.loose_skins = words.record_count()?;
        }
        counts.names = words.record_count()?;
        buffers.section::<2>(1)?;
        Ok(counts)
    }
}

impl<'a> Shape<'a> {
    /// Reads a file's tables.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut file = Stream(bytes);
        let [low, high, ..] = file.word()?;
        let version = u16::from_le_bytes([low, high]);
        if !VERSIONS.contains(&version) {
            let (first, last) = VERSIONS.into_inner();
            return Err(ModelError::Unsupported(format!("DTS version {version}, unlike {first} to {last},")));
        }
        let buffers = &mut Buffers::new(version, &mut file)?;
        let counts = Counts::read(buffers)?;
        let mut shape = Self { version, ..Self::default() };
        shape.read_hierarchy(buffers, &counts)?;
        shape.read_keys(buffers, &counts)?;
        shape.read_meshes(buffers, &counts)?;
        for _ in 0..file.record_count()? {
            shape.sequences.push(Sequence::read(&mut file, version, counts.nodes)?);
        }
        shape.read_materials(&mut file)?;
        Ok(shape)
    }

    fn read_hierarchy(&mut self, buffers: &mut Buffers<'a>, counts: &Counts) -> Result<()> {
        let [.., x0, y0, z0, x1, y1, z1] = buffers.section::<11>(1)?[0].map(float);
        self.bounds = [[x0, y0, z0], [x1, y1, z1]];
        self.nodes = buffers.section(counts.nodes)?;
        self.objects = buffers.section(counts.objects)?;
        buffers.section::<5>(counts.decals)?;
        self.image_lists = buffers.section(counts.image_lists)?;
        for of_objects in [&mut self.first_objects, &mut self.object_counts] {
            let of_nodes_objects_decals = buffers.section::<3>(counts.subshapes)?.as_flattened();
            *of_objects = &of_nodes_objects_decals[counts.subshapes..2 * counts.subshapes];
        }
        Ok(())
    }

    fn read_keys(&mut self, buffers: &mut Buffers<'a>, counts: &Counts) -> Result<()> {
        let [rotations, translations, uniform, aligned, arbitrary] = counts.keys;
        self.rest_rotations = buffers.halves.array(counts.nodes)?;
        self.rest_translations = buffers.words.array(counts.nodes)?;
        self.keys.rotations = buffers.halves.array(rotations)?;
        self.keys.translations = buffers.section(translations)?;
        if self.version >= 22 {
            self.keys.uniform_scales = buffers.words.words(uniform)?;
            self.keys.aligned_scales = buffers.words.array(aligned)?;
            self.keys.scale_axes = buffers.halves.array(arbitrary)?;
            self.keys.arbitrary_scales = buffers.section(arbitrary)?;
        }
        if self.version >= 24 {
            buffers.halves.array::<2, 4>(counts.ground_frames)?;
            buffers.section::<3>(counts.ground_frames)?;
        }
        self.object_states = buffers.section(counts.object_states)?;
        buffers.section::<1>(counts.decal_states)?;
        buffers.section::<2>(counts.triggers).map(drop)
    }

    fn read_meshes(&mut self, buffers: &mut Buffers<'a>, counts: &Counts) -> Result<()> {
        for _ in 0..counts.details {
            let [_, subshape, slot, size, ..] = buffers.words.record::<7>()?;
            buffers.words.words(if self.version >= 26 { 6 } else { 0 })?;
            let subshape = stream::link(subshape);
            self.details.push(Detail {
                subshape,
                mesh_slot: index(slot),
                size: float(size),
                loose_skins: [0; 2],
            });
        }
        buffers.guard()?;
        for _ in 0..counts.meshes {
            let kind = buffers.words.count()?;
            self.meshes.push(Mesh::read(buffers, kind, &self.meshes)?);
        }
        buffers.guard()?;
        self.names = (0..counts.names).map(|_| buffers.bytes.name()).collect::<Result<_>>()?;
        buffers.guard()?;
        if self.version < 23 {
            let (firsts, lengths) =
                buffers.section::<2>(counts.details)?.as_flattened().split_at(counts.details);
            for (detail, (&first, &length)) in self.details.iter_mut().zip(firsts.iter().zip(lengths)) {
                detail.loose_skins = [index(first), index(length)];
            }
            for _ in 0..counts.loose_skins {
                self.loose_skins.push(Mesh::read(buffers, mesh::SKIN, &self.loose_skins)?);
            }
            buffers.guard()?;
        }
        Ok(())
    }

    fn read_materials(&mut self, file: &mut Stream<'a>) -> Result<()> {
        if file.byte()? != 1 {
            return Err(ModelError::damaged("its list of materials is of an unknown kind"));
        }
        let count = file.record_count()?;
        let names = (0..count).map(|_| file.byte().and_then(|length| file.bytes(length.into())));
        let names: Vec<_> = names.collect::<Result<_>>()?;
        self.materials =
            names.into_iter().zip(file.words(count)?.iter().copied().map(u32::from_le_bytes)).collect();
        let unused_arrays = 4 + usize::from(self.version == 25) + usize::from(self.version >= 21);
        file.words(count * unused_arrays).map(drop)
    }

    /// Counts what it holds.
    pub fn summary(&self) -> Summary {
        let meshes = || self.meshes.iter().chain(&self.loose_skins).flatten();
        let primitives =
            meshes().flat_map(|mesh| (0..mesh.primitive_count()).map(|index| mesh.primitive(index)));
        Summary {
            version: self.version,
            counts: [self.nodes.len(), self.objects.len(), self.meshes.len(), self.details.len()],
            positions: meshes().map(|mesh| mesh.positions.len()).sum(),
            triangles: primitives.map(|primitive| primitive.topology.count(primitive.length)).sum(),
            stored_bounds: self.bounds,
            materials: self.materials.iter().map(|&(name, flags)| (text(name), flags)).collect(),
        }
    }

    fn name(&self, number: Word) -> Result<String> {
        stream::item(&self.names, index(number), "a name").map(|name| text(name))
    }
}

/// No file system has longer names, and a long one that is used often would multiply.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(255)]).into_owned()
}

/// The file's (x, y, z) is the model's (x, z, -y).
fn vector(words: &[Word; 3]) -> [f32; 3] {
    let [x, y, z] = words.map(float);
    [x, z, -y]
}

/// The file holds the conjugate of the usual quaternion.
fn rotation(halves: &[[u8; 2]; 4]) -> [f32; 4] {
    let [x, y, z, w] = halves.map(|half| f32::from(i16::from_le_bytes(half)) / 32767.0);
    glam::Vec4::new(-x, -z, y, w).normalize_or(glam::Vec4::W).into()
}

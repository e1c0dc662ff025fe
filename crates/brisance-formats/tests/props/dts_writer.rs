//! Writes DTS files of any version.

pub const TRIANGLES: u32 = 1 << 29;
pub const STRIP: u32 = 1 << 30 | 1 << 29;
pub const UNINDEXED_FAN: u32 = 2 << 30;
pub const NO_MATERIAL: u32 = 1 << 28;
pub const UNTURNED: [i16; 4] = [0, 0, 0, 32767];

#[derive(Clone, Default)]
pub enum Kind {
    #[default]
    Standard,
    /// For each bone its node and its inverse bind matrix by rows; then vertices, bones and weights.
    Skin(Vec<(i32, [f32; 16])>, Vec<(i32, i32, f32)>),
    Decal,
    /// For each cluster its first and end primitive, and the next from its front and from its back.
    Sorted(Vec<[i32; 4]>),
    Null,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub kind: Kind,
    pub parent: Option<i32>,
    pub frames: Vec<Vec<[f32; 3]>>,
    pub uv_frames: Vec<Vec<[f32; 2]>>,
    /// Start, length and material word.
    pub primitives: Vec<[u32; 3]>,
    pub indices: Vec<u32>,
    pub flags: u32,
}

#[derive(Clone, Default)]
pub struct Sequence {
    pub flags: u32,
    pub keys: i32,
    pub seconds: f32,
    pub tool_start: f32,
    /// Bits for rotation, translation, scale, image lists, visibility, vertex frames and UV frames.
    pub sets: [u32; 7],
}

/// Its one subshape has an object for each list of meshes. Its sequence is called `Ambient`.
#[derive(Clone, Default)]
pub struct Shape {
    /// Parent, translation and rotation.
    pub nodes: Vec<(i32, [f32; 3], [i16; 4])>,
    /// Node, and meshes by slot.
    pub objects: Vec<(i32, Vec<Mesh>)>,
    /// Size and subshape, by slot.
    pub details: Vec<(f32, i32)>,
    pub translations: Vec<[f32; 3]>,
    pub rotations: Vec<[i16; 4]>,
    pub uniform_scales: Vec<f32>,
    pub aligned_scales: Vec<[f32; 3]>,
    pub arbitrary_scales: Vec<([f32; 3], [i16; 4])>,
    /// Those after the objects' defaults: visibility, vertex frame and UV frame.
    pub states: Vec<(f32, i32, i32)>,
    /// Only written before version 23.
    pub loose_skins: Vec<Mesh>,
    /// Whether `frames.ifl` animates the first material.
    pub has_image_list: bool,
    pub sequence: Option<Sequence>,
    pub materials: Vec<(&'static str, u32)>,
}

#[derive(Default)]
struct Writer {
    version: u16,
    words: Vec<u8>,
    halves: Vec<u8>,
    bytes: Vec<u8>,
    guards: i32,
    /// Where the counts are in `words`.
    counts: Vec<usize>,
}

impl Writer {
    fn ints(&mut self, values: &[i32]) {
        self.words.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn floats(&mut self, values: &[f32]) {
        self.words.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn shorts(&mut self, values: &[i16]) {
        self.halves.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn counts(&mut self, counts: &[usize]) {
        for &count in counts {
            self.counts.push(self.words.len());
            self.ints(&[count as i32]);
        }
    }

    fn guard(&mut self) {
        self.ints(&[self.guards]);
        self.shorts(&[self.guards as i16]);
        self.bytes.push(self.guards as u8);
        self.guards += 1;
    }

    fn section(&mut self, values: &[i32]) {
        self.ints(values);
        self.guard();
    }

    /// A mesh that has a parent keeps only the count.
    fn shared<const N: usize>(&mut self, mesh: &Mesh, items: &[[f32; N]]) {
        self.counts(&[items.len()]);
        self.floats(if mesh.parent.is_none() { items.as_flattened() } else { &[] });
    }

    fn normals(&mut self, mesh: &Mesh, count: usize) {
        let count = if mesh.parent.is_none() { count } else { 0 };
        self.floats(&[0.0, 0.0, 1.0].repeat(count));
        self.bytes.extend(vec![7; if self.version >= 22 { count } else { 0 }]);
    }

    fn mesh(&mut self, mesh: &Mesh) {
        let (positions, uvs) = (mesh.frames.concat(), mesh.uv_frames.concat());
        self.guard();
        self.ints(&[mesh.frames.len() as i32, mesh.uv_frames.len() as i32, mesh.parent.unwrap_or(-1)]);
        self.floats(&[9.0; 10]);
        self.shared(mesh, &positions);
        self.shared(mesh, &uvs);
        if self.version >= 26 {
            self.shared(mesh, &uvs);
            self.counts(&[0]);
        }
        self.normals(mesh, positions.len());
        self.counts(&[mesh.primitives.len()]);
        for &[start, length, word] in &mesh.primitives {
            self.indices(&[start, length]);
            self.ints(&[word as i32]);
        }
        self.counts(&[mesh.indices.len()]);
        self.indices(&mesh.indices);
        self.counts(&[1]);
        self.shorts(&[5]);
        self.section(&[mesh.frames[0].len() as i32, mesh.flags as i32]);
        match &mesh.kind {
            Kind::Skin(bones, weights) => {
                self.shared(mesh, &positions);
                self.normals(mesh, positions.len());
                self.shared(mesh, &bones.iter().map(|bone| bone.1).collect::<Vec<_>>());
                self.counts(&[weights.len()]);
                weights.iter().for_each(|weight| self.ints(&[weight.0]));
                weights.iter().for_each(|weight| self.ints(&[weight.1]));
                weights.iter().for_each(|weight| self.floats(&[weight.2]));
                self.counts(&[bones.len()]);
                self.section(&bones.iter().map(|bone| bone.0).collect::<Vec<_>>());
            }
            Kind::Sorted(clusters) => {
                self.counts(&[clusters.len()]);
                clusters
                    .iter()
                    .for_each(|&[first, end, front, back]| self.ints(&[first, end, 0, 0, 0, 0, front, back]));
                for only in [0, 0, positions.len() as i32, 0] {
                    self.counts(&[1]);
                    self.ints(&[only]);
                }
                self.section(&[0]);
            }
            _ => {}
        }
    }

    fn indices(&mut self, values: &[u32]) {
        for &value in values {
            if self.version >= 26 { self.ints(&[value as i32]) } else { self.shorts(&[value as i16]) }
        }
    }

    fn decal(&mut self) {
        if self.version < 20 {
            self.guard();
            self.ints(&[0; 15]);
        }
        self.counts(&[1]);
        self.ints(&[0]);
        self.counts(&[3]);
        self.shorts(&[0, 3, 0, 1, 2]);
        if self.version < 20 {
            self.section(&[0; 3]);
        }
        self.counts(&[1]);
        self.section(&[0; 10]);
    }

    fn tables(&mut self, shape: &Shape, meshes: usize) {
        let (nodes, objects, lists) = (shape.nodes.len(), shape.objects.len(), shape.has_image_list.into());
        self.counts(&[nodes, objects, 1, 1, lists]);
        if self.version < 22 {
            self.counts(&[nodes + shape.rotations.len()]);
        } else {
            self.counts(&[shape.rotations.len(), shape.translations.len(), shape.uniform_scales.len()]);
            self.counts(&[shape.aligned_scales.len(), shape.arbitrary_scales.len()]);
        }
        self.counts(if self.version >= 24 { &[1] } else { &[] });
        self.counts(&[objects + shape.states.len(), 1, 1, shape.details.len(), meshes]);
        if self.version < 23 {
            self.counts(&[shape.loose_skins.len()]);
        }
        self.counts(&[3]);
        self.section(&[0, 0]);
        self.floats(&[1.0, 1.0, 0.0, 0.0, 0.0, -1.0, -2.0, -3.0, 4.0, 5.0, 6.0]);
        self.guard();
        self.section(&shape.nodes.iter().flat_map(|node| [0, node.0, -1, -1, -1]).collect::<Vec<_>>());
        shape.objects.iter().fold(0, |first, (node, meshes)| {
            self.ints(&[0, meshes.len() as i32, first, *node, -1, -1]);
            first + meshes.len() as i32
        });
        self.guard();
        self.section(&[0; 5]);
        self.section(&[2, 0, 77, 77, 77].repeat(lists));
        self.section(&[0; 3]);
        self.section(&[nodes as i32, objects as i32, 1]);
    }

    fn keys(&mut self, shape: &Shape) {
        shape.nodes.iter().for_each(|node| self.shorts(&node.2));
        shape.nodes.iter().for_each(|node| self.floats(&node.1));
        self.floats(shape.translations.as_flattened());
        self.shorts(shape.rotations.as_flattened());
        self.guard();
        if self.version >= 22 {
            self.floats(&shape.uniform_scales);
            self.floats(shape.aligned_scales.as_flattened());
            shape.arbitrary_scales.iter().for_each(|key| self.floats(&key.0));
            shape.arbitrary_scales.iter().for_each(|key| self.shorts(&key.1));
            self.guard();
        }
        if self.version >= 24 {
            self.shorts(&UNTURNED);
            self.section(&[0; 3]);
        }
        for (visibility, frame, uv_frame) in
            [vec![(1.0, 0, 0); shape.objects.len()], shape.states.clone()].concat()
        {
            self.floats(&[visibility]);
            self.ints(&[frame, uv_frame]);
        }
        self.guard();
        self.section(&[0]);
        self.section(&[0; 2]);
    }

    fn meshes(&mut self, shape: &Shape, meshes: &[&Mesh]) {
        for (slot, &(size, subshape)) in (0..).zip(&shape.details) {
            self.ints(&[0, subshape, slot, size.to_bits() as i32]);
            self.ints(&vec![0; if self.version >= 26 { 9 } else { 3 }]);
        }
        self.guard();
        for mesh in meshes {
            let kind = match mesh.kind {
                Kind::Standard => 0,
                Kind::Skin(..) => 1,
                Kind::Decal => 2,
                Kind::Sorted(_) => 3,
                Kind::Null => 4,
            };
            self.ints(&[kind]);
            match mesh.kind {
                Kind::Null => {}
                Kind::Decal => self.decal(),
                _ => self.mesh(mesh),
            }
        }
        self.guard();
        self.bytes.extend(b"thing\0Ambient\0frames.ifl\0");
        self.guard();
        if self.version < 23 {
            self.section(
                &[0, shape.loose_skins.len() as i32].map(|value| vec![value; shape.details.len()]).concat(),
            );
            shape.loose_skins.iter().for_each(|skin| self.mesh(skin));
            self.guard();
        }
    }

    /// Joins the buffers behind a header. From here on, `words` is the file.
    fn join(&mut self) {
        let mut buffers = [&mut self.words, &mut self.halves, &mut self.bytes].map(std::mem::take);
        buffers.iter_mut().for_each(|buffer| buffer.resize(buffer.len().next_multiple_of(4), 0));
        let [words, halves, bytes] = buffers.each_ref().map(|buffer| buffer.len() / 4);
        self.counts.iter_mut().for_each(|place| *place += 16);
        self.ints(&[i32::from(self.version) | 124 << 16]);
        self.counts(&[words + halves + bytes, words, words + halves]);
        self.words.extend(buffers.concat());
    }

    fn sequence(&mut self, sequence: &Sequence, shape: &Shape) {
        let (nodes, objects, seconds) =
            (shape.nodes.len() as i32, shape.objects.len() as i32, sequence.seconds.to_bits() as i32);
        let [rotation, translation, scale, lists, visibility, frames, uv_frames] = sequence.sets;
        let node_sets = if self.version >= 22 {
            self.ints(&[1, sequence.flags as i32, sequence.keys, seconds, 0, 0, 0, 0, 0, 0, objects, -1]);
            &[rotation, translation, scale][..]
        } else {
            self.ints(&[1, sequence.keys, seconds]);
            self.words.extend([8, 16, 32].map(|flag| u8::from(sequence.flags & flag != 0)));
            self.ints(&[0, 0, 0, nodes, objects, -1]);
            &[rotation]
        };
        self.ints(&[0, 0, sequence.tool_start.to_bits() as i32]);
        for &set in node_sets.iter().chain(&[0, lists, visibility, frames, uv_frames]) {
            self.ints(&[0]);
            self.counts(&[1]);
            self.ints(&[set as i32]);
        }
    }

    fn materials(&mut self, materials: &[(&str, u32)]) {
        self.words.push(1);
        self.counts(&[materials.len()]);
        materials
            .iter()
            .for_each(|(name, _)| self.words.extend([&[name.len() as u8], name.as_bytes()].concat()));
        materials.iter().for_each(|&(_, flags)| self.ints(&[flags as i32]));
        let arrays = match self.version {
            ..21 => 4,
            25 => 6,
            _ => 5,
        };
        self.ints(&vec![-1; materials.len() * arrays]);
    }
}

impl Shape {
    /// The file, and where each of its counts is.
    pub fn write(&self, version: u16) -> (Vec<u8>, Vec<usize>) {
        let meshes: Vec<_> = self.objects.iter().flat_map(|object| &object.1).collect();
        let mut writer = Writer { version, ..Writer::default() };
        writer.tables(self, meshes.len());
        writer.keys(self);
        writer.meshes(self, &meshes);
        writer.join();
        writer.counts(&[self.sequence.iter().len()]);
        self.sequence.iter().for_each(|sequence| writer.sequence(sequence, self));
        writer.materials(&self.materials);
        (writer.words, writer.counts)
    }
}

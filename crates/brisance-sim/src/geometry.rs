//! A frame's sprites and ribbons as triangles, for renderers that have no shader for records.

use std::ops::Range;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use crate::frame::Shaper;
use crate::{Frame, RibbonQuad, Sprite, SpriteRecord};

/// A corner of a quad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Measured from the camera along the world's axes.
    pub position: [f32; 3],
    /// Texture coordinates, with (0, 0) at the image's top left.
    pub uv: [f32; 2],
    /// Red, green, blue and straight alpha, in the material's colour space.
    pub color: [f32; 4],
    /// That of its draw, for renderers that join draws and choose the texture in a shader.
    pub material: u32,
}

/// Triangles that one call can draw, once for each pass of their material.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    /// Some of the geometry's indices.
    pub indices: Range<u32>,
    /// An index into the frame's materials.
    pub material: u32,
    /// Which image a stage shows that picks its images by frame.
    pub image: u16,
}

/// What [`Frame::expand`] fills. Filling the same one again reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// Both only grow, so that nothing is cleared or written twice.
    corners: Vec<[Vertex; 4]>,
    triangles: Vec<[u32; 6]>,
    quads: usize,
    draws: Vec<Draw>,
}

impl Geometry {
    /// Four for each quad.
    pub fn vertices(&self) -> &[Vertex] {
        self.corners[..self.quads].as_flattened()
    }

    /// Six for each quad, anticlockwise from the front. They depend on nothing but the number of quads.
    pub fn indices(&self) -> &[u32] {
        self.triangles[..self.quads].as_flattened()
    }

    /// In drawing order.
    pub fn draws(&self) -> &[Draw] {
        &self.draws
    }

    fn make_room(&mut self, quads: usize) {
        let firsts = (self.corners.len()..quads).map(|quad| quad as u32 * 4);
        self.triangles.extend(firsts.map(|first| [0, 3, 2, 0, 2, 1].map(|corner| first + corner)));
        self.corners.resize(self.triangles.len(), Default::default());
    }

    /// Has the quads from `first` on drawn, with the last draw if it is alike and not among the first `closed`.
    fn draw(&mut self, first: usize, material: u32, image: u16, closed: usize) {
        let indices = first as u32 * 6..self.quads as u32 * 6;
        match self.draws[closed..].last_mut() {
            _ if indices.is_empty() => {}
            Some(last) if (last.material, last.image) == (material, image) => last.indices.end = indices.end,
            _ => self.draws.push(Draw { indices, material, image }),
        }
    }

    fn add_ribbon(&mut self, RibbonQuad { quad, colors }: RibbonQuad, material: u32) {
        for (corner, vertex) in self.corners[self.quads].iter_mut().enumerate() {
            *vertex = Vertex {
                position: quad.corners[corner],
                uv: quad.uvs[corner],
                color: colors[corner],
                material,
            };
        }
        self.quads += 1;
    }

    /// The records are of the shaper's style, and there is at least one.
    fn add_sprites(&mut self, shaper: &Shaper, records: &[SpriteRecord]) {
        let quads = bytemuck::cast_slice_mut(&mut self.corners[self.quads..][..records.len()]);
        if shaper.shares_uvs() {
            let uvs = shaper.uvs(&records[0].unpack(), Vec2::X);
            write_quads(shaper, records, quads, |_, _| uvs);
        } else {
            write_quads(shaper, records, quads, |sprite, turn| shaper.uvs(sprite, turn));
        }
        self.quads += records.len();
    }
}

#[inline(always)]
fn write_quads(
    shaper: &Shaper,
    records: &[SpriteRecord],
    quads: &mut [[[f32; 10]; 4]],
    uvs: impl Fn(&Sprite, Vec2) -> [[f32; 2]; 4],
) {
    let [coarse, fine] = &*TURNS;
    for (record, quad) in records.iter().zip(quads) {
        let (sprite, [high, low]) = (record.unpack(), record.rotation.to_be_bytes());
        let turn = coarse[usize::from(high)].rotate(fine[usize::from(low)]);
        let (corners, uvs, color) =
            (shaper.corners(&sprite, turn, || record.axis()), uvs(&sprite, turn), Vec4::from(sprite.color));
        for (corner, vertex) in quad.iter_mut().enumerate() {
            corners[corner].extend(uvs[corner][0]).write_to_slice(vertex);
            vertex[4] = uvs[corner][1];
            color.write_to_slice(&mut vertex[5..]);
            vertex[9] = f32::from_bits(shaper.style.material);
        }
    }
}

/// The cosine and sine of each value of a rotation's high byte, and of its low one.
static TURNS: LazyLock<[[Vec2; 256]; 2]> = LazyLock::new(|| {
    [256.0, 65536.0].map(|steps| {
        std::array::from_fn(|step| {
            let (sin, cos) = libm::sincos(step as f64 / steps * std::f64::consts::TAU);
            Vec2::new(cos as f32, sin as f32)
        })
    })
});

impl Frame<'_> {
    /// Replaces `geometry` with the quads of all sprites and ribbons. Blended frames of a sheet show the earlier.
    pub fn expand(&self, geometry: &mut Geometry) {
        geometry.make_room(self.sprites.len());
        geometry.quads = 0;
        geometry.draws.clear();
        for batch in self.batches {
            let (closed, mut start) = (geometry.draws.len(), batch.sprites.start);
            for run in self.sprites[batch.sprites.clone()].chunk_by(|a, b| a.style == b.style) {
                let style = &self.styles[usize::from(run[0].style)];
                let passes = &self.materials[style.material as usize].passes;
                let by_frame = passes.iter().any(|pass| pass.textures.iter().any(|stage| stage.by_frame));
                let shaper = Shaper::new(self, style);
                for records in run.chunks(if by_frame { 1 } else { run.len() }) {
                    let (first, indices) = (geometry.quads, start..start + records.len());
                    start = indices.end;
                    match style.ribbon {
                        None => geometry.add_sprites(&shaper, records),
                        Some(_) => indices
                            .filter_map(|at| self.ribbon_quad(at))
                            .for_each(|quad| geometry.add_ribbon(quad, style.material)),
                    }
                    let image = if by_frame { style.frame(&records[0].unpack()) } else { 0 };
                    geometry.draw(first, style.material, image, closed);
                }
            }
        }
    }
}

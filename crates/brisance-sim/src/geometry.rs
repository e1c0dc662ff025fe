//! A frame's sprites and ribbons as triangles, for renderers that have no shader for records.

use std::ops::Range;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::frame::Shaper;
use crate::{Frame, Quad};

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

    #[inline(always)]
    fn add(&mut self, quad: Quad, colors: [[f32; 4]; 4]) {
        for (corner, vertex) in self.corners[self.quads].iter_mut().enumerate() {
            *vertex = Vertex { position: quad.corners[corner], uv: quad.uvs[corner], color: colors[corner] };
        }
        self.quads += 1;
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
        let [coarse, fine] = &*TURNS;
        for batch in self.batches {
            let (closed, mut start) = (geometry.draws.len(), batch.sprites.start);
            for run in self.sprites[batch.sprites.clone()].chunk_by(|a, b| a.style == b.style) {
                let style = &self.styles[usize::from(run[0].style)];
                let mut stages =
                    self.materials[style.material as usize].passes.iter().flat_map(|pass| &pass.textures);
                let (by_frame, shaper) = (stages.any(|stage| stage.by_frame), Shaper::new(self, style));
                let first = geometry.quads;
                for (index, record) in (start..).zip(run) {
                    let (sprite, own) = (record.unpack(), geometry.quads);
                    if style.ribbon.is_none() {
                        let [high, low] = record.rotation.to_be_bytes().map(usize::from);
                        geometry.add(shaper.quad(&sprite, coarse[high].rotate(fine[low])), [sprite.color; 4]);
                    } else if let Some(ribbon) = self.ribbon_quad(index) {
                        geometry.add(ribbon.quad, ribbon.colors);
                    }
                    if by_frame {
                        geometry.draw(own, style.material, style.frame(&sprite), closed);
                    }
                }
                if !by_frame {
                    geometry.draw(first, style.material, 0, closed);
                }
                start += run.len();
            }
        }
    }
}

//! What a camera sees, as plain data for any renderer.

use std::ops::Range;
use std::sync::Arc;

use brisance_effect::{Blend, ColorSpace, Compare, Cull, Facing, Pass, Spin, TextureStage};
use glam::{Vec2, Vec2Swizzles, Vec3, Vec3A};

use crate::{Camera, HostSpace, MeshInstance, ModelUse, PointLight, RibbonStyle, Sprite, SpriteRecord};

/// Everything to draw for one camera, in drawing order.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// The camera that positions are measured from.
    pub camera: Camera,
    /// The axes and the unit of everything in it.
    pub space: HostSpace,
    /// Seconds on the world's clock, for animated textures.
    pub time: f64,
    /// Runs of `sprites` that can each be drawn with one pipeline.
    pub batches: &'a [Batch],
    /// Every sprite.
    pub sprites: &'a [SpriteRecord],
    /// What [`SpriteRecord::style`] refers to.
    pub styles: &'a [Style],
    /// What [`Style::material`] refers to. A world never changes or reuses an index.
    pub materials: &'a [Arc<Material>],
    /// Every mesh particle. They are neither culled nor sorted.
    pub meshes: &'a [MeshInstance],
    /// What [`MeshInstance::model`] refers to. A world never changes or reuses an index.
    pub models: &'a [ModelUse],
    /// Every light.
    pub lights: &'a [PointLight],
}

/// A run of sprites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// Indices into the frame's sprites.
    pub sprites: Range<usize>,
    /// The material of all of them, each of whose passes draws the whole run in turn.
    /// `None` if they mix materials, which are then all [common](Material::is_common).
    pub material: Option<u32>,
}

/// How fragments are coloured and blended.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// At least one.
    pub passes: Vec<Pass>,
    /// The space of the sprites' colours, and of the textures once sampled.
    pub color_space: ColorSpace,
}

impl Material {
    /// Whether this is colour times at most one texture, under a blend that one premultiplied pipeline
    /// can express, with default states otherwise.
    pub fn is_common(&self) -> bool {
        let is_bare = |pass: &Pass| (pass.lighting, pass.distortion, pass.soft) == (None, None, 0.0);
        self.mixes_on_gpu() && self.passes.iter().all(is_bare)
    }

    /// Whether our GPU renderer can pick its sprites out of a mixed batch: it is common but for being soft or lit,
    /// or it only distorts.
    pub(crate) fn mixes_on_gpu(&self) -> bool {
        let [pass] = &self.passes[..] else { return false };
        let plain = |stage: &TextureStage| (stage.color, stage.alpha, stage.transform) == Default::default();
        pass.distortion.is_some()
            || (matches!(pass.blend, Blend::Alpha | Blend::Add | Blend::AddColor | Blend::Premultiplied)
                && (pass.alpha_test, pass.depth_write) == (None, false)
                && (pass.depth_test, pass.cull) == (Compare::LessEqual, Cull::None)
                && pass.textures.len() <= 1
                && pass.textures.iter().all(plain))
    }

    /// Whether it only adds light, so that its sprites can be drawn in any order.
    pub fn is_additive(&self) -> bool {
        self.passes.iter().all(|pass| {
            matches!(pass.blend, Blend::Add | Blend::AddColor)
                && !pass.depth_write
                && pass.distortion.is_none()
        })
    }
}

/// What the sprites of a layer share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// An index into the frame's materials.
    pub material: u32,
    /// How quads are turned.
    pub facing: Facing,
    /// The unit axis of every sprite, in place of the records' own.
    pub axis: Option<[f32; 3]>,
    /// The vector that sets the roll, in place of the facing's default.
    pub up: Option<[f32; 3]>,
    /// Whether quads turn to the eye rather than to the camera's plane.
    pub toward_eye: bool,
    /// The point of the image that lies at the record's position.
    pub pivot: [f32; 2],
    /// What the rotation turns.
    pub spin: Spin,
    /// The texture's columns and rows.
    pub sheet: [u16; 2],
    /// How many steps of a record's cell make one frame. Above 1, the rest is the next frame's weight.
    pub frame_steps: u16,
    /// Whether the image's left and right are exchanged.
    pub mirror: bool,
    /// Set if the records are joints, which [`Frame::ribbon_quad`] draws between.
    pub ribbon: Option<RibbonStyle>,
}

impl Style {
    /// A sprite's frame: a cell of the sheet, or one of the images of a stage that picks them by frame.
    #[inline]
    pub fn frame(&self, sprite: &Sprite) -> u16 {
        sprite.cell / self.frame_steps
    }

    /// Where frames are blended: what to add to texture coordinates to reach the next frame, and its weight.
    #[inline]
    pub fn next_frame(&self, sprite: &Sprite) -> Option<([f32; 2], f32)> {
        let (frame, rest) = (self.frame(sprite), sprite.cell % self.frame_steps);
        let ((own, size), (next, _)) = (rest > 0).then(|| (self.cell(frame), self.cell(frame + 1)))?;
        Some((((next - own) * size).into(), f32::from(rest) / f32::from(self.frame_steps)))
    }

    /// A cell's column and row, and the size of each cell in texture coordinates.
    #[inline]
    pub(crate) fn cell(&self, cell: u16) -> (Vec2, Vec2) {
        let [columns, rows] = self.sheet;
        (
            Vec2::new(f32::from(cell % columns), f32::from(cell / columns % rows)),
            Vec2::new(columns.into(), rows.into()).recip(),
        )
    }
}

/// A sprite as a parallelogram: top left, top right, bottom right, bottom left.
///
/// Seen from the front, the corners run clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// Measured from the camera along the world's axes.
    pub corners: [[f32; 3]; 4],
    /// Texture coordinates, with (0, 0) at the image's top left.
    pub uvs: [[f32; 2]; 4],
}

impl Frame<'_> {
    /// The unit vector towards the right of the picture, in a space of either hand.
    #[inline]
    pub fn right(&self) -> [f32; 3] {
        self.cross(self.camera.forward.into(), self.camera.up.into()).into()
    }

    /// The geometry of a sprite. It has no area if the sprite's axes are undefined.
    #[inline]
    pub fn quad(&self, sprite: &Sprite) -> Quad {
        let turn = Vec2::from(libm::sincosf(sprite.rotation.to_radians())).yx();
        let shaper = Shaper::new(self, &self.styles[usize::from(sprite.style)]);
        let [a, b, c, d] = shaper.corners(sprite, turn, || sprite.axis);
        Quad { corners: [a.into(), b.into(), c.into(), d.into()], uvs: shaper.uvs(sprite, turn) }
    }

    #[inline]
    pub(crate) fn cross(&self, a: Vec3, b: Vec3) -> Vec3 {
        if self.space.left_handed { b.cross(a) } else { a.cross(b) }
    }

    #[inline]
    pub(crate) fn sight(&self, style: &Style, position: [f32; 3]) -> Vec3 {
        let forward = Vec3::from(self.camera.forward);
        if style.toward_eye { Vec3::from(position).normalize_or(forward) } else { forward }
    }

    #[inline(always)]
    fn axes(&self, style: &Style, position: [f32; 3], axis: [f32; 3]) -> (Vec3A, Vec3A) {
        let (sight, axis) = (self.sight(style, position), Vec3::from(style.axis.unwrap_or(axis)));
        let (x, y) = match style.facing {
            Facing::Camera => {
                let x = self.cross(sight, style.up.unwrap_or(self.camera.up).into());
                let x = x.try_normalize().unwrap_or_else(|| self.right().into());
                (x, self.cross(x, sight))
            }
            Facing::Along => (self.cross(sight, axis).normalize_or_zero(), axis),
            Facing::Across => {
                let x = self.cross(style.up.map_or(Vec3::Y, Vec3::from), axis).normalize_or_zero();
                (x, self.cross(axis, x))
            }
        };
        (x.into(), y.into())
    }
}

/// Makes the quads of one style, with what they share worked out once.
pub(crate) struct Shaper<'a> {
    frame: &'a Frame<'a>,
    pub style: &'a Style,
    axes: Option<(Vec3A, Vec3A)>,
}

impl<'a> Shaper<'a> {
    #[inline]
    pub fn new(frame: &'a Frame<'a>, style: &'a Style) -> Self {
        let are_shared = !style.toward_eye && (style.facing == Facing::Camera || style.axis.is_some());
        Self { frame, style, axes: are_shared.then(|| frame.axes(style, [0.0; 3], [0.0; 3])) }
    }

    /// `turn` is the cosine and sine of the sprite's rotation. Its `axis` is slow to decode, and seldom needed.
    #[inline(always)]
    pub fn corners(&self, sprite: &Sprite, turn: Vec2, axis: impl FnOnce() -> [f32; 3]) -> [Vec3A; 4] {
        let style = self.style;
        let (x, y) = match self.axes {
            Some(shared) => shared,
            None => self.frame.axes(style, sprite.position, axis()),
        };
        let turn = if style.spin == Spin::Quad { turn } else { Vec2::X };
        let (right, down) = (turn * sprite.size[0], turn.perp() * -sprite.size[1]);
        let (right, down) = (x * right.x + y * right.y, x * down.x + y * down.y);
        let corner = Vec3A::from(sprite.position) - right * style.pivot[0] - down * style.pivot[1];
        [corner, corner + right, corner + right + down, corner + down]
    }

    /// Whether all of the style's sprites have the same texture coordinates.
    pub fn shares_uvs(&self) -> bool {
        self.style.spin == Spin::Quad && self.style.sheet == [1, 1]
    }

    #[inline(always)]
    pub fn uvs(&self, sprite: &Sprite, turn: Vec2) -> [[f32; 2]; 4] {
        let style = self.style;
        let turn = if style.spin == Spin::Quad { Vec2::X } else { turn };
        let (cell, cell_size) = style.cell(style.frame(sprite));
        let flip = Vec2::new(if style.mirror { -1.0 } else { 1.0 }, 1.0);
        let (across, below) = (turn * cell_size.x * flip, turn.perp() * cell_size.y * flip);
        let uv = (cell + 0.5) * cell_size - (across + below) / 2.0;
        [uv.into(), (uv + across).into(), (uv + across + below).into(), (uv + below).into()]
    }
}

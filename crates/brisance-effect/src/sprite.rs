//! Particles shown as quads.

use serde::{Deserialize, Serialize};

use crate::serde_support::is_default;
use crate::{Blend, ColorSource, Lighting, Pass, TextureStage, Value, Wrap};

/// A quad for each particle.
///
/// With X and Y the axes that `facing` gives, a corner lies at
/// `position + (u - pivot[0]) * width * X + (pivot[1] - v) * height * Y`, where (u, v) runs from (0, 0)
/// at the image's top left to (1, 1). The front's normal is X × Y.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Sprite {
    /// An image file, or `builtin:NAME`. Default: the particle's plain colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture: Option<String>,
    /// How the quad combines with what is behind it.
    #[serde(skip_serializing_if = "is_default")]
    pub blend: Blend,
    /// What lies beyond the texture's edges.
    #[serde(skip_serializing_if = "is_default")]
    pub wrap: Wrap,
    /// Fades the quad out as the scene behind it comes nearer than this distance. Default 0.
    #[serde(skip_serializing_if = "is_default")]
    pub soft: f32,
    /// Whether the colour reflects the scene's ambient light and the effects' lights, instead of glowing.
    #[serde(skip_serializing_if = "is_default")]
    pub lit: bool,
    /// Bends the picture by up to this distance instead of colouring it, as hot air does. The texture's red
    /// and green give the direction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distortion: Option<f32>,
    /// The columns and rows of a texture that holds several frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<[u16; 2]>,
    /// The sheet's cell, counted along rows from the top left; rounded down, and wrapped. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Value>,
    /// Whether a fractional `frame` fades into the next cell.
    #[serde(skip_serializing_if = "is_default")]
    pub frame_blend: bool,
    /// Whether the image's left and right are exchanged.
    #[serde(skip_serializing_if = "is_default")]
    pub mirror: bool,
    /// How the quad is turned.
    #[serde(skip_serializing_if = "is_default")]
    pub facing: Facing,
    /// The vector that `facing` refers to; the quad is invisible while it is zero. Default `velocity`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub axis: Option<Value>,
    /// The vector that sets the quad's roll. Default: the camera's up, but +Y for `"across"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<[f32; 3]>,
    /// Whether each quad turns to the camera's position, rather than all to its plane.
    #[serde(skip_serializing_if = "is_default")]
    pub toward_eye: bool,
    /// The point of the image that lies on the particle, and about which it turns; `[0, 0]` is the top left.
    /// Default `[0.5, 0.5]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pivot: Option<[f32; 2]>,
    /// What `rotation` turns.
    #[serde(skip_serializing_if = "is_default")]
    pub spin: Spin,
    /// The size that is drawn. It may read the camera. Default: the particle's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Value>,
    /// Seconds of its speed that are added to the quad's height. It implies `facing = "along"`. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stretch: Option<Value>,
    /// The colour that is drawn. It may read the camera. Default: the particle's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Value>,
    /// The rotation that is drawn. It may read the camera. Default: the particle's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Value>,
    /// A vector from the particle to where it is drawn, along the world's axes and at the instance's scale. Default 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<Value>,
    /// Draws strips instead of separate quads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ribbon: Option<Ribbon>,
    /// The order in which an instance's quads are drawn.
    #[serde(skip_serializing_if = "is_default")]
    pub order: Order,
    /// Layers that name the same group are ordered together, by the first one's `order`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// A full material, in place of `texture`, `blend`, `wrap`, `soft`, `lit` and `distortion`. Each pass draws every quad.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<Pass>,
}

impl Sprite {
    /// The material, however it was written.
    pub fn resolved_passes(&self) -> Vec<Pass> {
        if !self.passes.is_empty() {
            return self.passes.clone();
        }
        let stage = |image: &String| TextureStage {
            images: vec![image.clone()],
            wrap: [self.wrap; 2],
            ..TextureStage::default()
        };
        let (glow, own) = (ColorSource::Fixed([0.0; 4]), ColorSource::Particle);
        vec![Pass {
            blend: self.blend,
            soft: self.soft,
            distortion: self.distortion,
            lighting: self.lit.then_some(Lighting { ambient: own, diffuse: own, emissive: glow }),
            textures: self.texture.iter().map(stage).collect(),
            ..Pass::default()
        }]
    }

    /// How many values `frame` has before it wraps.
    pub fn frame_count(&self) -> usize {
        let picked = self.passes.iter().flat_map(|pass| &pass.textures).filter(|stage| stage.by_frame);
        let cells = self.sheet.map(|[columns, rows]| usize::from(columns) * usize::from(rows));
        cells.unwrap_or_else(|| picked.map(|stage| stage.images.len()).fold(1, usize::max))
    }

    /// The `facing`, or the one that `stretch` implies.
    pub fn resolved_facing(&self) -> Facing {
        if self.stretch.is_some() && self.facing == Facing::Camera { Facing::Along } else { self.facing }
    }

    /// Sets the material, in the short keys where those can say it.
    pub fn set_passes(&mut self, passes: Vec<Pass>) {
        let stage = passes.first().and_then(|pass| pass.textures.first());
        self.passes.clear();
        self.texture = stage.and_then(|stage| stage.images.first().cloned());
        self.wrap = stage.map(|stage| stage.wrap[0]).unwrap_or_default();
        self.blend = passes.first().map(|pass| pass.blend).unwrap_or_default();
        (self.soft, self.distortion, self.lit) = passes
            .first()
            .map(|pass| (pass.soft, pass.distortion, pass.lighting.is_some()))
            .unwrap_or_default();
        if self.resolved_passes() != passes {
            (self.texture, self.wrap, self.blend, self.soft, self.distortion, self.lit) = Default::default();
            self.passes = passes;
        }
    }
}

/// A strip through joints, as wide as the sprite, with the image's u across it and v along it.
///
/// It turns to the viewer about the sprite's `axis`, which by default runs from joint to joint.
/// `facing`, `pivot` and `rotation` play no part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Ribbon {
    /// Gives each particle a strip of its own with this many quads, whose joints the sprite's `offset` places
    /// by reading `along`, from 0 to 1. Without it, one strip runs through an instance's particles in order
    /// of birth, or one through each parent's children.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segments: Option<u16>,
    /// Closes each particle's strip into a flat ring of this thickness, such as a shockwave. Its outer
    /// diameter is the sprite's size, u runs outwards, and it faces the camera or, with
    /// `facing = "across"`, the `axis`. It has 48 `segments` by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ring: Option<Value>,
    /// The image's v at a joint. Without it, that is `along` with `segments`, and otherwise each quad shows
    /// the whole image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub v: Option<Value>,
    /// A factor on the particle's colour at a joint. Default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tint: Option<Value>,
    /// Whether the first and the last joint are transparent.
    #[serde(skip_serializing_if = "is_default")]
    pub fade_ends: bool,
}

impl Ribbon {
    /// The quads in each particle's own strip; `None` if strips run from particle to particle.
    pub fn resolved_segments(&self) -> Option<u16> {
        self.segments.or(self.ring.as_ref().map(|_| 48))
    }
}

/// How a quad is turned.
///
/// With f the direction in which it is seen, and a its unit `axis`, its own axes are:
///
/// - `Camera`: X = unit(f × up), Y = X × f
/// - `Along`: Y = a, X = unit(f × a)
/// - `Across`: X = unit(up × a), Y = a × X
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Facing {
    /// Towards the viewer.
    #[default]
    Camera,
    /// Its height lies along `axis`, about which it turns to the viewer.
    Along,
    /// Its front faces along `axis`.
    Across,
}

/// What a particle's rotation turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Spin {
    /// The quad, about its pivot.
    #[default]
    Quad,
    /// The image, about its cell's middle, within a quad that stays. The corners show what `wrap` gives.
    Texture,
}

/// The order in which quads are drawn. Later ones cover earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// In order of birth.
    #[default]
    OldestFirst,
    /// In reverse order of birth.
    NewestFirst,
    /// Far to near along the camera's axis.
    Depth,
    /// Far to near by distance from the camera.
    Distance,
}

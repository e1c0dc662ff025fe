//! What surrounds the effects.

use brisance_effect::ColorSpace;

use crate::{Film, Ground, ToneMap};

/// How a frame is drawn, and over what.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scene {
    /// The space in which fragments blend. `Stored` clamps like an 8-bit target. `Linear` keeps light
    /// above 1, and rolls it off towards white. Materials of the other space are converted.
    pub color_space: ColorSpace,
    /// Makes a `Stored` target keep values above 1 too, and roll them off as they are, undecoded.
    pub hdr: bool,
    /// The colour behind everything, in sRGB from 0 to 1. Without one the picture is transparent.
    pub background: Option<[f32; 3]>,
    /// The light that lit materials reflect.
    pub ambient: [f32; 3],
    /// The unit vector towards the key light, which gives meshes their shape.
    pub key_direction: [f32; 3],
    /// The share of `ambient` that reaches a mesh only from the key light.
    pub key_share: f32,
    /// A floor for light to fall on.
    pub ground: Option<Ground>,
    /// Whether sprites and ribbons less than two pixels thick shade each pixel by how much of it they cover.
    /// If not they vanish and sparkle between pixel centres, as they do on a GPU.
    pub smooth_thin: bool,
    /// Whether the pixels around solid meshes are the mean of five samples, which smooths their edges.
    /// It is off by default, and the GPU's renderer ignores it.
    pub smooth_edges: bool,
    /// Exposure, bloom and tone mapping. The default scene has no bloom.
    pub film: Film,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            color_space: ColorSpace::Linear,
            hdr: false,
            background: Some([0.0; 3]),
            ambient: [1.0; 3],
            key_direction: [-0.36, 0.8, 0.48],
            key_share: 0.6,
            ground: None,
            smooth_thin: true,
            smooth_edges: false,
            film: Film::CRISP,
        }
    }
}

impl Scene {
    /// A colour of the space `from`, in this scene's space.
    #[inline]
    pub fn convert(&self, color: [f32; 4], from: ColorSpace) -> [f32; 4] {
        let convert = match self.color_space {
            same if same == from => return color,
            ColorSpace::Linear => ColorSpace::decode_srgb,
            ColorSpace::Stored => ColorSpace::encode_srgb,
        };
        [convert(color[0]), convert(color[1]), convert(color[2]), color[3]]
    }

    /// The same scene without its tone map, as it is drawn to be kept as [`Light`](crate::Light).
    pub fn untoned(&self) -> Self {
        Self { film: Film { tone_map: Some(ToneMap::Clip), ..self.film }, ..*self }
    }

    /// The most that a channel of a fragment or of the target can hold.
    pub fn ceiling(&self) -> f32 {
        match self.color_space {
            ColorSpace::Stored if !self.hdr => 1.0,
            _ => 65_504.0,
        }
    }
}

//! What the host draws into, and what it knows of the scene.

use brisance_effect::ColorSpace;
use brisance_raster::Scene;
use wgpu::TextureFormat;

/// The passes that a view is drawn in: all that pipelines depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// Of the one colour attachment.
    pub format: TextureFormat,
    /// Of the depth attachment, if there is one.
    pub depth: Option<TextureFormat>,
    /// In each pixel.
    pub samples: u32,
    /// Whether nearer things have greater depths.
    pub reversed_depth: bool,
    /// The space in which fragments blend; effects of the other space are converted.
    /// An sRGB format blends in linear light whatever this says.
    pub color_space: ColorSpace,
    /// Whether [`Options::scene_depth`] has several samples.
    pub multisampled_scene_depth: bool,
    /// Whether sprites and ribbons less than two pixels thick shade each pixel by how much of it they cover,
    /// so that they neither vanish nor sparkle. It costs a longer shader.
    pub smooth_thin: bool,
    /// Whether each fragment's light above 0.6 is eased towards white, for targets that are not tone-mapped.
    pub roll_off: bool,
}

impl Target {
    /// One sample and no depth buffer. It blends in linear light if the format is sRGB or floating-point.
    pub fn new(format: TextureFormat) -> Self {
        Self {
            format,
            depth: None,
            samples: 1,
            reversed_depth: false,
            color_space: if format.is_srgb() || is_float(format) {
                ColorSpace::Linear
            } else {
                ColorSpace::Stored
            },
            multisampled_scene_depth: false,
            smooth_thin: false,
            roll_off: false,
        }
    }

    /// The software renderer's description of the same.
    pub(crate) fn scene(&self) -> Scene {
        let color_space = if self.format.is_srgb() { ColorSpace::Linear } else { self.color_space };
        Scene { color_space, hdr: is_float(self.format), ..Scene::default() }
    }
}

fn is_float(format: TextureFormat) -> bool {
    matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat)
}

/// How one frame is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The light that lit materials reflect.
    pub ambient: [f32; 3],
    /// The unit vector towards the key light, which gives meshes their shape.
    pub key_direction: [f32; 3],
    /// The share of `ambient` that reaches a mesh only from the key light.
    pub key_share: f32,
    /// The columns of the host's projection times its view matrix without the translation. Without it one is
    /// made from the frame's camera. That camera still culls, and gives the viewport's size.
    pub clip_from_frame: Option<[[f32; 4]; 4]>,
    /// The viewport's top left corner in the target, in pixels.
    pub origin: [u32; 2],
    /// The scene's depths, into which soft particles fade: as large as the target, but not the pass's own
    /// attachment. Without them, only [`Renderer::render`](crate::Renderer::render) draws them soft.
    pub scene_depth: Option<&'a wgpu::TextureView>,
    /// Has each fragment add a fixed colour, so that black turns red at 8 layers, yellow at 32 and white at 128.
    pub overdraw: bool,
}

impl Options<'_> {
    pub(crate) fn lit_as(scene: &Scene) -> Self {
        let Scene { ambient, key_direction, key_share, .. } = *scene;
        Self {
            ambient,
            key_direction,
            key_share,
            clip_from_frame: None,
            origin: [0; 2],
            scene_depth: None,
            overdraw: false,
        }
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::lit_as(&Scene::default())
    }
}

/// What [`Renderer::render`](crate::Renderer::render) draws into.
#[derive(Clone, Copy, Debug)]
pub struct Attachments<'a> {
    /// If it has one sample, distortion needs its texture to allow `COPY_SRC`.
    pub color: &'a wgpu::TextureView,
    /// Where several samples are resolved to. Distortion then needs it, with `COPY_SRC`.
    pub resolve: Option<&'a wgpu::TextureView>,
    /// Soft particles need its texture to allow `TEXTURE_BINDING`, unless they were lent other depths.
    pub depth: Option<&'a wgpu::TextureView>,
}

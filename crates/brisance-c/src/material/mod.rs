//! How fragments are coloured and blended.

mod choices;

use std::ffi::c_char;

use brisance::effect::{self, ColorSource, ColorSpace};

use crate::keeper::Keeper;
use crate::{Color, Names};
pub use choices::*;

/// How fragments are coloured and blended. A simple renderer needs only `texture` and `blend`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Material {
    /// The first image of the first pass, for brisance_library_texture. Null if there is none.
    pub texture: *const c_char,
    /// The blend of the first pass.
    pub blend: Blend,
    /// Whether those two say it all: colour times texture, tested against depth but not written, and two-sided.
    pub is_common: bool,
    /// Whether colours are linear light, so that textures are sampled as sRGB. Otherwise all are blended as stored.
    pub is_linear: bool,
    /// A factor on the vertices' colours. Only models have one that is not white.
    pub color: Color,
    /// Each draws all the triangles in turn.
    pub passes: *const Pass,
    /// How many; at least 1.
    pub pass_count: usize,
}

impl Material {
    pub(crate) fn new(material: &brisance::Material, color: [f32; 4], keeper: &mut Keeper) -> Self {
        let passes = material.passes.iter().map(|pass| Pass::new(pass, keeper)).collect();
        let ((passes, pass_count), first) = (keeper.list(passes), &material.passes[0]);
        let texture = first.textures.iter().find_map(|stage| stage.images.first());
        Self {
            texture: keeper.optional_text(texture.map(String::as_str)),
            blend: first.blend.into(),
            is_common: material.is_common(),
            is_linear: material.color_space == ColorSpace::Linear,
            color: color.into(),
            passes,
            pass_count,
        }
    }
}

/// `operation(s * source, d * destination)`, for a fragment `s` and the colour `d` behind it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct BlendRule {
    /// The fragment's factor.
    pub source: BlendFactor,
    /// The factor of the colour behind it.
    pub destination: BlendFactor,
    /// How the two products combine.
    pub operation: BlendOperation,
}

impl From<effect::BlendRule> for BlendRule {
    fn from(effect::BlendRule { source, destination, operation }: effect::BlendRule) -> Self {
        Self { source: source.into(), destination: destination.into(), operation: operation.into() }
    }
}

/// A colour of a lit pass: the particle's colour times `factor`, plus `added`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct LitColor {
    /// On the particle's colour.
    pub factor: Color,
    /// The same for all particles.
    pub added: Color,
}

impl From<ColorSource> for LitColor {
    fn from(source: ColorSource) -> Self {
        let (factor, added) = match source {
            ColorSource::Particle => ([1.0; 4], [0.0; 4]),
            ColorSource::Share(share) => ([share, share, share, 1.0], [0.0; 4]),
            ColorSource::Fixed(color) => ([0.0; 4], color),
        };
        Self { factor: factor.into(), added: added.into() }
    }
}

/// One drawing of the triangles.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pass {
    /// The blend by name.
    pub blend: Blend,
    /// Its equation for red, green and blue.
    pub color_rule: BlendRule,
    /// Its equation for the target's alpha.
    pub alpha_rule: BlendRule,
    /// Fragments are kept whose alpha compares so with `alpha_reference`.
    pub alpha_test: Compare,
    /// From 0 to 1.
    pub alpha_reference: f32,
    /// Fragments are kept whose distance compares so with the depth buffer's.
    pub depth_test: Compare,
    /// Whether kept fragments hide what is later drawn behind them.
    pub depth_write: bool,
    /// Which side is not drawn.
    pub cull: Cull,
    /// Fades the fragment out as the scene behind it comes nearer than this distance.
    pub soft: f32,
    /// Whether the pass bends the picture instead of colouring it. A renderer that cannot should skip it.
    pub distorts: bool,
    /// What is seen is fetched from `distortion * alpha * (2 * texel.rg - 1)` units along the image's right and down.
    pub distortion: f32,
    /// Whether the base colour is `emissive + ambient * the ambient light + diffuse * the point lights`, with the alpha of
    /// `diffuse`. Otherwise it is the particle's.
    pub is_lit: bool,
    /// What reflects ambient light.
    pub ambient: LitColor,
    /// What reflects point lights.
    pub diffuse: LitColor,
    /// What glows by itself.
    pub emissive: LitColor,
    /// Applied in order, each to the colour so far, starting from the base colour.
    pub stages: *const Stage,
    /// How many.
    pub stage_count: usize,
}

impl Pass {
    fn new(pass: &effect::Pass, keeper: &mut Keeper) -> Self {
        let stages = pass.textures.iter().map(|stage| Stage::new(stage, keeper)).collect();
        let (stages, stage_count) = keeper.list(stages);
        let alpha_rule = if let effect::Blend::Custom(custom) = pass.blend { custom.alpha } else { None };
        let [ambient, diffuse, emissive] = pass
            .lighting
            .map(|lit| [lit.ambient, lit.diffuse, lit.emissive].map(LitColor::from))
            .unwrap_or_default();
        Self {
            blend: pass.blend.into(),
            color_rule: pass.blend.color_rule().into(),
            alpha_rule: alpha_rule.unwrap_or(pass.blend.color_rule()).into(),
            alpha_test: pass.alpha_test.map_or(Compare::Always, |test| test.keep.into()),
            alpha_reference: pass.alpha_test.map_or(0.0, |test| test.value),
            depth_test: pass.depth_test.into(),
            depth_write: pass.depth_write,
            cull: pass.cull.into(),
            soft: pass.soft,
            distorts: pass.distortion.is_some(),
            distortion: pass.distortion.unwrap_or_default(),
            is_lit: pass.lighting.is_some(),
            ambient,
            diffuse,
            emissive,
            stages,
            stage_count,
        }
    }
}

/// How a stage makes a new colour or alpha. Any result but the texel times the colour so far is clamped to 0..1.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Combine {
    /// The formula.
    pub operation: CombineOperation,
    /// What its `a`, `b` and `t` are.
    pub inputs: [CombineInput; 3],
    /// The values of those that are fixed.
    pub constants: [Color; 3],
    /// Its `factor`.
    pub factor: f32,
}

impl From<effect::Combine> for Combine {
    fn from(effect::Combine { operation, a, b }: effect::Combine) -> Self {
        use effect::CombineOperation::{MixByAlpha, MixByColor, MultiplyBy};
        let inputs = [a, b, if let MixByAlpha(t) | MixByColor(t) = operation { t } else { a }];
        let constant = |input| {
            if let effect::CombineInput::Fixed(color) = input { color.into() } else { Color::default() }
        };
        Self {
            operation: operation.into(),
            inputs: inputs.map(Into::into),
            constants: inputs.map(constant),
            factor: if let MultiplyBy(factor) = operation { factor } else { 1.0 },
        }
    }
}

/// A texture, and how it changes the colour so far.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Stage {
    /// None for white, one image, or the frames of an animation.
    pub images: Names,
    /// Seconds of the world's clock for all the frames. At 0 the first one stays.
    pub loop_seconds: f32,
    /// Whether each sprite's frame picks the image, instead of the clock.
    pub by_frame: bool,
    /// What lies beyond the edges, across and down.
    pub wrap: [Wrap; 2],
    /// The colour of a border.
    pub border: Color,
    /// Whether the nearest texel is taken, rather than a mix of four.
    pub is_nearest: bool,
    /// How smaller copies of the image are used.
    pub mipmaps: Mipmaps,
    /// Added to the mipmap level.
    pub mip_bias: f32,
    /// Whether texels are decoded from sRGB even though the material is not linear.
    pub srgb: bool,
    /// Texture coordinates are first divided by this, about (0.5, 0.5).
    pub scale: [f32; 2],
    /// Then this is added.
    pub shift: [f32; 2],
    /// Added to `shift` each second.
    pub shift_rate: [f32; 2],
    /// Then they are turned by so many degrees about (0.5, 0.5), from u towards v.
    pub turn: f32,
    /// Added to `turn` each second.
    pub turn_rate: f32,
    /// The new red, green and blue.
    pub color: Combine,
    /// The new alpha.
    pub alpha: Combine,
}

impl Stage {
    fn new(stage: &effect::TextureStage, keeper: &mut Keeper) -> Self {
        let effect::UvTransform { scale, shift, shift_rate, turn, turn_rate } = stage.transform;
        Self {
            images: Names::new(&stage.images, keeper),
            loop_seconds: stage.loop_seconds,
            by_frame: stage.by_frame,
            wrap: stage.wrap.map(Into::into),
            border: stage.border.into(),
            is_nearest: stage.filter == effect::Filter::Nearest,
            mipmaps: stage.mipmaps.into(),
            mip_bias: stage.mip_bias,
            srgb: stage.srgb,
            scale,
            shift,
            shift_rate,
            turn,
            turn_rate,
            color: stage.color.into(),
            alpha: stage.alpha.into(),
        }
    }
}

//! Materials, made ready for one frame.

use brisance_effect::{
    AlphaTest, Blend, BlendFactor, BlendRule, ColorSource, ColorSpace, Combine, CombineInput,
    CombineOperation, Compare, Cull, Lighting, Pass, TextureStage, UvTransform,
};
use brisance_sim::Frame;
use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, Vec3, Vec4};

use crate::sampler::Sampler;
use crate::texture::{Recipe, TextureCache, to_channel};
use crate::{Assets, Scene};

/// A [`TextureStage`] at one moment, in the scene's colour space.
pub struct Stage {
    /// Without one the texel is white.
    pub sampler: Option<Sampler>,
    /// In its place, if each sprite's frame picks the image.
    frames: Vec<Option<Sampler>>,
    pub transform: Affine2,
    pub color: Combine,
    pub alpha: Combine,
}

impl Stage {
    #[inline]
    pub fn sampler_for(&self, frame: usize) -> Option<&Sampler> {
        frame.checked_rem(self.frames.len()).map_or(&self.sampler, |frame| &self.frames[frame]).as_ref()
    }
}

/// One of the blends that are `source.rgb * (1 or source.a) + destination * (1 or 1 - source.a)`.
#[derive(Clone, Copy)]
pub struct Over {
    pub weighs_source: bool,
    pub covers_destination: bool,
}

/// A [`Pass`] at one moment.
pub struct Pipeline {
    /// Set if this is colour times at most one texture under such a blend, and nothing else varies by pixel.
    pub simple: Option<Over>,
    pub stages: Vec<Stage>,
    pub color_rule: BlendRule,
    pub alpha_rule: BlendRule,
    pub alpha_test: Option<AlphaTest>,
    pub depth_test: Compare,
    pub depth_write: bool,
    pub cull: Cull,
    pub soft: f32,
    pub distortion: Option<f32>,
    /// Whether it is soft, distorts or picks images by frame.
    pub is_rich: bool,
    lighting: Option<Lighting>,
    color_space: ColorSpace,
}

impl Pipeline {
    /// The colour that a particle's fragments start from, in the scene's space.
    #[inline]
    pub fn base_color(&self, particle: [f32; 4], scene: &Scene) -> [f32; 4] {
        let mut color = Vec4::from(particle);
        if let Some(lighting) = &self.lighting {
            let lit = pick(lighting.emissive, color)
                + pick(lighting.ambient, color) * Vec3::from(scene.ambient).extend(0.0);
            color = lit.min(Vec4::splat(self.lit_ceiling())).with_w(pick(lighting.diffuse, color).w);
        }
        // A distortion's red and green are directions, which only its textures give.
        self.in_scene(if self.distortion.is_some() { Vec3::ONE.extend(color.w) } else { color }, scene)
    }

    /// What a particle reflects of point lights, in the scene's space.
    pub fn diffuse_color(&self, particle: [f32; 4], scene: &Scene) -> [f32; 4] {
        self.lighting
            .map_or([0.0; 4], |lighting| self.in_scene(pick(lighting.diffuse, particle.into()), scene))
    }

    /// The most that lighting makes of a sprite's colour.
    #[inline]
    pub fn lit_ceiling(&self) -> f32 {
        if self.color_space == ColorSpace::Stored { 1.0 } else { f32::MAX }
    }

    #[inline]
    fn in_scene(&self, color: Vec4, scene: &Scene) -> [f32; 4] {
        let color = color.max(Vec4::ZERO).min(Vec3::splat(f32::MAX).extend(1.0));
        scene.convert(color.into(), self.color_space)
    }

    pub fn is_lit(&self) -> bool {
        self.lighting.is_some()
    }

    /// Its lighting, with fixed colours in the scene's space.
    #[inline]
    pub fn lighting(&self, scene: &Scene) -> Option<Lighting> {
        let convert = |source| match source {
            ColorSource::Fixed(color) => ColorSource::Fixed(scene.convert(color, self.color_space)),
            other => other,
        };
        let Lighting { ambient, diffuse, emissive } = self.lighting?;
        Some(Lighting { ambient: convert(ambient), diffuse: convert(diffuse), emissive: convert(emissive) })
    }

    fn reads_target_alpha(&self) -> bool {
        use BlendFactor::*;
        let factors = [self.color_rule.source, self.color_rule.destination];
        factors.iter().any(|factor| {
            matches!(factor, DestinationAlpha | OneMinusDestinationAlpha | SourceAlphaSaturated)
        })
    }
}

#[inline]
fn pick(source: ColorSource, particle: Vec4) -> Vec4 {
    match source {
        ColorSource::Particle => particle,
        ColorSource::Share(share) => particle * Vec4::new(share, share, share, 1.0),
        ColorSource::Fixed(fixed) => Vec4::from(fixed),
    }
}

/// The passes of all of a frame's materials.
pub struct Pipelines {
    pub passes: Vec<Pipeline>,
    /// For each material, the index of its first pass.
    pub first_pass: Vec<u32>,
}

impl Pipelines {
    pub fn new(frame: &Frame, builder: &mut Builder) -> Self {
        let (mut passes, mut first_pass) = (Vec::new(), Vec::new());
        for material in frame.materials {
            first_pass.push(passes.len() as u32);
            passes.extend(material.passes.iter().map(|pass| builder.pipeline(pass, material.color_space)));
        }
        Self { passes, first_pass }
    }

    /// Adds a mesh's pass, and returns its index.
    pub fn add(&mut self, pipeline: Pipeline) -> u32 {
        self.passes.push(pipeline);
        self.passes.len() as u32 - 1
    }

    /// To be called once all passes are there.
    pub fn finish(&mut self) {
        // Simple passes do not keep the target's alpha up to date, which hardly anything reads.
        if self.passes.iter().any(Pipeline::reads_target_alpha) {
            self.passes.iter_mut().for_each(|pass| pass.simple = None);
        }
    }
}

pub struct Builder<'a> {
    pub scene: &'a Scene,
    time: f64,
    /// Of the pass in hand.
    color_space: ColorSpace,
    cache: &'a mut TextureCache,
    assets: &'a dyn Assets,
}

impl<'a> Builder<'a> {
    pub fn new(scene: &'a Scene, time: f64, cache: &'a mut TextureCache, assets: &'a dyn Assets) -> Self {
        Self { scene, time, color_space: scene.color_space, cache, assets }
    }

    pub fn pipeline(&mut self, pass: &Pass, color_space: ColorSpace) -> Pipeline {
        // The colours of a distortion are data, and are never converted.
        let is_data = pass.distortion.is_some();
        self.color_space = if is_data { self.scene.color_space } else { color_space };
        let color_rule = pass.blend.color_rule();
        let over = matches!(pass.blend, Blend::Alpha | Blend::Add | Blend::AddColor | Blend::Premultiplied)
            .then_some(Over {
                weighs_source: color_rule.source == BlendFactor::SourceAlpha,
                covers_destination: color_rule.destination == BlendFactor::OneMinusSourceAlpha,
            });
        let is_plain =
            |stage: &TextureStage| (stage.color, stage.alpha, stage.transform) == Default::default();
        let is_simple = pass.alpha_test.is_none()
            && !pass.depth_write
            && pass.textures.len() <= 1
            && pass.textures.iter().all(is_plain);
        Pipeline {
            simple: over.filter(|_| is_simple),
            stages: pass.textures.iter().map(|stage| self.stage(stage, is_data)).collect(),
            color_rule,
            alpha_rule: if let Blend::Custom(custom) = pass.blend {
                custom.alpha.unwrap_or(color_rule)
            } else {
                color_rule
            },
            alpha_test: pass.alpha_test,
            depth_test: pass.depth_test,
            depth_write: pass.depth_write,
            cull: pass.cull,
            soft: pass.soft,
            distortion: pass.distortion,
            is_rich: pass.soft > 0.0 || is_data || pass.textures.iter().any(|stage| stage.by_frame),
            lighting: pass.lighting.filter(|_| !is_data),
            color_space: self.color_space,
        }
    }

    fn stage(&mut self, stage: &TextureStage, is_data: bool) -> Stage {
        let decodings = u8::from(self.scene.color_space == ColorSpace::Linear)
            + u8::from(stage.srgb && self.color_space == ColorSpace::Stored);
        let recipe = Recipe {
            wrap: stage.wrap,
            border: self.scene.convert(stage.border, self.color_space).map(to_channel),
            decodings: if is_data { 0 } else { decodings },
        };
        let phase = if stage.loop_seconds > 0.0 {
            (self.time / f64::from(stage.loop_seconds)).rem_euclid(1.0)
        } else {
            0.0
        };
        let image = stage.images.get((phase * stage.images.len() as f64) as usize).or(stage.images.last());
        let mut sampler = |name: &String| {
            let TextureStage { wrap, filter, mipmaps, mip_bias, .. } = *stage;
            Some(Sampler {
                texture: self.cache.get(name, recipe, self.assets)?,
                wrap,
                filter,
                mipmaps,
                mip_bias,
            })
        };
        Stage {
            sampler: image.and_then(&mut sampler),
            frames: if stage.by_frame { stage.images.iter().map(sampler).collect() } else { Vec::new() },
            transform: self.transform(&stage.transform),
            color: self.combine(stage.color),
            alpha: self.combine(stage.alpha),
        }
    }

    fn transform(&self, transform: &UvTransform) -> Affine2 {
        let now = |start: f32, rate: f32| f64::from(start) + f64::from(rate) * self.time;
        // A scroll only makes sense on a repeating texture, where dropping whole periods keeps its precision.
        let scroll = |rate: f32| (f64::from(rate) * self.time % 2.0) as f32;
        let shift = Vec2::from(transform.shift) + Vec2::from(transform.shift_rate.map(scroll));
        let radians = (now(transform.turn, transform.turn_rate) % 360.0).to_radians() as f32;
        let direction = Vec2::from(libm::sincosf(radians)).yx();
        let turn = Mat2::from_cols(direction, direction.perp());
        let matrix = turn * Mat2::from_diagonal(Vec2::from(transform.scale).recip());
        let middle = Vec2::splat(0.5);
        Affine2::from_mat2_translation(matrix, middle + turn * shift - matrix * middle)
    }

    fn combine(&self, Combine { operation, a, b }: Combine) -> Combine {
        let convert = |input| match input {
            CombineInput::Fixed(color) => CombineInput::Fixed(self.scene.convert(color, self.color_space)),
            other => other,
        };
        let operation = match operation {
            CombineOperation::MixByColor(input) => CombineOperation::MixByColor(convert(input)),
            other => other,
        };
        Combine { operation, a: convert(a), b: convert(b) }
    }
}

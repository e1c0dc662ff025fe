//! Materials, made ready for one frame.

use brisance_effect::{
    AlphaTest, BlendFactor, BlendRule, ColorSource, ColorSpace, Combine, Compare, Cull, Lighting, Pass,
    TextureStage,
};
use brisance_sim::Frame;
use glam::{Affine2, Vec3, Vec4};

use crate::mesh::Meshes;
use crate::reading::{Over, Reading, image_at, transform_at};
use crate::sampler::Sampler;
use crate::texture::TextureCache;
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
    /// The most that lighting makes of a sprite's colour.
    pub lit_ceiling: f32,
    /// With fixed colours in the scene's space.
    pub lighting_in_scene: Option<Lighting>,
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
            color = lit.min(Vec4::splat(self.lit_ceiling)).with_w(pick(lighting.diffuse, color).w);
        }
        // A distortion's red and green are directions, which only its textures give.
        self.in_scene(if self.distortion.is_some() { Vec3::ONE.extend(color.w) } else { color }, scene)
    }

    /// What a particle reflects of point lights, in the scene's space.
    pub fn diffuse_color(&self, particle: [f32; 4], scene: &Scene) -> [f32; 4] {
        self.lighting
            .map_or([0.0; 4], |lighting| self.in_scene(pick(lighting.diffuse, particle.into()), scene))
    }

    #[inline]
    fn in_scene(&self, color: Vec4, scene: &Scene) -> [f32; 4] {
        let color = color.max(Vec4::ZERO).min(Vec3::splat(f32::MAX).extend(1.0));
        scene.convert(color.into(), self.color_space)
    }

    pub fn is_lit(&self) -> bool {
        self.lighting.is_some()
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
    /// The index of the first of the meshes' passes.
    pub first_mesh_pass: u32,
}

impl Pipelines {
    pub fn new(frame: &Frame, meshes: &Meshes, builder: &mut Builder) -> Self {
        let (mut passes, mut first_pass) = (Vec::new(), Vec::new());
        for material in frame.materials {
            first_pass.push(passes.len() as u32);
            passes.extend(material.passes.iter().map(|pass| builder.pipeline(pass, material.color_space)));
        }
        let first_mesh_pass = passes.len() as u32;
        passes.extend(meshes.passes.iter().map(|used| {
            let (pass, color_space) = used.pass();
            builder.pipeline(&Pass { depth_write: used.is_solid, ..pass.clone() }, color_space)
        }));
        // Simple passes do not keep the target's alpha up to date, which hardly anything reads.
        if passes.iter().any(Pipeline::reads_target_alpha) {
            passes.iter_mut().for_each(|pass| pass.simple = None);
        }
        Self { passes, first_pass, first_mesh_pass }
    }
}

pub struct Builder<'a> {
    pub scene: &'a Scene,
    pub time: f64,
    pub cache: &'a mut TextureCache,
    pub assets: &'a dyn Assets,
}

impl Builder<'_> {
    fn pipeline(&mut self, pass: &Pass, color_space: ColorSpace) -> Pipeline {
        let reading = Reading::new(pass, color_space, self.scene);
        Pipeline {
            simple: reading.simple(),
            stages: pass.textures.iter().map(|stage| self.stage(stage, &reading)).collect(),
            color_rule: pass.blend.color_rule(),
            alpha_rule: reading.alpha_rule(),
            alpha_test: pass.alpha_test,
            depth_test: pass.depth_test,
            depth_write: pass.depth_write,
            cull: pass.cull,
            soft: pass.soft,
            distortion: pass.distortion,
            is_rich: pass.soft > 0.0
                || pass.distortion.is_some()
                || pass.textures.iter().any(|stage| stage.by_frame),
            lit_ceiling: reading.lit_ceiling(),
            lighting_in_scene: reading.lighting_in_scene(),
            lighting: reading.lighting(),
            color_space: reading.color_space,
        }
    }

    fn stage(&mut self, stage: &TextureStage, reading: &Reading) -> Stage {
        let recipe = reading.recipe(stage);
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
            sampler: image_at(stage, self.time).and_then(&mut sampler),
            frames: if stage.by_frame { stage.images.iter().map(sampler).collect() } else { Vec::new() },
            transform: transform_at(&stage.transform, self.time),
            color: reading.combine(stage.color),
            alpha: reading.combine(stage.alpha),
        }
    }
}

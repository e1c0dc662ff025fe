//! What a material's pass means in one scene and at one moment, for any renderer.

use brisance_effect::{
    Blend, BlendFactor, BlendRule, ColorSource, ColorSpace, Combine, CombineInput, CombineOperation,
    Lighting, Pass, TextureStage, UvTransform,
};
use glam::{Affine2, Mat2, Vec2, Vec2Swizzles};

use crate::Scene;
use crate::texture::{Recipe, to_channel};

/// One of the blends that are `source.rgb * (1 or source.a) + destination * (1 or 1 - source.a)`.
#[derive(Clone, Copy)]
pub struct Over {
    /// Whether the source is multiplied by its alpha.
    pub weighs_source: bool,
    /// Whether the destination is multiplied by one minus that alpha.
    pub covers_destination: bool,
}

/// A [`Pass`], as a scene draws it.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// What is read.
    pub pass: &'a Pass,
    /// The space of its colours.
    pub color_space: ColorSpace,
    scene: &'a Scene,
}

impl<'a> Reading<'a> {
    /// For a pass of a material whose colours are in `color_space`.
    pub fn new(pass: &'a Pass, color_space: ColorSpace, scene: &'a Scene) -> Self {
        // The colours of a distortion are data, and are never converted.
        Self {
            pass,
            color_space: if pass.distortion.is_some() { scene.color_space } else { color_space },
            scene,
        }
    }

    /// Its blend, if that is one of the four that premultiplied colours can express.
    pub fn over(&self) -> Option<Over> {
        let rule = self.pass.blend.color_rule();
        matches!(self.pass.blend, Blend::Alpha | Blend::Add | Blend::AddColor | Blend::Premultiplied)
            .then_some(Over {
                weighs_source: rule.source == BlendFactor::SourceAlpha,
                covers_destination: rule.destination == BlendFactor::OneMinusSourceAlpha,
            })
    }

    /// The same, if it is also colour times at most one texture, with no alpha test and no writing of depths.
    pub fn simple(&self) -> Option<Over> {
        let Pass { alpha_test, depth_write, textures, .. } = self.pass;
        let is_plain =
            |stage: &TextureStage| (stage.color, stage.alpha, stage.transform) == Default::default();
        self.over().filter(|_| {
            alpha_test.is_none() && !depth_write && textures.len() <= 1 && textures.iter().all(is_plain)
        })
    }

    /// The equation for the target's alpha.
    pub fn alpha_rule(&self) -> BlendRule {
        let own = if let Blend::Custom(custom) = self.pass.blend { custom.alpha } else { None };
        own.unwrap_or(self.pass.blend.color_rule())
    }

    /// Its lighting, with fixed colours in its own space.
    pub fn lighting(&self) -> Option<Lighting> {
        self.pass.lighting.filter(|_| self.pass.distortion.is_none())
    }

    /// The same, with them in the scene's space.
    pub fn lighting_in_scene(&self) -> Option<Lighting> {
        let convert = |source| match source {
            ColorSource::Fixed(color) => ColorSource::Fixed(self.convert(color)),
            other => other,
        };
        let Lighting { ambient, diffuse, emissive } = self.lighting()?;
        Some(Lighting { ambient: convert(ambient), diffuse: convert(diffuse), emissive: convert(emissive) })
    }

    /// The most that lighting makes of a sprite's colour.
    pub fn lit_ceiling(&self) -> f32 {
        if self.color_space == ColorSpace::Stored { 1.0 } else { f32::MAX }
    }

    /// How the images of one of its stages become textures.
    pub fn recipe(&self, stage: &TextureStage) -> Recipe {
        let decodings = u8::from(self.scene.color_space == ColorSpace::Linear)
            + u8::from(stage.srgb && self.color_space == ColorSpace::Stored);
        Recipe {
            wrap: stage.wrap,
            border: self.convert(stage.border).map(to_channel),
            decodings: if self.pass.distortion.is_some() { 0 } else { decodings },
        }
    }

    /// A stage's formula, with its constants in the scene's space.
    pub fn combine(&self, Combine { operation, a, b }: Combine) -> Combine {
        let convert = |input| match input {
            CombineInput::Fixed(color) => CombineInput::Fixed(self.convert(color)),
            other => other,
        };
        let operation = match operation {
            CombineOperation::MixByColor(input) => CombineOperation::MixByColor(convert(input)),
            other => other,
        };
        Combine { operation, a: convert(a), b: convert(b) }
    }

    fn convert(&self, color: [f32; 4]) -> [f32; 4] {
        self.scene.convert(color, self.color_space)
    }
}

/// The image that a stage shows at a time on the world's clock.
pub fn image_at(stage: &TextureStage, time: f64) -> Option<&String> {
    let phase =
        if stage.loop_seconds > 0.0 { (time / f64::from(stage.loop_seconds)).rem_euclid(1.0) } else { 0.0 };
    stage.images.get((phase * stage.images.len() as f64) as usize).or(stage.images.last())
}

/// What a stage does to texture coordinates at that time.
pub fn transform_at(transform: &UvTransform, time: f64) -> Affine2 {
    let now = |start: f32, rate: f32| f64::from(start) + f64::from(rate) * time;
    // A scroll only makes sense on a repeating texture, where dropping whole periods keeps its precision.
    let scroll = |rate: f32| (f64::from(rate) * time % 2.0) as f32;
    let shift = Vec2::from(transform.shift) + Vec2::from(transform.shift_rate.map(scroll));
    let radians = (now(transform.turn, transform.turn_rate) % 360.0).to_radians() as f32;
    let direction = Vec2::from(libm::sincosf(radians)).yx();
    let turn = Mat2::from_cols(direction, direction.perp());
    let matrix = turn * Mat2::from_diagonal(Vec2::from(transform.scale).recip());
    let middle = Vec2::splat(0.5);
    Affine2::from_mat2_translation(matrix, middle + turn * shift - matrix * middle)
}

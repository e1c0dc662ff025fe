//! What a `pass` block says.

use std::collections::HashMap;

use brisance_effect::{
    AlphaTest, Blend, BlendFactor, BlendOperation, BlendRule, ColorSource, Compare, Cull, CustomBlend,
    Lighting, Pass, limits,
};

use super::texture_unit::TextureUnit;
use super::words::{Skipped, Words, apply_all};
use crate::lowering::fit_stand_ins;
use crate::ogre::script::{Block, Word};
use crate::{Context, Diagnostic, File};

const ATTRIBUTES: &str =
    "ambient diffuse specular emissive self_illumination scene_blend separate_scene_blend
    scene_blend_op separate_scene_blend_op depth_check depth_write depth_func depth_bias iteration_depth_bias
    alpha_rejection alpha_to_coverage light_scissor light_clip_planes illumination_stage normalise_normals
    transparent_sorting cull_hardware cull_software lighting shading polygon_mode polygon_mode_overrideable
    fog_override colour_write start_light max_lights light_mask iteration line_width point_size point_sprites
    point_size_attenuation point_size_min point_size_max";

const WHITE: ColorSource = ColorSource::Fixed([1.0; 4]);
const LIGHTING: Lighting =
    Lighting { ambient: WHITE, diffuse: WHITE, emissive: ColorSource::Fixed([0.0, 0.0, 0.0, 1.0]) };

const COMPARISONS: [(&str, Compare); 8] = [
    ("always_fail", Compare::Never),
    ("always_pass", Compare::Always),
    ("less", Compare::Less),
    ("less_equal", Compare::LessEqual),
    ("equal", Compare::Equal),
    ("not_equal", Compare::NotEqual),
    ("greater_equal", Compare::GreaterEqual),
    ("greater", Compare::Greater),
];

/// How hardware points are drawn. Sizes are in pixels.
#[derive(Clone, Copy)]
pub struct PointStyle {
    pub size: f32,
    /// The constant, linear and quadratic terms by which they shrink with distance.
    pub attenuation: Option<[f32; 3]>,
    pub smallest: f32,
    /// 0 leaves it to the driver.
    pub largest: f32,
    pub textured: bool,
}

impl Default for PointStyle {
    fn default() -> Self {
        Self { size: 1.0, attenuation: None, smallest: 0.0, largest: 0.0, textured: false }
    }
}

/// What an empty `pass` block gives.
pub fn standard() -> Pass {
    Pass {
        blend: Blend::Opaque,
        lighting: Some(LIGHTING),
        depth_write: true,
        cull: Cull::Back,
        ..Pass::default()
    }
}

/// The block that names a pass's shader, if it has one.
pub fn shader(pass: &Block) -> Option<&Block> {
    let is_shader =
        |child: &&Block| child.class.is("vertex_program_ref") || child.class.is("fragment_program_ref");
    pass.children.iter().rfind(is_shader)
}

/// Reads the passes of one material.
pub struct Reader<'a> {
    /// The textures that `set_texture_alias` gives.
    aliases: HashMap<&'a str, &'a Word>,
    file: &'a File,
    context: &'a mut Context,
}

impl<'a> Reader<'a> {
    pub fn new(material: &'a Block, file: &'a File, context: &'a mut Context) -> Self {
        let settings = material.attributes.iter().filter(|attribute| attribute.name.is("set_texture_alias"));
        let aliases =
            settings.filter_map(|it| Some((&*it.values.first()?.text, it.values.get(1)?))).collect();
        Self { aliases, file, context }
    }

    /// As many of these passes or texture units as can be drawn.
    pub fn first_few<'b>(&mut self, mut blocks: Vec<&'b Block>) -> Vec<&'b Block> {
        if let Some(Block { class, .. }) = blocks.get(limits::PASSES) {
            let message = format!("each `{}` past the limit of {} is skipped", class.text, limits::PASSES);
            self.context.report(Diagnostic::warning("limit", class.at.clone(), message));
        }
        blocks.truncate(limits::PASSES);
        blocks
    }

    pub fn pass(&mut self, block: &Block) -> (Pass, PointStyle) {
        let mut state = State::default();
        apply_all(&block.attributes, ATTRIBUTES, self.context, |name, words| state.apply(name, words));
        let mut units = self.first_few(block.children_of("texture_unit").collect());
        if let Some(shader) = shader(block) {
            let message = "a game's own shaders cannot be run; the pass shows its first texture in the particle's colour";
            self.context.report(Diagnostic::warning("unsupported", shader.class.at.clone(), message));
            state.lit = false;
            units.truncate(1);
        }
        let points = state.points;
        let mut pass = state.finish();
        for unit in units {
            pass.textures.push(TextureUnit::read(unit, &self.aliases, self.file, self.context));
        }

        fit_stand_ins(&mut pass);
        (pass, points)
    }
}

/// A pass whose attributes are still being applied.
struct State {
    pass: Pass,
    /// For colour, then for alpha.
    rules: [BlendRule; 2],
    lit: bool,
    lighting: Lighting,
    checks_depth: bool,
    writes_color: bool,
    points: PointStyle,
}

impl Default for State {
    fn default() -> Self {
        let pass = standard();
        let (rules, points) = ([pass.blend.color_rule(); 2], PointStyle::default());
        Self { pass, rules, lit: true, lighting: LIGHTING, checks_depth: true, writes_color: true, points }
    }
}

impl State {
    fn apply(&mut self, name: &str, words: &mut Words) -> Result<(), Skipped> {
        const CULLS: [(&str, Cull); 3] =
            [("clockwise", Cull::Back), ("anticlockwise", Cull::Front), ("none", Cull::None)];
        let count = words.remaining().len();
        match name {
            "scene_blend" => self.set_factors([factors(words, count == 1)?; 2]),
            "separate_scene_blend" => {
                self.set_factors([factors(words, count == 2)?, factors(words, count == 2)?])
            }
            "scene_blend_op" => [self.rules[0].operation, self.rules[1].operation] = [operation(words)?; 2],
            "separate_scene_blend_op" => {
                [self.rules[0].operation, self.rules[1].operation] = [operation(words)?, operation(words)?];
            }
            "lighting" => self.lit = words.flag()?,
            "ambient" => self.lighting.ambient = color_source(words)?,
            "diffuse" => self.lighting.diffuse = color_source(words)?,
            "emissive" | "self_illumination" => self.lighting.emissive = color_source(words)?,
            "depth_check" => self.checks_depth = words.flag()?,
            "depth_write" => self.pass.depth_write = words.flag()?,
            "depth_func" => self.pass.depth_test = words.choice(&COMPARISONS)?,
            "colour_write" => self.writes_color = words.flag()?,
            "alpha_rejection" => {
                let keep = words.choice(&COMPARISONS)?;
                let value = if count > 1 { words.real()?.clamp(0.0, 255.0).floor() / 255.0 } else { 0.0 };
                self.pass.alpha_test = (keep != Compare::Always).then_some(AlphaTest { keep, value });
            }
            "cull_hardware" => self.pass.cull = words.choice(&CULLS)?,
            "polygon_mode" if !words.word()?.is("solid") => return Err(Skipped::Unsupported),
            "point_sprites" => self.points.textured = words.flag()?,
            "point_size" => self.points.size = words.real()?,
            "point_size_min" => self.points.smallest = words.real()?,
            "point_size_max" => self.points.largest = words.real()?,
            "point_size_attenuation" => {
                let on = words.flag()?;
                let terms = if count > 1 { words.reals()? } else { [0.0, 1.0, 0.0] };
                self.points.attenuation = on.then_some(terms);
            }
            _ => return Err(Skipped::Unknown),
        }
        Ok(())
    }

    fn set_factors(&mut self, factors: [[BlendFactor; 2]; 2]) {
        for (rule, factors) in self.rules.iter_mut().zip(factors) {
            [rule.source, rule.destination] = factors;
        }
    }

    fn finish(self) -> Pass {
        let unchanged = BlendRule {
            source: BlendFactor::Zero,
            destination: BlendFactor::One,
            operation: BlendOperation::Add,
        };
        let blend = match if self.writes_color { self.rules } else { [unchanged; 2] } {
            [color, alpha] if color == alpha => Blend::from_rule(color),
            [color, alpha] => Blend::Custom(CustomBlend { color, alpha: Some(alpha) }),
        };
        Pass {
            blend,
            lighting: self.lit.then_some(self.lighting),
            // Without the check, graphics APIs write no depth either.
            depth_test: if self.checks_depth { self.pass.depth_test } else { Compare::Always },
            depth_write: self.checks_depth && self.pass.depth_write,
            ..self.pass
        }
    }
}

fn factors(words: &mut Words, shorthand: bool) -> Result<[BlendFactor; 2], Skipped> {
    use BlendFactor::*;
    const SHORTHANDS: [(&str, [BlendFactor; 2]); 5] = [
        ("add", [One, One]),
        ("alpha_blend", [SourceAlpha, OneMinusSourceAlpha]),
        ("colour_blend", [SourceColor, OneMinusSourceColor]),
        ("modulate", [DestinationColor, Zero]),
        ("replace", [One, Zero]),
    ];
    const FACTORS: [(&str, BlendFactor); 10] = [
        ("one", One),
        ("zero", Zero),
        ("src_colour", SourceColor),
        ("dest_colour", DestinationColor),
        ("src_alpha", SourceAlpha),
        ("dest_alpha", DestinationAlpha),
        ("one_minus_src_colour", OneMinusSourceColor),
        ("one_minus_dest_colour", OneMinusDestinationColor),
        ("one_minus_src_alpha", OneMinusSourceAlpha),
        ("one_minus_dest_alpha", OneMinusDestinationAlpha),
    ];
    if shorthand { words.choice(&SHORTHANDS) } else { Ok([words.choice(&FACTORS)?, words.choice(&FACTORS)?]) }
}

fn operation(words: &mut Words) -> Result<BlendOperation, Skipped> {
    use BlendOperation::*;
    words.choice(&[
        ("add", Add),
        ("subtract", Subtract),
        ("reverse_subtract", ReverseSubtract),
        ("min", Min),
        ("max", Max),
    ])
}

fn color_source(words: &mut Words) -> Result<ColorSource, Skipped> {
    match words.remaining() {
        [word] if word.is("vertexcolour") => Ok(ColorSource::Particle),
        _ => words.color().map(ColorSource::Fixed),
    }
}

//! An emitter's texture, blend and drawing order.

use brisance_effect::{
    Blend, BlendFactor, BlendOperation, BlendRule, Mipmaps, Order, Pass, Sprite, TextureStage, Value, Wrap,
    limits,
};

use crate::lowering::fit_stand_ins;
use crate::nebula::Project;
use crate::nebula::commands::{BLEND_SLOTS, Class, Key, TEXTURE_SLOT};
use crate::nebula::scene::Node;
use crate::{BUILTIN_PREFIX, Context};

/// Direct3D 9's blend factors, which are numbered from 1.
const FACTORS: [BlendFactor; 11] = {
    use BlendFactor::*;
    [
        Zero,
        One,
        SourceColor,
        OneMinusSourceColor,
        SourceAlpha,
        OneMinusSourceAlpha,
        DestinationAlpha,
        OneMinusDestinationAlpha,
        DestinationColor,
        OneMinusDestinationColor,
        SourceAlphaSaturated,
    ]
};

/// Each shader, with its blend if that is fixed.
const SHADERS: [(&str, Option<Blend>); 4] = [
    ("particle", None),
    ("particle2", None),
    ("particle2_additive", Some(Blend::AddColor)),
    ("particle2_unlit", Some(Blend::Alpha)),
];

const MIP_BIAS: f32 = -0.75;

pub fn sprite(node: &Node, project: &mut Project) -> Sprite {
    let texture = texture(node, project);
    let mut sprite = Sprite::default();
    let tiles = (node.number(Key::Tiles) as u32).min(limits::SHEET_CELLS) as u16;
    // A stand-in is one picture.
    if tiles > 1 && !texture.starts_with(BUILTIN_PREFIX) {
        (sprite.sheet, sprite.frame) = (Some([1, tiles]), Some(Value::range(0.0, f32::from(tiles))));
    }
    // The second generation has the flag the wrong way round.
    if node.flag(Key::OldestFirst) == (node.class == Class::Second) {
        sprite.order = Order::NewestFirst;
    }
    let stage = TextureStage {
        images: vec![texture],
        wrap: [Wrap::Repeat; 2],
        mipmaps: Mipmaps::Linear,
        mip_bias: MIP_BIAS,
        ..TextureStage::default()
    };
    let mut pass = Pass { blend: blend(node, project.context), textures: vec![stage], ..Pass::default() };
    fit_stand_ins(&mut pass);
    sprite.set_passes(vec![pass]);
    sprite
}

fn texture(node: &Node, project: &mut Project) -> String {
    let Some(setting) = node.slot(Key::Texture, TEXTURE_SLOT) else {
        let stand_in = project.context.stand_in(&node.name, &node.at.location);
        let message = format!("this emitter has no `{TEXTURE_SLOT}` texture; `{stand_in}` stands in");
        project.context.report(node.at.warning("missing-texture", message));
        return stand_in;
    };
    let (written, found) = (&setting.strings[1], project.find(&setting.strings[1]));
    project.context.texture(found, written, &setting.at.location)
}

fn blend(node: &Node, context: &mut Context) -> Blend {
    if let Some(shader) = node.setting(Key::Shader) {
        let written = &shader.strings[0];
        match SHADERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(written)) {
            Some(&(_, Some(fixed))) => return fixed,
            Some(_) => {}
            None => {
                let message =
                    format!("the shader `{written}` is unknown, so the usual one draws this emitter");
                let warning = shader.at.warning("unknown-shader", message);
                context.report(warning.suggesting(written, SHADERS.map(|(name, _)| name)));
            }
        }
    }
    let usual = Blend::Alpha.color_rule();
    let mut factor = |slot, usual| {
        let Some(setting) = node.slot(Key::ShaderInteger, slot) else { return usual };
        let number = setting.numbers[0];
        FACTORS.get((number as usize).wrapping_sub(1)).copied().unwrap_or_else(|| {
            let warning = setting.at.warning("bad-arguments", format!("there is no blend factor {number}"));
            context.report(warning.with_help(format!("they run from 1 to {}", FACTORS.len())));
            usual
        })
    };
    let (source, destination) =
        (factor(BLEND_SLOTS[0], usual.source), factor(BLEND_SLOTS[1], usual.destination));
    Blend::from_rule(BlendRule { source, destination, operation: BlendOperation::Add })
}

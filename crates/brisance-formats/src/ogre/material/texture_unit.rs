//! What a `texture_unit` block says.

use std::collections::HashMap;

use brisance_effect::{Combine, CombineInput, CombineOperation, Filter, Mipmaps, TextureStage, Wrap};

use super::words::{Skipped, Words, apply_all};
use crate::ogre::limits;
use crate::ogre::script::{Block, Word};
use crate::{Context, Diagnostic, File};

const ATTRIBUTES: &str = "texture_alias texture anim_texture cubic_texture binding_type content_type tex_coord_set
    tex_address_mode tex_border_colour filtering max_anisotropy mipmap_bias compare_test comp_func sampler_ref
    colour_op colour_op_ex colour_op_multipass_fallback alpha_op_ex env_map scroll scroll_anim rotate rotate_anim
    scale wave_xform transform unordered_access_mip";

/// A texture unit whose attributes are still being applied.
pub struct TextureUnit<'a> {
    stage: TextureStage,
    images: Vec<Word>,
    alias: Option<&'a Word>,
    has_mipmaps: bool,
}

impl<'a> TextureUnit<'a> {
    pub fn read(
        block: &'a Block,
        aliases: &HashMap<&str, &Word>,
        file: &File,
        context: &mut Context,
    ) -> TextureStage {
        let stage =
            TextureStage { wrap: [Wrap::Repeat; 2], border: [0.0, 0.0, 0.0, 1.0], ..TextureStage::default() };
        let mut unit = Self { stage, images: Vec::new(), alias: block.name(), has_mipmaps: true };
        apply_all(&block.attributes, ATTRIBUTES, context, |name, words| unit.apply(name, words));

        let Self { mut stage, mut images, alias, has_mipmaps } = unit;
        if let Some(&texture) = alias.and_then(|alias| aliases.get(&*alias.text)) {
            // An alias of an animation names the stem of its frames.
            images = if images.len() > 1 { numbered(texture, images.len()) } else { vec![texture.clone()] };
        }
        context.spend(images.iter().map(|image| size_of::<Diagnostic>() + image.text.len()).sum());
        for Word { text, at } in &images {
            let found = context.files().by_name(text, file);
            stage.images.push(context.texture(found, text, at));
        }
        if !has_mipmaps {
            stage.mipmaps = Mipmaps::None;
        }
        if !stage.wrap.contains(&Wrap::Border) {
            stage.border = Default::default();
        }
        stage
    }

    fn apply(&mut self, name: &str, words: &mut Words<'a>) -> Result<(), Skipped> {
        const WRAPS: [(&str, Wrap); 4] = [
            ("wrap", Wrap::Repeat),
            ("clamp", Wrap::Clamp),
            ("mirror", Wrap::Mirror),
            ("border", Wrap::Border),
        ];
        let stage = &mut self.stage;
        match name {
            "texture" => {
                self.images = vec![words.word()?.clone()];
                stage.loop_seconds = 0.0;
                stage.srgb = words.remaining().iter().any(|word| word.is("gamma"));
                self.has_mipmaps = !words.remaining().iter().any(|word| word.is("0"));
            }
            "anim_texture" => (self.images, stage.loop_seconds) = animation(words)?,
            "texture_alias" => self.alias = Some(words.word()?),
            "tex_address_mode" => {
                let across = words.choice(&WRAPS)?;
                stage.wrap =
                    [across, if words.remaining().is_empty() { across } else { words.choice(&WRAPS)? }];
            }
            "tex_border_colour" => stage.border = words.color()?,
            "filtering" => (stage.filter, stage.mipmaps) = filtering(words)?,
            "mipmap_bias" => stage.mip_bias = words.real()?,
            "colour_op" => {
                let operation = words.choice(&[
                    ("replace", CombineOperation::Replace),
                    ("add", CombineOperation::Add),
                    ("modulate", CombineOperation::Multiply),
                    ("alpha_blend", CombineOperation::MixByAlpha(CombineInput::Texture)),
                ])?;
                stage.color = Combine { operation, ..Combine::default() };
            }
            "colour_op_ex" => {
                stage.color = combine(words, |words| words.reals().map(|[r, g, b]| [r, g, b, 1.0]))?
            }
            "alpha_op_ex" => stage.alpha = combine(words, |words| words.real().map(|alpha| [alpha; 4]))?,
            "scale" => stage.transform.scale = words.reals()?,
            "scroll" => stage.transform.shift = words.reals()?,
            "rotate" => stage.transform.turn = words.real()?,
            "scroll_anim" => stage.transform.shift_rate = words.reals()?.map(|speed| 0.0 - speed),
            "rotate_anim" => stage.transform.turn_rate = 0.0 - 360.0 * words.real()?,
            "env_map" if words.word()?.is("off") => {}
            "env_map" | "cubic_texture" | "wave_xform" | "transform" => return Err(Skipped::Unsupported),
            _ => return Err(Skipped::Unknown),
        }
        Ok(())
    }
}

/// `flame.png` becomes `flame_0.png`, `flame_1.png` and so on.
fn numbered(name: &Word, count: usize) -> Vec<Word> {
    let path = &name.text[..name.text.floor_char_boundary(crate::limits::PATH_BYTES)];
    let (stem, extension) = path.split_at(path.rfind('.').unwrap_or(path.len()));
    (0..count)
        .map(|index| Word { text: format!("{stem}_{index}{extension}").into(), at: name.at.clone() })
        .collect()
}

fn animation(words: &mut Words) -> Result<(Vec<Word>, f32), Skipped> {
    let frames = match words.remaining() {
        [name, count, _] if let Ok(count) = count.text.parse::<usize>() => {
            numbered(name, count.min(limits::TEXTURE_FRAMES + 1))
        }
        [names @ .., _] => names.to_vec(),
        [] => Vec::new(),
    };
    if !(1..=limits::TEXTURE_FRAMES).contains(&frames.len()) {
        return Err(Skipped::Malformed(format!(
            "an animation has from 1 to the limit of {} frames",
            limits::TEXTURE_FRAMES
        )));
    }
    while words.remaining().len() > 1 {
        words.word()?;
    }
    Ok((frames, words.real()?.max(0.0)))
}

fn filtering(words: &mut Words) -> Result<(Filter, Mipmaps), Skipped> {
    const FILTERS: [(&str, Filter); 4] = [
        ("none", Filter::Nearest),
        ("point", Filter::Nearest),
        ("linear", Filter::Linear),
        ("anisotropic", Filter::Linear),
    ];
    if words.remaining().len() < 3 {
        return words.choice(&[
            ("none", (Filter::Nearest, Mipmaps::None)),
            ("bilinear", (Filter::Linear, Mipmaps::Nearest)),
            ("trilinear", (Filter::Linear, Mipmaps::Linear)),
            ("anisotropic", (Filter::Linear, Mipmaps::Linear)),
        ]);
    }
    // One filter serves both for shrinking and for enlarging, where it shows most.
    let (_, enlarging) = (words.choice(&FILTERS)?, words.choice(&FILTERS)?);
    let levels = [
        ("none", Mipmaps::None),
        ("point", Mipmaps::Nearest),
        ("linear", Mipmaps::Linear),
        ("anisotropic", Mipmaps::Linear),
    ];
    Ok((enlarging, words.choice(&levels)?))
}

/// `operation source source`, then a manual factor, then a manual value for each source that has one.
fn combine(
    words: &mut Words,
    manual: fn(&mut Words) -> Result<[f32; 4], Skipped>,
) -> Result<Combine, Skipped> {
    use CombineInput::*;
    use CombineOperation::*;
    /// Marks what a number later on the line gives.
    const MANUAL: CombineInput = Fixed([-1.0; 4]);
    const OPERATIONS: [(&str, CombineOperation); 15] = [
        ("source1", Replace),
        ("source2", Replace),
        ("modulate", Multiply),
        ("modulate_x2", MultiplyBy(2.0)),
        ("modulate_x4", MultiplyBy(4.0)),
        ("add", Add),
        ("add_signed", AddSigned),
        ("add_smooth", Screen),
        ("subtract", Subtract),
        ("dotproduct", Dot),
        ("blend_diffuse_alpha", MixByAlpha(Base)),
        ("blend_texture_alpha", MixByAlpha(Texture)),
        ("blend_current_alpha", MixByAlpha(Current)),
        ("blend_diffuse_colour", MixByColor(Base)),
        ("blend_manual", MixByAlpha(MANUAL)),
    ];
    const SOURCES: [(&str, CombineInput); 5] = [
        ("src_current", Current),
        ("src_texture", Texture),
        ("src_diffuse", Base),
        ("src_specular", Fixed([0.0; 4])),
        ("src_manual", MANUAL),
    ];

    let second_only = words.remaining().first().is_some_and(|word| word.is("source2"));
    let mut operation = words.choice(&OPERATIONS)?;
    let mut inputs = [words.choice(&SOURCES)?, words.choice(&SOURCES)?];
    if operation == MixByAlpha(MANUAL) {
        operation = MixByAlpha(Fixed([words.real()?; 4]));
    }
    for input in inputs.iter_mut().filter(|input| **input == MANUAL) {
        *input = Fixed(manual(words)?);
    }
    let [a, b] = inputs;
    Ok(match operation {
        Replace if second_only => Combine { operation, a: b, b: a },
        Multiply if inputs == [Current, Texture] => Combine::default(),
        _ => Combine { operation, a, b },
    })
}

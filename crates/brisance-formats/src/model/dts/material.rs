//! Materials, their textures, and the image lists that animate them.

use std::collections::HashMap;

use brisance_effect::model::Material;
use brisance_effect::{
    Blend, BlendFactor, BlendOperation, BlendRule, Combine, CombineInput, CombineOperation,
};
use brisance_effect::{Mipmaps, TextureStage, Wrap};

use super::lower::Lowering;
use super::stream::{index, item};
use super::{Shape, text};
use crate::files::file_name;
use crate::model::{Result, UNCHANGED};
use crate::{File, texture_stand_in};

const REPEAT: [u32; 2] = [0x1, 0x2];
const TRANSLUCENT: u32 = 0x4;
const ADDITIVE: u32 = 0x8;
const SUBTRACTIVE: u32 = 0x10;
const SELF_LIT: u32 = 0x20;
const NO_MIPMAPS: u32 = 0x80;
const ZERO_BORDER: u32 = 0x100;

const GREY: [f32; 4] = [0.6, 0.6, 0.6, 1.0];
const IMAGE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "dds", "bmp", "tga", "gif"];
const LIST_FRAMES_PER_SECOND: f32 = 30.0;

/// What has become of the shape's materials. Only those that are drawn are looked for.
pub struct Palette {
    /// For a material that has an image list, the list's number.
    list_of: HashMap<usize, usize>,
    lowered: HashMap<Option<usize>, usize>,
    /// The lists of the materials that are drawn.
    pub reels: Vec<Reel>,
}

/// The frames of an animated texture.
pub struct Reel {
    /// The number of its image list.
    pub list: usize,
    /// For each frame, the second at which it ends and its material. Faces have the first.
    pub frames: Vec<(f32, usize)>,
}

impl Palette {
    pub fn new(shape: &Shape) -> Self {
        let lists = shape.image_lists.iter().take(shape.materials.len()).enumerate();
        let list_of = lists.map(|(list, record)| (index(record[1]), list)).collect();
        Self { list_of, lowered: HashMap::new(), reels: Vec::new() }
    }
}

impl Lowering<'_, '_> {
    /// The model's material for one of the shape's, or for none.
    pub fn material(&mut self, slot: Option<usize>) -> Result<usize> {
        if let Some(&lowered) = self.palette.lowered.get(&slot) {
            return Ok(lowered);
        }
        let lowered = self.data.materials.len();
        match slot {
            None => self.data.materials.push(Material::solid(GREY)),
            Some(slot) => {
                let &(name, flags) = item(&self.shape.materials, slot, "a material")?;
                if let Some(&list) = self.palette.list_of.get(&slot) {
                    self.add_reel(list, flags)?;
                }
                if self.data.materials.len() == lowered {
                    self.add_material(&text(name), flags)?;
                }
            }
        }
        self.palette.lowered.insert(slot, lowered);
        Ok(lowered)
    }

    /// Adds a material for each texture in an image list, if there is such a file.
    fn add_reel(&mut self, list: usize, flags: u32) -> Result<()> {
        let name = self.shape.name(self.shape.image_lists[list][0])?;
        let found = self.import.files.beside(file_name(&name), self.import.file);
        let Some(file) = found.filter(|file| file.has_extension("ifl")) else { return Ok(()) };
        let bytes = self.import.side_file(file)?;
        let (lines, ..) = encoding_rs::UTF_8.decode(&bytes);
        let (mut frames, mut materials, mut ticks) = (Vec::new(), HashMap::new(), 0.0);
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            self.import.spend_records(1)?;
            let timed = line.rsplit_once(char::is_whitespace);
            let timed = timed.and_then(|(name, length)| Some((name.trim_end(), length.parse::<u32>().ok()?)));
            let (name, length) = timed.unwrap_or((line, 1));
            let name = file_name(name).split('.').next().unwrap_or_default();
            let next = self.data.materials.len();
            let material = *materials.entry(name).or_insert(next);
            if material == next {
                self.add_material(&text(name.as_bytes()), flags)?;
            }
            ticks += length.max(1) as f32;
            frames.push((ticks / LIST_FRAMES_PER_SECOND, material));
        }
        if !frames.is_empty() {
            self.palette.reels.push(Reel { list, frames });
        }
        Ok(())
    }

    fn add_material(&mut self, name: &str, flags: u32) -> Result<()> {
        // Searching the folders for its texture is the greater cost.
        self.import.spend_records(100)?;
        let (name, has) = (file_name(name), |flag: u32| flags & flag != 0);
        let image = self.import.texture(self.find_texture(name), name);
        let image = image.or_else(|| has(TRANSLUCENT).then(|| texture_stand_in(name).into()));
        let mut material = Material::solid(if image.is_some() { [1.0; 4] } else { GREY });
        let pass = &mut material.pass;
        let edge = if has(ZERO_BORDER) { Wrap::Border } else { Wrap::Clamp };
        pass.textures.extend(image.map(|image| TextureStage {
            images: vec![image],
            wrap: REPEAT.map(|flag| if has(flag) { Wrap::Repeat } else { edge }),
            mipmaps: if has(NO_MIPMAPS) { Mipmaps::None } else { Mipmaps::Linear },
            alpha: if has(TRANSLUCENT) { Combine::default() } else { UNCHANGED },
            ..TextureStage::default()
        }));
        pass.lighting.take_if(|_| has(SELF_LIT));
        pass.depth_write = !has(TRANSLUCENT);
        if has(TRANSLUCENT) && has(ADDITIVE) {
            pass.blend = Blend::Add;
        } else if has(TRANSLUCENT) && has(SUBTRACTIVE) {
            let (source, destination) = (BlendFactor::Zero, BlendFactor::OneMinusSourceColor);
            pass.blend = Blend::from_rule(BlendRule { source, destination, operation: BlendOperation::Add });
            let operation = CombineOperation::MixByAlpha(CombineInput::Current);
            let times_alpha =
                Combine { operation, a: CombineInput::Current, b: CombineInput::Fixed([0.0; 4]) };
            pass.textures.push(TextureStage { color: times_alpha, ..TextureStage::default() });
        }
        self.data.materials.push(material);
        Ok(())
    }

    /// Looks beside the shape, and then in each folder above it.
    fn find_texture(&self, name: &str) -> Option<File> {
        let is_image = |(_, extension): &(&str, &str)| IMAGE_EXTENSIONS.contains(&&*extension.to_lowercase());
        let stem = name.rsplit_once('.').filter(is_image).map(|(stem, _)| stem);
        let guesses = IMAGE_EXTENSIONS.map(|extension| format!("{}.{extension}", stem.unwrap_or(name)));
        let names = || stem.map(|_| name).into_iter().chain(guesses.iter().map(String::as_str));
        let (files, shape) = (self.import.files, self.import.file);
        (0..=shape.folder().split_terminator('/').count())
            .find_map(|climb| names().find_map(|name| files.beside(&("../".repeat(climb) + name), shape)))
    }
}

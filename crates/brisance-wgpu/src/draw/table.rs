//! A frame's styles and passes, as `tables.wgsl` and `quad.wgsl` read them.

use brisance_effect::{
    Blend, BlendFactor, ColorSource, ColorSpace, Compare, Cull, Facing, Lighting, Pass, Spin, TextureStage,
};
use brisance_raster::shared::{Reading, image_at, transform_at};
use brisance_raster::{Assets, Scene};
use brisance_sim::{Camera, Material, Style};
use bytemuck::{Pod, Zeroable};

use super::atlas::{Atlas, Words};
use super::blend::Fade;
use super::flags::{self, those};
use super::shader::constants;
use crate::Error;
use crate::link::Link;

/// How many entries a style takes.
const STYLE_ENTRIES: usize = 4;
/// The bytes that a shader may read from the start of a pass.
pub const PASS_SIZE: usize = size_of::<PassHead>() + flags::MAX_STAGES as usize * size_of::<PassStage>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PassHead {
    coat: u32,
    owner: u32,
    alpha_threshold: f32,
    distortion: f32,
    fades: [f32; 4],
    neutral: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PassStage {
    matrix: [f32; 4],
    shift: [f32; 2],
    frames: [u32; 2],
    image: Words,
    constants: [[[f32; 4]; 3]; 2],
}

/// Whether a material is one of those that a single pipeline draws together: the common ones, also if soft or lit.
pub fn is_shared(material: &Material, scene: &Scene) -> bool {
    let [pass] = &material.passes[..] else { return false };
    Reading::new(pass, material.color_space, scene).simple().is_some()
        && (pass.depth_test, pass.cull, pass.distortion) == (Compare::LessEqual, Cull::None, None)
}

/// Where the images of stages come from, and where they go.
pub struct Images<'a> {
    pub link: &'a mut Link,
    pub atlas: &'a mut Atlas,
    pub assets: &'a dyn Assets,
}

impl Images<'_> {
    pub fn get(
        &mut self,
        name: Option<&String>,
        reading: &Reading,
        stage: &TextureStage,
    ) -> Result<Words, Error> {
        let image = name.and_then(|name| self.assets.texture(name));
        self.atlas.words(self.link, image, reading.recipe(stage), stage)
    }
}

/// What the styles of a material know of its first pass.
#[derive(Clone, Copy, Default)]
pub struct Coat {
    /// In the table.
    pub index: u32,
    /// Its first image, with its flags among the image's own.
    pub image: Words,
}

/// What a pass is drawn on.
#[derive(Clone, Copy)]
pub enum Wearer {
    /// The sprites whose styles have this coat; or its own, if it is their first.
    Sprites(Option<u32>),
    Faces,
}

/// Readers never make a pass that fails this, but models and frames can be made by hand.
pub fn check(pass: &Pass, wearer: Wearer) -> Result<(), Error> {
    if pass.textures.len() > flags::MAX_STAGES as usize {
        Err(Error::Usage("a pass has more texture stages than an effect may"))
    } else if pass.distortion.is_some() && matches!(wearer, Wearer::Faces) {
        Err(Error::Usage("the material of a model cannot distort"))
    } else {
        Ok(())
    }
}

#[derive(Default)]
pub struct Table {
    /// The styles, and then the coats.
    pub entries: Vec<[u32; 4]>,
    /// The contents of a uniform buffer.
    pub passes: Vec<u8>,
    scene: Scene,
    time: f64,
}

impl Table {
    /// Leaves room for so many styles.
    pub fn start(&mut self, styles: usize, scene: Scene, time: f64) {
        self.entries.clear();
        self.entries.resize(styles * STYLE_ENTRIES, [0; 4]);
        self.passes.clear();
        (self.scene, self.time) = (scene, time);
    }

    pub fn set_style(&mut self, index: usize, style: &Style, coat: Coat, is_shared: bool, camera: &Camera) {
        let flags = those([
            (flags::ALONG, style.facing == Facing::Along),
            (flags::ACROSS, style.facing == Facing::Across),
            (flags::HAS_AXIS, style.axis.is_some()),
            (flags::TOWARD_EYE, style.toward_eye),
            (flags::SPINS_QUAD, style.spin == Spin::Quad),
            (flags::MIRRORED, style.mirror),
            (flags::SHARED, is_shared),
        ]);
        let ribbon = style.ribbon.map_or(0, |ribbon| {
            those([
                (flags::RIBBON, true),
                (flags::RIBBON_HAS_AXIS, ribbon.has_axis),
                (flags::RING, ribbon.ring),
                (flags::REPEATS, ribbon.repeats),
                (flags::FADES_ENDS, ribbon.fade_ends),
            ])
        });
        let with = |[x, y, z]: [f32; 3], last: u32| [x.to_bits(), y.to_bits(), z.to_bits(), last];
        let up = style.up.unwrap_or(if style.facing == Facing::Camera { camera.up } else { [0.0, 1.0, 0.0] });
        let ([left, top], [columns, rows]) = (style.pivot.map(f32::to_bits), style.sheet.map(u32::from));
        self.entries[index * STYLE_ENTRIES..][..STYLE_ENTRIES].copy_from_slice(&[
            with(style.axis.unwrap_or_default(), flags | ribbon),
            with(up, f32::from(style.frame_steps).to_bits()),
            [left, top, columns | rows << 16, coat.index],
            coat.image,
        ]);
    }

    /// All that a shared material needs.
    pub fn add_coat(
        &mut self,
        reading: &Reading,
        wearer: Wearer,
        images: &mut Images,
    ) -> Result<Coat, Error> {
        let (pass, index, is_face) = (reading.pass, self.entries.len(), matches!(wearer, Wearer::Faces));
        let lighting = if is_face { reading.lighting_in_scene() } else { reading.lighting() };
        let converts = |from| reading.color_space == from && self.scene.color_space != from;
        let flags = those([
            (flags::DECODES, converts(ColorSpace::Stored)),
            (flags::ENCODES, converts(ColorSpace::Linear)),
            (flags::WEIGHS, pass.blend.color_rule().source == BlendFactor::SourceAlpha),
            (flags::COVERS, reading.over().is_none_or(|over| over.covers_destination)),
            (flags::OPAQUE, pass.blend == Blend::Opaque),
            (flags::LIT, lighting.is_some()),
        ]);
        self.entries.push([flags, pass.soft.to_bits(), reading.lit_ceiling().to_bits(), 0]);
        let sources = lighting
            .map_or([ColorSource::Particle; 3], |Lighting { emissive, ambient, diffuse }| {
                [emissive, ambient, diffuse]
            });
        let fixed_and_factor = |source| match source {
            ColorSource::Particle => [[0.0; 4], [1.0; 4]],
            ColorSource::Share(share) => [[0.0; 4], [share, share, share, 1.0]],
            ColorSource::Fixed(color) => [color, [0.0; 4]],
        };
        self.entries
            .extend(sources.into_iter().flat_map(fixed_and_factor).map(|color| color.map(f32::to_bits)));
        let mut image = match pass.textures.first() {
            Some(stage) => {
                self.entries[index][3] = self.add_frames(reading, stage, images)?[1];
                images.get(image_at(stage, self.time), reading, stage)?
            }
            None => images.atlas.white(images.link)?,
        };
        image[2] |= flags;
        Ok(Coat { index: index as u32, image })
    }

    /// For a pass with a pipeline of its own. Returns its coat, and its offset in the uniform buffer.
    pub fn add_pass(
        &mut self,
        reading: &Reading,
        wearer: Wearer,
        images: &mut Images,
    ) -> Result<(Coat, u32), Error> {
        check(reading.pass, wearer)?;
        let (pass, coat) = (reading.pass, self.add_coat(reading, wearer, images)?);
        let (fades, neutral) = match Fade::of(reading) {
            Fade::Towards { fades, neutral } => (fades, neutral),
            Fade::Premultiplied | Fade::AllOrNothing => Default::default(),
        };
        let offset = self
            .passes
            .len()
            .next_multiple_of(images.link.limits.min_uniform_buffer_offset_alignment as usize);
        self.passes.resize(offset, 0);
        self.passes.extend(bytemuck::bytes_of(&PassHead {
            coat: coat.index,
            owner: if let Wearer::Sprites(Some(owner)) = wearer { owner } else { coat.index },
            alpha_threshold: pass.alpha_test.map_or(0.0, |test| test.value),
            distortion: pass.distortion.unwrap_or(0.0),
            fades,
            neutral,
        }));
        for stage in &pass.textures {
            let transform = transform_at(&stage.transform, self.time);
            let stage = PassStage {
                matrix: transform.matrix2.to_cols_array(),
                shift: transform.translation.into(),
                frames: if let Wearer::Faces = wearer {
                    [0; 2]
                } else {
                    self.add_frames(reading, stage, images)?
                },
                image: images.get(image_at(stage, self.time), reading, stage)?,
                constants: [stage.color, stage.alpha].map(|combine| constants(reading.combine(combine))),
            };
            self.passes.extend(bytemuck::bytes_of(&stage));
        }
        Ok((coat, offset as u32))
    }

    /// Adds the images that a sprite's frame picks from, if any. Returns the first one's index, and their number.
    fn add_frames(
        &mut self,
        reading: &Reading,
        stage: &TextureStage,
        images: &mut Images,
    ) -> Result<[u32; 2], Error> {
        let first = self.entries.len();
        for name in stage.images.iter().filter(|_| stage.by_frame) {
            self.entries.push(images.get(Some(name), reading, stage)?);
        }
        Ok([first as u32, (self.entries.len() - first) as u32])
    }
}

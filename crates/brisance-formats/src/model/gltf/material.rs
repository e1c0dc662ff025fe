//! Materials, as matte surfaces that may glow.

use std::ops::Range;

use ::gltf::json::material::AlphaMode;
use ::gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index};
use brisance_effect::model::Material;
use brisance_effect::{AlphaTest, Blend, Compare, Cull, Filter, Mipmaps, Pass, TextureStage, Wrap};
use glam::{Affine2, Vec2};

use super::{Lowering, Resource, get, known};
use crate::model::{ModelError, Result, UNCHANGED};

impl Lowering<'_, '_> {
    /// The model's materials for one of the file's: the surface, and then its glow if it has one.
    pub fn material(&mut self, index: Option<Index<json::Material>>) -> Result<Range<usize>> {
        let (key, first) = (index.map(|index| index.value()), self.data.materials.len());
        if let Some(lowered) = self.materials.get(&key) {
            return Ok(lowered.clone());
        }
        self.import.spend_records(100)?;
        let default = json::Material::default();
        let source = index.map_or(Ok(&default), |index| get(&self.root.materials, index, "material"))?;
        let surface = self.surface(source)?;
        let glow = self.glow(source, &surface)?;
        self.data.materials.extend([surface].into_iter().chain(glow));
        self.materials.insert(key, first..self.data.materials.len());
        Ok(first..self.data.materials.len())
    }

    fn surface(&mut self, source: &json::Material) -> Result<Material> {
        let (base, mode) = (&source.pbr_metallic_roughness, known(&source.alpha_mode, "alpha mode")?);
        let Material { mut pass, mut color } = Material::solid(base.base_color_factor.0);
        pass.textures.extend(self.stage(base.base_color_texture.as_ref())?);
        pass.lighting.take_if(|_| is_unlit(source));
        pass.cull = if source.double_sided { Cull::None } else { Cull::Back };
        match mode {
            AlphaMode::Opaque => {
                color[3] = 1.0;
                pass.textures.iter_mut().for_each(|stage| stage.alpha = UNCHANGED);
            }
            AlphaMode::Mask => {
                let value = source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
                pass.alpha_test = Some(AlphaTest { keep: Compare::GreaterEqual, value });
                pass.blend = Blend::Opaque;
            }
            AlphaMode::Blend => pass.depth_write = false,
        }
        Ok(Material { pass, color })
    }

    /// Light that is added wherever the surface is drawn.
    fn glow(&mut self, source: &json::Material, surface: &Material) -> Result<Option<Material>> {
        let strength =
            source.extensions.as_ref().and_then(|extensions| extensions.emissive_strength.as_ref());
        let [r, g, b] =
            source.emissive_factor.0.map(|light| light * strength.map_or(1.0, |it| it.emissive_strength.0));
        if r.max(g).max(b) <= 0.0 || is_unlit(source) {
            return Ok(None);
        }
        let cutouts = surface.pass.textures.iter().filter(|stage| stage.alpha != UNCHANGED);
        let cutouts = cutouts.map(|stage| TextureStage { color: UNCHANGED, ..stage.clone() });
        let own = self
            .stage(source.emissive_texture.as_ref())?
            .map(|stage| TextureStage { alpha: UNCHANGED, ..stage });
        let textures = cutouts.chain(own).collect();
        let pass =
            Pass { blend: Blend::Add, lighting: None, depth_write: false, textures, ..surface.pass.clone() };
        Ok(Some(Material { pass, color: [r, g, b, surface.color[3]] }))
    }

    /// The set of texture coordinates that a material reads, and what it does to them.
    pub fn uv_source(&self, material: Option<Index<json::Material>>) -> Result<(u32, Affine2)> {
        let material = material.map(|index| get(&self.root.materials, index, "material")).transpose()?;
        let info = material.and_then(|it| {
            it.pbr_metallic_roughness.base_color_texture.as_ref().or(it.emissive_texture.as_ref())
        });
        let set = info.map_or(0, |info| info.tex_coord);
        let Some(change) = info.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref()) else {
            return Ok((set, Affine2::IDENTITY));
        };
        let (sine, cosine) = libm::sincosf(change.rotation.0);
        let [across, down] = change.scale.0;
        let columns = [Vec2::new(cosine, -sine) * across, Vec2::new(sine, cosine) * down];
        Ok((
            change.tex_coord.unwrap_or(set),
            Affine2::from_cols(columns[0], columns[1], change.offset.0.into()),
        ))
    }

    /// There is none if the image is missing.
    fn stage(&mut self, info: Option<&Info>) -> Result<Option<TextureStage>> {
        let Some(info) = info else { return Ok(None) };
        let (texture, default) =
            (get(&self.root.textures, info.index, "texture")?, json::texture::Sampler::default());
        let sampler =
            texture.sampler.map_or(Ok(&default), |index| get(&self.root.samplers, index, "sampler"))?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let filter = match sampler.mag_filter {
            Some(Checked::Valid(MagFilter::Nearest)) => Filter::Nearest,
            _ => Filter::Linear,
        };
        let mipmaps = match sampler.min_filter {
            Some(Checked::Valid(MinFilter::Nearest | MinFilter::Linear)) => Mipmaps::None,
            _ => Mipmaps::Linear,
        };
        let image = self.image(texture.source)?;
        Ok(image.map(|image| TextureStage {
            images: vec![image],
            wrap,
            filter,
            mipmaps,
            ..TextureStage::default()
        }))
    }

    fn image(&mut self, index: Index<json::Image>) -> Result<Option<String>> {
        if let Some(name) = self.images.get(&index.value()) {
            return Ok(name.clone());
        }
        let (image, label) = (get(&self.root.images, index, "image")?, format!("image{}", index.value()));
        let (found, written) = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => match self.resolve(uri)? {
                Resource::Inline(bytes) => (Some(self.import.file.embedded(&label, &bytes)), label),
                Resource::Outside(found, path) => (found, path),
            },
            (None, Some(view)) => {
                let (buffer, range, _) = self.view(view)?;
                self.import.spend_bytes(range.len())?;
                (Some(self.import.file.embedded(&label, &buffer[range])), label)
            }
            (None, None) => return Err(ModelError::damaged("one of its images has no data")),
        };
        let name = self.import.texture(found, &written);
        self.images.insert(index.value(), name.clone());
        Ok(name)
    }
}

fn is_unlit(material: &json::Material) -> bool {
    material.extensions.as_ref().is_some_and(|extensions| extensions.unlit.is_some())
}

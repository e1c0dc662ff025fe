//! One array texture with every image, so that a draw need not be split for them.
//!
//! Each mipmap level is a rectangle of its own, with a frame of what lies beyond its edges. The largest is at
//! the left, and the others go down its right side. Shaders choose a level and fold coordinates themselves,
//! and leave the hardware a bilinear read.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use brisance_effect::{Filter, Image, Mipmaps, TextureStage, Wrap};
use brisance_raster::shared::{FULL, Level, Recipe, Texture};
use half::f16;

use super::flags::{self, those};
use super::shelves::{Shelves, Size};
use crate::Error;
use crate::link::{Link, Shape};

/// An image and the way to read it, as shaders take it: its corner, its size, its layer with flags and with its
/// last level in the top four bits, and the bias of its levels.
pub type Words = [u32; 4];

/// How many layers those words can tell apart.
const MAX_LAYERS: u32 = 1 << 12;

#[derive(Clone, Copy)]
struct Region {
    corner: wgpu::Origin3d,
    /// Of the largest level, without its frame.
    size: [u32; 2],
    levels: u32,
}

struct Entry {
    /// It keeps another image from taking the same address.
    image: Weak<Image>,
    regions: Vec<(Recipe, Option<Region>)>,
}

#[derive(Default)]
pub struct Atlas {
    view: Option<wgpu::TextureView>,
    shelves: Shelves,
    /// By the image's address.
    entries: HashMap<usize, Entry>,
    white: Option<Region>,
    /// Whether it has run out of room since it was last tidied, and whether it then could not grow.
    was_full: bool,
    was_stuck: bool,
}

impl Atlas {
    /// Starts afresh if most of the room is taken by images that their owners have dropped, or if any is
    /// and it cannot grow.
    /// Views keep the texture that they were uploaded with.
    pub fn tidy(&mut self) {
        if std::mem::take(&mut self.was_full) {
            let texels = |is_kept: bool| -> u64 {
                let entries =
                    self.entries.values().filter(|entry| (entry.image.strong_count() > 0) == is_kept);
                let regions = entries.flat_map(|entry| &entry.regions).filter_map(|(_, region)| *region);
                regions.map(|Region { size: [width, height], .. }| u64::from(width * height)).sum()
            };
            if texels(false) > if self.was_stuck { 0 } else { texels(true) } {
                *self = Self::default();
            }
        }
    }

    pub fn view(&mut self, link: &mut Link) -> Result<wgpu::TextureView, Error> {
        self.white(link)?;
        self.view.clone().ok_or(Error::OutOfMemory)
    }

    /// What a stage without an image reads.
    pub fn white(&mut self, link: &mut Link) -> Result<Words, Error> {
        if self.white.is_none() {
            let recipe = Recipe { wrap: [Wrap::Clamp; 2], border: [0; 4], decodings: 0 };
            self.white = self.add(link, &Image::from_fn(1, 1, |_, _| [255; 4]), recipe)?;
        }
        Ok(self.white.map_or([0; 4], |region| region.words(&TextureStage::default())))
    }

    /// Uploads an image, unless that was done before.
    pub fn words(
        &mut self,
        link: &mut Link,
        image: Option<Arc<Image>>,
        recipe: Recipe,
        stage: &TextureStage,
    ) -> Result<Words, Error> {
        let Some(image) = image else { return self.white(link) };
        let address = Arc::as_ptr(&image).addr();
        let known =
            self.entries.get(&address).and_then(|entry| entry.regions.iter().find(|made| made.0 == recipe));
        let region = match known {
            Some(&(_, region)) => region,
            None => {
                let region = self.add(link, &image, recipe)?;
                let new = || Entry { image: Arc::downgrade(&image), regions: Vec::new() };
                self.entries.entry(address).or_insert_with(new).regions.push((recipe, region));
                region
            }
        };
        region.map_or_else(|| self.white(link), |region| Ok(region.words(stage)))
    }

    fn add(&mut self, link: &mut Link, image: &Image, recipe: Recipe) -> Result<Option<Region>, Error> {
        let Some(Texture { levels }) = Texture::new(image, recipe) else { return Ok(None) };
        let most = link.limits.max_texture_dimension_2d;
        let fits = |first: &usize| extent(&levels[*first..]).iter().all(|&side| side <= most);
        let levels = &levels[(0..levels.len()).find(fits).unwrap_or(0)..];
        let (corner, texture) = self.find_room(link, extent(levels))?;
        let size = sides(&levels[0]);
        for (index, level) in levels.iter().enumerate() {
            let [x, y] = offset(size, index as u32);
            let origin = wgpu::Origin3d { x: corner.x + x, y: corner.y + y, z: corner.z };
            let [width, height] = sides(level).map(|side| side + 2);
            let rows = level.words.chunks(level.stride).take(height as usize);
            let halves: Vec<_> = rows
                .flat_map(|row| &row[..width as usize * 2])
                .map(|word| {
                    [word & 0xffff, word >> 16].map(|channel| f16::from_f32(channel as f32 / FULL).to_bits())
                })
                .collect();
            link.write_texels(&texture, origin, [width, height], bytemuck::cast_slice(&halves));
        }
        Ok(Some(Region { corner, size, levels: levels.len() as u32 }))
    }

    fn find_room(
        &mut self,
        link: &mut Link,
        extent: [u32; 2],
    ) -> Result<(wgpu::Origin3d, wgpu::Texture), Error> {
        loop {
            if let Some(view) = &self.view
                && let Some(corner) = self.shelves.take(extent)
            {
                return Ok((corner, view.texture().clone()));
            }
            self.was_full = true;
            let mut size = self.shelves.size.grown(extent, link.limits.max_texture_dimension_2d);
            if link.is_opengl {
                size.layers = size.layers.max(2);
            }
            let outcome = self.grow(link, size);
            self.was_stuck = outcome.is_err();
            outcome?;
        }
    }

    fn grow(&mut self, link: &mut Link, size: Size) -> Result<(), Error> {
        let what = "the atlas of the effects' textures";
        Error::check_limit(what, "max_texture_array_layers", size.layers.into(), MAX_LAYERS.into())?;
        let shape = Shape::written(size.page, wgpu::TextureFormat::Rgba16Float).copied();
        let view = link.texture(what, Shape { layers: Some(size.layers), ..shape })?;
        if let Some(old) = self.view.as_ref().map(wgpu::TextureView::texture) {
            let mut encoder = link.device.create_command_encoder(&Default::default());
            for z in 0..old.depth_or_array_layers() {
                let [from, to] = [old, view.texture()].map(|texture| wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { z, x: 0, y: 0 },
                    ..texture.as_image_copy()
                });
                encoder.copy_texture_to_texture(
                    from,
                    to,
                    wgpu::Extent3d { depth_or_array_layers: 1, ..old.size() },
                );
            }
            link.queue.submit([encoder.finish()]);
        }
        (self.view, self.shelves.size) = (Some(view), size);
        Ok(())
    }
}

impl Region {
    fn words(self, stage: &TextureStage) -> Words {
        let Self { corner, size: [width, height], levels } = self;
        let flags = those([
            (flags::REPEATS_U, stage.wrap[0] == Wrap::Repeat),
            (flags::REPEATS_V, stage.wrap[1] == Wrap::Repeat),
            (flags::MIRRORS_U, stage.wrap[0] == Wrap::Mirror),
            (flags::MIRRORS_V, stage.wrap[1] == Wrap::Mirror),
            (flags::NEAREST, stage.filter == Filter::Nearest),
            (flags::BLENDS_LEVELS, stage.mipmaps == Mipmaps::Linear),
        ]);
        let last = if stage.mipmaps == Mipmaps::None { 0 } else { levels - 1 };
        let bias = stage.mip_bias + if stage.mipmaps == Mipmaps::Nearest { 0.499 } else { 0.0 };
        [corner.x | corner.y << 16, width | height << 16, corner.z | flags | last << 28, bias.to_bits()]
    }
}

fn sides(level: &Level) -> [u32; 2] {
    level.size.map(|side| side as u32)
}

/// Where a level's frame starts, from that of the largest, which has this size.
fn offset([width, height]: [u32; 2], level: u32) -> [u32; 2] {
    level.checked_sub(1).map_or([0; 2], |above| [width + 2, height - (height >> above) + 3 * above])
}

/// The room that some levels take.
fn extent(levels: &[Level]) -> [u32; 2] {
    levels.iter().zip(0..).fold([0; 2], |extent, (level, index)| {
        let (corner, size) = (offset(sides(&levels[0]), index), sides(level));
        [0, 1].map(|axis| extent[axis].max(corner[axis] + size[axis] + 2))
    })
}

//! Reads saved sheets back, to put the parts of a job together.

use std::collections::BTreeMap;
use std::error::Error as Cause;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use brisance_effect::Image;
use serde_json::Value;

use super::atlas::{Atlas, FORMAT_VERSION, Size};
use super::cells::{check_pixels, clear_image, copy};
use super::layout::check_size;
use super::{Alpha, Cells, MAX_CELLS};
use crate::render::Error;

/// Several times what the most frames need.
const MAX_JSON_BYTES: u64 = 16 << 20;

impl Cells {
    /// The frames of sheets that were baked from ranges of one plan, which they must cover. Each is named by
    /// its PNG or its JSON. They may overlap, and have any order and layout.
    pub fn join(sheets: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut joined: Option<(PathBuf, Self)> = None;
        for path in sheets {
            let path = path.as_ref();
            let refuse =
                |why: &dyn std::fmt::Display| Error::Join(format!("cannot join `{}`: {why}", path.display()));
            let part = read(path).map_err(|why| refuse(&why))?;
            match &mut joined {
                None => joined = Some((path.into(), part)),
                Some((first, all)) => {
                    all.take(part).map_err(|why| refuse(&format!("{why} `{}`", first.display())))?;
                }
            }
        }
        let (_, all) = joined.ok_or_else(|| Error::Request("there are no sheets to join".into()))?;
        let is_missing = |index: &u32| !all.images.contains_key(index);
        let mut frames = 0..all.animation.frame_count;
        match frames.find(is_missing) {
            Some(first) => {
                let last = frames.take_while(is_missing).last().unwrap_or(first);
                Err(Error::Join(format!("cannot join the sheets: none has the range {first}-{last}")))
            }
            None => Ok(all),
        }
    }

    fn take(&mut self, part: Self) -> Result<(), String> {
        if part.animation != self.animation {
            return Err("its effects, options or version of Brisance are not those of".into());
        }
        for (index, image) in part.images {
            if self.images.get(&index).is_some_and(|known| *known != image) {
                return Err(format!("its frame {index} differs from that of an earlier sheet; the first is"));
            }
            self.images.insert(index, image);
        }
        Ok(())
    }
}

fn read(path: &Path) -> Result<Cells, Box<dyn Cause>> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let (json, png) = if is_json {
        (path.into(), path.with_extension("png"))
    } else {
        (path.with_extension("json"), path.into())
    };
    let Atlas { frames, meta, .. } = read_atlas(open(&json)?)?;
    let animation = meta.animation;
    let cell = [animation.cell_size.w, animation.cell_size.h];
    if !(1..=MAX_CELLS).contains(&animation.frame_count) || cell.contains(&0) || animation.fps <= 0.0 {
        return Err("its frame count, frame rate or cell size is impossible".into());
    }
    check_pixels(animation.frame_count, cell)?;
    let sheet = read_png(open(&png)?, meta.size)?;
    let mut images = BTreeMap::new();
    for (name, entry) in frames {
        let (from, to) = (entry.frame, entry.sprite_source_size);
        let fits =
            from.lies_within(meta.size) && to.lies_within(animation.cell_size) && from.size() == to.size();
        if !fits || entry.rotated || entry.index >= animation.frame_count || images.contains_key(&entry.index)
        {
            return Err(format!("the frame `{name}` is not as it was baked").into());
        }
        let mut image = clear_image(cell);
        copy(&sheet, from, &mut image, [to.x, to.y]);
        if animation.alpha == Alpha::Straight {
            image
                .rgba
                .as_chunks_mut::<4>()
                .0
                .iter_mut()
                .filter(|pixel| pixel[3] == 0)
                .for_each(|bled| *bled = [0; 4]);
        }
        images.insert(entry.index, image);
    }
    Ok(Cells { animation, images })
}

fn open(path: &Path) -> Result<File, String> {
    File::open(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))
}

fn read_atlas(file: File) -> Result<Atlas, Box<dyn Cause>> {
    let mut text = String::new();
    if file.take(MAX_JSON_BYTES + 1).read_to_string(&mut text)? as u64 > MAX_JSON_BYTES {
        return Err(format!("its JSON is larger than the limit of {} MiB", MAX_JSON_BYTES >> 20).into());
    }
    let damaged = |error| format!("its JSON is damaged: {error}");
    let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
    match json["meta"]["formatVersion"].as_u64() {
        Some(version) if version == u64::from(FORMAT_VERSION) => {
            Ok(serde_json::from_value(json).map_err(damaged)?)
        }
        Some(version) => {
            Err(format!("it has format {version}, and this Brisance reads {FORMAT_VERSION}").into())
        }
        None => Err("it is not a sheet that Brisance baked".into()),
    }
}

fn read_png(file: File, Size { w, h }: Size) -> Result<Image, Box<dyn Cause>> {
    check_size([w, h])?;
    let damaged = |error| format!("its PNG is damaged: {error}");
    let mut decoder = png::Decoder::new(BufReader::new(file));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(damaged)?;
    if reader.info().size() != (w, h)
        || reader.output_color_type() != (png::ColorType::Rgba, png::BitDepth::Eight)
    {
        return Err(
            format!("its PNG is not the {w}x{h} picture with 8-bit RGBA that its JSON describes").into()
        );
    }
    let mut image = clear_image([w, h]);
    reader.next_frame(&mut image.rgba).map_err(damaged)?;
    Ok(image)
}

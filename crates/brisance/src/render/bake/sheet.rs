//! Cells on one picture, and its two files.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use brisance_effect::{Image, IndexMap};

use super::atlas::{Animation, Atlas, Entry, FORMAT_VERSION, Meta, Rect, Size};
use super::bleed::bleed;
use super::cells::{clear_image, copy};
use super::{Alpha, Cells, Layout};
use crate::render::Error;
use crate::render::output::folder_of;
use crate::staging::{Staging, WriteError};

/// A picture that holds the frames of an animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    image: Image,
    animation: Animation,
    /// For each frame, its number, the part of its cell that is kept, and where that is.
    frames: Vec<(u32, Rect, [u32; 2])>,
}

impl Cells {
    /// Lays them out on a sheet.
    pub fn arrange(&self, layout: &Layout) -> Result<Sheet, Error> {
        let places = layout.place(&self.images.values().collect::<Vec<_>>())?;
        let (mut image, mut frames, padding) = (clear_image(places.size), Vec::new(), layout.padding);
        for ((index, cell), (part, corner @ [x, y])) in self.frames().zip(places.cells) {
            copy(cell, part, &mut image, corner);
            if self.animation.alpha == Alpha::Straight {
                let (w, h) = (part.w + 2 * padding, part.h + 2 * padding);
                bleed(&mut image, Rect { x: x - padding, y: y - padding, w, h });
            }
            frames.push((index, part, corner));
        }
        Ok(Sheet { image, animation: self.animation.clone(), frames })
    }
}

impl Sheet {
    /// The picture, with the plan's kind of alpha.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Where the JSON of a sheet at this path goes. Fails if a sheet cannot be saved by that name.
    pub fn json_path(path: impl AsRef<Path>) -> Result<PathBuf, Error> {
        names(path.as_ref()).map(|_| path.as_ref().with_extension("json"))
    }

    /// Writes a PNG, and beside it the JSON, which names the frames after it. On failure no file has changed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let (file, stem) = names(path)?;
        let failure = |error| WriteError(path.into(), error);
        let mut staging = Staging::new(folder_of(path))?;
        self.write_png(BufWriter::new(staging.create(file)?)).map_err(failure)?;
        let json =
            serde_json::to_string_pretty(&self.atlas(file, stem)).map_err(|error| failure(error.into()))?;
        staging.add(&format!("{stem}.json"), (json + "\n").as_bytes())?;
        Ok(staging.commit()?)
    }

    fn write_png(&self, mut sink: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(&mut sink, self.image.width, self.image.height);
        encoder.set_color(png::ColorType::Rgba);
        // Deflate's usual search would take longer than drawing did.
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.image.rgba)?;
        writer.finish()?;
        sink.flush()
    }

    fn atlas(&self, file: &str, stem: &str) -> Atlas {
        let animation = &self.animation;
        let entry = |&(index, part, [x, y]): &(u32, Rect, [u32; 2])| {
            let entry = Entry {
                frame: Rect { x, y, ..part },
                rotated: false,
                trimmed: part.size() != animation.cell_size,
                sprite_source_size: part,
                source_size: animation.cell_size,
                pivot: animation.pivot,
                anchor: animation.pivot,
                duration: animation.frame_duration(),
                index,
            };
            (format!("{stem}_{index:04}"), entry)
        };
        let frames: IndexMap<_, _> = self.frames.iter().map(entry).collect();
        let meta = Meta {
            app: "Brisance".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            format_version: FORMAT_VERSION,
            image: file.into(),
            format: "RGBA8888".into(),
            size: Size { w: self.image.width, h: self.image.height },
            scale: "1".into(),
            animation: animation.clone(),
        };
        Atlas { animations: [(stem.into(), frames.keys().cloned().collect())].into(), frames, meta }
    }
}

/// A sheet's file name, with and without its extension.
fn names(path: &Path) -> Result<(&str, &str), Error> {
    let file = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    match file.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() && extension.eq_ignore_ascii_case("png") => {
            Ok((file, stem))
        }
        _ => Err(Error::Request(format!(
            "a sheet's name must be text that ends in .png, and `{}` is not",
            path.display()
        ))),
    }
}

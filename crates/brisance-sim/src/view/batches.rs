//! How a frame splits into batches.

use std::sync::Arc;

use crate::{Batch, Material, SpriteRecord, Style};

/// What is known of the materials of some sprites.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Paint {
    One(u32),
    /// Several, which are all [common](Material::is_common).
    Mixed,
    /// Only their records can tell.
    #[default]
    Unknown,
}

/// Sprites that follow each other in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub len: u32,
    pub paint: Paint,
    /// Whether its sprites are on the GPU.
    pub remote: bool,
}

/// The materials of all effects so far, as frames number them.
#[derive(Debug, Default)]
pub struct Palette {
    pub materials: Vec<Arc<Material>>,
    /// For each, whether it can be in a mixed batch of a frame, and in one on the GPU.
    common: Vec<bool>,
    mixes_on_gpu: Vec<bool>,
}

impl Palette {
    pub fn number(&mut self, material: &Arc<Material>) -> u32 {
        self.materials.iter().position(|known| known == material).unwrap_or_else(|| {
            self.materials.push(material.clone());
            self.common.push(material.is_common());
            self.mixes_on_gpu.push(material.mixes_on_gpu());
            self.materials.len() - 1
        }) as u32
    }

    pub fn paint(&self, mut materials: impl Iterator<Item = u32> + Clone) -> Paint {
        match materials.clone().next() {
            Some(first) if materials.clone().all(|material| material == first) => Paint::One(first),
            _ if materials.all(|material| self.common[material as usize]) => Paint::Mixed,
            _ => Paint::Unknown,
        }
    }

    pub fn is_common(&self, paint: Paint) -> bool {
        paint == Paint::Mixed || matches!(paint, Paint::One(material) if self.common[material as usize])
    }

    /// Joins the runs of a frame's `sprites` wherever one pipeline can draw on.
    /// `on_gpu` takes in the runs that are there, each of which counts as one sprite.
    pub fn join(
        &self,
        runs: &[Run],
        sprites: &[SpriteRecord],
        styles: &[Style],
        on_gpu: bool,
        batches: &mut Vec<Batch>,
    ) {
        batches.clear();
        let mixes = if on_gpu { &self.mixes_on_gpu } else { &self.common };
        let (mut joiner, mut end) = (Joiner { materials: &self.materials, mixes, batches }, 0);
        for &Run { len, paint, remote } in runs.iter().filter(|run| on_gpu || !run.remote) {
            let (own, material) = (&sprites[end..][..len as usize], paint.material());
            match paint {
                _ if remote => joiner.add(1, material, false),
                Paint::Unknown => own.iter().enumerate().for_each(|(at, sprite)| {
                    joiner.add(1, Some(styles[usize::from(sprite.style)].material), at > 0);
                }),
                _ => joiner.add(own.len(), material, false),
            }
            end += own.len();
        }
    }
}

impl Paint {
    fn material(self) -> Option<u32> {
        if let Self::One(material) = self { Some(material) } else { None }
    }
}

struct Joiner<'a> {
    materials: &'a [Arc<Material>],
    mixes: &'a [bool],
    batches: &'a mut Vec<Batch>,
}

impl Joiner<'_> {
    #[inline(always)]
    fn add(&mut self, count: usize, material: Option<u32>, continues_run: bool) {
        let mixes = |material: Option<u32>| material.is_none_or(|material| self.mixes[material as usize]);
        // The passes of a material take turns over one instance's sprites, not over several instances'.
        let one_pass = || material.is_none_or(|own| self.materials[own as usize].passes.len() == 1);
        let start = self.batches.last().map_or(0, |last| last.sprites.end);
        match self.batches.last_mut() {
            Some(last) if mixes(last.material) && mixes(material) => {
                (last.sprites.end, last.material) =
                    (start + count, material.filter(|_| last.material == material));
            }
            Some(last) if last.material == material && (continues_run || one_pass()) => {
                last.sprites.end += count
            }
            _ => self.batches.push(Batch { sprites: start..start + count, material }),
        }
    }
}

//! The order in which a frame's sprites and faces are drawn.

use std::ops::Range;

use brisance_sim::Frame;

use crate::mesh::{Meshes, Patch};
use crate::view::View;

/// Things that are drawn one after another.
pub enum Run {
    /// Some sprites, and the number of their materials' pass.
    Sprites(Range<usize>, u32),
    /// Some faces, and their pipeline.
    Faces(Range<usize>, u32),
}

impl Run {
    pub fn items(&self) -> Range<usize> {
        let (Self::Sprites(items, _) | Self::Faces(items, _)) = self;
        items.clone()
    }
}

/// Solid faces come first. Sprites keep the frame's order, and each translucent patch of faces comes after
/// as many of them as are behind it: the right place wherever the sprites are themselves in order of depth.
pub fn runs(frame: &Frame, view: &View, meshes: &Meshes) -> Vec<Run> {
    let of_patch = |patch: &Patch| Run::Faces(patch.faces.clone(), patch.pipeline);
    let mut runs: Vec<_> = meshes.solid.iter().map(of_patch).collect();
    let mut waiting =
        meshes.translucent.iter().zip(sprites_behind(frame, view, &meshes.translucent)).peekable();
    let mut drawn = 0;
    for batch in frame.batches {
        let passes = batch.material.map_or(1, |material| frame.materials[material as usize].passes.len());
        let mut rest = batch.sprites.clone();
        while !rest.is_empty() {
            while let Some((patch, _)) = waiting.next_if(|&(_, behind)| behind <= drawn) {
                runs.push(of_patch(patch));
            }
            let count = waiting.peek().map_or(rest.len(), |&(_, behind)| rest.len().min(behind - drawn));
            runs.extend((0..passes as u32).map(|pass| Run::Sprites(rest.start..rest.start + count, pass)));
            (rest.start, drawn) = (rest.start + count, drawn + count);
        }
    }
    runs.extend(waiting.map(|(patch, _)| of_patch(patch)));
    runs
}

/// For each of some patches, from far to near, how many sprites are farther off.
fn sprites_behind(frame: &Frame, view: &View, patches: &[Patch]) -> Vec<usize> {
    let mut counts = vec![0; patches.len()];
    if patches.is_empty() {
        return counts;
    }
    for record in frame.batches.iter().flat_map(|batch| &frame.sprites[batch.sprites.clone()]) {
        let depth = view.project(record.position).z;
        if let Some(count) = counts.get_mut(patches.partition_point(|patch| patch.depth >= depth)) {
            *count += 1;
        }
    }
    (1..counts.len()).for_each(|index| counts[index] += counts[index - 1]);
    counts
}

//! The order in which a frame's sprites and faces are drawn.

use std::ops::Range;

use brisance_sim::{Batch, Frame};

use crate::mesh::{Meshes, Patch};
use crate::view::View;

/// Things that are drawn one after another.
pub enum Run {
    /// Some sprites of one batch.
    Sprites {
        /// Indices into the frame's sprites.
        sprites: Range<usize>,
        /// As in the batch.
        material: Option<u32>,
        /// The number of their materials' pass.
        pass: u32,
    },
    /// Some faces, and an index into [`Meshes::passes`].
    Faces(Range<usize>, u32),
}

impl Run {
    /// Its sprites or faces.
    pub fn items(&self) -> Range<usize> {
        let (Self::Sprites { sprites: items, .. } | Self::Faces(items, _)) = self;
        items.clone()
    }
}

/// A frame's runs. It keeps its memory from one frame to the next.
#[derive(Default)]
pub struct Order {
    runs: Vec<Run>,
    /// For each translucent patch, from far to near, how many sprites are farther off.
    behind: Vec<usize>,
}

impl Order {
    /// Solid faces come first. Sprites keep the frame's order, and each translucent patch of faces comes after
    /// as many of them as are behind it: the right place wherever the sprites are themselves in order of depth.
    pub fn of(&mut self, frame: &Frame, view: &View, meshes: &Meshes) -> &[Run] {
        self.count_behind(frame, view, &meshes.translucent);
        let (runs, of_patch) = (&mut self.runs, |patch: &Patch| Run::Faces(patch.faces.clone(), patch.pass));
        runs.clear();
        runs.extend(meshes.solid.iter().map(of_patch));
        let mut waiting = meshes.translucent.iter().zip(self.behind.iter().copied()).peekable();
        let mut drawn = 0;
        for &Batch { ref sprites, material } in frame.batches {
            let passes = material.map_or(1, |material| frame.materials[material as usize].passes.len());
            let mut rest = sprites.clone();
            while !rest.is_empty() {
                while let Some((patch, _)) = waiting.next_if(|&(_, behind)| behind <= drawn) {
                    runs.push(of_patch(patch));
                }
                let count = waiting.peek().map_or(rest.len(), |&(_, behind)| rest.len().min(behind - drawn));
                let sprites = rest.start..rest.start + count;
                runs.extend((0..passes as u32).map(|pass| Run::Sprites {
                    sprites: sprites.clone(),
                    material,
                    pass,
                }));
                (rest.start, drawn) = (rest.start + count, drawn + count);
            }
        }
        runs.extend(waiting.map(|(patch, _)| of_patch(patch)));
        runs
    }

    fn count_behind(&mut self, frame: &Frame, view: &View, patches: &[Patch]) {
        let counts = &mut self.behind;
        counts.clear();
        counts.resize(patches.len(), 0);
        if patches.is_empty() {
            return;
        }
        for record in frame.batches.iter().flat_map(|batch| &frame.sprites[batch.sprites.clone()]) {
            let depth = view.project(record.position).z;
            if let Some(count) = counts.get_mut(patches.partition_point(|patch| patch.depth >= depth)) {
                *count += 1;
            }
        }
        (1..counts.len()).for_each(|index| counts[index] += counts[index - 1]);
    }
}

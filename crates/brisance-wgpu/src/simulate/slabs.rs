//! Where a merged frame is cut, so that translucent meshes can be drawn among its sprites.
//!
//! As on the CPU, a mesh comes after as many sprites as are behind it. Only the device can count those, so it
//! does so for a few depths, and each batch gets a draw for each slab between two of them.

use brisance_sim::Frame;
use glam::Vec3;

const MOST_CUTS: usize = 15;
/// For all slabs of all batches.
const MOST_DRAWS: usize = 512;

#[derive(Debug, Default)]
pub struct Slabs {
    /// From far to near, the middle depth of each cluster of meshes.
    pub cuts: Vec<f32>,
    /// For each slab, the depth within which meshes come after it. Empty if there are no cuts.
    pub precedes: Vec<f32>,
    depths: Vec<f32>,
    starts: Vec<usize>,
}

impl Slabs {
    /// Clusters the meshes at the widest gaps between them. Which are translucent is not known here.
    pub fn plan(&mut self, frame: &Frame, batches: usize) {
        let Self { cuts, precedes, depths, starts } = self;
        cuts.clear();
        precedes.clear();
        let most = MOST_CUTS.min((MOST_DRAWS / batches.max(1)).saturating_sub(1));
        if most == 0 || frame.meshes.is_empty() {
            return;
        }
        depths.clear();
        depths.extend(
            frame.meshes.iter().map(|mesh| Vec3::from(mesh.position).dot(frame.camera.forward.into())),
        );
        depths.sort_unstable_by(|a, b| b.total_cmp(a));
        let gap = |start: usize| depths[start - 1] - depths[start];
        starts.clear();
        starts.extend((1..depths.len()).filter(|&start| gap(start) > 0.0));
        starts.sort_unstable_by(|&a, &b| gap(b).total_cmp(&gap(a)));
        starts.truncate(most - 1);
        starts.extend([0, depths.len()]);
        starts.sort_unstable();
        for &[start, end] in starts.array_windows() {
            cuts.push(depths[start].midpoint(depths[end - 1]));
            precedes.push(if start == 0 { f32::INFINITY } else { depths[start].midpoint(depths[start - 1]) });
        }
        precedes.push(f32::NEG_INFINITY);
    }
}

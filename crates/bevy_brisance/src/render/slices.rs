//! Bevy sorts whole items in its transparent pass, and Brisance draws all effects at once. So effects are cut
//! into slices of depth wherever something of Bevy's lies between them, and each slice is one item.

use std::ops::Range;

use bevy::math::DVec3;

use super::lens::Lens;

pub struct Slice {
    /// The depths of its instances' origins. The slices' ranges leave nothing out.
    pub depths: Range<f32>,
    /// The origin of its nearest instance, by which it is sorted.
    pub place: DVec3,
}

/// Keeps its memory from frame to frame.
#[derive(Default)]
pub struct Slicer {
    /// The depths of Bevy's own items, to be filled in before each cut.
    pub others: Vec<f32>,
    instances: Vec<(f32, DVec3)>,
    cuts: Vec<Cut>,
}

struct Cut {
    /// The first instance behind it.
    index: usize,
    has_other: bool,
    gap: f32,
}

impl Slicer {
    /// From near to far; none if there is no instance.
    pub fn cut(&mut self, lens: &Lens, mut origins: impl Iterator<Item = DVec3>, most: usize) -> Vec<Slice> {
        let Some(first) = origins.next() else { return Vec::new() };
        let Self { others, instances, cuts } = self;
        instances.clear();
        if lens.is_flat() || !others.is_empty() {
            let about = std::iter::once(first).chain(origins).filter(|&origin| lens.is_about(origin));
            instances.extend(about.map(|origin| (lens.depth_of(origin), origin)));
        }
        if instances.is_empty() {
            instances.push((lens.depth_of(first), first));
        }
        instances.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        others.sort_unstable_by(f32::total_cmp);

        // An effect is drawn over an item of the same depth.
        let in_front = |depth: f32| others.partition_point(|&other| other < depth);
        let gaps = instances.array_windows().zip(1..).map(|([(near, _), (far, _)], index)| Cut {
            index,
            has_other: in_front(*near) < in_front(*far),
            gap: far - near,
        });
        cuts.clear();
        // Opaque 2D meshes are not among the items, and each flat effect must meet them at its own depth.
        cuts.extend(gaps.filter(|cut| cut.has_other || (lens.is_flat() && cut.gap > 0.0)));
        cuts.sort_by(|a, b| b.has_other.cmp(&a.has_other).then(b.gap.total_cmp(&a.gap)));
        cuts.truncate(most.saturating_sub(1));
        cuts.sort_unstable_by_key(|cut| cut.index);

        let mut slices = vec![Slice { depths: f32::NEG_INFINITY..f32::INFINITY, place: instances[0].1 }];
        for (last, cut) in cuts.iter().enumerate() {
            let (depth, place) = instances[cut.index];
            slices[last].depths.end = depth - cut.gap / 2.0;
            slices.push(Slice { depths: slices[last].depths.end..f32::INFINITY, place });
        }
        slices
    }
}

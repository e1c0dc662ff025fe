//! What makes a model safe to pose.

use std::sync::Arc;

use super::{Interpolation, ModelData, Node, Part, Property, Track, VertexFrame};

/// Why some [`ModelData`] is no model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidModel {
    /// An index is out of range.
    #[error("it refers to {what} {index}, and has only {count}")]
    Index {
        /// The kind of thing referred to.
        what: &'static str,
        /// The index.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// The nodes are no tree.
    #[error("one of its nodes is its own ancestor")]
    Cycle,
    /// A track is empty, or its lists differ in length.
    #[error("one of its animations does not have a value for each key")]
    Keys,
}

fn within(
    what: &'static str,
    count: usize,
    indices: impl IntoIterator<Item = usize>,
) -> Result<(), InvalidModel> {
    let beyond = indices.into_iter().find(|&index| index >= count);
    beyond.map_or(Ok(()), |index| Err(InvalidModel::Index { what, index, count }))
}

pub(super) fn indices(data: &ModelData) -> Result<(), InvalidModel> {
    within("node", data.nodes.len(), data.nodes.iter().filter_map(|node| node.parent))?;
    data.parts.iter().try_for_each(|part| check_part(part, data))?;
    let mut tracks = data.animations.iter().flat_map(|animation| &animation.tracks);
    tracks.try_for_each(|track| check_track(track, data))
}

fn check_part(part: &Part, data: &ModelData) -> Result<(), InvalidModel> {
    within("node", data.nodes.len(), part.node)?;
    let is_alike = |a: &VertexFrame, b: &VertexFrame| {
        Arc::ptr_eq(&a.faces, &b.faces) && a.positions.len() == b.positions.len()
    };
    for frame in part.vertex_frames.chunk_by(is_alike).map(|alike| &alike[0]) {
        within("material", data.materials.len(), frame.faces.iter().map(|faces| faces.material))?;
        let corners = frame.faces.iter().flat_map(|faces| faces.triangles.as_flattened());
        within("vertex", frame.positions.len(), corners.map(|&corner| corner as usize))?;
    }
    let Some(skin) = &part.skin else { return Ok(()) };
    let vertices = part.vertex_frames.iter().map(|frame| frame.positions.len()).min().unwrap_or(0);
    within("node", data.nodes.len(), skin.bones.iter().map(|bone| bone.node))?;
    within("bone", skin.bones.len(), skin.weights.iter().map(|weight| weight.bone as usize))?;
    within("vertex", vertices, skin.weights.iter().map(|weight| weight.vertex as usize))
}

fn check_track(track: &Track, data: &ModelData) -> Result<(), InvalidModel> {
    let keys = track.times.len();
    let lacks_slopes = matches!(&track.interpolation, Interpolation::Cubic(slopes) if slopes.len() != keys);
    if keys == 0 || track.values.len() != keys || lacks_slopes {
        return Err(InvalidModel::Keys);
    }
    match track.property {
        Property::Translation | Property::Rotation | Property::Scale | Property::ScaleAxes => {
            within("node", data.nodes.len(), [track.target])
        }
        Property::Visibility | Property::VertexFrame | Property::UvFrame => {
            within("part", data.parts.len(), [track.target])
        }
        Property::Morph(morph) => {
            within("part", data.parts.len(), [track.target])?;
            within("morph", data.parts[track.target].morphs.len(), [morph])
        }
        Property::Material => within("material", data.materials.len(), [track.target]),
    }
}

pub(super) fn parents_first(nodes: &[Node]) -> Result<Vec<usize>, InvalidModel> {
    let (mut order, mut is_placed) = (Vec::with_capacity(nodes.len()), vec![false; nodes.len()]);
    for start in 0..nodes.len() {
        let placed = order.len();
        let ancestry = std::iter::successors(Some(start), |&node| nodes[node].parent);
        order.extend(ancestry.take_while(|&node| !is_placed[node]).take(nodes.len() + 1));
        if order.len() > nodes.len() {
            return Err(InvalidModel::Cycle);
        }
        order[placed..].reverse();
        order[placed..].iter().for_each(|&node| is_placed[node] = true);
    }
    Ok(order)
}

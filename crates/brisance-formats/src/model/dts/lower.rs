//! A shape's most detailed level, as a model.

use std::collections::HashMap;

use brisance_effect::ColorSpace;
use brisance_effect::model::{ModelData, Node, Part};

use super::material::Palette;
use super::stream::{float, index, item, link, slice};
use super::{Shape, rotation, vector};
use crate::model::{Import, Result};

/// A model in the making.
pub struct Lowering<'a, 'b> {
    pub shape: &'a Shape<'a>,
    pub import: &'a mut Import<'b>,
    pub data: ModelData,
    pub palette: Palette,
    /// The part that each drawn object became.
    pub part_of: HashMap<usize, usize>,
}

pub fn lower(shape: &Shape, import: &mut Import) -> Result<ModelData> {
    let data = ModelData { color_space: ColorSpace::Stored, ..ModelData::default() };
    let mut lowering =
        Lowering { shape, import, data, palette: Palette::new(shape), part_of: HashMap::new() };
    lowering.nodes()?;
    lowering.parts()?;
    for sequence in &shape.sequences {
        let animation = lowering.animation(sequence)?;
        lowering.data.animations.push(animation);
    }
    Ok(lowering.data)
}

impl Lowering<'_, '_> {
    fn nodes(&mut self) -> Result<()> {
        let shape = self.shape;
        self.import.spend_records(shape.nodes.len())?;
        let rests = shape.rest_translations.iter().zip(shape.rest_rotations);
        self.data.nodes.extend(shape.nodes.iter().zip(rests).map(|(node, (translation, turn))| Node {
            parent: link(node[1]),
            translation: vector(translation),
            rotation: rotation(turn),
            ..Node::default()
        }));
        Ok(())
    }

    fn parts(&mut self) -> Result<()> {
        let shape = self.shape;
        // The others are collision data and impostors.
        let drawn = shape.details.iter().filter(|detail| detail.size >= 0.0);
        let drawn = drawn.filter_map(|detail| Some((detail, detail.subshape?)));
        let Some((detail, subshape)) = drawn.rev().max_by(|(a, _), (b, _)| a.size.total_cmp(&b.size)) else {
            return Ok(());
        };
        let first = index(*item(shape.first_objects, subshape, "a subshape")?);
        let objects = slice(shape.objects, first, index(shape.object_counts[subshape]), "objects")?;
        for (object, &[_, mesh_count, first_mesh, node, ..]) in (first..).zip(objects) {
            if detail.mesh_slot >= index(mesh_count) {
                continue;
            }
            let number = index(first_mesh).saturating_add(detail.mesh_slot);
            let Some(mesh) = item(&shape.meshes, number, "a mesh")? else { continue };
            let mut part = Part { node: link(node), ..self.part(mesh)? };
            if let Some(&[visibility, vertex_frame, uv_frame]) = shape.object_states.get(object) {
                part.visibility = float(visibility);
                [part.vertex_frame, part.uv_frame] =
                    [vertex_frame, uv_frame].map(|frame| link(frame).unwrap_or(0));
            }
            self.part_of.insert(object, self.data.parts.len());
            self.data.parts.push(part);
        }
        if let [first, count @ (1..)] = detail.loose_skins {
            for mesh in slice(&shape.loose_skins, first, count, "skins")?.iter().flatten() {
                let part = self.part(mesh)?;
                self.data.parts.push(part);
            }
        }
        Ok(())
    }
}

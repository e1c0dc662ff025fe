//! glTF 2.0, as text or as GLB.
//!
//! The `gltf` crate parses the file. Its tables are then followed here, with every index and length checked,
//! since the crate's own readers panic on files that its validation lets through.

mod accessor;
mod animate;
mod geometry;
mod material;

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index, Root};
use brisance_effect::model::{InvalidModel, ModelData, Node};
use glam::Mat4;

use super::{Import, ModelError, Result};
use crate::{File, limits};

const EXTENSIONS: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
const GLB_HEADER_BYTES: u32 = 12;

/// A model in the making.
struct Lowering<'a, 'b> {
    root: &'a Root,
    import: &'a mut Import<'b>,
    data: ModelData,
    /// The binary chunk of a GLB.
    blob: Option<Rc<[u8]>>,
    /// What has been read so far, by the file's indices.
    buffers: HashMap<usize, Rc<[u8]>>,
    images: HashMap<usize, Option<String>>,
    materials: HashMap<Option<usize>, Range<usize>>,
    /// The parts that each node's mesh became.
    parts_of: HashMap<usize, Range<usize>>,
}

pub(super) fn import(bytes: &[u8], import: &mut Import) -> Result<ModelData> {
    let (root, blob) = match bytes.as_chunks().0 {
        [[b'g', b'l', b'T', b'F'], _, length, ..] if u32::from_le_bytes(*length) < GLB_HEADER_BYTES => {
            return Err(ModelError::damaged("the length in its header is wrong"));
        }
        [[b'g', b'l', b'T', b'F'], ..] => {
            let glb = ::gltf::Glb::from_slice(bytes).map_err(ModelError::damaged)?;
            (parse(&glb.json)?, glb.bin.map(|chunk| chunk[..].into()))
        }
        _ => (parse(bytes)?, None),
    };
    let (data, buffers, images, materials, parts_of) = Default::default();
    let mut lowering = Lowering { root: &root, import, data, blob, buffers, images, materials, parts_of };
    lowering.nodes()?;
    for node in lowering.shown_nodes()? {
        lowering.mesh(node)?;
    }
    for (number, animation) in root.animations.iter().enumerate() {
        lowering.animation(number, animation)?;
    }
    Ok(lowering.data)
}

fn parse(text: &[u8]) -> Result<Root> {
    if text.iter().filter(|&&byte| matches!(byte, b',' | b'{')).count() > limits::MODEL_RECORDS {
        return Err(ModelError::TooMany("JSON values", limits::MODEL_RECORDS));
    }
    let root: Root = json::deserialize::from_slice(text).map_err(ModelError::damaged)?;
    match root.extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str())) {
        Some(name) => Err(ModelError::Unsupported(format!("the extension `{name}`"))),
        None => Ok(root),
    }
}

fn get<'a, T>(table: &'a [T], index: Index<T>, what: &'static str) -> Result<&'a T> {
    let index = index.value();
    Ok(table.get(index).ok_or(InvalidModel::Index { what, index, count: table.len() })?)
}

fn known<T: Copy>(value: &Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(ModelError::damaged(format!("it has an unknown {what}"))),
    }
}

impl Lowering<'_, '_> {
    fn nodes(&mut self) -> Result<()> {
        self.import.spend_records(self.root.nodes.len())?;
        self.data.nodes = self.root.nodes.iter().map(node).collect();
        for (parent, node) in self.root.nodes.iter().enumerate() {
            for &child in node.children.iter().flatten() {
                get(&self.root.nodes, child, "node")?;
                self.data.nodes[child.value()].parent = Some(parent);
            }
        }
        Ok(())
    }

    /// The nodes of the default scene, or else of the first, or else all.
    fn shown_nodes(&self) -> Result<Vec<usize>> {
        let Root { scene, scenes, nodes, .. } = self.root;
        let scene = scene.map(|scene| get(scenes, scene, "scene")).transpose()?.or(scenes.first());
        let mut is_shown = vec![scene.is_none(); nodes.len()];
        let mut waiting = scene.map(|scene| scene.nodes.clone()).unwrap_or_default();
        while let Some(index) = waiting.pop() {
            let node = get(nodes, index, "node")?;
            if !std::mem::replace(&mut is_shown[index.value()], true) {
                waiting.extend(node.children.iter().flatten());
            }
        }
        Ok((0..nodes.len()).filter(|&node| is_shown[node]).collect())
    }

    /// What a `data:` URI holds, or else the file that a relative one names within the root.
    fn resolve(&mut self, uri: &str) -> Result<Resource> {
        if let Ok(url) = data_url::DataUrl::process(uri) {
            let (bytes, _) = url.decode_to_vec().map_err(ModelError::damaged)?;
            self.import.spend_bytes(bytes.len())?;
            return Ok(Resource::Inline(bytes));
        }
        let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned();
        Ok(Resource::Outside(self.import.files.beside(&path, self.import.file), path))
    }
}

enum Resource {
    Inline(Vec<u8>),
    /// The file, if there is one, and its path as written.
    Outside(Option<File>, String),
}

fn node(node: &json::Node) -> Node {
    if let Some(matrix) = &node.matrix {
        let (scale, rotation, translation) = Mat4::from_cols_array(matrix).to_scale_rotation_translation();
        return Node {
            parent: None,
            translation: translation.into(),
            rotation: rotation.into(),
            scale: scale.into(),
        };
    }
    let rest = Node::default();
    Node {
        parent: None,
        translation: node.translation.unwrap_or(rest.translation),
        rotation: node.rotation.map_or(rest.rotation, |rotation| rotation.0),
        scale: node.scale.unwrap_or(rest.scale),
    }
}

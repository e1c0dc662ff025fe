//! Model files to models.

pub mod dts;
#[cfg(feature = "gltf")]
mod gltf;

use std::sync::Arc;

use brisance_effect::model::InvalidModel;
use brisance_effect::{Combine, CombineInput, CombineOperation, Model};
use indexmap::IndexSet;

use crate::allowance::Allowance;
use crate::{File, Files, ReadError, limits};

/// A decoded model file.
#[derive(Clone, Debug)]
pub struct ModelFile {
    /// The model. Its textures have the names by which [`Assets`](crate::Assets) knows them.
    pub model: Arc<Model>,
    /// The usual extension of the file's format, whatever the file is called.
    pub extension: &'static str,
    /// The images that it uses, which are in its root or [inside it](File::is_embedded).
    pub textures: IndexSet<File>,
    /// The other files in its root that it was built from.
    pub side_files: IndexSet<File>,
    /// The textures that it names and that were not found.
    pub missing_textures: IndexSet<String>,
}

/// Why a file is no model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// The file, or one that it needs, cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The content is of no known format.
    #[error("it is not a DTS, glTF or GLB model")]
    Format,
    /// The file is COLLADA, which is not read.
    #[error("it is COLLADA, which is not read; export it as glTF")]
    Collada,
    /// The file needs something that is not read.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// There are more of something than its limit.
    #[error("its {0} exceed the limit of {1}")]
    TooMany(&'static str, usize),
    /// The parts do not fit together.
    #[error(transparent)]
    Invalid(#[from] InvalidModel),
    /// The decoder's complaint.
    #[error("{0}")]
    Damaged(String),
}

type Result<T> = std::result::Result<T, ModelError>;

impl ModelError {
    fn damaged(complaint: impl ToString) -> Self {
        Self::Damaged(complaint.to_string())
    }
}

impl ModelFile {
    /// Decodes DTS, glTF or GLB, told apart by content.
    pub(crate) fn decode(file: &File, files: &Files, allowance: &Allowance) -> Result<Self> {
        let bytes = allowance.read(file, limits::ASSET_BYTES)?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_start();
        let mut import = Import::new(file, files);
        let (data, extension) = match (&bytes[..], text) {
            ([_, 0, _, _, ..], _) => (dts::import(&bytes, &mut import), "dts"),
            ([b'g', b'l', b'T', b'F', ..], _) => (gltf::import(&bytes, &mut import), "glb"),
            (_, [b'{', ..]) => (gltf::import(text, &mut import), "gltf"),
            (_, [b'<', ..]) if text.windows(8).take(4096).any(|tag| tag == b"<COLLADA") => {
                return Err(ModelError::Collada);
            }
            _ => return Err(ModelError::Format),
        };
        let Import { textures, side_files, missing_textures, items, side_bytes, .. } = import;
        allowance.spend(items as u64 * BYTES_PER_ITEM + side_bytes.spent());
        Ok(Self { model: Arc::new(Model::new(data?)?), extension, textures, side_files, missing_textures })
    }
}

#[cfg(not(feature = "gltf"))]
mod gltf {
    use super::{Import, ModelError, Result};

    pub fn import(_: &[u8], _: &mut Import) -> Result<brisance_effect::model::ModelData> {
        Err(ModelError::Unsupported("without the cargo feature `gltf`, glTF".into()))
    }
}

const BYTES_PER_ITEM: u64 = 16;
/// A node, part, material or track takes about as much memory as this many items.
const ITEMS_PER_RECORD: usize = 16;

/// The colour so far: a solid material ignores its texture's alpha.
const UNCHANGED: Combine =
    Combine { operation: CombineOperation::Replace, a: CombineInput::Current, b: CombineInput::Current };

/// What a decoder may use, and what it has used.
struct Import<'a> {
    file: &'a File,
    files: &'a Files,
    textures: IndexSet<File>,
    side_files: IndexSet<File>,
    missing_textures: IndexSet<String>,
    items: usize,
    side_bytes: Allowance,
}

impl<'a> Import<'a> {
    fn new(file: &'a File, files: &'a Files) -> Self {
        let (textures, side_files, missing_textures) = Default::default();
        let side_bytes = Allowance::new("the model's other data", limits::ASSET_BYTES);
        Self { file, files, textures, side_files, missing_textures, items: 0, side_bytes }
    }

    /// To be called before making vertex attributes, indices or keys: a small file can ask for very many.
    fn spend(&mut self, items: usize) -> Result<()> {
        let total = self.items.saturating_add(items);
        if total > limits::MODEL_ITEMS {
            return Err(ModelError::TooMany("vertex attributes, indices and keys", limits::MODEL_ITEMS));
        }
        self.items = total;
        Ok(())
    }

    /// Like [`Import::spend`], for nodes, parts, materials and tracks.
    fn spend_records(&mut self, records: usize) -> Result<()> {
        self.spend(records.saturating_mul(ITEMS_PER_RECORD))
    }

    /// Counts bytes that are decoded or copied apart from the model's own.
    #[cfg(feature = "gltf")]
    fn spend_bytes(&mut self, bytes: usize) -> Result<()> {
        Ok(self.side_bytes.take(bytes as u64)?)
    }

    fn side_file(&mut self, file: File) -> Result<Vec<u8>> {
        let bytes = self.side_bytes.read(&file, limits::ASSET_BYTES)?;
        self.side_files.insert(file);
        Ok(bytes)
    }

    /// The asset's name, if the texture that was `written` was found.
    fn texture(&mut self, found: Option<File>, written: &str) -> Option<String> {
        let Some(file) = found else {
            self.missing_textures.insert(written.into());
            return None;
        };
        let name = file.name().into();
        self.textures.insert(file);
        Some(name)
    }
}

/// How corners are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Topology {
    Triangles,
    Strip,
    Fan,
}

impl Topology {
    fn count(self, corners: usize) -> usize {
        if self == Self::Triangles { corners / 3 } else { corners.saturating_sub(2) }
    }

    /// The triangles that have an area, wound like the first.
    fn triangles(self, corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
        let places = (0..self.count(corners.len())).map(move |n| match self {
            Self::Triangles => [3 * n, 3 * n + 1, 3 * n + 2],
            Self::Strip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Self::Fan => [0, n + 1, n + 2],
        });
        places.map(|places| places.map(|place| corners[place])).filter(|[a, b, c]| a != b && b != c && a != c)
    }
}

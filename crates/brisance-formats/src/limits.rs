//! Limits on input, far above what real files need.

/// Bytes in a script.
pub const SCRIPT_BYTES: u64 = 16 << 20;
/// Bytes in a native file, whose parser needs much more memory for each.
pub const NATIVE_BYTES: u64 = 4 << 20;
/// Bytes in an image or any other asset.
pub const ASSET_BYTES: u64 = 128 << 20;
/// Bytes of script in one load, after archives are expanded.
pub const TOTAL_SCRIPT_BYTES: u64 = 256 << 20;
/// Words and symbols in the scripts of one load. One script counts as at most an eighth of that.
pub const TOTAL_WORDS: usize = 16_000_000;
/// Bytes of text in archives that are searched in one load for signs of a dialect.
pub const ARCHIVED_TEXT_BYTES: u64 = 256 << 20;
/// Bytes that one archive may expand to.
pub const ARCHIVE_BYTES: u64 = 4 << 30;
/// Files and folders that are looked at under one folder, or in one archive.
pub const FILES: usize = 200_000;
/// Bytes in a file's path from its root.
pub const PATH_BYTES: usize = 1024;
/// Folders in a file's path from its root.
pub const PATH_FOLDERS: usize = 64;
/// Files or definitions of one name that are compared to find the nearest to a reference.
pub const NAMESAKES: usize = 64;
/// Folders above a lone file's own that are tried as its root.
pub const ROOT_LEVELS: usize = 6;
/// Files and folders that are looked at under each folder that is tried as a root.
pub const ROOT_FILES: usize = 50_000;
/// Pixels along a side of an image.
pub const IMAGE_SIDE: u32 = 8192;
/// Bytes of images in one load, as files and as pixels.
pub const TOTAL_IMAGE_BYTES: u64 = 1 << 30;
/// Vertex attributes, indices and animation keys in a model.
pub const MODEL_ITEMS: usize = 1 << 23;
/// Meshes, names or the like in a DTS table, or values in a glTF file's JSON.
pub const MODEL_RECORDS: usize = 500_000;
/// Samples in all channels of a sound.
pub const SOUND_SAMPLES: usize = 1 << 25;
/// Numbers in the codebooks of an Ogg Vorbis sound. Encoders write a few hundred thousand at most.
pub const CODEBOOK_VALUES: u64 = 1 << 22;
/// Bytes of models and sounds in one load, as files and decoded.
pub const TOTAL_PROP_BYTES: u64 = 1 << 30;
/// Effects in one load.
pub const EFFECTS: usize = 50_000;
/// Bytes that the effects of one load take, by a rough count.
pub const TOTAL_EFFECT_BYTES: u64 = 1 << 30;
/// Effects within effects, through `extends` and `include`.
pub const REUSE_DEPTH: usize = 32;
/// Uses of other effects in building one.
pub const REUSES: usize = 2048;
/// Bytes of effects and surfaces that are copied in one load, through `extends`, `include` and models.
pub const TOTAL_REUSED_BYTES: u64 = 512 << 20;
/// Characters in the name of an included part.
pub const PART_NAME: usize = 32;
/// Ticks that an included part may wait. 32-bit times count no more exactly.
pub const PART_DELAY: u32 = 1_000_000;
/// Different warnings, and different errors, that are kept for one file.
pub const DIAGNOSTICS: usize = 1000;
/// Places with warnings, and places with errors, that are kept for one load.
pub const TOTAL_DIAGNOSTICS: usize = 200_000;
/// Bytes of a message, or of its help. The middle of a longer one is left out.
pub const MESSAGE_BYTES: usize = 2000;
/// Names from scripts that are compared with misspelt ones in one load, to suggest the nearest.
pub const COMPARISONS: usize = 2_000_000;

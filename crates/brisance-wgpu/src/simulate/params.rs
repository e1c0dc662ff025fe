//! What Rust and the shaders agree on: a dispatch's parameters, and constants.

use brisance_sim::offload::{RemoteLayer, Uniforms};
use bytemuck::{Pod, Zeroable};

macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: usize = $value;)*

        fn constants(prefix: &str) -> String {
            [$(format!("const {prefix}{} = {}u;\n", stringify!($name), $name)),*].concat()
        }
    };
}

shared_constants! {
    /// The threads of a group.
    LANES = 256;
    /// Set in the first column, beside the slot, for the tick in which a particle dies. After that it is vacant.
    DIED = 1 << 31;
    VACANT = u32::MAX as usize;
    /// The words of a pool's header. The first four are the arguments of a draw.
    HEADER = 12;
    LEN = 1;
    /// The particles whose requests are read in this generation.
    FIRST_ASKING = 4;
    END_ASKING = 5;
    /// The length before the last births or packing.
    OLD_LEN = 6;
    BORN = 7;
    /// Two words.
    DROPPED = 8;
    /// The words of a batch's draw: its arguments, where its order starts, and how many records the whole batch
    /// has before that, and in all.
    DRAW = 8;
    /// Set beside the run of a record that is joined to those with the same key.
    IN_STRAND = 1 << 31;
    HIDDEN = RemoteLayer::HIDDEN as usize;
}

/// Rows of four that hold the [`Uniforms`].
const UNIFORM_ROWS: usize = size_of::<Uniforms>().div_ceil(16);

macro_rules! params {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// Places are in words, except that those in `rows` are in rows of four.
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Params {
            pub uniforms: Uniforms,
            $($(#[$doc])* pub $field: usize,)*
        }

        impl Params {
            pub fn pack(&self) -> Packed {
                let (mut packed, fields) = (Packed::zeroed(), [$(self.$field as u32),*]);
                packed.0[..self.uniforms.len()].copy_from_slice(&self.uniforms);
                packed.0[UNIFORM_ROWS * 4..][..fields.len()].copy_from_slice(&fields);
                packed
            }
        }

        const FIELDS: &[&str] = &[$(stringify!($field)),*];
    };
}

params! {
    /// The length of each table that has an entry for every instance.
    slots,
    /// In `control`: the pool's header and its live counts, the first pool's live counts, and the working tables.
    header,
    live,
    first_live,
    work,
    /// The length of each of the pool's columns, and where the first starts.
    room,
    first_column,
    /// The most particles for an instance. In a view the most items; in a merge the batches.
    capacity,
    /// A budget's limit, the range of the list of its pools, and its factors in `control` or 0.
    budget,
    users,
    users_end,
    factors,
    /// Whether no instance has more than one request.
    alone,
    /// The CPU's requests; the pools; or a frame's runs.
    count,
    /// The header of the pool that asks, where the first request has its slot and count, and the words to the next.
    source_header,
    owners,
    counts,
    request_stride,
    /// The `room` and `first_column` of the pool that asks.
    source_room,
    source_first_column,
    /// In `scratch`: the totals of tiles, and the bits of the living.
    tiles,
    masks,
    /// What a kernel that moves words reads, and what it writes.
    input,
    output,
    /// In `rows`: the first row, and a list about runs.
    rows,
    runs,
    /// How many records of the frame are the CPU's.
    fed,
    keyed,
    backwards,
    /// In `scratch`: each item's key and run, whichever of those a pass sorts by, and the bits below its digit.
    keys,
    item_runs,
    digits,
    shift,
    /// In `rows`: the camera's forward, and then a list of so many depths.
    cuts,
    cut_count,
}

/// [`Params`] at a size that any device accepts as a dynamic offset.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Packed([u32; 64]);

const _: () = assert!(UNIFORM_ROWS * 4 + FIELDS.len() <= size_of::<Packed>() / 4);

/// The constants and the struct in WGSL, with a prefix on their names.
pub fn declarations(prefix: &str) -> String {
    let fields: String = FIELDS.iter().map(|field| format!("    {field}: u32,\n")).collect();
    format!(
        "{}struct {prefix}Params {{\n    uniforms: array<vec4u, {UNIFORM_ROWS}>,\n{fields}}}\n",
        constants(prefix)
    )
}
